"""A site whose publications are not all PDF files."""

import pytest

from tests.support.commands import InProcess, write_files
from tests.support.offices import VIDEO, make_docx, make_epub, make_pptx, make_word_report, make_xlsx, para, zipped
from tests.support.pdfs import PROSE, make_pdf
from tests.support.sites import page, serving

COVER = ("Ice at Gull Point: Final Report", "Harbor Survey Bureau", "March 2021")
ICE = make_pdf([(COVER[0], 24, "bold"), *COVER[1:]], PROSE)
FILES = {
    "silt.docx": ("Word", make_word_report()),
    "ice.pdf": ("PDF", ICE),
    "ice.docx": ("Word", make_docx(para(COVER[0], "Cover"), *map(para, (*COVER[1:], *PROSE)))),
    "ice.ps": ("PostScript", b"%!PS-Adobe-3.0\n"),
    "ice.xlsx": ("Tables", make_xlsx([["Ice at Gull Point"], ["Harbor Survey Bureau"]])),
    "tides.zip": ("ZIP", zipped({"a.csv": "1,2", "tides.pdf": make_pdf([("Tide Report", 24), COVER[1]], PROSE[::-1])})),
    "book.pdf": ("E-book", make_epub(f"<h1>A Guide to Silt</h1><p>Harbor Survey Bureau. {' '.join(PROSE)}</p>")),
    "talk.pptx": ("Slides", make_pptx("Silt Report", "Sand", "Mud")),
    "request.docx": ("Word", make_docx(para("Mooring Plan", "Cover"), *map(para, [*PROSE, *["[Insert name]"] * 3]))),
    "guide.mp4": ("A Boater's Guide to Safe Mooring (2019)", VIDEO),
    "party.mp4": ("Our new pier at sunset", VIDEO + b"1"),
    "grids.zip": ("Data files for the silt report", zipped({"grid": VIDEO})),
}


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("formats"))
    index = page("Library", links={name: text for name, (text, _) in FILES.items()})
    with serving({"/": index} | {f"/{name}": content for name, (_, content) in FILES.items()}) as site:
        summary = govharvest.run(site.url)
    return summary, govharvest.files(), govharvest.export()


def test_each_publication_is_found_once(harvested):
    _, files, found = harvested
    assert set(found) == {"silt.docx", "ice.pdf", "tides.zip", "book.pdf", "guide.mp4"}
    roles = [(each["url"].rpartition(".")[2], each["role"]) for each in found["ice.pdf"]["files"]]
    assert roles == [("pdf", "head"), ("docx", "format"), ("ps", "format")]
    kinds = [files[name]["scope_decision"]["kind"] for name in ("ice.xlsx", "talk.pptx", "request.docx")]
    assert kinds == ["data file", "slides", "form"]


def test_they_are_described_from_their_content(harvested):
    *_, found = harvested
    assert (found["silt.docx"]["title"], found["silt.docx"]["year"]) == ("Silt in the Lower Channel", 2021)
    assert found["book.pdf"]["title"] == "A Guide to Silt"
    assert (found["tides.zip"]["title"], found["tides.zip"]["other"]["zip_member"]) == ("Tide Report", "tides.pdf")


def test_a_video_is_described_from_its_link_and_says_so(harvested):
    summary, files, found = harvested
    video = found["guide.mp4"]
    assert video["title"].startswith("A Boater's Guide to Safe Mooring")
    assert (video["year"], video["trusted"], video["evidence"]["title"]["source"]) == (2019, False, "link")
    assert "not read" in video["other"]["content_note"]
    assert summary["described_from_links"] == 4
    rejected = files["grids.zip"]["scope_decision"]
    assert not rejected["sure"]
    assert "format-content-not-read" in [reason["rule"] for reason in rejected["reasons"]]


@pytest.mark.in_process
def test_extract_says_that_a_video_needs_a_link(govharvest):
    write_files(govharvest.folder, {"tour.mp4": VIDEO, "tour.pdf": VIDEO})
    video, mislabelled = govharvest.lines("extract", "tour.mp4", "tour.pdf", "--json")
    assert video["error"] == "it is a video, whose content cannot be read, and no page is known to link to it"
    assert mislabelled["error"] == "it is labelled as a PDF, but it is a video"
