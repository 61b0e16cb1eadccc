import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.context import Context
from engine.metadata import extract
from engine.metadata.layout import Layout
from engine.metadata.theses import offer_thesis
from engine.reading import read
from engine.reading.document import Document, Line, Page, Word
from tests.support.pdfs import PROSE, make_pdf


def offers(*pages):
    """Each page is its lines, with "|" between."""
    sheets = (Page(number, tuple(map(Line, page.split("|")))) for number, page in enumerate(pages, 1))
    return offers_from(Document("text", tuple(sheets)))


def offers_from(document):
    return {each.field: each for offer in offer_thesis(Layout(document)) for each in (offer, *offer.companions)}


def fields(*pages):
    return {field: offer.value for field, offer in offers(*pages).items()}


PLAIN = (
    "SILT TRANSPORT IN|TIDAL CHANNELS|by|Maria T. Okafor|A thesis submitted in partial fulfillment"
    "|of the requirements for the degree of|Master of Science|Harbor State University|1984"
)

LAYOUTS = {
    "signatures and an earlier degree": (
        "Silt Transport in Tidal Channels|by|Maria T. Okafor|S.B., Lehigh University|(1979)"
        "|Submitted to the Department of Ocean Engineering|in Partial Fulfillment of the Requirements for the"
        "|Degree of|Master of Science|at the|Massachusetts Institute of Technology|June 1984"
        "|© Maria T. Okafor 1983|Signature of Author ..........|Department of Ocean Engineering|May 11, 1984"
        "|Certified by ..........|Daniel Reyes|Professor of Ocean Engineering|Thesis Supervisor|Accepted by .........."
        "|Helen K. Marsh|Chairman, Departmental Committee on Graduate Students|JUL 17 1985|LIBRARIES",
        ("Master of Science", "Ocean Engineering", "Massachusetts Institute of Technology", "Daniel Reyes"),
    ),
    "a committee in two columns": (
        "Silt Transport in Tidal Channels|by|Maria T. Okafor|Dissertation submitted to the Graduate Faculty of the"
        "|Virginia Polytechnic Institute and State University|in partial fulfillment of the requirements for the "
        "degree of|DOCTOR OF PHILOSOPHY|in|Civil Engineering|APPROVED:|Daniel Reyes, Chairman|H. K. Marsh|P. Lund"
        "|May, 1984|Blacksburg, Virginia",
        (
            *("Doctor of Philosophy", "Civil Engineering"),
            *("Virginia Polytechnic Institute and State University", "Daniel Reyes"),
        ),
    ),
    "the university first": (
        "The Pennsylvania State University|The Graduate School|Department of Geosciences"
        "|Silt Transport in Tidal Channels|A Thesis in|Geology|by|Maria T. Okafor|Copyright 1984 Maria T. Okafor"
        "|Submitted in Partial Fulfillment|of the Requirements|for the Degree of|Doctor of Philosophy|August 1984",
        ("Doctor of Philosophy", "Geology", "The Pennsylvania State University", None),
    ),
    "a campus, and degrees after the name": (
        "UNIVERSITY OF CALIFORNIA|Santa Cruz|Silt Transport in Tidal Channels|A dissertation submitted in partial "
        "satisfaction of the|requirements for the degree Doctor of Philosophy|Earth Sciences|by"
        "|Maria T. Okafor, B.S., M.S.|1984",
        ("Doctor of Philosophy", "Earth Sciences", "University of California, Santa Cruz", None),
    ),
    "the author last": (
        "Silt Transport in Tidal Channels|A DISSERTATION|SUBMITTED TO THE DEPARTMENT OF EARTH|AND PLANETARY SCIENCES"
        "|AND THE COMMITTEE ON GRADUATE STUDIES|OF NORTHERN MICHIGAN UNIVERSITY|FOR THE DEGREE OF"
        "|DOCTOR OF PHILOSOPHY|Maria T. Okafor|March 1984|Advisor: Prof. Daniel Reyes",
        ("Doctor of Philosophy", "Earth and Planetary Sciences", "Northern Michigan University", "Daniel Reyes"),
    ),
    "a form that was filled in": (
        "Form 12-B|HARBOR UNIVERSITY|THESIS|SUBMITTED IN PARTIAL FULFILLMENT OF THE REQUIREMENTS"
        "|FOR THE DEGREE OF....Ph.D.|TITLE ____Silt Transport in|Tidal Channels|PRESENTED BY....Maria T. Okafor"
        "|ACCEPTED BY THE DEPARTMENT OF. Physics|MAJOR PROFESSOR|DATE|April 3, 1984",
        ("Doctor of Philosophy", "Physics", "Harbor University", None),
    ),
    "a service school": (
        "Approved for public release; distribution is unlimited|Silt Transport in Tidal Channels|Maria T. Okafor"
        "|Lieutenant, United States Navy|B.S., United States Naval Academy, 1977|Submitted in partial fulfillment of "
        "the|requirements for the degree of|MASTER OF SCIENCE IN PHYSICAL OCEANOGRAPHY|from the"
        "|NAVAL POSTGRADUATE SCHOOL|September 1984|Author: Maria T. Okafor|Approved by: Daniel Reyes|Thesis Advisor"
        "|Helen K. Marsh|Second Reader|Peter Lund|Chair, Department of Oceanography",
        ("Master of Science", "Physical Oceanography", "Naval Postgraduate School", "Daniel Reyes"),
    ),
    "paragraphs, as a word processor has them": (
        "Silt Transport in Tidal Channels|Maria T. Okafor|A dissertation submitted to the faculty of the University "
        "of North Carolina at Chapel Hill in partial fulfillment of the requirements for the degree of Doctor of "
        "Philosophy in the Department of Marine Sciences.|Chapel Hill|1984|Under the direction of Daniel Reyes"
        "|Abstract|Earlier work at Yale University in 1950 is reviewed.",
        ("Doctor of Philosophy", "Marine Sciences", "University of North Carolina at Chapel Hill", "Daniel Reyes"),
    ),
    "slips of OCR": (
        ". Silt Transport in Tidal Channels ~|dy|Maria T, Okafor|4 dissertatien subnitted in partial fulfiliment"
        "|ef the requirements fer the degree ef|Decter ef Philesephy|(Ecenomics)|in the Universlty of Pittsburgn|1984"
        "|Decteral Cemmittee:|Professor Daniel Reyes, Chairnan|Professor Helen K. Marsh",
        ("Doctor of Philosophy", "Economics", "University of Pittsburgh", "Daniel Reyes"),
    ),
    "an abbreviated degree": (
        "Silt Transport in Tidal Channels|Maria T. Okafor|Wolfson College|Geology Dept.,|University of Oxford"
        "|D. Phil. thesis submitted in Trinity Term 1984|Supervised by|Dr. Daniel Reyes",
        ("Doctor of Philosophy", "Geology", "University of Oxford", "Daniel Reyes"),
    ),
    "earlier degrees spelled out": (
        "Silt Transport in Tidal Channels|By|Maria T. Okafor|Bachelor of Arts|Rice University|Houston, Texas|1979"
        "|Submitted to the Faculty of the|Graduate College of the|Oklahoma State University|in partial fulfillment of"
        "|the requirements for|the Degree of|MASTER OF SCIENCE|July, 1984|Major Subject: Soil Science",
        ("Master of Science", "Soil Science", "Oklahoma State University", None),
    ),
    "Spanish": (
        "Silt Transport in Tidal Channels|Por|Maria T. Okafor|Tesis sometida en cumplimiento parcial de los "
        "requisitos para el grado de|MAESTRO EN CIENCIAS|en|BIOLOGÍA|UNIVERSIDAD DE PUERTO RICO"
        "|RECINTO UNIVERSITARIO DE MAYAGÜEZ|1984|Aprobado por:|Helen K. Marsh, Ph.D.|Miembro, Comité Graduado"
        "|Daniel Reyes, Ph.D.|Presidente, Comité Graduado",
        ("Maestro en Ciencias", "Biología", "Universidad de Puerto Rico", "Daniel Reyes"),
    ),
    "Spanish, with the university first": (
        "UNIVERSIDAD AUTÓNOMA DE NAYARIT|FACULTAD DE CIENCIAS|Silt Transport in Tidal Channels|T E S I S"
        "|QUE PARA OBTENER EL TÍTULO DE:|LICENCIADA EN FÍSICA|P R E S E N T A:|MARIA T. OKAFOR|DIRECTOR DE TESIS:"
        "|DR. DANIEL REYES|Tepic, marzo de 1984",
        ("Licenciada", "Física", "Universidad Autónoma de Nayarit", "Daniel Reyes"),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_title_page_is_read(layout):
    page, expected = LAYOUTS[layout]
    found = fields(page)
    assert found["title"] == "Silt Transport in Tidal Channels"
    assert (found["authors"], found["year"]) == (("Maria T. Okafor",), 1984)
    assert tuple(map(found.get, ("degree", "program", "institution", "advisor"))) == expected


@pytest.mark.parametrize(
    "title",
    [
        "SORTING OF SAND|BY BREAKING WAVES",
        "A HISTORY OF THE|UNIVERSITY OF TORONTO",
        "HARBOR FINANCE,|1850-1900",
        "THE TURNER THESIS|AND THE DEGREE OF SETTLEMENT",
        "TITLE IX AND|COLLEGE ROWING",
        "Walt Whitman",
    ],
)
def test_a_title_may_look_like_the_other_lines(title):
    found = fields(PLAIN.replace("SILT TRANSPORT IN|TIDAL CHANNELS", title))
    assert found["title"] == title.replace("|", " ")
    assert found["authors"] == ("Maria T. Okafor",)
    assert (found["institution"], found["year"]) == ("Harbor State University", 1984)


def test_a_subtitle_that_is_set_apart_is_a_companion():
    found = fields(PLAIN.replace("|by|", "|A Study of Three Estuaries|by|"))
    assert (found["title"], found["subtitle"]) == ("SILT TRANSPORT IN TIDAL CHANNELS", "A Study of Three Estuaries")


def test_a_cover_that_displays_its_school_gives_title_and_advisor():
    found = fields(
        "NAVAL|POSTGRADUATE|SCHOOL|MONTEREY, CALIFORNIA|THESIS|SILT IN PUBLIC|LIBRARIES|by|Maria T. Okafor|June 2010"
        "|Thesis Advisor: Daniel Reyes|Second Reader: Helen K. Marsh"
    )
    assert (found["title"], found["advisor"]) == ("SILT IN PUBLIC LIBRARIES", "Daniel Reyes")
    assert found["institution"] == "Naval Postgraduate School"


def test_joint_authors_are_all_given():
    assert fields(PLAIN.replace("Okafor", "Okafor|and|Daniel Reyes"))["authors"] == ("Maria T. Okafor", "Daniel Reyes")


def test_the_end_of_the_title_does_not_stand_in_for_a_lost_author():
    found = fields(PLAIN.replace("Maria T. Okafor", "B.S., Rice University, 1979"))
    assert found["title"] == "SILT TRANSPORT IN TIDAL CHANNELS"
    assert "authors" not in found


def test_the_date_of_submission_comes_before_a_bare_year():
    found = fields(PLAIN + "|(Submitted November 4, 1983)")
    assert (found["year"], found["date"]) == (1983, "November 4, 1983")


def test_the_university_is_a_weaker_offer_as_publisher():
    found = offers(PLAIN)
    assert found["publisher"].value == "Harbor State University"
    assert found["publisher"].strength < found["institution"].strength


def test_a_leaf_in_front_is_passed_over_and_a_later_one_gives_the_advisor():
    leaf = "85-12,345|OKAFOR, Maria T., 1957-|SILT.|Ph.D., 1985|This dissertation has been microfilmed as received"
    found = offers(leaf, PLAIN, "Committee Membership:|Dr. Daniel Reyes, PhD|Chair|Helen K. Marsh, PhD|Member")
    assert (found["year"].value, found["year"].evidence.page) == (1984, 2)
    assert (found["advisor"].value, found["advisor"].evidence.page) == ("Daniel Reyes", 3)


def test_a_doubtfully_read_title_is_mended_and_offered_with_less_strength():
    words = (Word("EFFECTS", confidence=0.95), Word("CF", confidence=0.5), Word("SILT", confidence=0.6))
    lines = (Line("EFFECTS CF SILT", measured=words), *map(Line, PLAIN.split("|")[2:]))
    title = offers_from(Document("image", (Page(1, lines, ocr=True),)))["title"]
    assert title.value == "EFFECTS OF SILT"
    assert title.strength < offers(PLAIN)["title"].strength


@pytest.mark.parametrize(
    "page",
    [
        "Silt Survey|by|Maria T. Okafor|Rice University|Submitted in partial fulfillment of|Contract 84-17|1984",
        "Silt Survey|by|Maria T. Okafor|Rice University|This report is based on a|thesis submitted for the degree of"
        "|Master of Science",
        "References|Okafor, M., Silt Transport,|Ph.D. thesis, Rice University, 1984.|Reyes, D., Tides, 1990.",
        "Maria T. Okafor|Education|Doctor of Philosophy, Rice University, 1984|Dissertation: Silt Transport",
        "Graduate Fellowships|Rice University|Applicants must meet the|requirements for the degree of"
        "|Doctor of Philosophy within five years of the award.",
        "Silt Survey|Maria T. Okafor|Rice University|" + "|".join(PROSE) + "|A thesis submitted by her is the source.",
    ],
)
def test_a_document_that_only_mentions_a_thesis_is_none(page):
    assert fields(page) == {}


def test_a_born_digital_thesis_is_described(tmp_path):
    path = tmp_path / "thesis.pdf"
    path.write_bytes(make_pdf(LAYOUTS["a service school"][0].split("|"), PROSE))
    found = extract(read(path, None), Context())
    assert (found.title, found.year, found.advisor) == ("Silt Transport in Tidal Channels", 1984, "Daniel Reyes")
    assert (found.evidence["degree"].method, found.evidence["degree"].page) == ("thesis", 1)


PIECES = sorted({line for page, _ in LAYOUTS.values() for line in page.split("|")})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=14), st.integers(0, 9))
def test_any_jumble_of_lines_gives_only_offers_with_value_and_evidence(lines, place):
    plain = PLAIN.split("|")
    for offer in offers("|".join(plain[:place] + lines + plain[place:])).values():
        assert offer.value
        assert offer.evidence.text
        assert 0 < offer.strength < 2.2
