"""Authority lists of corporate bodies: from a name as printed to its heading in the catalog."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.metadata.corporate.authority_lists import Body, heading_levels, read_folder, read_list
from engine.metadata.corporate.body_index import COUNTRY, BodyIndex, Mention, name_key
from engine.metadata.vocabulary import folded, squeezed, vocabulary, words

_LONGEST_HIERARCHY = 600
_LETTERS_FOR_A_MISREADING = 11
_MOST_MISREADINGS = 3
_BETWEEN_LEVELS = re.compile(r"[,;:|•·/()\n]| [–—-] ")
_NOT_FEDERAL = frozenset(("university", "college", "commonwealth", "county", "city"))
_COMPASS = re.compile(r"(?:north|south|east|west)(?:east|west)?(?:ern)?")


class Authorities:
    def __init__(self, bodies: Iterable[Body] = ()) -> None:
        """Where two claim one name or abbreviation, the earlier has it. Rows with one heading are one body."""
        self.bodies = _merged(bodies)
        self.index = BodyIndex(self.bodies)
        self._abbreviated = {short.upper(): body for body in reversed(self.bodies) for short in body.abbreviations}
        self._spelled = {"".join(name.key): name for name in reversed(self.index.names) if not name.under}
        self._headed = {body.heading: body for body in self.bodies}
        self._words = {word for name in self.index.names for word in name.key}

    def heading(self, name: str) -> str | None:
        return body.heading if (body := self.find(name)) else None

    def find(self, name: str) -> Body | None:
        """Of the listed bodies in a hierarchy of names, the lowest. Of two hierarchies, the first counts."""
        name = name[:_LONGEST_HIERARCHY]
        if name in self._headed:
            return self._headed[name]
        mentions = list(self.index.mentions(name, subordinate=True))
        named = [each.name.body for each in mentions if not each.name.under and _is_ours(each, mentions, name, self)]
        named += self._inexactly_named(name, mentions)
        named += [each.name.body for each in mentions if self._is_placed(each, named, name)]
        lines = [[body, *self.ancestors(body)] for body in named]
        return max((line for line in lines if line[-1] is lines[0][-1]), key=len)[0] if lines else None

    def ancestors(self, body: Body) -> list[Body]:
        """From its parent upwards."""
        line = [body]
        while (parent := self._parent(line[-1])) and parent not in line:
            line.append(parent)
        return line[1:]

    def by_abbreviation(self, text: str) -> Body | None:
        return self._abbreviated.get(text.upper()) or self._abbreviated.get(squeezed(text).upper())

    def _parent(self, body: Body) -> Body | None:
        given = body.parent or ". ".join(heading_levels(body.heading)[:-1])
        if found := self._headed.get(given) or self._abbreviated.get(given.upper()):
            return found
        return name.body if given and (name := self._spelled.get("".join(name_key(given)))) else None

    def _is_placed(self, mention: Mention, named: list[Body], text: str) -> bool:
        """A subordinate name counts if it is whole, and a body above it is named too."""
        under = mention.name.under
        if not under or re.match(r" (?:and|&|of|for) ", text[mention.end :], re.IGNORECASE):
            return False
        is_above = f" {' '.join(under)} " in f" {' '.join(name_key(text))} "
        return is_above or any(body in named for body in self.ancestors(mention.name.body))

    def _inexactly_named(self, text: str, mentions: list[Mention]) -> Iterator[Body]:
        """By an abbreviation, or with a few letters misread."""
        for mention in mentions:
            if not mention.name.under:
                text = text[: mention.start] + "," * (mention.end - mention.start) + text[mention.end :]
        for level in _BETWEEN_LEVELS.split(text):
            level = re.sub(r"(?i)^(?:the )?(?:u\. ?s\. ?|us |united states )?", "", level.strip())
            first = level.partition(" ")[0]
            short = first if first.isupper() and not level.isupper() else level
            body = (self.by_abbreviation(short) or self._misread(level)) if level else None
            if body and not _is_outside_government(text, body.heading):
                yield body

    def _misread(self, level: str) -> Body | None:
        key = name_key(level)
        spelled = "".join(key)
        allowed = min(len(spelled) // _LETTERS_FOR_A_MISREADING, _MOST_MISREADINGS)
        found = process.extractOne(spelled, self._spelled.keys(), scorer=OSA.distance, score_cutoff=allowed)
        if not found:
            return None
        name = self._spelled[found[0]]
        differing = set(key).difference(name.key) if found[1] else ()
        is_another = any(word in self._words or word.isdigit() or _COMPASS.fullmatch(word) for word in differing)
        return None if is_another else name.body


def _is_ours(mention: Mention, mentions: list[Mention], text: str, authorities: Authorities) -> bool:
    """Not so the Kansas Geological Survey, or a university's Department of Education."""
    if mention.with_country or mention.name.key[0] == COUNTRY:
        return True
    start = max((other.end for other in mentions if other.end <= mention.start), default=0)
    before = words(_BETWEEN_LEVELS.split(text[start : mention.start])[-1])[-1:]
    if before and not (before[0] in ("the", "and", "by") or before[0] in vocabulary("body_words")):
        return authorities.by_abbreviation(before[0]) is not None
    return not _is_outside_government(text, mention.name.body.heading)


def _is_outside_government(text: str, heading: str) -> bool:
    """States and universities have departments that are named like the federal ones."""
    if not heading.startswith("United States. Department") or "united states" in folded(text):
        return False
    levels = (folded(level).removeprefix("state of ") for level in _BETWEEN_LEVELS.split(text))
    return not _NOT_FEDERAL.isdisjoint(words(text)) or any(level in vocabulary("states") for level in levels)


def _merged(bodies: Iterable[Body]) -> list[Body]:
    merged: dict[str, Body] = {}
    for body in bodies:
        first = merged.get(body.heading, Body(body.heading))
        merged[body.heading] = Body(
            body.heading,
            first.variants + body.variants,
            first.abbreviations + body.abbreviations,
            first.parent or body.parent,
            first.place or body.place,
        )
    return list(merged.values())


@cache
def federal_authorities() -> Authorities:
    with as_file(files("engine.metadata") / "vocabularies" / "federal_bodies.csv") as path:
        return Authorities(read_list(path))


def load_authorities(folder: Path | None) -> Authorities:
    """A workspace's own bodies come before the shipped ones. Raises FaultyFile."""
    own = list(read_folder(folder)) if folder else []
    return Authorities([*own, *federal_authorities().bodies]) if own else federal_authorities()
