import hashlib

from tests.support.children import quick_children
from tests.support.commands import InProcess, write_files
from tests.support.desk import browsing, serious_violations, served
from tests.support.series import NOTES
from tests.support.viewing import listening, long_report, restless_drawing, restless_page


def test_viewing_and_making_a_template(tmp_path):
    command = InProcess(tmp_path)
    with listening() as (outside, was_reached):
        files = {"long.pdf": long_report(), "restless.html": restless_page(outside).encode()}
        files["restless.svg"] = restless_drawing(outside).encode()
        command.run(write_files(tmp_path / "site", files | NOTES))
        sample = command.export()["note-1.pdf"]["id"]
        with quick_children(), served(command.workspace) as client, browsing() as page:
            report, *restless = (f"{client.url}/copies/{hashlib.sha256(each).hexdigest()}" for each in files.values())
            _select_text(page, report)
            for address in restless:
                _stay_in_the_sandbox(page, address)
            _make_a_template(page, f"{client.url}/templates/new?publication={sample}")
        assert not was_reached()
    assert command.export()["note-2.pdf"]["title"] == "Eddies behind the breakwater and their effect on small craft"


def _make_a_template(page, address):
    page.goto(address)
    page.focus(".viewer-pages")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.input_value("#mark-title") == "Slack water at the bar"
    page.press("#mark-title", "Enter")
    page.wait_for_selector("#on-similar >> text=fits 2 of 2")
    assert page.evaluate("import('/static/viewer.js').then((viewer) => viewer.light('title'))")
    assert page.locator(".lit[data-field=title]").count() == 1
    assert not serious_violations(page)
    page.fill("input[name=name]:visible", "tide-note")
    page.click("text=Save and apply")
    page.wait_for_selector("text=Saved the template tide-note.")
    assert not serious_violations(page)


def _select_text(page, address):
    page.goto(address)
    page.evaluate("window.taken = []; addEventListener('viewer:selected', (event) => taken.push(event.detail))")
    page.focus(".viewer-pages")
    for key in ("ArrowDown", "Shift+ArrowDown", "Enter", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    title = page.locator("text=Silt in the Outer Basin").first.bounding_box()
    page.mouse.move(title["x"] + 1, title["y"] + title["height"] / 2)
    page.mouse.down()
    page.mouse.move(title["x"] + title["width"] + 30, title["y"] + title["height"] / 2)
    page.mouse.up()
    page.locator("[data-page='14']").scroll_into_view_if_needed()
    page.wait_for_selector("[data-page='14'] [data-line]")
    assert page.evaluate("new Promise((done) => setTimeout(() => done(taken)))") == [
        {"text": "Silt in the Outer Basin By Maria T. Okafor", "page": 1, "lines": [0, 1]},
        {"text": "2021", "page": 1, "lines": [2]},
        {"text": "Silt in the Outer Basin", "page": 1, "lines": [0]},
    ]


def _stay_in_the_sandbox(page, address):
    page.goto(address)
    page.evaluate("document.querySelector('details').open = true")
    page.frame_locator("iframe[sandbox='']").locator("#away").click()
    reply = page.goto(f"{address}/sandboxed")
    page.click("#away")
    assert reply.headers["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert (page.url, page.title()) == (f"{address}/sandboxed", "Stored copy")
    assert not page.locator("script, link, meta, base, form, iframe, object, set, [src], [href], [onload]").count()
