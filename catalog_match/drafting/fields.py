"""What the areas of a record share: making a field, and bracketing what the publication does not state."""

import re

from pymarc import Field, Indicators, Subfield

from catalog_match.fitting import clean, shortened
from catalog_match.transcription import bare
from engine.metadata.model import BY_HAND, Metadata

OUTSIDE_THE_PUBLICATION = ("file properties", "link", "agency")
LABEL_BYTES = 500
_NOT_OF_A_NAME = re.compile(r"^(?:The|THE) | \([A-Z][A-Za-z]?[A-Z]{1,8}\)$")  # an article, an abbreviation
_PHRASE_BYTES = 3000  # three of them, with their punctuation, fit one field


def field(tag: str, indicators: str, *parts: tuple[str, str]) -> Field:
    """Empty subfields are left out."""
    return Field(tag, Indicators(*indicators), [Subfield(code, value) for code, value in parts if value])


def phrase(text: str | None) -> str:
    return bare(shortened(clean(text), _PHRASE_BYTES))


def phrases(texts: tuple[str, ...]) -> list[str]:
    return list(filter(None, dict.fromkeys(map(phrase, texts))))


def bare_name(body: str) -> str:
    return _NOT_OF_A_NAME.sub("", body)


def source_of(metadata: Metadata, name: str) -> str | None:
    return evidence.source if (evidence := metadata.evidence.get(name)) else None


def is_typed(metadata: Metadata, name: str) -> bool:
    """A person has corrected it."""
    return (evidence := metadata.evidence.get(name)) is not None and evidence.method == BY_HAND


def year_of(metadata: Metadata) -> int | None:
    return metadata.year if metadata.year and 1000 <= metadata.year <= 9999 else None


def as_found(text: str, metadata: Metadata, name: str) -> str:
    """In brackets if it was taken from outside the publication."""
    return f"[{text}]" if text and source_of(metadata, name) in OUTSIDE_THE_PUBLICATION else text
