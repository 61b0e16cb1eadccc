"""A PDF's embedded metadata: its information dictionary, and its XMP packet, which PDFium does not give."""

import mmap
from collections.abc import Iterator

import pypdfium2 as pdfium
from lxml import etree

from engine.reading.cleaning import clean

_BYTES_AT_EACH_END = 1 << 19
_MOST_PACKETS = 20
_OPENING, _CLOSING = b"<rdf:RDF", b"</rdf:RDF>"
_PRODUCER = "{http://ns.adobe.com/pdf/1.3/}Producer"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_ITEM = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
_ELEMENTS = ("title", "creator", "description", "subject", "publisher", "identifier", "language", "date")
_STANDING_IN = {"title": "title", "creator": "author", "description": "subject", "subject": "keywords"}

Properties = dict[str, tuple[str, ...]]


def ends_of(data: mmap.mmap) -> bytes:
    """Where the XMP packet is looked for, so that a long file costs no more than a short one."""
    return data[:_BYTES_AT_EACH_END] + data[max(len(data) - _BYTES_AT_EACH_END, _BYTES_AT_EACH_END) :]


def read_properties(pdf: pdfium.PdfDocument, ends: bytes) -> Properties:
    """XMP's dc:title is "xmp.title", and so on. It is also "title" if the dictionary has none."""
    properties = _information(pdf)
    producer = properties.get("producer")
    # Placed pictures and drawings bring packets of their own. The file's own names the program that made the file.
    own = (packet for packet in _packets(ends) if producer in (None, _values(packet, _PRODUCER)))
    if (packet := next(own, None)) is not None:
        for name in _ELEMENTS:
            if values := _values(packet, _DUBLIN_CORE + name):
                properties[f"xmp.{name}"] = values
                if name in _STANDING_IN:
                    properties.setdefault(_STANDING_IN[name], (values[0] if name == "title" else "; ".join(values),))
    return properties


def _information(pdf: pdfium.PdfDocument) -> Properties:
    properties: Properties = {}
    for name in pdf.METADATA_KEYS:
        try:
            if value := clean(pdf.get_metadata_value(name)):
                properties[name.lower()] = (value,)
        except UnicodeDecodeError:
            continue
    return properties


def _packets(ends: bytes) -> Iterator[etree._Element]:
    """The last first, since a revision is appended. A compressed packet is not found."""
    start = len(ends)
    for _ in range(_MOST_PACKETS):
        end = ends.rfind(_CLOSING, 0, start)
        if end < 0 or (start := ends.rfind(_OPENING, 0, end)) < 0:
            return
        text = ends[start : end + len(_CLOSING)]
        if b"image/" not in text and b"application/postscript" not in text:
            try:
                yield etree.fromstring(text, etree.XMLParser(resolve_entities=False, no_network=True))
            except etree.XMLSyntaxError:
                continue


def _values(packet: etree._Element, name: str) -> tuple[str, ...]:
    """A simple value may be written as an attribute."""
    texts = [description.get(name) for description in packet]
    for element in packet.iterfind(f"*/{name}"):
        texts += [item.text for item in element.iter(_ITEM)] or [element.text]
    return tuple(dict.fromkeys(value for text in texts if text and (value := clean(text))))
