"""Making a named batch, and giving it out again.

A batch is written out whole before it is committed, and reaches the user only from the database. So whatever was given
out is on record, and whatever is on record can be had again.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from pymarc import Field, Indicators, Record, Subfield

from govharvest.errors import NotFound, WrongCall
from govharvest.reports.entries import Entry
from govharvest.reports.export import Item, Part, parts
from govharvest.reports.layouts import Layout
from govharvest.reports.orders import Order, layout_of, ordered
from govharvest.workspace import batches
from govharvest.workspace.batches import CATALOGUERS, GPO, Batch
from govharvest.workspace.folder import Workspace
from govharvest.workspace.reviews import Seen

_ITEMS = "items.jsonl"  # the package's other members are the files that were given out
_MOST_IN_A_NAME = 80


def checked_name(given: str) -> str:
    name = " ".join(given.split())
    if not (0 < len(name) <= _MOST_IN_A_NAME and name.isprintable()):
        raise WrongCall(f"A batch's name is one line of up to {_MOST_IN_A_NAME} characters.")
    return name


def obtain(workspace: Workspace, name: str, order: Order, by: str) -> tuple[Batch | None, bool]:
    """The batch, unless it would be empty, and whether it is new."""
    with workspace.making_a_batch():
        with workspace.database.reading() as connection:
            made = batches.named(connection, name)
        if made is None or made.withdrawn_at:
            return _make(workspace, name, order, by), True
    options = order.options
    if differing := [f"--{key}" for key in made.options | options if made.options.get(key) != options.get(key)]:
        raise WrongCall(
            f'The batch "{made.name}" was made on {made.made_at.date()} with other options ({", ".join(differing)}), '
            "and never changes; `batches get` gives it again, and a new batch needs a new name."
        )
    return made, False


def find(workspace: Workspace, name: str) -> Batch:
    with workspace.database.reading() as connection:
        if found := batches.named(connection, name):
            return found
    raise WrongCall(f'{workspace.root} has no batch "{name}"; `batches list` shows those that it has.')


def by_id(workspace: Workspace, batch_id: int) -> Batch:
    if found := next((each for each in latest_first(workspace) if each.id == batch_id), None):
        return found
    raise NotFound(f"There is no batch {batch_id} in this workspace.")


def latest_first(workspace: Workspace) -> list[Batch]:
    with workspace.database.reading() as connection:
        return batches.all_batches(connection)[::-1]


def withdraw(workspace: Workspace, batch: Batch, by: str) -> Batch:
    with workspace.database.writing() as connection:
        batches.withdraw(connection, batch.id, by)
    return by_id(workspace, batch.id)


def layout_for(batch: Batch, format: str | None, marc8: bool | None, split: int | None = None) -> Layout:
    """Its own, but for what is asked. Another format starts afresh."""
    own = layout_of(batch.options)
    layout = Layout(format) if format and format != own.format else own
    return replace(layout, marc8=layout.marc8 if marc8 is None else marc8, split=split or layout.split)


@contextmanager
def parts_of(workspace: Workspace, batch: Batch, layout: Layout) -> Iterator[Iterable[Part]]:
    """The very bytes in the batch's own layout. In any other, its lines and records as they were then."""
    if batch.withdrawn_at:
        raise WrongCall(f'The batch "{batch.name}" was withdrawn, so its publications may go out in another; make one.')
    if _recipient(layout) != batch.recipient:
        formats = "gpo or gpo-xlsx" if batch.recipient == GPO else "any other format"
        raise WrongCall(f'The batch "{batch.name}" was not chosen for {layout.format}; get it in {formats}.')
    with TemporaryFile(dir=workspace.root) as copy:
        with workspace.database.reading() as connection:
            batches.copy_package(connection, batch.id, copy)
        with ZipFile(copy) as package, package.open(_ITEMS) as items:
            if layout == layout_of(batch.options):
                yield (partial(_copy, package, name) for name in package.namelist() if name != _ITEMS)
            else:
                yield parts((_item(**json.loads(each)) for each in items), layout)


def _recipient(layout: Layout) -> str:
    return GPO if layout.is_for_gpo else CATALOGUERS


def _copy(package: ZipFile, name: str, out: BinaryIO) -> None:
    with package.open(name) as member:
        copyfileobj(member, out)


def _make(workspace: Workspace, name: str, order: Order, by: str) -> Batch | None:
    recipient, taken = _recipient(order.layout), list[Seen]()
    unsent = replace(order, selection=replace(order.selection, unsent_to=recipient))
    with TemporaryFile(dir=workspace.root) as packed, TemporaryFile(dir=workspace.root) as items:
        with ordered(workspace, unsent) as found, ZipFile(packed, "w", ZIP_DEFLATED) as package:
            for number, write in enumerate(parts(_noted(_each_once(found), taken, items), order.layout), 1):
                with package.open(str(number), "w", force_zip64=True) as member:
                    write(cast(BinaryIO, member))
            items.seek(0)
            with package.open(_ITEMS, "w", force_zip64=True) as member:
                copyfileobj(items, member)
        if not taken:
            return None
        with workspace.database.writing() as connection:
            return batches.add(connection, name, recipient, by, order.options, taken, packed)


def _each_once(found: Iterable[tuple[Entry, Item]]) -> Iterator[tuple[Entry, Item]]:
    contents = set()
    for entry, item in found:
        content = batches.content_of(entry.publication.files)
        if content not in contents:
            contents.add(content)
            yield entry, item


def _noted(found: Iterable[tuple[Entry, Item]], taken: list[Seen], out: IO[bytes]) -> Iterator[Item]:
    for entry, item in found:
        record = item.record()
        fields = [(each.tag, each.data, each.indicators, each.subfields) for each in record.fields]
        kept: dict[str, Any] = {"line": item.line(), "leader": str(record.leader), "fields": fields}
        out.write(json.dumps(kept).encode() + b"\n")
        taken.append(Seen.of(entry.publication, entry.former_ids))
        yield _item(**kept)


def _item(line: dict[str, Any], leader: str, fields: list[Any]) -> Item:
    return Item(lambda: line, lambda: Record(fields=[_field(*each) for each in fields], leader=leader))


def _field(tag: str, data: str | None, indicators: list[str] | None, subfields: list[list[str]]) -> Field:
    return Field(tag, Indicators(*indicators) if indicators else None, [Subfield(*each) for each in subfields], data)
