"""Each kind of file that a user gives: its samples, how they are mutated, and what is done with one that loads."""

import io
import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED

from catalog_match.catalog import Catalog
from catalog_match.drafting.twins import can_be_copied
from catalog_match.loading import load
from catalog_match.matching import match
from catalog_match.searching import Search, search
from catalog_match.suggesting.suggester import Suggester
from catalog_match.writing import write_records
from crawler.archiving.warc import copy_payload
from crawler.importing.archives import import_archive
from engine.context import Agency, Context
from engine.metadata import extract
from engine.metadata.forms import load_forms, offer_form
from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.resources import load_resources
from engine.metadata.templates import offer_templates, read_template
from engine.metadata.validation import load_validation
from govharvest.pipeline.harvesting.planning import CrawlOptions, crawl_plan
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings import AgencySettings, Settings
from govharvest.workspace.settings_file import read_settings
from scope_rules.fields import subject_of
from scope_rules.loading import load_rules
from tests.catalog_match import marc_fixtures as marc
from tests.catalog_match.drafts import drafted
from tests.crawler.harness import JournalLedger
from tests.faults import mutating, samples
from tests.faults.mutating import any_bytes, gzipped, packed, zipped_as
from tests.faults.samples import RECORDS, SITE, WARC, examples, shipped
from tests.support import members
from tests.support.commands import AGENCY, write_files
from tests.support.covers import cover_document, tide_note
from tests.support.forms import cells

_COVER = [*tide_note("Tide tables of the outer harbor"), (720, "U.S. Geological Survey"), (740, "Fact Sheet 2021-3004")]
_DOCUMENT = cover_document(_COVER)
_FORM_LINES = [line for _, label, value in cells("sf-298-1998") for line in (label.upper(), *value.splitlines())]
_FORM = cover_document([(40 + 14 * at, line) for at, line in enumerate(_FORM_LINES)])
_CONTEXT = Context(f"{SITE}/pubs/tides.pdf", "tides.pdf", Agency(AGENCY))
_WANTED = Metadata(title=samples.TITLE, year=2021, publisher=marc.OFFICE, series="Marsh paper ; 8", page_count=31)


@dataclass(frozen=True)
class Kind:
    name: str  # the file's, within a workspace
    forms: list[tuple[bytes, Callable]]  # each sample, with the way in which it is mutated
    use: Callable[[Path], object]
    status: int = 3  # of a command that refuses it

    def write(self, folder, seed):
        chance = random.Random(seed)
        sample, mutate = chance.choice(self.forms)
        return write_files(folder, {self.name: mutate(chance, sample)}) / self.name


@cache
def _subject():
    return subject_of(_DOCUMENT, extract(_DOCUMENT, _CONTEXT), _CONTEXT)


def _judge(path):
    return load_rules([path]).judge(_subject())


def _group(path):
    parts = [members.file(f"atlas/plan-ch{number}.pdf", "part", heads=("harbor plan",)) for number in (1, 2)]
    return members.groups([members.file("atlas/plan.pdf"), *parts], rules=[path])


def _match_template(path):
    template = read_template(path)
    without_mentions = [replace(template, mentions=())] if template.enabled else []
    return list(offer_templates(Layout(_DOCUMENT), without_mentions))


def _read_form(path):
    return list(offer_form(Layout(_FORM), load_forms(path.parent)[:1]))


def _validate(path):
    return extract(_DOCUMENT, _CONTEXT, replace(load_resources(), validation=load_validation(path)))


def _plan(workspace, agency):
    """It makes no request."""
    return crawl_plan(workspace, (SITE, "https://repository.example", *agency.seeds), agency, CrawlOptions())


def _follow_recipes(path):
    plan = _plan(Workspace(path.parent, None, Settings()), AgencySettings(AGENCY, recipes=(path.name,)))
    return [
        [recipe.read(later, answer, None) for later in recipe.read(step, answer, None).steps[:1]]
        for recipe in plan.recipes
        for step in recipe.first_steps()[:1]
        for answer in samples.ANSWERS
    ]


def _apply_settings(path):
    workspace = Workspace(path.parent, None, read_settings(path))
    named = [*map(workspace.catalog_path, workspace.catalog_names), *workspace.rule_files]
    plain = (replace(each, recipes=(), javascript=False, javascript_paths=()) for each in workspace.settings.agencies)
    return [each.resolve() for each in named], [_plan(workspace, agency) for agency in plain]


def _load_catalog(path):
    store = path.with_name("catalog.sqlite")
    load(store, [marc.saved(path.parent, marc.binary(marc.record("1", "Tides"))), path])
    with closing(Catalog.open(store)) as catalog:
        verdict, entries = match([catalog], _WANTED, [f"{SITE}/guia.pdf"], AGENCY), list(catalog.entries())
        twins = [None, *filter(can_be_copied, entries)]
        drafts = [drafted(suggester=Suggester([catalog]), twin=twin, verdict=verdict) for twin in twins]
        for form in ("marc", "marc8", "marcxml", "mrk"):
            write_records(drafts, form, io.BytesIO())
        return [catalog.show(each.id).text.encode() for each in entries], search(catalog, Search("silt"), 5)


def _import(path):
    ledger = JournalLedger(path.parent)
    import_archive(path, ledger.warcs, "test", ledger, max_file_bytes=5000)
    for payload in ledger.payloads.values():
        copy_payload(ledger.warcs, payload.location, io.BytesIO())
    return ledger.payloads


def _toml(*texts):
    return [(text, mutating.toml) for text in texts]


_TEMPLATES = shipped("engine.metadata.templates", "shipped/usgs-fact-sheet.toml", "shipped/memorandum.toml")
_RULES = shipped("scope_rules", "shipped/0-basics.toml", "shipped/4-parts.toml", "shipped/9-weights.toml")
_FORMS = shipped("engine.metadata.forms", "shipped/sf-298-1998.toml")
_CHECKS = shipped("engine.metadata.validation", "validation.toml")
# Those that name no server, and so may be given to a command, whatever has become of them.
LOCAL_SETTINGS = samples.settings(only=("crawl", "reading", "scope", "grouping", "catalog", "records", "schedule"))
_ISO_2709 = marc.binary(*RECORDS)
_MARC = [
    (_ISO_2709, any_bytes),
    (_ISO_2709.replace("í".encode(), b"\xe2i").replace(b"nam a22", b"nam  22"), any_bytes),
    (marc.xml(*RECORDS), mutating.xml),
    (marc.mrk(*RECORDS), any_bytes),
    (marc.json_lines(RECORDS[0]), mutating.json_text),
    (samples.DELETIONS, any_bytes),
    (_ISO_2709, packed(any_bytes, gzipped)),
    *((_ISO_2709, packed(any_bytes, zipped_as("records.mrc", method))) for method in (ZIP_DEFLATED, ZIP_BZIP2)),
]
_ARCHIVES = [(WARC, any_bytes), (WARC, packed(any_bytes, gzipped))]

KINDS = {
    "scope rules": Kind("scope.toml", _toml(*examples("scope-rules.md"), *_RULES), _judge),
    "grouping rules": Kind(
        "grouping.toml", _toml(*examples("grouping-rules.md"), *shipped("grouping.rules", "shipped.toml")), _group
    ),
    "template": Kind("metadata/templates/own.toml", _toml(examples("templates.md")[0], *_TEMPLATES), _match_template),
    "XML template": Kind(
        "metadata/templates/own.xml", [(examples("templates.md", "xml")[0], mutating.xml)], _match_template
    ),
    "form": Kind("metadata/forms/own.toml", _toml(*examples("forms.md"), *_FORMS), _read_form),
    "validation": Kind("metadata/validation.toml", _toml(*examples("validation.md"), *_CHECKS), _validate),
    "recipes": Kind("recipes.toml", _toml(*examples("recipes.md"), samples.PAGED_RECIPES), _follow_recipes),
    "settings": Kind("govharvest.toml", _toml(samples.settings()), _apply_settings),
    "local settings": Kind("govharvest.toml", _toml(LOCAL_SETTINGS), _apply_settings),
    "MARC": Kind("mutated.mrc", _MARC, _load_catalog),
    "WARC": Kind("mutated.warc", _ARCHIVES, _import, 4),
    "WACZ": Kind("mutated.wacz", [(WARC, packed(any_bytes, zipped_as("archive/data.warc")))], _import, 4),
}
