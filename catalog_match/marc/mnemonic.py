"""The mnemonic form (.mrk) of MarcEdit and MARCMaker, in and out."""

import re
from collections.abc import Iterable, Iterator
from html.entities import name2codepoint

from catalog_match.marc import marc8
from catalog_match.marc.pieces import by_line, parsed, pieces
from catalog_match.marc.record import (
    CONTROLS,
    SUBFIELD,
    Damage,
    Malformed,
    Record,
    control_field,
    data_field,
    is_control,
)
from engine.decoding import decode

_LEADER = re.compile(
    rb"(?<![^\r\n\xbf])[ \t]{0,20}=(?:LDR|000)[ \t\xc2\xa0]", re.IGNORECASE
)  # \xbf ends a byte order mark
_BEFORE_LEADER = re.compile(rb"(?=" + _LEADER.pattern + rb")", re.IGNORECASE)
_FIELD = re.compile(r"[ \t]{0,20}=([0-9A-Za-z]{3})(?:\t|[ \xa0]{1,2}|$)(.*)", re.DOTALL)
_LINE_END = re.compile(r"[\r\n]+")
_MNEMONIC = re.compile(rb"\{([A-Za-z0-9+]{2,10})\}")
_ASCII_RUN = re.compile(r"[ -~]+")
_RESERVED = {"$": "dollar", "\\": "bsol", "{": "lcub", "}": "rcub"}
_ESCAPES = str.maketrans({character: f"{{{name}}}" for character, name in _RESERVED.items()})
_NAMES_FROM = {  # the names of consecutive MARC-8 codes
    0x1B: "esc",
    0xA1: "Lstrok Ostrok Dstrok THORN AElig OElig softsign middot flat reg plusmn Ohorn Uhorn mlrhring",
    0xB0: "mllhring lstrok ostrok dstrok thorn aelig oelig hardsign inodot pound eth",
    0xBC: "ohorn uhorn",
    0xC0: "deg scriptl phono copy sharp iquest iexcl",
    0xE0: "hooka grave acute circ tilde macr breve dot uml caron ring llig rlig rcommaa dblac candra",
    0xF0: "cedil ogon dotb dbldotb ringb dblunder under commab rcedil breveb ldbltil rdbltil",
    0xFE: "commaa",
}
_CODES = {name: code for first, names in _NAMES_FROM.items() for code, name in enumerate(names.split(), first)} | {
    name: ord(character) for character, name in _RESERVED.items()
}


def recognises(start: bytes) -> bool:
    return bool(_LEADER.search(start))


def read(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    return parsed(_records(chunks), _parse)


def to_mnemonic(record: Record) -> str:
    lines = [f"=LDR  {_visible_blanks(record.leader)}", *(f"={tag}  {_content(tag, field)}" for tag, field in record)]
    return "\n".join(CONTROLS.sub(" ", line) for line in lines)


def _content(tag: str, field: str) -> str:
    if is_control(tag):
        return _visible_blanks(field)
    indicators, *parts = field.split(SUBFIELD)
    return "$".join([_visible_blanks(indicators), *(part.translate(_ESCAPES) for part in parts)])


def _visible_blanks(text: str) -> str:
    return text.translate(_ESCAPES).replace(" ", "\\")


def _records(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    for line, piece in by_line(pieces(chunks, _BEFORE_LEADER)):
        # A second 001 starts a record that has lost its leader.
        cut = piece.find(b"\n=001 ", piece.find(b"\n=001 ") + 1) + 1
        if _LEADER.match(piece) or b"=001 " in piece:
            yield f"line {line}", piece[: cut or None]
        if cut:
            line += piece.count(b"\n", 0, cut)
            yield f"line {line}", piece[cut:]


def _parse(raw: bytes) -> Record:
    if not _LEADER.match(raw):
        raise Malformed("it has no leader")
    (_, leader), *fields = _tagged_lines(decode(raw))
    if not fields:
        raise Malformed("it has no fields")
    return Record.of(leader.replace("\\", " "), [_field(tag, content) for tag, content in fields])


def _tagged_lines(text: str) -> list[tuple[str, str]]:
    """A line that starts with no tag continues the one before it."""
    tagged: list[tuple[str, list[str]]] = []
    for line in _LINE_END.split(text):
        if found := _FIELD.match(line):
            tagged.append((found[1], [found[2].rstrip()]))
        elif line.startswith("=") or not tagged:
            raise Malformed("a field has no valid tag")
        elif continued := line.strip(" \t\ufeff\x1a"):
            tagged[-1][1].append(continued)
    return [(tag, " ".join(lines)) for tag, lines in tagged]


def _field(tag: str, content: str) -> str:
    if is_control(tag):
        return control_field(tag, _spelled_out(content.replace("\\", " ")))
    indicators, *parts = content.split("$")
    return data_field(tag, indicators.replace("\\", " "), map(_subfield, filter(None, parts)))


def _subfield(part: str) -> tuple[str, str]:
    """Real records have subfields whose code is itself a "$"."""
    if part.startswith("{") and (spelled := _spelled_out(part)):
        return spelled[0], spelled[1:]
    return part[0], _spelled_out(part[1:])


def _spelled_out(text: str) -> str:
    """Mnemonics stand for MARC-8 codes, in MARC-8's order: an accent comes before its letter."""
    if "{" not in text and "&#x" not in text:
        return text
    return _ASCII_RUN.sub(lambda run: marc8.decode_text(_MNEMONIC.sub(_marc8_code, run[0].encode())), text)


def _marc8_code(mnemonic: re.Match[bytes]) -> bytes:
    name = mnemonic[1].decode()
    if name in _CODES:
        return bytes([_CODES[name]])
    if name in name2codepoint:  # whole letters, such as {eacute}, have their HTML names
        return b"&#x%04X;" % name2codepoint[name]
    if re.fullmatch("[A-F][0-9A-F]", name):
        return bytes.fromhex(name)
    return b"&#x%s;" % name[2:].encode() if re.fullmatch(r"U\+[0-9A-F]{4,6}", name) else mnemonic[0]
