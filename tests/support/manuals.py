"""A site with a manual in several PDF files, and reports beside it."""

from tests.support.illustrated import sentences
from tests.support.pdfs import make_pdf, make_report
from tests.support.sites import page

MANUAL = "Harbor Pilot Manual"
SUBJECTS = ["Tides", "Buoys", "Fog", "Ice", "Tugs"]
REPORTS = {"silt": "Silt in the Lower Channel", "gulls": "Nesting Gulls of the Outer Breakwater"}


def chapter(number, seed=0):
    text = [each[:95] for each in sentences(100 * seed + number, 60)]
    return make_pdf([(f"Chapter {number}", 18, "bold"), (SUBJECTS[number - 1], 16, "bold"), *text[:30]], text[30:])


def report(title, seed, count=40, **cover):
    body = [each[:95] for each in sentences(seed, count)]
    return make_report(title, body=body, **{"number": f"HSB-TR-2021-{seed}"} | cover)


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
