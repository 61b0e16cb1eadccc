"""A line of `compare --json`."""

from itertools import islice

from govharvest.pipeline.comparing import Compared
from govharvest.reports.groups import integrity
from govharvest.reports.values import Json
from grouping.similarity.corpus import Similarity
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
