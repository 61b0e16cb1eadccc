"""The line on which each key of a valid TOML text stands, which `tomllib` does not tell."""

import re
import tomllib
from collections.abc import Iterator

KeyPath = tuple[str | int, ...]  # a number is a place in a list

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*'|#[^\n]*|[^\s\[\]{}=,.#"']+|\S|\n''', re.DOTALL
)


def key_lines(text: str) -> dict[KeyPath, int]:
    return _Scanner(text).lines


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {(): 1}
        self._last: dict[KeyPath, int] = {}  # the latest table of each list of tables
        self._ahead = [("", 0), *reversed(list(_tokens(text)))]
        table: KeyPath = ()
        while self._skip("\n"):
            if self._ahead[-1][0] == "[":
                table = self._heading()
            else:
                self._value(self._key(table))

    def _skip(self, *marks: str) -> str:
        """The next token that is none of these."""
        while self._ahead[-1][0] in marks:
            self._ahead.pop()
        return self._ahead[-1][0]

    def _heading(self) -> KeyPath:
        in_list = self._ahead[-2][0] == "["
        self._skip("[")
        line, path = self._ahead[-1][1], self._key(())
        self._skip("]")
        if in_list:
            self._last[path] = self._last.get(path, -1) + 1
            path = (*path, self._last[path])
        self.lines[path] = line
        return path

    def _key(self, path: KeyPath) -> KeyPath:
        """Reads a dotted key, and the = or ] after it."""
        while True:
            name, line = self._ahead.pop()
            path = (*path, next(iter(tomllib.loads(f"{name} = 0"))) if name[0] in "\"'" else name)
            self.lines.setdefault(path, line)
            if self._ahead.pop()[0] != ".":
                return path
            if path in self._last:
                path = (*path, self._last[path])

    def _value(self, path: KeyPath) -> None:
        opening, line = self._ahead.pop()
        self.lines.setdefault(path, line)
        if opening not in ("[", "{"):
            while self._ahead[-1][0] not in ("", "\n", ",", "]", "}"):
                self._ahead.pop()
            return
        count = 0
        while self._skip("\n", ",") not in ("]", "}"):
            self._value((*path, count) if opening == "[" else self._key(path))
            count += 1
        self._ahead.pop()
