"""All that a plug-in is written against. `govharvest` exports these classes, so they only ever grow."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.plain import from_plain, to_plain

Shape = TypeVar("Shape")
FILE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}\.[a-z0-9]{1,8}")


class Source:
    """One file, and what other extractors have made of it."""

    def __init__(self, path: Path, results: Mapping[str, object] | None = None, *, charset: str | None = None) -> None:
        self.path = path  # its name says nothing of its format, and it must not be changed
        self.charset = charset  # that a web page was served in
        self.attached: dict[str, bytes] = {}
        self.notes: list[str] = []
        self._results = results or {}

    def __contains__(self, name: str) -> bool:
        return name in self._results

    def __getitem__(self, name: str) -> Any:
        """The result of an extractor that this one needs or uses, as JSON values of the caller's own."""
        return to_plain(self._result(name))

    def attach(self, name: str, content: bytes) -> str:
        """Keep a file, such as a picture, with the result. Returns its name."""
        if not FILE_NAME.fullmatch(name):
            raise ValueError(f'"{name}" cannot name a file; use lower-case letters, digits, "-", "_" and an extension')
        self.attached[name] = bytes(content)
        return name

    def note(self, remark: str) -> None:
        """Tell the user of something that limits the result, such as pages that were left out."""
        self.notes.append(remark)

    def _result(self, name: str) -> object:
        if name not in self._results:
            raise LookupError(f'there is no result of "{name}"; name it in `needs`')
        return self._results[name]


def typed(source: Source, name: str, shape: type[Shape]) -> Shape:
    """For our own extractors: a result as its frozen dataclasses, which within one worker are not copied."""
    result = source._result(name)
    return from_plain(shape, result) if isinstance(result, dict | list) else cast(Shape, result)


class Extractor(ABC):
    """A worker makes one instance and gives it file after file."""

    name: str
    version: str = "1"  # change it when the same file would give another result
    needs: tuple[str, ...] = ()  # it is skipped unless each of these succeeded, and each filter passed
    uses: tuple[str, ...] = ()  # it runs after those of these that are switched on, whatever came of them
    seconds: float = 60  # for one file

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        """`options` are from its table in the settings. Raise ValueError to refuse them."""
        self.options = dict(options or {})

    @abstractmethod
    def extract(self, source: Source) -> object:
        """Returns JSON values, or frozen dataclasses of them."""


@dataclass(frozen=True, slots=True)
class Ruling:
    passed: bool
    reasons: tuple[str, ...] = ()


class Filter(Extractor):
    """The extractors that need it run only on the files that it passes."""

    @abstractmethod
    def keep(self, source: Source) -> bool | Ruling: ...

    def extract(self, source: Source) -> Ruling:
        answer = self.keep(source)
        if not isinstance(answer, bool | Ruling):
            raise TypeError(f"`keep` must return True, False or a Ruling, not {type(answer).__name__}")
        if isinstance(answer, bool):
            return Ruling(answer)
        reasons = (answer.reasons,) if isinstance(answer.reasons, str) else answer.reasons
        return Ruling(bool(answer.passed), tuple(map(str, reasons)))
