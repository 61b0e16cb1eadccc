"""The language, told from the text: sites leave `lang="en"` on their translations."""

from collections.abc import Iterator

from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves

_FEWEST_LETTERS = 60
_ONLY_ENGLISH = frozenset(("the", "of", "and", "that", "with", "this", "from", "are", "for", "to", "is", "by"))
_PLAINLY_ENGLISH = 0.14  # their share of the words; it spares most processes the loading of the model


def offer_language(leaves: Leaves) -> Iterator[Offer]:
    spots = leaves.layout.spots()
    prose = [spot for spot in spots if spot.in_prose]
    sample = prose if len(prose) > len(spots) / 10 else spots
    # From all over: a translation may open with a notice in English.
    sample = sample[:: max(len(sample) // 16, 1)] if sample is prose else sample[:60]
    text = " ".join(spot.text[:120] for spot in sample)[:1500].lower()
    if sum(map(str.isalpha, text)) >= _FEWEST_LETTERS and len(language := _classify(text)) == 2:
        evidence = Evidence("web page" if leaves.layout.is_web else "text", sample[0].text)
        yield Offer("language", language, 1, evidence, "statement")


def _classify(text: str) -> str:
    parts = text.split()
    if text.count(" the ") > 1 and sum(part in _ONLY_ENGLISH for part in parts) > _PLAINLY_ENGLISH * len(parts):
        return "en"
    import py3langid

    return str(py3langid.classify(text)[0])
