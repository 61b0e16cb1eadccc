"""What it costs to apply changed scope rules to documents that have been read. See README.md."""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from specimens import specimens, web_pages
from sqlalchemy import func, insert, literal, select

from govharvest.pipeline.assessing import Assessor
from govharvest.pipeline.harvesting.importing import import_sources
from govharvest.pipeline.progress import Update
from govharvest.pipeline.run import equip
from govharvest.pipeline.scoping.comparing import Comparison, equip_both
from govharvest.pipeline.scoping.examiner import examining
from govharvest.pipeline.sources import Sources
from govharvest.pipeline.working import start_workers
from govharvest.workspace import agencies, assessments, subjects
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.schema import file, link, subject
from govharvest.workspace.settings import AgencySettings

_MOST_OF_FIRST_ASSESSMENT = 0.1
_MOST_GROWTH = 1.2
_AGENCY = "Environmental Protection Agency"
_CHANGE = """
[rules.local-tide-tables]
means = "It is about tides"
weight = 8
when = { field = "front", phrases = ["tide tables", "tidal survey", "filled with silt"] }

[rules.local-docket]
means = "It cites a docket"
weight = -4
when = { field = "text", pattern = '\\bdocket (?:no\\.|number) ?[A-Z]{2,5}-\\d+' }

[rules.letter]
also_unless = { field = "top", phrases = "dear colleague" }

[rules.web-page]
weight = -2

[kinds]
"press release" = "in"
"""
# Nearly every shipped rule rests on one of these, so nearly all are tried again.
_UPHEAVAL = f"""
[conditions]
paged = {{ field = "pages", min = 0.5 }}
web-page = {{ field = "format", phrases = ["html", "xhtml"] }}
{_CHANGE}"""


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float  # of CPU time, the workers' included
    megabytes: float  # the most that the command and its largest worker held
    documents: int

    @property
    def each(self) -> float:
        return self.seconds / self.documents


class Silence:
    @contextmanager
    def stage(self, name: str) -> Iterator[Update]:
        yield lambda done, total: None

    def note(self, message: str) -> None:
        print(message, file=sys.stderr)


def import_files(root: Path, folders: list[Path]) -> None:
    with open_workspace(root, create=True) as workspace:
        with workspace.database.writing() as connection:
            agency = agencies.enrol(connection, AgencySettings(_AGENCY), (), workspace.settings)
        import_sources(workspace, agency.id, Sources(folders=tuple(folders)), Silence())


def assess(root: Path, *rule_files: Path) -> int:
    """The stage of `run` that reads, describes and judges. No page is given to Tesseract."""
    with open_workspace(root) as workspace:
        (agency,) = workspace.agencies()
        equipment = replace(equip(workspace, rule_files), tesseract=None)
        with start_workers(equipment, workspace.settings.reading) as workers:
            owner = workspace.settings.identify(agency.name)
            assessor = Assessor(workspace.database, agency.id, owner, equipment, workers)
            assessor.read_files(Silence())
            assessor.assess_files(Silence())
        with workspace.database.reading() as connection:
            assert not subjects.count_cases(connection, agency.id, not_under=equipment.rules.fingerprint)
            return assessments.count_files(connection, agency.id)


def compare(root: Path, rule_file: Path) -> int:
    with open_workspace(root) as workspace:
        with examining(workspace, equip_both(workspace, "current", str(rule_file)), Silence()) as examiner:
            comparison = Comparison(examiner, workspace.agencies(), labelled_too=False)
            assert sum(1 for _ in comparison), "the change flips nothing"
        return comparison.compared


def multiply(root: Path, documents: int) -> None:
    """Copy the assessed files' rows, with their subjects and links, until there are that many."""
    with open_workspace(root) as workspace, workspace.database.writing() as connection:
        first = file.c.assessment.is_not(None), ~file.c.key.contains("#")
        while (lacking := documents - connection.execute(select(func.count()).select_from(file)).scalar_one()) > 0:
            shift = connection.execute(select(func.max(file.c.id))).scalar_one()
            ids = select(file.c.id).where(*first).order_by(file.c.id).limit(lacking).correlate(None)
            changed = {"id": file.c.id + shift, "key": file.c.key + literal(f"#{shift}")}
            for table, column, values in (
                (file, file.c.id, changed),
                (subject, subject.c.file_id, {"file_id": subject.c.file_id + shift}),
                (link, link.c.file_id, {"file_id": link.c.file_id + shift, "key": link.c.key + literal(f"#{shift}")}),
            ):
                rows = select(*(values.get(each.name, each) for each in table.c)).where(column.in_(ids))
                connection.execute(insert(table).from_select(list(table.c), rows))


def _measured(work: Callable[..., int], *arguments: Path) -> Cost:
    began = os.times()
    documents = work(*arguments)
    seconds = sum(os.times()[:4]) - sum(began[:4])
    peaks = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Cost(seconds, peaks / (2**20 if sys.platform == "darwin" else 2**10), documents)


def cost_of(work: Callable[..., int], *arguments: Path) -> Cost:
    """In a process of its own, so that the peak of memory is this work's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, *arguments).result()


def show(name: str, cost: Cost, first: Cost) -> None:
    per_document = f"{cost.each * 1000:6.2f} ms each, {cost.each / first.each:5.3f} of the first"
    print(f"{name:18}{cost.documents:8,} documents {cost.seconds:7.1f} s {per_document}, {cost.megabytes:4.0f} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="Documents; by default, generated ones.")
    parser.add_argument("--documents", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, rules, generated = (Path(scratch) / name for name in ("workspace", "changed.toml", "files"))
        rules.write_text(_CHANGE)
        if not options.folders:
            write_specimens(generated)
        import_files(root, [each.resolve() for each in options.folders] or [generated])
        show("First assessment", first := cost_of(assess, root), first)
        costs = []
        for documents in (options.documents // 10, options.documents):
            multiply(root, documents)
            cost_of(assess, root)  # the last round of copies lacks some of its links
            costs.append((cost_of(compare, root, rules), cost_of(assess, root, rules)))
            show("rules diff", costs[-1][0], first)
            show("Changed rules", costs[-1][1], first)
            if documents < options.documents:
                (upheaval := rules.with_name("upheaval.toml")).write_text(_UPHEAVAL)
                show("Most rules changed", cost_of(assess, root, upheaval), first)
                cost_of(assess, root)  # back again, while they are few
    ratio = max(each.each for each in costs[1]) / first.each
    growth = max(large.megabytes / small.megabytes for small, large in zip(*costs, strict=True))
    print(f"Time: {ratio:.3f} of the first assessment (at most {_MOST_OF_FIRST_ASSESSMENT}).")
    print(f"Memory: {growth:.2f} times that for a tenth of the documents (at most {_MOST_GROWTH}).")
    return int(ratio > _MOST_OF_FIRST_ASSESSMENT or growth > _MOST_GROWTH)


def write_specimens(folder: Path) -> None:
    """Each file has bytes of its own, since the same bytes are read only once."""
    for copy in range(100):
        (folder / str(copy)).mkdir(parents=True)
        for name, content in (specimens() | web_pages(copy)).items():
            (folder / str(copy) / name).write_bytes(content + b"\n%% %d\n" % copy * name.endswith(".pdf"))


if __name__ == "__main__":
    sys.exit(main())
