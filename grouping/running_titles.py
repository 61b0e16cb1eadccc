"""The title of a work that has no cover, from the running heads of its chapters."""

import re
from collections import Counter
from collections.abc import Sequence

from grouping.divisions import in_heading
from grouping.model import Placed

_NAMES_A_WORK = re.compile(
    r"\b(?:manual|handbook|guide(?:book|lines?)?|guidance|plan|report|statement|assessment|study|standards?|"
    r"specifications?|procedures|atlas|gu[ií]a|informe)\b"
)


def running_title(files: Sequence[Placed]) -> str | None:
    """Only if the head bears no more than its chapter's name. A running head may as well be the agency's."""
    head = files[0].member
    own = in_heading(head.title or files[0].label or "")
    parts = [each.member for each in files if each.role == "part" and each.member.format == head.format]
    if not (parts and own and own.kind in ("chapter", "section", "contents", "front")):
        return None
    counts = Counter(text for each in parts for text in each.traits.running_heads)
    heads = zip(head.traits.running_heads, head.traits.printed_heads, strict=False)
    return next((shown for text, shown in heads if 2 * counts[text] > len(parts) and _NAMES_A_WORK.search(text)), None)
