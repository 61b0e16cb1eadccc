"""Invented reports, written straight as PDF so that the shape of the page tree can be chosen."""

import random
import textwrap
import zlib
from collections.abc import Sequence
from functools import cache

_WORDS = """the survey crews measured depth of channel at each station in basin and their readings show that lower
reaches have filled with silt faster than was expected this study describes methods used for harbor"""
_FONTS = "/F1<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>/F2<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>"
_KIDS_OF_A_NODE = 10
_LINES_OF_A_COLUMN = 48


@cache
def specimens() -> dict[str, bytes]:
    shapes = ((pages, columns) for pages in (2, 6, 12, 40) for columns in (1, 2))
    return {f"report-{pages}-{columns}.pdf": pdf_of(_report(pages, columns), pages) for pages, columns in shapes}


def web_pages(seed: int) -> dict[str, bytes]:
    """Eight pages of growing length, each of which links to one of the reports."""
    chooser, pages = random.Random(seed), {}
    menu = "".join(f'<li><a href="page-{number}.html">Topic {number}</a></li>' for number in range(60))
    for number, report in enumerate(specimens(), 1):
        text = "".join(f"<p>{' '.join(chooser.choices(_WORDS.split(), k=60))}.</p>" for _ in range(3 * number))
        main = f'<main><h1>Station {number}</h1>{text}<p><a href="{report}">Survey report</a></p></main>'
        page = f"<!doctype html><title>Station {number}</title><nav><ul>{menu}</ul></nav>{main}"
        pages[f"page-{number}.html"] = page.encode()
    return pages


def long_report(pages: int, *, nested: bool) -> bytes:
    return pdf_of(_report(pages, 1), _KIDS_OF_A_NODE if nested else pages)


def _report(pages: int, columns: int) -> list[str]:
    cover = [
        shown_at("HSB-TR-2021-04", 72, 720, 12),
        shown_at("Silt in the Lower Basin", 72, 560, 24, bold=True),
        shown_at("By Maria T. Okafor and Daniel Reyes", 72, 500, 13),
        shown_at("March 2021", 72, 460, 13),
        shown_at("U.S. Department of Commerce", 72, 90, 13),
    ]
    return ["".join(cover), *(_page(number, columns) for number in range(2, pages + 1))]


def _page(number: int, columns: int) -> str:
    text = " ".join(random.Random(number).choices(_WORDS.split(), k=1000))
    shown = [shown_at(f"Station {number}", 72, 720, 14, bold=True), shown_at(str(number), 300, 40, 10)]
    for index, line in enumerate(textwrap.wrap(text, 96 // columns)[: columns * _LINES_OF_A_COLUMN]):
        column, row = divmod(index, _LINES_OF_A_COLUMN)
        shown.append(shown_at(line, 72 + 245 * column, 695 - 13 * row, 11))
    return "".join(shown)


def shown_at(text: str, x: int, y: int, size: int, *, bold: bool = False) -> str:
    return f"BT /F{1 + bold} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf_of(contents: Sequence[str], most_kids: int) -> bytes:
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]

    def add(body: bytes) -> int:
        objects.append(body)
        return len(objects)

    def add_page(content: str, parent: int) -> int:
        packed = zlib.compress(content.encode())
        stream = add(b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(packed), packed))
        entries = f"/MediaBox[0 0 612 792]/Resources<</Font<<{_FONTS}>>>>/Contents {stream} 0 R"
        return add(f"<</Type/Page/Parent {parent} 0 R{entries}>>".encode())

    def fill(node: int, pages: Sequence[str], parent: str) -> int:
        if len(pages) <= most_kids:
            kids = [add_page(content, node) for content in pages]
        else:
            share = -(-len(pages) // most_kids)
            parts = (pages[start : start + share] for start in range(0, len(pages), share))
            kids = [fill(add(b""), part, f"/Parent {node} 0 R") for part in parts]
        references = " ".join(f"{kid} 0 R" for kid in kids)
        objects[node - 1] = f"<</Type/Pages{parent}/Count {len(pages)}/Kids[{references}]>>".encode()
        return node

    fill(2, contents, "")
    return serialised(objects)


def serialised(objects: list[bytes]) -> bytes:
    data, table = bytearray(b"%PDF-1.4\n"), [b"0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(table), len(data))
    return bytes(data) + b"xref\n0 %d\n" % len(table) + b"".join(table) + trailer
