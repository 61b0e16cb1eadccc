"""Sound files of each kind to be mutated, most of them from the manual, and what they are then used on."""

import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import tomlkit

from tests.catalog_match.marc_fixtures import record
from tests.support.commands import AGENCY
from tests.support.sites import page

SITE = "https://library.example"
TITLE = "The cost of silt"


def examples(manual, language="toml"):
    text = (Path(__file__).parents[2] / "docs" / manual).read_text("utf-8")
    return [each.encode() for each in re.findall(rf"(?s)```{language}\n(.*?)```", text)]


def shipped(package, *names):
    return [(files(package) / name).read_bytes() for name in names]


def settings(*, only=None):
    """Every setting of the template, with the value that is shown for it; or `only` those of some sections."""
    (template,) = shipped("govharvest.workspace", "govharvest.toml")
    shown = re.findall(r"(?m)^(?:# )?(\[[\w.\[\]-]+\]|\w+ = .*)", template.decode())
    sections = tomllib.loads("\n".join(shown))
    sections["agency"][0] |= {"name": AGENCY, "paths": ["/pubs/"], "exclude": ["*.zip$"]}
    sections["records"] = {"organization_code": "XxU", "id_field": "935$b", "local_fields": ["=949  \\1$aGOVDOC"]}
    sections["catalogs"] = {"cgp": "cgp.sqlite"}
    sections["scope"] = {"rules": ["scope.toml"]}
    sections["grouping"] = {"rules": ["grouping.toml"]}
    del sections["reading"]["tesseract"], sections["crawl"]["browser"]  # no mutated name of a program is ever run
    return tomlkit.dumps({name: sections[name] for name in only or sections}).encode()


RECORDS = (
    record(
        "7",
        f"{TITLE} :$ba primer /$cby Ada Quill.",
        *("020   $a9780306406157", "035   $a(OCoLC)1234", "041 0 $aeng$aspa", "074   $a0612-A", "086 0 $aI 19.2:SI 3"),
        *("088   $aHSB-TR-2021-04", "100 1 $aQuill, Ada,$d1950-$eauthor.", "250   $a2nd ed.", "264  4$c©2021"),
        *("300   $aiv, 31 pages ;$c28 cm", "490 1 $aMarsh paper ;$v7", "650  0$aDredging$xCosts."),
        *("776 08$iOnline version:$w(OCoLC)99", "830  0$aMarsh paper ;$v7."),
        form=" ",
    ),
    record("8", "Guía de marismas,$nvol. 2", "035   $a(OCoLC)99", f"856 40$u{SITE}/guia.pdf", language="spa"),
)
DELETIONS = b"System Number,OCLC Number\r\n000000008,99\r\n000000009,\r\n"


def _warc_record(kind, path, block, fields=""):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {SITE}:443{path}\r\nWARC-Date: 2019-03-02T10:00:00Z\r\n"
    return f"{head}{fields}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def _response(path, head, body=b"", kind="response", fields=""):
    return _warc_record(kind, path, f"HTTP/1.1 {head}\r\n\r\n".encode() + body, fields)


_HOME = page("Home", links={"tides.txt": "Tide tables"}).encode()
_DIGEST = "WARC-Payload-Digest: sha1:TIDES\r\n"
WARC = b"".join(
    [
        _warc_record("warcinfo", "/", b"software: harbor 1\r\n"),
        _response("/", f"200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(_HOME)}", _HOME),
        _response("/tides.txt", "200 OK\r\nTransfer-Encoding: chunked", b"5\r\ntides\r\n0\r\n\r\n", fields=_DIGEST),
        _response("/old", "301 Moved\r\nLocation: /\r\nLast-Modified: Sat, 02 Mar 2019 10:00:00 GMT"),
        _response("/again.txt", "200 OK", kind="revisit", fields=_DIGEST),
        _warc_record("resource", "/notes.txt", b"Notes on silt", "Content-Type: text/plain\r\n"),
    ]
)

PAGED_RECIPES = f"""
[[recipe]]
name = "by offset"
kind = "json"
url = "{SITE}/api"
items = "data.results"
link_template = "{SITE}/files/{{id}}.pdf"
body = {{ query = {{ text = "silt", size = 20 }} }}
offset_field = "query.from"
start = 0
max_pages = 5

[[recipe]]
name = "by form"
kind = "form"
url = "{SITE}/search"
method = "post"
encoding = "windows-1252"
fields = {{ type = [["a", "b"]], year = {{ from = 2020, to = 2024, step = 2 }} }}
offset_field = "from"
step = 10
""".encode()
_ITEMS = [{"id": 7, "title": TITLE, "files": [{"url": "/silt.pdf"}]}]
ANSWERS = (
    b"<form action=/search><input name=query><select name=type><option>map</select></form><a href=/a.pdf>Silt</a>",
    json.dumps({"data": {"results": _ITEMS}, "links": {"next": "?page=2"}}).encode(),
    b'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><header/></record>'
    b"<resumptionToken>2</resumptionToken></ListRecords></OAI-PMH>",
)
