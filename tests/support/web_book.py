"""A site with one publication in web pages, which loads things in every way that a page can, and one PDF."""

import io
import random

from PIL import Image

from tests.support.awkward_site import report
from tests.support.pdfs import PROSE
from tests.support.sites import Reply, moved, page

TITLE = "Harbor Pilot Manual"
CHAPTERS = {"one.html": "Chapter 1. Tides", "two.php?part=2": "Chapter 2. Buoys", "CON.html": "Appendix A. Fog"}


def picture(width):
    Image.new("RGB", (width, 10), "navy").save(out := io.BytesIO(), "png")
    return out.getvalue()


def leaf(heading, body="", head=""):
    chooser, words = random.Random(heading), " ".join(PROSE).split()
    prose = "".join(f"<p>{' '.join(chooser.choices(words, k=80))}.</p>" for _ in range(8))
    contents = "".join(f'<li><a href="/manual/{name}">{text}</a></li>' for name, text in CHAPTERS.items())
    return (
        f'<!doctype html><html lang="en"><head><title>{heading}</title>{head}'
        '<link rel="stylesheet" href="/style.css" integrity="sha256-AAAA" crossorigin></head>'
        f'<body><h1>{heading}</h1>{body}<ul><li><a href="/manual/">{TITLE}</a></li>{contents}</ul>{prose}</body></html>'
    )


def web_book(outside):
    """`outside` is another server, which an offline copy must never call."""
    cover = "<p>Harbor Survey Bureau. Technical Report HSB-TR-2021-7. March 2021. Prepared by Ada Quill.</p>"
    first = f"""
        <img id="plain" src="Chart.png"><img id="twin" src="chart.png"><img id="moved" src="/old.png">
        <img id="set" srcset="/draw.php?w=14 1x, {outside}/big.png 2x"><img id="lazy" data-src="chart.png">
        <img src="lost.png"><img src="error.png"><img src="{outside}/pixel" onerror="document.title='ran'">
        <a id="old" href="/old-two#buoy">Buoys</a> <a id="away" href="../about">About</a>
        <script src="/app.js"></script><script>document.title = "ran"</script><noscript><b id="off">Off</b></noscript>
        <iframe src="{outside}/frame"></iframe><iframe src="/table.html"></iframe><object data="/map.svg"></object>
        <svg><style><meta http-equiv="refresh" content="0;url={outside}/hidden"></style></svg>"""
    first_head = f'<link rel="preconnect" href="{outside}"><meta http-equiv="refresh" content="60;url={outside}/next">'
    second = leaf(
        CHAPTERS["two.php?part=2"], '<p id="buoy">Баркас</p><img id="based" src="back.png">', '<base href="/art/">'
    )
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg"><script>fetch("{outside}/svg")</script></svg>'
    return {
        "/": page("Home", links={"/manual/": TITLE, "/files/soundings.pdf": "Soundings"}),
        "/files/soundings.pdf": report("soundings"),
        "/manual/": leaf(TITLE, cover),
        "/manual/one.html": leaf(CHAPTERS["one.html"], first, first_head),
        "/manual/two.php?part=2": Reply(second.encode("koi8-r"), headers={"Content-Type": "text/html; charset=koi8-r"}),
        "/manual/CON.html": leaf(CHAPTERS["CON.html"]),
        "/old-two": moved("/manual/two.php?part=2", 301),
        "/about": page("About us"),
        "/table.html": page("Table", '<img src="/manual/chart.png">'),
        "/style.css": f'@import "art/more.css"; @import url({outside}/font.css); h1 {{ color: rgb(1, 2, 3) }}',
        "/art/more.css": "h1 { background: url(back.png); margin-left: 7px }",
        "/art/back.png": picture(15),
        "/manual/Chart.png": picture(11),
        "/manual/chart.png": picture(12),
        "/manual/error.png": Reply(page("Sorry"), headers={"Content-Type": "text/html"}),
        "/old.png": moved("/new.png"),
        "/new.png": picture(13),
        "/draw.php?w=14": picture(14),
        "/map.svg": drawing,
        "/app.js": "document.title = 'ran'",
    }
