"""Telling a file's format from its bytes."""

import re
from pathlib import Path

from engine.decoding import decode
from engine.errors import Unreadable, Unsupported
from engine.reading.document import Document

SIGNATURE_BYTES = 8192
WORD_PROCESSING = ("docx", "doc", "rtf", "odt")
SLIDES = ("pptx", "ppt", "odp")
SPREADSHEETS = ("xlsx", "xls", "ods")
WRAPPINGS = ("zip", "compound")  # what they hold tells the format
NOT_DOCUMENTS = {"picture": "a picture", "font": "a font", "xml": "XML data"}
UNREAD = {
    "audio": "a sound recording",
    "video": "a video",
    "postscript": "a PostScript file",
    "wordperfect": "a WordPerfect file",
    "word95": "a Word file older than Word 97",
    "archive": "an archive other than ZIP",
    "binary": "a file in an unknown binary format",
}
# For what is no document in pages, whatever its label says.
PHRASES = {"html": "a web page", "text": "plain text", "zip": "a ZIP file with no document"} | UNREAD

_SIGNATURES = (
    (rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]", "image"),
    (rb"GIF8[79]a|RIFF....WEBP|\x00\x00\x01\x00|BM....\x00{4}|....ftyp(?:avif|hei[cx]|mif1)", "picture"),
    (rb"%!PS-Adobe-\d\.\d EPSF|\xc5\xd0\xd3\xc6", "picture"),
    (rb"wOF[F2]|OTTO\x00|\x00\x01\x00\x00\x00", "font"),
    (rb"PK\x03\x04|PK\x05\x06", "zip"),
    (rb"\xd0\xcf\x11\xe0", "compound"),
    (rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", "rtf"),
    (rb"\x04?%!(?:PS|\s)", "postscript"),
    (rb"\xffWPC", "wordperfect"),
    (rb"\x1f\x8b", "gzip"),
    (rb"BZh\d1AY|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x1f\x9d|\x28\xb5\x2f\xfd|.{257}ustar[ \x00]", "archive"),
    (rb"....ftyp(?!M4[AB])|\x00...(?:moov|mdat)|RIFF....AVI |OggS.{25}theora|\x1aE\xdf\xa3", "video"),
    (rb"\x00\x00\x01[\xb3\xba]|FLV\x01|\x30\x26\xb2\x75|\.RMF", "video"),
    (rb"ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb]|....ftyp|RIFF....WAVE|OggS\x00|fLaC|FORM....AIF|\.ra\xfd", "audio"),
)
_OPENDOCUMENT = {"text": "odt", "presentation": "odp", "spreadsheet": "ods"}
_OFFICE_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_HTML = re.compile(r"<(?:!doctype\s+html|html|head|body|title|meta|h[1-6]|p|div|table|a\s+href)[\s>=]", re.IGNORECASE)
_PROLOG = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_SVG = re.compile(rf"{_PROLOG}(?:<!doctype svg|<svg)", re.DOTALL | re.IGNORECASE)
_IDM = re.compile(rf"{_PROLOG}(?:<!DOCTYPE doc\b|<doc[\s>].*?<(?:page|docInfo)[\s>/])", re.DOTALL)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


class NoReader(Unsupported):
    """A sound file that may be a publication, though its content cannot be read. `document` has no pages."""

    def __init__(self, form: str, properties: dict[str, tuple[str, ...]] | None = None) -> None:
        super().__init__(f"it is {PHRASES[form]}, whose content cannot be read")
        self.document = Document(form, (), properties=properties or {})


def identify(path: Path) -> str:
    """Raises Unreadable where the wrapping is empty, damaged, encrypted or beyond a limit."""
    with path.open("rb") as file:
        start = file.read(SIGNATURE_BYTES)
    if not start.strip():
        raise Unreadable("the file is empty")
    form = by_signature(start)
    if form == "compound":
        from engine.reading.office.compound import compound_format

        return compound_format(path)
    return _zip_format(path) if form == "zip" else form


def by_signature(start: bytes) -> str:
    for signature, name in _SIGNATURES:
        if re.match(signature, start, re.DOTALL):
            return name
    # Viewers accept a header anywhere in the first kilobyte, and servers do put stray output before it.
    if re.search(rb"%PDF-\d\.\d[\r\n% ]", start[:1024]):
        return "pdf"
    text = decode(start).lstrip()
    if len(_CONTROLS.findall(text)) > len(text) / 100:
        return "binary"
    if _SVG.match(text):
        return "picture"
    if _IDM.match(text):
        return "idm"
    if text.startswith("<?xml") and "<html" not in text.lower():
        return "xml"
    if len(_HTML.findall(text)) >= (1 if text.startswith("<") else 3) or text.startswith("<!--"):
        return "html"
    return "text"


def _zip_format(path: Path) -> str:
    from engine.reading.office.ooxml import main_part
    from engine.reading.packages import open_package

    with open_package(path) as package:
        if "META-INF/container.xml" in package:
            return "epub"
        if "mimetype" in package and "content.xml" in package:
            kind = package.read("mimetype").decode("latin-1").strip().rpartition(".")[2].partition("-")[0]
            return _OPENDOCUMENT.get(kind, "binary")
        if main := main_part(package):
            return _OFFICE_FOLDERS.get(main.partition("/")[0], "binary") if main.endswith(".xml") else "binary"
    return "zip"
