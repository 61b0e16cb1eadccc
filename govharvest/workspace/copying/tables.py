"""All the tables of one database into another, each checked once it is there."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Table, bindparam, delete, insert, literal, or_, select, update

from govharvest.errors import DamageFound, WrongCall
from govharvest.workspace.copying.counters import carry_counter
from govharvest.workspace.copying.rows import Digest, Values, as_stored, batches, digest_of, lasting_tables, rows_of
from govharvest.workspace.saving import replacing

Advance = Callable[[int, int | None], None]


@dataclass
class Copied:
    digests: dict[str, Digest] = field(default_factory=dict)
    altered: Counter[str] = field(default_factory=Counter)  # values that the target cannot hold, by table

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.digests.values())


def copy_tables(source: Connection, target: Connection, advance: Advance) -> Copied:
    """Within the caller's two transactions. Both databases have this version's format, and the target is empty."""
    copied = Copied()
    for table in lasting_tables():
        digest = copied.digests[table.name] = Digest()
        for batch in batches(rows_of(source, table)):
            _insert(target, table, batch)
            for row in batch:
                digest.add(row)
            advance(copied.rows, None)
        _refer_within(source, target, table)
        carry_counter(source, target, table)
        if (found := digest_of(target, table)) != digest:
            raise DamageFound(
                f"The copy of the table {table.name} differs from it ({found.rows:,} rows for {digest.rows:,}), so "
                "nothing was kept; check the workspace with `govharvest verify`."
            )
        copied.altered += Counter({table.name: digest.not_numbers - found.not_numbers})
    return copied


def fill(source: Connection, target: Connection, receipt: Path, advance: Advance) -> Copied:
    """As `copy_tables`, into a database that is not ours alone.

    The receipt is written before the caller commits. By it, a second try knows a copy that no one has used since.
    """
    if not _is_empty(target):
        check_is_free(target, receipt)
        for table in reversed(lasting_tables()):
            target.execute(delete(table))
    copied = copy_tables(source, target, advance)
    earlier = _receipts(receipt)  # which hold again if this try is rolled back
    with replacing(receipt) as out:
        out.write(json.dumps([*earlier, _seal(copied.digests)]).encode())
    return copied


def check_is_free(target: Connection, receipt: Path) -> None:
    if _is_empty(target):
        return
    seals = _receipts(receipt)
    if not (seals and _seal({each.name: digest_of(target, each) for each in lasting_tables()}) in seals):
        raise WrongCall("That database already holds a workspace; name an empty one.")


def _receipts(receipt: Path) -> list[str]:
    return list(json.loads(receipt.read_bytes())) if receipt.exists() else []


def _seal(digests: dict[str, Digest]) -> str:
    return " ".join(f"{each.total:x}" for each in digests.values())


def _is_empty(connection: Connection) -> bool:
    return not any(
        connection.execute(select(literal(1)).select_from(each).limit(1)).first() for each in lasting_tables()
    )


def _insert(target: Connection, table: Table, batch: list[Values]) -> None:
    names, later = table.columns.keys(), dict.fromkeys(_references_within(table))
    target.execute(insert(as_stored(table)), [dict(zip(names, row, strict=True)) | later for row in batch])


def _refer_within(source: Connection, target: Connection, table: Table) -> None:
    """A row may refer to one that came after it, so these columns are filled last."""
    if not (references := _references_within(table)):
        return
    its_row = (each == bindparam(f"its_{each.name}") for each in table.primary_key)
    statement = update(table).where(*its_row).values({name: bindparam(f"its_{name}") for name in references})
    names = [f"its_{name}" for name in table.columns.keys()]  # noqa: SIM118
    for batch in batches(rows_of(source, table, or_(*(table.c[name].is_not(None) for name in references)))):
        target.execute(statement, [dict(zip(names, row, strict=True)) for row in batch])


def _references_within(table: Table) -> list[str]:
    return [each.parent.name for each in table.foreign_keys if each.references(table)]
