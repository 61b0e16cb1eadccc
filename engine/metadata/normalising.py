"""From the values as they are printed to the values that a record takes."""

from typing import Any

from engine.metadata.casing import recase_name, recase_title
from engine.metadata.dates import read_date
from engine.metadata.layout import Layout
from engine.metadata.names.parts import recased
from engine.metadata.offers import Offer
from engine.metadata.resources import Resources
from engine.metadata.titles import split_title

_NAMES = ("publisher", "place", "series", "degree", "program", "institution")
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
    for fields, recase in ((("title", "subtitle"), recase_title), (_NAMES, recase_name)):
        values |= {name: recase(printed[name], resources.reference, text) for name in fields if name in printed}
    if "authors" in printed:
        values["authors"] = tuple(
            " ".join(recased(name.split())) if name.isupper() else name for name in printed["authors"]
        )
    if "year" in printed:
        date = read_date(printed.get("date", ""))
        values["issued"] = date.iso if date and date.year == printed["year"] else str(printed["year"])
    if "publisher" in printed:
        values["authority"] = resources.authorities.heading(printed["publisher"])
    return values
