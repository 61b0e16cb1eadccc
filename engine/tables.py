"""Reading a TOML file that a person typed, and checking each value in it, with errors that say where the fault is."""

import difflib
import math
import re
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from engine.decoding import decode_typed
from engine.errors import FaultyFile

MOST_BYTES = 1_000_000
LARGEST_NUMBER = 1_000_000_000
_CURLY_QUOTES = re.compile("=[ \t\\[]*[“”‘’]")


@dataclass(frozen=True, slots=True)
class Table:
    values: dict[str, Any]
    place: str  # the file, and the part of it

    def refuse(self, cause: str) -> NoReturn:
        raise FaultyFile(f"{self.place}: {cause}.")

    def known(self, what: str, name: str, names: Collection[str]) -> str:
        if name not in names:
            self.refuse(f"there is no {what} {name[:60]!r}; {hint(name, names)}")
        return name

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            self.known("key", key, keys)

    def table(self, key: str, place: str | None = None) -> "Table":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.refuse(f"{key!r} must be a table, with a heading in single square brackets")
        return Table(value, place or self.place)

    def several(self, key: str) -> list[Any]:
        """Wherever a list is allowed, a single value stands for the list of it alone."""
        value = self.values[key]
        return value if isinstance(value, list) else [value]

    def text(self, key: str) -> str:
        return self._text(key, self.values[key])

    def texts(self, key: str) -> tuple[str, ...]:
        if not self.several(key):
            self.refuse(f"{key!r} is an empty list")
        return tuple(dict.fromkeys(self._text(key, value) for value in self.several(key)))

    def number(self, key: str) -> float:
        value = self.values[key]
        if isinstance(value, bool) or not isinstance(value, int | float):
            self.refuse(f"{key!r} must be a number, with no quotation marks")
        if abs(value) > LARGEST_NUMBER or math.isnan(value):
            self.refuse(f"{key!r} must be a number between -{LARGEST_NUMBER} and {LARGEST_NUMBER}")
        return float(value)

    def switch(self, key: str) -> bool:
        value = self.values[key]
        if not isinstance(value, bool):
            self.refuse(f"{key!r} must be true or false, with no quotation marks")
        return value

    def _text(self, key: str, value: object) -> str:
        if not isinstance(value, str) or not value.strip():
            self.refuse(f"{key!r} must be some text in quotation marks")
        return value


def nearest(name: str, names: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name[:60].lower(), list(names), n=1)), None)


def hint(name: str, names: Collection[str]) -> str:
    if near := nearest(name, names):
        return f"the nearest is {near!r}"
    return f"the choices are {', '.join(sorted(names))}"


def read_table(path: Path) -> Table:
    text = _read_text(path)
    try:
        return Table(tomllib.loads(text), str(path))
    except ValueError as error:
        raise FaultyFile(f"{path}: {_syntax_fault(str(error), text)}.") from error
    except RecursionError as error:
        raise FaultyFile(f"{path}: its brackets are nested too deeply.") from error


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise FaultyFile(f"{path}: the file cannot be read ({error.strerror}).") from error
    if len(data) > MOST_BYTES:
        raise FaultyFile(f"{path}: the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
    return unicodedata.normalize("NFC", decode_typed(data)).rstrip("\x1a")  # composed, as documents are


def _syntax_fault(message: str, text: str) -> str:
    if at := re.search(r"at line (\d+)", message):
        line = text.split("\n")[int(at[1]) - 1]
        if _CURLY_QUOTES.search(line):
            return f'line {at[1]} has curly quotation marks, and needs straight ones (")'
        if "Unescaped" in message:
            return f"line {at[1]} has a backslash between double quotation marks; put a pattern between single ones (')"
    return f"it is not valid TOML: {message}"
