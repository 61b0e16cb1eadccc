"""The stored links, seen from either end. Both views look through redirects."""

from sqlalchemy import Connection, bindparam, false, select

from engine.context import Mention
from govharvest.workspace.schema import file, link
from grouping.model import Reference

_MOST_LINKS_LOOKED_AT = 20
_MOST_MENTIONS = 5
_MOST_REDIRECTS = 10
_TO = (
    select(link.c.text, link.c.around, file.c.page_title)
    .join(file)
    .where(link.c.key == bindparam("key"), link.c.navigation == false())
    .where(file.c.agency_id + 0 == bindparam("agency_id"), file.c.key != link.c.key)  # "+ 0": start from the links
    .order_by(file.c.key, link.c.position)
    .limit(_MOST_LINKS_LOOKED_AT)
)
_FROM = (
    select(link.c.key, link.c.text, link.c.rel, link.c.navigation)
    .join(file)
    .where(file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key"))
    .order_by(link.c.position)
)


class Links:
    def __init__(self, connection: Connection, agency_id: int) -> None:
        self._agency_id = agency_id
        moved = select(file.c.key, file.c.redirect_key).where(file.c.agency_id == agency_id, file.c.sha256.is_(None))
        steps = dict(connection.execute(moved.where(file.c.redirect_key.is_not(None))).all())
        self._destination = {key: _follow(key, steps) for key in steps}
        self._former_keys: dict[str, list[str]] = {}
        for key, destination in sorted(self._destination.items()):
            self._former_keys.setdefault(destination, []).append(key)

    def former_keys(self, key: str) -> tuple[str, ...]:
        """A few of the addresses that redirect to a file."""
        return tuple(self._former_keys.get(key, ())[:_MOST_MENTIONS])

    def mentions(self, connection: Connection, key: str) -> tuple[Mention, ...]:
        """A few of the links to a file, menus aside, the most telling first."""
        found = {
            Mention(*row)
            for each in (key, *self.former_keys(key))
            for row in connection.execute(_TO, {"agency_id": self._agency_id, "key": each})
        }
        ranked = sorted(found, key=lambda each: (-len(each.text), each.text, each.around, each.page_title))
        return tuple(ranked[:_MOST_MENTIONS])

    def references(self, connection: Connection, key: str) -> list[Reference]:
        rows = connection.execute(_FROM, {"agency_id": self._agency_id, "key": key})
        return [Reference(self._destination.get(target, target), *rest) for target, *rest in rows]


def _follow(key: str, steps: dict[str, str]) -> str:
    for _ in range(_MOST_REDIRECTS):
        key = steps.get(key, key)
    return key
