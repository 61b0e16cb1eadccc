"""Extracting the one publication of the demonstration that has a figure, a table and references."""

from pathlib import Path

from crawler.urls import canonical
from govharvest.demo.site import AGENCY, ILLUSTRATED
from govharvest.pipeline.extracting import extract_workspace
from govharvest.pipeline.progress import Progress
from govharvest.workspace import publications
from govharvest.workspace.folder import open_workspace


def extract_the_manual(root: Path, url: str, progress: Progress) -> None:
    """The others are left for the button on the pages, which keeps the demonstration quick."""
    with open_workspace(root) as workspace:
        workspace.settings = workspace.settings.overridden(workers=1)
        with workspace.database.reading() as connection:
            manual = publications.holding(connection, workspace.agencies(AGENCY)[0].id, canonical(url + ILLUSTRATED))
        if manual:
            extract_workspace(workspace, progress, publication_ids=[manual.id])
