"""A backup's copies of the WARC files. Like their originals they only grow, so the backup before stays whole."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from crawler.archiving.store import Archives, open_range
from govharvest.pipeline.backups.manifest import WARC_NAME, Entry, stays_within
from govharvest.pipeline.backups.streams import Count, Passage, counting, sync
from govharvest.pipeline.progress import Progress

JOURNAL_NAME = "copied.jsonl"  # what a backup has copied before it has a manifest, so that a kill wastes none of it


class WarcCopies:
    def __init__(self, backup: Path, earlier: Mapping[str, Entry]) -> None:
        self._folder, self._journal = backup / WARC_NAME, backup / JOURNAL_NAME
        known = {**earlier, **self._journalled()}
        self._held = {name: each for name, each in known.items() if self._size_of(name) >= each.size}
        self.copied = 0
        self.faults: list[str] = []

    def take(self, archives: Archives, ends: Mapping[str, int], progress: Progress) -> dict[str, Entry]:
        """Each file up to its committed end, or as far as it can be had."""
        self._folder.mkdir(exist_ok=True)
        wanted = sum(max(0, end - self._size_held(name)) for name, end in ends.items())
        entries = {}
        with counting(progress, "Copying WARC files", wanted) as count:
            for name, end in sorted(ends.items()):
                if entry := self._take(archives, name, end, count):
                    entries[name] = entry
                if not entry or entry.size < end:
                    self.faults.append(f"The WARC file {name} is {'cut short' if entry else 'missing'}.")
        return entries

    def keep_only(self, names: Collection[str]) -> None:
        """Once the new manifest stands."""
        self._journal.unlink(missing_ok=True)
        for path in self._folder.glob("*.warc.gz"):
            if path.name not in names:
                path.unlink()

    def _take(self, archives: Archives, name: str, end: int, count: Count) -> Entry | None:
        held = self._held.get(name)
        if held and held.size == end:
            return held
        if "/" in name or not stays_within(name):
            return None
        try:
            entry = self._extend(archives, name, end, count)
        except FileNotFoundError:
            return held
        if entry.size > self._size_held(name):
            with self._journal.open("ab") as journal:
                journal.write(b"\n" + json.dumps([name, asdict(entry)]).encode())
        return entry

    def _extend(self, archives: Archives, name: str, end: int, count: Count) -> Entry:
        passage = self._sound_part(name, end)
        if (start := passage.size) < end:  # a workspace that was put back may have less than its backup
            with open_range(archives, name, start, end) as source, (self._folder / name).open("ab") as copy:
                copy.truncate(start)
                passage.count = count
                passage.carry(source, copy, until=end)
                sync(copy)
        self.copied += passage.size - start
        return Entry(passage.size, passage.sha256)

    def _sound_part(self, name: str, end: int) -> Passage:
        """The hash must go on from the bytes that are here, and reading them checks them."""
        if not (held := self._held.get(name)):
            return Passage()
        with (self._folder / name).open("rb") as copy:
            whole = Passage().carry(copy, until=held.size)
            if not whole.matches(held):
                return Passage()
            copy.seek(0)
            return whole if held.size < end else Passage().carry(copy, until=end)

    def _size_held(self, name: str) -> int:
        return self._held[name].size if name in self._held else 0

    def _size_of(self, name: str) -> int:
        path = self._folder / name
        return path.stat().st_size if path.is_file() else -1

    def _journalled(self) -> dict[str, Entry]:
        entries = {}
        for line in self._journal.read_bytes().splitlines() if self._journal.exists() else ():
            with suppress(ValueError, TypeError):  # a torn line
                name, entry = json.loads(line)
                entries[str(name)] = Entry(**entry)
        return entries
