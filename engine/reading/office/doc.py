"""Word 97-2003. Read here because office-oxide drops page breaks and the type that a style gives."""

import re
import struct
from pathlib import Path

from engine.errors import Unreadable
from engine.reading.blocks import Face, Item
from engine.reading.document import Document
from engine.reading.excerpts import emphasis_of
from engine.reading.formats import NoReader
from engine.reading.office import doc_streams
from engine.reading.office.compound import ENCRYPTED, open_compound, read_properties
from engine.reading.office.doc_streams import STYLE, Span, Streams
from engine.reading.office.flow import Section, Story, paginate
from engine.reading.office.ooxml import number

_WORD_97 = 0xC0
_IS_ENCRYPTED, _USES_TABLE_1 = 0x100, 0x200
_SIZE, _BOLD, _ITALIC, _HIDDEN, _DELETED, _CHARACTER_STYLE = 0x4A43, 0x0835, 0x0836, 0x083C, 0x0800, 0x4A30
_BREAK_BEFORE, _IN_TABLE, _ENDS_ROW, _OUTLINE_LEVEL = 0x2407, 0x2416, 0x2417, 0x2640
_BREAK_KIND, _TITLE_PAGE, _WIDTH, _HEIGHT = 0x3009, 0x300A, 0xB01F, 0xB020
_AS_THE_STYLE, _UNLIKE_THE_STYLE = 0x80, 0x81
# After six separators of notes, each section has six stories.
_RUNNING = {1: "header", 3: "footer", 4: "first header", 5: "first footer"}
_MARKS = re.compile("([\r\x07\x08\x13\x14\x15])")
_CHARACTERS = str.maketrans({"\x0b": "\n", "\x0e": "\n", "\x1e": "-"})
_FORM_FIELD = re.compile("FORM(?:TEXT|CHECKBOX|DROPDOWN)")


def read_doc(path: Path, *, whole: bool) -> Document:
    with open_compound(path) as compound:
        main = compound.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<H6xH", main, 2)
        if flags & _IS_ENCRYPTED:
            raise Unreadable(ENCRYPTED)
        if version < _WORD_97:
            raise NoReader("word95")
        reader = _Reader(Streams(main, compound.openstream("1Table" if flags & _USES_TABLE_1 else "0Table").read()))
        sections, properties = reader.sections(), read_properties(compound)
    pages, count = paginate(sections, int(number(properties.pop("pages", ("",))[0])), whole=whole)
    return Document(
        "doc", pages, count, properties, form_fields=reader.form_fields, emphasis=emphasis_of(reader.passages)
    )


class _Reader:
    def __init__(self, streams: Streams) -> None:
        self._streams = streams
        self._running = streams.entries(doc_streams.RUNNING, 0)
        boxes = {entry[14:18]: (start, end) for start, end, entry in streams.entries(doc_streams.TEXT_BOXES, 22)[:-1]}
        anchors = streams.entries(doc_streams.ANCHORS, 26)
        self._boxes = {cp: boxes.pop(entry[:4]) for cp, _, entry in anchors if entry[:4] in boxes}
        self._grouped_boxes = list(boxes.values())  # only their group has an anchor
        self.form_fields = 0
        self.passages: list[str] = []

    def sections(self) -> list[Section]:
        end = self._streams.body_end
        entries = self._streams.entries(doc_streams.SECTIONS, 12)
        sections = [self._section(n, start, min(stop, end), entry) for n, (start, stop, entry) in enumerate(entries)]
        sections = sections or [Section(self._story(0, end))]
        sections[-1].items += (item for box in self._grouped_boxes for item in self._text_box(*box))
        return sections

    def _section(self, index: int, start: int, end: int, entry: bytes) -> Section:
        settings = self._streams.section(entry)
        width, height = settings.get(_WIDTH, 12240) / 20, settings.get(_HEIGHT, 15840) / 20
        # Its last character is its own mark, which looks like a page break.
        section = Section(self._story(start, end - 1), width, height, settings.get(_BREAK_KIND) == 0)
        section.title_page = bool(settings.get(_TITLE_PAGE))
        for place, (first, last, _) in enumerate(self._running[6 * index + 6 :][:6]):
            if place in _RUNNING and last > first:
                offset = self._streams.running_start
                section.running[_RUNNING[place]] = self._story(offset + first, offset + last)
        return section

    def _text_box(self, start: int, end: int) -> list[Item]:
        return self._story(self._streams.text_boxes_start + start, self._streams.text_boxes_start + end)

    def _story(self, start: int, end: int) -> list[Item]:
        story = Story()
        fields: list[bool] = []  # for each open field, whether this is its instruction and not yet its result
        for span in self._streams.spans(start, end):
            face, cp = self._face(span), span.cp
            for piece in filter(None, _MARKS.split(span.text)):
                if piece in "\x13\x14\x15":
                    fields[len(fields) - (piece != "\x13") :] = [] if piece == "\x15" else [piece == "\x13"]
                elif any(fields):
                    self.form_fields += bool(_FORM_FIELD.search(piece))
                elif piece in "\r\x07":
                    self._end(story, span, ends_cell=piece == "\x07")
                elif piece == "\x08" and cp in self._boxes:
                    story.items += self._text_box(*self._boxes.pop(cp))
                else:
                    story.runs.append((piece.translate(_CHARACTERS), face))
                cp += len(piece)
        items = story.take()
        self.passages += story.passages
        return items

    def _end(self, story: Story, span: Span, *, ends_cell: bool) -> None:
        style = span.paragraph.get(STYLE, 0)
        settings = self._streams.style(style) | span.paragraph
        level = style if 1 <= style <= 9 else settings.get(_OUTLINE_LEVEL, 9) + 1  # the first styles are the headings
        heading = level if level <= 6 else 0
        if settings.get(_BREAK_BEFORE):
            story.runs.insert(0, ("\f", Face()))
        if settings.get(_ENDS_ROW):
            story.end_row()
        elif ends_cell:
            story.end_cell(heading)
        else:
            story.end_paragraph(heading, in_table=bool(settings.get(_IN_TABLE)))

    def _face(self, span: Span) -> Face:
        own, styled = span.characters, self._streams.style(span.paragraph.get(STYLE, 0))
        if _CHARACTER_STYLE in own:
            styled = styled | self._streams.style(own[_CHARACTER_STYLE])

        def is_on(code: int) -> bool:
            usual, value = styled.get(code) in (1, _UNLIKE_THE_STYLE), own.get(code, _AS_THE_STYLE)
            return {_AS_THE_STYLE: usual, _UNLIKE_THE_STYLE: not usual}.get(value, value == 1)

        size = own.get(_SIZE, styled.get(_SIZE, 20)) / 2
        return Face(size, is_on(_BOLD), is_on(_ITALIC), is_on(_HIDDEN) or is_on(_DELETED))
