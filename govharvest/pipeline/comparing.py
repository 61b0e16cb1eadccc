"""`compare`: files into families, and each version against the one before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, pairwise

from crawler.urls import canonical
from engine.runner import Failure
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import Tools
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.profiling import Glimpse, Study, glimpse_file, study_file
from grouping.integrity.model import Step
from grouping.integrity.steps import check_step
from grouping.similarity.corpus import Corpus, Similarity
from grouping.similarity.figures import Refiguring, refiguring
from grouping.similarity.passages import Rewording, rewording
from grouping.versions.families import Place, families


@dataclass(eq=False)
class Compared:
    """What was found of one readable input."""

    given: Input
    glimpse: Glimpse
    family: str
    place: Place
    study: Study | None = None
    previous: "Compared | None" = None  # the version before it
    counterpart: "Compared | None" = None  # what `similarity` is to: that version, or the other of just two files
    similarity: Similarity | None = None
    integrity: Step | None = None
    notes: list[str] = field(default_factory=list)  # what could not be read

    @property
    def sha256(self) -> str:
        return self.place.version.sha256


@dataclass(frozen=True, slots=True)
class Changes:
    old: Compared
    new: Compared
    is_reversed: bool  # they were given the other way round
    similarity: Similarity
    step: Step
    words: Rewording
    images: Refiguring | None  # None if they are not read in the format of either


def compare_files(
    bench: Bench[Tools], inputs: Sequence[Input], *, study_all: bool = False, for_report: bool = False
) -> list[Compared | Failure]:
    """One answer for each input, in order. Only files that have something to be compared with are read whole."""
    glimpses = [glimpse for _, glimpse in bench.each_file(glimpse_file, inputs)]
    found = _placed(inputs, glimpses)
    for each in found.values():
        each.counterpart = each.previous
    if len(inputs) == len(found) == 2:
        found[0].counterpart, found[1].counterpart = found[1], found[0]
    paired = {one for each in found.values() if each.counterpart for one in (each, each.counterpart)}
    _study(bench, [each for each in found.values() if study_all or each in paired], for_report)
    corpus = Corpus({each.sha256: each.study.profile for each in found.values() if each.study}.values())
    for each in found.values():
        if each.study and each.counterpart and each.counterpart.study:
            each.similarity = corpus.similarity(each.counterpart.study.profile, each.study.profile)
        if each.previous:
            each.integrity = step_between(each.previous, each, announced=each.place.announced)
    return [glimpse if isinstance(glimpse, Failure) else found[position] for position, glimpse in enumerate(glimpses)]


def changes_between(first: Compared, second: Compared) -> Changes:
    """Both must have been studied for a report. The first is taken as the earlier, unless they say otherwise."""
    is_reversed = first.previous is second and first.place.announced
    old, new = (second, first) if is_reversed else (first, second)
    step = step_between(old, new, announced=new.previous is old and new.place.announced)
    assert old.study and new.study and old.study.text and new.study.text and new.similarity and step
    are_read = all(each.profile.measures.image_count is not None for each in (old.study, new.study))
    images = refiguring(old.study.images, new.study.images) if are_read else None
    return Changes(old, new, is_reversed, new.similarity, step, rewording(old.study.text, new.study.text), images)


def step_between(before: Compared, after: Compared, *, announced: bool) -> Step | None:
    if not (before.study and after.study):
        return None
    measures = before.study.profile.measures, after.study.profile.measures
    return check_step(*measures, same_address=_share_address(before, after), announced=announced)


def _placed(inputs: Sequence[Input], glimpses: Sequence[Glimpse | Failure]) -> dict[int, Compared]:
    readable = {position: each for position, each in enumerate(glimpses) if isinstance(each, Glimpse)}
    found: dict[int, Compared] = {}
    versions = [replace(each.version, named=n if len(inputs) == 2 else 0) for n, each in readable.items()]
    for family in families(versions):
        members = []
        for place in family.places:
            position = int(place.version.key)
            found[position] = Compared(inputs[position], readable[position], family.id, place)
            members.append(found[position])
        steps = [list(copies) for _, copies in groupby(members, lambda each: each.place.order)]
        for earlier, later in pairwise(steps):
            for each in later:
                each.previous = next((copy for copy in earlier if _share_address(copy, each)), earlier[0])
    return dict(sorted(found.items()))


def _share_address(one: Compared, other: Compared) -> bool:
    ours, theirs = one.given.url, other.given.url
    return bool(ours and theirs and canonical(ours) == canonical(theirs))


def _study(bench: Bench[Tools], wanted: Sequence[Compared], for_report: bool) -> None:
    """Identical files are read once. A long scan whose OCR outruns the time limit is read again without it."""
    distinct = {each.sha256: each for each in wanted}
    studies = dict(_studies(bench, list(distinct.values()), for_report, with_ocr=True))
    failed = {key: each for key, each in studies.items() if isinstance(each, Failure)}
    again = [distinct[key] for key, failure in failed.items() if bench.tools.tesseract and not failure.lasting]
    studies.update(_studies(bench, again, for_report, with_ocr=False))
    for each in wanted:
        if failure := failed.get(each.sha256):
            each.notes.append(f"It could not be read whole: {failure.reason}.")
        if isinstance(study := studies[each.sha256], Study):
            each.study = study
            each.notes += [f"Left out: {omission}." for omission in study.profile.omissions]
            if unread := study.profile.measures.unread_pages:
                each.notes.append(f"Scanned pages that were not read: {unread:,}.")


def _studies(
    bench: Bench[Tools], wanted: Sequence[Compared], for_report: bool, *, with_ocr: bool
) -> Iterator[tuple[str, Study | Failure]]:
    work = partial(study_file, for_report=for_report, with_ocr=with_ocr)
    for each, (_, study) in zip(wanted, bench.each_file(work, [each.given for each in wanted]), strict=True):
        yield each.sha256, study
