"""The keys under which replay tools look an address up. They must be pywb's, not those of `urls.canonical`.

The `surt` package, which pywb uses, is under the AGPL.
"""

import base64
import json
import re
import string
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, unquote_plus, unquote_to_bytes, urlencode

_PARTS = re.compile(r"(?:([a-z][a-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
_AUTHORITY = re.compile(r"(?:.*@)?(?:www\d*\.)?\[?(.*?)\]?(?::(\d*))?")
_DEFAULT_PORTS = {"http": "80", "https": "443"}
_UNESCAPED = string.punctuation.replace("#", "").replace("%", "")
_PATH_SESSIONS = [
    re.compile(rf"^(.*/)\({token}\)/([^?]+\.aspx.*)$") for token in (r"(?:[a-z]\([0-9a-z]{24}\))+", "[0-9a-z]{24}")
]
_QUERY_SESSIONS = [
    re.compile(rf"^(.*){token}(?:&(.*))?$")
    for token in (
        *(name + "=[0-9a-z]{32}" for name in ("jsessionid", "phpsessid", "sid")),
        "aspsessionid[a-z]{8}=[a-z]{24}",
        "cfid=[^&]+&cftoken=[^&]+",
    )
]
_MOST_QUERY = 4096


def surt(url: str) -> str:
    """`https://www.agency.gov/Pubs/?b=2&a=1` becomes `gov,agency)/pubs?a=1&b=2`."""
    parts = _PARTS.match(re.sub(r"[\t\r\n]", "", url.strip(string.whitespace)))
    assert parts  # every part is optional
    scheme, authority, path, query = parts.groups("")
    path = _without(_PATH_SESSIONS, _plain(_escaped(path)) if authority else _escaped(path))
    arguments = sorted(each.split("=", 1) for each in _without(_QUERY_SESSIONS, _escaped(query)).split("&"))
    query = "&".join(map("=".join, arguments))
    start = _host(scheme.lower(), authority.lower()) if authority else f"{scheme}:"
    return start + (path.removesuffix("/") or "/") + (f"?{query}" if query else "")


def posted_key(url: str, method: str, query: str) -> str:
    return surt(f"{url}{'&' if '?' in url else '?'}__wb_method={method}{'&' if query else ''}{query}")


def body_as_query(content_type: str, body: bytes) -> str:
    """A request's body in the form that stands in its key."""
    query = "__wb_post_data=" + base64.b64encode(body).decode() if body else ""
    with suppress(ValueError, RecursionError):
        if content_type.startswith("application/x-www-form-urlencoded"):
            query = unquote_plus(body.decode())
        elif content_type.startswith("application/json"):
            query = ""  # which is what faulty JSON counts as
            query = _flattened(body)
        elif content_type.startswith("text/plain"):
            query = _flattened(body)
    return query[:_MOST_QUERY]


def _flattened(body: bytes) -> str:
    seen: Counter[str] = Counter()
    arguments = {}
    for name, value in _leaves("", json.loads(body)):
        seen[name] += 1
        arguments[name if seen[name] == 1 else f"{name}.{seen[name]}_"] = value
    return urlencode(arguments)


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from _leaves(inner, each)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(name, each)
    elif name:  # spelled as JavaScript would
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        yield name, value if isinstance(value, str) else json.dumps(value)


def _host(scheme: str, authority: str) -> str:
    parts = _AUTHORITY.fullmatch(authority)
    assert parts
    host, port = parts.groups("")
    with suppress(UnicodeError):
        host = host if host.isascii() else host.encode("idna").decode()
    backwards = ",".join(reversed(_escaped(host).strip(".").split(".")))
    return f"{backwards})" if port in ("", _DEFAULT_PORTS.get(scheme)) else f"{backwards}:{port})"


def _escaped(text: str) -> str:
    """In lower case, and escaped once however often it was before."""
    data = text.encode(errors="replace")
    while (plainer := unquote_to_bytes(data)) != data:
        data = plainer
    return quote(data, _UNESCAPED).lower()


def _plain(path: str) -> str:
    names: list[str] = []
    for name in path.split("/")[1:]:
        if name == ".." and names:
            names.pop()
        elif name != ".":
            names.append(name)
    return re.sub("//+", "/", "/" + "/".join(names))


def _without(sessions: list[re.Pattern[str]], text: str) -> str:
    for session in sessions:
        text = session.sub(r"\1\2", text)
    return text
