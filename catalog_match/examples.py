"""A record's titles, names, numbers and notes as plain texts, for the engine to learn what each looks like."""

import re
from collections.abc import Iterator

from catalog_match.entry import Entry
from catalog_match.marc.record import Record, subfields

Example = tuple[str, str]  # a kind, and a text of that kind

_SUPPLIED = re.compile(r"\[(?:and |et al|sic|electronic resource|microform)[^\]]{0,40}\]|[\[\]\x1b]|\.\.\.")
_QUALIFIER = re.compile(r" ?\([^()]{0,200}\)")
_QUOTED = re.compile(r'"([^"]{2,400})"')
_DATE = re.compile(r"(?:\d\d? )?(?:[A-Z][a-z]{2,8}\.?,? )?(?:\d\d?, )?(?:1[89]|20)\d\d\.?")
_NUMBER = re.compile(r"(?=\D*\d)[^a-z]{4,40}")
_WORDING = re.compile(r"(?!by )[a-z]|[A-Z][a-z]+ed (?:by|for|in|under)\b")
_UNKNOWN = re.compile(r"not identified|^s\. ?[ln]\b|^n\. ?[dp]\b", re.IGNORECASE)
_SHORTEST_PROSE = 14  # words
_PLAIN = (
    ("title", "t", ("505",)),
    ("place", "a", ("260", "264")),
    ("body", "b", ("260", "264")),
    ("date", "c", ("260", "264")),
    ("number", "a", ("027", "088")),
    ("number", "bcd", ("536",)),
    ("note", "a", ("250", "506", "513", "536", "540")),
    ("prose", "a", ("520", "545")),
    ("subject", "ax", ("650",)),
    ("proper name", "a", ("611", "630", "651")),
    ("proper name", "z", ("650",)),
)


def examples(entry: Entry) -> Iterator[Example]:
    """None from our own drafts, which would teach the engine its own mistakes."""
    if not entry.is_our_draft:
        for kind, text in _untidy(entry.record):
            tidy = " ".join(_SUPPLIED.sub("", text).split()).strip(" /:;,=").removesuffix(".")
            if tidy and not _UNKNOWN.search(tidy):
                yield kind, tidy


def _untidy(record: Record) -> Iterator[Example]:
    for field in record.fields("245"):
        yield "title", " ".join(subfields(field, "anp"))
        yield from (("subtitle", part) for text in subfields(field, "b") for part in text.split(" : "))
    for kind, codes, tags in _PLAIN:
        yield from ((kind, text) for text in record.values(codes, *tags))
    for field in record.fields("440", "490"):
        yield from (("series", " ".join(subfields(field, codes)).replace(" ; ", " ")) for codes in ("a", "av"))
    yield from (("body", _QUALIFIER.sub("", unit)) for unit in record.values("ab", "110", "610", "710"))
    yield from _responsible(record)
    for note in record.values("a", "500"):
        yield from _note(note)


def _responsible(record: Record) -> Iterator[Example]:
    names = [name.rstrip(", ").partition(", ") for name in record.values("a", "100", "700")]
    for family, _, given in names:
        yield "person", f"{given if given[-2:-1].isupper() else given.rstrip('.')} {family}"
    for statement in record.values("c", "245"):
        for part in statement.split(" ; "):
            if any(family in part for family, _, _ in names):
                yield "person", part
            elif _WORDING.match(part):
                yield "note", part


def _note(note: str) -> Iterator[Example]:
    """A quoted note was printed on the item. The others are in the cataloguer's words, and only sentences serve."""
    if quoted := _QUOTED.match(note):
        text = quoted[1]
        yield "date" if _DATE.fullmatch(text) else "number" if _NUMBER.fullmatch(text) else "note", text
    elif len(note.split()) >= _SHORTEST_PROSE and ":" not in note:
        yield "prose", note
