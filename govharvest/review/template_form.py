"""The template maker's form, and its page."""

import re
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, Field

from engine.metadata.templates.making.marks import Mark
from govharvest.pipeline.reviewing.standing import standing_of
from govharvest.pipeline.templating.drafts import Draft
from govharvest.pipeline.templating.effects import Effects
from govharvest.pipeline.templating.marking import checked_mark
from govharvest.reports.template_values import tried
from govharvest.review.answers import Page
from govharvest.review.viewing.views import view_of
from govharvest.workspace.corrections import LABELS
from govharvest.workspace.folder import Workspace

MARKABLE = (
    *("title", "subtitle", "authors", "date", "report_numbers"),
    *("publisher", "series", "edition", "place", "abstract"),
)
_PLACE = re.compile(r"(\d{1,7}):((?:\d{1,6},)*\d{1,6})?")  # a page, and perhaps some of its lines
_PICK = re.compile(r"(\w+):(\d{1,7}):(\d{1,6})")
_MOST_LINES_LISTED = 300


class MakerForm(BaseModel):
    publication: str = ""
    mark: list[str] = Field(default=[], max_length=len(MARKABLE))  # a text for each field in turn
    at: list[str] = Field(default=[], max_length=len(MARKABLE))  # and where it was selected
    pick: list[str] = []  # from the list of lines
    page: int = 0  # whose lines are listed
    name: str = ""
    text: str = ""
    edits: str = ""  # the name of the template that was opened
    version: str = ""  # and its version then
    anyway: bool = False

    @property
    def draft(self) -> Draft:
        return Draft(self.name.strip() or "draft", self.text)

    @property
    def replaces(self) -> str | None:
        return self.version if self.name.strip() == self.edits else None

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        texts, places = ([*given, *[""] * len(MARKABLE)] for given in (self.mark, self.at))
        return list(zip(MARKABLE, texts, places, strict=False))

    def marks(self) -> list[Mark]:
        """Picked lines take the place of a field's text."""
        picked: dict[tuple[str, int], list[int]] = {}
        for found in filter(None, map(_PICK.fullmatch, self.pick)):
            picked.setdefault((found[1], int(found[2])), []).append(int(found[3]))
        marks = [checked_mark(field, "", page, lines) for (field, page), lines in picked.items()]
        typed = (row for row in self.rows if row[1].strip() and all(row[0] != each.field for each in marks))
        return [*marks, *(checked_mark(field, text, *_place(at)) for field, text, at in typed)]

    def with_marks(self, marks: Iterable[Mark]) -> Self:
        by_field = {mark.field: (mark.text, f"{mark.page}:") for mark in marks}
        texts, places = zip(*(by_field.get(field, ("", "")) for field in MARKABLE), strict=True)
        return self.model_copy(update={"mark": list(texts), "at": list(places)})


def maker_page(
    workspace: Workspace, form: MakerForm, effects: Effects | None = None, status: int = 200, **told: Any
) -> Page:
    """Once there is a draft, the viewer lights what that locates."""
    context: dict[str, Any] = {"form": form, "labels": LABELS, "view": None, "trial": effects and tried(effects)}
    if form.publication:
        with workspace.database.reading() as connection:
            sample = standing_of(connection, form.publication).publication
            lit = effects.sample.outcome.located if effects and effects.sample else sample.metadata.evidence
            view = view_of(connection, sample.head.sha256, lit)
        pages = [leaf.page for leaf in view.leaves if leaf.page.lines]
        listed = next((page for page in pages if page.number == form.page), next(iter(pages), None))
        context |= {"sample": sample, "view": view, "pages": pages, "listed": listed, "most": _MOST_LINES_LISTED}
    return Page("template_maker.html", context | {"problem": None, "cautions": ()} | told, status)


def _place(given: str) -> tuple[int | None, list[int]]:
    found = _PLACE.fullmatch(given)
    return (int(found[1]), [int(line) for line in (found[2] or "").split(",") if line]) if found else (None, [])
