"""The latest few of something, each under a key that cannot be guessed."""

import secrets
from collections import OrderedDict
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Recent(Generic[Item]):
    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._items: OrderedDict[str, Item] = OrderedDict()

    def put(self, item: Item) -> str:
        key = secrets.token_urlsafe(9)
        with self._lock:
            self._items[key] = item
            while len(self._items) > self._most:
                self._items.popitem(last=False)
        return key

    def get(self, key: str) -> Item | None:
        return self._items.get(key)
