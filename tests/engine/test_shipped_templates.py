"""Each shipped template on an invented cover of its series, and the clustering of covers."""

import pytest

from engine.metadata.layout import Layout
from engine.metadata.similarity.clustering import clusters_of
from engine.metadata.similarity.looks import look_of
from engine.metadata.similarity.measures import by_bins, by_blocks, by_tree, by_vocabulary
from engine.metadata.templates import load_templates, offer_templates
from engine.reading import read
from tests.support.covers import cover_document, cover_pdf, tide_note
from tests.support.pdfs import PROSE, make_report

TEMPLATES = load_templates(None)
TITLE = "Silting of the Outer Harbor Basin"
GAO, CRS = "United States Government Accountability Office", "Congressional Research Service"


def title(top, size=22, left=72, text=("Silting of the", "Outer Harbor Basin")):
    return [(top + 1.2 * size * at, line, size, True, left) for at, line in enumerate(text)]


def capitals(top, size):
    return title(top, size, 200, ("SILTING OF THE", "OUTER HARBOR BASIN"))


def column(top, left, *lines, size=10, leading=12):
    return [(top + leading * at, line, size, False, left) for at, line in enumerate(lines)]


def prose(top):
    return column(top, 72, *PROSE[:6])


def gao(name, kind, number, *date):
    head = [(40, name, 12, True, 200), (55, "GAO", 30, True, 40), (62, kind, 16, False, 200), *date]
    return [*head, *title(150, 28, 250, ("SILTING OF", "THE OUTER")), (245, "Harbor Basin", 28, True, 250), number]


def sidebar(series, number):
    head = [(110, series, 24, True, 440), *title(190), (270, "Updated March 4, 2021", 14), *prose(300)]
    return [*head, *column(690, 400, CRS, number), (733, f"CRS {series}", 8, True)]


def nist(number, *more):
    return [(70, number, 20, True), *title(150, 18), (300, "INFORMATION SECURITY", 22), (450, "March 2021"), *more]


IMPRINT = column(700, 200, "U.S. GOVERNMENT PUBLISHING OFFICE", "WASHINGTON : 2021")
SURVEY = column(720, 40, "U.S. Department of the Interior", "U.S. Geological Survey")
ENERGY = (35, "U.S. Department of Energy", 18, True)
# By template: the number that it must give, and the cover.
COVERS = {
    "gao-report": (
        "GAO-21-104",
        gao(GAO, "Report to Congressional Committees", (740, "GAO-21-104"), (150, "March 2021", 11, True, 40)),
    ),
    "gao-testimony": (
        "GAO/T-RCED-21-9",
        gao(
            "United States General Accounting Office",
            "Testimony",
            (740, "GAO/T-RCED-21-9"),
            *column(150, 40, "For Release on Delivery", "Thursday, March 4, 2021"),
        ),
    ),
    "gao-correspondence": (
        "GAO-21-104R",
        [
            *column(90, 72, "441 G St. N.W.", "Washington, DC 20548"),
            *column(140, 72, "March 4, 2021", "The Honorable Ada Example", size=11, leading=30),
            *title(230, 11, text=("Silting of the Outer:", "Harbor Basin")),
            *prose(290),
            (740, "GAO-21-104R Harbor Silting", 9, True, 400),
        ],
    ),
    "crs-report": (
        "R40001",
        [*title(180), (260, "March 4, 2021", 14), *column(676, 400, CRS, "www.crs.gov", "R40001")],
    ),
    "crs-report-old": (
        "RL30001",
        [
            (50, "Order Code RL30001", 11, False, 430),
            (80, "CRS Report for Congress", 30, True, 150),
            (120, "Received through the CRS Web", 11, False, 200),
            *title(260, 18, 300),
            (400, "Updated March 4, 2021", 12, True, 380),
        ],
    ),
    "crs-in-focus": (
        "IF10001",
        [
            (100, "March 4, 2021", 10, False, 480),
            *title(120, 18),
            *prose(180),
            (755, "https://crsreports.congress.gov | IF10001", 9, False, 240),
            (770, "https://crsreports.congress.gov", 9, False, 240),
        ],
    ),
    "crs-insight": ("IN10001", sidebar("INSIGHT", "IN10001")),
    "crs-legal-sidebar": ("LSB10001", sidebar("Legal Sidebar", "LSB10001")),
    "nist-special-publication": (
        "NIST Special Publication 990-1 Revision 2",
        nist("NIST Special Publication 990-1", (94, "Revision 2", 12)),
    ),
    "nist-report": ("NIST Technical Note 9901", nist("NIST Technical Note 9901")),
    "nist-fips": ("FIPS PUB 990", nist("FIPS PUB 990", (600, "Federal Information Processing Standards Publication"))),
    "nbs-report": ("NBSIR 21-9901", nist("NBSIR 21-9901", (600, "National Bureau of Standards"))),
    "usgs-report": (
        "Open-File Report 2021-9901",
        [(30, "USGS", 36, True), *title(150), (260, "Open-File Report 2021–9901", 16), *SURVEY],
    ),
    "usgs-fact-sheet": (
        "Fact Sheet 2021-3901",
        [*title(100), *prose(200), *SURVEY, *column(720, 460, "Fact Sheet 2021–3901", "March 2021")],
    ),
    "nasa-report": ("NASA/TM-2021-990001", [(75, "NASA/TM-2021-990001", 14), *title(220), (715, "March 2021", 14)]),
    "epa-header": (
        "EPA/600/R-21/990",
        [
            *column(40, 100, "United States", "Environmental Protection", "Agency"),
            *column(40, 270, "Office of Research and", "Development", "Washington, DC 20460"),
            *column(40, 440, "EPA/600/R-21/990", "March 2021"),
            (110, "EPA", 36, True, 20),
            *title(110, 24, 220),
        ],
    ),
    "epa-research": (
        "EPA/600/R-21/990",
        [
            *column(50, 440, "EPA/600/R-21/990", "March 2021"),
            *title(200),
            (650, "Office of Research and Development"),
        ],
    ),
    "doe-directive": (
        "DOE O 990.1",
        [
            ENERGY,
            (38, "ORDER", 14, True, 470),
            *column(65, 450, "DOE O 990.1", "Approved: 2-11-2013", "Chg 1: 3-4-2021", leading=16),
            *column(140, 72, "SUBJECT: SILTING OF THE OUTER", "HARBOR BASIN", size=12, leading=14),
            *prose(190),
        ],
    ),
    "doe-directive-cover": (
        "DOE G 990.1-1",
        [*column(95, 440, "DOE G 990.1-1", "3-4-2021"), *title(270), (640, *ENERGY[1:])],
    ),
    "congress-hearing": (
        "S. HRG. 117-990",
        [
            (90, "S. HRG. 117–990", 10, False, 400),
            *capitals(110, 14),
            (200, "HEARING", 22, False, 250),
            *column(230, 200, "BEFORE THE", "COMMITTEE ON HARBORS", "ONE HUNDRED SEVENTEENTH CONGRESS", leading=24),
            *IMPRINT,
        ],
    ),
    "congress-report": (
        None,
        [
            *column(110, 120, "117TH CONGRESS", "1st Session"),
            (115, "HOUSE OF REPRESENTATIVES", 11, False, 230),
            *column(110, 440, "REPORT", "117–990"),
            *capitals(190, 11),
            (260, "MARCH 4, 2021.—Ordered to be printed", 8, False, 200),
            (340, "R E P O R T", 18, False, 230),
        ],
    ),
    "congress-committee-print": (
        "S. PRT. 117-99",
        [
            (100, "COMMITTEE PRINT", 12, True, 240),
            (100, "S. PRT. 117–99", 10, False, 440),
            *capitals(180, 16),
            (300, "COMMITTEE ON HARBORS", 14, False, 200),
            *IMPRINT,
        ],
    ),
    "fact-sheet": (None, [(50, "FACT SHEET", 30), *title(100), *prose(180)]),
    "memorandum": (
        None,
        [
            (90, "March 4, 2021", 12, False, 270),
            (130, "MEMORANDUM", 12, True),
            (160, "SUBJECT:", 12, True),
            *column(160, 170, "Silting of the Outer", "Harbor Basin", size=12, leading=14),
            (205, "FROM: Ada Example", 12),
            *prose(250),
        ],
    ),
}


def offers_for(pdf, folder):
    (folder / "cover.pdf").write_bytes(pdf)
    return list(offer_templates(Layout(read(folder / "cover.pdf", None)), TEMPLATES))


@pytest.mark.parametrize("name", [template.id for template in TEMPLATES])
def test_a_cover_fits_its_own_template_and_no_other(name, tmp_path):
    number, cover = COVERS[name]
    offers = offers_for(cover_pdf(cover), tmp_path)
    found = {offer.field: offer.whole for offer in offers}
    assert {offer.name for offer in offers} == {name}
    assert found["title"].replace(":", "").lower() == TITLE.lower()
    assert found.get("report_numbers") == number
    assert found.get("year") == (None if name in ("usgs-report", "fact-sheet") else "2021")


def test_a_report_that_only_cites_a_series_fits_none(tmp_path):
    cited = [f"See {GAO}, GAO-21-104, a memorandum, and the NASA fact sheet on NIST Special Publication 990-1."]
    assert offers_for(make_report(TITLE, by=cited[0]), tmp_path) == []


def look(cover):
    return look_of(Layout(cover_document(cover)))


@pytest.mark.parametrize("measure", [by_bins, by_blocks, by_tree, by_vocabulary])
def test_each_measure_tells_a_series_from_a_stranger(measure):
    one, sibling = look(tide_note("Slack water at the bar")), look(tide_note("Neap tides in winter", 2))
    assert measure(one, one) == pytest.approx(1)
    assert measure(one, sibling) > measure(one, look(COVERS["epa-header"][1]))


def test_clusters_come_largest_first_with_their_wording():
    notes = [tide_note(text, number) for number, text in enumerate(("Slack water", "Neap tides in winter", "Bores"))]
    covers = [COVERS["crs-report"][1], notes[0], COVERS["memorandum"][1], *notes[1:], COVERS["crs-report"][1], []]
    first, second = clusters_of([look(cover) for cover in covers])
    assert (first.members, second.members) == ((1, 3, 4), (0, 5))
    assert "Harbor Survey Bureau Tide Note #" in first.wording
    assert "Slack water" not in first.wording
