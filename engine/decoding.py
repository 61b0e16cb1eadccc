"""Text from bytes, as servers send it and as people save it."""

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def unicode_encoding(start: bytes) -> str | None:
    """The encoding that a byte order mark names, or UTF-16 where every other byte is zero."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[:200:2], start[1:200:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if len(zeros) >= 2 and zeros.count(0) > 0.8 * len(zeros) and 0 not in others:
            return encoding
    return None


def decode_typed(data: bytes) -> str:
    """A file that a person edits, with one kind of line end. Pasted text brings no-break spaces, which TOML refuses."""
    return re.sub(r"\r\n?", "\n", decode(data)).replace("\xa0", " ")


def decode(data: bytes, declared: str | None = None) -> str:
    """Valid UTF-8 outranks the declared encoding: it hardly ever occurs by chance, and declarations are often stale."""
    if encoding := unicode_encoding(data):
        return data.decode(encoding, errors="replace")
    try:
        # Incremental, so that a character cut in two by a size limit is no fault.
        return codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        pass
    lenient = data.decode("utf-8", errors="replace")
    faults = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", errors="ignore")) > 4 * faults:
        return lenient
    if declared and not declared.lower().startswith("utf"):
        try:
            return data.decode(declared, errors="replace")
        except (LookupError, ValueError):
            pass
    return data.decode("cp1252", errors="replace")
