"""Running text from its printed lines."""

import re
from collections.abc import Iterable

# With these before or after it, a hyphen at a line's end belongs to the word.
_OPENS_A_COMPOUND = frozenset(
    "self non well high low long short large small full half real two three four five one first second cross state "  # noqa: SIM905
    "near open multi semi quasi".split()
)
_CLOSES_A_COMPOUND = frozenset(
    "based specific related dependent dimensional scale term level driven free like wide making oriented known "  # noqa: SIM905
    "induced limited order of to and the".split()
)
_BROKEN = re.compile(r"(?<![^\s(\"“/])([\w-]{0,60}[^\W_])-\n(\w{1,60})(-?)")


def unbroken(lines: Iterable[str]) -> str:
    """A hyphen that only breaks a word is dropped. The text's own spelling of the word elsewhere decides first."""
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    lowered = text.lower()

    def mend(match: re.Match[str]) -> str:
        left, right, more = match.groups()
        hyphen = "-" if _keeps_hyphen(left, right + more, lowered) else ""
        return f"{left}{hyphen}{right}{more}"

    return _BROKEN.sub(mend, text).replace("\n", " ")


def _keeps_hyphen(left: str, right: str, text: str) -> bool:
    if f"{left}{right}".lower() in text:
        return False
    if f"{left}-{right}".lower() in text or not (left.isalpha() and right.isalpha()):
        return True
    changes_case = left[-1].isupper() != right[0].isupper()
    return changes_case or len(left) == 1 or left.lower() in _OPENS_A_COMPOUND or right.lower() in _CLOSES_A_COMPOUND
