"""Files that merely follow one another, and the parts that a sequence lacks."""

import pytest

from engine.reading import read
from grouping.traits import traits_of
from tests.support.members import SITE, file, groups, names
from tests.support.pdfs import PROSE, make_pdf

RANGES = [(1, 12), (13, 30), (33, 40)]


def traits(tmp_path, folios):
    (tmp_path / "a.pdf").write_bytes(make_pdf(*([folio, *[""] * 5, *PROSE] for folio in folios)))
    return traits_of(read(tmp_path / "a.pdf", None))


@pytest.mark.parametrize(
    ("folios", "printed"),
    [
        ([f"Pilot Manual {n}" for n in range(41, 55)], (41, 54)),
        (["", "Page 14 of 90", "Page 15 of 90", ""], (13, 16)),
        (["Pilot Manual 2021"] * 4, (None, None)),
    ],
)
def test_the_printed_numbers_of_the_first_and_last_page(tmp_path, folios, printed):
    found = traits(tmp_path, folios)
    assert (found.first_page, found.last_page) == printed


def test_compound_page_numbers_name_a_chapter_unless_they_change(tmp_path):
    assert traits(tmp_path, ["3-1", "3-2", "3-3"]).division.label == "Chapter 3"
    assert traits(tmp_path, ["B-1", "B-2"]).division.label == "Appendix B"
    assert traits(tmp_path, ["2-1", "2-2", "3-1", "3-2"]).division is None


def paged(*described, **shared):
    return [
        file(f"{name}.pdf", pages=pages, **shared, **own)
        for name, pages, own in zip("zay", RANGES, described or [{}] * 3, strict=True)
    ]


def test_continuing_pages_join_files_with_one_running_head_in_the_order_of_their_pages():
    assert names(paged(heads=("pilot manual",))) == [["z.pdf", "a.pdf", "y.pdf"]]
    assert len(names(paged())) == 3


def test_a_journals_articles_stay_apart_though_their_pages_continue():
    bylines = [{"authors": (name,)} for name in ("Ada Quill", "Ben Sample", "Cy Reed")]
    assert len(names(paged(*bylines, heads=("harbor journal",)))) == 3


def test_numbered_modules_are_one_course_and_numbered_reports_are_not():
    def listed(word, scope):
        links = {"index": {f"{name}.pdf": f"{word} {n}: Knots" for n, name in enumerate("zay", start=1)}}
        return names([file("index", "out"), *(file(f"{name}.pdf", scope) for name in "zay")], links)

    assert listed("Module", "part") == [["index", "z.pdf", "a.pdf", "y.pdf"]]
    assert len(listed("Module", "in")) == len(listed("Report", "in")) == 3


def test_a_report_number_joins_pieces_to_the_report():
    number = {"report_numbers": ("HSB-TR-4",)}
    members = [file("tables.pdf", "part", opens="Appendix A", **number), file("silt.pdf", **number), file("fog.pdf")]
    assert names(members) == [["fog.pdf"], ["silt.pdf", "tables.pdf"]]


def lacking(members, links=None):
    (group,) = groups(members, links)
    return [(each.sentence, each.url and each.url.removeprefix(SITE)) for each in group.missing]


def pieces(*endings):
    return [file(f"plan-{ending}.pdf", "part") for ending in endings]


def test_a_linked_chapter_that_the_harvest_lacks_is_missing_unless_it_lies_elsewhere():
    listed = {"m/a.pdf": "Chapter 1", "m/b.pdf": "Chapter 2", "m/c.pdf": "Chapter 3", "law/5/x/d.pdf": "Chapter 4"}
    members = [file("m/", "out"), file("m/a.pdf", "part"), file("m/b.pdf", "part")]
    assert lacking(members, {"m/": listed}) == [("Chapter 3 is linked and not harvested", "m/c.pdf")]


def test_a_web_books_next_page_is_missing():
    links = {"b/1": {"b/2": "Next"}, "b/2": {"b/3": "Next"}}
    assert lacking([file("b/1"), file("b/2", "part")], links) == [("A page is linked and not harvested", "b/3")]


@pytest.mark.parametrize(
    ("endings", "labels"),
    [
        (["cover", "ch2", "ch3", "ch5", "appa", "appc"], ["Chapter 1", "Chapter 4", "Appendix B"]),
        (["cover", "ch1", "ch2", "ch10"], []),
        (["cover", "ch1", "apph", "appj"], []),
        (["full-report", "ch1", "ch3"], []),
    ],
)
def test_gaps_in_the_numbering(endings, labels):
    assert lacking(pieces(*endings)) == [(f"{label} is not found, though a later one is", None) for label in labels]
