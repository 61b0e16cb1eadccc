"""What a file's name and media type say of it. Its bytes decide how it is read; these only show a mismatch."""

from urllib.parse import unquote, urlsplit


def file_name(url: str) -> str:
    return unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]


def promises_pdf(url: str, media_type: str | None) -> bool:
    return file_name(url).lower().endswith(".pdf") or media_type == "application/pdf"


def is_style_or_script(url: str, media_type: str | None) -> bool:
    served_as_one = media_type == "text/css" or (media_type or "").endswith("javascript")
    return served_as_one or (media_type != "text/html" and file_name(url).lower().endswith((".css", ".js")))
