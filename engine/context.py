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
