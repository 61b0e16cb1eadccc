"""How the time to group an agency's files grows with their number. See README.md."""

import argparse
import hashlib
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from statistics import fmean

from invented_agency import File, files
from reapplying import Cost, Silence, cost_of
from sqlalchemy import Connection, insert

from engine.garbage import collect_less_often
from engine.plain import to_plain
from govharvest.pipeline.grouping.assembling import update_publications
from govharvest.pipeline.verdicts import open_matcher
from govharvest.workspace import agencies, publications, schema
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.settings import AgencySettings
from grouping.rules.ruleset import load_grouping_rules

_MOST_GROWTH = 12
_ROWS_AT_A_TIME = 2000
_THEN = datetime(2024, 1, 1, tzinfo=UTC)


def fill(root: Path, count: int) -> None:
    """As a run leaves a workspace just before it groups."""
    with open_workspace(root, create=True) as workspace, workspace.database.writing() as connection:
        agency = agencies.enrol(connection, AgencySettings("Harbor Survey Bureau"), (), workspace.settings)
        connection.execute(insert(schema.harvest).values(id=1, agency_id=agency.id, sources=[], started_at=_THEN))
        connection.execute(insert(schema.archive).values(name="none", committed_end=0))
        numbered = enumerate(islice(files(), count))
        while some := dict(islice(numbered, _ROWS_AT_A_TIME)):
            _insert(connection, agency.id, some)


def _insert(connection: Connection, agency_id: int, some: dict[int, File]) -> None:
    digests = {id: hashlib.sha256(each.content.encode()).hexdigest() for id, each in some.items()}
    place = {"size": 1, "archive": "none", "record_start": 0, "record_end": 0, "url": "", "captured_at": _THEN}
    connection.execute(
        insert(schema.payload).prefix_with("OR IGNORE"), [place | {"sha256": d} for d in digests.values()]
    )
    seen = {"agency_id": agency_id, "seen_at": _THEN, "tried_in": 1, "charset": "", "page_title": ""}
    rows = [
        seen
        | {"id": id, "key": each.url, "url": each.url, "sha256": digests[id]}
        | {"outcome": each.assessment.decision.scope, "assessment": to_plain(each.assessment)}
        for id, each in some.items()
    ]
    connection.execute(insert(schema.file), rows)
    links = [
        {"file_id": id, "position": position, "url": link.key} | to_plain(link)
        for id, each in some.items()
        for position, link in enumerate(each.links)
    ]
    connection.execute(insert(schema.link), links)


def group(root: Path) -> int:
    """The stage of `run` that groups, gives ids, links versions and saves. Returns how many have a step to test."""
    collect_less_often()
    with open_workspace(root) as workspace, open_matcher(workspace) as matcher:
        (agency,) = workspace.agencies()
        return len(update_publications(workspace.database, agency, load_grouping_rules(), matcher, Silence()))


def outline(root: Path) -> str:
    with open_workspace(root) as workspace, workspace.database.reading() as connection:
        counts = [
            (each.has_parts, bool(each.grouping.missing), bool(each.lineage.relatives))
            for each in publications.of_agency(connection, workspace.agencies()[0].id)
        ]
    in_parts, incomplete, related = map(sum, zip(*counts, strict=True))
    return f"{len(counts):,} publications, {in_parts:,} in parts, {incomplete:,} incomplete, {related:,} related"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    sizes = options.documents // 10, options.documents
    costs: dict[int, list[Cost]] = {size: [] for size in sizes}
    with tempfile.TemporaryDirectory() as scratch:
        for size in sizes:
            fill(Path(scratch) / str(size), size)
        # A machine's speed drifts, so both sizes are timed for equally long, and about the same moments.
        around = [sizes[0]] * 5
        for size in [*around, sizes[1], *around] * options.rounds:
            root = Path(scratch) / "grouped"
            shutil.copytree(Path(scratch) / str(size), root)
            costs[size].append(cost := cost_of(group, root))
            print(f"{size:8,} files {cost.seconds:6.1f} s {cost.megabytes:5.0f} MB; {outline(root)}", flush=True)
            shutil.rmtree(root)
    small, large = (fmean(each.seconds for each in costs[size]) for size in sizes)
    print(f"{large:.1f} s against {small:.1f} s: {large / small:.1f} times as long (at most {_MOST_GROWTH}).")
    return int(large / small > _MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
