"""What all the entities of a paper cost, on one core and on two, and what a bad plug-in costs. See README.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from extraction import pdfs_among
from invented_papers import invented_paper

_LEAST_GAIN = 1.7
_READ_WORDS = """
import sys, logging, pdfplumber
logging.disable()
for name in sys.argv[1:]:
    with pdfplumber.open(name) as pdf:
        for page in pdf.pages:
            page.extract_words()
            page.close()
"""
_BAD_PLUG_INS = """
import os, time
from govharvest import Extractor
class Hangs(Extractor):
    name, seconds = "hangs", 1
    def extract(self, source): time.sleep(3600)
class Dies(Extractor):
    name = "dies"
    def extract(self, source): os.abort()
"""


@dataclass(frozen=True, slots=True)
class Timed:
    wall: float
    cpu: float
    printed: str


def timed(*arguments: str | Path, cores: int, path: Path | None = None) -> Timed:
    """Python with these arguments, held to that many cores. All its processes count."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    environment = os.environ | ({"PYTHONPATH": str(path)} if path else {})
    before, started = os.times(), time.perf_counter()
    pinned = partial(os.sched_setaffinity, 0, allowed)
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=environment, preexec_fn=pinned
    )
    after = os.times()
    if done.returncode:
        sys.exit(done.stderr)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Timed(time.perf_counter() - started, cpu, done.stdout)


def entities(papers: list[Path], *options: str | Path, cores: int, path: Path | None = None) -> Timed:
    with tempfile.TemporaryDirectory() as output:
        command = "-m", "govharvest", "entities", "--json", "--output", output
        return timed(*command, *options, *papers, cores=cores, path=path)


def statuses(run: Timed) -> Counter[tuple[str, str]]:
    lines = map(json.loads, run.printed.splitlines())
    return Counter((name, each["status"]) for line in lines for name, each in line["extractors"].items())


def compare_with_pdfplumber(papers: list[Path]) -> bool:
    ours, peer = entities(papers, cores=1), timed("-c", _READ_WORDS, *papers, cores=1)
    failed = sum(count for (_, status), count in statuses(ours).items() if status in ("failed", "skipped"))
    print(
        f"CPU seconds a paper, of {len(papers)}: {ours.cpu / len(papers):.2f}; pdfplumber {peer.cpu / len(papers):.2f}"
    )
    seconds = Counter[str]()
    for line in map(json.loads, ours.printed.splitlines()):
        seconds.update({name: each["seconds"] for name, each in line["extractors"].items()})
    print("  " + ", ".join(f"{name} {total / len(papers):.3f}" for name, total in seconds.items()))
    print(f"  results that are missing: {failed}")
    return verdict(f"ratio {ours.cpu / peer.cpu:.2f}; target: under 1", ours.cpu < peer.cpu and not failed)


def compare_cores(papers: list[Path]) -> bool:
    if len(os.sched_getaffinity(0)) < 2:
        return verdict("this machine has one core", False)
    one, two = entities(papers, cores=1), entities(papers, cores=2)
    print(f"Seconds for {len(papers)} papers: {one.wall:.1f} on one core, {two.wall:.1f} on two")
    return verdict(
        f"ratio {one.wall / two.wall:.2f}; target: at least {_LEAST_GAIN}", one.wall / two.wall >= _LEAST_GAIN
    )


def try_bad_plug_ins(papers: list[Path], folder: Path) -> bool:
    (folder / "bad_plug_ins.py").write_text(_BAD_PLUG_INS)
    (record := folder / "bad_plug_ins-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: bad-plug-ins\nVersion: 1\n")
    points = "[govharvest.extractors]\nhangs = bad_plug_ins:Hangs\ndies = bad_plug_ins:Dies\n"
    (record / "entry_points.txt").write_text(points)
    (settings := folder / "settings.toml").write_text("[extractor.hangs]\n[extractor.dies]\n")
    usual, troubled = entities(papers, cores=2), entities(papers, "--settings", settings, cores=2, path=folder)
    lost, added = statuses(usual) - statuses(troubled), statuses(troubled) - statuses(usual)
    print(f"A hang and a death on each of {len(papers)} papers: {troubled.wall:.1f} s, against {usual.wall:.1f} s")
    expected = {("hangs", "failed"): len(papers), ("dies", "failed"): len(papers)}
    return verdict(f"other results lost: {lost.total()}; target: none", not lost and added == expected)


def verdict(said: str, is_met: bool) -> bool:
    print(f"  {said}; {'met' if is_met else 'MISSED'}\n")
    return is_met


def distinct_copies(papers: list[Path], count: int, folder: Path) -> list[Path]:
    """Each has a comment of its own at its end, or the cache would answer for it."""
    copies = [folder / f"copy-{number}.pdf" for number in range(count)]
    for number, copy in enumerate(copies):
        copy.write_bytes(papers[number % len(papers)].read_bytes() + b"\n%% %d\n" % number)
    return copies


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FOLDER_OR_FILE", help="by default, generated papers")
    parser.add_argument("--batch", type=int, default=100, metavar="N", help="files for the comparison of cores")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for seed in range(0 if options.paths else 20):
            (folder / f"paper-{seed}.pdf").write_bytes(invented_paper(seed))
        if not (papers := list(pdfs_among(options.paths or [folder]))):
            parser.error("there is no PDF file there")
        is_cheap = compare_with_pdfplumber(papers)
        scales = compare_cores(distinct_copies(papers, options.batch, folder))
        return 0 if try_bad_plug_ins(papers[:4], folder) and is_cheap and scales else 1


if __name__ == "__main__":
    sys.exit(main())
