"""How much is found in invented papers that are typeset as journals set them. See README.md."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from layouts.judging import Verdict, verdicts
from layouts.papers import Truth, all_layouts
from layouts.typesetting import typeset_all

_TARGETS = {
    "title": 0.95,
    "authors": 0.92,
    "abstract": 0.9,
    "scholarly": 0.95,
    "references, within 10%": 0.9,
    "figures, exact": 0.85,
    "tables, exact": 0.85,
}
_Judged = dict[str, list[tuple[str, Verdict]]]  # by measure, each with its file


def printed_by(command: str, files: list[Path]) -> dict[str, dict[str, Any]]:
    """By the file's name."""
    done = subprocess.run([sys.executable, "-m", "govharvest", command, "--json", *files], capture_output=True)
    lines = {Path(line["file"]).name: line for line in map(json.loads, done.stdout.splitlines())}
    if len(lines) < len(files):
        sys.exit(done.stderr.decode())
    return lines


def judged(items: list[Truth], folder: Path) -> _Judged:
    files = [folder / item["file"] for item in items]
    described, found = printed_by("extract", files), printed_by("entities", files)
    measures: _Judged = defaultdict(list)
    for item, file in zip(items, files, strict=True):
        for verdict in verdicts(item, described[file.name], found[file.name]):
            measures[verdict.measure].append((file.name, verdict))
    return measures


def print_misses(measures: _Judged) -> None:
    for measure, each in measures.items():
        for name, verdict in each:
            if not verdict.is_right and (verdict.wanted, verdict.found) != (None, None):
                print(f"{measure} | {name} | wanted {verdict.wanted!r} | found {verdict.found!r}")


def print_shares(measures: _Judged) -> bool:
    """Returns whether the targets are met."""
    are_met = True
    for measure, each in measures.items():
        right, target = sum(verdict.is_right for _, verdict in each), _TARGETS.get(measure, 0)
        is_met = right >= target * len(each)
        said = f"  target {target:.0%}; {'met' if is_met else 'MISSED'}" if target else ""
        print(f"{measure:42}{right / len(each):7.1%}  {right:5} of {len(each):<5}{said}".rstrip())
        are_met &= is_met
    return are_met


def main() -> int:
    layouts = {layout.name: layout for layout in all_layouts()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the papers there, and use those that it has")
    parser.add_argument("--layout", action="append", choices=layouts, metavar="NAME", help="only this; may be repeated")
    parser.add_argument("--misses", action="store_true", help="print what was wanted and found for each miss")
    options = parser.parse_args()
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        parser.error("it needs pdflatex and bibtex: see benchmarks/README.md")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if not (items := typeset_all([layouts[name] for name in options.layout or layouts], options.seed, folder)):
            parser.error("no paper could be typeset")
        measures = judged(items, folder)
    if options.misses:
        print_misses(measures)
    print(f"{len(items)} papers, seed {options.seed}")
    return 0 if print_shares(measures) else 1


if __name__ == "__main__":
    sys.exit(main())
