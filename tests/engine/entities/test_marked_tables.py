from hypothesis import given, settings
from hypothesis import strategies as st

from engine.entities.tables.cells import MOST_COLUMNS
from engine.entities.tables.extractor import TableExtractor
from engine.extractors.interface import Source
from engine.reading import read
from tests.support.offices import make_docx, para, zipped
from tests.support.pdfs import PROSE

ROWS = "<tr><th>Station<th>Depth<tr><td>North<br>pier<td>12.<b>5</b>"
CELLS = (("Station", "Depth"), ("North pier", "12.5"))
CAPTION = "Table 1. Depths at the stations."


def web_page(body):
    return f"<!doctype html><html><body><main><p>{PROSE[0]}</p>{body}<p>{PROSE[1]}</p></main></body></html>".encode()


def cells_of(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    source = Source(path, {"reading": read(path, None, whole=True), "sections": ()})
    return [table.cells for table in TableExtractor().extract(source)]


def test_a_caption_is_inside_before_or_in_the_first_row(tmp_path):
    body = f"<table><caption>{CAPTION}</caption>{ROWS}</table>"
    body += f"<p>Table 2. Depths again.</p><div><table>{ROWS}<tr><td>Slip<td>8</table></div>"
    body += f"<table><tr><td colspan=2>Table 3. Depths once more.{ROWS}</table>"
    assert cells_of(tmp_path, web_page(body)) == [CELLS, (*CELLS, ("Slip", "8")), CELLS]


def test_captions_may_follow_their_tables(tmp_path):
    body = f"<table>{ROWS}</table><p>{CAPTION}</p><table><tr><td>May<td>3</table><p>Table 2. Tides by month.</p>"
    assert cells_of(tmp_path, web_page(body)) == [CELLS, (("May", "3"),)]


def test_a_span_has_its_text_in_its_first_cell(tmp_path):
    rows = "<tr><th rowspan=2>Station<th colspan=2>Depth<tr><th>May<th>June<tr><td>Slip<td>8<td>9"
    found = cells_of(tmp_path, web_page(f"<p>{CAPTION}</p><table>{rows}</table>"))
    assert found == [(("Station", "Depth", ""), ("", "May", "June"), ("Slip", "8", "9"))]


def test_a_word_table(tmp_path):
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"

    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + para("Survey")
    rows = row(wide, para("Year")) + row(para("North") + para("pier"), para("12.5"), para("2020"))
    content = make_docx(para(PROSE[0]), para(CAPTION), f"<w:tbl>{rows}</w:tbl>", para(PROSE[1]))
    assert cells_of(tmp_path, content) == [(("Survey", "", "Year"), ("North pier", "12.5", "2020"))]


def test_an_opendocument_table(tmp_path):
    def row(*texts):
        return f"<table-row>{''.join(f'<table-cell><p>{text}</p></table-cell>' for text in texts)}</table-row>"

    text = f"<p>{PROSE[0]}</p><p>{CAPTION}</p><table>{row(*CELLS[0])}{row(*CELLS[1])}</table>"
    content = f"<document-content><body><text>{text}</text></body></document-content>"
    members = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    assert cells_of(tmp_path, zipped(members)) == [CELLS]


def test_a_page_inside_an_archive_has_its_captions_alone(tmp_path):
    assert cells_of(tmp_path, zipped({"page.html": web_page(f"<p>{CAPTION}</p><table>{ROWS}</table>")})) == [()]


SPANS = st.sampled_from(["0", "2", "-1", "x", "²", "9" * 5000])
TAGS = st.sampled_from(["<tr>", "<table>", "</table>", "<!-- -->"]) | st.builds(
    "<td colspan={} rowspan={}>a".format, SPANS, SPANS
)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(TAGS, max_size=12))
def test_any_markup_gives_even_rows_within_the_limit(tmp_path_factory, tags):
    body = f"<p>{CAPTION}</p><table>{ROWS}{''.join(tags)}</table>"
    (cells,) = cells_of(tmp_path_factory.mktemp("markup"), web_page(body))
    assert cells[0][:2] == CELLS[0]
    assert {len(row) for row in cells} == {min(len(cells[0]), MOST_COLUMNS)}
