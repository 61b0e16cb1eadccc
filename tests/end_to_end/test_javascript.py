"""Pages that JavaScript builds, in a real Chromium."""

import json
import shutil
import socket

import pytest

from tests.support.awkward_site import report
from tests.support.sites import Reply, moved, page, serving

pytestmark = pytest.mark.skipif(
    not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), reason="needs Chromium"
)

APP = """
const outside = "OUTSIDE", quietly = (job) => { try { job()?.catch?.(() => {}) } catch {} };
const socket = outside.replace("http", "ws"), insert = (html) => document.body.insertAdjacentHTML("beforeend", html);
for (const job of [
    () => fetch(outside + "/fetched"),
    () => fetch("/bounce"),
    () => fetch("/private/data"),
    () => fetch("/subscribe", {method: "POST", body: "yes"}),
    () => new WebSocket(socket),
    () => navigator.sendBeacon(outside + "/beacon"),
    () => window.open(outside + "/window"),
    () => new Worker(URL.createObjectURL(new Blob([`new WebSocket("${socket}"); fetch("${outside}")`]))),
    () => insert(`<link rel=preconnect href=${outside}><link rel=prefetch href=${outside}>`),
    () => insert(`<img src=${outside}/img><iframe src=${outside}/frame></iframe>`),
]) quietly(job);
fetch("/old-api").then(reply => reply.json()).then(names => {
    document.getElementById("root").innerHTML = names.map(name => `<a href="/files/${name}.pdf">Report</a>`).join("");
});
"""


@pytest.mark.in_process
def test_a_page_is_rendered_and_its_browser_stays_within_bounds(govharvest):
    shell = '<!doctype html><title>Library</title><div id="root"></div><script src="/app.js"></script>'
    with socket.create_server(("127.0.0.1", 0)) as listener, serving({}) as site:
        outside = f"http://127.0.0.1:{listener.getsockname()[1]}"
        site.pages |= {
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "/": page("Home", links={"/library": "Library", "/broken": "Archive"}),
            "/library": shell,
            "/broken": shell.replace("/app.js", f"{outside}/app.js"),
            "/app.js": APP.replace("OUTSIDE", outside),
            "/bounce": moved(outside + "/bounced"),
            "/old-api": moved("/api"),
            "/api": Reply(json.dumps(["a", "b"]), headers={"Content-Type": "application/json"}),
            **{f"/files/{name}.pdf": report(name) for name in "ab"},
        }
        without = govharvest.run(site.url)
        assert (without["publications"], without["could_not_look"]["javascript"]) == (0, 2)
        assert govharvest.run(site.url, "--javascript")["publications"] == 2
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not {"/private/data", "/subscribe"} & set(site.requests)
    assert site.requests.count("/library") == 2
    place = "--workspace", govharvest.workspace
    (broken,) = govharvest.lines("crawls", "report", *place, "--obstacle", "javascript", "--json")
    assert f"for want of {outside}/app.js" in broken["reason"]


@pytest.mark.in_process
def test_a_paused_crawl_goes_back_to_the_pages_that_needed_a_browser(govharvest):
    script = "root.innerHTML = `<a href='/${'a'}.${'pdf'}'>Report</a>`"
    pages = {"/library": f'<title>Library</title><div id="root"></div><script>{script}</script>', "/a.pdf": report("a")}
    with serving(pages | {"/": page("Home", links={"/library": "Library", "/about": "About"})}) as site:
        assert govharvest.run(site.url, "--max-pages", 2)["could_not_look"] == {"javascript": 1}
        ended = govharvest.run(site.url, "--javascript")
    assert (ended["publications"], site.requests.count("/")) == (1, 1)


@pytest.mark.in_process
def test_a_browser_that_is_not_there_is_named(govharvest):
    govharvest.configure('[crawl]\nbrowser = "no-such-browser"\n')
    with serving({}) as site:
        said = govharvest.error(*govharvest.run_arguments(site.url), "--javascript", status=3)
    assert "no-such-browser was not found" in said
