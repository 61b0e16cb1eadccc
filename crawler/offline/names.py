"""File names that every file system takes, whatever the address holds."""

import mimetypes
import re
import unicodedata
from collections import Counter
from urllib.parse import unquote

MOST_STEM = 48
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows keeps these, with any ending
_ENDING = re.compile(r"(.+)\.([a-z0-9]{1,8})", re.DOTALL)
_SIGNATURES = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "png": re.compile(rb"\x89PNG"),
    "gif": re.compile(rb"GIF8[79]a"),
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "svg": re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?>)*+<svg", re.DOTALL),
}
# Those of the server's program, which say nothing of its answer; and those that a desktop would run or act upon.
_UNFIT = re.compile(
    r"php\d?|as[hmp]x|asp|axd|cf[cm]|jsp|cgi|pl|do|action|dll|[sx]?html?|xht|mht(?:ml)?"
    r"|exe|com|bat|cmd|msi|scr|pif|hta|vb[es]|jse|ws[fh]|ps1|jar|lnk|url|scf|ini|reg|desktop|command"
)
_TYPES = mimetypes.MimeTypes()  # not this machine's own, so that names are the same everywhere


def ending_of(url: str, start: bytes, media_type: str) -> str:
    """For what is no web page. Offline, the ending is all that tells a browser a file's type."""
    by_content = (ending for ending, signature in _SIGNATURES.items() if signature.match(start))
    named = _ENDING.fullmatch(_last_name(url))
    by_type = (_TYPES.guess_extension(media_type) or "").removeprefix(".")
    endings = (*by_content, named[2] if named else "", by_type)
    return next((each for each in endings if each.isalnum() and not _UNFIT.fullmatch(each)), "bin")


class Names:
    """Those of one folder. They are lower-case ASCII, so they need no escaping and no file system confuses two."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._tries: Counter[str] = Counter()

    def new(self, url: str, ending: str) -> str:
        stem = _stem(url)
        name = plain = f"{stem}.{ending}"
        while name in self._taken:
            self._tries[plain] += 1
            name = f"{stem}-{self._tries[plain] + 1}.{ending}"
        self._taken.add(name)
        return name


def _last_name(url: str) -> str:
    path = url.partition("?")[0].partition("//")[2].partition("/")[2]
    return unquote(path.rstrip("/").rpartition("/")[2]).lower() or "home"


def _stem(url: str) -> str:
    name = _last_name(url)
    words = f"{named[1] if (named := _ENDING.fullmatch(name)) else name} {unquote(url.partition('?')[2])}"
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    stem = re.sub(r"[^a-z0-9_]+", "-", plain).strip("-")[:MOST_STEM].rstrip("-") or "file"
    return f"{stem}_" if _DEVICES.fullmatch(stem) else stem
