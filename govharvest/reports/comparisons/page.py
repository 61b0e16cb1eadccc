"""The page of `compare A B --report`, and its parts, which the review pages show too."""

from collections.abc import Iterator
from pathlib import PurePath

from govharvest.pipeline.comparing import Changes, Compared, changes_between
from govharvest.pipeline.profiling import Study
from govharvest.reports.comparisons.changes import Source, changed_images, changed_words, embedded
from govharvest.reports.comparisons.markup import Markup, table, tag, whole_page
from grouping.integrity.model import Check
from grouping.similarity.corpus import Similarity


def comparison_page(first: Compared, second: Compared) -> bytes:
    changes = changes_between(first, second)
    parts = sections(changes, embedded)
    title = f"Changes from {PurePath(changes.old.given.label).name} to {PurePath(changes.new.given.label).name}"
    content = [tag("h1", title), tag("p", summary(changes)), finding(changes)]
    links = (tag("li", tag("a", name, href=f"#{_anchor(name)}")) for name in parts)
    content.append(tag("nav", tag("ul", *links), aria_label="Sections"))
    for name, section in parts.items():
        content += tag("h2", name, id=_anchor(name)), *section
    return whole_page(title, content)


def sections(changes: Changes, source: Source) -> dict[str, list[Markup]]:
    old, new, images = changes.old.study, changes.new.study, changes.images
    assert old and new and old.text and new.text
    not_read = [tag("p", "Images are not read in the format of A or B.")]
    return {
        "Files": [_files(changes.old, changes.new)],
        "Similarity": [_similarity(changes.similarity)],
        "Integrity tests": [table(("Test", "Result", "Figures"), map(_test, changes.step.tests))],
        "Images": list(changed_images(images, source)) if images else not_read,
        "Words": [*_cautions("A", old), *_cautions("B", new), *changed_words(changes.words, old.text, new.text)],
    }


def summary(changes: Changes) -> str:
    words, images = changes.words, changes.images
    said = f"Similarity {percent(changes.similarity.total)}. Words: {words.removed:,} removed, {words.added:,} added."
    if images:
        said += (
            f" Images: {len(images.removed):,} removed, {len(images.added):,} added, {len(images.changed):,} changed."
        )
    return said


def percent(share: float) -> str:
    """Only what is whole reads as 100%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(share, 0.999):.1%}"


def _anchor(name: str) -> str:
    return name.split()[0].lower()


def finding(changes: Changes) -> Markup:
    old, new, step = changes.old, changes.new, changes.step
    notes = [tag("p", f"{side}: {note}") for side, each in (("A", old), ("B", new)) for note in each.notes]
    if old.sha256 == new.sha256:
        return tag("div", tag("p", tag("strong", "The files have the same bytes.")), *notes, class_="finding")
    reasons = [tag("ul", *(tag("li", each) for each in step.reasons))] if step.suspicious else []
    if old.family != new.family:
        verdict = tag(
            "p", tag("strong", "These do not seem to be versions of one work."), *["If they are:"] * len(reasons)
        )
        return tag("div", verdict, *reasons, *notes, class_="finding")
    verdict = tag("p", tag("strong", "This step is suspicious." if reasons else "Nothing in this step is suspicious."))
    parts = verdict, *reasons, tag("p", *_kinship(old, new, changes.is_reversed)), *notes
    return tag("div", *parts, class_="finding flagged" if reasons else "finding")


def _kinship(old: Compared, new: Compared, is_reversed: bool) -> Iterator[str]:
    if new.previous is old:
        yield f"B is a later version of A: {'; '.join(new.place.reasons)}."
    else:
        yield f"They are taken in the order given, though A may be the later: {'; '.join(old.place.reasons)}."
    if is_reversed:
        yield "So they are shown the other way round than they were given."


def _cautions(side: str, study: Study) -> Iterator[Markup]:
    measures = study.profile.measures
    if measures.unread_pages:
        yield tag("p", f"{side} has scanned pages that were not read, so words that seem missing from it may be there.")
    if study.ocr_pages or measures.scanned_pages > measures.unread_pages:
        yield tag("p", f"Some of {side} was read by OCR, whose mistakes show here as changes.")


def _files(old: Compared, new: Compared) -> Markup:
    ours, theirs = _facts(old), _facts(new)
    rows = ((name, ours[name] or "none", theirs[name] or "none") for name in ours if ours[name] or theirs[name])
    return table(("File", "A", "B"), rows)


def _facts(each: Compared) -> dict[str, str | None]:
    assert each.study
    measures = each.study.profile.measures
    return {
        "Name": each.given.label,
        "Address": each.given.url,
        "Title": each.glimpse.title,
        "Version": each.place.version.statement,
        "Extent": f"{measures.format.upper()}, {measures.pages:,} p., {measures.size:,} bytes",
        "SHA‑256": each.sha256,
    }


def _similarity(found: Similarity) -> Markup:
    parts = {"Words": found.words, "Images, by colour": found.images, "Vector graphics, by angles": found.graphics}
    rows = [
        (name, "neither has any" if part.score is None else percent(part.score), percent(part.weight))
        for name, part in parts.items()
    ]
    return table(("Content", "Similarity", "Weight, by page area"), [*rows, ("In all", percent(found.total), "100%")])


def _test(test: Check) -> tuple[str, str, str]:
    result = "Passed" if test.passed else tag("strong", "Failed", class_="failed")
    return test.name.capitalize(), result if test.judged else "Not judged", test.sentence
