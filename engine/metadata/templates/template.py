"""A template, and reading one from a file."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.metadata.templates.rules import Rule, parse_rules
from engine.metadata.templates.scroll import OPENING, packed
from engine.metadata.templates.selector_parsing import flag
from engine.tables import Table, read_table

FORMAT = 1
STRONGEST = 2.0
_KEYS = ("format", "id", "about", "enabled", "pages", "mentions", "web", "strength", "rule")
_RUN = re.compile(r"(-?[1-9]\d{0,5})(?:(?:-|–|\.\.)(-?[1-9]\d{0,5}))?")
_NAMED_PAGES = {"opening": OPENING, "last": -1}


@dataclass(frozen=True)
class Template:
    id: str
    about: str
    file: Path
    shipped: bool
    enabled: bool
    pages: tuple[range, ...]
    mentions: tuple[bytes, ...]  # packed; its pages must have one of them
    web: bool
    strength: float | None
    table: Table

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return parse_rules(self.table)


def read_template(path: Path, *, shipped: bool = False) -> Template:
    """From TOML, or from the XML of Flynn (2014). Raises FaultyFile."""
    return template_of(_table(path), path, shipped=shipped)


def template_of(table: Table, path: Path, *, shipped: bool = False) -> Template:
    if "format" in table.values and table.number("format") != FORMAT:
        table.refuse(f"this version of govharvest reads only templates in format {FORMAT}", "format")
    table.allow(_KEYS)
    template = Template(
        table.text("id").strip() if "id" in table.values else path.stem,
        table.text("about") if "about" in table.values else "",
        path,
        shipped,
        flag(table, "enabled", default=True),
        _pages(table),
        _mentions(table),
        flag(table, "web", default=True),
        _strength(table),
        table,
    )
    # Patterns are slow to compile, so those of a shipped template wait for a document that mentions its words.
    if not shipped and (template.enabled or "rule" in table.values):
        _ = template.rules
    return template


def _table(path: Path) -> Table:
    if path.suffix.lower() != ".xml":
        return read_table(path)
    from engine.metadata.templates.structdef import read_structdef

    return read_structdef(path)


def _pages(table: Table) -> tuple[range, ...]:
    given = " ".join(map(str, table.several("pages"))) if "pages" in table.values else "opening"
    parts = re.split(r"[\s,;|]+", re.sub(r"(?<=\d) ?([-–]) (?=\d)", r"\1", given).strip().lower())
    return tuple(dict.fromkeys(_run(table, str(part)) for part in parts))


def _run(table: Table, text: str) -> range:
    if text in _NAMED_PAGES:
        return range(_NAMED_PAGES[text], _NAMED_PAGES[text] + 1)
    run = _RUN.fullmatch(text)
    first, last = (int(run[1]), int(run[2] or run[1])) if run else (0, 0)
    if first > last or first * last <= 0:
        table.refuse(f'{text[:60]!r} names no page; write pages as in "1", "1-3, last" or "opening"', "pages")
    return range(first, last + 1)


def _mentions(table: Table) -> tuple[bytes, ...]:
    mentions = tuple(map(packed, table.texts("mentions"))) if "mentions" in table.values else ()
    if not all(mentions):
        table.refuse("each of 'mentions' needs a letter or a figure", "mentions")
    return mentions


def _strength(table: Table) -> float | None:
    strength = table.number("strength") if "strength" in table.values else None
    if strength is not None and not 0 < strength <= STRONGEST:
        table.refuse(f"'strength' must be above 0, and at most {STRONGEST:g}", "strength")
    return strength
