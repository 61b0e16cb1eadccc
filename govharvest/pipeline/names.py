"""What a file's name and media type say of it. Its bytes decide how it is read; these only show a mismatch."""

import re
from urllib.parse import unquote, urlsplit

PUBLICATION_ID = re.compile("gh-[0-9a-f]{20}")
_SAYS_NOTHING = re.compile(
    r"(?i)(?:@@\w+|at_download|files?|download|view|index|default|document|content|pdf)(?:\.\w+)?"
)


def file_name(url: str) -> str:
    return unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]


def short_name(url: str) -> str:
    """For people. Some sites call every file the same, so such a one gets the folder that tells it apart."""
    *folders, name = unquote(urlsplit(url).path).rstrip("/").split("/")
    telling = next((each for each in reversed(folders) if not _SAYS_NOTHING.fullmatch(each)), "")
    return f"{telling}/{name}" if telling and _SAYS_NOTHING.fullmatch(name) else name or url


def promises_pdf(url: str, media_type: str | None) -> bool:
    return file_name(url).lower().endswith(".pdf") or media_type == "application/pdf"


def is_style_or_script(url: str, media_type: str | None) -> bool:
    served_as_one = media_type == "text/css" or (media_type or "").endswith("javascript")
    return served_as_one or (media_type != "text/html" and file_name(url).lower().endswith((".css", ".js")))
