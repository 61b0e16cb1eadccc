"""What a run tells the crawlers of other machines. It is plain data: nothing from the database is ever run."""

from dataclasses import dataclass
from typing import Any

from crawler.plan import Plan
from crawler.spelling import Spelling
from engine.plain import from_plain, to_plain
from govharvest.pipeline.digests import digest, source_digest
from govharvest.pipeline.harvesting.reach import bounds_within, reach_of


@dataclass(frozen=True, slots=True)
class Orders:
    code: str  # a crawler with other code would spell keys in its own way
    store: str  # the id of the place for the WARC files
    lease_seconds: float
    conditional: bool
    skips_unwanted: bool
    plan: dict[str, Any]


_AS_THEY_ARE = ("delay", "user_agent", "timeout", "patience", "max_file_bytes", "max_depth", "max_pages")


def own_code() -> str:
    return digest(source_digest("crawler"), source_digest("govharvest.pipeline.harvesting"))


def written(orders: Orders) -> dict[str, Any]:
    plain: dict[str, Any] = to_plain(orders)
    return plain


def read(plain: dict[str, Any]) -> Orders | None:
    """None if they come from another version."""
    return from_plain(Orders, plain) if plain.get("code") == own_code() else None


def plain_plan(plan: Plan) -> dict[str, Any]:
    """Without its time limit, which the run keeps, and the reserve of disk, which is each machine's own."""
    spelling = plan.spelling
    return {
        "seeds": plan.bounds.seeds,
        "reach": reach_of(plan),
        "spelling": [dict(spelling.host_aliases), sorted(spelling.ignore_parameters), spelling.ignore_case],
        "recipe_texts": plan.recipe_texts,
        **{name: getattr(plan, name) for name in _AS_THEY_ARE},
    }


def plan_from(plain: dict[str, Any]) -> Plan:
    from crawler.recipes.loading import parse_recipes

    aliases, ignored, ignores_case = plain["spelling"]
    return Plan(
        bounds_within(plain["reach"], tuple(plain["seeds"])),
        Spelling(aliases, frozenset(ignored), ignores_case),
        tuple(recipe for text in plain["recipe_texts"] for recipe in parse_recipes(text, "The run's recipes")),
        tuple(plain["recipe_texts"]),
        **{name: plain[name] for name in _AS_THEY_ARE},
    )
