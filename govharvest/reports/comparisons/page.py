"""The page of `compare A B --report`."""

from collections.abc import Iterator
from pathlib import PurePath

from govharvest.pipeline.comparing import Compared, step_between
from govharvest.pipeline.profiling import Study
from govharvest.reports.comparisons.changes import changed_images, changed_words
from govharvest.reports.comparisons.markup import Markup, table, tag, whole_page
from grouping.integrity.model import Check, Step
from grouping.similarity.corpus import Similarity
from grouping.similarity.figures import refiguring
from grouping.similarity.passages import rewording


def comparison_page(first: Compared, second: Compared) -> bytes:
    """Both must have been studied for a report. The first is taken as the earlier, unless they say otherwise."""
    is_reversed = first.previous is second and first.place.announced
    old, new = (second, first) if is_reversed else (first, second)
    step = step_between(old, new, announced=new.previous is old and new.place.announced)
    assert old.study and new.study and old.study.text and new.study.text and new.similarity and step
    words, images = rewording(old.study.text, new.study.text), refiguring(old.study.images, new.study.images)
    are_read = all(each.profile.measures.image_count is not None for each in (old.study, new.study))
    sections = {
        "Files": [_files(old, new)],
        "Similarity": [_similarity(new.similarity)],
        "Integrity tests": [table(("Test", "Result", "Figures"), map(_test, step.tests))],
        "Images": changed_images(images) if are_read else [tag("p", "Images are not read in the format of A or B.")],
        "Words": [
            *_cautions("A", old.study),
            *_cautions("B", new.study),
            *changed_words(words, old.study.text, new.study.text),
        ],
    }
    summary = f"Similarity {percent(new.similarity.total)}. Words: {words.removed:,} removed, {words.added:,} added."
    if are_read:
        summary += (
            f" Images: {len(images.removed):,} removed, {len(images.added):,} added, {len(images.changed):,} changed."
        )
    title = f"Changes from {PurePath(old.given.label).name} to {PurePath(new.given.label).name}"
    content = [tag("h1", title), tag("p", summary), _finding(old, new, step, is_reversed)]
    links = (tag("li", tag("a", name, href=f"#{_anchor(name)}")) for name in sections)
    content.append(tag("nav", tag("ul", *links), aria_label="Sections"))
    for name, parts in sections.items():
        content += tag("h2", name, id=_anchor(name)), *parts
    return whole_page(title, content)


def percent(share: float) -> str:
    """Only what is whole reads as 100%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(share, 0.999):.1%}"


def _anchor(name: str) -> str:
    return name.split()[0].lower()


def _finding(old: Compared, new: Compared, step: Step, is_reversed: bool) -> Markup:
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
    parts = verdict, *reasons, tag("p", *_kinship(old, new, is_reversed)), *notes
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
