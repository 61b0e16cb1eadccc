import io
import json

import pypdf
import pytest

from engine.plain import from_plain, to_plain
from grouping.integrity.measures import Measures
from grouping.integrity.steps import check_step
from tests.support.illustrated import encoded, illustrated, picture, profiled, sentences
from tests.support.pdfs import scanned

TEXT = sentences(1, 200)
PICTURES = [picture(seed) for seed in range(4)]


@pytest.fixture
def step(tmp_path):
    def between(before, after, *, same_address=True, announced=False):
        one, other = (profiled(tmp_path, each).measures for each in (before, after))
        return check_step(one, other, same_address=same_address, announced=announced)

    return between


def failed(step):
    return [test.name for test in step.tests if not test.passed]


def dated(*dates):
    return " ".join([*(f"It was sounded on {date}." for date in dates), *TEXT])


def test_a_small_edit_passes_all_six(step):
    found = step(illustrated(TEXT, PICTURES), illustrated([*TEXT[:50], "Dredging resumed.", *TEXT[52:]], PICTURES))
    names = ["images", "dates", "file size", "image count", "sentence count", "average date"]
    assert [test.name for test in found.tests] == names
    assert (failed(found), found.suspicious, found.reasons) == ([], False, ())


@pytest.mark.parametrize("same_address", [True, False])
def test_a_silent_large_deletion_is_flagged_with_its_figures(step, same_address):
    found = step(illustrated(TEXT), illustrated(TEXT[:150]), same_address=same_address)
    assert found.suspicious and "500 of 2,000 words (25%)" in found.reasons[0]
    assert "from 200 to 150 sentences" in found.tests[4].sentence
    assert ("address is unchanged" in found.reasons[-1]) == same_address


def test_an_announced_deletion_is_flagged_only_if_it_is_drastic(step):
    assert not step(" ".join(TEXT), " ".join(TEXT[:150]), announced=True).suspicious
    assert step(" ".join(TEXT), " ".join(TEXT[:50]), announced=True).suspicious


def test_a_deletion_that_is_padded_out_is_still_seen(step):
    found = step(" ".join(TEXT), " ".join([*TEXT[:100], *sentences(2, 100)]))
    assert found.suspicious and "earlier wording is gone" in found.reasons[0]


def test_additions_however_large_are_not_flagged(step):
    assert not step(illustrated(TEXT[:20]), illustrated([*TEXT, *sentences(2, 400)], PICTURES)).suspicious


def test_a_file_that_was_only_set_and_compressed_anew_is_not_flagged(step):
    large, small = ([picture(seed, size) for seed in range(4)] for size in ((720, 540), (160, 120)))
    before = illustrated(TEXT, large, width=50, head="Harbor Survey Bureau", compressed=False)
    found = step(before, illustrated(TEXT, [encoded(each, "JPEG", quality=40) for each in small]))
    assert (failed(found), found.suspicious) == (["file size"], False)


def test_vanished_images(step):
    before, swapped = illustrated(TEXT, PICTURES), illustrated(TEXT, [*PICTURES[:3], picture(9)])
    assert "Of 4 images, 1 disappeared; 0 appeared" in step(before, illustrated(TEXT, PICTURES[:3])).reasons[0]
    assert step(before, swapped).suspicious
    assert not step(before, swapped, same_address=False).suspicious
    assert not step(before, swapped, announced=True).suspicious
    assert step(before, illustrated(TEXT), announced=True).suspicious


@pytest.mark.parametrize("announced", [True, False])
def test_dates_that_go_backwards(step, announced):
    later, earlier = dated("March 3, 1998", "4 May 2021"), dated("March 3, 1998", "June 2019")
    found = step(later, earlier, announced=announced)
    assert found.reasons[0] == "Its dates go backwards: the latest was 2021-05-04, and is now 2019-06."
    assert "average date" in failed(found)
    assert not step(earlier, later, announced=announced).suspicious


def test_a_revision_may_drop_a_deadline(step):
    assert not step(dated("May 2005", "May 2012"), dated("April 2007"), announced=True).suspicious


def with_scans(pdf, count):
    writer = pypdf.PdfWriter()
    writer.append(io.BytesIO(pdf), pages=(0, 1))
    writer.append(io.BytesIO(scanned(pdf)), pages=[0] * count)
    writer.write(output := io.BytesIO())
    return output.getvalue()


def test_pages_that_could_not_be_read_are_no_deletion(step):
    before = illustrated([*TEXT, "It was sounded on 4 May 2021."], PICTURES, compressed=False)
    found = step(before, with_scans(before, 4))
    assert (failed(found), found.suspicious) == ([], False)
    assert not found.tests[4].judged and "4 pages of the later version could not be read" in found.tests[4].sentence


def test_but_unread_pages_can_be_counted():
    before, after = (Measures(format="pdf", pages=pages, unread_pages=pages - 1) for pages in (40, 20))
    assert "from 40 to 20" in check_step(before, after, same_address=True, announced=False).reasons[0]


def test_another_format_is_judged_by_its_text_alone(step):
    found = step(illustrated(TEXT, PICTURES), " ".join(TEXT))
    assert [test.name for test in found.tests if test.judged] == ["dates", "sentence count"]
    assert not found.suspicious


def test_measures_are_small_and_survive_storing(tmp_path):
    measures = profiled(tmp_path, illustrated([dated("May 2005"), *sentences(2, 600)], PICTURES)).measures
    stored = json.dumps(to_plain(measures))
    assert len(stored) < 3000 and from_plain(Measures, json.loads(stored)) == measures
