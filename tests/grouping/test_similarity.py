import json
import random
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from engine.plain import from_plain, to_plain
from engine.reading.visuals import model
from engine.reading.visuals.model import Strokes
from grouping.similarity.corpus import Corpus
from grouping.similarity.profiles import Profile
from grouping.similarity.shapes import shapes_of
from tests.support.drawing import drawn, put
from tests.support.illustrated import encoded, illustrated, picture, profiled, sentences
from tests.support.offices import make_epub, zipped

TEXT = sentences(1, 120)


@pytest.fixture
def similarity(tmp_path):
    def of(*contents):
        profiles = [profiled(tmp_path, each) for each in contents]
        return Corpus(profiles).similarity(*profiles[:2])

    return of


def drawing(seed, *, shift=(0, 0), scale=1, turn=0, in_form=False):
    def draw(canvas):
        chooser = random.Random(seed)
        put(canvas, "A plan of the harbor works", 60, 40, 24)
        if in_form:
            canvas.beginForm("plan", -500, -500, 500, 500)
        else:
            place(canvas)
        for _ in range(12):
            path = canvas.beginPath()
            path.moveTo(chooser.uniform(-90, 90), chooser.uniform(-90, 90))
            for _ in range(chooser.randint(6, 10)):
                path.lineTo(chooser.uniform(-90, 90), chooser.uniform(-90, 90))
            path.curveTo(*(chooser.uniform(-90, 90) for _ in range(6)))
            canvas.drawPath(path)
        if in_form:
            canvas.endForm()
            place(canvas)
            canvas.doForm("plan")

    def place(canvas):
        canvas.translate(300 + shift[0], 400 + shift[1])
        canvas.rotate(turn)
        canvas.scale(scale, scale)

    return drawn(draw)


def test_the_same_content_packed_anew_scores_one_in_every_part(similarity):
    found = similarity(*(illustrated(TEXT, [picture(1)], compressed=each) for each in (True, False)))
    assert (found.total, found.words.score, found.images.score, found.graphics.score) == (1, 1, 1, None)


@pytest.mark.parametrize("copies", [0, 10])
def test_a_small_edit_scores_near_one_though_all_documents_share_their_words(similarity, copies):
    original, edited = " ".join(TEXT), " ".join([*TEXT[:-1], "Dredging resumed."])
    assert 0.97 < similarity(original, edited, *[original] * copies).total < 1


def test_unrelated_texts_in_one_language_score_near_nothing(similarity):
    assert similarity(" ".join(TEXT), " ".join(sentences(2, 120))).total < 0.05


def test_layout_leaves_the_words_as_they_are(tmp_path):
    wide, narrow = illustrated(TEXT), illustrated(TEXT, width=45, head="Harbor Survey Bureau, report 7")
    assert (
        profiled(tmp_path, wide).words == profiled(tmp_path, narrow).words == profiled(tmp_path, " ".join(TEXT)).words
    )


def test_words_and_numbers_are_counted_apart(tmp_path):
    profile = profiled(tmp_path, "Silt, SILT and the well-known silt: 1,200 tons (1200), 3.5% or $3.5, at -4 in 1999.")
    assert profile.words == {"silt": 3, "tons": 1, "wellknown": 1}
    assert (profile.integers, profile.decimals) == ({"1200": 2, "-4": 1, "1999": 1}, {"3.5": 2})


@pytest.mark.parametrize("seed", range(20))
def test_shapes_are_unchanged_by_moving_scaling_turning_and_where_the_pen_begins(seed):
    chooser = np.random.default_rng(seed)
    corners = 3 + seed % 6
    regular = np.exp(2j * np.pi * np.arange(corners) / corners)
    for outline in (regular, chooser.normal(size=9) + 1j * chooser.normal(size=9), np.array([0, 2, 1 + 1j, 1 - 1j])):
        moved = np.roll(outline, seed) * chooser.uniform(0.1, 50) * np.exp(1j * chooser.uniform(0, 7)) + 300 - 40j
        closed = (np.append(each, each[0]) for each in (outline, moved))
        one, other = (shapes_of(Strokes(np.column_stack([z.real, z.imag]), np.arange(len(z)) == 0)) for z in closed)
        assert one == other != {}


@pytest.mark.parametrize("turn", [0, 25, 50, 75, 90, 180])
def test_a_drawing_in_a_pdf_is_known_wherever_it_is_put(similarity, turn):
    moved = drawing(1, shift=(40, -70), scale=0.4 + turn / 150, turn=turn, in_form=turn % 2 == 1)
    assert similarity(drawing(1), moved).graphics.score == 1


def test_another_drawing_is_not(similarity):
    assert similarity(drawing(1), drawing(2)).graphics.score < 0.1


def test_images_are_compared_by_colour_whatever_their_encoding(similarity):
    original = illustrated(TEXT, [picture(1)])
    assert similarity(original, illustrated(TEXT, [encoded(picture(1, (480, 360)), "JPEG")])).images.score > 0.98
    assert similarity(original, illustrated(TEXT, [picture(2)])).images.score < 0.2
    assert similarity(original, illustrated(TEXT)).images.score == 0


def test_crops_of_one_picture_do_not_outweigh_another_picture(similarity):
    crops = [picture(1).crop((0, 0, 240 - each, 180)) for each in range(8)]
    found = similarity(illustrated(TEXT, [*crops, picture(2)]), illustrated(TEXT, [picture(1), picture(3)]))
    assert found.images.score == pytest.approx(0.5, abs=0.1)


def test_the_parts_are_weighted_by_area_and_shading_behind_text_has_none(similarity):
    def page(canvas):
        canvas.setFillGray(0.9)
        canvas.rect(40, 700, 500, 80, fill=1, stroke=0)
        canvas.setFillGray(0)
        put(canvas, "A plan of the harbor works", 60, 60, 24)
        canvas.beginForm("plate")
        canvas.drawImage(ImageReader(picture(1)), 0, 0, 100, 100)
        canvas.endForm()
        canvas.rect(50, 350, 200, 150)
        canvas.scale(3, 3)
        canvas.doForm("plate")

    found = similarity(drawn(page), drawn(page))
    assert found.images.weight == pytest.approx(3 * found.graphics.weight, rel=0.05)
    assert 0.03 < found.words.weight < 0.1


def test_a_scan_with_hidden_text_counts_as_text(tmp_path):
    def page(canvas):
        canvas.drawImage(ImageReader(picture(1).convert("L")), 0, 0, 612, 792)
        text = canvas.beginText(60, 700)
        text.setTextRenderMode(3)
        text.textLines(["The survey crews measured the depth of the channel at each station."] * 9)
        canvas.drawText(text)

    profile = profiled(tmp_path, drawn(page))
    assert (profile.palettes, profile.areas.images, profile.measures.scanned_pages) == ((), 0, 1)


def test_similarity_is_symmetric_and_in_range_and_profiles_survive_storing(tmp_path):
    contents = [illustrated(sentences(seed % 2, 30 + seed), map_of(seed)) for seed in range(5)]
    profiles = [profiled(tmp_path, each) for each in (*contents, drawing(1), drawing(2), "of the")]
    corpus = Corpus(profiles)
    for one, other in combinations(profiles, 2):
        found = corpus.similarity(one, other)
        assert found == corpus.similarity(other, one)
        assert 0 <= found.total < 1
        assert found.words.weight + found.images.weight + found.graphics.weight == pytest.approx(1, abs=0.001)
    for each in profiles:
        assert corpus.similarity(each, from_plain(Profile, json.loads(json.dumps(to_plain(each))))).total == 1
        assert from_plain(Profile, json.loads(json.dumps(to_plain(each)))) == each


def map_of(seed):
    return [picture(each) for each in range(seed)]


def test_what_is_transparent_has_the_colour_of_paper(tmp_path):
    image = Image.new("RGBA", (100, 100), (0, 0, 0, 0))
    image.paste((255, 0, 0, 255), (0, 0, 25, 100))
    assert profiled(tmp_path, illustrated(TEXT[:9], [encoded(image)])).colours == {"#ffffff": 7500, "#ff0000": 2500}


def test_pictures_packed_in_a_book_are_read_and_a_damaged_one_is_noted(tmp_path):
    pictures = {"OEBPS/a.png": encoded(Image.new("RGB", (50, 40), "blue")), "OEBPS/b.jpg": b"\xff\xd8\xff broken"}
    profile = profiled(tmp_path, make_epub(f"<p>{TEXT[0]}</p>", more=pictures))
    assert (profile.colours, profile.omissions) == ({"#0000ff": 2000}, ("images that could not be decoded",))


def test_a_document_in_a_zip_file_has_words_alone(tmp_path):
    profile = profiled(tmp_path, zipped({"report.pdf": illustrated(TEXT, [picture(1)])}))
    assert profile.words and profile.measures.image_count is None


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [
        ("MOST_IMAGES", 1, "images after the first 1"),
        ("MOST_PIXELS", 50_000, "images after the first"),
        ("MOST_PIXELS_OF_AN_IMAGE", 100, "images of more than"),
        ("MOST_OBJECTS_OF_A_PAGE", 3, "objects after the first 3"),
        ("MOST_SEGMENTS", 30, "vector graphics beyond"),
    ],
)
def test_a_limit_that_is_reached_is_named(tmp_path, monkeypatch, limit, value, said):
    monkeypatch.setattr(model, limit, value)
    (omission,) = profiled(tmp_path, illustrated(TEXT[:9], map_of(2)) if "images" in said else drawing(1)).omissions
    assert omission.startswith(said)
