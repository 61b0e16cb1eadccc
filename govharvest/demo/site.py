"""The files of the demonstration site. Each shows one thing that a run must get right."""

from collections.abc import Sequence

from govharvest.demo.typesetting import BODY, CHART, RULE, Paragraph, scan, typeset

AGENCY = "Harbor Survey Bureau"
ILLUSTRATED = "manual/chapter3.pdf"
_PROSE: list[Paragraph] = [
    (
        "Survey crews measured the depth of the channel at forty stations, at high water and at low. The readings show "
        "that the lower reaches are filling with silt faster than the last survey led us to expect.",
        BODY,
    ),
    (
        "Most of the new material arrives in the spring floods. This study sets out the methods that were used, the "
        "results at each station, and what those results mean for the ships that call at the harbor.",
        BODY,
    ),
] * 3
_CHAPTERS = ("Preparing the Boat", "Taking Soundings", "Reducing the Readings")
# Its references are to a report that is in neither the catalog nor the site, to one in each, and to an article.
_CORRECTIONS: list[Paragraph] = [
    (
        "Each sounding is reduced to chart datum with the corrections in Table 1, which follow the national method "
        "[1]. Check the gauge first [2]. Figure 1 shows how a launch settles as it gathers way, and so reads too "
        "shallow [3]. On soft ground, allow for the staff to sink as well [4].",
        BODY,
    ),
    (CHART, 90),
    ("Figure 1. Settlement of a survey launch at five speeds.", 10),
    ("Table 1. Corrections to soundings, in feet.", 10),
    (RULE, 1),
    ("Station\tSpring tide\tNeap tide", 9),
    (RULE, 1),
    ("Ferry landing\t4.2\t2.9", 9),
    ("Outer buoy\t3.8\t2.6", 9),
    ("Town wharf\t4.5\t3.1", 9),
    (RULE, 1),
    ("References", 16),
    (
        "[1] Fictive, G. (2016). Reducing echo soundings to chart datum in small harbors. Report HSB-TR-2016-04. "
        "Washington, DC: U.S. Government Publishing Office.",
        10,
    ),
    (
        "[2] Sample, B. (2023). Calibrating tide gauges in cold water. Report HSB-TR-2023-11. Washington, DC: U.S. "
        "Government Publishing Office.",
        10,
    ),
    ("[3] Madeup, H. (2011). Squat of small craft in shoal water. Journal of Invented Hydrography, 12(3), 45-58.", 10),
    (
        f"[4] {AGENCY}. (2018). Lighthouse foundations on soft ground. Report HSB-TR-2018-05. Washington, DC: U.S. "
        "Government Publishing Office.",
        10,
    ),
]
_EELGRASS = "Recovery of Eelgrass Beds After Dredging in Heron Bay"
_MOORINGS = "Safe Loads for Storm Moorings"
_ISSUES = {
    "January": "A new launch has joined the fleet, and will spend the winter charting the coves east of Gull Point.",
    "February": "Ice closed two anchorages last month. Pilots are asked to report any marker that has been dragged.",
    "March": "The spring tide tables are ready, and volunteers are wanted to read the staff at the ferry landing.",
}


def files() -> dict[str, bytes]:
    return _reports() | _draft_and_final() | _newsletters() | _manual() | _other_documents() | _pages()


def _cover(title: str, number: str, date: str, authors: str = "") -> list[Paragraph]:
    byline = [(f"By {authors}", 13)] if authors else []
    imprint = [(RULE, 2), (AGENCY, 13), ("Washington, DC", BODY)]
    return [(number, 12), (RULE, 8), ("", 60), (title, 24), *byline, (date, 13), ("", 260), *imprint]


def _report(title: str, number: str, date: str, authors: str, marking: str = "", findings: Sequence[str] = ()) -> bytes:
    sections = ("Abstract", "1 Introduction", "2 Results", "References")
    contents = [("Table of Contents", 16), *((f"{name} .......... {n}", BODY) for n, name in enumerate(sections, 1))]
    pages = [_cover(title, number, date, authors), contents, *([(name, 16), *_PROSE] for name in sections)]
    pages[-2] += [(each, BODY) for each in findings]
    return typeset([[(marking, 12), *page] for page in pages])


def _reports() -> dict[str, bytes]:
    silt = _report("Silt Movement in the Lower Tamarack Channel", "HSB-TR-2024-03", "June 2024", "Ada R. Example")
    gauges = _report("Calibrating Tide Gauges in Cold Water", "HSB-TR-2023-11", "November 2023", "Ben Sample")
    walls = _report("Condition of Breakwaters on the North Coast", "HSB-TR-2019-02", "March 2019", "Cora Specimen")
    grass = _report(_EELGRASS, "HSB-TR-2022-07", "September 2022", "Eve Instance and Cora M. Specimen")
    depths = _report("Channel Depths of the Principal Harbors", "HSB-TR-2025-01", "January 2025", "Ben Sample")
    piers = _report("Inspection Plan for Fuel Piers", "HSB-TR-2024-09", "May 2024", "", "FOR OFFICIAL USE ONLY")
    old = _cover(
        "Ice Conditions at Gull Point Anchorage", "Technical Report HSB-TR-78-06", "April 1978", "Dan Placeholder"
    )
    return {
        "reports/silt.pdf": silt,
        "news/silt-report.pdf": silt,
        "reports/gauges.pdf": gauges,
        "reports/breakwaters.pdf": walls,
        "reports/depths.pdf": depths,
        "reports/eelgrass.pdf": grass,
        "reports/fuel-piers.pdf": piers,
        "reports/ice-1978.pdf": scan(typeset([old, [("Abstract", 16), *_PROSE]])),
        "reports/currents.pdf": gauges[: len(gauges) // 2],
        "internal/notes.pdf": typeset([_PROSE]),
    }


def _draft_and_final() -> dict[str, bytes]:
    load = "Divers tested {} moorings. A granite block on mud held {} tons before it dragged, and {} be used in a gale."
    draft = [load.format(36, 4.5, "may"), "Comments on these figures are welcome until the end of the year."]
    final = [load.format(52, 3.8, "should not"), "Chains must be lifted and inspected every second spring."]
    number, author = "HSB-TR-2024-12", "Eve Instance"
    return {
        "reports/moorings-draft.pdf": _report(_MOORINGS, number, "October 2024", author, "Draft", draft),
        "reports/moorings.pdf": _report(_MOORINGS, number, "February 2025", author, findings=final),
    }


def _newsletters() -> dict[str, bytes]:
    issues = {}
    for n, (month, news) in enumerate(_ISSUES.items(), 1):
        masthead = [("Soundings", 30), (f"Newsletter of the {AGENCY}", 13), (f"Volume 7, Number {n}, {month} 2025", 12)]
        issues[f"soundings/2025-{n:02}.pdf"] = typeset([[*masthead, (RULE, 4), *[(news, BODY)] * 12, (AGENCY, BODY)]])
    return issues


def _manual() -> dict[str, bytes]:
    cover = typeset([_cover("Field Manual for Small-Boat Surveys", "HSB-M-2022-01", "August 2022")])
    chapters = {
        f"manual/chapter{n}.pdf": typeset([[(f"Chapter {n}", 16), (title, 20), *_PROSE], ending])
        for n, (title, ending) in enumerate(zip(_CHAPTERS, (_PROSE, _PROSE, _CORRECTIONS), strict=True), 1)
    }
    return {"manual/cover.pdf": cover, **chapters}


def _other_documents() -> dict[str, bytes]:
    opening = [("February 3, 2025", BODY), ("Dear Harbor Master:", BODY)]
    closing = [("Thank you for your letter about the channel.", BODY), ("Sincerely,", BODY), ("The Director", BODY)]
    sheet = [(AGENCY, 12), ("Fact Sheet", 14), ("How to Read a Harbor Chart", 22), ("HSB-FS-2025-02", BODY)]
    return {
        "news/letter.pdf": typeset([[*opening, *_PROSE[:2], *closing]]),
        "reports/chart-fact-sheet.pdf": typeset([[*sheet, ("April 2025", BODY), *_PROSE]]),
    }


def _pages() -> dict[str, bytes]:
    publications = {
        "reports/silt.pdf": "Silt Movement in the Lower Tamarack Channel",
        "reports/gauges.pdf": "Calibrating Tide Gauges in Cold Water",
        "reports/breakwaters.pdf": "Condition of Breakwaters on the North Coast",
        "reports/depths.pdf": "Channel Depths of the Principal Harbors",
        "reports/eelgrass.pdf": _EELGRASS,
        "reports/moorings.pdf": _MOORINGS,
        "reports/moorings-draft.pdf": f"{_MOORINGS} (draft)",
        "reports/ice-1978.pdf": "Ice Conditions at Gull Point Anchorage",
        "reports/chart-fact-sheet.pdf": "Fact sheet: How to Read a Harbor Chart",
        "reports/fuel-piers.pdf": "Inspection Plan for Fuel Piers",
        "reports/currents.pdf": "Currents at the Harbor Mouth",
        "reports/buoys.pdf": "Buoy Moorings",
        "manual/": "Field Manual for Small-Boat Surveys",
    } | {f"soundings/2025-{n:02}.pdf": f"Soundings, {month} 2025" for n, month in enumerate(_ISSUES, 1)}
    manual = {"cover.pdf": "Title page"} | {f"chapter{n}.pdf": f"Chapter {n}: {t}" for n, t in enumerate(_CHAPTERS, 1)}
    news = {"silt-report.pdf": "Read the report", "letter.pdf": "Letter to the harbor master"}
    release = "FOR IMMEDIATE RELEASE. The Bureau today announced the results of its survey of the Tamarack Channel."
    home = {"publications.html": "Publications", "news/": "News", "internal/notes.pdf": "Staff notes"}
    return {
        "robots.txt": b"User-agent: *\nDisallow: /internal/\n",
        "index.html": _page("Welcome", "We chart harbors and their approaches. This agency is invented.", home),
        "publications.html": _page("Publications", "Reports, manuals and fact sheets.", publications),
        "manual/index.html": _page("Field Manual for Small-Boat Surveys", "Download the manual in parts.", manual),
        "news/index.html": _page("News release: Bureau finishes channel survey", release, news),
    }


def _page(title: str, text: str, links: dict[str, str]) -> bytes:
    items = "".join(f'<li><a href="{address}">{words}</a></li>' for address, words in links.items())
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | {AGENCY}</title></head><body>'
        f'<nav><a href="/">Home</a></nav><main><h1>{title}</h1><p>{text}</p><ul>{items}</ul></main>'
        f"<footer>{AGENCY}</footer></body></html>"
    ).encode()
