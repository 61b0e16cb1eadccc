"""A bound on the length of an address's key, since PostgreSQL cannot index more than 2,700 bytes."""

from hashlib import sha256

MOST_BYTES = 2400
_BYTES_KEPT = 2000
_MOST_BYTES_A_CHARACTER = 4


def bounded(key: str) -> str:
    """A longer one keeps its beginning, and ends in a hash of the whole."""
    if len(key) * _MOST_BYTES_A_CHARACTER <= MOST_BYTES or len(whole := key.encode(errors="replace")) <= MOST_BYTES:
        return key
    return f"{whole[:_BYTES_KEPT].decode(errors='ignore')}~{sha256(whole).hexdigest()}"
