"""Saving a draft as a new version of the rules, going back to an earlier one, and applying them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from govharvest.errors import BadInput, Conflict, GovharvestError
from govharvest.pipeline.faults import EXPECTED, translated
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import apply_to_all
from govharvest.pipeline.scoping.drafts import Draft, rules_with
from govharvest.workspace.folder import Workspace
from govharvest.workspace.own_rules import OwnFile, own_file
from govharvest.workspace.rule_versions import FOUND, RESTORED, SAVED, Version, Versions
from govharvest.workspace.saving import replacing

LONGEST_NOTE = 500


@dataclass(frozen=True, slots=True)
class Saved:
    version: Version
    is_new: bool  # false if the latest version was in use, and had this text already


def save_draft(
    workspace: Workspace, draft: Draft, made_by: str, note: str | None, restores: int | None = None
) -> Saved:
    """The caller goes on to `apply_to_all`, which can take long, and cannot lose what is saved here."""
    if len(note := " ".join((note or "").split())) > LONGEST_NOTE:
        raise BadInput(f"The note is longer than the limit of {LONGEST_NOTE} characters.")
    versions = Versions(workspace.rule_versions)
    with workspace.changing_rules():
        own = own_file(workspace, draft.file)
        if draft.base not in (None, own.base):
            raise Conflict(f"{_change_since(draft, own, versions)} since this was begun, so nothing was saved.")
        rules_with(workspace, draft)
        latest = versions.latest_of(own.name)
        if latest and own.is_named and latest.text == own.text == draft.text:
            return Saved(latest, is_new=False)
        if own.text != draft.text and not (latest and latest.text == own.text):
            latest = versions.add(_next(versions, own.name, own.text, FOUND, latest))
        with replacing(own.path) as out:
            out.write(draft.text.encode())
        if not own.is_named:
            workspace.name_rule_file(own.name)
        version = _next(versions, own.name, draft.text, RESTORED if restores else SAVED, latest)
        return Saved(versions.add(replace(version, made_by=made_by, note=note or None, restores=restores)), is_new=True)


def draft_of_version(workspace: Workspace, number: int, base: str | None = None) -> Draft:
    version = Versions(workspace.rule_versions).read(number)
    return Draft(version.text, version.file, base)


def apply_or_note(workspace: Workspace, progress: Progress) -> bool:
    """For a caller whose answer must say that the version is saved, whatever happens here."""
    try:
        return apply_to_all(workspace, progress)
    except (GovharvestError, *EXPECTED) as error:
        progress.note(f"The rules are saved, but could not be applied. {translated(error)}")
        return False


def _next(versions: Versions, file: str, text: str, origin: str, previous: Version | None) -> Version:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Version(versions.last_number() + 1, file, text, origin, now, previous=previous.number if previous else None)


def _change_since(draft: Draft, own: OwnFile, versions: Versions) -> str:
    last = next(versions.readable(versions.numbers()), None)
    if last and last.made_by and not (draft.base or "").startswith(f"{last.number}-"):
        return f"{last.made_by} has saved version {last.number} of the rules"
    return f"{own.name} has been changed"
