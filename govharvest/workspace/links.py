"""The stored links, seen from either end. Both views look through redirects."""

from sqlalchemy import Connection, bindparam, false, select

from engine.context import Mention
from govharvest.workspace.schema import file, link
from grouping.model import Reference

_MOST_LINKS_LOOKED_AT = 20
_MOST_MENTIONS = 5
_MOST_REDIRECTS = 10
_TO = (
    select(link.c.text, link.c.around, file.c.page_title, file.c.url)
    .join(file)
    .where(link.c.key == bindparam("key"), link.c.navigation == false())
    .where(file.c.agency_id + 0 == bindparam("agency_id"), file.c.key != link.c.key)  # "+ 0": start from the links
    .order_by(file.c.key, link.c.position)
    .limit(_MOST_LINKS_LOOKED_AT)
)
_FROM = (
    select(link.c.key, link.c.text, link.c.rel, link.c.navigation, link.c.around)
    .join(file)
    .where(file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key"))
    .order_by(link.c.position)
)
_TARGET = file.alias()
_TITLES = (
    select(_TARGET.c.page_title)
    .select_from(
        link.join(file).join(_TARGET, (_TARGET.c.agency_id == file.c.agency_id) & (_TARGET.c.key == link.c.key))
    )
    .where(file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key"), link.c.key != file.c.key)
    .where(link.c.navigation == false(), _TARGET.c.page_title != "")
    .order_by(link.c.position)
    .limit(_MOST_LINKS_LOOKED_AT)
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

    def to(self, connection: Connection, key: str) -> tuple[tuple[Mention, ...], tuple[str, ...]]:
        """A few of the links to a file, menus aside, the most telling first; and the pages that hold links to it."""
        rows = [
            row
            for each in (key, *self.former_keys(key))
            for row in connection.execute(_TO, {"agency_id": self._agency_id, "key": each})
        ]
        found = {Mention(*row[:3]) for row in rows}
        ranked = sorted(found, key=lambda each: (-len(each.text), each.text, each.around, each.page_title))
        pages = dict.fromkeys(row.url for row in rows if not row.url.startswith("file:"))
        return tuple(ranked[:_MOST_MENTIONS]), tuple(pages)

    def titles_from(self, connection: Connection, key: str) -> tuple[str, ...]:
        """Those of the first pages that a page links to, menus aside."""
        return tuple(dict.fromkeys(connection.execute(_TITLES, {"agency_id": self._agency_id, "key": key}).scalars()))

    def references(self, connection: Connection, key: str) -> list[Reference]:
        rows = connection.execute(_FROM, {"agency_id": self._agency_id, "key": key})
        return [Reference(self._destination.get(target, target), *rest) for target, *rest in rows]


def _follow(key: str, steps: dict[str, str]) -> str:
    for _ in range(_MOST_REDIRECTS):
        key = steps.get(key, key)
    return key
