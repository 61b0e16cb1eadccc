"""From a Document to its Metadata."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from engine.context import Context
from engine.metadata.model import Metadata
from engine.metadata.offers import Offer
from engine.reading.document import Document

if TYPE_CHECKING:
    from engine.metadata.proposing import Contests
    from engine.metadata.resources import Resources


def extract(document: Document, context: Context, resources: "Resources | None" = None) -> Metadata:
    """Describe a publication from its own pages, its embedded metadata and the links to it."""
    return explain(document, context, resources or _shipped())[0]


def explain(
    document: Document, context: Context, resources: "Resources", outside: Iterable[Offer] = ()
) -> "tuple[Metadata, Contests]":
    """The description, and the contests that led to it. `outside` are the offers of a proposer that is not ours."""
    # Late, so that importing the model compiles no pattern and loads no library.
    from engine.metadata.description import describe_winners
    from engine.metadata.layout import Layout
    from engine.metadata.proposing import hold_contests

    layout = Layout(document)
    contests = hold_contests(layout, context, resources, outside)
    return describe_winners(layout, contests, resources), contests


@cache
def _shipped() -> "Resources":
    from engine.metadata.resources import load_resources

    return load_resources()
