import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading import read
from engine.reading.document import Document, Line, Page
from grouping.divisions import in_address, in_heading, in_link
from grouping.sketches import resemblance, sketch_of
from grouping.traits import traits_of
from tests.support.pdfs import PROSE, make_pdf
from tests.support.sites import page


@pytest.mark.parametrize(
    ("text", "label", "number"),
    [
        ("CHAPTER 12 Moorings", "Chapter 12", 12),
        ("Chapter IV: Tides", "Chapter IV", 4),
        ("Chapter Three", "Chapter Three", 3),
        ("Appendix I - Tables", "Appendix I", 9),
        ("Capítulo 2", "Chapter 2", 2),
        ("Harbor Plan, Volume 2 (PDF)", "Volume 2", 2),
        ("Table of Contents (PDF, 2 MB)", "Table of contents", None),
        ("Download the full report", "Full report", None),
    ],
)
def test_divisions_in_link_text(text, label, number):
    _, division = in_link(text)
    assert (division.label, division.number) == (label, number)


@pytest.mark.parametrize(
    "text", ["Volume 4, Number 2", "Section 508 compliance", "Introduction to Tides", "Index of Harbors", "Parts list"]
)
def test_what_only_looks_like_a_division(text):
    assert in_link(text) == ("", None)


@pytest.mark.parametrize(
    ("name", "stem", "label"),
    [
        ("plan_ch03.pdf", "plan", "Chapter 3"),
        ("Plan-AppB.PDF", "plan", "Appendix B"),
        ("plan%20appendix%20c%20tables.pdf", "plan", "Appendix C"),
        ("plan-toc/download", "plan", "Contents"),
        ("plan-chg1.pdf", "plan chg1", None),
        ("mobile-apps.pdf", "mobile apps", None),
        ("news-vol2-no3.pdf", "news vol2 no3", None),
    ],
)
def test_divisions_in_file_names(name, stem, label):
    address = in_address(f"https://hsb.example/docs/{name}")
    assert (address.folder, address.stem) == ("hsb.example/docs", stem)
    assert (address.division and address.division.label) == label


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(["chapter ", "appendix ", "app", "part ", "vol. ", ""]), st.text("ivxlab129İ٣² .-", max_size=6))
def test_any_numbering_has_a_place_in_the_order(word, number):
    found = (
        in_heading(word + number),
        in_link(word + number)[1],
        in_address(f"http://h.example/{word}{number}").division,
    )
    assert all(division.order >= (0, 0) and division.label for division in found if division)


def traits(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    return traits_of(read(tmp_path / "file", None))


def test_a_chapter_gives_its_number_and_its_running_head(tmp_path):
    pages = [[f"Harbor Pilot Manual {n}", "", ("Chapter 2", 16) if n == 7 else "", *PROSE] for n in (7, 8, 9)]
    found = traits(tmp_path, make_pdf(*pages))
    assert found.division.label == "Chapter 2"
    assert found.running_heads == ("harbor pilot manual",)


def test_a_table_of_contents_is_not_a_chapter(tmp_path):
    assert traits(tmp_path, make_pdf(["Contents", "Chapter 1 Tides . . . . . . . . 3", *PROSE])).division is None


def test_a_new_footer_leaves_a_web_page_the_same(tmp_path):
    def digest(text, footer):
        return traits(tmp_path, page("Tides", f"<p>{text}</p><footer>{footer}</footer>").encode()).text_digest

    text = " ".join(PROSE)
    assert digest(text, "Visitor 1") == digest(text, "Visitor 2") != digest(text + " More.", "Visitor 1")


def test_sketches_estimate_how_much_text_is_shared():
    def sketch(numbers):
        return sketch_of(Document("text", (Page(1, (Line(" ".join(f"w{n}" for n in numbers)),)),)))

    original = sketch(range(2000))
    assert resemblance(original, original) == 1
    assert resemblance(original, sketch(range(100, 2100))) > 0.75
    assert resemblance(original, sketch(range(1500, 3500))) < 0.3
    assert resemblance(sketch([]), sketch([])) == 0
    # Stored sketches are compared with new ones, so the recipe must never change.
    assert sketch(range(1)) == f"{zlib.crc32(b'w0'):08x}"
