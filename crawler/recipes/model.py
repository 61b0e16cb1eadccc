"""What a recipe asks of the crawler, and what it makes of each answer."""

from dataclasses import dataclass
from typing import Protocol

from crawler.model import Link


class BadRecipe(Exception):
    """The message is one plain sentence: the file, the recipe, the key at fault and the remedy."""


@dataclass(frozen=True, slots=True)
class Step:
    """One request. It is stored, and may be made by another process days later."""

    recipe: str  # its name
    url: str  # absolute, in its fetchable form
    body: str | None = None  # None for a GET, else a POST
    content_type: str = ""  # of the body
    state: str = ""  # whatever the recipe needs to go on


@dataclass(frozen=True, slots=True)
class Results:
    links: tuple[Link, ...] = ()  # addresses to crawl
    steps: tuple[Step, ...] = ()  # requests to make next
    problem: str | None = None  # as a clause: "the answer is not JSON". There may be links and steps all the same.


class Recipe(Protocol):
    """It can be pickled, and holds no mutable state."""

    @property
    def name(self) -> str: ...

    def first_steps(self) -> list[Step]: ...

    def read(self, step: Step, data: bytes, charset: str | None) -> Results:
        """Bad data gives a problem, never an exception."""
