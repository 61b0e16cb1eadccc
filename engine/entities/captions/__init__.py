"""The numbered captions of figures, tables and algorithms."""

from engine.entities.body import Body
from engine.entities.captions.candidates import candidates_of
from engine.entities.captions.choosing import chosen
from engine.entities.captions.model import Caption, Kind

__all__ = ["Caption", "Kind", "find_captions"]

_latest: list[tuple[Body, tuple[Caption, ...]]] = []  # one extractor after another asks for the same


def find_captions(body: Body) -> tuple[Caption, ...]:
    """In the order of the pages. A `continued` one follows the caption that it goes on from.

    A label comes twice without `continued` only where a document starts its numbers again, or repeats one.
    """
    if not (_latest and _latest[0][0] is body):
        _latest[:] = [(body, chosen(candidates_of(body)))]
    return _latest[0][1]
