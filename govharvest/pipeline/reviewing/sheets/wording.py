"""Decisions, reasons and kinds of record as people write them in a cell."""

from engine.metadata.vocabulary import folded
from govharvest.errors import WrongCall
from govharvest.pipeline.reviewing.choices import REASONS, RECORD_KINDS
from govharvest.pipeline.reviewing.typed import as_typed, values_of

_DECISIONS = {
    **dict.fromkeys(("accepted", "accept", "a", "yes", "y"), "accepted"),
    **dict.fromkeys(("rejected", "reject", "r", "no", "n"), "rejected"),
    **dict.fromkeys(("catalogued", "cataloged", "already catalogued", "already cataloged", "c"), "catalogued"),
    **dict.fromkeys(("unreviewed", "open", "reopen", "u"), ""),
    "covered": "covered",
}
_REASONS = {
    **{folded(spelling.replace("-", " ")): code for code, words in REASONS.items() for spelling in (code, words)},
    **dict.fromkeys(("dup", "dupe", "a duplicate"), "duplicate"),
    **dict.fromkeys(("draft", "a draft", "superceded"), "superseded"),
    "non federal": "not-federal",
    "unwanted": "not-wanted",
}


def is_decision(cell: str) -> bool:
    return _plain(cell) in _DECISIONS


def spelled(column: str, cell: str) -> str:
    """As a new sheet would have it. A reason that is none of ours stays as it is. Raises WrongCall."""
    if not cell or column == "note":
        return cell
    if column == "reason":
        return _REASONS.get(_plain(cell), cell)
    if column == "decision":
        if not is_decision(cell):
            raise WrongCall(f'"{cell[:80]}" is no decision; write accepted, rejected, catalogued or unreviewed.')
        return _DECISIONS[_plain(cell)]
    if column == "record_as":
        return _plain(cell) if _plain(cell) in RECORD_KINDS else cell
    return as_typed(values_of({column: cell})[column])


def _plain(cell: str) -> str:
    return folded(cell.replace("-", " ").replace("_", " "))
