"""What the workers do with one file for `compare`: a look at its ends, and for some files a reading of the whole."""

from dataclasses import dataclass
from datetime import UTC, datetime

from engine.errors import NotADocument
from engine.metadata.model import Metadata
from engine.reading import formats, read
from engine.reading.document import Document
from engine.reading.visuals import read_visuals
from engine.reading.visuals.model import Placement
from engine.running_text import RunningText, running_text
from govharvest.pipeline.digests import file_digest
from govharvest.pipeline.examining import LocalFile, Tools, read_and_describe
from grouping.similarity.profiles import Profile, profile_from
from grouping.versions.versions import Version, version_of

_PICTURE = Document("image", ())  # a photograph is no publication, but its colours can be compared


@dataclass(frozen=True, slots=True)
class Glimpse:
    version: Version
    title: str | None
    unread_pages: int


@dataclass(frozen=True, slots=True)
class Study:
    profile: Profile
    # For a report:
    text: RunningText | None = None
    images: tuple[Placement, ...] = ()
    ocr_pages: int = 0


def glimpse_file(tools: Tools, task: LocalFile) -> Glimpse:
    """The version's key is the file's position among the inputs."""
    try:
        document, metadata = read_and_describe(tools, task)
    except NotADocument:
        if formats.identify(task.path) != "image":
            raise
        document, metadata = _PICTURE, Metadata()
    modified = datetime.fromtimestamp(task.path.stat().st_mtime, UTC)
    key, sha256 = str(task.position), file_digest(task.path)
    version = version_of(document, metadata, key=key, sha256=sha256, url=task.context.url, modified=modified)
    return Glimpse(version, metadata.title, sum(page.unread for page in document.pages))


def study_file(tools: Tools, task: LocalFile, *, for_report: bool, with_ocr: bool = True) -> Study:
    try:
        document = read(task.path, tools.tesseract if with_ocr else None, charset=task.charset, whole=True)
    except NotADocument:
        if formats.identify(task.path) != "image":
            raise
        document = _PICTURE
    text, visuals = running_text(document), read_visuals(task.path, document, thumbnails=for_report)
    profile = profile_from(task.path, document, text, visuals)
    if not for_report:
        return Study(profile)
    return Study(profile, text, tuple(visuals.images), sum(page.ocr for page in document.pages))
