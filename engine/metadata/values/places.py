"""Towns in the United States, as addresses and imprints give them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from engine.metadata.vocabulary import entries, folded, squeezed, vocabulary

_BEFORE_A_TOWN = re.compile(
    r"(?i:street|ave|avenue|boulevard|blvd|road|rd|drive|dr|way|parkway|pkwy|highway|hwy|lane|plaza|circle|building"
    r"|bldg|floor|mall|sciences?|technology|engineering|headquarters|program|press)|[NS]\.?[EW]|NASA"
)
# These end the names of bodies, and are also part of College Park, State College and Research Triangle Park.
_IN_A_TOWN = {"college", "university", "research"}
_TOWN_WORD = re.compile(r"[A-ZÁÉÍÑÓÚ][^\W\d_]*(?:[’'-][^\W\d_]+)*|(?:St|Ft|Mt|ST|FT|MT)\.|de|du|la")
_MOST_WORDS = 5


@dataclass(frozen=True, slots=True)
class Place:
    town: str
    state: str  # as printed
    start: int
    end: int
    has_zip: bool

    @property
    def text(self) -> str:
        return f"{self.town}, {self.state}"

    @property
    def postal_code(self) -> str:
        return _postal_codes()[squeezed(self.state)]


def find_places(text: str) -> Iterator[Place]:
    """In one line. Without a ZIP code, the state must follow a comma and end its phrase."""
    for match in _state().finditer(text):
        state, has_zip = match["state"], bool(match["zip"])
        if not is_state(state):
            continue
        stands_out = match["comma"] and not re.match(r" ?[\w&/-]", text[match.end() :])
        if (has_zip or stands_out or squeezed(state) == "dc") and (town := _town(text[: match.start()])):
            yield Place(town, state, text.rindex(town, 0, match.start()), match.end(), has_zip)


def is_state(text: str) -> bool:
    """By its name or any abbreviation."""
    return squeezed(text) in _postal_codes()


def read_place(text: str) -> str | None:
    """The town and state of an address, or else the text itself if it could be a town."""
    line = ", ".join(" ".join(line.split()).strip(",") for line in text[:1000].splitlines() if line.strip())
    if places := list(find_places(line)):
        return max(places, key=lambda place: place.has_zip).text
    line = line.strip(" :;[]")
    return line if line[:1].isupper() and len(line.split()) <= _MOST_WORDS and not re.search(r"[\d/]", line) else None


def _town(before: str) -> str:
    """The capitalised words before the state, back to the end of a street's or a body's name."""
    town: list[str] = []
    for word in reversed(before.split(" ")[-_MOST_WORDS - 1 :]):
        plain = folded(word)
        if plain in ("of", "for", "and", "the"):
            del town[:1]
            break
        names_a_body = plain in vocabulary("body_words") and plain not in _IN_A_TOWN and (town or plain != "station")
        if names_a_body or _BEFORE_A_TOWN.fullmatch(word) or not _TOWN_WORD.fullmatch(word):
            break
        if plain in _IN_A_TOWN and not _is_part_of_town(plain, town):
            break
        town.insert(0, word)
    return " ".join(town) if 0 < len(town) <= _MOST_WORDS and len(town[-1]) > 2 else ""


def _is_part_of_town(word: str, following: list[str]) -> bool:
    if not following:
        return word == "college"
    return folded(following[0]) in ("park", "station", "city", "triangle")


@cache
def _postal_codes() -> dict[str, str]:
    states = (entry.split(" = ") for entry in entries("state_abbreviations"))
    return {squeezed(form): forms[1] for forms in states for form in forms}


@cache
def _state() -> re.Pattern[str]:
    forms = {form for entry in entries("state_abbreviations") for form in entry.split(" = ") if not form.isupper()}
    spelled = (re.escape(form).replace(r"\.", r"\. ?").removesuffix(" ?") for form in sorted(forms, key=len)[::-1])
    return re.compile(
        rf"(?:(?P<comma>,) ?| )(?=[A-Z])(?P<state>(?i:{'|'.join(spelled)})|[A-Z]{{2}}|[A-Z]\. ?[A-Z]\.?)(?![^\W\d])"
        r"(?P<zip>[,.]? ?\d{5}(?: ?[–-] ?\d{4})?\b)?"
    )
