"""What is known about a file from outside its own bytes."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Agency:
    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """A link to the file, as the page that holds it words it."""

    text: str
    around: str = ""  # the paragraph, list item or table row that holds the link
    page_title: str = ""


@dataclass(frozen=True, slots=True)
class Context:
    url: str | None = None  # the agency's address for the file, never a local path
    file_name: str = ""
    agency: Agency | None = None  # the site's owner, who need not be the issuer
    mentions: tuple[Mention, ...] = ()
    size: int | None = None  # in bytes
    media_type: str | None = None  # as it was served
    linking_urls: tuple[str, ...] = ()  # a few of the pages that link to it
    linked_titles: tuple[str, ...] = ()  # of a few of the pages that it links to
