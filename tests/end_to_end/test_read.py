"""`govharvest read`."""

import json

import pytest

from tests.support.commands import write_files
from tests.support.pdfs import make_pdf

PDF = make_pdf([("Silt in the Basin", 22, "bold"), "", "Ana Muñoz"], *[[f"Leaf {number}"] for number in range(2, 13)])


@pytest.mark.in_process
def test_the_lines_of_a_file_and_of_its_xml_are_the_same(govharvest):
    write_files(govharvest.folder, {"silt.pdf": PDF})
    shown = govharvest("read", "silt.pdf").stdout
    rows = [row.split() for row in shown.splitlines() if row[:1] == " "]
    assert rows[0][:5] + rows[0][8:] == ["1", "0", "22.0", "bold", "60", "Silt", "in", "the", "Basin"]
    assert [int(row[0]) for row in rows] == [1, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12]
    assert govharvest("read", "silt.pdf", "--format", "xml", "--output", "silt.xml").stdout == ""
    assert govharvest("read", "silt.xml").stdout == shown


@pytest.mark.in_process
def test_every_page_as_text_or_json(govharvest):
    write_files(govharvest.folder, {"silt.pdf": PDF})
    pages = govharvest("read", "silt.pdf", "--format", "text", "--all-pages").stdout.split("\f")
    assert (len(pages), pages[0], pages[6]) == (12, "Silt in the Basin\n\nAna Muñoz\n", "Leaf 7\n")
    assert json.loads(govharvest("read", "silt.pdf", "--format", "json").stdout)["page_count"] == 12


@pytest.mark.in_process
def test_a_failure_names_its_cause_and_spoils_no_file(govharvest):
    write_files(govharvest.folder, {"cut.pdf": PDF[:-300], "kept.txt": "Kept"})
    assert "cut.pdf cannot be read: the PDF is truncated" in govharvest.error(
        "read", "cut.pdf", "-o", "kept.txt", status=3
    )
    assert "is the file to be read" in govharvest.error("read", "kept.txt", "-o", "kept.txt", status=2)
    assert (govharvest.folder / "kept.txt").read_text() == "Kept"
