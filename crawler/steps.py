"""Recipes' steps as entries of the frontier."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace

from crawler.model import Capture, Queued, Role
from crawler.obstacles import Obstacle
from crawler.recipes.model import Recipe, Step
from crawler.steering.ranking import Priority


def queued(step: Step) -> Queued:
    """Its key is its own, since steps may share an address with each other and with a page."""
    context = json.dumps(asdict(step))
    key = f"recipe {hashlib.sha256(context.encode()).hexdigest()[:32]}"
    return Queued(step.url, key, priority=Priority.PROMISING, role=Role.STEP, context=context)


def first_steps(recipes: Iterable[Recipe]) -> list[Queued]:
    return [replace(queued(step), priority=Priority.START) for recipe in recipes for step in recipe.first_steps()]


def step_of(entry: Queued) -> Step:
    return Step(**json.loads(entry.context))


def after_redirect(step: Step, capture: Capture) -> Step:
    """As a browser does, it asks for the target with a GET, unless the status says to post again."""
    assert capture.redirect
    moved = replace(step, url=capture.redirect.url)
    return moved if capture.status in (307, 308) else replace(moved, body=None, content_type="")


def with_results(capture: Capture, data: bytes, step: Step, recipes: Iterable[Recipe]) -> Capture:
    capture = replace(capture, withheld=f'it is a list of results for the recipe "{step.recipe}"')
    if (recipe := next((each for each in recipes if each.name == step.recipe), None)) is None:
        return replace(capture, links=())  # it has been taken out of the settings since the crawl began
    results = recipe.read(step, data, capture.charset)
    signs = replace(capture.signs, is_page=False, steps=tuple(map(queued, results.steps)))
    capture = replace(capture, links=results.links, signs=signs)
    if results.problem:
        return replace(capture, obstacle=Obstacle.RECIPE, remark=f'for the recipe "{step.recipe}", {results.problem}')
    return capture
