from datetime import UTC, datetime
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.model import Metadata
from engine.reading.document import Document, Line, Page
from grouping.versions.candidates import candidate_pairs
from grouping.versions.families import families
from grouping.versions.relations import relations_among
from grouping.versions.versions import version_of
from tests.support.illustrated import sentences

TITLE = "Mooring Loads on Timber Piers"
TEXT, OTHER_TEXT = sentences(1, 40), sentences(2, 40)
EDITED = [*TEXT[:30], *OTHER_TEXT[:10]]


def version(key, *cover, title=TITLE, text=TEXT, number="", issued=None, language="en", url=None, modified=None):
    pages = [title, number, *cover], text
    document = Document("pdf", tuple(Page(n, tuple(map(Line, lines))) for n, lines in enumerate(pages, start=1)))
    said = Metadata(title, issued=issued, report_numbers=(number,) if number else (), language=language)
    return version_of(document, said, key=key, sha256=key, url=url, modified=modified)


def keys(*versions):
    return sorted([place.version.key for place in family.places] for family in families(versions))


def links(*versions, offered=()):
    found = relations_among(versions, offered).links
    return sorted((one.key, link.kind, link.to.key) for one, own in found.items() for link in own)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Version 1.9", "Version 1.10"),
        ("Second Edition", "3rd edition"),
        ("Revision A", "Revision B"),
        ("", "Change 1"),
        ("Initial Public Draft", "Second Public Draft"),
        ("Final Draft", ""),
        ("", "Errata"),
        ("Updated March 2020", "Updated May 2020"),
    ],
)
def test_what_the_covers_say_outranks_the_files_times(earlier, later):
    first = version("z", earlier, modified=datetime(2024, 1, 1, tzinfo=UTC))
    (family,) = families([version("a", later, text=EDITED, modified=datetime(2001, 1, 1, tzinfo=UTC)), first])
    assert [(place.version.key, place.announced) for place in family.places] == [("z", False), ("a", True)]


def test_silent_versions_are_ordered_by_their_files_times_and_then_by_the_days_that_they_name():
    old, new = (datetime(year, 1, 1, tzinfo=UTC) for year in (2001, 2024))
    assert keys(version("a", modified=new), version("z", text=EDITED, modified=old)) == [["z", "a"]]
    named = [["The piers were last sounded on " + day, *TEXT] for day in ("March 3, 2020.", "May 5, 2021.")]
    assert keys(version("z", text=named[0], modified=old), version("a", text=named[1], modified=old)) == [["z", "a"]]
    assert {kind for _, kind, _ in links(version("a"), version("z", text=EDITED))} == {"other version"}


def test_a_rewritten_directive_is_known_by_what_it_cancels():
    first = version("1", number="HSB O 243.1", issued="2001-05", title="Pier Files", text=sentences(3, 40))
    second = version("2", number="HSB O 243.1A", issued="2008-05", text=OTHER_TEXT)
    third = version("3", "Cancels HSB O 243.1A.", number="HSB O 243.1B", issued="2015-05")
    assert keys(third, first, second) == [["1", "2", "3"]]


@pytest.mark.parametrize(
    "other",
    [
        {"title": "Gull Colonies of the Breakwater", "text": [*TEXT[:20], *OTHER_TEXT[:20]]},
        {"title": "Gull Colonies of the Breakwater", "text": OTHER_TEXT, "number": "HSB-21-4"},
        {"title": f"{TITLE}: Appendix", "text": EDITED, "issued": "2021-03"},
        {"text": [*TEXT[:5], *OTHER_TEXT[:10]]},
    ],
    ids=["one template", "one contract", "its appendix", "its slides"],
)
def test_kindred_works_are_no_versions(other):
    assert keys(version("a", number="HSB-21-4", issued="2021-03"), version("b", **other)) == [["a"], ["b"]]


def test_a_serials_issues_are_linked_to_their_neighbours_and_are_no_family():
    issues = [version(f"{n:02}", title=f"Harbor Newsletter, Number {n}") for n in range(1, 31)]
    assert len(keys(*issues)) == 30
    later = [(one, other) for one, kind, other in links(*issues) if kind == "later issue"]
    assert later == [(f"{n:02}", f"{n + 1:02}") for n in range(1, 30)]


def test_another_work_that_is_named_as_superseded_is_linked():
    old = version("old", title="Gull Colonies of the Breakwater", number="HSB-TR-88-12", text=OTHER_TEXT)
    new = version("new", "This report supersedes HSB-TR-88-12.", number="HSB-TR-21-40")
    assert links(old, new) == [("new", "supersedes", "old"), ("old", "superseded by", "new")]


@pytest.mark.parametrize(
    ("english", "spanish", "linked"),
    [
        ({"number": "HSB P-320"}, {"number": "HSB P-320S"}, True),
        ({"url": "https://hsb.example/a/piers.pdf"}, {"url": "https://hsb.example/es/a/piers_spanish.pdf"}, True),
        ({"url": "https://hsb.example/a/piers.pdf"}, {"url": "https://hsb.example/es/a/gulls.pdf"}, False),
        ({"number": "HSB P-320", "issued": "2004"}, {"number": "HSB P-320", "issued": "2021"}, False),
    ],
)
def test_translations(english, spanish, linked):
    pair = version("en", **english), version("es", title="Cargas de amarre", text=OTHER_TEXT, language="es", **spanish)
    both = [("en", "translation", "es"), ("es", "translation", "en")]
    assert links(*pair) == (both if linked else [])
    assert links(*pair, offered=[pair]) == both


def test_the_pairs_that_are_compared_grow_with_the_files_and_not_with_their_square():
    def pairs(count):
        alike = [version(str(n), text=[*TEXT[:4], *sentences(n + 9, 4)], issued=str(1000 + n)) for n in range(count)]
        return sum(1 for _ in candidate_pairs(alike))

    assert 0 < pairs(600) < 2.5 * pairs(300)


def test_a_shared_text_makes_a_candidate_where_no_title_was_read():
    texts = [sentences(n, 40) for n in range(20)]
    pairs = [version(f"{n}{end}", title="", text=[*text, end]) for n, text in enumerate(texts) for end in "ab"]
    assert keys(*pairs) == sorted([f"{n}a", f"{n}b"] for n in range(20))


DESCRIBED = st.tuples(
    st.sampled_from(["", "Version 2", "Draft", "Cancels HSB O 12.1.", "Superseded by HSB O 12.1A."]),
    st.fixed_dictionaries(
        {
            "title": st.sampled_from([TITLE, f"{TITLE} 2020", "Gull Colonies", ""]),
            "text": st.sampled_from([TEXT, EDITED, OTHER_TEXT]),
            "number": st.sampled_from(["", "HSB O 12.1", "HSB O 12.1A", "HSB O 12.1A Chg 2"]),
            "issued": st.sampled_from([None, "2001", "2001-04", "2020-01-31"]),
        }
    ),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(DESCRIBED, min_size=2, max_size=4))
def test_each_is_in_one_family_links_go_both_ways_and_the_order_of_input_makes_no_difference(described):
    versions = [version(str(n), cover, **more) for n, (cover, more) in enumerate(described)]
    found, linked = keys(*versions), links(*versions)
    assert sorted(key for family in found for key in family) == [each.key for each in versions]
    assert {(one, other) for one, _, other in linked} == {(other, one) for one, _, other in linked}
    assert all((keys(*each), links(*each)) == (found, linked) for each in permutations(versions))
