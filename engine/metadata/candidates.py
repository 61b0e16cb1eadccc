"""Post hoc choice: every proposer offers what it finds, each offer is scored, and the best wins."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from engine.metadata.model import Evidence

T = TypeVar("T")

SURE = 0.75  # a score at which a person need not look


@dataclass(frozen=True, slots=True)
class Candidate(Generic[T]):
    value: T
    score: float  # about 1 for a value that is plainly printed where it belongs
    evidence: Evidence


def best(candidates: Iterable[Candidate[T]]) -> Candidate[T] | None:
    """Of equals, the first."""
    return max(candidates, key=lambda candidate: candidate.score, default=None)
