"""What a server keeps between requests."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from threading import RLock
from typing import Annotated, Any, TypeVar, cast

from fastapi import Depends, Request

from govharvest.review.jobs import Jobs
from govharvest.review.recent import Recent
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings_file import read_settings

Kept = TypeVar("Kept")


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._settings_read = workspace, self._settings_stamp(workspace)
        self._kept: dict[object, Any] = {}
        self._open, self._opening = ExitStack(), RLock()
        self.jobs = Jobs()
        self.notices = Recent[tuple[str, ...]](500)

    @property
    def workspace(self) -> Workspace:
        """With the settings as they are now."""
        if (stamp := self._settings_stamp(self._workspace)) != self._settings_read:
            self._workspace = replace(self._workspace, settings=read_settings(self._workspace.settings_path))
            self._settings_read = stamp
        return self._workspace

    def kept(self, opener: Callable[["Desk"], AbstractContextManager[Kept]]) -> Kept:
        """What `opener` opens, such as a pool of workers: once, at its first use, and until the server stops."""
        with self._opening:
            if opener not in self._kept:
                self._kept[opener] = self._open.enter_context(opener(self))
            return cast(Kept, self._kept[opener])

    def close(self) -> None:
        self._open.close()

    @staticmethod
    def _settings_stamp(workspace: Workspace) -> tuple[int, int] | None:
        try:
            found = workspace.settings_path.stat()
        except FileNotFoundError:
            return None
        return found.st_mtime_ns, found.st_size


def desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _desk(request: Request) -> Desk:
    return desk_of(request)


AtDesk = Annotated[Desk, Depends(_desk)]
