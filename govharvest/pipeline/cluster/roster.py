"""Which of a cluster's workers may have a driver's tasks. Each is examined first, and sent the equipment it lacks."""

import hashlib
import pickle
import time
import zlib
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from crawler.model import Location
from engine.runner import Limits
from govharvest.pipeline.cluster import hosting, installation
from govharvest.pipeline.cluster.link import Link, Lost, Member, View
from govharvest.pipeline.cluster.messages import Finding, Terms
from govharvest.pipeline.examining import Equipment

_SECONDS_BEFORE_ASKING_AGAIN = 10


@dataclass(frozen=True, slots=True)
class Refusal:
    member: Member
    fault: str
    at: float

    def __str__(self) -> str:
        return f"{self.member} is refused, since {self.fault}"


class Roster:
    def __init__(self, link: Link, equipment: Equipment, limits: Limits, sample: Location | None = None) -> None:
        self.link = link
        key, self._kit = packed(equipment)
        self.terms = Terms(key, limits, installation.source(), installation.libraries(), sample)
        self._view: View | None = None
        self.admitted: dict[str, Member] = {}  # each by address
        self.refused: dict[str, Refusal] = {}
        self._examined: dict[str, Future[Finding]] = {}

    @property
    def threads(self) -> int:
        return sum(member.threads for member in self.admitted.values())

    @property
    def examinations(self) -> list[Future[Any]]:
        return list(self._examined.values())

    @property
    def members(self) -> dict[str, Member]:
        return self._view.members if self._view else {}

    @property
    def is_settled(self) -> bool:
        """The scheduler has been tried, and each of its workers is admitted or refused."""
        return self._view is not None and self.members.keys() == self.admitted.keys() | self.refused.keys()

    def lack(self) -> str | None:
        """Why no work can be sent. None if it can, or that is not known yet."""
        if self._view is None or self.admitted or not self.is_settled:
            return None
        scheduler = f"the Dask scheduler {self.link.address}"
        if self._view.fault:
            return f"{scheduler} does not answer ({self._view.fault})"
        if self.refused:
            return f"{scheduler} has no fit worker: {next(iter(self.refused.values()))}"
        return f"{scheduler} has no worker"

    def update(self) -> None:
        self._view = self.link.view
        for known in (self.admitted, self.refused, self._examined):
            for address in known.keys() - self.members.keys():
                del known[address]
        for address, member in self.members.items():
            if address in self._examined:
                self._hear(member)
            elif self._is_due(address):
                self._examine(address)

    def doubt(self, address: str, sample: Location | None = None) -> None:
        """It has no more tasks until it has been examined again, perhaps on a copy that it could not open."""
        self.admitted.pop(address, None)
        self.terms = replace(self.terms, sample=sample or self.terms.sample)

    def _is_due(self, address: str) -> bool:
        if refusal := self.refused.get(address):
            return time.monotonic() - refusal.at > _SECONDS_BEFORE_ASKING_AGAIN
        return address not in self.admitted

    def _examine(self, address: str, kit: bytes | None = None) -> None:
        self._examined[address] = self.link.send([address], hosting.admit, self.terms, kit)

    def _hear(self, member: Member) -> None:
        if not self._examined[member.address].done():
            return
        try:
            finding = self._examined.pop(member.address).result()
        except Lost:
            return
        except Exception as error:
            finding = Finding(f"it cannot run this govharvest ({type(error).__name__}: {error})")
        if finding.lacks_kit:
            self._examine(member.address, self._kit)
        elif finding.fault:
            self.refused[member.address] = Refusal(member, finding.fault, time.monotonic())
        else:
            self.refused.pop(member.address, None)
            self.admitted[member.address] = member


_latest: tuple[Equipment, str, bytes] | None = None


def packed(equipment: Equipment) -> tuple[str, bytes]:
    """Its digest and its bytes. They are kept, since the caches in it would give each pass of a crawl other ones."""
    global _latest
    if (latest := _latest) is None or latest[0] is not equipment:
        pickled = pickle.dumps(replace(equipment, archives=equipment.archives.absolute()))
        latest = _latest = equipment, hashlib.sha256(pickled).hexdigest(), zlib.compress(pickled, 1)
    return latest[1:]
