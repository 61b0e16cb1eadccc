"""Reading a TOML file that a person typed, and checking each value in it, with errors that say where the fault is."""

import difflib
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from engine.errors import FaultyFile
from engine.key_lines import KeyPath, key_lines
from engine.toml_text import BeyondLimits, parse_toml
from engine.typed_files import read_typed

LARGEST_NUMBER = 1_000_000_000
_CURLY_QUOTES = re.compile("=[ \t\\[]*[“”‘’]")


class _Placed(dict[str, Any]):
    """A table's values, which know where in which file they stand."""

    file: str
    path: KeyPath
    lines: Mapping[KeyPath, int]


@dataclass(frozen=True, slots=True)
class Table:
    values: dict[str, Any]
    place: str  # the file, and the part of it

    def refuse(self, cause: str, key: str | None = None) -> NoReturn:
        """Names the line of `key`, or without one the line where the table begins."""
        place, values = self.place, self.values
        if isinstance(values, _Placed):
            place = f"{values.file}, line {self.line(key)}{place.removeprefix(values.file)}"
        raise FaultyFile(f"{place}: {cause}.")

    def file_and_line(self) -> str:
        return f"{self.values.file if isinstance(self.values, _Placed) else self.place}, line {self.line()}"

    def line(self, key: str | None = None) -> int:
        if not isinstance(values := self.values, _Placed):
            return 1
        return values.lines.get((*values.path, key or "")) or values.lines.get(values.path, 1)

    def known(self, what: str, name: str, names: Collection[str], key: str | None = None) -> str:
        if name not in names:
            holders = (each for each in self.values if name == each or name in self.several(each))
            self.refuse(f"there is no {what} {name[:60]!r}; {hint(name, names)}", key or next(holders, None))
        return name

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            self.known("key", key, keys, key)

    def table(self, key: str, place: str | None = None) -> "Table":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.refuse(f"{key!r} must be a table, with a heading in single square brackets", key)
        return Table(value, place or self.place)

    def tables(self, key: str) -> list["Table"]:
        """None where the key is absent."""
        values = self.several(key) if key in self.values else []
        if not all(isinstance(value, dict) for value in values):
            self.refuse(f"{key!r} must hold tables, each with a heading in double square brackets", key)
        return [Table(value, self.place) for value in values]

    def several(self, key: str) -> list[Any]:
        """Wherever a list is allowed, a single value stands for the list of it alone."""
        value = self._value(key)
        return value if isinstance(value, list) else [value]

    def text(self, key: str) -> str:
        return self._text(key, self._value(key))

    def texts(self, key: str) -> tuple[str, ...]:
        if not self.several(key):
            self.refuse(f"{key!r} is an empty list", key)
        return tuple(dict.fromkeys(self._text(key, value) for value in self.several(key)))

    def number(self, key: str) -> float:
        value = self._value(key)
        if isinstance(value, bool) or not isinstance(value, int | float):
            self.refuse(f"{key!r} must be a number, with no quotation marks", key)
        if abs(value) > LARGEST_NUMBER or math.isnan(value):
            self.refuse(f"{key!r} must be a number between -{LARGEST_NUMBER} and {LARGEST_NUMBER}", key)
        return float(value)

    def whole_number(self, key: str, default: int, least: int, most: int) -> int:
        number = self.number(key) if key in self.values else default
        if number != int(number) or not least <= number <= most:
            self.refuse(f"{key!r} must be a whole number from {least} to {most}", key)
        return int(number)

    def switch(self, key: str) -> bool:
        value = self._value(key)
        if not isinstance(value, bool):
            self.refuse(f"{key!r} must be true or false, with no quotation marks", key)
        return value

    def _value(self, key: str) -> Any:
        if key not in self.values:
            self.refuse(f"{key!r} is missing")
        return self.values[key]

    def _text(self, key: str, value: object) -> str:
        if not isinstance(value, str) or not value.strip():
            self.refuse(f"{key!r} must be some text in quotation marks", key)
        return value


def nearest(name: str, names: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name[:60].lower(), list(names), n=1)), None)


def hint(name: str, names: Collection[str]) -> str:
    if near := nearest(name, names):
        return f"the nearest is {near!r}"
    return f"the choices are {', '.join(sorted(names))}"


def read_table(path: Path) -> Table:
    text = read_typed(path)
    try:
        return placed_table(parse_toml(text), path, key_lines(text))
    except BeyondLimits as error:
        raise FaultyFile(f"{path}: {error}.") from error
    except ValueError as error:
        raise FaultyFile(f"{path}: {_syntax_fault(str(error), text)}.") from error
    except RecursionError as error:
        raise FaultyFile(f"{path}: its brackets are nested too deeply.") from error


def placed_table(values: dict[str, Any], file: Path, lines: Mapping[KeyPath, int]) -> Table:
    """A table whose refusals, and those of the tables within it, name their lines."""

    def place(value: Any, path: KeyPath) -> Any:
        if isinstance(value, list):
            return [place(item, (*path, at)) for at, item in enumerate(value)]
        if isinstance(value, dict):
            value = _Placed({key: place(item, (*path, key)) for key, item in value.items()})
            value.file, value.path, value.lines = str(file), path, lines
        return value

    return Table(place(values, ()), str(file))


def _syntax_fault(message: str, text: str) -> str:
    last_line = text.rstrip().count("\n") + 1
    if at := re.search(r"at line (\d+)", message):
        line = text.split("\n")[int(at[1]) - 1]
        if _CURLY_QUOTES.search(line):
            return f'line {at[1]} has curly quotation marks, and needs straight ones (")'
        if "Unescaped" in message:
            return f"line {at[1]} has a backslash between double quotation marks; put a pattern between single ones (')"
    return "it is not valid TOML: " + message.replace("at end of document", f"at the end, line {last_line}")
