"""A folder for each document: entities.json, its text, its figures' pictures and its tables as CSV."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.entities.built_in import BUILT_IN
from engine.extractors.interface import FILE_NAME
from govharvest.pipeline.extracting.batches import Extracted
from govharvest.reports.entities import table_csv
from govharvest.reports.entities.lines import csv_name, with_paths
from govharvest.reports.values import Json
from govharvest.workspace.saving import replacing

_INDEX = "entities.json"
_OURS = re.compile(rf"(?:[a-z0-9_-]+/)?{FILE_NAME.pattern}")
_writing = threading.Lock()  # two copies of a file may share a folder


def write_folder(output: Path, extracted: Extracted, line: Json) -> Json:
    """Returns the line with the paths of its files. Only what has changed is written, and entities.json last."""
    files = dict(_files(extracted, line))
    if "error" in line and not (files or line["results"]):
        return with_paths(line, {})
    folder = output / _folder_name(extracted)
    names = {key: "/".join(filter(None, key)) for key in files}
    fared = {name: {"status": each.status, "reason": each.reason} for name, each in extracted.outcomes.items()}
    with _writing:
        earlier = _earlier(folder)
        index = _with_earlier(with_paths(line, names) | {"extractors": fared}, earlier)
        for name in set(earlier["files"]) - set(index["files"]):
            (folder / name).unlink(missing_ok=True)
        for key, content in files.items():
            _write(folder / names[key], content)
        _write(folder / _INDEX, json.dumps(index, indent=1).encode() + b"\n")
    return with_paths(line, {key: str(folder / name) for key, name in names.items()}) | {"folder": str(folder)}


def _files(extracted: Extracted, line: Json) -> Iterator[tuple[tuple[str, str], bytes]]:
    if line.get("sections"):
        yield ("", "text.txt"), "\n\n".join(_blocks(line["sections"])).encode(errors="replace") + b"\n"
    for name, outcome in extracted.outcomes.items():
        yield from (((name, file), content) for file, content in outcome.files.items())
    for place, table in enumerate(line.get("tables", ())):
        if table["cells"]:
            yield ("tables", csv_name(place)), table_csv(table["cells"])


def _blocks(sections: list[Json]) -> Iterator[str]:
    for section in sections:
        if section["heading"]:
            yield " ".join(filter(None, ("#" * min(section["level"], 6), section["number"], section["heading"])))
        yield from (paragraph["text"] for paragraph in section["paragraphs"])


def _folder_name(extracted: Extracted) -> str:
    stem = Path(re.split(r"[/\\]", extracted.given.label.partition("?")[0].rstrip("/"))[-1]).stem
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', stem).strip('-')[:60] or 'document'}-{(extracted.sha256 or '')[:12]}"


def _earlier(folder: Path) -> Json:
    """What was written there last time. Whatever a person has added is left alone."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        index = dict(json.loads((folder / _INDEX).read_bytes()))
        done = {
            name: each for name, each in dict(index["extractors"]).items() if each["status"] in ("done", "filtered")
        }
        files = [name for name in index["files"] if _OURS.fullmatch(name)]
        return index | {"extractors": done, "files": files, "results": dict(index["results"])}
    return {"extractors": {}, "files": [], "results": {}}


def _with_earlier(index: Json, earlier: Json) -> Json:
    """What an extractor gave last time stays, if it was not run this time."""
    for name, fared in earlier["extractors"].items():
        if index["extractors"].get(name, {"status": "skipped"})["status"] == "skipped":
            keys = ("scholarly", "scholarly_reasons") if name == "scholarly" else (name,) * (name in BUILT_IN)
            own = "text.txt" if name == "sections" else None
            index = index | {key: earlier[key] for key in keys if key in earlier}
            index["results"] = index["results"] | {key: each for key, each in earlier["results"].items() if key == name}
            index["files"] = index["files"] + [
                each for each in earlier["files"] if each == own or each.startswith(f"{name}/")
            ]
            index["extractors"] = index["extractors"] | {name: fared}
    return index


def _write(path: Path, content: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as out:
            out.write(content)
