"""What it costs to describe a born-digital PDF. See README.md."""

import argparse
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import pdfplumber
from specimens import long_report, specimens

from engine.context import Context
from engine.errors import TryAgain, Unreadable
from engine.metadata import extract
from engine.reading import read

_MOST_OF_PDFPLUMBER = 0.1
_MOST_FOR_LENGTH = 2
_SHORT, _LONG = 20, 2000
_ROUNDS_FOR_LENGTH = 15


@dataclass(frozen=True, slots=True)
class Cost:
    """In seconds of CPU time."""

    reading: float
    describing: float
    pdfplumber: float


def cpu_time() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def cost_of(work: Callable[[], object], rounds: int) -> float:
    start = cpu_time()
    for _ in range(rounds):
        work()
    return (cpu_time() - start) / rounds


def read_words(path: Path, numbers: list[int]) -> None:
    with pdfplumber.open(path, pages=numbers) as pdf:
        for page in pdf.pages:
            page.extract_words()


def measure(path: Path, rounds: int) -> Cost:
    """Raises TryAgain if a page needs OCR. The first pass is not timed: it loads what this file needs."""
    document, context = read(path, None), Context(None, path.name, None)
    if document.format != "pdf":
        raise Unreadable("it is not a PDF")
    if any(page.unread for page in document.pages):
        raise TryAgain
    extract(document, context)
    return Cost(
        cost_of(lambda: read(path, None), rounds),
        cost_of(lambda: extract(document, context), rounds),
        cost_of(lambda: read_words(path, [page.number for page in document.pages]), 1),
    )


def compare_with_pdfplumber(paths: list[Path], rounds: int) -> bool:
    costs, needing_ocr, unreadable = [], 0, 0
    for path in paths:
        try:
            costs.append(measure(path, rounds))
        except TryAgain:
            needing_ocr += 1
        except Unreadable:
            unreadable += 1
    print(f"{len(costs)} born-digital PDFs; left out: {needing_ocr} that need OCR, {unreadable} unreadable")
    if not costs:
        return False
    reading, describing = sum(cost.reading for cost in costs), sum(cost.describing for cost in costs)
    yardstick = sum(cost.pdfplumber for cost in costs)
    rows = {"pdfplumber": yardstick, "reading": reading, "describing": describing, "in all": reading + describing}
    print(f"  {'':12} {'ms a file':>10} {'of pdfplumber':>14}")
    for name, seconds in rows.items():
        print(f"  {name:12} {1000 * seconds / len(costs):10.1f} {seconds / yardstick:14.3f}")
    return verdict((reading + describing) / yardstick, _MOST_OF_PDFPLUMBER)


def compare_lengths(folder: Path) -> bool:
    print(f"{_LONG:,} pages against {_SHORT}, from bytes to metadata")
    print(f"  {'page tree':12} {'ms, short':>10} {'ms, long':>10} {'ratio':>7}")
    ratios = []
    for tree in ("flat", "nested"):
        paths = [folder / f"{tree}-{pages}.pdf" for pages in (_SHORT, _LONG)]
        for path, pages in zip(paths, (_SHORT, _LONG), strict=True):
            path.write_bytes(long_report(pages, nested=tree == "nested"))
        # In turn, so that a change in the machine's load falls on both.
        rounds = [[cost_of(partial(describe, path), 1) for path in paths] for _ in range(_ROUNDS_FOR_LENGTH)]
        short, long = map(median, zip(*rounds, strict=True))
        ratios.append(long / short)
        print(f"  {tree:12} {1000 * short:10.1f} {1000 * long:10.1f} {long / short:7.2f}")
    return verdict(max(ratios), _MOST_FOR_LENGTH)


def describe(path: Path) -> None:
    extract(read(path, None), Context(None, path.name, None))


def verdict(ratio: float, most: float) -> bool:
    print(f"  target: at most {most:g}; {'met' if ratio <= most else 'MISSED'}\n")
    return ratio <= most


def pdfs_among(given: list[Path]) -> Iterator[Path]:
    for path in given:
        yield from sorted(path.rglob("*.[pP][dD][fF]")) if path.is_dir() else [path]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FOLDER_OR_FILE", help="by default, generated PDFs")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 101), metavar="N", help="readings of each")
    options = parser.parse_args()
    for path in options.paths:
        if not path.exists():
            parser.error(f"there is no file or folder {path}")
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not options.paths:
            for name, data in specimens().items():
                (folder / name).write_bytes(data)
        fast = compare_with_pdfplumber(list(pdfs_among(options.paths or [folder])), options.rounds)
        return 0 if compare_lengths(folder) and fast else 1


if __name__ == "__main__":
    sys.exit(main())
