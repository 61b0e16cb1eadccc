"""The numbered captions of figures, tables and algorithms."""

from engine.entities.body import Body
from engine.entities.captions.candidates import candidates_of
from engine.entities.captions.choosing import chosen
from engine.entities.captions.model import Caption, Kind
from engine.entities.remembering import for_the_latest

__all__ = ["Caption", "Kind", "find_captions"]


@for_the_latest
def find_captions(body: Body) -> tuple[Caption, ...]:
    """In the order of the pages. A `continued` one follows the caption that it goes on from.

    A label comes twice without `continued` only where a document starts its numbers again, or repeats one.
    """
    return chosen(candidates_of(body))
