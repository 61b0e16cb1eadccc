"""A table's rows of text, and the limits on them."""

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 2000, 60, 2000  # of a table, and of a cell
MOST_CELLS = 200_000  # of a document
_MOST_HEADER_ROWS = 6

Cells = list[list[str]]


def trimmed(cells: Cells) -> Cells:
    """Without empty rows and columns."""
    used = sorted({index for row in cells for index, text in enumerate(row) if text})
    return [[row[index] if index < len(row) else "" for index in used] for row in cells if any(row)]


def squared(cells: Cells, most_cells: int) -> tuple[tuple[str, ...], ...]:
    width = min(max(map(len, cells), default=0), MOST_COLUMNS)
    rows = cells[: min(MOST_ROWS, most_cells // max(width, 1))]
    return tuple(tuple(text[:MOST_LETTERS] for text in row[:width]) + ("",) * (width - len(row)) for row in rows)


def without_header(part: Cells, earlier: Cells) -> Cells:
    """The later part of a table, without the rows that it repeats."""
    pairs = zip(part, earlier[:_MOST_HEADER_ROWS], strict=False)
    same = [_letters(row) == _letters(header) for row, header in pairs]
    return part[[*same, False].index(False) :]


def _letters(row: list[str]) -> list[str]:
    """Sorted, since a header may be broken into lines in another way the second time."""
    return sorted(filter(str.isalnum, "".join(row).casefold()))
