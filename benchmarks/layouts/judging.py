"""What was found in a paper, against the truth about it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

_Json = dict[str, Any]
_ADDED_BY_A_CLASS = re.compile(r"abstract|references|bibliography|acknowledge?ments?|appendix.?|keywords|ccsconcepts")
_ABOVE_ITS_HEIGHT, _BELOW_ITS_HEIGHT = 32, 12  # points; a picture's box may hold the labels of its panels


class Verdict(NamedTuple):
    measure: str
    is_right: bool
    wanted: object = None
    found: object = None


def letters(text: str | None) -> str:
    """Without case, accents, digits, spaces and marks."""
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text or "").casefold())


def verdicts(truth: _Json, described: _Json, found: _Json) -> Iterator[Verdict]:
    """`described` is a line of `extract --json`, and `found` one of `entities --json`."""
    yield from _header(truth, described)
    yield Verdict("scholarly", bool(found["scholarly"]), True, found["scholarly_reasons"])
    yield from _references(truth, found["references"] or [])
    for kind in ("figure", "table", "algorithm"):
        yield from _floats(kind, [each for each in truth["floats"] if each["kind"] == kind], found[f"{kind}s"] or [])
    yield from _headings(truth, found["sections"] or [])


def _header(truth: _Json, described: _Json) -> Iterator[Verdict]:
    title = " ".join(filter(None, (described.get("title"), described.get("subtitle"))))
    yield Verdict("title", letters(title) == letters(truth["title"]), truth["title"], title)
    authors, abstract = described.get("authors") or [], described.get("abstract") or ""
    yield Verdict("authors", [*map(_name, authors)] == [*map(_name, truth["authors"])], truth["authors"], authors)
    start = truth["abstract_start"]
    yield Verdict("abstract", letters(abstract).startswith(letters(start)), start, abstract[:120])


def _name(text: str) -> str:
    """Its accents count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text).casefold()))


def _references(truth: _Json, found: list[_Json]) -> Iterator[Verdict]:
    count = truth["references"]
    yield Verdict("references, exact", len(found) == count, count, len(found))
    yield Verdict("references, within 10%", abs(len(found) - count) <= count / 10, count, len(found))
    texts = [letters(each["text"]) for each in found]
    for work in truth["works"]:
        title, page = letters(work["title"]), re.compile(rf"(?<!\d){work['first_page']}(?!\d)")
        same = (x for x, text in zip(found, texts, strict=True) if title in text or page.search(x["text"]))
        entry = next(same, {})
        if work["has_title"]:
            is_right = letters(entry.get("title")) == title
            yield Verdict("references' titles", is_right, work["title"], (entry.get("title"), entry.get("text")))
        is_right = entry.get("year") == work["year"]
        yield Verdict("references' years", is_right, work["year"], (entry.get("year"), entry.get("text")))
        for clause in work["citing"]:
            yield Verdict("citing sentences", _is_mentioned(clause, entry), clause, entry.get("text", "")[:80])
        for mention in entry.get("mentions", ()):
            cites = any(letters(clause) in letters(mention["sentence"]) for clause in work["citing"])
            yield Verdict("citing sentences given that are right", cites, entry["text"][:80], mention["sentence"])


def _is_mentioned(clause: str, entry: _Json) -> bool:
    return any(letters(clause) in letters(each["sentence"]) for each in entry.get("mentions", ()))


def _floats(kind: str, wanted: list[_Json], found: list[_Json]) -> Iterator[Verdict]:
    yield Verdict(f"{kind}s, exact", len(found) == len(wanted), len(wanted), [each["label"] for each in found])
    for each in wanted:
        caption = letters(each["caption"])
        alike = [x for x in found if letters(x["caption"])[:12] == caption[:12]]
        entry = min(alike, key=lambda x: abs(len(letters(x["caption"])) - len(caption)), default={})
        where = f"{entry.get('label', kind)}, page {entry.get('page')}"
        yield Verdict(
            "captions", letters(entry.get("caption")) == caption, each["caption"], (where, entry.get("caption"))
        )
        yield Verdict("sentences that name a float", _is_mentioned(each["named"], entry), each["named"], where)
        if kind == "figure":
            _, top, _, bottom = entry.get("box") or (0, 0, 0, 0)
            fits = -_BELOW_ITS_HEIGHT < bottom - top - each["height"] < _ABOVE_ITS_HEIGHT
            yield Verdict("pictures' heights", fits, each["height"], (where, entry.get("box")))
        elif kind == "table":
            yield from _cells(each["cells"], entry.get("cells", []), where)
        else:
            lines = entry.get("lines", [])
            is_whole = all(letters(step) in letters("".join(lines)) for step in each["steps"])
            yield Verdict("pseudocode", is_whole and len(lines) == len(each["steps"]) + 2, where, lines)


def _cells(wanted: list[list[str]], found: list[list[str]], where: str) -> Iterator[Verdict]:
    """A cell must be in its row and column."""
    ours, theirs = ([[text.replace(" ", "") for text in row] for row in rows] for rows in (wanted, found))
    pairs = zip(ours, theirs, strict=False)
    first = next(((one, other) for one, other in pairs if one != other), None)
    yield Verdict("tables with every cell right", ours == theirs, f"{where}, {len(ours)} rows", (len(theirs), first))
    for at, row in enumerate(ours):
        other = theirs[at] if at < len(theirs) else []
        yield from (Verdict("table cells", other[column : column + 1] == [text]) for column, text in enumerate(row))


def _headings(truth: _Json, sections: list[_Json]) -> Iterator[Verdict]:
    top = [each["heading"] for each in sections if each["heading"] and each["level"] == 1]
    keys = [re.sub(r"(?i)^appendix ?[A-Z]?\b", "", heading) for heading in top]
    for heading in truth["headings"]:
        yield Verdict("top-level headings", letters(heading) in map(letters, keys), heading, top)
    wanted = {"", *map(letters, truth["headings"])}
    for heading, key in zip(top, map(letters, keys), strict=True):
        is_right = key in wanted or bool(_ADDED_BY_A_CLASS.fullmatch(key))
        yield Verdict("top-level headings given that are right", is_right, None, heading)
