"""Crawling again: what is asked for, and what is said to have changed."""

import hashlib
import threading
from email.utils import formatdate
from urllib.parse import urljoin

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.awkward_site import report
from tests.support.first_runs import site_fixtures
from tests.support.pdfs import PROSE, make_pdf
from tests.support.sites import NOT_FOUND, Reply, moved, page, serving

pytestmark = pytest.mark.in_process

MEMO = make_pdf(
    ["MEMORANDUM", "TO: All staff", "FROM: The Director", "SUBJECT: Parking", "The lot is closed on Friday."]
)


def guide(footer, text=PROSE[0]):
    assets = '<link rel="stylesheet" href="/site.css"><img src="/chart.png" srcset="/chart-2x.png 2x">'
    prose = f"<p>{' '.join(PROSE[:3])}</p>" * 30
    body = f"<main>{assets}<p>{text}</p>{prose}</main><footer>{footer}</footer>"
    return page("A Boater's Guide to Silt", body)


def home(*paths):
    return page("Home", '<img src="/banner.png">', dict.fromkeys(paths, "Report"))


def first_pages():
    pages = {f"/{name}.pdf": report(name) for name in ("kept", "revised", "moved", "redirected", "lost", "soft")}
    pages |= {"/memo.pdf": MEMO, "/guide": guide("Token 1"), "/old-news": page("News")}
    return {"/": home(*pages), **pages}


lasting_site, site = site_fixtures(first_pages)


def changes(govharvest, site, *options):
    lines = govharvest.lines("changes", "--workspace", govharvest.workspace, "--json", *options)
    return {line["url"].removeprefix(site.url): line for line in lines}


def kinds(lines):
    return {name: line["change"] for name, line in lines.items()}


def test_each_file_is_new_the_same_revised_moved_or_vanished(govharvest, site):
    site.first_run(govharvest)
    pages = site.pages
    pages["/archive/moved.pdf"], pages["/archive/redirected.pdf"] = pages.pop("/moved.pdf"), pages["/redirected.pdf"]
    pages |= {
        "/redirected.pdf": moved("/archive/redirected.pdf", 301),
        "/lost.pdf": NOT_FOUND,
        "/new.pdf": report("new"),
    }
    pages |= {"/revised.pdf": pages["/revised.pdf"] + b"% corrected\n", "/guide": guide("Token 2")}
    pages |= {"/soft.pdf": Reply(page("Page not found"), headers={"Content-Type": "text/html"})}
    pages |= {"/memo.pdf": Reply("No", 403), "/": home("/archive/moved.pdf", "/new.pdf", "/memo.pdf", "/guide")}
    govharvest.run(site.url)

    found = changes(govharvest, site, "--all")
    assert kinds(found) == {
        "/": "revised",
        "/kept.pdf": "same",
        "/guide": "same",
        "/revised.pdf": "revised",
        "/archive/moved.pdf": "moved",
        "/archive/redirected.pdf": "moved",
        "/new.pdf": "new",
        "/lost.pdf": "vanished",
        "/soft.pdf": "vanished",
        "/memo.pdf": "unchecked",
        "/old-news": "unchecked",
    }
    assert found["/archive/moved.pdf"]["former_url"] == f"{site.url}/moved.pdf"
    assert found["/old-news"]["reason"] == "no page links to it any more"
    listed = govharvest.export()
    of_publications = changes(govharvest, site, "--publications", "--all")
    assert {line["publication"]: line["change"] for line in of_publications.values()} == {
        line["id"]: line["change"] for line in listed.values()
    }
    assert "same" not in kinds(changes(govharvest, site)).values()
    told = govharvest("changes", "--workspace", govharvest.workspace)
    assert f"moved      {site.url}/archive/moved.pdf  (from {site.url}/moved.pdf; gh-" in told.stdout
    assert "from crawl 1 to crawl 2: 2 moved, 1 new, 2 revised, 2 unchecked, 2 vanished." in told.stderr


def test_nothing_vanishes_behind_a_redirect_that_could_not_be_followed(govharvest):
    names = ("elsewhere", "busy", "forbidden", "login", "refresh", "dead", "home", "retired", "retired-too")
    pages = {f"/{name}.pdf": report(name) for name in names}
    pages |= {"/": home(*pages), "/robots.txt": "User-agent: *\nDisallow: /private/\n"}
    with serving(pages) as site, serving({}) as other:
        govharvest.run(site.url)
        targets = (f"{other.url}/a.pdf", "/busy", "/private/a.pdf", "/auth", "", "/nothing", "/", "/notice", "/notice")
        pages |= {f"/{name}.pdf": moved(target, 301) for name, target in zip(names, targets, strict=True)}
        pages |= {"/busy": Reply("Oops", 501), "/auth": Reply("Who?", 401), "/notice": page("Retired content")}
        refresh = '<html><head><meta http-equiv="refresh" content="0;url=/"></head><body>Back soon</body></html>'
        pages["/refresh.pdf"] = Reply(refresh, headers={"Content-Type": "text/html"})
        govharvest.run(site.url)
    unseen, gone = ([f"{name}.pdf" for name in each] for each in (names[:5], names[5:]))
    expected = dict.fromkeys(unseen, "unchecked") | dict.fromkeys(gone, "vanished") | {"notice": "new"}
    assert kinds(changes(govharvest, site)) == {f"/{name}": change for name, change in expected.items()}
    assert kinds(govharvest.export()) == dict.fromkeys(unseen, "same") | dict.fromkeys(gone, "vanished")


def test_two_spellings_of_one_file_are_no_change(govharvest):
    with serving({"/": home("/Pubs/A.pdf", "/pubs/a.pdf"), "/Pubs/A.pdf": report("a")}) as site:
        site.pages["/pubs/a.pdf"] = site.pages["/Pubs/A.pdf"]
        govharvest.run(site.url)
        assert govharvest.run(site.url)["changes"]["same"] == 1
    assert changes(govharvest, site) == {}


def spelled(first, second, text=PROSE[0]):
    """The second spelling answers only once the crawl has taken in the first and followed its link."""
    body, is_taken_in = guide('<a href="index">Index</a>', text), threading.Event()
    return {
        "/": home(first, second),
        first: body,
        urljoin(first, "index"): lambda _: is_taken_in.set() or NOT_FOUND,
        second: lambda _: is_taken_in.wait(60) and body,
    }


def test_it_is_no_move_when_the_other_spelling_answers_first(govharvest):
    upper, lower = "/Pubs/Guide", "/pubs/guide"
    with serving(spelled(upper, lower)) as site:
        govharvest.run(site.url)
        [first] = govharvest.export("--batch", "january").values()

        site.pages |= spelled(lower, upper)
        govharvest.run(site.url)
        [second] = govharvest.export().values()
        assert (second["id"], second["head"], second["change"]) == (first["id"], site.url + lower, "same")
        [fate] = govharvest.lines("batches", "show", "january", "--workspace", govharvest.workspace, "--json")
        assert fate["since"] == []

        site.pages |= spelled(upper, lower, "Do not anchor in the channel.")
        govharvest.run(site.url)
        [third] = govharvest.export().values()
        assert (third["id"], third["head"], third["change"]) == (first["id"], site.url + upper, "revised")

        site.pages |= {"/": home(lower), upper: moved(lower, 301)}
        govharvest.run(site.url)
        [fourth] = govharvest.export().values()
        assert (fourth["id"], fourth["change"]) == (first["id"], "moved")


def test_new_words_in_a_page_are_a_revision(govharvest, site):
    site.first_run(govharvest)
    site.pages["/guide"] = guide("Token 1", "Do not anchor in the channel.")
    govharvest.run(site.url)
    assert kinds(changes(govharvest, site)) == {"/guide": "revised"}


def test_a_partial_crawl_declares_nothing_vanished_until_it_ends(govharvest, site):
    site.first_run(govharvest)
    del site.pages["/kept.pdf"]
    paused = govharvest.run(site.url, "--max-pages", 3)
    assert site.requests.count("/kept.pdf") == 2
    assert (paused["paused_by"], paused["changes"]["vanished"]) == ("pages", 0)
    assert changes(govharvest, site)["/kept.pdf"]["change"] == "unchecked"
    assert govharvest.run(site.url)["changes"]["vanished"] == 1
    assert kinds(changes(govharvest, site)) == {"/kept.pdf": "vanished"}


@pytest.mark.parametrize("answer", [NOT_FOUND, Reply(page("Back soon", "We are tidying up."))], ids=["404", "notice"])
def test_a_site_that_is_broken_for_a_day_has_lost_nothing(govharvest, site, answer):
    site.first_run(govharvest)
    before, pages = govharvest.export(), dict(site.pages)
    site.pages.clear()
    site.pages["*"] = answer
    govharvest(*govharvest.run_arguments(site.url), status=0 if answer.status == 200 else 4)
    assert govharvest.run("--no-fetch")["changes"]["vanished"] == 0
    assert "vanished" not in kinds(changes(govharvest, site)).values()
    site.pages.clear()
    site.pages.update(pages)
    assert govharvest.run(site.url)["changes"]["same"] == len(before)
    assert changes(govharvest, site, "--publications") == {}
    assert {name: line["id"] for name, line in govharvest.export().items()} == {n: b["id"] for n, b in before.items()}


def validated(body, statuses, header="ETag"):
    tag = f'"{hashlib.md5(str(body).encode()).hexdigest()}"' if header == "ETag" else formatdate(1e9, usegmt=True)

    def answer(handler):
        is_known = handler.headers["If-None-Match" if header == "ETag" else "If-Modified-Since"] == tag
        statuses.append(304 if is_known else 200)
        return (
            Reply(status=304, headers={"Content-Type": "text/plain"}) if is_known else Reply(body, 200, {header: tag})
        )

    return answer


def kinds_of_indexed_records(govharvest):
    """pywb would replay any record but a request and one of WARC fields."""
    found = set()
    for path in (govharvest.workspace / "warc").iterdir():
        with path.open("rb") as file:
            found |= {each.rec_type for each in ArchiveIterator(file) if each.content_type != "application/warc-fields"}
    return found - {"request"}


@pytest.mark.parametrize("header", ["ETag", "Last-Modified"])
def test_what_has_not_changed_is_not_sent_again_and_its_links_are_still_followed(govharvest, header):
    statuses = []
    pages = {"/": home("/list"), "/list": home("/a.pdf", "/memo.pdf"), "/a.pdf": report("a"), "/memo.pdf": MEMO}
    with serving({path: validated(body, statuses, header) for path, body in pages.items()}) as site:
        govharvest.run(site.url)
        for _ in range(2):
            again = govharvest.run(site.url)
            assert (again["documents_read"], again["changes"]["same"]) == (0, 1)
        assert statuses == [200] * 4 + [304] * 8
        assert changes(govharvest, site) == {}
        assert kinds_of_indexed_records(govharvest) == {"response", "revisit"}
        govharvest.run(site.url, "--refetch")
        for archive in (govharvest.workspace / "warc").iterdir():
            archive.unlink()
        govharvest.run(site.url)
        assert statuses[12:] == [200] * 8


@pytest.mark.postgresql
def test_files_known_to_be_out_of_scope_can_be_skipped(govharvest, site):
    site.first_run(govharvest)
    site.requests.clear()
    govharvest.run(site.url, "--skip-out-of-scope")
    assert {"/kept.pdf", "/old-news", "/memo.pdf"} - set(site.requests) == {"/memo.pdf"}
    assert govharvest.files()["memo.pdf"]["outcome"] == "out"
    assert kinds(changes(govharvest, site)) == {"/memo.pdf": "unchecked"}


def test_requisites_are_kept_for_publications_alone(govharvest, site):
    style = '@import "more.css"; p { background: url(/paper.png) } q { background: url(data:,x) }'
    site.pages |= {"/site.css": style, "/more.css": "", "/chart.png": b"1", "/paper.png": b"2", "/banner.png": b"3"}
    summary = govharvest.run(site.url)
    assert "guide" in govharvest.export()
    wanted = {"/site.css", "/more.css", "/paper.png", "/chart.png", "/chart-2x.png"}
    assert {path for path in site.requests if path.endswith((".css", ".png"))} == wanted
    (told,) = govharvest.lines("crawls", "report", "--workspace", govharvest.workspace, "--json")
    assert (told["requisites"], told["state"], summary["queued"]) == ({"kept": 4, "missed": 1}, "complete", 0)
    assert not {"site.css", "chart.png", "chart-2x.png"} & set(govharvest.files())


def test_crawls_are_listed_and_one_can_be_abandoned(govharvest, site):
    place = "--workspace", govharvest.workspace
    govharvest.run(site.url, "--max-pages", 2)
    assert "no crawl before crawl 1" in govharvest.error("changes", *place, status=2)
    assert "paused by --max-pages" in govharvest("crawls", "list", *place).stdout
    govharvest.run(site.url, "--restart")
    lines = govharvest.lines("crawls", "list", *place, "--json")
    assert [(line["crawl"], line["state"], line["queued"]) for line in lines] == [
        (1, "abandoned", 0),
        (2, "complete", 0),
    ]
    assert "no crawl 7" in govharvest.error("crawls", "report", 7, *place, status=2)


def test_a_page_that_asks_not_to_be_indexed_can_still_be_added_by_a_person(govharvest):
    with serving({"/": home("/a.pdf"), "/a.pdf": Reply(report("a"), headers={"X-Robots-Tag": "noindex"})}) as site:
        assert govharvest.run(site.url)["publications"] == 0
        assert "robots tag" in govharvest.files()["a.pdf"]["reason"]
        govharvest.configure("[crawl]\ndelay = 0\n")
        govharvest("add", f"{site.url}/a.pdf", "--workspace", govharvest.workspace)
        assert govharvest.run(site.url)["publications"] == 1


def test_a_change_is_told_against_the_last_crawl_that_could_look(govharvest, site):
    site.first_run(govharvest)
    revised = site.pages["/revised.pdf"] + b"% corrected\n"
    site.pages |= dict.fromkeys(("/revised.pdf", "/lost.pdf"), Reply("No", 403))
    govharvest.run(site.url)
    site.pages |= {"/revised.pdf": revised, "/lost.pdf": NOT_FOUND}
    govharvest.run(site.url)
    assert kinds(changes(govharvest, site)) == {"/revised.pdf": "revised", "/lost.pdf": "vanished"}
