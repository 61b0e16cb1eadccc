"""The date of a thesis."""

import re
from collections.abc import Sequence

from engine.metadata.theses.lines import Cue, Finding
from engine.metadata.theses.roles import Role
from engine.metadata.values.dates import find_dates

_OF_THE_THESIS = re.compile(r"conferred|submitted|awarded|presentad[ao]|sometid[ao]", re.IGNORECASE)
_OF_SOMETHING_ELSE = re.compile(r"\bborn\b|librar|received|reprint|digiti[sz]ed|microf|\d{4}-(?!\d)", re.IGNORECASE)
_STAMPED = re.compile(r"[A-Z]{3} \d\d? \d{4}")


def find_date(cues: Sequence[Cue]) -> Finding[str] | None:
    """That of submission or conferral, then one that stands alone, then the copyright's."""
    found = [
        Finding(date.text, [cue], _strength(cue))
        for cue in cues
        if not _OF_SOMETHING_ELSE.search(cue.mended)
        for date in find_dates(re.sub(r"\.{2,}", " ", cue.mended))
    ]
    return max(found, key=lambda finding: finding.strength, default=None)


def _strength(cue: Cue) -> float:
    if _OF_THE_THESIS.search(cue.mended):
        return 2.1
    if _STAMPED.fullmatch(cue.mended):
        return 0.6
    if cue.role is Role.COPYRIGHT:
        return 1.5
    return 2.0 if cue.role is Role.DATE else 1.7 if cue.confidence > 0.7 else 0.8
