"""Laying out the demonstration's files, and serving its site on loopback."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from govharvest.demo import catalog, site
from govharvest.errors import WrongCall
from govharvest.workspace.saving import replacing

_USUAL_PORT = 8642  # the same each time, so that a second demo shows a re-crawl


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there, it would take a port that is in use


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def staged(workspace: Path) -> Iterator[tuple[str, Path]]:
    """The site's address, and the catalog file."""
    folder = workspace / "demo"
    if workspace.exists() and not folder.is_dir() and (workspace.is_file() or any(workspace.iterdir())):
        raise WrongCall(
            f"{workspace} is in use, and the demo's invented records must not get into it; name a new folder."
        )
    catalog_file = folder / "catalog.mrc"
    if not catalog_file.exists():
        for name, content in site.files().items():
            (folder / "site" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "site" / name).write_bytes(content)
        with replacing(catalog_file) as out:
            out.write(catalog.records())
    with _listen(folder / "site") as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", catalog_file
        finally:
            server.shutdown()


def _listen(root: Path) -> _Server:
    handler = partial(_QuietHandler, directory=str(root))
    try:
        return _Server(("127.0.0.1", _USUAL_PORT), handler)
    except OSError:
        return _Server(("127.0.0.1", 0), handler)
