"""What the rules say of one file, and why."""

from dataclasses import dataclass

SCOPES = ("in", "part", "out", "special")
ACCEPTED = ("in", "part")
REJECTING = ("publication", "federal")  # the signs whose veto puts a file out


@dataclass(frozen=True, slots=True)
class Reason:
    rule: str  # its id; in round brackets where the reason follows from other rules
    weight: float
    text: str  # what the rule means
    found: str  # the words or value that fired it
    sign_of: str = "publication"
    veto: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    scope: str
    kind: str | None  # such as "report", "landing page" or "navigation"
    score: float  # the chance that it is a publication or a part of one
    sure: bool  # it needs no person's look
    reasons: tuple[Reason, ...]  # every rule that fired: the weightiest of those that bear the decision out is first
    cause: str | None = None  # why it is special
    federal: bool | None = None  # None where the rules cannot tell
    issuer: str | None = None
    other_issuer: bool = False  # a federal body that is neither the site's owner, nor under or above it
    catalog_only: bool = False  # to be catalogued, but not distributed to depository libraries

    @property
    def fired(self) -> dict[str, str]:
        return {reason.rule: reason.found for reason in self.reasons}


@dataclass(frozen=True, slots=True)
class Earlier:
    """What some rule set found in the same file, by the rule's id."""

    signatures: dict[str, str]
    fired: dict[str, str]


def agree(scope: str, other: str) -> bool:
    """Grouping tells a whole from a part, so the rules are not held to that."""
    return scope == other or (scope in ACCEPTED and other in ACCEPTED)
