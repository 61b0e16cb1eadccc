"""What the workers do for the template maker. A draft is parsed and run only here."""

import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from engine.errors import FaultyFile, Unreadable
from engine.metadata import extract
from engine.metadata.layout import Layout
from engine.metadata.model import Evidence, Metadata
from engine.metadata.similarity.looks import Look, look_of
from engine.metadata.templates import Template, all_templates, offers_of, read_template, run_template
from engine.metadata.templates.making.marks import CannotMake, Mark
from engine.metadata.templates.making.proposing import Proposal, propose
from engine.reading.document import Document
from govharvest.pipeline.examining import LocalFile, Tools
from govharvest.pipeline.templating.heads import Head, read_either
from govharvest.pipeline.templating.trying import Tried, try_template


@dataclass(frozen=True, slots=True)
class Draft:
    name: str
    text: str

    @property
    def file_name(self) -> str:
        return self.name + (".xml" if self.text.lstrip().startswith("<") else ".toml")


@dataclass(frozen=True, slots=True)
class Marking:
    sample: Document
    marks: tuple[Mark, ...]
    alike: tuple[Document, ...] = ()
    others: tuple[Document, ...] = ()


@dataclass(frozen=True, slots=True)
class Trying:
    draft: Draft
    head: Head
    is_shown: bool = False  # it is described even if the draft changes nothing


@dataclass(frozen=True, slots=True)
class Outcome:
    tried: Tried
    located: dict[str, Evidence]
    before: Metadata | None = None  # with the templates that are in force
    after: Metadata | None = None


def look_at(tools: Tools, file: LocalFile | Head) -> Look:
    return look_of(Layout(read_either(tools, file)))


def propose_from(_: Tools, marking: Marking) -> Proposal:
    alike, others = ([Layout(each) for each in group] for group in (marking.alike, marking.others))
    try:
        return propose(Layout(marking.sample), marking.marks, alike, others)
    except CannotMake as error:
        raise Unreadable(str(error)) from error


def fault_of(_: Tools, draft: Draft) -> str | None:
    """In a sentence."""
    try:
        template = _parsed(draft)
    except FaultyFile as error:
        return str(error)
    if template.id != draft.name:
        return f"The template's id is {template.id!r} and its name is {draft.name!r}; take the id out."
    if "rule" not in template.table.values and all(each.id != draft.name for each in all_templates(None)):
        return f"There is no shipped template {draft.name!r} to switch off; keep the rules beside enabled = false."
    return None


def try_draft(tools: Tools, task: Trying) -> Outcome:
    document, draft, resources = read_either(tools, task.head), _parsed(task.draft), tools.resources
    layout, added = Layout(document), (draft,) if draft.enabled else ()
    tried = try_template(layout, draft) if added else Tried(draft.id, False, "it is switched off", None, (), {}, ())
    replaced = [each for each in resources.templates if each.id == draft.id]
    offers = offers_of(layout, run_template(layout, draft)) if tried.fits else []
    outcome = Outcome(replace(tried, lines=()), {each.field: each.evidence for each in offers})
    is_concerned = tried.fits or any(run_template(layout, each).failure is None for each in replaced)
    if not (is_concerned or task.is_shown):
        return outcome
    before = extract(document, task.head.context, resources)
    templates = (*added, *(each for each in resources.templates if each.id != draft.id))
    after = extract(document, task.head.context, replace(resources, templates=templates)) if is_concerned else before
    return replace(outcome, before=before, after=after)


@lru_cache(maxsize=1)
def _parsed(draft: Draft) -> Template:
    """Through a file, so that it is read just as it will be once it is saved. The name is no part of the path."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "draft").with_suffix(Path(draft.file_name).suffix)
        path.write_bytes(draft.text.encode(errors="replace"))
        try:
            template = read_template(path)
        except FaultyFile as error:
            raise FaultyFile(str(error).replace(str(path), "The template")) from None
    return template if "id" in template.table.values else replace(template, id=draft.name)
