"""Descriptions written as MARCXML, Dublin Core and .cit."""

import io
from pathlib import Path
from xml.etree import ElementTree

import pymarc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.model import Metadata
from govharvest.pipeline.examining import Examined
from govharvest.pipeline.inputs import Input, file_input
from govharvest.reports.descriptions import write_descriptions

SILT = Metadata(
    title="Silt & sand",
    subtitle="a <primer>",
    authors=("Ana M. Ruiz", "Li Wen"),
    year=2004,
    issued="2004-03-15",
    report_numbers=("HSB-04-1",),
    publisher="Tide Office",
    doi="10.5555/hsb.1",
    keywords=("silt", "sand"),
    distribution="Approved for public release.",
    other={"task_number": "7"},
)
GIVEN = Input({"file": "a/silt.pdf"}, Path("a/silt.pdf"), url="https://me:secret@tide.example.gov/silt.pdf")


def written(format, *described):
    """Each file's format is named by its suffix."""
    out = io.BytesIO()
    write_descriptions(
        format,
        (
            (given, Examined(given.path.suffix[1:] if given.path else "pdf", metadata, 0, {}))
            for given, metadata in described
        ),
        out,
    )
    return out.getvalue()


def test_cit():
    assert written("cit", (GIVEN, SILT)).decode().splitlines() == [
        "Field-06, Silt & sand: a <primer>",
        "Field-10, Ruiz, Ana M.",
        "Wen, Li",
        "Field-11, 15 MAR 2004",
        "Field-14, HSB-04-1",
        "Field-17, 7",
        "Field-22, Approved for public release.",
        "Field-25, silt",
        "sand",
        "Field-25c,",
    ]


def test_several_cit_records_are_named_and_parted():
    text = written("cit", (file_input("a.pdf"), Metadata(year=1999)), (file_input("b\n.pdf"), Metadata()))
    assert text == b"==> a.pdf <==\nField-11, 1999\nField-25c,\n\n==> b .pdf <==\nField-25c,\n"


def test_dublin_core():
    (record,) = ElementTree.fromstring(written("dc", (GIVEN, SILT)))
    assert record.tag == "{http://www.openarchives.org/OAI/2.0/oai_dc/}dc"
    assert [f"{each.tag.removeprefix('{http://purl.org/dc/elements/1.1/}')}={each.text}" for each in record] == [
        *("title=Silt & sand: a <primer>", "creator=Ruiz, Ana M.", "creator=Wen, Li", "subject=silt", "subject=sand"),
        *("publisher=Tide Office", "date=2004-03-15", "type=Text", "identifier=https://tide.example.gov/silt.pdf"),
        *("identifier=https://doi.org/10.5555/hsb.1", "identifier=HSB-04-1", "source=silt.pdf"),
        "rights=Approved for public release.",
    ]


def test_marcxml_has_a_record_for_each_file_of_the_type_that_was_read():
    first, second = pymarc.parse_xml_to_array(
        io.BytesIO(written("marcxml", (GIVEN, SILT), (file_input("minutes/talk.audio"), SILT)))
    )
    assert (first["856"]["u"], first.leader[6], second.leader[6]) == ("https://tide.example.gov/silt.pdf", "a", "i")
    assert first["001"].data != second["001"].data and "minutes" not in str(second)


@pytest.mark.parametrize("format", ["marcxml", "dc"])
def test_no_descriptions_make_an_empty_document(format):
    assert len(ElementTree.fromstring(written(format))) == 0


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.sampled_from(["Field-06, ", "==> ", "\n", "\r", "\x85", "\u2028", "\0", "\ud800", "<", "x"])).map(
        "".join
    )
)
def test_harvested_text_stays_text(text):
    described = (file_input(f"a{text}"), Metadata(abstract=f"a{text}", keywords=("a", text), doi=text, series=text))
    lines = written("cit", described).decode().splitlines()
    assert [line[:9] for line in lines if line.startswith(("Field-", "=")) or not line] == [
        "Field-25,",
        "Field-27,",
        "Field-25c",
    ]
    assert all(len(ElementTree.fromstring(written(format, described))) == 1 for format in ("dc", "marcxml"))
