"""From a seed to a folder of PDF files and their labels, through pdflatex and BibTeX."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from random import Random

import pypdfium2

from layouts.floats import draw_pictures
from layouts.judging import letters
from layouts.papers import Layout, Paper, Truth

_LATEX = "pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape"
_DRAFT = *_LATEX, "-draftmode", "paper"
_SECONDS = 300


class NotTypesetError(Exception):
    """With TeX's reason."""


def typeset_all(layouts: Iterable[Layout], seed: int, folder: Path) -> list[Truth]:
    """The labels of the papers. Those that the folder has already are not typeset again."""
    (folder / "files").mkdir(parents=True, exist_ok=True)
    labels, items = folder / "items.jsonl", list[Truth]()
    kept = {x["file"]: x for x in map(json.loads, labels.read_bytes().splitlines())} if labels.exists() else {}
    for layout in layouts:
        name = f"files/{layout.name}-{seed}.pdf"
        if name not in kept:
            paper = Paper(layout, Random(f"{seed} {layout.name}"))
            try:
                _typeset(paper, folder / name)
            except NotTypesetError as error:
                print(f"Skipped {layout.name}: {error}", flush=True)
                continue
            kept[name] = {"file": name, **_as_printed(paper.truth(), folder / name)}
            labels.write_text("".join(json.dumps(each) + "\n" for each in kept.values()))
        items.append(kept[name])
    return items


def _typeset(paper: Paper, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "paper.tex").write_text(paper.source, encoding="utf-8")
        (folder / "works.bib").write_text("".join(work.entry for work in paper.works), encoding="utf-8")
        draw_pictures(folder)
        for command in (_DRAFT, ("bibtex", "paper"), _DRAFT, (*_LATEX, "paper")):
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS)
            log = (folder / "paper.log").read_text(errors="replace")
            if done.returncode and command[0] != "bibtex":  # which fails for a mere warning of some styles
                raise NotTypesetError(" ".join(re.findall(r"(?m)^(?:!|l\.\d+) .*", log)[:2]))
        if re.search(r"(?:Citation|Reference) .* undefined", log):
            raise NotTypesetError("its bibliography style is missing, or left a citation undefined")
        shutil.copy(folder / "paper.pdf", target)


def _as_printed(truth: Truth, path: Path) -> Truth:
    """Some styles print no titles of articles."""
    with pypdfium2.PdfDocument(path) as pdf:
        text = letters("".join(page.get_textpage().get_text_range() for page in pdf))
    for work in truth["works"]:
        work["has_title"] = letters(work["title"]) in text
    return truth
