"""The tables as they are now. Every change here needs a migration, and a test compares the two."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so it is taken off and put back here."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _numbered(table: str) -> Column[int]:
    """An id that leaves no gaps, as PostgreSQL's sequences do after a rollback or a crash. Writers go one at a time."""
    return Column("id", Integer, primary_key=True, default=text(f"(SELECT coalesce(max(id), 0) + 1 FROM {table})"))


# SQLite can only alter a constraint that has a name.
tables = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# One row. Every version reads it before anything else, so its shape never changes.
workspace = Table("workspace", tables, Column("format_version", Integer, nullable=False))

agency = Table(
    "agency",
    tables,
    _numbered("agency"),
    Column("name", Text, nullable=False, unique=True),
    Column("named", Boolean, nullable=False),  # false when `name` is only the host or path that stands in for one
)

# One crawl of a set of start addresses, or one import of a folder or an archive.
harvest = Table(
    "harvest",
    tables,
    _numbered("harvest"),
    Column("agency_id", ForeignKey("agency.id"), nullable=False),
    Column("sources", JSON, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),  # set once all is fetched and assessed
    Column("added", Boolean, nullable=False, server_default=false()),  # single files that a person entered
    Column("ending", Text),  # why its fetching last stopped: "failed" or a crawl's `Ending`; null while it runs
    Column("stalled_since", Moment),  # of the first of the runs in a row that an outage has ended
    Column("reach", JSON(none_as_null=True)),  # the bounds and tools of a crawl's latest sitting
    Column("pruned_at", Moment),  # since then it has only the captures that are still needed
)

frontier = Table(
    "frontier",
    tables,
    Column("id", Integer, primary_key=True),
    Column("harvest_id", ForeignKey("harvest.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("redirects", Integer, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("done", Boolean, nullable=False),
    Column("second_try", Boolean, nullable=False),
    Column("host", Text, nullable=False, server_default=""),
    Column("priority", Integer, nullable=False, server_default="3"),
    Column("barren", Integer, nullable=False, server_default="0"),
    Column("suspect", Boolean, nullable=False, server_default=false()),
    Column("hops", Integer, nullable=False, server_default="0"),
    Column("role", Text, nullable=False, server_default="link"),
    Column("context", Text, nullable=False, server_default=""),
    UniqueConstraint("harvest_id", "key"),
    Index(None, "harvest_id", "done", "host", "priority", "id"),
)

# What a host's last long Retry-After asked for.
host_pause = Table(
    "host_pause",
    tables,
    Column("host", Text, primary_key=True),
    Column("until", Moment, nullable=False),
)

archive = Table(
    "archive",
    tables,
    Column("name", Text, primary_key=True),
    Column("committed_end", BigInteger, nullable=False),  # whatever lies beyond may be torn
)

# Each distinct body, and the WARC record that holds it.
payload = Table(
    "payload",
    tables,
    Column("sha256", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("archive", ForeignKey("archive.name"), nullable=False),
    Column("record_start", BigInteger, nullable=False),
    Column("record_end", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("captured_at", Moment, nullable=False),
    Column("links", JSON(none_as_null=True)),  # the addresses in a PDF, once they have been looked for
    Index(None, "archive"),
)

# What came of each address in each harvest.
capture = Table(
    "capture",
    tables,
    Column("harvest_id", ForeignKey("harvest.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("captured_at", Moment, nullable=False),
    Column("status", Integer),
    Column("archive", ForeignKey("archive.name")),
    Column("record_start", BigInteger),
    Column("sha256", ForeignKey("payload.sha256")),
    Column("redirect_key", Text),
    Column("problem", Text),
    Column("obstacle", Text),
    Column("remark", Text),  # on an obstacle that came with no problem
    Column("role", Text, nullable=False, server_default="link"),
    Column("etag", Text),
    Column("last_modified", Text),
    Index(None, "sha256", "harvest_id"),
    Index(None, "archive"),
)

# What each of an agency's addresses holds now, and what was made of it.
file = Table(
    "file",
    tables,
    Column("id", Integer, primary_key=True),
    Column("agency_id", ForeignKey("agency.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("seen_at", Moment, nullable=False),
    Column("tried_in", ForeignKey("harvest.id"), nullable=False),
    Column("sha256", ForeignKey("payload.sha256"), index=True),  # null once it is gone, or redirects
    Column("media_type", Text),
    Column("charset", Text, nullable=False),
    Column("page_title", Text, nullable=False),
    Column("redirect_key", Text),
    Column("fetch_problem", Text),  # why the latest try brought nothing; an earlier copy stays
    Column("assessed_under", Text),  # a digest of all that the next three columns depend on
    Column("outcome", Text),
    Column("problem", Text),
    Column("assessment", JSON(none_as_null=True)),
    Column("judged_under", Text),  # the fingerprint of the rules that gave the assessment's decision
    Column("label_id", Integer),  # a person's decision, which `outcome` follows in place of the rules'
    Column("requisites", JSON(none_as_null=True)),  # the addresses of a page's pictures, styles and scripts
    Column("withheld", Boolean, nullable=False, server_default=false()),  # kept for its links, and never read
    UniqueConstraint("agency_id", "key"),
    Index(None, "agency_id", "redirect_key"),
    Index(None, "agency_id", "id"),
    Index(None, "outcome", "agency_id", "id"),
)

link = Table(
    "link",
    tables,
    Column("file_id", ForeignKey("file.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("around", Text, nullable=False),
    Column("rel", Text, nullable=False),
    Column("navigation", Boolean, nullable=False),
    Index(None, "key", "navigation"),
)

# The cache of parsed documents.
reading = Table(
    "reading",
    tables,
    Column("sha256", ForeignKey("payload.sha256"), primary_key=True),
    Column("charset", Text, primary_key=True),
    Column("reader_version", Integer),  # null for a result that must be tried again
    Column("ocr_setup", Text),  # null where no page needed OCR
    Column("unread_pages", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("failure", JSON(none_as_null=True)),
    Column("document", LargeBinary),
)

publication = Table(
    "publication",
    tables,
    Column("id", Text, primary_key=True),
    Column("agency_id", ForeignKey("agency.id"), nullable=False, index=True),
    Column("listed", Boolean, nullable=False),  # false once merged or out of scope; the row stays so that the id does
    Column("merged_into", ForeignKey("publication.id"), index=True),
    Column("first_seen", Moment, nullable=False),
    Column("last_seen", Moment, nullable=False),
    Column("last_tried_in", ForeignKey("harvest.id"), nullable=False),
    Column("change", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("sketch", Text, nullable=False),  # of the head's text
    Column("metadata", JSON, nullable=False),
    Column("scope_decision", JSON, nullable=False),
    Column("grouping", JSON, nullable=False),
    Column("verdict", JSON, nullable=False),
    Column("matched_under", Text, nullable=False),
    Column("lineage", JSON, nullable=False, server_default="{}"),
    Column("revision", BigInteger, nullable=False, server_default="0"),  # higher than any other when it is saved
    Index(None, "revision", "id"),
)

publication_file = Table(
    "publication_file",
    tables,
    Column("publication_id", ForeignKey("publication.id"), primary_key=True),
    Column("position", Integer, primary_key=True),  # 0 is the head
    Column("key", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("sha256", ForeignKey("payload.sha256"), nullable=False, index=True),
    Column("content", Text, nullable=False),  # a digest that a new footer or token on a web page leaves unchanged
    Column("role", Text, nullable=False),
    Column("label", Text),
)

# What the rules see of each assessed file.
subject = Table(
    "subject",
    tables,
    Column("file_id", ForeignKey("file.id", ondelete="CASCADE"), primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)

# Each rule set that was applied, so that the next one can tell which of its rules are new.
rule_set = Table(
    "rule_set",
    tables,
    Column("fingerprint", Text, primary_key=True),
    Column("signatures", JSON, nullable=False),
)

# A document that has been labelled, as it was then. The last four columns are a cache.
example = Table(
    "example",
    tables,
    _numbered("example"),
    Column("url", Text, nullable=False),  # or the name of an imported file that has none
    Column("sha256", Text, nullable=False),  # of a payload, or of a copy in the workspace's folder of labelled files
    Column("charset", Text, nullable=False),
    Column("context", JSON, nullable=False),
    Column("reader_version", Integer),
    Column("document", LargeBinary),
    Column("made_under", Text),
    Column("subject", LargeBinary),
)

# The hashes by which an example is known again: of its bytes, and of a web page's main text.
example_mark = Table(
    "example_mark",
    tables,
    Column("mark", Text, primary_key=True),
    Column("example_id", ForeignKey("example.id"), nullable=False),
)

# People's decisions and imported labels. They cannot be rebuilt, so rows are only ever added.
label = Table(
    "label",
    tables,
    _numbered("label"),
    Column("example_id", ForeignKey("example.id"), nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("made_at", Moment, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("scope", Text),  # null takes a decision back
    Column("kind", Text),
    Column("note", Text),
    Column("borderline", Boolean, nullable=False),
    Column("source", Text),
    Column("rules_said", Text, nullable=False),
)

# What the rules said of each example when a person accepted them. The latest counts.
baseline = Table(
    "baseline",
    tables,
    _numbered("baseline"),
    Column("made_at", Moment, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("outcomes", JSON, nullable=False),
)

audit = Table(
    "audit",
    tables,
    _numbered("audit"),
    Column("drawn_at", Moment, nullable=False),
    Column("sample", JSON, nullable=False),
)

# People's decisions on publications. Rows are only ever added, and each states the whole of a decision, so that
# restating an earlier row undoes a later one, and the latest row's id tells an editor whether another got there first.
review = Table(
    "review",
    tables,
    _numbered("review"),
    Column("publication_id", ForeignKey("publication.id"), nullable=False, index=True),
    Column("made_at", Moment, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("record_as", Text, index=True),
    Column("note", Text),
    Column("seen", JSON, nullable=False),  # the files, the verdict and the merged ids, as they were then
    Column("reason", Text),
    Column("corrections", JSON, nullable=False, server_default="{}"),
    Column("confirmed", JSON, nullable=False, server_default="{}"),
    Column("run", JSON(none_as_null=True)),
    Column("covered_by", Text, index=True),
    Column("act", Integer, index=True),  # the id of the first row that the same action added
    Column("undoes", Integer, index=True),
    Index(None, "made_by", "id"),
)

# People's merges and splits. Rows are only ever added.
regrouping = Table(
    "regrouping",
    tables,
    _numbered("regrouping"),
    Column("agency_id", ForeignKey("agency.id"), nullable=False),
    Column("made_at", Moment, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("note", Text),
    Column("undoes", ForeignKey("regrouping.id")),
    Column("sets", JSON, nullable=False),  # the files of each publication that it makes, as they were then
    Column("followed", JSON, nullable=False),  # the same, as they were last seen
)

batch = Table(
    "batch",
    tables,
    _numbered("batch"),
    Column("name", Text, nullable=False),
    Column("key", Text, unique=True),  # the folded name; null once withdrawn, which frees it
    Column("recipient", Text, nullable=False),  # "cataloguers" or "gpo"; each is sent a publication once
    Column("made_at", Moment, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("size", Integer, nullable=False),
    Column("withdrawn_at", Moment),
    Column("withdrawn_by", Text),
)

batch_entry = Table(
    "batch_entry",
    tables,
    Column("batch_id", ForeignKey("batch.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("publication_id", ForeignKey("publication.id"), nullable=False, index=True),
    Column("content", Text, nullable=False, index=True),  # a digest of its files, by which it is known under any id
    Column("seen", JSON, nullable=False),
)

# A ZIP file of all that a batch gave out, in pieces. It is kept here so that it is committed with the entries.
batch_chunk = Table(
    "batch_chunk",
    tables,
    Column("batch_id", ForeignKey("batch.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# What each extractor last made of some bytes. A row is replaced by a new one, so ids tell what has changed.
extraction = Table(
    "extraction",
    tables,
    Column("id", Integer, primary_key=True),
    Column("sha256", Text, nullable=False),  # of a payload, or of a loose file
    Column("extractor", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("key", Text),  # a digest of all that it depends on; null for a failure that must be tried again
    Column("provisional", Boolean, nullable=False),  # it holds only until its batch has come to an end
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("seconds", Float, nullable=False),
    Column("result", LargeBinary),
    UniqueConstraint("sha256", "extractor"),
    sqlite_autoincrement=True,
)

# The files that come with a result, such as the pictures of figures.
attachment = Table(
    "attachment",
    tables,
    Column("extraction_id", ForeignKey("extraction.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# A file outside any harvest whose entities were extracted into this workspace. Its bytes are not kept.
loose_file = Table(
    "loose_file",
    tables,
    Column("path", Text, primary_key=True),  # from the workspace's folder if it lies within that, or else absolute
    Column("sha256", Text, nullable=False, index=True),
    Column("url", Text),
    Column("agency", Text),
)

# Each thing that `due` has begun.
scheduled_run = Table(
    "scheduled_run",
    tables,
    Column("id", Integer, primary_key=True),
    Column("task", Text, nullable=False),
    Column("agency", Text, nullable=False),  # its name, since a run may fail before it has a row; or empty
    Column("machine", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("ended_at", Moment),  # null while it runs, and after a kill
    Column("outcome", Text),
    Column("problem", Text),
    Column("details", JSON, nullable=False),
    Column("told", JSON, nullable=False),  # the channels whose digest has had it
    Index(None, "task", "agency", "id"),
)

# The last three tables hold only what is going on now.
host_lease = Table(
    "host_lease",
    tables,
    Column("host", Text, primary_key=True),
    Column("holder", Text, nullable=False, index=True),  # the prefix of the WARC files that it writes
    Column("harvest_id", Integer, nullable=False),
    Column("crawler", Text, nullable=False),  # its name; empty for a run's own
    Column("taken_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Column("wanted_for", Integer),
    Column("wanted_until", Moment),
)

sitting = Table(
    "sitting",
    tables,
    Column("token", Text, primary_key=True),
    Column("harvest_id", Integer, nullable=False),
    Column("orders", JSON, nullable=False),
    Column("spent", Integer, nullable=False),  # of its budget of pages
    Column("expires_at", Moment, nullable=False),
)

crawler = Table(
    "crawler",
    tables,
    Column("name", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("seen_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
)
