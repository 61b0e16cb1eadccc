"""A recipe for a search form."""

import math
from dataclasses import dataclass, replace

from crawler.finding.pages import is_page, read_page
from crawler.recipes.form_page import Submission, read_form
from crawler.recipes.listing import Listing
from crawler.recipes.model import Results, Step
from crawler.recipes.paging import Counting, Progress, digest, go_on
from crawler.recipes.queries import Field, Pairs, searches, with_pairs, with_query
from crawler.recipes.reading import Unreadable

_FORM_PAGE = "form page"
_CONTENT_TYPE = "application/x-www-form-urlencoded"
_MOST_CHARACTERS = 100_000_000  # each search holds its own copy of the view state


@dataclass(frozen=True, slots=True)
class FormRecipe:
    name: str
    url: str  # this, `post` and `encoding` outrank the form page where they are set
    post: bool | None
    encoding: str
    fields: tuple[Field, ...]
    form_page: str
    form: str
    counting: Counting | None
    max_pages: int

    def first_steps(self) -> list[Step]:
        if self.form_page:
            return [Step(self.name, self.form_page, state=_FORM_PAGE)]
        return self._searches(self.url, bool(self.post), self.encoding or "utf-8", [])

    def read(self, step: Step, data: bytes, charset: str | None) -> Results:
        try:
            if step.state != _FORM_PAGE:
                return self._read_results(step, data, charset)
            given = {field.name for field in self.fields}
            form = read_form(data, step.url, charset, self.form, given)
            doubt = f'the form has no field "{form.unknown[0]}", which was sent all the same' if form.unknown else None
            return Results(steps=tuple(self._submit(form)), problem=doubt)
        except Unreadable as error:
            return Results(problem=str(error))
        except (ValueError, LookupError):  # a charset can name one of Python's codecs that is no text encoding
            return Results(problem="the answer cannot be read as text")

    def _submit(self, form: Submission) -> list[Step]:
        if form.url is None and not self.url:
            raise Unreadable('the action of the form is not a web address, so the recipe needs "url"')
        count = math.prod(len(field.choices) for field in self.fields)
        if count * sum(len(name) + len(value) for name, value in form.defaults) > _MOST_CHARACTERS:
            raise Unreadable(f"the hidden fields of the form are too large for {count:,} searches")
        post, action = form.post if self.post is None else self.post, form.url or ""
        # For a GET, a browser drops the query of the action.
        url = self.url or (action if post else action.partition("?")[0])
        return self._searches(url, post, self.encoding or form.encoding, form.defaults)

    def _searches(self, url: str, post: bool, encoding: str, defaults: Pairs) -> list[Step]:
        start = self.counting.start if self.counting else 0
        first = [(self.counting.field, str(start))] if self.counting else []
        blank = Step(self.name, url, "" if post else None, _CONTENT_TYPE if post else "", Progress(1, start).state)
        blank = _filled(blank, defaults, encoding)
        return [_filled(blank, [*pairs, *first], encoding) for pairs in searches(self.fields)]

    def _read_results(self, step: Step, data: bytes, charset: str | None) -> Results:
        progress, links = Progress.of(step), read_page(data, step.url, charset).links
        # Lists that load by script send bare rows, and nothing at all past their end.
        if not links and not is_page(data, None) and (progress.page == 1 or data.strip()):
            raise Unreadable("the answer is not a web page")
        if self.counting is None:
            return Results(links)
        listing = Listing(step, self.counting.field)
        links = tuple(link for link in links if not listing.is_control(link))
        marks = {listing.mark(link) for link in links if not link.navigation}
        listed = " ".join(sorted(marks))
        # What an empty page still links to, the page before linked to as well.
        if marks <= set(progress.listed.split()) or progress.has_seen(digest(listed)):
            return Results(links)
        progress = progress.turned(digest(listed), self.counting.step or 1, listed)
        following = _filled(step, [(self.counting.field, str(progress.position))])
        return go_on(links, following, progress, self.max_pages, None)


def _filled(step: Step, pairs: Pairs, encoding: str = "utf-8") -> Step:
    if step.body is None:
        return replace(step, url=with_query(step.url, pairs, encoding))
    return replace(step, body=with_pairs(step.body, pairs, encoding))
