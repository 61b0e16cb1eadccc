"""From a Document to its Metadata."""

from engine.context import Context
from engine.metadata.model import Metadata
from engine.reading.document import Document


def extract(document: Document, context: Context) -> Metadata:
    """Describe a publication from its own pages, its embedded metadata and the links to it."""
    # Late, so that importing the model compiles no pattern and loads no library.
    from engine.metadata.description import describe

    return describe(document, context)
