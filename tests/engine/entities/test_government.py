"""Which references are to federal reports. All are invented."""

import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.government.reports import federal_report
from engine.entities.model import Reference
from engine.metadata.corporate.authorities import Authorities, federal_authorities
from engine.metadata.corporate.authority_lists import Body

TITLE = "Salt in the wells of Heron County"
ARTICLE = {"venue": "Wetlands", "volume": "12", "pages": "45-58"}


def judged(rest, start="Fictive, G., 2016", title=TITLE, authorities=None, **parsed):
    cited = Reference(f"{start}. {title}. {rest}", title=title, year=2016, **parsed)
    return federal_report(cited, authorities or federal_authorities())


@pytest.mark.parametrize(
    ("rest", "grounds", "number"),
    [
        ("U.S. Geological Survey Open-File Report 2016–9901, 45 p.", "issuer", "Open-File Report 2016–9901"),
        ("EPA/600/R-16/991. Cincinnati, OH.", "issuer number", "EPA/600/R-16/991"),
        ("GAO-16-991.", "number", "GAO-16-991"),
        ("NASA TM4991.2016.", "number", "NASA TM4991"),
        ("Technical Report SAND2016-9911.", "number", "SAND2016-9911"),
        ("NUREG/CR-9911, Rev. 2.", "number", "NUREG/CR-9911, Rev. 2"),
        ("Report No. DOT HS 819 991.", "number", "DOT HS 819 991"),
        ("Gen. Tech. Rep. PNW-GTR-991. Portland, OR: USDA Forest Service.", "issuer number", "PNW-GTR-991"),
        ("CRS Report R49911.", "number", "CRS Report R49911"),
        ("S. Rept. 114-991.", "number", "S. Rept. 114-991"),
        ("Washington, DC: U.S. Govt. Print. Off.", "printer", None),
        ("Atlanta, GA: Centers for Disease Control and Prevention.", "issuer", None),
        ("Washington, DC: FEMA. https://www.fema.gov/plan", "issuer address", None),
        ("Well Notes 4(2): 1-9. Reno, NV: Bureau of Land Management.", "issuer", None),
        ("Congressional Research Service, R49911.", "issuer number", "R49911"),
        ("https://www.fws.gov/heron/salt.pdf", "address", None),
        ("https://www.va.gov/heron/salt.pdf", "address", None),
        ("Prepared for the Bureau of Reclamation under Contract No. DOE-99-1234.", "issuer", None),
    ],
)
def test_a_federal_report_is_known_by_its_grounds(rest, grounds, number):
    found = judged(rest)
    assert [kind for kind, _ in found.grounds] == grounds.split()
    assert (found.title, found.report_numbers) == (TITLE, (number,) if number else ())


@pytest.mark.parametrize(
    ("rest", "parsed"),
    [
        ("Wetlands 12: 45-58. U.S. Geological Survey, Reston, VA.", ARTICLE),
        ("Wetlands 12(3), 45-58. https://www.fs.usda.gov/pubs/journals/2016_fictive.pdf", ARTICLE),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/PMC999/salt.pdf", {}),
        ("Environmental Protection Agency, 81 FR 99911.", {}),
        ("U.S. Geological Survey.", {"url": "https://www.usgs.gov/news/2016/salt-report"}),
        ("U.S. Geological Survey.", {"title": "Figure 3-2: Salt in marshes"}),
        ("Pub. L. 114-991. https://www.govinfo.gov/content/pkg/PLAW-114publ991/pdf/PLAW-114publ991.pdf", {}),
        ("Kansas Geological Survey Open-File Report 2016-99.", {}),
        ("Geological Survey of Canada, Open File 9911.", {}),
        ("California Environmental Protection Agency, Sacramento.", {}),
        ("Department of Transportation, Austin, Texas. Report FHWA/TX-16/0-9911.", {}),
        ("Environmental Protection Agency, Wexford, Ireland.", {}),
        ("https://www.dec.ny.gov/docs/salt.pdf", {}),
        ("https://www.gov.uk/reports/salt.pdf", {}),
        ("NRC. Washington, DC: National Academies Press.", {}),
        ("U.S. Environmental Protection Agency. https://www.epa.gov/ (accessed 3 May 2016).", {}),
        ("https://www.noaa.gov/education/salt-and-wells", {}),
        ("U.S. Geological Survey data release.", {"doi": "10.5066/p9zzzz"}),
        ("National Park Service, personal communication.", {}),
        ("In Proceedings of the World Congress, Lisbon.", {}),
        ("Supported by NASA Grant NAG3-9911 and docket EPA-HQ-OW-2016-0991. Wiley.", {}),
    ],
)
def test_what_is_passed_over(rest, parsed):
    assert judged(rest, **parsed) is None


def test_a_body_or_a_number_in_a_title_is_its_subject():
    assert judged("Heron Books.", title="A history of the U.S. Geological Survey") is None
    assert judged("NISTIR 9911.", title="Comments on FIPS 991").report_numbers == ("NISTIR 9911",)
    assert judged("GAO-16-991.", title="Grants under Public Law 99-1").report_numbers == ("GAO-16-991",)


def test_the_report_is_described_without_what_only_stands_near_it():
    series = judged("", title=f"NIST Special Publication 991-2, {TITLE}", authors=("Gil Fictive", "Office of Wells"))
    assert (series.title, series.authors) == (TITLE, ("Gil Fictive",))
    office = judged(f"{TITLE}, 2016.", "U.S. Department of Labor", "Office of Wells")
    assert (office.title, office.authority) == (TITLE, "United States. Department of Labor")
    lowest = judged("U.S. Department of the Interior, National Park Service. Report 16-2. https://www.nps.gov/")
    assert (lowest.issuer, lowest.url) == ("National Park Service", None)
    chapter = judged("In: Wells of the coast. NOAA Technical Report NOS 991.", venue="Wells of the coast")
    assert chapter.title == "Wells of the coast"
    assert judged("", doi="10.3133/ofr20169901").grounds == (("doi", "10.3133/ofr20169901"),)


def test_a_workspace_may_add_its_own_bodies():
    own = Authorities([Body("United States. Harbor Survey Bureau", ("Harbor Survey Bureau",), ("HSB",))])
    assert judged("Harbor Survey Bureau, HSB-TR-16-04.") is None
    assert len(judged("Harbor Survey Bureau, HSB-TR-16-04.", authorities=own).grounds) == 2


PIECES = [
    "NASA ",
    "TM-",
    "1",
    "99-",
    "Report ",
    "U.S. ",
    "Office of ",
    ", ",
    ". ",
    "http://",
    "a.gov/",
    "[",
    "Act",
    "É",
]


@seed(9)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(0, 40), st.integers(0, 40))
def test_any_text_gets_an_answer_that_is_taken_from_it(text, start, length):
    found = federal_report(Reference(text, title=text[start : start + length] or None), federal_authorities())
    assert found is None or (found.grounds and (found.title or "") in text)


def test_no_repetition_is_slow():
    start = time.process_time()
    for piece in [*PIECES, "NASA TM ", "Technical Report ", "A-", "1.", "Word "]:
        federal_report(Reference(text := f"GAO-16-1 {piece * 10_000}", title=text[9:]), federal_authorities())
    assert time.process_time() - start < 2
