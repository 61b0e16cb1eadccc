"""The pages of a bag that are ours: the one that lists its files, and the stand-in for a page that failed."""

from collections.abc import Iterator
from html import escape

from crawler.offline.banner import GUARD, outside_link
from govharvest.pipeline.packaging.contents import REQUISITE, WITHDRAWN, Member
from govharvest.pipeline.packaging.jobs import START_PAGE
from govharvest.reports.bags.bagit import PAYLOAD
from govharvest.reports.values import Json

SOURCES, MARC, MARCXML = "metadata/sources.json", "metadata/record.mrc", "metadata/record.xml"
_ROLES = {
    "head": "Main file",
    "part": "Part",
    "format": "Another format",
    "copy": "Copy",
    WITHDRAWN: "Part, no longer online",
}
_STYLE = (
    "body{font:16px/1.5 sans-serif;max-width:70em;margin:2em auto;padding:0 1em;color:#1b1b1b}"
    "table{border-collapse:collapse;width:100%}td,th{text-align:left;vertical-align:top;padding:.3em .6em;"
    "border-bottom:1px solid #ccc}li,.address{overflow-wrap:anywhere}time,.role{white-space:nowrap}"
)


def start_page(described: Json) -> bytes:
    return _page(described["title"] or described["id"], "\n".join(_sections(described)))


def stand_in(member: Member) -> bytes:
    """Links to the page still lead somewhere, and not unawares to an original that could load from the web."""
    return _page(
        "This page has no browsing copy",
        f"<p>None could be made of {_address(member.fetched.url)}: {escape(member.problem or '')}.</p>"
        f'<p>Its <a href="../{member.original}">original</a> may run scripts and load from the live web. '
        f'<a href="../{START_PAGE}" target="_top">About this copy</a></p>',
    )


def _sections(described: Json) -> Iterator[str]:
    agency = f" of {escape(described['agency'])}" if described["agency"] else ""
    yield f"<p>A harvested copy of a publication{agency}. Its id is {described['id']}.</p>"
    if described["change"] == "vanished":
        yield "<p>It has since vanished from its address.</p>"
    if described["landing_page"]:
        yield f"<p>It was offered at {_address(described['landing_page'])}.</p>"
    if described["incomplete"]:
        yield "<h2>This copy is incomplete</h2><ul>"
        yield from (f"<li>{escape(each)}</li>" for each in described["incomplete"])
        yield "</ul>"
    yield "<h2>Contents</h2><table><tr><th>File</th><th>Role</th><th>Source</th><th>Harvested</th></tr>"
    yield from (_row(each) for each in described["files"] if each["role"] != REQUISITE)
    yield "</table><h2>About the files</h2>"
    yield (
        f'<p>The catalog record is in <a href="{MARC}">MARC 21</a> and <a href="{MARCXML}">MARCXML</a>. '
        f'The <a href="{SOURCES}">list of sources</a> has every address, date and checksum. The folder '
        "<code>originals</code> holds the files as they came; a web page there may load from the live web.</p>"
    )
    if lacking := described["missing_requisites"]:
        yield "<details><summary>Files that its pages load and this copy lacks</summary><ul>"
        yield from (f"<li>{escape(each['url'])}: {escape(each['reason'])}</li>" for each in lacking)
        yield "</ul></details>"


def _row(file: Json) -> str:
    path = (file["browsing_copy"] or file["path"]).removeprefix(f"{PAYLOAD}/")
    name = escape(file["label"] or file["page_title"] or path.rpartition("/")[2])
    opens = f"{name} (only as {path})" if file["problem"] else f'<a href="{path}">{name}</a>'
    return (
        f"<tr><td>{opens}</td><td class=role>{escape(_ROLES.get(file['role']) or file['role'])}</td>"
        f'<td class="address">{_address(file["url"])}</td><td><time>{file["captured_at"][:10]}</time></td></tr>'
    )


def _address(url: str) -> str:
    return escape(url) if url.startswith("file:") else outside_link(url, url)


def _page(title: str, body: str) -> bytes:
    return (
        f'<!doctype html>\n<html lang="en"><head>{GUARD}<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><main><h1>{escape(title)}</h1>\n{body}\n</main></body></html>\n"
    ).encode(errors="replace")
