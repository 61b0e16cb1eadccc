"""A workspace of any number of invented publications, as a run and months of review would leave it."""

import hashlib
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from invented_agency import invented_words
from reapplying import Silence
from sqlalchemy import Connection, insert, select

from catalog_match.verdict import Verdict
from govharvest.demo import staging
from govharvest.demo.site import AGENCY
from govharvest.pipeline.catalog_sources import parse_catalog_sources
from govharvest.pipeline.run import Request, run
from govharvest.pipeline.sources import parse_sources
from govharvest.pipeline.verdicts import open_matcher
from govharvest.workspace import publications, reviews, schema, texts
from govharvest.workspace.folder import Workspace, open_workspace
from govharvest.workspace.publications import Publication, PublicationFile
from govharvest.workspace.reviews import Review, Seen

IN_EVERY_TEXT = "harbor"
_AT_A_TIME = 1000
_THEN = datetime(2024, 1, 1, tzinfo=UTC)
_KINDS = {"report": 70, "fact sheet": 20, "newsletter": 9, "map": 1}
_VERDICTS = {"unreported": 55, "online": 30, "tangible": 10, "possible": 5}
_STATES = {None: 80, "accepted": 14, "rejected": 6}


def fill(root: Path, count: int) -> None:
    """The demo's, and `count` more. Each has its own fields, address and text, and the pages of one demo report."""
    with staging.staged(root) as (url, catalog), open_workspace(root, create=True) as workspace:
        workspace.settings = workspace.settings.overridden(delay=0)
        run(workspace, Request(parse_sources([url]), AGENCY, parse_catalog_sources([str(catalog)])), Silence())
        with workspace.database.reading() as connection:
            model = next(each for each in publications.of_agency(connection, 1) if each.head.url.endswith("depths.pdf"))
        for start in range(0, count, _AT_A_TIME):
            _add(workspace, model, range(start, min(start + _AT_A_TIME, count)))


def _add(workspace: Workspace, model: Publication, numbers: range) -> None:
    chance = random.Random(numbers.start)
    with open_matcher(workspace) as matcher:
        matched = [matcher.current(_invented(model, number, chance), AGENCY) for number in numbers]
    made = [replace(each, verdict=replace(each.verdict, verdict=_drawn(_VERDICTS, chance) or "")) for each in matched]
    with workspace.database.writing() as connection:
        _add_files(connection, model, made, chance)
        publications.save(connection, 1, made)
        for each in made:
            if state := _drawn(_STATES, chance):
                decision = Review(
                    state, None, None, Seen.of(each, ()), "pages", "A", act=reviews.latest_id(connection) + 1
                )
                reviews.add(connection, decision)


def _drawn(weights: dict[str, int] | dict[str | None, int], chance: random.Random) -> str | None:
    return chance.choices(list(weights), list(weights.values()))[0]


def _invented(model: Publication, number: int, chance: random.Random) -> Publication:
    url, sha256 = f"https://hsb.example/reports/r{number}.pdf", hashlib.sha256(b"%d" % number).hexdigest()
    metadata = replace(
        model.metadata,
        title=invented_words(chance, 6).capitalize(),
        year=chance.randrange(1990, 2026),
        report_numbers=(f"HSB-TR-{number:06}",) * (chance.random() < 0.6),
        page_count=chance.randrange(2, 60),
        trusted=chance.random() < 0.7,
    )
    return replace(
        model,
        id=f"gh-{sha256[:20]}",
        files=(PublicationFile(url, url, sha256, sha256, "head", None),),
        metadata=metadata,
        scope_decision=replace(model.scope_decision, kind=_drawn(_KINDS, chance), sure=chance.random() < 0.85),
        verdict=Verdict("unchecked"),
        first_seen=_THEN + timedelta(minutes=number),
    )


def _add_files(connection: Connection, model: Publication, made: list[Publication], chance: random.Random) -> None:
    for table in (schema.payload, schema.reading, schema.file):
        row = connection.execute(select(table).where(table.c.sha256 == model.head.sha256)).one()._asdict()
        own = ({"id": None, "sha256": each.head.sha256, "url": each.head.url, "key": each.head.key} for each in made)
        connection.execute(insert(table), [{name: mine.get(name, row[name]) for name in row} for mine in own])
    read = texts.subject_of(connection, model.head.key, model.head.sha256)
    assert read
    added = connection.execute(select(schema.file.c.id).order_by(schema.file.c.id.desc()).limit(len(made))).scalars()
    subjects = (
        (id, replace(read, texts={"text": f"{IN_EVERY_TEXT} {invented_words(chance, 300)}"})) for id in added.all()
    )
    connection.execute(insert(schema.subject), [{"file_id": id, "packed": each.packed()} for id, each in subjects])
