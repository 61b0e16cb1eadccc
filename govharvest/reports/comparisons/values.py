"""A line of `compare --json`, and the changes between two files."""

from itertools import islice

from engine.reading.visuals.model import Placement
from govharvest.pipeline.comparing import Changes, Compared
from govharvest.reports.comparisons.changes import MOST_PASSAGES
from govharvest.reports.groups import integrity
from govharvest.reports.values import Json
from grouping.similarity.corpus import Similarity
from grouping.similarity.passages import Passage
from grouping.similarity.profiles import Profile


def compared(each: Compared) -> Json:
    return {
        "family": each.family,
        "order": each.place.order,
        "version": each.place.version.statement,
        "reasons": list(each.place.reasons),
        "previous": each.previous.given.label if each.previous else None,
        "compared_with": each.counterpart.given.label if each.counterpart else None,
        "similarity": each.similarity and similarity(each.similarity),
        "integrity": each.integrity and integrity(each.integrity),
        "notes": each.notes,
    }


def similarity(found: Similarity) -> Json:
    parts = {"words": found.words, "images": found.images, "graphics": found.graphics}
    return {"total": found.total} | {name: {"score": part.score, "weight": part.weight} for name, part in parts.items()}


def frequencies(profile: Profile, top: int) -> Json:
    tables = {
        "words": profile.words,
        "integers": profile.integers,
        "decimals": profile.decimals,
        "colours": profile.colours,
    }
    return {
        kind: [{"value": value, "count": count} for value, count in islice(table.items(), top or None)]
        for kind, table in tables.items()
    }


def differences(changes: Changes) -> Json:
    words, images = changes.words, changes.images
    return {
        "earlier": _side(changes.old),
        "later": _side(changes.new),
        "similarity": similarity(changes.similarity),
        "integrity": integrity(changes.step),
        "words": {"removed": words.removed, "added": words.added, "moved": words.moved},
        "passages": list(map(_passage, words.passages[:MOST_PASSAGES])),
        "passages_left_out": len(words.passages[MOST_PASSAGES:]),
        "images": images
        and {
            "removed": list(map(_image, images.removed)),
            "added": list(map(_image, images.added)),
            "changed": [{"earlier": _image(was), "later": _image(now)} for was, now in images.changed],
            "unchanged": images.unchanged,
        },
    }


def _side(each: Compared) -> Json:
    return {"url": each.given.url, "sha256": each.sha256, "version": each.place.version.statement, "notes": each.notes}


def _passage(passage: Passage) -> Json:
    pieces = [{"fate": each.fate, "text": each.text} for each in passage.pieces]
    return {"earlier_pages": list(passage.old_pages), "later_pages": list(passage.new_pages), "pieces": pieces}


def _image(image: Placement) -> Json:
    return {"page": image.page, "width": image.raster.width, "height": image.raster.height}
