"""What has become of each file between two harvests."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from crawler.model import Ending
from crawler.obstacles import FOR_THE_TIME_BEING, GONE
from govharvest.pipeline.examining import unpacked
from govharvest.workspace import differences
from govharvest.workspace.crawls import StoredCrawl
from govharvest.workspace.differences import Got, Pair

_MOST_REDIRECTS = 10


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
        moves: dict[str, list[Pair]] = {}
        lost: dict[str, list[Pair]] = {}
        for pair in self._pairs(only_unequal=True):
            if pair.before and pair.before.sha256 and not _had_a_file(pair.after):
                if target := self._redirect_target(pair.after):
                    moves.setdefault(target, []).append(pair)
                elif pair.after is None or _is_gone(pair.after):
                    lost.setdefault(self._content(pair.before.sha256), []).append(pair)
        for pair in self._pairs(only_unequal=True) if lost else ():
            arrived = pair.after.sha256 if pair.after and not _had_a_file(pair.before) else None
            if arrived and (there := lost.pop(self._content(arrived), None)):
                # Until a crawl has tried the old address, or ended, the new one may be a mere copy.
                moves.setdefault(pair.key, []).extend(each for each in there if each.after or self._is_conclusive)
        return {key: pairs for key, pairs in moves.items() if pairs}

    def _redirect_target(self, got: Got | None) -> str | None:
        for _ in range(_MOST_REDIRECTS):
            if got is None or got.redirect_key is None or got.status in FOR_THE_TIME_BEING:
                return None
            key = got.redirect_key
            if _had_a_file(got := differences.got(self._connection, self._later.harvest, key)):
                return key if self._is_its_successor(key) else None
        return None

    def _is_its_successor(self, key: str) -> bool:
        """Sites send what they have dropped to a page that was there before, such as the home page."""
        return not _had_a_file(differences.got(self._connection, self._earlier.harvest, key))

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
        if _is_gone(got) and not self._is_conclusive:
            return "unchecked", f"{reason}, in a crawl that is not complete"
        return "vanished" if _is_gone(got) else "unchecked", reason

    def _content(self, sha256: str) -> str:
        """Of a web page, the main text alone, so that a new footer or token is no change."""
        stored = differences.document(self._connection, sha256)
        if stored and (document := unpacked(stored)).format == "html" and document.text.strip():
            return hashlib.sha256(document.text.encode()).hexdigest()
        return sha256

    def _pairs(self, *, only_unequal: bool) -> Iterator[Pair]:
        return differences.pairs(
            self._connection, self._earlier.harvest, self._later.harvest, only_unequal=only_unequal
        )


def _had_a_file(got: Got | None) -> bool:
    return bool(got and got.sha256)


def _is_gone(got: Got) -> bool:
    return got.obstacle in GONE or bool(got.redirect_key and got.status not in FOR_THE_TIME_BEING)
