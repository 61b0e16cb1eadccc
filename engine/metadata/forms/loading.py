"""Reading forms from their TOML files."""

import re
from pathlib import Path

from engine.metadata.forms.model import Area, Cell, Form, Wording
from engine.metadata.forms.screening import FEWEST_CLUES, SHORTEST_CLUE, clues
from engine.metadata.forms.values import FIELDS
from engine.metadata.vocabulary import squeezed
from engine.tables import Table, read_table

MOST_CELLS = 100
MOST_SQUARES = 2_000
LONGEST_LABEL = 400
_SHIPPED = Path(__file__).parent / "shipped"
_NO_CELL = "."


def load_forms(folder: Path | None) -> tuple[Form, ...]:
    """A file in `folder` replaces the shipped one of its name, and wins a tie. Raises FaultyFile."""
    own, shipped = _files(folder) if folder else {}, _files(_SHIPPED)
    paths = [*own.values(), *(path for name, path in shipped.items() if name not in own)]
    return tuple(_form(read_table(path)) for path in paths)


def _files(folder: Path) -> dict[str, Path]:
    visible = (path for path in sorted(folder.glob("*")) if not path.name.startswith((".", "~")))
    return {path.stem.lower(): path for path in visible if path.suffix.lower() == ".toml"}


def _form(table: Table) -> Form:
    table.allow(("name", "printed", "signs", "grid", "labels", "fields"))
    name, labels = table.text("name").strip(), table.table("labels")
    if len(labels.values) > MOST_CELLS:
        labels.refuse(f"a form may have at most {MOST_CELLS} labels")
    fields, areas = _fields(table.table("fields"), labels), _areas(table, labels)
    cells = [Cell(key.lower(), _wordings(labels, key), fields.get(key), areas.get(key)) for key in labels.values]
    cells += [Cell(key.lower(), area=area) for key, area in areas.items() if key not in labels.values]
    if len(openings := clues(cells)) < FEWEST_CLUES:
        cause = f"at least {FEWEST_CLUES} cells named in [fields] need different labels of {SHORTEST_CLUE} letters"
        table.refuse(f"{cause} or more, or the form cannot be recognised", "fields")
    printed = tuple(Cell("", (each,)) for each in _wordings(table, "printed")) if "printed" in table.values else ()
    signs = tuple(map(squeezed, table.texts("signs"))) if "signs" in table.values else ()
    return Form(name, tuple(cells), printed, signs, openings)


def _wordings(table: Table, key: str) -> tuple[Wording, ...]:
    texts = table.texts(key)
    if len(texts) > MOST_CELLS or max(map(len, texts)) > LONGEST_LABEL:
        table.refuse(f"{key!r} may have at most {MOST_CELLS} texts, of at most {LONGEST_LABEL} characters", key)
    wordings = tuple(map(Wording.of, texts))
    if not all(wording.label for wording in wordings):
        table.refuse(f"{key!r} needs some words before any brackets", key)
    return wordings


def _fields(table: Table, labels: Table) -> dict[str, str]:
    """The field of each cell that has one."""
    fields: dict[str, str] = {}
    for field in table.values:
        table.known("field", field, FIELDS, field)
        for key in map(str, table.several(field)):
            if key not in labels.values:
                table.refuse(f"{field!r} names the cell {key[:60]!r}, which is not in [labels]", field)
            if fields.setdefault(key, field) != field:
                table.refuse(f"the cell {key!r} already holds {fields[key]!r}", field)
    return fields


def _areas(table: Table, labels: Table) -> dict[str, Area]:
    if "grid" not in table.values:
        return {}
    rows = [line.split() for line in table.text("grid").splitlines() if line.strip()]
    if len({len(row) for row in rows}) > 1:
        table.refuse("every row of 'grid' must have as many entries as the first", "grid")
    if len(rows) * len(rows[0]) > MOST_SQUARES:
        table.refuse(f"'grid' may have at most {MOST_SQUARES} entries", "grid")
    squares: dict[str, list[tuple[int, int]]] = {}
    for down, row in enumerate(rows):
        for across, key in enumerate(row):
            squares.setdefault(key, []).append((down, across))
    return {key: _area(table, labels, key, covered) for key, covered in squares.items() if key != _NO_CELL}


def _area(table: Table, labels: Table, key: str, squares: list[tuple[int, int]]) -> Area:
    if key not in labels.values and not re.fullmatch(r"[0-9]{1,2}", key):
        table.refuse(f"'grid' names the cell {key[:60]!r}, which is neither in [labels] nor a number", "grid")
    rows, columns = (range(min(each), max(each) + 1) for each in zip(*squares, strict=True))
    if len(rows) * len(columns) != len(squares):
        table.refuse(f"the cell {key!r} is not a rectangle in 'grid'", "grid")
    return Area(rows, columns)
