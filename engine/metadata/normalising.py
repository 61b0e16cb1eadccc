"""From the values as they are printed to the values that a record takes."""

from typing import Any

from engine.metadata.layout import Layout
from engine.metadata.names.parts import recased
from engine.metadata.offers import Offer
from engine.metadata.proposers.titles import split_title
from engine.metadata.resources import Resources
from engine.metadata.values.casing import recase_name, recase_title
from engine.metadata.values.dates import read_date

_NAMES = {"publisher", "place", "series", "degree", "program", "institution"}
_CONTEXT = 20_000  # characters of the document's own text, which shows how it spells its words


def values_of(offer: Offer) -> dict[str, Any]:
    """By field: its own value and its companions', with a title parted from its subtitle."""
    values = {each.field: each.value for each in (offer, *offer.companions)}
    if offer.field == "title":
        values["title"], rest = split_title(str(offer.value))
        if rest:
            values["subtitle"] = rest
    return values


def normalised(printed: dict[str, Any], layout: Layout, resources: Resources) -> dict[str, Any]:
    values, text = dict(printed), layout.document.text[:_CONTEXT]
    for name in printed.keys() & {"title", "subtitle"}:
        values[name] = recase_title(printed[name], resources.reference, text)
    for name in printed.keys() & _NAMES:
        values[name] = _recased_levels(printed[name], resources, text)
    if "authors" in printed:
        values["authors"] = tuple(
            " ".join(recased(name.split())) if name.isupper() else name for name in printed["authors"]
        )
    if "year" in printed:
        date = read_date(printed.get("date", ""))
        values["issued"] = date.iso if date and date.year == printed["year"] else str(printed["year"])
    if "authority" in printed:
        levels = printed["authority"].split(". ")
        values["authority"] = ". ".join(recase_name(level, resources.reference, text) for level in levels)
    elif "publisher" in printed:
        values["authority"] = resources.authorities.heading(printed["publisher"])
    return values


def _recased_levels(name: str, resources: Resources, text: str) -> str:
    """The levels of a hierarchy are printed on lines of their own, each in its own case. A lone word is an acronym."""
    levels = recase_name(name, resources.reference, text).split(", ")
    return ", ".join(recase_name(level, resources.reference, text) if " " in level else level for level in levels)
