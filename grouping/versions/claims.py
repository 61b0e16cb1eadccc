"""What a document says of itself that bears on which version it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.metadata.model import Metadata
from engine.metadata.values.dates import find_dates, read_date
from engine.metadata.vocabulary import folded
from engine.reading.document import PAGES_AT_EACH_END, Document
from grouping.versions.supersession import Supersession, is_withdrawal_notice, supersessions_of

FINAL = 9  # a stage after every draft

_COVER_LINES, _LONGEST_COVER_LINE, _COVER_WORDS = 30, 70, 80
_MOST_LINES = 400
_MOST_DATES = 20
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_COUNT = r"[ .:#]*(\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?|(?<= )(?-i:[A-Z]))(?![\w/-]|\.\d)"
MARKS = {
    "version": re.compile(rf"\b(?:versi[oó]n|ver\.|release|v(?=\.? ?\d+\.\d)|v(?=\d+\b)){_COUNT}", re.IGNORECASE),
    "edition": re.compile(
        rf"\b({'|'.join(_ORDINALS)}|\d\d?(?=st|nd|rd|th)|\d{{4}})\w{{0,2}} (?:revised )?edition", re.I
    ),
    "revision": re.compile(rf"\brev(?:ision|isión)?{_COUNT}", re.IGNORECASE),
    "change": re.compile(rf"\b(?:change|chg|amendment|update)(?: notice| no)?(?![ .:#]*\d{{4}}){_COUNT}", re.I),
}
# In a title, as in "Solver Manual: 13.4".
BARE_VERSION = re.compile(
    r"(?<!part )(?<!chapter )(?<!section )(?<!task )(?<!volume )"
    r"(?<![\w.-])((?:\d\d?|20\d\d)(?:\.\d\d?){1,2})(?![\w.%-])",
    re.IGNORECASE,
)
_DRAFT = re.compile(
    r"\b(?:(initial|first|second|third|2nd|3rd|final|revised) (?:public |review )?)?(?:draft|borrador)\b", re.IGNORECASE
)
_STAGES = {"second": 2, "2nd": 2, "revised": 2, "third": 3, "3rd": 3, "final": 4}
_REVISED = re.compile(
    r"\b(?:updated?s?|revis(?:ed|ion)|rev|amended|reissued|corrected|errata|chg|change \d|(?:actualiz|revis)ad[oa])\b",
    re.IGNORECASE,
)
_ERRATA = re.compile(r"\W*(?:errata|erratum|corrigend(?:a|um)|corrected (?:copy|version))\b[^.]{0,40}$", re.IGNORECASE)
_FILE_DATES = ("creationdate", "created", "moddate", "modified", "article:modified_time", "dcterms.modified")


@dataclass(frozen=True, slots=True)
class Claims:
    """It is stored, so a new field needs a default. Dates are ISO 8601, as far as they are printed."""

    title: str = ""
    subtitle: str = ""
    numbers: tuple[str, ...] = ()
    language: str | None = None
    cover: str = ""  # the first words, in which a title that was misread can still be found
    marks: dict[str, tuple[int, ...]] = field(default_factory=dict)  # by the keys of MARKS
    stage: int = FINAL
    errata: bool = False
    dated: str = ""  # of its issue, or of the latest update that its cover names
    mentions: tuple[str, ...] = ()  # the latest days named in its front, such as those of a revision history
    file_dates: tuple[str, ...] = ()  # when the file was made and changed, by its own properties
    supersessions: tuple[Supersession, ...] = ()

    @property
    def statement(self) -> str | None:
        marks = (f"{kind} {'.'.join(map(str, count))}" for kind, count in self.marks.items())
        said = (*self.numbers[:1], *marks, "draft" * (self.stage < FINAL), self.dated, "with errata" * self.errata)
        return ", ".join(each for each in said if each and not self._is_in_number(each)) or None

    def dated_like(self, other: "Claims") -> tuple[str, str]:
        """Both dates, as far as both are printed."""
        printed = min(len(self.dated), len(other.dated))
        return self.dated[:printed], other.dated[:printed]

    def _is_in_number(self, words: str) -> bool:
        return any(words != number and words in number.lower() for number in self.numbers[:1])


def claims_of(document: Document, metadata: Metadata) -> Claims:
    own = [page for page in document.pages if page.number <= PAGES_AT_EACH_END and not is_withdrawal_notice(page)]
    front = [line.text for page in own for line in page.lines[:_MOST_LINES]]
    first = next(([line.text for line in page.lines if not line.text.isdigit()] for page in own if page.lines), [])
    displayed = [line for line in first[:_COVER_LINES] if len(line) <= _LONGEST_COVER_LINE and not _is_prose(line)]
    named = [text for text in (metadata.edition, metadata.title, metadata.subtitle) if text]
    days = {date.iso for line in front for date in find_dates(line[:400]) if date.day}
    return Claims(
        metadata.title or "",
        metadata.subtitle or "",
        metadata.report_numbers,
        metadata.language,
        cover=" ".join(folded(" ".join(first[:_COVER_LINES])[:2000]).split()[:_COVER_WORDS]),
        marks=_marks([*named, *displayed], " ".join(named)),
        stage=_stage([*named, *displayed, *document.watermarks]),
        errata=any(_ERRATA.match(line) for line in front),
        dated=max([metadata.issued or str(metadata.year or ""), *_updates(displayed)]),
        mentions=tuple(sorted(days)[-_MOST_DATES:]),
        file_dates=tuple(re.sub(r"\D", "", found)[:14] for name in _FILE_DATES if (found := document.embedded(name))),
        supersessions=supersessions_of(document),
    )


def _is_prose(line: str) -> bool:
    """Or the citation of another version."""
    is_citation = re.search(r"(?i)super[sc]ed|cancel|replaces|http", line)
    return bool(is_citation) or sum(word.islower() for word in line.split()) > 4


def _marks(lines: Sequence[str], title: str) -> dict[str, tuple[int, ...]]:
    marks = {}
    for kind, pattern in MARKS.items():
        if counts := [_count(match[1].lower()) for line in lines for match in pattern.finditer(line)]:
            marks[kind] = max(counts) if kind == "change" else counts[0]  # a cover lists every change so far
    if not marks and (bare := BARE_VERSION.search(title)):
        marks["version"] = _count(bare[1])
    return marks


def _count(printed: str) -> tuple[int, ...]:
    if printed in _ORDINALS:
        return (_ORDINALS.index(printed) + 1,)
    count = [int(each) if each.isdigit() else ord(each) - ord("`") for each in re.findall(r"\d+|[a-z]", printed)]
    while count[1:] and not count[-1]:
        count.pop()
    return tuple(count)


def _stage(lines: Sequence[str]) -> int:
    found = [_STAGES.get((match[1] or "").lower(), 1) for line in lines for match in _DRAFT.finditer(line)]
    return max(found, default=FINAL)


def _updates(lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        if (label := _REVISED.search(line)) and (date := read_date(line[label.end() :])) and date.month:
            yield date.iso
