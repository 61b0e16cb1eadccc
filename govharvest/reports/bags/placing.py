"""Putting a bag in its place: whole or not at all, and never over what is not ours."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZIP_DEFLATED, ZipFile

from govharvest.reports.bags.bagit import INFO
from govharvest.reports.bags.describing import AGENT, IDENTIFIER, SOFTWARE
from govharvest.reports.bags.reading import UNREADABLE, open_bag
from govharvest.workspace.saving import replacing

_LEFT_BY_DESKTOPS = (".DS_Store", "Thumbs.db")


class InTheWay(Exception):
    """The message is a clause."""


def holds_bag(place: Path, publication_id: str, *, to_replace: bool) -> bool:
    """False if nothing is there. Anything but our own bag of this publication is in the way."""
    if not os.path.lexists(place):
        return False
    foreign = InTheWay(f"{place} exists, and is not govharvest's bag of it; move it away")
    if place.is_symlink() or not (place.is_file() if place.suffix == ".zip" else place.is_dir()):
        raise foreign
    try:
        with open_bag(place) as bag:
            info, added = bag.elements(INFO), bag.unlisted() if to_replace else []
    except UNREADABLE:
        raise foreign from None
    if info.get(IDENTIFIER) != publication_id or not info.get(AGENT, "").startswith(SOFTWARE):
        raise foreign
    if added := [each for each in added if each.rpartition("/")[2] not in _LEFT_BY_DESKTOPS]:
        raise InTheWay(f"{place} holds files that were added to it, such as {added[0]}; move them away")
    return True


@contextmanager
def staged(place: Path, *, replaces: bool) -> Iterator[Path]:
    """An empty folder, which goes to `place` if the block ends well; as a ZIP file, if `place` is named as one."""
    scratch = Path(mkdtemp(".partial", f".{place.name}.", place.parent))
    folder, former = scratch / "new", scratch / "former"
    try:
        folder.mkdir()
        yield folder
        if not replaces and os.path.lexists(place):
            raise InTheWay(f"{place} was made by another program meanwhile")
        if place.suffix == ".zip":
            _zip(folder, place)
            return
        if replaces:
            place.rename(former)
        folder.rename(place)
    finally:
        if former.exists() and not place.exists():
            former.rename(place)
        shutil.rmtree(scratch, ignore_errors=True)


def _zip(folder: Path, place: Path) -> None:
    """It unpacks to one folder, which is the bag."""
    with replacing(place) as out, ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            packed.write(path, f"{place.stem}/{path.relative_to(folder).as_posix()}")
