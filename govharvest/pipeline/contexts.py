"""What is known of a file from outside its bytes: in a workspace, or on its own."""

import mimetypes
from pathlib import Path
from typing import TYPE_CHECKING

from engine.context import Agency, Context
from govharvest.pipeline import names

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from govharvest.workspace.addresses import Address
    from govharvest.workspace.assessments import ReadFile
    from govharvest.workspace.links import Links


def stored_context(
    connection: "Connection", links: "Links", file: "ReadFile | Address", agency: Agency | None
) -> Context:
    mentions, linking_urls = links.to(connection, file.key)
    linked_titles = () if names.promises_pdf(file.url, file.media_type) else links.titles_from(connection, file.key)
    url = None if file.url.startswith("file:") else file.url
    name = names.file_name(file.url)
    return Context(url, name, agency, mentions, file.size, file.media_type, linking_urls, linked_titles)


def local_context(path: Path, url: str | None, agency: Agency | None) -> Context:
    try:
        size = path.stat().st_size
    except (OSError, ValueError):  # whoever reads it will say why
        size = None
    return Context(url, path.name, agency, size=size, media_type=mimetypes.guess_type("file" + path.suffix)[0])
