"""One [[recipe]] table: its values, each checked as it is asked for."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from crawler.recipes.model import BadRecipe
from crawler.recipes.reading import brief
from crawler.urls import fetchable, is_web

MOST_NUMBER = 10**9


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


class Table:
    def __init__(self, values: Mapping[str, Any], where: str) -> None:
        self.where = where
        self.values: dict[str, Any] = {}
        for key, value in values.items():
            if plain_key(key) in self.values:
                raise self.fault(key, "is given twice; keep one")
            self.values[plain_key(key)] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fault(self, key: str, clause: str) -> BadRecipe:
        return BadRecipe(f'{self.where}: "{brief(key)}" {clause}.')

    def allow(self, known: Sequence[str], what: str) -> None:
        for key in self.values:
            if key not in known:
                near = difflib.get_close_matches(key[:60], known, 1)
                remedy = f'"{near[0]}"' if near else "one of " + ", ".join(known)
                raise self.fault(key, f"is not a key of {what}; use {remedy}")

    def require(self, key: str, example: str) -> None:
        if key not in self:
            raise self.fault(key, f"is missing; add a line such as {key} = {example}")

    def needs(self, key: str, *others: str) -> None:
        if key in self and not any(other in self for other in others):
            raise self.fault(key, "needs " + " or ".join(f'"{other}"' for other in others) + "; add that or remove it")

    def one_of(self, *keys: str) -> str | None:
        given = [key for key in keys if key in self]
        if len(given) > 1:
            raise self.fault(given[1], f'cannot go with "{given[0]}"; keep one')
        return given[0] if given else None

    def text(self, key: str, default: str = "") -> str:
        if key not in self:
            return default
        if not isinstance(value := self.values[key], str) or not value.strip():
            raise self.fault(key, "must be some text; write it in quotation marks")
        return value.strip()

    def texts(self, key: str) -> tuple[str, ...]:
        if key not in self:
            return ()
        values = self.values[key] if isinstance(self.values[key], list) else [self.values[key]]
        if not values or not all(isinstance(value, str) and value.strip() for value in values):
            raise self.fault(key, 'must be some text or a list of texts; write "a" or ["a", "b"]')
        return tuple(dict.fromkeys(value.strip() for value in values))

    def choice(self, key: str, choices: Collection[str]) -> str:
        value = self.text(key).lower()
        if value and value not in choices:
            raise self.fault(key, f'cannot be "{brief(value)}"; use one of {", ".join(choices)}')
        return value

    def number(self, key: str, default: int, least: int) -> int:
        value = self.values.get(key, default)
        if type(value) is not int or not least <= value <= MOST_NUMBER:
            remedy = "write it without quotes" if isinstance(value, str) else "correct it"
            raise self.fault(key, f"must be a whole number from {least} to {MOST_NUMBER:,}; {remedy}")
        return value

    def address(self, key: str) -> str:
        if key not in self:
            return ""
        url = fetchable(self.text(key))
        if url is None or not is_web(url):
            raise self.fault(key, "is not a web address; write it in full, from http:// or https://")
        return url
