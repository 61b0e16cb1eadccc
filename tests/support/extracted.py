"""Results of extractors, put straight into a workspace."""

import hashlib

from engine.entities.model import Paragraph, Section
from engine.extractors.outcomes import Outcome, pack
from govharvest.workspace import extractable, extractions
from govharvest.workspace.folder import open_workspace


def store(root, sha256, **results):
    """A result may be an Outcome."""
    outcomes = {
        name: each if isinstance(each, Outcome) else Outcome("done", packed=pack(each))
        for name, each in results.items()
    }
    with open_workspace(root, create=True) as workspace, workspace.database.writing() as connection:
        extractions.store(
            connection, sha256, {name: extractions.Made("1", "k", each) for name, each in outcomes.items()}
        )


def store_loose(root, path, agency=None, **results):
    store(root, sha256 := hashlib.sha256(path.encode()).hexdigest(), **results)
    with open_workspace(root) as workspace, workspace.database.writing() as connection:
        extractable.remember_loose(connection, path, sha256, None, agency)
    return sha256


def text(*paragraphs, heading=None, page=1):
    return [Section(heading, page=page, paragraphs=tuple(Paragraph(each, page) for each in paragraphs))]
