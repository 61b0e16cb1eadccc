"""Telling a file's format from its first bytes."""

import re

from engine.decoding import decode

SIGNATURE_BYTES = 8192
UNKNOWN = "in an unknown binary format"
NOT_DOCUMENTS = ("a picture", "a font", "XML data")

_SIGNATURES = (
    (rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|\x00\x00\x01\x00|BM....\x00{4}", "a picture"),
    (rb"wOF[F2]|OTTO|\x00\x01\x00\x00\x00", "a font"),
    (rb"II\*\x00|MM\x00\*", "a TIFF image"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "an Office, EPUB or ZIP file"),
    (rb"\{\\rtf", "an RTF file"),
    (rb"%!PS", "a PostScript file"),
    (rb"\x1f\x8b|BZh\d|7z\xbc\xaf|Rar!", "a compressed file"),
    (rb"ID3|OggS|RIFF|....ftyp|\x1aE\xdf\xa3", "audio or video"),
)
_HTML = re.compile(r"<(?:!doctype\s+html|html|head|body|title|meta|h[1-6]|p|div|table|a\s+href)[\s>=]", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


def identify(start: bytes) -> str:
    """One of "pdf", "html" and "text", or else a phrase that says what the file is."""
    for signature, name in _SIGNATURES:
        if re.match(signature, start, re.DOTALL):
            return name
    # Viewers accept a header anywhere in the first kilobyte, and servers do put stray output before it.
    if re.search(rb"%PDF-\d\.\d[\r\n% ]", start[:1024]):
        return "pdf"
    text = decode(start).lstrip()
    if len(_CONTROLS.findall(text)) > len(text) / 100:
        return UNKNOWN
    if re.match(r"(<\?xml.*?\?>\s*)?(<!--.*?-->\s*)*+(<!doctype svg|<svg)", text, re.DOTALL | re.IGNORECASE):
        return "a picture"
    if text.startswith("<?xml") and "<html" not in text.lower():
        return "XML data"
    if len(_HTML.findall(text)) >= (1 if text.startswith("<") else 3) or text.startswith("<!--"):
        return "html"
    return "text"
