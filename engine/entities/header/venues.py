"""The journal or the proceedings that a paper is in."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.metadata.articles.issues import JOURNAL, MEETING, NUMBERING, source_lines
from engine.metadata.articles.wording import is_article_type
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.model import Metadata
from engine.metadata.values.dates import YEAR, without_dates
from engine.metadata.values.number_shapes import is_just_a_number
from engine.metadata.vocabulary import squeezed, words

_TAGS = ("citation_journal_title", "citation_conference_title", "prism.publicationname", "citation_inbook_title")
_PROCEEDINGS = re.compile(
    r"(?:Proceedings|PROCEEDINGS|Findings) (?:of|OF) .{4,200}?(?=,? (?:pages|pp\.|[Vv]ol)|, | \d+:|\.(?: |$)|$)"
)
_GIVEN_AT = re.compile(
    r"(?i)\b(?:presented at|to appear in|published (?:as a \w+ paper at|in)|accepted (?:at|for publication in)):? "
    r"(?:the )?(?P<name>[^,;]{4,150})"
)
_LEAD = re.compile(
    rf"^.*(?:et al\b[.,:/ ]*(?:\({YEAR}\))?|\w / |\({YEAR}\)[.,]? (?=[A-Z])"
    rf"|(?i:citation|cite (?:this \w+)?(?: ?as)?):)[ .,]*|^\d{{1,5}} "
)
_NAME_END = re.compile(r"[ ,.;:|(•·–-]*(?:\b(?i:vol(?:ume)?|doi|issn|no)\b|www\.|https?:|(?<![\w-])\d|\|)")
_BEFORE_AN_ADDRESS = re.compile(r"([^|]{4,80}?) \| (?:www\.|https?:|(?i:doi))")
_NO_NAME = re.compile(
    r"(?i)\b(?:page|received|accepted|published|copyright|download\w*|article id|table|figure|licen\w+|available)\b"
    r"|[©@=|·]|://"
)
_MOST_WORDS = 16


def find_venue(layout: Layout, sheet: Sheet, metadata: Metadata) -> str | None:
    """The name that most of the lines which may hold it agree on."""
    if tagged := layout.document.embedded(*_TAGS):
        return tagged[:LONGEST_LINE]
    votes: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    title = squeezed(f"{metadata.title}{metadata.subtitle or ''}")
    families = {word for name in metadata.authors for word in words(name)[-1:]}
    for weight, name in _candidates(layout, sheet, metadata):
        name = _without_type(name.strip(" ,;:|–-"))
        key = squeezed(name)
        if _is_a_name(name) and key not in title and families.isdisjoint(words(name)[-1:]):
            votes[key] += weight if key not in spellings else 1
            if spellings.setdefault(key, name).isupper():
                spellings[key] = name
    return next((spellings[key] for key, count in votes.most_common(1) if count >= 2), None)


def _candidates(layout: Layout, sheet: Sheet, metadata: Metadata) -> Iterator[tuple[int, str]]:
    subject = (layout.document.embedded("subject") or "")[:LONGEST_LINE]
    if NUMBERING.search(subject) or "doi:" in subject:
        yield 4, _before_the_numbers(subject)
    lines = source_lines(layout, sheet)
    wrapped = " ".join(spot.text for spot in lines if spot.text != spot.line.text)
    for spot in lines:
        if spot.text == spot.line.text and spot.text in wrapped:  # a part of a longer citation
            continue
        text = _after_the_title(spot.text, metadata)
        if proceedings := _PROCEEDINGS.search(text):
            yield 6, proceedings[0]
        elif given := _GIVEN_AT.search(text):
            yield 3, given["name"].rstrip(".")
        elif addressed := _BEFORE_AN_ADDRESS.match(text):
            yield 4, addressed[1]
        elif NUMBERING.search(text) or re.search(r"(?i) doi:? ?10\.", text):
            name = _before_the_numbers(text)
            yield (4, name) if name else (3, _line_above(lines, spot))
        elif MEETING.search(text) or JOURNAL.match(text):
            yield 2, text.partition(", ")[0]
    title = metadata.evidence.get("title")
    top = title.box[1] if title and title.box else 0
    for spot in sheet.spots:
        if spot.box[3] < top and (JOURNAL.match(spot.text) or spot.text == subject):
            yield 3, _before_the_numbers(spot.text)
        elif spot.box[3] < top and metadata.doi and spot.line.size > 1.3 * layout.body_size and "." not in spot.text:
            yield 2, spot.text  # a masthead


def _after_the_title(text: str, metadata: Metadata) -> str:
    """A citation names the journal after the authors and the title."""
    ending = re.findall(r"\w+", metadata.subtitle or metadata.title or "")[-2:]
    found = list(re.finditer(r"(?i)" + r"\W{0,3}".join(ending) + r"[.?!,”\"]+ ?", text)) if ending else []
    if found:
        return text[found[-1].end() :]
    families = "|".join(re.escape(name.split()[-1]) for name in metadata.authors[:3])
    return re.sub(rf"^(?:(?:{families})(?:,| and| &)?\.? ){{1,3}}(?!et al)", "", text) if families else text


def _before_the_numbers(text: str) -> str:
    text = _LEAD.sub("", text)
    end = _NAME_END.search(text)
    name = text[: end.start()] if end else text
    return name + "." * (". " in name and text[len(name) :].startswith("."))  # the last of its abbreviations


def _line_above(lines: list[Spot], spot: Spot) -> str:
    above = (each.text for each in lines if each.page is spot.page and is_below(each, spot, 0.6))
    return _before_the_numbers(next(above, ""))


def _without_type(name: str) -> str:
    """A masthead in capitals may go on with the kind of article."""
    parts = name.split()
    typed = (at for at in range(1, len(parts) - 1) if name.isupper() and is_article_type(" ".join(parts[at:])))
    return " ".join(parts[: next(typed, len(parts))])


def _is_a_name(name: str) -> bool:
    parts = name.split()
    if not 0 < len(parts) <= _MOST_WORDS or _NO_NAME.search(name) or is_article_type(name) or is_just_a_number(name):
        return False
    common = sum(part.islower() and len(part) > 4 for part in parts)
    return common <= len(parts) / 3 and not name.islower() and sum(map(str.isalpha, without_dates(f"{name} 2000"))) > 2
