"""Where a batch keeps its outcomes: in a workspace, beside its output, or nowhere."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Protocol

from engine.extractors.outcomes import Outcome

if TYPE_CHECKING:
    from govharvest.pipeline.inputs import Input

Keys = Mapping[str, str]  # by the extractor's name


class Damaged(Exception):
    """A stored result cannot be read. The store no longer knows it."""


class Store(Protocol):
    def known(self, sha256: str, keys: Keys) -> dict[str, Outcome]:
        """Those that were made under these keys, without their results and files."""

    def filled(self, sha256: str, known: Mapping[str, Outcome], *, with_files: bool) -> dict[str, Outcome]:
        """With their results. Raises Damaged."""

    def keep(self, sha256: str, keys: Keys, versions: Mapping[str, str], new: Mapping[str, Outcome]) -> None: ...

    def note_skips(self, sha256: str, skips: Mapping[str, Outcome]) -> None:
        """So that none passes for an extractor that has yet to run. A skip never replaces a result."""

    def remember(self, given: "Input", sha256: str) -> None:
        """A file outside any harvest."""

    def finish(self, hashes: Collection[str]) -> None:
        """The batch has come to its end, with provisional outcomes for these."""

    def is_asked_to_stop(self) -> bool: ...


class Nowhere:
    def known(self, sha256: str, keys: Keys) -> dict[str, Outcome]:
        return {}

    def filled(self, sha256: str, known: Mapping[str, Outcome], *, with_files: bool) -> dict[str, Outcome]:
        return dict(known)

    def keep(self, sha256: str, keys: Keys, versions: Mapping[str, str], new: Mapping[str, Outcome]) -> None:
        pass

    def note_skips(self, sha256: str, skips: Mapping[str, Outcome]) -> None:
        pass

    def remember(self, given: "Input", sha256: str) -> None:
        pass

    def finish(self, hashes: Collection[str]) -> None:
        pass

    def is_asked_to_stop(self) -> bool:
        return False
