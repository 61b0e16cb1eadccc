"""Rich Text Format. striprtf gives bare text, so only its tables of control words are used."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from striprtf.striprtf import charset_map, destinations, specialchars

from engine.errors import Unreadable
from engine.reading.blocks import Face, gathered, lines_of
from engine.reading.document import Document
from engine.reading.excerpts import emphasis_of
from engine.reading.office.flow import Section, Story, paginate

_MOST_MEGABYTES = 200
_DEEPEST = 1000
_TRUNCATED = "the RTF file is truncated: it stops before its last brace"
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<escaped>(?:\\'[0-9a-fA-F]{2})++)|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_STRUCTURE = re.compile(rb"[{}]|\\bin(\d{1,10}) ?|\\[\\{}]")
_CHARACTERS = specialchars | {"page": "\f", "_": "-", "nestcell": " "}
_RUNNING = {"header": "header", "headerr": "header", "footer": "footer", "footerr": "footer"}
_RUNNING |= {"headerf": "first header", "footerf": "first footer"}
_PROPERTIES = {name: name for name in ("title", "subject", "author", "keywords", "company")} | {"doccomm": "comments"}
_DATES = {"creatim": "creationdate", "revtim": "moddate"}
_TEXT_BOXES = ("shptxt", "dptxbxtext")
# Groups that hold something of use. The text of any other destination is no part of the document.
_ENTERED = {
    *_RUNNING,
    *_PROPERTIES,
    *_DATES,
    *_TEXT_BOXES,
    "info",
    "fonttbl",
    "upr",
    "ud",
    "shp",
    "shpgrp",
    "shpinst",
    "do",
}
_SWITCHES = {"b": "bold", "i": "italic", "v": "hidden", "deleted": "hidden"}
_PLAIN = Face(12)


@dataclass
class _Group:
    story: Story = field(default_factory=Story)
    destination: str = ""  # only in the group that opens it
    face: Face = _PLAIN
    font: int = -1
    heading: int = 0
    in_table: bool = False
    stand_ins: int = 1  # characters after a Unicode one, for programs that know no Unicode


def read_rtf(path: Path, *, whole: bool) -> Document:
    if path.stat().st_size > _MOST_MEGABYTES * 1_000_000:
        raise Unreadable(f"the RTF file is larger than the limit of {_MOST_MEGABYTES} MB")
    reader = _Reader(path.read_bytes())
    reader.read()
    pages, count = paginate(reader.sections, reader.numbers.get("nofpages"), whole=whole)
    properties, emphasis = gathered(reader.properties.items()), emphasis_of(reader.body.passages)
    return Document("rtf", pages, count, properties, form_fields=reader.form_fields, emphasis=emphasis)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, data.index(b"{") + 1
        self.body = Story()
        self._groups = [_Group(self.body)]
        self._encodings: dict[int, str] = {}  # by font
        self._to_drop = 0
        self._optional = False  # after \*, which lets a reader skip a destination that it does not know
        self.sections = [Section()]
        self.numbers: dict[str, int] = {}  # the last that came with each control word
        self.properties: dict[str, str] = {}
        self.form_fields = 0

    def read(self) -> None:
        while self._groups:
            if (token := _TOKEN.search(self._data, self._at)) is None:
                raise Unreadable(_TRUNCATED)
            self._at = token.end()
            if token["word"]:
                self._control(token["word"].decode(), int(token["number"]) if token["number"] else None)
            elif token["brace"] == b"{":
                self._open()
            elif token["brace"]:
                self._close()
            elif token["symbol"]:
                self._control("par" if token["symbol"] in b"\r\n" else token["symbol"].decode("latin-1"), None)
            else:
                self._write(token["text"] or bytes.fromhex(token["escaped"].replace(b"\\'", b"").decode()))
        self._end_section()

    def _open(self) -> None:
        if len(self._groups) >= _DEEPEST:
            raise Unreadable(f"the RTF file nests its groups deeper than the limit of {_DEEPEST:,}")
        self._groups.append(replace(self._groups[-1], destination=""))

    def _close(self) -> None:
        group, self._to_drop = self._groups.pop(), 0
        name = group.destination
        if name in _RUNNING:
            self.sections[-1].running[_RUNNING[name]] = group.story.take()
        elif name in _TEXT_BOXES:
            self.body.items += (*group.story.take(), 0.0)
        elif name in _PROPERTIES:
            self.properties[_PROPERTIES[name]] = " ".join(line.text for line in lines_of(group.story.take()))
        elif name in _DATES and (year := self.numbers.pop("yr", 0)) > 1980:
            self.properties[_DATES[name]] = f"{year}-{self.numbers.get('mo', 1):02}-{self.numbers.get('dy', 1):02}"

    def _skip_group(self) -> None:
        depth = 1
        while depth:
            if (token := _STRUCTURE.search(self._data, self._at)) is None:
                raise Unreadable(_TRUNCATED)
            self._at = token.end() + int(token[1] or 0)
            depth += {b"{": 1, b"}": -1}.get(token[0], 0)
        self._groups.pop()

    def _write(self, data: bytes) -> None:
        data, self._to_drop = data[self._to_drop :], max(self._to_drop - len(data), 0)
        group = self._groups[-1]
        encoding = self._encodings.get(group.font) or f"cp{self.numbers.get('ansicpg', 1252)}"
        try:
            text = data.decode(encoding, errors="replace")
        except LookupError:
            text = data.decode("mac_roman" if encoding == "cp10000" else "cp1252", errors="replace")
        group.story.runs.append((text, group.face))

    def _control(self, word: str, number: int | None) -> None:
        group, optional, self._optional = self._groups[-1], self._optional, word == "*"
        if number is not None:
            self.numbers[word] = number
        if word in _ENTERED:
            group.story, group.destination, group.in_table = Story(), word, False
        elif word in destinations or word == "listtext" or optional:
            self.form_fields += (
                word == "fldinst" and b"FORM" in self._data[self._at : self._at + 200].partition(b"}")[0]
            )
            self._skip_group()
        elif not (self._set_type(group, word, number) or self._set_structure(group, word, number or 0)):
            self._set_character(group, word, number or 0)

    def _set_type(self, group: _Group, word: str, number: int | None) -> bool:
        if word == "fs":
            group.face = group.face._replace(size=max(number or 24, 1) / 2)
        elif word in _SWITCHES:
            group.face = Face(**{**group.face._asdict(), _SWITCHES[word]: number != 0})
        elif word == "plain":
            group.face = _PLAIN
        elif word == "f":
            group.font = number or 0
        elif word == "fcharset" and number and number in charset_map:
            self._encodings[group.font] = charset_map[number]
        else:
            return False
        return True

    def _set_structure(self, group: _Group, word: str, number: int) -> bool:
        match word:
            case "par":
                group.story.end_paragraph(group.heading, in_table=group.in_table)
            case "cell":
                group.story.end_cell(group.heading)
            case "row":
                group.story.end_row()
            case "pard":
                group.heading, group.in_table = 0, False
            case "intbl":
                group.in_table = True
            case "outlinelevel":
                group.heading = number + 1 if 0 <= number < 6 else 0
            case "sect":
                self._end_section()
                self.sections.append(Section())
            case "sbknone":
                self.sections[-1].continuous = True
            case "titlepg":
                self.sections[-1].title_page = True
            case _:
                return False
        return True

    def _set_character(self, group: _Group, word: str, number: int) -> None:
        if word == "u":
            group.story.runs.append((chr(number % 0x10000), group.face))
            self._to_drop = group.stand_ins
        elif word == "uc":
            group.stand_ins = max(number, 0)
        elif word == "bin":
            self._at += max(number, 0)
        elif word == "pagebb":
            group.story.runs.insert(0, ("\f", _PLAIN))
        elif word in _CHARACTERS:
            group.story.runs.append((_CHARACTERS[word], group.face))

    def _end_section(self) -> None:
        section = self.sections[-1]
        section.items = self.body.take()
        section.width = self.numbers.pop("pgwsxn", self.numbers.get("paperw", 12240)) / 20
        section.height = self.numbers.pop("pghsxn", self.numbers.get("paperh", 15840)) / 20
