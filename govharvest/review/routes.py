"""The routers of the pages and of the API. No two claim one address, so their order does not matter."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from fastapi import APIRouter


def routers_in(package: str) -> Iterator[APIRouter]:
    for each in iter_modules(import_module(package).__path__, f"{package}."):
        if router := getattr(import_module(each.name), "router", None):
            yield router
