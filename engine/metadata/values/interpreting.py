"""From the text that a form's cell or a template's rule holds to an offer of a normalised value."""

from collections.abc import Callable

from engine.metadata.model import Evidence
from engine.metadata.names import split_names
from engine.metadata.offers import Offer, Value
from engine.metadata.values.dates import read_date
from engine.metadata.values.printed_values import READERS


def interpret(
    field: str, text: str, strength: float, evidence: Evidence, method: str, name: str | None = None
) -> Offer | None:
    """None where the text holds no such value. It may have line ends, which part the items of a list.

    A "date" is offered as a year, with the date as its companion.
    """

    def offer(field: str, value: Value, *companions: Offer) -> Offer:
        return Offer(field, value, strength, evidence, method, name, companions)

    if field in ("date", "year"):
        date = read_date(text)
        return offer("year", date.year, offer("date", date.text)) if date else None
    reader: Callable[[str], Value | None] = split_names if field == "authors" else READERS.get(field, _one_line)
    value = reader(text)
    return offer(field, value) if value else None


def _one_line(text: str) -> str:
    return " ".join(text.split())
