"""Grouping holds all of an agency's publications at once. Much of what they say is the same, and is held once."""

from dataclasses import replace
from sys import intern
from typing import Any, TypeVar

from govharvest.workspace.publications import Publication

Value = TypeVar("Value")


class Sharing:
    def __init__(self) -> None:
        self._known: dict[Any, Any] = {}

    def __call__(self, publication: Publication) -> Publication:
        """An equal one."""
        said, decision = publication.metadata, publication.scope_decision
        evidence = {intern(name): self._one(each) for name, each in said.evidence.items()}
        reasons = self._one(tuple(map(self._one, decision.reasons)))
        return replace(
            publication,
            metadata=replace(said, evidence=evidence),
            scope_decision=replace(decision, reasons=reasons),
        )

    def _one(self, value: Value) -> Value:
        known: Value = self._known.setdefault(value, value)
        return known
