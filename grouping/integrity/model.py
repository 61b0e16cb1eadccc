"""What the integrity tests find. It is stored, so a new field needs a default."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    passed: bool
    sentence: str
    judged: bool = True  # False if the files do not allow the test, which then counts as passed


@dataclass(frozen=True, slots=True)
class Step:
    tests: tuple[Check, ...]
    suspicious: bool
    reasons: tuple[str, ...]  # empty unless it is suspicious
