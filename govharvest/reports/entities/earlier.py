"""What an earlier batch wrote into a document's folder, and what of it stays."""

import json
import re
from contextlib import suppress
from pathlib import Path

from engine.entities.built_in import BUILT_IN
from engine.extractors.interface import FILE_NAME
from govharvest.reports.values import Json

INDEX = "entities.json"
_OURS = re.compile(rf"(?:[a-z0-9_-]+/)?{FILE_NAME.pattern}")
_WITH_A_RESULT = ("done", "filtered")


def read_index(folder: Path) -> Json:
    """With only the extractors that had a result. A person may have changed it, so no path leads out of the folder."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        index = dict(json.loads((folder / INDEX).read_bytes()))
        done = {name: each for name, each in dict(index["extractors"]).items() if each["status"] in _WITH_A_RESULT}
        digests = {name: each for name, each in dict(index["digests"]).items() if _OURS.fullmatch(name)}
        return index | {"extractors": done, "digests": digests, "results": dict(index["results"])}
    return {"extractors": {}, "digests": {}, "results": {}}


def with_earlier(index: Json, earlier: Json) -> Json:
    """What an extractor gave last time stays, if it has no result this time."""
    index = index | {key: dict(index[key]) for key in ("extractors", "digests", "results")}
    for name, fared in earlier["extractors"].items():
        if index["extractors"].get(name, {}).get("status") not in _WITH_A_RESULT:
            index["extractors"][name] = fared
            index |= {key: earlier[key] for key in _keys_of(name) if key in earlier}
            index["results"] |= {key: each for key, each in earlier["results"].items() if key == name}
            index["digests"] |= {file: each for file, each in earlier["digests"].items() if _owner_of(file) == name}
    return index | {"files": sorted(index["digests"])}


def _keys_of(extractor: str) -> tuple[str, ...]:
    if extractor == "scholarly":
        return "scholarly", "scholarly_reasons"
    return (extractor,) if extractor in BUILT_IN else ()


def _owner_of(file: str) -> str:
    return file.partition("/")[0] if "/" in file else "sections"
