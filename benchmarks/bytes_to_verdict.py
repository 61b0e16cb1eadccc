"""What all of `run` costs for a born-digital PDF, against pdfplumber's reading of its words. See README.md."""

import argparse
import logging
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from extraction import cost_of, pdfs_among, read_words
from measured_runs import Measured, measured, measured_run, meets, show_disk
from mixed_documents import write_corpus
from specimens import specimens

from engine.errors import TryAgain, Unreadable
from engine.reading import read

_MOST = 1 / 6
_GENERATED_COPIES = 25


def pages_to_read(path: Path) -> list[int]:
    """None of a file that is no PDF, or that needs OCR."""
    try:
        document = read(path, None)
    except (TryAgain, Unreadable):
        return []
    is_born_digital = document.format == "pdf" and not any(page.unread for page in document.pages)
    return [page.number for page in document.pages] if is_born_digital else []


def needs_ocr(path: Path) -> bool:
    try:
        return any(page.unread for page in read(path, None).pages)
    except (TryAgain, Unreadable) as error:
        return isinstance(error, TryAgain)


def generated(folder: Path) -> Path:
    folder.mkdir()
    for copy in range(_GENERATED_COPIES):
        for name, content in specimens().items():
            (folder / f"{copy}-{name}").write_bytes(content + b"%% %d\n" % copy)
    return folder


def run_on(paths: list[Path], loaded: Path, name: str) -> Measured:
    with tempfile.TemporaryDirectory() as scratch:
        source, workspace = Path(scratch) / "files", Path(scratch) / "workspace"
        shutil.copytree(loaded, workspace)
        source.mkdir()
        for number, path in enumerate(paths):
            shutil.copy(path, source / (f"{number}-{path.name}" if (source / path.name).exists() else path.name))
        run = measured_run(source, workspace, cores=1)
        run.show(name)
        show_disk(workspace, len(paths))
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FOLDER_OR_FILE", help="by default, generated PDFs")
    parser.add_argument("--catalog", type=Path, action="append", metavar="FILE", help="by default, a generated one")
    parser.add_argument("--ocr", action="store_true", help="also time the files that need OCR")
    options = parser.parse_args()
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        given = pdfs_among(options.paths or [generated(folder / "generated")])
        distinct = {hash(path.read_bytes()): path for path in given}.values()  # a copy would be read for nothing
        pages = {path: numbers for path in distinct if (numbers := pages_to_read(path))}
        if len(pages) < 2:
            parser.error("it needs at least two born-digital PDF files")
        catalogs = options.catalog or [write_corpus(folder, 1000).catalog]
        measured("-m", "govharvest", "catalog", "load", *catalogs, "--workspace", folder / "loaded")
        first, *rest = sorted(pages, key=lambda path: path.stat().st_size)
        start_up = run_on([first], folder / "loaded", "The smallest file alone")
        whole = run_on(list(pages), folder / "loaded", f"All {len(pages)} files")
        peer = sum(cost_of(partial(read_words, path, pages[path]), 1) for path in rest)
        if options.ocr and (scans := list(filter(needs_ocr, distinct))):
            seconds = run_on([first, *scans], folder / "loaded", f"With the {len(scans)} that need OCR").cpu
            print(f"For each that needs OCR: {(seconds - start_up.cpu) / len(scans):.1f} s")
    ours = whole.cpu - start_up.cpu
    print(f"{whole.summary['publications']} publications; verdicts: {whole.summary['verdicts']}")
    print(f"For each further file: {1000 * ours / len(rest):.0f} ms; pdfplumber {1000 * peer / len(rest):.0f} ms")
    print(f"With our start-up, and without pdfplumber's: {whole.cpu / peer:.3f}")
    return int(not meets("Without either's start-up", ours / peer, most=_MOST))


if __name__ == "__main__":
    sys.exit(main())
