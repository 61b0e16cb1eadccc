"""Report documentation pages: forms whose labelled cells hold a report's own description."""

from collections.abc import Iterator, Sequence

from engine.metadata.forms.cells import Entry
from engine.metadata.forms.loading import load_forms
from engine.metadata.forms.model import Form
from engine.metadata.forms.reading import filled_form
from engine.metadata.forms.values import values
from engine.metadata.layout import Layout
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.values.interpreting import interpret

__all__ = ["Form", "load_forms", "offer_form"]

_STRENGTH = 2.4  # a clean form beats a cover, however many proposers have read that
_SURE_READING = 0.92  # the confidence that OCR has in clean type


def offer_form(layout: Layout, forms: Sequence[Form]) -> Iterator[Offer]:
    if (filled := filled_form(layout.document, forms)) is None:
        return
    entries: dict[str, list[Entry]] = {}
    for entry in filled.entries:
        entries.setdefault(entry.label.cell.field or "", []).append(entry)
    for value in values({field: [each.text for each in found] for field, found in entries.items()}):
        if value.text:
            sources = [entry for field in value.sources for entry in entries[field]]
            strength = _STRENGTH * value.share * filled.fit.likeness**3 * _soundness(sources[0])
            evidence = _evidence(layout, sources)
            if offer := interpret(value.field, value.text, strength, evidence, "form", filled.fit.form.name):
                yield offer


def _soundness(entry: Entry) -> float:
    """Lower where the label was hard to find or the words hard to read, so that a clean cover can win."""
    return (0.6 + 0.4 * entry.label.likeness) * min(entry.confidence / _SURE_READING, 1) ** 2


def _evidence(layout: Layout, entries: Sequence[Entry]) -> Evidence:
    text = " ".join(word for entry in entries for word in entry.text.split())
    return Evidence("form", text) if layout.is_web else Evidence("form", text, entries[0].page, entries[0].box)
