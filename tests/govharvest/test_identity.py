import re
from dataclasses import replace
from datetime import UTC, datetime

from catalog_match.verdict import Verdict
from engine.metadata.model import Metadata
from govharvest.pipeline.grouping.identity import carry_over
from govharvest.workspace.publications import Grouping, Publication, PublicationFile


def found(files, harvest, year=2024, form="pdf", sketch="0000000a"):
    """`files` maps addresses to contents, the head first."""
    when = datetime(2025, 1, harvest, tzinfo=UTC)
    listed = tuple(PublicationFile(key, key, content, content, "part", None) for key, content in files.items())
    described = Metadata("Annual Report", year=year), None, Grouping(), Verdict("unchecked"), ""
    return Publication("", listed, form, sketch, *described, "new", when, when, harvest)


def after(earlier, *now):
    described = {file.key: each for each in now for file in each.files}
    return carry_over(now, earlier, "HSB", {each.id for each in earlier}.__contains__, described.get)


def test_an_id_depends_on_agency_address_and_content_alone():
    (first,) = after([], found({"a": "1"}, 1))
    assert re.fullmatch("gh-[0-9a-f]{20}", first.id)
    assert after([], found({"a": "1"}, 2))[0].id == first.id
    assert carry_over([found({"a": "1"}, 1)], [], "Another agency", lambda _: False, {}.get)[0].id != first.id


def test_changes_keep_the_id():
    (first,) = after([], found({"a": "1", "b": "2"}, 1))
    for files, change in [
        ({"a": "1", "b": "2"}, "same"),
        ({"x": "1", "y": "2"}, "moved"),
        ({"a": "corrected", "b": "2"}, "revised"),
        ({"a": "1", "b": "2", "c": "3"}, "revised"),
        ({"cover": "0", "a": "1", "b": "2"}, "revised"),
        ({"b": "2"}, "revised"),
    ]:
        (now,) = after([first], found(files, 2))
        assert (now.id, now.change, now.first_seen) == (first.id, change, first.first_seen)


def test_it_stays_new_until_the_next_harvest():
    earlier = after([], found({"a": "1"}, 1))
    assert after(earlier, found({"a": "1", "b": "2"}, 1))[0].change == "new"


def test_a_new_edition_at_an_old_address_gets_a_new_id_even_with_the_old_appendix():
    (old,) = after([], found({"report": "1", "appendix": "2"}, 1))
    (new,) = after([old], found({"report": "next", "appendix": "2"}, 2, year=2025))
    assert new.id != old.id
    assert new.change == "new"


def test_the_id_follows_the_old_edition_into_the_archive():
    (old,) = after([], found({"report": "1"}, 1))
    new, archived = after([old], found({"report": "next"}, 2), found({"archive/report": "1"}, 2))
    assert (archived.id, archived.change) == (old.id, "moved")
    assert new.id != old.id


def test_a_merged_id_stays_as_an_alias_and_returns_on_a_split():
    one, two = after([], found({"a": "1"}, 1), found({"b": "2"}, 1))
    merged, alias = after([one, two], found({"b": "2", "a": "1"}, 2))
    assert merged.id == two.id
    assert alias == replace(one, listed=False, merged_into=two.id)
    split = after([merged, alias], found({"a": "1"}, 3), found({"b": "2"}, 3))
    assert [(each.id, each.listed, each.merged_into) for each in split] == [(one.id, True, None), (two.id, True, None)]


def test_an_id_is_never_given_twice():
    earlier = after([], found({"a": "1"}, 1))
    (revised,) = after(earlier, found({"a": "2"}, 2))
    moved, returned = after([revised], found({"b": "2"}, 3), found({"a": "1"}, 3))
    assert moved.id == revised.id != returned.id


def test_the_same_bytes_keep_their_id_when_a_new_reader_sees_other_text_in_them():
    (first,) = after([], found({"page": "1"}, 1, form="html"))
    reread = replace(
        found({}, 2, form="html", sketch=""), files=(replace(first.head, content="new"),), metadata=Metadata()
    )
    (now,) = after([first], reread)
    assert (now.id, now.change) == (first.id, "same")


def test_a_new_date_makes_a_new_edition_of_a_pdf_but_not_of_a_web_page():
    for form, keeps_its_id in (("html", True), ("pdf", False)):
        (first,) = after([], found({"a": "1"}, 1, form=form))
        (now,) = after([first], found({"a": "2"}, 2, year=2025, form=form))
        assert (now.id == first.id) == keeps_its_id


def test_another_text_under_the_same_title_and_date_is_another_publication():
    (first,) = after([], found({"weekly": "1"}, 1))
    assert after([first], found({"weekly": "2"}, 2, sketch="0000000b"))[0].id != first.id
