"""What `metrics` does once its options are read."""

import signal
import sys
import threading
from pathlib import Path

from prometheus_client import CollectorRegistry, generate_latest, start_http_server

from govharvest.cli import logs
from govharvest.cli.options import check_output
from govharvest.cli.printing import note
from govharvest.errors import GovharvestError, WrongCall
from govharvest.reports.monitoring.metrics import WorkspaceMetrics
from govharvest.workspace.folder import check_is_workspace
from govharvest.workspace.saving import replacing

_SIGNATURE = b"# HELP govharvest_"


def write(root: Path, output: Path | None) -> None:
    """If the workspace cannot be read, the metrics say so before the command fails, so that no old ones stand."""
    check_output(output)
    if output and output.is_file() and output.stat().st_size and not _holds_metrics(output):
        raise WrongCall(f"{output} holds something other than govharvest's metrics; name another file.")
    failures: list[GovharvestError] = []
    text = generate_latest(_registry(WorkspaceMetrics(root, failures.append)))
    if output:
        with replacing(output) as out:
            out.write(text)
    else:
        sys.stdout.buffer.write(text)
    if failures:
        raise failures[0]


def serve(root: Path, host: str, port: int) -> None:
    check_is_workspace(root)
    try:
        server, _ = start_http_server(port, host, _registry(WorkspaceMetrics(root, _log_failure)))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WrongCall(f"Port {port} of {host} cannot be used ({cause}); choose another --port or --host.") from None
    stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    with server:
        note(f"The metrics are at http://{f'[{host}]' if ':' in host else host}:{server.server_port}/metrics")
        while not stop.wait(1):  # with no timeout, Windows would not deliver Ctrl-C
            pass
        server.shutdown()


def _registry(collector: WorkspaceMetrics) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(collector)
    return registry


def _holds_metrics(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def _log_failure(failure: GovharvestError) -> None:
    logs.event("metrics_failed", "error", message=str(failure), status=failure.status)
