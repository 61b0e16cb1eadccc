"""Where the page of `compare --report` goes. It never takes the place of an input."""

import os
from collections.abc import Sequence
from pathlib import Path

from engine.runner import Failure
from govharvest.cli.options import check_output
from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.comparing import Compared
from govharvest.pipeline.inputs import Input
from govharvest.reports.comparisons.markup import is_our_page
from govharvest.reports.comparisons.page import comparison_page
from govharvest.workspace.saving import replacing

_LONGEST_STEM = 50  # bytes
_ENDINGS = (".html", ".htm")


def page_among(names: list[str]) -> tuple[list[str], Path | None]:
    """`A B --report FILE.html` arrives as three files. A web page that exists is an input, unless it is our own."""
    pages = [name for name in names if name.lower().endswith(_ENDINGS) and _is_free(Path(name))]
    if len(names) == 3 and len(pages) == 1:
        return [name for name in names if name != pages[0]], Path(pages[0])
    return names, None


def destination(inputs: Sequence[Input], listing: Path | None, output: Path | None) -> Path:
    if len(inputs) != 2:
        raise WrongCall(f"A report compares two files, not {len(inputs)}; to name the page itself, use --output.")
    page = output or Path("-vs-".join(map(_stem, inputs)) + ".html")
    check_output(page)
    if any(_is_same(page, each) for each in (listing, *(given.path for given in inputs)) if each):
        raise WrongCall(f"{page} is an input; name another file for the page with --output.")
    if not (output or _is_free(page)):
        raise WrongCall(f"{page} exists and is no earlier report; name a file for the page with --output.")
    check_replaceable(page)
    return page


def check_replaceable(page: Path) -> None:
    if page.suffix.lower() not in _ENDINGS and not _is_free(page):
        raise WrongCall(f"{page} exists and is no web page; give the report a name that ends in .html.")


def write_page(page: Path, inputs: Sequence[Input], results: Sequence[Compared | Failure]) -> BadInput | None:
    """Gives the reason if there can be no page."""
    for given, result in zip(inputs, results, strict=True):
        if isinstance(result, Failure):
            return BadInput(f"No report was written, since {given.label} cannot be read: {result.reason}.")
    first, second = (each for each in results if isinstance(each, Compared))
    for each in (first, second):
        if each.study is None:
            return BadInput(f"No report was written for {each.given.label}. {each.notes[0]}")
    with replacing(page) as out:
        out.write(comparison_page(first, second))
    return None


def _stem(given: Input) -> str:
    return os.fsencode(Path(given.label).stem)[:_LONGEST_STEM].decode(errors="ignore").replace("\0", "")


def _is_free(path: Path) -> bool:
    return not path.exists() or is_our_page(path)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other) if one.exists() else one.resolve() == other.resolve()
    except (OSError, ValueError):
        return False
