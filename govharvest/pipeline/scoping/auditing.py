"""Drawing a random sample for people to review, taking their review in, and estimating from it."""

import re
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection

from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.scoping.deciding import Recorded, decide
from govharvest.pipeline.scoping.finding import Finder, keys_for
from govharvest.pipeline.scoping.label_lists import LabelList, Row
from govharvest.workspace import addresses, assessments, audits, examples, labels, publications
from govharvest.workspace.audits import Audit, Drawn, Sample, Unit
from govharvest.workspace.examples import Specimen
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import Label
from scope_rules.decision import agree
from scope_rules.measuring.sampling import Findings, Stratum, Urn, findings_of, lot, sample_size

STRATA = {"accepted": "in", "rejected": "out"}  # each with the scope that would bear it out


@dataclass(frozen=True, slots=True)
class Design:
    seed: int
    margin: float  # this and the next are from 0 to 1
    confidence: float
    size: int | None = None  # of each stratum, in place of what the margin asks for


@dataclass(frozen=True, slots=True)
class Reviewed:
    audit: Audit
    strata: dict[str, Stratum]
    findings: Findings
    mistakes: list[tuple[Drawn, str]]  # each with the reviewer's scope


def draw(workspace: Workspace, agency: str | None, design: Design) -> Audit:
    agencies = workspace.agencies(agency)
    urns = {
        name: Urn[Unit](design.seed, design.size or sample_size(design.margin, design.confidence)) for name in STRATA
    }
    populations = Counter(dict.fromkeys((*STRATA, "special", "decided"), 0))
    with workspace.database.reading() as connection:
        for unit in audits.units(connection, [each.id for each in agencies]):
            populations[unit.stratum] += 1
            if unit.stratum in urns:
                urns[unit.stratum].add(unit.content, unit)
        sizes = {name: design.size or sample_size(design.margin, design.confidence, populations[name]) for name in urns}
        units = [unit for name, urn in urns.items() for unit in urn.draw(sizes[name])]
        if not units:
            raise WrongCall(f"{workspace.root} holds no accepted or rejected file to draw from; `run` comes first.")
        # Shuffled, so that the reviewer cannot tell the strata apart, and the first rows are a random sample too.
        units.sort(key=lambda unit: lot(design.seed, f"row {unit.content}"))
        finder = Finder(connection, agencies, workspace.settings)
        drawn = tuple(_drawn(connection, finder, unit) for unit in units)
    with workspace.database.writing() as connection:
        named = agencies[0].name if agency else None
        return audits.add(connection, Sample(design.seed, design.confidence, named, dict(populations), drawn))


def _drawn(connection: Connection, finder: Finder, unit: Unit) -> Drawn:
    file = addresses.find(connection, unit.agency_id, unit.key)
    assert file and file.sha256
    title = assessments.assessment_of(connection, unit.agency_id, unit.key).metadata.title
    return Drawn(finder.specimen(file), unit.stratum, title, publications.whole_of(connection, file.sha256))


def find_audit(workspace: Workspace, number: int | None) -> Audit:
    """By default the latest."""
    with workspace.database.reading() as connection:
        found = [each for each in audits.all_audits(connection) if number in (None, each.id)]
    if not found:
        raise WrongCall(
            f"{workspace.root} has no audit{f' number {number}' if number else ''}; `audit draw` begins one."
        )
    return found[-1]


def audit_of_sheet(workspace: Workspace, sheet: LabelList, number: int | None) -> Audit:
    """Never a guess among several, since an address may have held another file when each was drawn."""
    numbers = {re.sub(r"[.,]0+$", "", each) for each in sheet.audits} | ({str(number)} if number else set())
    if not numbers and (only := find_audit(workspace, None)).id == 1:
        return only
    if len(numbers) != 1 or not re.fullmatch(r"[1-9][0-9]{0,8}", named := min(numbers)):
        raise WrongCall('The column "audit" of the sheet, or else --audit, must give the number of one audit.')
    return find_audit(workspace, int(named))


def review(workspace: Workspace, audit: Audit, rows: list[Row], progress: Progress) -> list[Recorded]:
    """Each decision is on the file that was drawn, even if its address holds another by now."""
    drawn = {keys_for(each.specimen.url)[0]: each.specimen for each in audit.sample.drawn}
    decisions: dict[Specimen, Row] = {}
    for row in rows:
        address = row.input.url or str(row.input.path)
        if (specimen := next((drawn[key] for key in keys_for(address) if key in drawn), None)) is None:
            raise BadInput(f"{row.place.capitalize()} of the sheet has {address}, which is not in audit {audit.id}.")
        if (first := decisions.setdefault(specimen, row)).label.scope != row.label.scope:
            raise BadInput(f"{first.place.capitalize()} and {row.place} of the sheet give {address} different scopes.")
    with workspace.database.reading() as connection:
        new = [
            (each, row.label) for each, row in decisions.items() if not _was_entered(connection, audit, each, row.label)
        ]
    return decide(workspace, new, progress)


def _was_entered(connection: Connection, audit: Audit, specimen: Specimen, label: Label) -> bool:
    """A sheet is entered again as it fills up, and its old rows must not undo what has been decided since."""
    example_id = examples.find(connection, specimen.sha256, specimen.text_digest)
    history = labels.history(connection, example_id) if example_id else []
    return label in [each for each in history if each.origin == label.origin and each.made_at >= audit.drawn_at][-1:]


def reviews_of(workspace: Workspace, audit: Audit) -> list[tuple[Drawn, Label | None]]:
    """A decision counts however it was entered."""
    with workspace.database.reading() as connection:
        decided = labels.decisions(connection)
        ids = [
            examples.find(connection, each.specimen.sha256, each.specimen.text_digest) for each in audit.sample.drawn
        ]
    return [(each, decided.get(example_id or 0)) for each, example_id in zip(audit.sample.drawn, ids, strict=True)]


def estimate(workspace: Workspace, audit: Audit) -> Reviewed:
    reviewed = [(drawn, label.scope) for drawn, label in reviews_of(workspace, audit) if label and label.scope]
    strata = {
        name: Stratum(audit.sample.populations[name], [scope for drawn, scope in reviewed if drawn.stratum == name])
        for name in STRATA
    }
    mistakes = [(drawn, scope) for drawn, scope in reviewed if not agree(scope, STRATA[drawn.stratum])]
    return Reviewed(
        audit, strata, findings_of(strata["accepted"], strata["rejected"], audit.sample.confidence), mistakes
    )
