"""A table of the settings file as a dataclass, each value checked against its field's default and metadata."""

import dataclasses
import difflib
import json
import math
from collections.abc import Callable
from typing import Any, TypeVar

Section = TypeVar("Section")
_LARGEST = 100_000_000  # so many seconds, minutes or megabytes overflow nothing


def at_least(least: float, default: Any) -> Any:
    return dataclasses.field(default=default, metadata={"least": least})


def one_of(*choices: str, default: str | None = None) -> Any:
    return dataclasses.field(default=choices[0] if default is None else default, metadata={"choices": choices})


def checked_by(check: Callable[[Any], object], default: Any) -> Any:
    """`check` raises ValueError with what is wrong."""
    return dataclasses.field(default=default, metadata={"check": check})


def overriding(section: type[Any], name: str) -> Any:
    """Read as that section's setting is, and None unless it is given."""
    return dataclasses.field(default=None, metadata={"like": section.__dataclass_fields__[name]})


def read_table(kind: type[Section], given: Any, place: str) -> Section:
    if not isinstance(given, dict):
        raise ValueError(f"{place} must be a table")
    fields = {each.name: each for each in dataclasses.fields(kind)}  # type: ignore[arg-type]
    values = by_known_name(given, list(fields), f"setting in {place}")
    return kind(**{name: _checked(value, fields[name], f"{name} in {place}") for name, value in values.items()})


def by_known_name(given: dict[str, Any], known: list[str], what: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in given.items():
        name = key.lower().replace("-", "_")
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            raise ValueError(f'"{key}" is not a {what}; use {near[0] if near else "one of " + ", ".join(known)}')
        if name in named:
            raise ValueError(f'"{key}" is given twice')
        named[name] = value
    return named


def is_text(value: Any) -> bool:
    """No path or argument can hold a null."""
    return isinstance(value, str) and "\0" not in value


def _checked(given: Any, setting: "dataclasses.Field[Any]", place: str) -> Any:
    setting = setting.metadata.get("like", setting)
    if choices := setting.metadata.get("choices"):
        if (choice := str(given).strip().lower()) not in choices:
            raise ValueError(f"{place} must be one of {', '.join(map(json.dumps, choices))}")
        return choice
    if check := setting.metadata.get("check"):
        value = _typed(str(given) if type(given) in (int, float) else given, setting, place)
        try:
            check(value)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        return value
    return _typed(given, setting, place)


def _typed(value: Any, setting: "dataclasses.Field[Any]", place: str) -> Any:
    if setting.metadata.get("any_values"):
        if not isinstance(value, dict):
            raise ValueError(f"{place} must be a table, such as {{ least = 3 }}")
        return json.loads(json.dumps(value, default=str))  # a date becomes its text
    if setting.metadata.get("verbatim"):
        if not (isinstance(value, list) and value and all(map(is_text, value))):
            raise ValueError(f'{place} must be a list of the program and each argument, such as ["wc", "{{text}}"]')
        return tuple(value)
    if setting.default_factory is dict:
        if not isinstance(value, dict) or not all(isinstance(item, str) for item in value.values()):
            raise ValueError(f'{place} must be pairs of texts in quotes, such as {{ "old.example" = "new.example" }}')
        return {key.strip(): item.strip() for key, item in value.items()}
    if isinstance(setting.default, bool):
        if str(value).strip().lower() not in ("true", "false"):
            raise ValueError(f"{place} must be true or false")
        return str(value).strip().lower() == "true"
    if isinstance(setting.default, tuple):
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(map(is_text, items)):
            raise ValueError(f'{place} must be a list of texts, such as ["one", "two"]')
        return tuple(item.strip() for item in items if item.strip())
    if isinstance(setting.default, str):
        if type(value) is int and setting.metadata.get("may_be_number"):
            return str(value)
        if not isinstance(value, str) or not value.strip().isprintable():
            raise ValueError(f"{place} must be one line of text in quotes")
        return value.strip() or setting.default
    least, whole = setting.metadata.get("least", 0), isinstance(setting.default, int)
    if type(value) not in (int, float) or not least <= value < math.inf or (whole and value % 1):
        raise ValueError(f"{place} must be a {'whole ' if whole else ''}number, {least} or more, without quotes")
    if value > _LARGEST:
        raise ValueError(f"{place} can be at most {_LARGEST:,}")
    return int(value) if whole else float(value)
