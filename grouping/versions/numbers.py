"""A report number taken apart, so that "DOE O 243.1", "DOE Order 243.1A" and "243.1A Chg 2" can be compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

_MARK = re.compile(
    r"(?:(?<=\d)|(?<=\d[a-z])|(?<![a-z]))(?:(?P<revision>revision|rev|r|version|ver|v)"
    r"|(?:(?:admin|ltd|min) ?)?(?:change|chg|update|upd|amendment|amdt))[ .-]*(?P<count>\d{1,2})(?!\d)"
)
_UNCOUNTED = re.compile(r"(?<![a-z])(?:draft|final|revised|rev(?:ision)?(?:[ .]+[a-z])?|[if2-4]pd|errata)(?![a-z])")
_STEPPED = re.compile(r"(?P<root>.*?\d)(?:-(?P<dashed>[1-9]|1[0-2]))?(?:-?(?P<letter>[a-z]))?")
_IDLE_WORDS = ("no", "number", "pub")


@dataclass(frozen=True, slots=True)
class Number:
    series: str  # in initials, so that "Special Publication" is "SP"
    code: str  # without the marks that say "revision" or "change"
    root: str  # also without a last letter or "-2", which is a revision in one series and another work in the next
    step: tuple[int, int]  # what that "-2" and that letter count
    revision: int
    change: int

    def in_series_with(self, other: "Number") -> bool:
        return self.series.endswith(other.series) or other.series.endswith(self.series)

    def names_the_work_of(self, other: "Number") -> bool:
        return self.code == other.code and self.in_series_with(other)

    def is_akin_to(self, other: "Number") -> bool:
        """A series that counts revisions in words does not also count them in letters."""
        is_lettered_apart = self.step[1] != other.step[1] and (self.revision or other.revision)
        return self.root == other.root and self.in_series_with(other) and not is_lettered_apart

    def steps_to(self, other: "Number") -> tuple[int, ...]:
        """The places in `step` at which an akin number differs."""
        return tuple(place for place in (0, 1) if self.is_akin_to(other) and self.step[place] != other.step[place])

    @property
    def rank(self) -> tuple[int, ...]:
        return *self.step, self.revision, self.change

    def is_just(self, other: "Number") -> bool:
        return self.names_the_work_of(other) and self.rank == other.rank


@lru_cache(maxsize=4096)
def read_number(printed: str) -> Number | None:
    text = re.sub("[–—‐−]", "-", printed)
    if not (digit := re.search(r"\d", text)):
        return None
    words = (word for word in re.findall("[A-Za-z]+", text[: digit.start()]) if word.lower() not in _IDLE_WORDS)
    series = "".join(word if word.isupper() and len(word) <= 6 else word[0] for word in words).lower()
    rest = text[digit.start() :].lower()
    counts = {bool(mark["revision"]): int(mark["count"]) for mark in _MARK.finditer(rest)}
    code = _UNCOUNTED.sub("", _MARK.sub("", rest)).strip(" ,.-/()")
    root, step = _root_and_step(code)
    return Number(series, _squeezed(code), _squeezed(root), step, counts.get(True, 0), counts.get(False, 0))


def _root_and_step(code: str) -> tuple[str, tuple[int, int]]:
    match = _STEPPED.fullmatch(code)
    if match is None or (match["dashed"] and re.search(r"(?<!\d)(?:19|20)\d\d$", match["root"])):
        return code, (0, 0)  # "2021-3" is the third of its year
    return match["root"], (int(match["dashed"] or 0), ord(match["letter"] or "`") - ord("`"))


def _squeezed(code: str) -> str:
    """Dashes come and go, but "1.12" is not "11.2"."""
    return re.sub(r"[^a-z\d.]", "", code)
