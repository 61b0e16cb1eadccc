"""The links to a publication's other editions and languages."""

from collections.abc import Iterator

from pymarc import Field

from catalog_match.drafting.fields import field, phrase
from catalog_match.drafting.model import Candidate
from catalog_match.transcription import with_period


def other_editions(candidate: Candidate) -> Iterator[Field]:
    """In a serial's record, what is true of one issue has no place."""
    for each in () if candidate.is_serial else candidate.editions:
        if title := phrase(each.title):
            edition = phrase(each.edition)
            cited = ("t", with_period(title)), ("b", edition and with_period(edition)), ("d", str(each.year or ""))
            yield field("775", "08", ("i", f"{each.relationship}:"), *cited, ("o", each.id))
