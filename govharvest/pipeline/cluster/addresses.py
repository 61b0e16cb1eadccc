"""A scheduler's address, as it is typed."""

from contextlib import suppress
from urllib.parse import urlsplit

from govharvest.errors import BadInput

_PORT = 8786


def checked_address(typed: str) -> str:
    """With its scheme and port. What was typed is not shown, since it may hold a password."""
    typed = typed.strip()
    with suppress(ValueError):
        parts = urlsplit(typed if "://" in typed else f"tcp://{typed}")
        is_bare = not ("@" in parts.netloc or parts.path.strip("/") or parts.query or parts.fragment)
        if parts.scheme in ("tcp", "tls") and parts.hostname and is_bare and len(typed.split()) == 1:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
            return f"{parts.scheme}://{host}:{parts.port or _PORT}"
    raise BadInput("A Dask scheduler's address must be like tls://dask.library.example:8786, or begin with tcp://.")
