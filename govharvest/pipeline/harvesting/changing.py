"""What has become of each file between two harvests."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from crawler.model import Ending
from engine.reading.document import Document
from govharvest.pipeline.examining import unpacked
from govharvest.workspace import crawls, departures, differences
from govharvest.workspace.crawls import StoredCrawl
from govharvest.workspace.differences import Got, Pair
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.twins import is_twin


@dataclass(frozen=True, slots=True)
class Change:
    change: str  # "new", "same", "revised", "moved", "vanished" or "unchecked"
    url: str
    outcome: str | None
    publication_id: str | None
    sha256_before: str | None
    sha256: str | None
    former_url: str | None = None
    reason: str | None = None


class Comparison:
    def __init__(self, connection: Connection, earlier: StoredCrawl, later: StoredCrawl) -> None:
        self._connection, self._earlier, self._later = connection, earlier, later
        self._is_conclusive = later.ending == Ending.COMPLETE
        self._is_of_one_source = earlier.sources == later.sources
        crawled = crawls.of_agency(connection, earlier.harvest.agency_id)
        self._still_earlier = [
            each
            for each in reversed(crawled)
            if each.harvest.id < earlier.harvest.id and each.sources == earlier.sources
        ]

    def changes(self, *, with_same: bool) -> Iterator[Change]:
        """By address. Only the files that have left their addresses are held in memory."""
        sources = self._moves()
        moved = {each.key for pairs in sources.values() for each in pairs}
        for pair in self._pairs(only_unequal=not with_same):
            if pair.key in sources:
                yield from (self._move(source, pair) for source in sources[pair.key])
            elif pair.key not in moved and ((change := self._in_place(pair)).change != "same" or with_same):
                yield change

    def _moves(self) -> dict[str, list[Pair]]:
        """By the key that they have moved to: that of a lasting redirect, or a new one with the same content."""
        redirected: dict[Got, list[Pair]] = {}
        lost: dict[str, list[Pair]] = {}
        for pair in self._pairs(only_unequal=True):
            if pair.before and pair.before.sha256 and not _had_a_file(pair.after):
                if target := self._successor(pair.after):
                    redirected.setdefault(target, []).append(pair)
                elif pair.after is None or self._has_left(pair.after):
                    lost.setdefault(self._content(pair.before.sha256), []).append(pair)
        moves = {target.key: self._moved_to(target, sources) for target, sources in redirected.items()}
        for pair in self._pairs(only_unequal=True) if lost else ():
            arrived = pair.after.sha256 if pair.after and not _had_a_file(pair.before) else None
            if arrived and (there := lost.pop(self._content(arrived), None)):
                # Until a crawl has tried the old address, or ended, the new one may be a mere copy.
                moves.setdefault(pair.key, []).extend(each for each in there if each.after or self._is_conclusive)
        return {key: pairs for key, pairs in moves.items() if pairs}

    def _successor(self, got: Got | None) -> Got | None:
        """Sites send what they have dropped to a page that was there before, such as the home page."""
        end = got and departures.destination(self._connection, self._later.harvest, got)
        if end is None or not end.sha256:
            return None
        before = self._last_known(end.key, differences.got(self._connection, self._earlier.harvest, end.key))
        return None if _had_a_file(before) else end

    def _moved_to(self, target: Got, sources: list[Pair]) -> list[Pair]:
        """A new page that takes the place of many files, or of one in another format, is a notice of their end."""
        assert target.sha256
        mark = self._format if len(sources) == 1 else self._content
        wanted = mark(target.sha256)
        return [each for each in sources if each.before and each.before.sha256 and mark(each.before.sha256) == wanted]

    def _move(self, source: Pair, target: Pair) -> Change:
        assert source.before and source.before.sha256 and target.after and target.after.sha256
        then, now = source.before.sha256, target.after.sha256
        reason = None if self._content(then) == self._content(now) else "its content has changed too"
        known = target.publication_id or source.publication_id
        return Change("moved", target.after.url, target.outcome, known, then, now, source.before.url, reason)

    def _in_place(self, pair: Pair) -> Change:
        then, now = (each.sha256 if each else None for each in (pair.before, pair.after))
        reason: str | None = None
        if then and now:
            change = "same" if then == now or self._content(then) == self._content(now) else "revised"
        elif now:
            change, reason = "new", f"before, {pair.before.problem}" if pair.before and pair.before.problem else None
        else:
            change, reason = self._absence(pair.key, pair.after)
        latest = pair.after or pair.before
        assert latest
        return Change(change, latest.url, pair.outcome, pair.publication_id, then, now, None, reason)

    def _absence(self, key: str, got: Got | None) -> tuple[str, str]:
        if got is None and key.startswith("file:") and self._is_of_one_source and self._is_conclusive:
            return "vanished", "it is no longer there"
        if got is None:
            return "unchecked", "no page links to it any more" if self._is_conclusive else "it has not been tried"
        reason = got.problem or f"it redirects to {got.redirect_key}"
        if not self._has_left(got):
            return "unchecked", reason
        if not self._is_conclusive:
            return "unchecked", f"{reason}, in a crawl that is not complete"
        return "vanished", reason

    def _has_left(self, got: Got) -> bool:
        return departures.has_left(self._connection, self._later.harvest, got)

    def _content(self, sha256: str) -> str:
        """Of a web page, the main text alone, so that a new footer or token is no change."""
        if (document := self._document(sha256)) and document.format == "html" and document.text.strip():
            return hashlib.sha256(document.text.encode()).hexdigest()
        return sha256

    def _format(self, sha256: str) -> str:
        return document.format if (document := self._document(sha256)) else ""

    def _document(self, sha256: str) -> Document | None:
        return unpacked(stored) if (stored := differences.document(self._connection, sha256)) else None

    def _pairs(self, *, only_unequal: bool) -> Iterator[Pair]:
        earlier, later = self._earlier.harvest, self._later.harvest
        for pair in differences.pairs(self._connection, earlier, later, only_unequal=only_unequal):
            before, after = self._last_known(pair.key, pair.before), self._as_file(later, pair.after)
            if _had_a_file(before) or _had_a_file(after):
                yield replace(pair, before=before, after=after)

    def _last_known(self, key: str, before: Got | None) -> Got | None:
        """Where the earlier crawl could not look, or did not, the last one that could counts."""
        for each in (self._earlier, *self._still_earlier):
            got = before if each is self._earlier else differences.got(self._connection, each.harvest, key)
            if _had_a_file(got := self._as_file(each.harvest, got)):
                return got
            if got and each.ending == Ending.COMPLETE and departures.has_left(self._connection, each.harvest, got):
                break
        return before

    def _as_file(self, within: Harvest, got: Got | None) -> Got | None:
        if got is None or not is_twin(got.key, got.status, got.redirect_key):
            return got
        twin = departures.destination(self._connection, within, got)
        return replace(got, sha256=twin.sha256) if twin else got


def _had_a_file(got: Got | None) -> bool:
    return bool(got and got.sha256)
