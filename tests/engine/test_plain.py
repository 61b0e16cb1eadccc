import json

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.model import Evidence, Metadata
from engine.plain import from_plain, to_plain
from engine.reading.document import Document, Line, Page

NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
LINES = st.builds(Line, st.text(), st.none() | st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS), NUMBERS, st.booleans())
PAGES = st.builds(Page, st.integers(), st.lists(LINES, max_size=3).map(tuple))
DOCUMENTS = st.builds(
    Document,
    st.just("pdf"),
    st.lists(PAGES, max_size=3).map(tuple),
    st.none() | st.integers(),
    st.dictionaries(st.text(), st.tuples(st.text()), max_size=2),
)


def through_json(value):
    return from_plain(type(value), json.loads(json.dumps(to_plain(value))))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(DOCUMENTS)
def test_a_document_survives_json(document):
    assert through_json(document) == document


def test_dataclasses_inside_a_dict_come_back_as_dataclasses():
    metadata = Metadata("Silt", authors=("Ana Reyes",), evidence={"title": Evidence("cover", "SILT", 1, (1, 2, 3, 4))})
    assert through_json(metadata) == metadata


def test_a_stored_value_outlives_added_and_removed_fields():
    assert from_plain(Line, {"text": "Silt", "colour": "red"}) == Line("Silt")
