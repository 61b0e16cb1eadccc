"""What the rules say of one file, and why."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reason:
    rule: str  # its id
    weight: float
    text: str  # what the rule means
    found: str  # the words or value that fired it


@dataclass(frozen=True, slots=True)
class Decision:
    scope: str  # "in", "part", "out" or "special"
    kind: str | None  # such as "report", "landing page" or "navigation"
    score: float  # 0 to 1, that it is a publication or a part of one; it ranks files, and is no probability
    sure: bool  # it needs no person's look
    reasons: tuple[Reason, ...]  # every rule that fired: the weightiest of those that bear the decision out is first
