"""One rule: when it fires, and what that counts for."""

import re
from dataclasses import dataclass

from engine.errors import TryAgain
from scope_rules.language.conditions import Facts
from scope_rules.language.rules import WeightedRule

SIGNS = ("publication", "part", "federal", "special", "catalog-only", "doubt")
IN_THE_TOTAL = SIGNS[:3]
TIMED_OUT = "a pattern of the scope rule"  # how the reason for such a failure begins


@dataclass(frozen=True, slots=True)
class Rule(WeightedRule):
    sign_of: str = "publication"
    kind: str | None = None
    cause: str | None = None
    issuer: str | None = None
    conceal: bool = False  # what it finds is private, so the digits are kept out of the evidence

    def found(self, facts: Facts) -> str | None:
        """Its evidence, as it may be shown. Raises TryAgain."""
        try:
            found = self.evidence(facts)
        except TimeoutError as error:
            raise TryAgain(f"{TIMED_OUT} {self.id!r} ran out of time ({self.place})") from error
        return re.sub(r"\d", "#", found) if found and self.conceal else found
