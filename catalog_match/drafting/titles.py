"""The title statement and the other forms of the title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pymarc import Field
from rapidfuzz import fuzz

from catalog_match.drafting.casing import sentence_case
from catalog_match.drafting.fields import as_found, field, is_typed, phrase, source_of
from catalog_match.drafting.issues import without_issue
from catalog_match.drafting.model import Candidate
from catalog_match.keys.languages import marc_language
from catalog_match.keys.words import ARTICLES, STOP_WORDS, word_set, words
from catalog_match.transcription import (
    bare,
    in_a_list,
    non_filing_characters,
    with_close_initials,
    with_final_period,
    with_straight_quotes,
    without_period,
)
from engine.metadata.model import Metadata
from engine.metadata.names import heading_parts
from engine.metadata.vocabulary import squeezed

_MAX_NAMES_IN_245 = 10
_NUMBER = r"(?:\d{1,2}|[IVX]{1,5}|(?i:one|two|three|four|five|six|seven|eight|nine|ten))"
_VOLUME = rf"(?i:volumen?|vol\.|tomo) (?:{_NUMBER}|[A-H])"
_LESSER = rf"(?i:parte?|book|chapter|cap[ií]tulo) {_NUMBER}|(?i:appendix|ap[eé]ndice) (?:{_NUMBER}|[A-Z])"
_MARK = r" ?[,.:;–—] ?| - |--"
# "Medicare Part 2" and "10 CFR Part 20" name no part, so all but a volume need a mark or a new line before them.
_PART = re.compile(
    rf"(?:(?:^|{_MARK})(?=\w)|(?<!\bof)(?<!\bto)(?<!\bin)(?<!\bfor)(?<!\band) (?={_VOLUME}))"
    rf"(?P<number>{_VOLUME}|{_LESSER})(?![,.:]?\d|\W{{1,3}}(?i:no\b|number|issue))"
    rf"(?:$|(?:(?:{_MARK})+| (?=[A-Z]))(?P<name>.*))"
)
_DEPENDENT = STOP_WORDS | word_set(
    "report reports hearing hearings final interim draft annual summary executive proceedings fiscal fy version "
    "edition revision update volume part phase how what why being including before under using this fact guide "
    "background overview issues frequently agreement"
)
_OPENING_VERB = re.compile(r"^(?:(?:[A-Z][a-z]+ed|Written) (?=(?i:by|for|under|in)\b)|By )")
_LONGEST_LEAD_IN = 4  # words of a title that only leads in to its subtitle
_LIKENESS = range(60, 90)  # of a link that gives the title in other words
_LINK_NOISE = re.compile(r"(?i)\s*[(\[][^()\[\]]*\b(?:pdf|[km]b|pp|pages)\b[^()\[\]]*[)\]]")


@dataclass(frozen=True, slots=True)
class Title:
    proper: str
    subtitle: str = ""
    number: str = ""  # of the part that it names, such as "Volume 2"
    name: str = ""  # of that part
    part_is_last: bool = True  # the subtitle is that of the whole, and stands before the part

    @property
    def is_of_a_volume(self) -> bool:
        return bool(re.fullmatch(_VOLUME, self.number))

    @property
    def subfields(self) -> list[tuple[str, str]]:
        subtitle, part = [("b", self.subtitle)], [("n", self.number), ("p", self.name)]
        return [("a", self.proper), *(subtitle + part if self.part_is_last else part + subtitle)]


def title_of(candidate: Candidate) -> Title:
    """Its `proper` is empty if the publication has none."""
    printed = (without_period(phrase(each)) for each in (candidate.metadata.title, candidate.metadata.subtitle))
    proper, subtitle, *_ = [*(with_straight_quotes(each) for each in printed if each), "", ""]
    if candidate.is_serial:
        proper, subtitle = without_issue(proper) or proper, without_issue(subtitle)
    title = _parted(proper, subtitle)
    if candidate.volumes:  # the record is of the set, whichever volume the title was read from
        title = Title(title.proper, title.subtitle * title.part_is_last)
    # With no text to go by, the capitals stay, as those that a person has typed must.
    text, under = ("" if is_typed(candidate.metadata, name) else candidate.text for name in ("title", "subtitle"))
    cased = (sentence_case(each, text) for each in (title.proper, title.name))
    return Title(next(cased), _subtitle(title.subtitle, under), title.number, next(cased), title.part_is_last)


def _parted(proper: str, subtitle: str) -> Title:
    if (found := _PART.search(proper)) and found.start() and (common := bare(proper[: found.start()])):
        name = found["name"] or ""
        title = Title(common, subtitle, _capitalised(found["number"]), _capitalised(name), part_is_last=False)
        return title if name else replace(title, subtitle="", name=_capitalised(subtitle))
    if found := _PART.search(subtitle):
        number, name = _capitalised(found["number"]), _capitalised(found["name"] or "")
        return Title(proper, bare(subtitle[: found.start()]), number, name)
    return Title(proper, subtitle)


def _subtitle(subtitle: str, text: str) -> str:
    """Its first word is no more entitled to a capital than any other, so it is judged as if it came second."""
    first, _, rest = subtitle.partition(" ")
    if first in ("A", "An", "The") and rest[:1].isalnum() and rest[1:2].isalpha():
        return f"{first.lower()} {sentence_case(f'On {rest}', text)[3:]}"
    return sentence_case(f"On {subtitle}", text)[3:]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def title_field(candidate: Candidate, title: Title, names: list[str]) -> Field:
    metadata = candidate.metadata
    parts = title.subfields if title.proper else [("a", _devised_title(metadata))]
    responsibility = "" if candidate.is_serial else _responsibility(metadata, names)
    return title_statement([*parts, ("c", responsibility)], bool(names), marc_language(metadata.language))


def title_statement(parts: list[tuple[str, str]], has_main_entry: bool, language: str | None) -> Field:
    """A 245, in which each mark of ISBD closes the subfield before the one that it announces."""
    marked: list[tuple[str, str]] = []
    for code, text in ((code, text) for code, text in parts if code == "a" or text.strip(" .,:;/=")):
        if marked:
            marked[-1] = (marked[-1][0], _announcing(code, *marked[-1]))
        marked.append((code, text))
    marked[-1] = (marked[-1][0], with_final_period(bare(marked[-1][1])))
    marked = [(code, with_close_initials(text) if code == "c" else text) for code, text in marked]
    return field("245", f"{has_main_entry:d}{non_filing_characters(marked[0][1], language)}", *marked)


def _announcing(following: str, code: str, text: str) -> str:
    if following == "b":
        return text if text.endswith((" =", " ;")) else f"{bare(text)} :"
    if following == "c":
        return f"{bare(text)} /"
    if following == "p" and code == "n":
        return f"{bare(text)},"
    return with_final_period(bare(re.sub(r"(?:^|[ ,:;/=]+)\.$", "", text)) or "...")


def _devised_title(metadata: Metadata) -> str:
    number = next(filter(None, map(phrase, metadata.report_numbers)), None)
    return f"[Publication {number}]" if number else "[Untitled publication]"


def _responsibility(metadata: Metadata, names: list[str]) -> str:
    """As printed, after the authors if it credits someone else."""
    listed = in_a_list(names) if len(names) <= _MAX_NAMES_IN_245 else f"{names[0]} [and {len(names) - 1} others]"
    authors, printed = as_found(listed, metadata, "authors"), phrase(metadata.responsibility)
    printed = _OPENING_VERB.sub(lambda found: found[0].lower(), printed)
    credited = [squeezed(heading_parts(name).family) in squeezed(printed) for name in names] if printed else []
    if any(credited):
        return printed if all(credited) else authors
    return " ; ".join(filter(None, (authors, printed)))


def variant_titles(candidate: Candidate, title: Title) -> Iterator[Field]:
    """A 246 has no non-filing indicator, so it loses its article."""
    language = marc_language(candidate.metadata.language)
    subtitle = title.subtitle.partition(" : ")[0]
    spelt_out = title.proper.replace(" & ", " and ") if "&" in title.proper.split()[:5] else ""
    for indicators, label, text in (
        ("30", "", title.name if _stands_alone(title.name, 2) else ""),
        ("30", "", subtitle if _leads_in(title.proper, subtitle) else ""),
        ("3 ", "", spelt_out if language in (None, "eng") else ""),
        ("1 ", "Title on web page:", _title_in_a_link(candidate, title)),
    ):
        if filed := text[len(text[: non_filing_characters(text, language)].rstrip("\"'([")) :]:
            yield field("246", indicators, ("i", label), ("a", _capitalised(filed)))


def _leads_in(proper: str, subtitle: str) -> bool:
    return len(proper.split()) <= _LONGEST_LEAD_IN and _stands_alone(subtitle, 3)


def _stands_alone(text: str, least_words: int) -> bool:
    found = words(text.removeprefix("the ").removeprefix("The "))
    telling = [word for word in found if word.isalpha() and word not in _DEPENDENT]
    return len(telling) >= least_words and found[0] == telling[0] and not re.search(r"\d{4}\b.*\d{4}", text)


def _title_in_a_link(candidate: Candidate, title: Title) -> str:
    if candidate.is_serial or source_of(candidate.metadata, "title") == "link":
        return ""
    proper, whole = (_compared(each) for each in (title.proper, " ".join(text for _, text in title.subfields)))
    for text in candidate.link_texts:
        text = without_period(phrase(with_straight_quotes(_LINK_NOISE.sub("", text[:500]))))
        theirs = _compared(text)
        differs = text.count(" ") >= 2 and theirs not in whole and proper not in theirs
        if differs and int(max(fuzz.ratio(theirs, proper), fuzz.ratio(theirs, whole))) in _LIKENESS:
            return text
    return ""


def _compared(text: str) -> str:
    return " ".join(word for word in words(text) if word not in ARTICLES)
