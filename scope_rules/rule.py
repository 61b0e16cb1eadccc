"""One rule: when it fires, and what that counts for."""

import re
from dataclasses import dataclass, field

from engine.errors import TryAgain
from scope_rules.language.conditions import AllOf, Condition, Facts, NoneOf

SIGNS = ("publication", "part", "federal", "special", "catalog-only", "doubt")
IN_THE_TOTAL = SIGNS[:3]
TIMED_OUT = "a pattern of the scope rule"  # how the reason for such a failure begins
_MOST_EVIDENCE = 6


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    means: str
    when: Condition
    weight: float = 0
    unless: tuple[Condition, ...] = ()
    sign_of: str = "publication"
    veto: bool = False
    kind: str | None = None
    cause: str | None = None
    issuer: str | None = None
    conceal: bool = False  # what it finds is private, so the digits are kept out of the evidence
    enabled: bool = True
    place: str = field(default="", repr=False, compare=False)  # the file and line that last set its conditions

    @property
    def condition(self) -> Condition:
        return AllOf((self.when, NoneOf(self.unless)))

    def found(self, facts: Facts) -> str | None:
        """The words or values that fire it, which may be none; None if it does not fire. Raises TryAgain."""
        try:
            evidence = self.condition.find(facts)
        except TimeoutError as error:
            raise TryAgain(f"{TIMED_OUT} {self.id!r} ran out of time ({self.place})") from error
        if evidence is None:
            return None
        found = ", ".join(evidence[:_MOST_EVIDENCE])
        return re.sub(r"\d", "#", found) if self.conceal else found
