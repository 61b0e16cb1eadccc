"""How the pipeline tells of its progress without knowing how that is shown."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

Update = Callable[[int, int | None], None]  # how many are done, and of how many if that is known


class Progress(Protocol):
    def stage(self, name: str) -> AbstractContextManager[Update]: ...

    def note(self, message: str) -> None: ...
