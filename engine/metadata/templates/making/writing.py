"""A template's values as the TOML that a person would type."""

import json
from collections.abc import Iterator

from engine.metadata.templates.making.shapes import Written

_PATTERNS = ("pattern", "filter")


def as_toml(template: Written) -> str:
    lines = list(_pairs({key: value for key, value in template.items() if key != "rule"}))
    for rule in template["rule"]:
        lines += ["", "[[rule]]", *_pairs(rule)]
    return "\n".join(lines) + "\n"


def _pairs(table: Written) -> Iterator[str]:
    for key, value in table.items():
        yield f"{key} = '{value}'" if key in _PATTERNS and value.isprintable() else f"{key} = {_spelled(value)}"


def _spelled(value: object) -> str:
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return _spelled(value["select"]) if list(value) == ["select"] else f"{{ {', '.join(_pairs(value))} }}"
