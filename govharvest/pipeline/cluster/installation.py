"""What must be the same on two machines for them to give the same results."""

import hashlib
import os
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import govharvest

_PACKAGES = ("catalog_match", "crawler", "engine", "govharvest", "grouping", "scope_rules")
_LIBRARIES = (
    *("distributed", "lxml", "nameparser", "numpy", "office-oxide", "olefile", "pdfminer.six", "pdfplumber", "pillow"),
    *("py3langid", "pypdfium2", "rapidfuzz", "regex", "scipy", "striprtf"),
)


@cache
def source() -> str:
    """The version, and a digest of the code and data as they were when this process first asked."""
    root, whole = Path(govharvest.__file__).parent.parent, hashlib.sha256()
    for package in _PACKAGES:
        for folder, folders, names in os.walk(root / package):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(name for name in names if not name.startswith(".")):
                whole.update(name.encode() + hashlib.sha256(Path(folder, name).read_bytes()).digest())
    return f"{govharvest.__version__} with source {whole.hexdigest()[:12]}"


@cache
def libraries() -> dict[str, str]:
    python = ".".join(map(str, sys.version_info[:2]))
    return {"Python": python} | {name: _version(name) for name in _LIBRARIES}


def difference(drivers_source: str, drivers_libraries: dict[str, str]) -> str | None:
    if source() != drivers_source:
        return f"its govharvest is {source()}, and the driver's is {drivers_source}"
    for name, own in libraries().items():
        if own != drivers_libraries[name]:
            return f"its {name} is {own}, and the driver's is {drivers_libraries[name]}"
    return None


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "missing"
