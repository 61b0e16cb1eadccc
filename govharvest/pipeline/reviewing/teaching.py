"""What a decision on a publication says of its files' scope. That outranks the rules, and tests them."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from govharvest.pipeline.reviewing.choices import OUT_OF_SCOPE, REASONS
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.scoping.finding import Finder
from govharvest.workspace import addresses, examples, labels, reviews
from govharvest.workspace.addresses import Address
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.examples import Specimen
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import IMPORTED, REVIEWED, Label
from govharvest.workspace.reviews import Review
from scope_rules.decision import ACCEPTED, agree

_KEPT = ("accepted", "catalogued")
_AT_A_TIME = 200


def teach(connection: Connection, finder: Finder, now: Standing, decision: Review) -> bool:
    """Whether any label has changed."""
    changed = False
    for file in finder.files(now.stored.id):
        if file.rules_say:
            specimen = finder.specimen(file)
            unlisted_as = None if now.stored.listed else "in" if file.key == now.stored.head.key else "part"
            if label := _label(_decisions_on(connection, specimen), specimen, decision, unlisted_as):
                changed |= labels.add(connection, examples.enter(connection, specimen), specimen.with_label(label))
    return changed


def teach_revisions(workspace: Workspace, agency: StoredAgency) -> None:
    """A label goes with a file's content. Without one, new rules would drop what was accepted and then revised."""
    with workspace.database.reading() as connection:
        due = reviews.unlabelled_files(connection, agency.id, _KEPT)
    for start in range(0, len(due), _AT_A_TIME):
        with workspace.database.writing() as connection:
            finder = Finder(connection, [agency], workspace.settings)
            for publication_id, key in due[start : start + _AT_A_TIME]:
                _teach_revision(connection, finder, addresses.find(connection, agency.id, key), publication_id)


def _teach_revision(connection: Connection, finder: Finder, file: Address | None, publication_id: str) -> None:
    decision = reviews.on(connection, publication_id)
    if file and decision and decision.state in _KEPT and file.key in (each.key for each in decision.seen.files):
        specimen = finder.specimen(file)
        if not _decisions_on(connection, specimen) and (label := _label([], specimen, decision, None)):
            labels.add(connection, examples.enter(connection, specimen), specimen.with_label(label))


def lesson_of(decision: Review) -> object:
    return decision.state, decision.reason, decision.seen.files


def _decisions_on(connection: Connection, specimen: Specimen) -> list[Label]:
    example_id = examples.find(connection, specimen.sha256, specimen.text_digest)
    return [each for each in labels.history(connection, example_id) if each.origin != IMPORTED] if example_id else []


def _label(earlier: list[Label], specimen: Specimen, decision: Review, unlisted_as: str | None) -> Label | None:
    standing = earlier[-1].scope if earlier else None
    if scope := _scope(decision, standing, specimen.rules_said, unlisted_as):
        note = REASONS.get(decision.reason or "")
        return None if standing and agree(standing, scope) else Label(scope, REVIEWED, decision.made_by, note=note)
    if not earlier or earlier[-1].origin != REVIEWED:
        return None
    # The decision that it came from is gone, so what a person had said of the file itself holds again.
    direct = next((each for each in reversed(earlier) if each.origin != REVIEWED), Label(None, REVIEWED, ""))
    return replace(direct, made_by=direct.made_by or decision.made_by, made_at=datetime.now(UTC))


def _scope(decision: Review, standing: str | None, rules_say: str, unlisted_as: str | None) -> str | None:
    """A file that only grouping has brought in stays as it is: another scope might regroup what was accepted."""
    if decision.reason in OUT_OF_SCOPE:
        return "out"
    if decision.state in _KEPT:
        return next((each for each in (standing, rules_say) if each in ACCEPTED), unlisted_as)
    return None
