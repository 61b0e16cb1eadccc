"""A catalog record as plain text. pymarc's objects cost too much to build for each of a million records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from unicodedata import is_normalized, normalize

FIELD_END = "\x1e"
SUBFIELD = "\x1f"
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")  # which no text of a field may hold
LEADER_LENGTH = 24
_TAG = re.compile(r"[0-9A-Za-z]{3}")
_VALUE = re.compile("(?<=\x1f.)[^\x1e\x1f]+")  # without its code, which must not take an accent
_SEPARATORS = re.compile("[\x1d-\x1f\ud800-\udfff]")  # lone surrogates too: they cannot be stored


class Record:
    """`text` is the leader and each field after its tag, joined by field terminators, so it has no limit of length."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.leader = text[:LEADER_LENGTH]
        self._by_tag: dict[str, list[str]] | None = None

    @classmethod
    def of(cls, leader: str, tagged_fields: Iterable[str]) -> "Record":
        # Lengths and the coding scheme describe the file, not the record: one record gives one text from any format.
        leader = _SEPARATORS.sub(" ", leader).ljust(LEADER_LENGTH)
        text = FIELD_END.join([f"00000{leader[5:9]}a2200000{leader[17:20]}4500", *tagged_fields, ""])
        return cls(text if is_normalized("NFC", text) else _VALUE.sub(lambda value: normalize("NFC", value[0]), text))

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Each field's tag and content."""
        return ((field[:3], field[3:]) for field in self.text.split(FIELD_END)[1:-1])

    def fields(self, *tags: str) -> list[str]:
        by_tag = self._by_tag or self._sorted_by_tag()
        found = []
        for tag in tags:
            if tag in by_tag:
                found += by_tag[tag]
        return found

    def first(self, tag: str) -> str:
        start = self.text.find(FIELD_END + tag)
        return self.text[start + 4 : self.text.index(FIELD_END, start + 1)] if start >= 0 else ""

    def values(self, codes: str, *tags: str) -> list[str]:
        return subfields(FIELD_END.join(found), codes) if (found := self.fields(*tags)) else []

    def _sorted_by_tag(self) -> dict[str, list[str]]:
        self._by_tag = by_tag = dict[str, list[str]]()
        for field in self.text.split(FIELD_END)[1:-1]:
            if (tag := field[:3]) in by_tag:
                by_tag[tag].append(field[3:])
            else:
                by_tag[tag] = [field[3:]]
        return by_tag


@dataclass(frozen=True, slots=True)
class Deletion:
    id: str


@dataclass(frozen=True, slots=True)
class Damage:
    position: str  # "record 10 (byte 20480)"
    cause: str  # a clause


Item = Record | Deletion | Damage


class Malformed(Exception):
    """One record cannot be read. The message is a clause."""


class Refused(Exception):
    """A whole file cannot be read. The message is a clause, with the remedy after a semicolon."""


def subfields(field: str, codes: str) -> list[str]:
    return _subfield_pattern(codes).findall(field)


@cache
def _subfield_pattern(codes: str) -> re.Pattern[str]:
    return re.compile(f"{SUBFIELD}[{re.escape(codes)}]([^{FIELD_END}{SUBFIELD}]*)")


def is_control(tag: str) -> bool:
    return tag.startswith("00") or tag == "FMT"


def control_field(tag: str, content: str) -> str:
    if not _TAG.fullmatch(tag):
        raise Malformed("a field has no valid tag")
    return tag + _SEPARATORS.sub(" ", content)


def data_field(tag: str, indicators: str, parts: Iterable[tuple[str, str]]) -> str:
    coded = (SUBFIELD + _SEPARATORS.sub(" ", code[:1].ljust(1) + value) for code, value in parts)
    return control_field(tag, indicators[:2].ljust(2)) + "".join(coded)
