"""A recipe for a paged JSON API."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from crawler.model import Link
from crawler.recipes.json_paths import fill, find, parse, put, texts
from crawler.recipes.model import Results, Step
from crawler.recipes.paging import UNFITTING, Counting, Progress, digest, go_on
from crawler.recipes.queries import Field, searches, with_query
from crawler.recipes.reading import Unreadable, address, item_links, storable

# Any text resolves as a relative address, which would hide a path that leads to titles or ids.
_ADDRESS_LIKE = re.compile(r"^\?|^https?:|^/|^[^\s/]+[/?]|\.[a-z][a-z0-9]{1,4}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class JsonRecipe:
    name: str
    url: str
    fields: tuple[Field, ...]
    body: str | None
    items: str
    links: tuple[str, ...]
    link_template: str
    title: str
    description: str
    next: str
    cursor: str
    cursor_field: str
    counting: Counting | None
    page_in_body: bool
    max_pages: int

    def first_steps(self) -> list[Step]:
        content_type = "" if self.body is None else "application/json"
        state = Progress(1, self.counting.start if self.counting else 0).state
        urls = (with_query(self.url, pairs) for pairs in searches(self.fields))
        steps = [Step(self.name, url, self.body, content_type, state) for url in urls]
        if self.counting:
            return [self._with(step, self.counting.field, self.counting.start) for step in steps]
        return steps

    def read(self, step: Step, data: bytes, charset: str | None) -> Results:
        try:
            return self._read(step, Progress.of(step), parse(data, charset))
        except Unreadable as error:
            return Results(problem=str(error))

    def _read(self, step: Step, progress: Progress, answer: Any) -> Results:
        items = self._items(answer)
        links = tuple(dict.fromkeys(link for item in items for link in self._links(step.url, item)))
        # The links, if any, since scores and times in the items can change from one request to the next.
        mark = digest(repr(links or items))
        if not items or progress.has_seen(mark):
            return Results()
        where = self.link_template or '" or "'.join(self.links)
        problem = None if links else f'no item has an address at "{where}"'
        progress = progress.turned(mark, (self.counting.step or len(items)) if self.counting else 0)
        try:
            following = self._following(step, progress, answer)
        except Unreadable as error:
            return Results(links, problem=problem or str(error))
        if following is None or following == step:
            return Results(links, problem=problem)
        return go_on(links, following, progress, self.max_pages, problem)

    def _items(self, answer: Any) -> list[Any]:
        found = find(answer, self.items)
        if not found:
            raise Unreadable(f'the answer has no "{self.items}"')
        if self.items == "." and not isinstance(answer, list):
            raise Unreadable('the answer is not a list, so the recipe needs "items"')
        if not all(group is None or isinstance(group, list) for group in found):
            raise Unreadable(f'the answer\'s "{self.items}" is not a list')
        return [item for group in found for item in group or []]

    def _links(self, base: str, item: Any) -> list[Link]:
        references = [text for path in self.links for text in texts(item, path) if _ADDRESS_LIKE.search(text)]
        if self.link_template and (filled := fill(self.link_template, item)):
            references.append(filled)
        title, description = ("; ".join(texts(item, path)) if path else "" for path in (self.title, self.description))
        return item_links(base, references, title, description)

    def _following(self, step: Step, progress: Progress, answer: Any) -> Step | None:
        if self.counting:
            return self._with(step, self.counting.field, progress.position)
        path = self.next or self.cursor
        if not path:
            return None
        found = find(answer, path)
        if not found and progress.page == 2:  # a misspelt path would look like a short list
            raise Unreadable(f'the first answer has no "{path}", so only one page was read')
        value = next((value for value in found if value not in (None, "", []) and value is not False), None)
        if value is None:
            return None
        if self.cursor:
            return self._with(step, self.cursor_field, value)
        url = address(step.url, value) if isinstance(value, str) and _ADDRESS_LIKE.search(value.strip()) else None
        if url is None:
            raise Unreadable(f'the answer\'s "{path}" is not a web address')
        return replace(step, url=url)

    def _with(self, step: Step, field: str, value: Any) -> Step:
        if self.page_in_body and step.body is not None:
            if not step.body.startswith("{"):
                raise Unreadable(UNFITTING)
            return replace(step, body=put(step.body, field, value))
        text = storable(value) if isinstance(value, str) else json.dumps(value)
        return replace(step, url=with_query(step.url, [(field, text)]))
