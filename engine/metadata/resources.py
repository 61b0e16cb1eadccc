"""The data that extraction works with: what is shipped, and what a workspace adds or replaces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from engine.errors import FaultyFile
from engine.metadata.corporate.authorities import Authorities, load_authorities
from engine.metadata.forms import Form, load_forms
from engine.metadata.learning.storing import Model, load_model
from engine.metadata.templates import Template, load_templates
from engine.metadata.validation import Reference, Validation, load_reference, load_validation
from engine.tables import nearest

Part = TypeVar("Part")
_FOLDERS = ("templates", "forms", "authorities")


@dataclass(frozen=True)
class Resources:
    templates: tuple[Template, ...]
    forms: tuple[Form, ...]
    authorities: Authorities
    validation: Validation
    reference: Reference
    model: Model


def load_resources(folder: Path | None = None) -> Resources:
    """Raises FaultyFile."""
    if folder:
        _refuse_misnamed(folder)

    def loaded(load: Callable[[Path | None], Part], name: str) -> Part:
        return load(folder / name) if folder and (folder / name).exists() else cast(Part, _shipped(load))

    return Resources(
        loaded(load_templates, "templates"),
        loaded(load_forms, "forms"),
        loaded(load_authorities, "authorities"),
        loaded(load_validation, "validation.toml"),
        loaded(load_reference, "reference.npz"),
        loaded(load_model, "model.npz"),
    )


@cache
def _shipped(load: Callable[[None], object]) -> object:
    """A server loads the resources anew for every change that it applies."""
    return load(None)


def _refuse_misnamed(folder: Path) -> None:
    """Else a template that was saved under a wrong name would be passed over in silence."""
    for path in sorted(folder.rglob("*")):
        if path.name.lower().endswith((".toml.txt", ".xml.txt")):
            raise FaultyFile(f'{path} is not read under that name; take the ".txt" off its end.')
        meant = path.parent == folder and path.is_dir() and nearest(path.name, _FOLDERS)
        if meant and not (folder / meant).exists():
            raise FaultyFile(f"{path} is not read under that name; rename it to {meant!r}.")
