"""The lock that `due` holds from before a run's row is written until that row has its ending."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from govharvest.workspace.folder import Workspace
from govharvest.workspace.locks import Locks, NamedLocks


@contextmanager
def holding(workspace: Workspace, task: str, agency: str) -> Iterator[None]:
    """Raises WorkspaceBusy."""
    with ExitStack() as held:
        for locks in _kinds(workspace):
            held.enter_context(locks.holding(_name(task, agency), "Another `due` has this task."))
        yield


def is_held(workspace: Workspace, task: str, agency: str) -> bool:
    return any(locks.is_held(_name(task, agency)) for locks in _kinds(workspace))


def _kinds(workspace: Workspace) -> list[NamedLocks]:
    """A server's locks hold across machines, but only a file's outlasts a restart of the server."""
    shared = workspace.locks
    return [shared] if isinstance(shared, Locks) else [Locks(workspace.root), shared]


def _name(task: str, agency: str) -> str:
    return f"due-{task}-{hashlib.sha256(agency.encode()).hexdigest()[:16]}"
