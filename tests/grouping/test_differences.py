import random

import pytest
from PIL import Image, ImageDraw, ImageFont

from engine.reading import read
from engine.reading.visuals import read_visuals
from engine.running_text import running_text
from grouping.similarity import alignment
from grouping.similarity.figures import refiguring
from grouping.similarity.passages import rewording
from tests.support.illustrated import encoded, illustrated, picture, sentences
from tests.support.pdfs import make_pdf

TEXT = sentences(1, 200)


@pytest.fixture
def opened(tmp_path):
    def of(content):
        (path := tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return path, read(path, None, whole=True)

    return of


@pytest.fixture
def reworded(opened):
    return lambda *contents: rewording(*(running_text(opened(each)[1]) for each in contents))


def changes(found):
    return [(piece.fate, piece.text) for passage in found.passages for piece in passage.pieces if piece.fate != "same"]


def test_reflow_hyphens_running_heads_and_page_numbers_change_nothing(reworded):
    found = reworded(illustrated(TEXT, head="Draft of May 2020"), illustrated(TEXT, width=40, head="Final report"))
    assert (found.passages, found.removed, found.added, found.moved) == ((), 0, 0, 0)


def test_a_change_comes_with_its_context_and_pages(reworded):
    before, after = ([*TEXT[:150], f"Silt rose by {each} feet.", *TEXT[150:]] for each in ("1.5", "15"))
    (passage,) = reworded(illustrated(before), illustrated(after, width=45)).passages
    assert [piece.text for piece in passage.pieces[1:3]] == ["1.5", "15"]
    assert passage.pieces[0].text.endswith("Silt rose by") and passage.pieces[3].text.startswith("feet.")
    assert (passage.old_pages, passage.new_pages) == ((3, 3), (6, 6))


@pytest.mark.parametrize(("was", "now"), [("-5", "5"), ("5%", "5"), ("<5", ">5"), ("1 000", "1000"), ("may", "shall")])
def test_a_sign_or_a_space_in_a_number_is_a_change(reworded, was, now):
    assert changes(reworded(f"It is {was} here.", f"It is {now} here.")) == [("removed", was), ("added", now)]


def test_case_quotation_marks_and_spacing_are_not(reworded):
    assert not reworded('The "Bureau\'s" well-known in formation', "the “Bureau’s” wellknown information.").passages


def test_a_row_at_the_top_of_each_page_is_not_taken_for_a_running_head(reworded):
    def table(*depths):
        return make_pdf(*([f"Mean depth {depth} feet", *TEXT[9 * page :][:9]] for page, depth in enumerate(depths)))

    assert changes(reworded(table(31, 17, 52), table(31, 17, 58))) == [("removed", "52"), ("added", "58")]


def test_a_passage_that_moved_was_neither_removed_nor_added(reworded):
    found = reworded(" ".join(TEXT), " ".join([*TEXT[:20], *TEXT[30:90], *TEXT[20:30], *TEXT[90:]]))
    assert found.removed == found.added <= 2 and found.moved >= 98


def test_unrelated_texts_are_not_shown_as_a_litter_of_chance_matches(reworded):
    found = reworded(" ".join(TEXT), "The crews sounded each reach before dawn, and wrote down every depth. " * 99)
    assert len(found.passages) == 1 and found.removed > 1900


@pytest.mark.parametrize("seed", range(30))
def test_the_edits_turn_one_text_into_the_other(seed, monkeypatch):
    monkeypatch.setattr(alignment, "_MOST_CELLS_EXACT", 10**8 if seed % 2 else 100)
    chooser, vocabulary = random.Random(seed), range([1, 3, 500][seed % 3])
    old = chooser.choices(vocabulary, k=chooser.randrange(600))
    new = old.copy()
    for _ in range(seed):
        place = chooser.randint(0, len(new))
        new[place : place + chooser.randrange(20)] = chooser.choices(vocabulary, k=chooser.randrange(20))
    rebuilt = old.copy()
    for edit in reversed(alignment.edits_between(old, new)):
        rebuilt[edit.start : edit.end] = new[edit.new_start : edit.new_end]
    assert rebuilt == new


def test_a_long_repetitive_text_gives_just_its_changes():
    old = list(range(15)) * 3000
    edits = alignment.edits_between(old, [99, *old[:20_000], 98, *old[20_000:], 97])
    assert [edit.size for edit in edits] == [1, 1, 1]


def chart(label):
    image = Image.new("RGB", (800, 600), "white")
    ImageDraw.Draw(image).line([(50, 50), (50, 550), (750, 550), (400, 200)], fill="navy", width=4)
    ImageDraw.Draw(image).text((400, 100), label, font=ImageFont.load_default(24), fill="black")
    return image


def test_images_removed_added_changed_and_merely_compressed(opened):
    before = [picture(1), picture(2), picture(3), chart("Depth 42")]
    after = [chart("Depth 47"), picture(1), encoded(picture(2), "JPEG", quality=50), picture(4, (300, 200))]
    old, new = (read_visuals(*opened(illustrated(TEXT[:9], each)), thumbnails=True).images for each in (before, after))
    found = refiguring(old, new)
    assert (found.removed, found.added) == ((old[2],), (new[3],))
    assert (found.changed, found.unchanged) == (((old[3], new[0]),), 2)
