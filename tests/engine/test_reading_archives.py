"""ZIP and gzip files, plain text, and what has no reader."""

import gzip
import io
import tarfile
import zipfile

import pytest

from engine.errors import Unreadable
from engine.reading import read
from engine.reading.formats import NoReader
from tests.support.offices import SENTENCE, VIDEO, make_docx, make_xlsx, para, zipped
from tests.support.pdfs import make_pdf

SHORT, LONG = make_pdf(["Short " * 10]), make_pdf(*[["Long " * 12]] * 3)


@pytest.fixture
def reading(tmp_path):
    def read_bytes(content, **options):
        (path := tmp_path / "misnamed.txt").write_bytes(content)
        return read(path, None, **options)

    return read_bytes


@pytest.mark.parametrize(
    ("members", "principal"),
    [
        ({"data.csv": "1,2\n" * 9000, "a.xlsx": make_xlsx([["x"]]), "silt.bin": SHORT}, "silt.bin"),
        ({"a.pdf": SHORT, "b.pdf": LONG, "__MACOSX/._b.pdf": LONG + b" "}, "b.pdf"),
        ({"appendix-a.pdf": LONG, "README.pdf": LONG, "silt.docx": make_docx(para("Silt"))}, "silt.docx"),
        ({"Newsletter.pdf": LONG, "order.pdf": SHORT, "cover-letter.pdf": LONG}, "Newsletter.pdf"),
        ({"License-Renewal.pdf": SHORT, "LICENSE.pdf": LONG, "notes.txt": SENTENCE}, "License-Renewal.pdf"),
        ({"ch10.pdf": LONG, "ch2.pdf": SHORT}, "ch2.pdf"),
        ({"ch1.pdf": LONG, "cover.pdf": SHORT}, "cover.pdf"),
        ({"silt.docx": make_docx(para("Silt")), "silt.pdf": SHORT}, "silt.pdf"),
        ({"book/tides.html": f"<p>{SENTENCE}", "book/index.html": "<p>Contents"}, "book/index.html"),
        ({"grids.zip": zipped({"a": VIDEO * 9}), "inner.zip": zipped({"a.pdf": SHORT})}, "inner.zip/a.pdf"),
    ],
)
def test_a_zip_is_read_as_its_principal_document(reading, members, principal):
    document = reading(zipped(members))
    assert document.embedded("zip.member") == principal
    assert set(document.properties["zip.members"]) == {name for name in members if "MACOSX" not in name}
    assert document.text


def test_a_member_that_only_size_put_second_is_a_rival(reading):
    members = {"silt.pdf": LONG, "silt.docx": make_docx(para("Silt")), "tides.pdf": SHORT, "appendix.pdf": SHORT}
    assert reading(zipped(members)).properties["zip.rivals"] == ("tides.pdf",)


def test_a_gzip_is_read_as_what_it_holds(reading):
    assert reading(gzip.compress(LONG)) == reading(LONG)


def tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("silt.f"))
    return packed.getvalue()


WITHOUT_A_READER = {
    "video": VIDEO,
    "audio": b"ID3\x03" + bytes(99),
    "postscript": gzip.compress(b"%!PS-Adobe-3.0\n"),
    "wordperfect": b"\xffWPC" + bytes(99),
    "archive": gzip.compress(tar()),
    "zip": zipped({"tour.mp4": VIDEO, "readme.txt": "Play it.", "empty": ""}),
    "binary": bytes(range(1, 9)) * 50,
}


@pytest.mark.parametrize("form", WITHOUT_A_READER)
def test_what_has_no_reader_still_has_a_format(reading, form):
    with pytest.raises(NoReader, match="content cannot be read") as refusal:
        reading(WITHOUT_A_READER[form])
    assert (refusal.value.document.format, refusal.value.document.pages) == (form, ())


def with_entry_changed(content, offset, value):
    at = content.rindex(b"PK\x01\x02") + offset
    return content[:at] + value + content[at + len(value) :]


REFUSED = {
    "ratio": (zipped({"a.txt": bytes(11_000_000)}), "200 times its size"),
    "gzip ratio": (gzip.compress(b"a" * 11_000_000), "200 times its size"),
    "false size": (with_entry_changed(zipped({"a.txt": "a" * 99_000}), 24, b"\x09\0\0\0"), "damaged"),
    "members": (zipped(dict.fromkeys(map(str, range(10_001)), ""), zipfile.ZIP_STORED), "limit of 10,000"),
    "nesting": (zipped({"a.zip": zipped({"b.gz": gzip.compress(SHORT)})}), "deeper than the limit of 2"),
    "password": (with_entry_changed(zipped({"a.pdf": SHORT}), 8, b"\x01"), "encrypted"),
    "method": (zipped({"a.pdf": SHORT}, zipfile.ZIP_BZIP2), "another method"),
    "cut gzip": (gzip.compress(LONG)[:-30], "truncated"),
    "cut member": (zipped({"silt.pdf": LONG[:-200], "appendix.pdf": SHORT}), "'silt.pdf' in the ZIP.*truncated"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_archive_is_refused_with_the_cause(reading, name):
    content, cause = REFUSED[name]
    with pytest.raises(Unreadable, match=cause):
        reading(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_form_feeds_make_pages_and_empty_lines_regions(reading, encoding):
    document = reading("".join(f"Año\r\n{number}\r\n\r\nEnd\r\n\f" for number in range(1, 13)).encode(encoding))
    assert (document.page_count, len(document.pages), document.pages[-1].text) == (12, 10, "Año\n12\nEnd")
    assert [len(region.lines) for region in document.pages[0].regions] == [2, 1]


@pytest.mark.parametrize(("opening", "repeats"), [("", 3000), ("", 200_000), ("<html><pre>", 3000)])
def test_a_very_long_page_gives_its_head_and_tail(reading, opening, repeats):
    text = reading(f"{opening}First\n{f'ñ {SENTENCE}{chr(10)}' * repeats}Last".encode()).text
    assert len(text) < 125_000
    assert set(text.splitlines()) == {"First", f"ñ {SENTENCE.strip()}", "Last"}


def test_a_very_long_page_can_be_read_whole(reading):
    assert len(reading(f"{SENTENCE}\n".encode() * 3000, whole=True).pages[0].lines) == 3000
