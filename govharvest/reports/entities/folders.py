"""A folder for each document: entities.json, its text, its figures' pictures and its tables as CSV."""

import hashlib
import json
import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from govharvest.pipeline.digests import file_digest
from govharvest.pipeline.extracting.batches import Extracted
from govharvest.reports.entities import table_csv
from govharvest.reports.entities.earlier import INDEX, read_index, with_earlier
from govharvest.reports.entities.lines import csv_name, with_paths
from govharvest.reports.values import Json
from govharvest.workspace.saving import replacing

_writing = threading.Lock()  # two copies of a file may share a folder


def write_folder(output: Path, extracted: Extracted, line: Json, tell: Callable[[str], None]) -> Json:
    """Returns the line with the paths of its files. Only what has changed is written, and entities.json last."""
    files = dict(_files(extracted, line))
    if "error" in line and not (files or line["results"]):
        return with_paths(line, {})
    folder, names = output / _folder_name(extracted), {key: "/".join(filter(None, key)) for key in files}
    fared = {name: {"status": each.status, "reason": each.reason} for name, each in extracted.outcomes.items()}
    digests = {names[key]: hashlib.sha256(content).hexdigest() for key, content in files.items()}
    with _writing:
        earlier = read_index(folder)
        index = with_earlier(with_paths(line, names) | {"extractors": fared, "digests": digests}, earlier)
        for name in set(earlier["digests"]) - set(index["digests"]):
            if _digest_of(folder / name) == earlier["digests"][name]:
                (folder / name).unlink()
        for key, name in names.items():
            if (found := _digest_of(folder / name)) == digests[name]:
                continue
            if found in (None, earlier["digests"].get(name, found)):
                _write(folder / name, files[key])
            else:
                tell(f"{folder / name} has been changed, and is left as it is; delete it to have it written again.")
        listing = json.dumps(index, indent=1).encode() + b"\n"
        if _digest_of(folder / INDEX) != hashlib.sha256(listing).hexdigest():
            _write(folder / INDEX, listing)
    return with_paths(line, {key: str(folder / name) for key, name in names.items()}) | {"folder": str(folder)}


def _digest_of(path: Path) -> str | None:
    return file_digest(path) if path.is_file() else None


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
    name = re.split(r"[/\\]", extracted.given.label.partition("?")[0].rstrip("/"))[-1]
    stem = unicodedata.normalize("NFKD", Path(name).stem).encode("ascii", "ignore").decode()
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', stem).strip('-')[:60] or 'document'}-{(extracted.sha256 or '')[:12]}"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as out:
        out.write(content)
