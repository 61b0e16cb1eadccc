"""A new text for one of the workspace's rule files, and the rules that would be in force with it."""

import re
import secrets
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from engine.decoding import decode_typed
from engine.errors import FaultyFile
from engine.tables import Table, read_table
from govharvest.errors import BadInput
from govharvest.workspace.folder import Workspace
from govharvest.workspace.own_rules import OwnFile, own_file
from scope_rules.loading import load_rules
from scope_rules.ruleset import RuleSet

LONGEST_TYPED = 200_000  # characters
_CALLED = "The draft"


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    file: str | None = None  # which of the workspace's it replaces; by default the last
    base: str | None = None  # that file's, when the draft was begun; None replaces whatever is there
    trusted: bool = False  # it comes from the command line, whose user can read this machine's files anyway

    def __post_init__(self) -> None:
        """The text is kept as it will be read back, or a saved file would seem to have been edited by hand."""
        text = decode_typed(self.text.encode(errors="replace"))
        object.__setattr__(self, "text", unicodedata.normalize("NFC", text))


class FaultyDraft(BadInput):
    @property
    def line(self) -> int | None:
        found = re.match(rf"{_CALLED}\b.*?\bline (\d+)", str(self))
        return int(found[1]) if found else None


def rules_with(workspace: Workspace, draft: Draft) -> RuleSet:
    """No pattern is run here. Raises FaultyDraft."""
    if not draft.trusted and len(draft.text) > LONGEST_TYPED:
        raise FaultyDraft(
            f"{_CALLED} is longer than the limit of {LONGEST_TYPED:,} characters; `rules save` takes a longer file."
        )
    own = own_file(workspace, draft.file)
    with _beside(own, draft.text) as stand_in:
        if not draft.trusted:
            _check_extends(read_table(stand_in), own)
        files = [stand_in if path.resolve() == own.path.resolve() else path for path in workspace.rule_files]
        loaded = load_rules(files if own.is_named else [*files, stand_in])
    if own.path.resolve() in loaded.files:
        raise FaultyDraft(f"{own.name} is named by an `extends`, so it can only be changed by hand.")
    rules = (replace(rule, place=rule.place.replace(str(stand_in), own.name)) for rule in loaded.rules)
    return replace(loaded, rules=tuple(rules))


@contextmanager
def _beside(own: OwnFile, text: str) -> Iterator[Path]:
    """The draft as a file in the same folder, to which `extends` is relative."""
    path = own.path.with_name(f".draft-{secrets.token_hex(8)}")
    try:
        path.write_bytes(text.encode())
        yield path
    except FaultyFile as error:
        raise FaultyDraft(str(error).replace(str(path), _CALLED)) from error
    finally:
        path.unlink(missing_ok=True)


def _check_extends(draft: Table, own: OwnFile) -> None:
    """It is the language's one way to name a file. The refusal is the same whether or not there is such a file."""
    for name in draft.texts("extends") if "extends" in draft.values else ():
        if name not in _extended_by(own):
            remedy = "name it in the settings, or save this text with `rules save`"
            draft.refuse(f"a file such as {name[:60]!r} cannot be added to 'extends' here; {remedy}", "extends")


def _extended_by(own: OwnFile) -> list[object]:
    try:
        named = tomllib.loads(own.text).get("extends", [])
    except (ValueError, RecursionError):
        return []
    return named if isinstance(named, list) else [named]
