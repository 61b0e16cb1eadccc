"""The driver's connection to a Dask scheduler. It has a thread of its own, so that no call here waits on a network."""

import asyncio
import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

from govharvest.errors import BadInput
from govharvest.pipeline.cluster import require_dask
from govharvest.pipeline.cluster.addresses import checked_address

Result = TypeVar("Result")
_SECONDS_BETWEEN_LOOKS, _SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER, _SECONDS_TO_CLOSE = 0.5, 5, 60, 3


class Lost(Exception):
    """The scheduler went away with the task."""


class WorkersDied(Lost):
    """The workers did."""


@dataclass(frozen=True, slots=True)
class Member:
    address: str
    name: str
    threads: int

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


@dataclass(frozen=True, slots=True)
class View:
    members: dict[str, Member] = field(default_factory=dict)  # by address
    fault: str | None = None  # why the scheduler does not answer


class Link:
    """It connects, and connects again, until it is closed."""

    def __init__(self, scheduler: str) -> None:
        self.address = checked_address(scheduler)
        require_dask()
        from distributed.versions import VersionMismatchWarning

        self.view: View | None = None  # until the first answer or fault
        self._security = security_for(self.address, "client")
        self._client: Any = None
        # Dask tells of every lost connection, with a traceback, and of every difference between machines, in a table.
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)
        self._keeping = self._loop.create_task(self._keep_connected())
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def send(self, workers: Collection[str], function: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Have one of these workers make the call. It may end in Lost."""
        call = pickle.dumps(_Call(function, arguments))
        key = f"govharvest_{function.__name__}-{uuid4().hex}"
        return asyncio.run_coroutine_threadsafe(self._outcome(key, call, list(workers)), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._keeping.cancel)
        self._thread.join(2 * _SECONDS_TO_CLOSE)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop), suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._keeping)

    async def _keep_connected(self) -> None:
        while not self._keeping.cancelling():
            try:
                await self._follow()
            except Exception as error:
                self.view = View(fault=cause_of(error))
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _follow(self) -> None:
        from distributed import Client

        options = {"asynchronous": True, "set_as_default": False, "name": "govharvest", "timeout": _SECONDS_TO_CONNECT}
        client: Any = Client(self.address, security=self._security, **options)  # type: ignore[no-untyped-call]
        try:
            await asyncio.wait_for(client, _SECONDS_TO_ANSWER)
            self._client, stream = client, client.scheduler_comm
            while client.scheduler_comm is stream and not self._keeping.cancelling():
                await asyncio.wait_for(self._look(client.scheduler), _SECONDS_TO_ANSWER)
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            raise ConnectionError("the connection was lost")
        finally:
            self._client = None
            with suppress(Exception):
                await asyncio.wait_for(client.close(), _SECONDS_TO_CLOSE)

    async def _look(self, scheduler: Any) -> None:
        """The names come with kilobytes about each worker, so they are asked for only after a change."""
        threads = await scheduler.ncores()
        if not self.view or self.view.fault or threads != {at: each.threads for at, each in self.view.members.items()}:
            workers = (await scheduler.identity(n_workers=-1))["workers"].items()
            self.view = View({at: Member(at, str(each["name"]), each["nthreads"]) for at, each in workers})

    async def _outcome(self, key: str, call: bytes, workers: list[str]) -> Any:
        from distributed.client import FutureCancelledError
        from distributed.scheduler import KilledWorker

        if (client := self._client) is None or client.status != "running":
            raise Lost
        future = client.submit(pickle.loads, call, key=key, workers=workers)
        fetching = asyncio.ensure_future(future.result())
        try:
            while not (await asyncio.wait([fetching], timeout=_SECONDS_BETWEEN_LOOKS))[0]:
                if self._client is not client:
                    raise Lost
                if self.view and self.view.members.keys().isdisjoint(workers):
                    raise WorkersDied
            return fetching.result()
        except KilledWorker as error:
            raise WorkersDied from error
        except (FutureCancelledError, OSError) as error:
            if future.status == "error":
                raise  # the call's own
            raise Lost from error
        finally:
            fetching.cancel()
            future.release()


@dataclass(frozen=True)
class _Call:
    """Unpickling it makes the call. So a scheduler needs no govharvest, and a worker without it fails just the task."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def security_for(address: str, role: str) -> Any:
    """From Dask's own configuration."""
    from distributed import Security

    try:
        security: Any = Security()  # type: ignore[no-untyped-call]
        arguments = security.get_connection_args(role)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"The files under distributed.comm.tls in Dask's configuration cannot be used: {error}."
        ) from error
    if address.startswith("tls:") and not arguments["ssl_context"]:
        raise BadInput(f"{address} needs distributed.comm.tls.ca-file and .{role}.cert in Dask's configuration.")
    if address.startswith("tcp:") and security.require_encryption:
        raise BadInput(f"Dask's configuration requires encryption, so {address} must begin with tls://.")
    return security


def cause_of(error: BaseException) -> str:
    while error.__cause__ and str(error.__cause__):
        error = error.__cause__
    return (error.strerror if isinstance(error, OSError) else None) or str(error) or "it is silent"
