"""What the workers do with one file. Nothing here touches the database."""

import hashlib
import json
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar

from crawler.archiving.store import Archives
from engine.context import Context
from engine.errors import NotADocument, Unreadable, Unsupported
from engine.metadata import explain
from engine.metadata.model import Metadata
from engine.metadata.proposing import Contests
from engine.metadata.resources import Resources
from engine.plain import from_plain, to_plain
from engine.reading import read
from engine.reading.document import Document
from engine.reading.formats import PHRASES, NoReader
from engine.reading.ocr import Tesseract
from engine.runner import Failure
from govharvest.pipeline.digests import file_digest
from govharvest.pipeline.opinions import second_opinion
from govharvest.pipeline.working import check_is_file, stored_file
from govharvest.workspace.results import Assessed, Assessment, Content, Reading
from grouping.rules.ruleset import GroupingRules, load_grouping_rules
from grouping.sketches import sketch_of
from grouping.traits import traits_of
from grouping.versions.claims import claims_of
from scope_rules.decision import Decision, Earlier
from scope_rules.fields import subject_of
from scope_rules.ruleset import RuleSet
from scope_rules.subject import FullTextNeeded, Subject

if TYPE_CHECKING:
    from engine.grobid.client import Server

Kit = TypeVar("Kit", bound="Tools")
_NOT_READ = "Content not read; described from the page that links to it."


@dataclass(frozen=True)
class Tools:
    """What a worker needs to read and describe."""

    tesseract: Tesseract | None
    resources: Resources
    grobid: "Server | None" = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Equipment(Tools):
    """And to decide scope, and to reach stored copies."""

    rules: RuleSet
    archives: Archives = Path()
    own_resources: str = ""  # the digest of the workspace's templates, lists and models
    former_rules: RuleSet | None = None  # to compare `rules` with
    grouping_rules: GroupingRules = field(default_factory=load_grouping_rules)


@dataclass(frozen=True, slots=True)
class StoredDocument:
    file_id: int
    under: str  # the key that the result is cached under
    reading: bytes | Failure  # the packed Document, or why the file is none
    context: Context
    promises_pdf: bool
    content: Content  # for a rule that asks for the full text


@dataclass(frozen=True, slots=True)
class LocalFile:
    position: int
    path: Path
    context: Context
    charset: str | None = None

    @property
    def promises_pdf(self) -> bool:
        return self.path.suffix.lower() == ".pdf"


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What a file's content is compared by."""

    sha256: str
    content: str  # a digest that a new footer or token on a web page leaves unchanged
    format: str
    sketch: str


@dataclass(frozen=True, slots=True)
class Examined:
    format: str
    metadata: Metadata
    unread_pages: int
    contests: Contests  # empty unless they were asked for
    fingerprint: Fingerprint | None = None  # if it was asked for


@dataclass(frozen=True, slots=True)
class Scoped:
    decision: Decision
    unread_pages: int


def read_content(equipment: Equipment, content: Content) -> Reading:
    document = _read_stored(equipment, content)
    plain = json.dumps(to_plain(document)).encode()
    ocr_setup = equipment.tesseract.setup if equipment.tesseract and any(page.ocr for page in document.pages) else None
    return Reading(hashlib.sha256(plain).hexdigest(), zlib.compress(plain), None, ocr_setup, _unread_pages(document))


def _read_stored(equipment: Equipment, content: Content, *, whole: bool = False) -> Document:
    with stored_file(equipment.archives, content.location) as path:
        try:
            return read(path, equipment.tesseract, charset=content.charset or None, whole=whole)
        except NoReader as error:
            return error.document


def assess_stored(equipment: Equipment, task: StoredDocument) -> Assessed:
    document, metadata = describe_stored(equipment, task)
    decision, subject = judge(equipment, equipment.rules, subject_of(document, metadata, task.context), task.content)
    for_grouping = traits_of(document), sketch_of(document), claims_of(document, metadata)
    assessment = Assessment(document.format, metadata, decision, *for_grouping)
    return Assessed(assessment, subject.packed())


def describe_stored(equipment: Equipment, task: StoredDocument) -> tuple[Document, Metadata]:
    if isinstance(task.reading, Failure):
        _refuse(NotADocument(task.reading.reason), task.promises_pdf)
    document = unpacked(task.reading)
    return document, _describe(equipment, document, task)[0]


def judge(
    equipment: Equipment, rules: RuleSet, subject: Subject, content: Content, earlier: Earlier | None = None
) -> tuple[Decision, Subject]:
    """The whole file is read only if a rule gets as far as asking for it, and the subject then keeps its text."""
    try:
        return rules.judge(subject, earlier), subject
    except FullTextNeeded:
        subject = subject.with_full_text(_read_stored(equipment, content, whole=True).text)
        return rules.judge(subject, earlier), subject


def unpacked(stored: bytes) -> Document:
    return from_plain(Document, json.loads(zlib.decompress(stored)))


def describe_file(tools: Tools, task: LocalFile, *, explained: bool = False, fingerprinted: bool = False) -> Examined:
    document = read_local(tools, task)
    metadata, contests = _describe(tools, document, task)
    fingerprint = _fingerprint(task.path, document) if fingerprinted else None
    return Examined(document.format, metadata, _unread_pages(document), contests if explained else {}, fingerprint)


def _fingerprint(path: Path, document: Document) -> Fingerprint:
    sha256 = file_digest(path)
    return Fingerprint(sha256, traits_of(document).text_digest or sha256, document.format, sketch_of(document))


def scope_file(equipment: Equipment, task: LocalFile) -> Scoped:
    document = read_local(equipment, task)
    metadata, _ = _describe(equipment, document, task)
    subject = subject_of(document, metadata, task.context)
    return Scoped(judge(equipment, equipment.rules, subject, Content("", "", task.path))[0], _unread_pages(document))


def read_and_describe(tools: Tools, task: LocalFile) -> tuple[Document, Metadata]:
    document = read_local(tools, task)
    return document, _describe(tools, document, task)[0]


def read_local(tools: Tools, task: LocalFile) -> Document:
    check_is_file(task.path)
    try:
        return read(task.path, tools.tesseract, charset=task.charset)
    except NoReader as error:
        return error.document
    except Unsupported as error:
        _refuse(error, task.promises_pdf)


def _describe(tools: Tools, document: Document, task: LocalFile | StoredDocument) -> tuple[Metadata, Contests]:
    phrase = PHRASES.get(document.format)
    if task.promises_pdf and phrase:
        _refuse(Unsupported(f"it is {phrase}"), task.promises_pdf)
    if not (document.pages or task.context.mentions):
        raise Unsupported(f"it is {phrase}, whose content cannot be read, and no page is known to link to it")
    archives = tools.archives if isinstance(tools, Equipment) else Path()
    location = task.path if isinstance(task, LocalFile) else task.content.location
    offers, notes = second_opinion(tools.grobid, document, archives, location)
    metadata, contests = explain(document, task.context, tools.resources, offers)
    return _with_provenance(replace(metadata, other=metadata.other | notes), document), contests


def _refuse(error: Unsupported, promises_pdf: bool) -> NoReturn:
    """What is labelled as a PDF is most often an error page in a publication's place, and must not go unnoticed."""
    if promises_pdf:
        raise Unreadable(f"it is labelled as a PDF, but {error}") from error
    raise error


def _with_provenance(metadata: Metadata, document: Document) -> Metadata:
    if not document.pages:
        return replace(metadata, trusted=False, other=metadata.other | {"content_note": _NOT_READ})
    if member := document.embedded("zip.member"):
        is_trusted = metadata.trusted and "zip.rivals" not in document.properties
        return replace(metadata, trusted=is_trusted, other=metadata.other | {"zip_member": member})
    return metadata


def _unread_pages(document: Document) -> int:
    return sum(page.unread for page in document.pages)
