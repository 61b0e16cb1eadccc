"""An object store, through fsspec. Its faults are told apart from a missing file, and put into sentences."""

import errno
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crawler.model import HarvestError

_S3 = ("s3", "s3a")
_UPLOAD = {"chunksize": 16 << 20, "max_concurrency": 2}  # s3fs would hold 500 MB in memory
# Some servers send a whole object's checksum with a range of it, or refuse an upload with one. Records have their own.
_CHECKSUMS = dict.fromkeys(("request_checksum_calculation", "response_checksum_validation"), "when_required")
_WRONG_KEYS = ("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken")
_SECRET_OPTION = re.compile("key|secret|token|pass|credential|connection_string", re.IGNORECASE)
_clients: dict[tuple[int, str, str], Any] = {}
_connecting = threading.Lock()


class StoreUnavailable(HarvestError):
    """The store cannot be used now. That says nothing of any file in it, nor of what was being harvested."""


@dataclass(frozen=True)
class ObjectStore:
    url: str = field(repr=False)
    spool: Path  # a folder of this machine, where a file is written until it is uploaded
    options: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)

    def __str__(self) -> str:
        return _without_secrets(self.url)

    def absolute(self) -> "ObjectStore":
        return self

    def sizes(self) -> dict[str, int]:
        with suppress(FileNotFoundError), self._asking() as (client, folder):
            files = (each for each in client.ls(folder, detail=True) if each["type"] == "file")
            named = ((each["name"].rpartition("/")[2], int(each["size"])) for each in files)
            return {name: size for name, size in named if name}  # some tools mark a folder by an object with no name
        return {}

    def size(self, name: str) -> int:
        with self._asking() as (client, folder):
            return int(client.info(f"{folder}/{name}")["size"])

    def read(self, name: str, start: int, end: int) -> bytes:
        """One request. Fewer bytes come only where the file ends."""
        with self._asking() as (client, folder):
            try:
                data: bytes = client.cat_file(f"{folder}/{name}", start=start, end=end)
            except OSError as error:
                if _code(error) != "InvalidRange":
                    raise
                data = b""
        if len(data) > end - start:
            raise StoreUnavailable(f"The store {self} does not answer requests for a range of a file; use another.")
        if len(data) < end - start and self.size(name) > start + len(data):
            raise StoreUnavailable(f"The store {self} broke off its answer; try again.")
        return data

    def put(self, name: str, source: Path) -> None:
        size = source.stat().st_size
        try:
            with self._asking() as (client, folder):
                if not self._is_s3:  # there it would make the bucket
                    client.makedirs(folder, exist_ok=True)
                client.put_file(str(source), f"{folder}/{name}", **(_UPLOAD if self._is_s3 else {}))
            if self.size(name) == size:
                return
        except FileNotFoundError:
            pass
        raise StoreUnavailable(f"The store {self} did not keep all of {name}; see that it has room, and try again.")

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError), self._asking() as (client, folder):
            client.rm_file(f"{folder}/{name}")

    @property
    def _is_s3(self) -> bool:
        return self.url.partition("://")[0] in _S3

    @contextmanager
    def _asking(self) -> Iterator[tuple[Any, str]]:
        """Raises FileNotFoundError only when the store itself has answered that it lacks the file."""
        try:
            yield self._client()
        except Exception as error:  # each of fsspec's back ends has errors of its own
            if isinstance(error, FileNotFoundError) and _code(error) in ("", "NoSuchKey"):
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(self)) from None
            raise StoreUnavailable(f"The store {self} {self._fault(error)}.") from None  # its cause may show a secret

    def _client(self) -> tuple[Any, str]:
        key = os.getpid(), "s3" if self._is_s3 else self.url, repr(self.options)  # other URLs may name a host
        with _connecting:  # fsspec's own cache would make one for each thread
            if key not in _clients:
                from fsspec.core import url_to_fs

                _clients[key] = url_to_fs(self.url, **self._all_options())
        client, folder = _clients[key]
        return client, (self.url.partition("://")[2] if self._is_s3 else folder).rstrip("/")

    def _all_options(self) -> dict[str, Any]:
        options: dict[str, Any] = {**self.options, "skip_instance_cache": True}
        options["use_listings_cache"] = False  # other machines write there too
        return options | ({"config_kwargs": _CHECKSUMS | options.get("config_kwargs", {})} if self._is_s3 else {})

    def _fault(self, error: Exception) -> str:
        code, kind, said = _code(error), type(error).__name__, self._said(error)
        if isinstance(error, ImportError):
            needed = "the extra s3; install govharvest[s3]" if self._is_s3 else f"a package that is missing ({said})"
            return f"needs {needed}"
        if code == "NoSuchBucket":
            return "has no such bucket; create it, or correct url under [storage]"
        if kind in ("NoCredentialsError", "PartialCredentialsError"):
            return "needs keys; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or key and secret in [storage] options"
        if code in _WRONG_KEYS or (isinstance(error, PermissionError) and code != "RequestTimeTooSkewed"):
            return f"refuses the keys ({code or said}); check them, and their leave to list, read, write and delete"
        if isinstance(error, TypeError | ValueError | KeyError | AttributeError) or kind == "ParamValidationError":
            return f"cannot be used as it is set up ({said}); correct url or options under [storage]"
        if code:
            return f"answered with an error ({code}: {said}); try again when that is put right"
        return f"cannot be reached ({said}); try again when it is back, or correct [storage] in the settings"

    def _said(self, error: Exception) -> str:
        text = getattr(error, "strerror", None) or str(error) or type(error).__name__
        for secret in _secrets(self.options):
            text = text.replace(secret, "***")
        return _without_secrets(" ".join(text.split()))[:200].rstrip(".")


def _code(error: BaseException) -> str:
    """S3's own name for a fault. s3fs turns several into one kind of OSError."""
    response = getattr(error.__cause__ or error, "response", None)
    return str(response.get("Error", {}).get("Code", "")) if isinstance(response, dict) else ""


def _secrets(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _secrets(value)
        elif value and isinstance(value, str) and _SECRET_OPTION.search(name):
            yield value


def _without_secrets(text: str) -> str:
    return re.sub(r"\?[^\s\"']*", "", re.sub(r"://\S*@", "://", text))
