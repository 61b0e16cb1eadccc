"""A site with a manual in several PDF files, and reports beside it."""

from tests.support.illustrated import sentences
from tests.support.pdfs import make_pdf, make_report
from tests.support.sites import page

MANUAL = "Harbor Pilot Manual"
MOORINGS = "Mooring Loads in the Lower Channel"
SUBJECTS = ["Tides", "Buoys", "Fog", "Ice", "Tugs"]
REPORTS = {"silt": "Silt in the Lower Channel", "gulls": "Nesting Gulls of the Outer Breakwater"}


def chapter(number, seed=0, head=""):
    text = [each[:95] for each in sentences(100 * seed + number, 60)]
    return make_pdf([head, (f"Chapter {number}. {SUBJECTS[number - 1]}", 18, "bold"), *text[:30]], [head, *text[30:]])


def report(title, seed, count=40, **cover):
    body = [each[:95] for each in sentences(seed, count)]
    return make_report(title, body=body, **{"number": f"HSB-TR-2021-{seed}"} | cover)


def long_report(text, *more, date="March 2021"):
    """With thirty sentences to a page, and `more` lines on its cover."""
    cover = ["HSB-TR-2021-4", (MOORINGS, 22, "bold"), (date, 13), *more, *[""] * 20, "Harbor Survey Bureau"]
    contents = ["Table of Contents", "Abstract .......... 1", "Introduction .......... 2", "References .......... 9"]
    return make_pdf(cover, contents, *([each[:95] for each in text[n : n + 30]] for n in range(0, len(text), 30)))


def site_of(files):
    return {"/": page("Publications", links=dict.fromkeys(files, "PDF")), **files}


def manual_site(chapters=(1, 2, 3, 4)):
    listed = {"front.pdf": "Cover"} | {f"{SUBJECTS[n - 1].lower()}.pdf": f"Chapter {n}" for n in chapters}
    reports = {f"/reports/{name}.pdf": report(title, 20 + n) for n, (name, title) in enumerate(REPORTS.items())}
    return {
        "/": page("Publications", links={"/manual/": "For pilots", **dict.fromkeys(reports, "PDF")}),
        "/manual/": page("Downloads", links=listed),
        "/manual/front.pdf": report(MANUAL, 10),
        **{f"/manual/{SUBJECTS[n - 1].lower()}.pdf": chapter(n) for n in chapters},
        **reports,
    }
