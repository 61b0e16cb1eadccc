"""The line of `entities --json`. The keys within each entity are the fields in engine/entities/model.py."""

from collections.abc import Mapping

from engine.entities.model import Header
from engine.extractors.outcomes import unpack
from engine.extractors.plan import Plan
from engine.plain import to_plain
from govharvest.pipeline.extracting.batches import Extracted
from govharvest.reports.values import Json

LISTS = ("sections", "references", "figures", "tables", "algorithms")


def entities_line(extracted: Extracted) -> Json:
    """All that stays the same from one run to the next. A file's name is null until the file is written."""
    outcomes = extracted.outcomes
    results = {name: unpack(each.packed) for name, each in outcomes.items() if each.packed}
    line = extracted.given.name | {"sha256": extracted.sha256}
    if extracted.error:
        return line | {"error": extracted.error, "results": results}
    ruling = results.pop("scholarly", {})
    return line | {
        "scholarly": ruling.get("passed"),
        "scholarly_reasons": ruling.get("reasons", []),
        "header": results.pop("header", None) or to_plain(Header()),
        **{name: results.pop(name, []) for name in LISTS},
        "results": results,
    }


def with_paths(line: Json, paths: Mapping[tuple[str, str], str]) -> Json:
    """`paths` are of the files that were written, by extractor and name."""
    if "error" in line:
        return line | {"files": list(paths.values())}
    return line | {
        "figures": [each | {"image": paths.get(("figures", each["image"]))} for each in line["figures"]],
        "tables": [each | {"csv": paths.get(("tables", csv_name(place)))} for place, each in enumerate(line["tables"])],
        "files": list(paths.values()),
    }


def csv_name(place: int) -> str:
    return f"table-{place + 1}.csv"


def extractor_values(extracted: Extracted, plan: Plan) -> Json:
    return {
        name: {
            "version": plan.steps[name].version,
            "status": outcome.status,
            "reason": outcome.reason,
            "seconds": round(outcome.seconds, 3),
            "cached": name in extracted.cached,
        }
        for name, outcome in extracted.outcomes.items()
    }
