"""The index's file."""

from govharvest.pipeline.digests import source_digest
from govharvest.reports.side_files import SideFile
from govharvest.workspace.folder import QUEUE_NAME

FILTERS = ("agency", "verdict", "change", "kind", "format", "year")
SORTS = ("priority", "title", "year", "found")

# Each `by_` column sorts upwards, so that one comparison with a line finds those after it. The indexes
# hold `words`, so that a search passes over lines without reading them.
_TABLES = (
    """CREATE TABLE line (
        id TEXT PRIMARY KEY, view TEXT NOT NULL, agency INTEGER, verdict TEXT, change TEXT, kind TEXT, format TEXT,
        year INTEGER, by_priority INTEGER, by_title TEXT, by_year INTEGER, by_found INTEGER,
        serial TEXT, words INTEGER, words_of TEXT
    )""",
    "CREATE TABLE shown (id TEXT PRIMARY KEY, line TEXT NOT NULL)",
    *(f"CREATE INDEX by_{name} ON line (view, by_{name}, id, words)" for name in SORTS),
    *(f"CREATE INDEX with_{name} ON line (view, {name}, by_priority, id, words)" for name in FILTERS),
    "CREATE INDEX of_serial ON line (agency, serial)",
    "CREATE INDEX of_words ON line (words, view, by_priority, id, agency)",
    # It keeps no copy of the text, and so cannot delete: new words get a new row, and no line leads to the old one.
    "CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')",
    "CREATE TABLE tally (agency INTEGER, view TEXT, count INTEGER NOT NULL, PRIMARY KEY (agency, view))",
    """CREATE TRIGGER added AFTER INSERT ON line BEGIN
        INSERT INTO tally VALUES (new.agency, new.view, 1) ON CONFLICT (agency, view) DO UPDATE SET count = count + 1;
    END""",
    """CREATE TRIGGER removed AFTER DELETE ON line BEGIN
        UPDATE tally SET count = count - 1 WHERE agency = old.agency AND view = old.view;
        DELETE FROM shown WHERE id = old.id;
    END""",
    "CREATE TABLE choice (filter TEXT, value, PRIMARY KEY (filter, value)) WITHOUT ROWID",
    "CREATE TABLE reached (mark TEXT NOT NULL)",
)

INDEX = SideFile(
    QUEUE_NAME, _TABLES, lambda _: (source_digest(__package__), source_digest("govharvest.pipeline.reviewing"))
)
