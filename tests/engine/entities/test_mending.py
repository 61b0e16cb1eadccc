from dataclasses import replace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.body import body_of
from engine.entities.sections import find_sections
from engine.reading.document import Document, Line, Page, Word

COLUMN = "the crews sounded the channel at each station"  # 225 points wide


def line(text, left, top, size=10, region=0):
    """Each character is 5 points wide."""
    words, x = [], left
    for word in text.split(" "):
        words.append(Word(word, (x, top, x + 5 * len(word), top + 9), size))
        x += 5 * len(word) + 5
    return Line(text, (left, top, x - 5, top + 9), size, region=region, measured=tuple(words))


def paragraph(left, top, region, count=4):
    return [line(COLUMN, left, top + 12 * at, region=region) for at in range(count)]


def body(*pages):
    return body_of(Document("pdf", tuple(Page(at, tuple(each), 612, 792) for at, each in enumerate(pages, 1))))


def texts(page):
    return [each.text for each in page.lines]


@pytest.mark.parametrize(
    ("read", "mended"),
    [
        ("Lef`evre, Dvoˇrák, Fran¸cois and Franc¸ois", "Lefèvre, Dvořák, François and François"),
        ("Mart´ınez", "Martínez"),
        ("it´s `a word' in 5˚ of frost", "it´s `a word' in 5˚ of frost"),
    ],
)
def test_an_accent_beside_its_letter_is_put_on_it(read, mended):
    assert texts(body([line(read, 60, 200)]).pages[0]) == [mended]


def test_a_line_that_is_broken_at_its_accents_is_made_whole_and_stays_in_its_paragraph():
    rest = replace(line("¨gan, who sounded", 110, 200, region=1), box=(95, 200, 195, 209))
    parts = [line("by U. Gundo", 60, 200), rest, line("˘", 116, 200, region=2)]
    (page,) = body([*parts, line("the channel", 60, 212, region=3)]).pages
    assert texts(page) == ["by U. Gündoğan, who sounded", "the channel"]
    assert len(page.regions) == 1


def test_a_line_does_not_take_the_size_of_a_raised_citation():
    middle = replace(line(COLUMN, 60, 212, region=1), size=7)
    (page,) = body([line(COLUMN, 60, 200), middle, line(COLUMN, 60, 224, region=2)]).pages
    assert [[each.size for each in region.lines] for region in page.regions] == [[10, 10, 10]]


def test_the_numbers_of_a_manuscripts_lines_are_in_neither_its_headings_nor_its_text():
    rows = ["2. Methods", *[COLUMN] * 11]
    pages = [[line(f"{100 + 12 * n + at} {text}", 40, 200 + 12 * at) for at, text in enumerate(rows)] for n in (0, 1)]
    found = body(*([replace(first, bold=True), *rest] for first, *rest in pages))
    assert [(each.number, each.heading) for each in find_sections(found)] == [("2", "Methods")] * 2
    assert found.pages[0].lines[1].words[0].text == "the"


def test_the_numbers_of_a_lists_items_stay():
    def page(first):
        items = [line(f"{first + at} {COLUMN}", 40, 60 + 40 * at) for at in range(16)]
        return [each for item in items for each in (item, *paragraph(90, item.box[1] + 10, 0, count=3))]

    pages = page(100), page(116)
    assert [each.lines for each in body(*pages).pages] == list(map(tuple, pages))


def test_the_left_column_comes_first_though_it_starts_under_a_figure():
    page = [*paragraph(320, 100, 0), *paragraph(60, 150, 1), *paragraph(320, 160, 2)]
    assert [each.box[:2] for each in body([], page).pages[1].regions] == [(60, 150), (320, 100), (320, 160)]


@pytest.mark.parametrize(("top", "across"), [(200, []), (165, [line("References and Notes", 260, 150, region=9)])])
def test_columns_start_again_under_a_break_or_a_heading_across_the_page(top, across):
    page = [*paragraph(60, 100, 0), *paragraph(320, 100, 1), *across, *paragraph(60, top, 2), *paragraph(320, top, 3)]
    assert body([], page).pages[1].lines == tuple(page)


@pytest.mark.parametrize(
    ("tops", "are_heads"),
    [(("2 The authors", "Silt in harbors 3"), True), (("Table 2", "Table 3"), False), (("2 Tides", "3 Silt"), False)],
)
def test_a_low_running_head_is_known_by_its_page_number(tops, are_heads):
    found = body(paragraph(60, 140, 0), *([line(text, 60, 110), *paragraph(60, 140, 1)] for text in tops))
    assert (found.heads, len(found.pages[1].lines)) == ((tops, 4) if are_heads else ((), 5))


@seed(1)
@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.from_regex(r"[´¨`a-e]{1,4}( [a-e¸]{1,3})?", fullmatch=True), st.integers(60, 90))))
def test_no_letter_is_lost_with_the_accents(parts):
    found = body([line(text, left, 200) for text, left in parts]).pages[0].text
    assert sum(map(str.isalpha, found)) == sum(letter.isalpha() for text, _ in parts for letter in text)


@pytest.mark.parametrize(
    ("box", "size", "text"), [((81, 198, 95, 209), 7, "silt4,5."), ((84, 200, 99, 209), 10, "silt 4,5.")]
)
def test_a_raised_citation_after_a_thin_space_is_attached_to_its_word(box, size, text):
    words = Word("silt", (60, 200, 80, 209), 10), Word("4,5.", box, size)
    assert texts(body([Line("silt 4,5.", (60, 200, 99, 209), 10, measured=words)]).pages[0]) == [text]
