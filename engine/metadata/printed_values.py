"""Reading a field's value from text that is known to hold it."""

import re
from collections.abc import Callable

from engine.metadata.offers import Value


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[;,\n]", text))))


READERS: dict[str, Callable[[str], Value | None]] = dict.fromkeys(
    ("report_numbers", "isbns", "contract_numbers", "keywords"), _items
)
