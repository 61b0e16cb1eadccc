"""Every address that a PDF links to or prints, on all its pages, for a crawl to follow."""

import re
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from engine.reading.pdf.links import link_targets

_MOST_PAGES, _MOST_ADDRESSES = 2000, 5000
# PDFium gives a hyphen at the end of a line as one of these two, and joins the lines.
_PRINTED = re.compile(r"""(?:(?:https?|ftp)://|\bwww\.)(?:[^\s<>"“”]|(?<=/)\r\n(?=\S*[/._]\w)){4,2000}""")
_BREAKS = str.maketrans({"\x02": "-", "\ufffe": "-", "\r": "", "\n": ""})


def addresses_in(source: Path | bytes) -> list[str]:
    """Links may be relative. A file that cannot be opened has none."""
    found: dict[str, None] = {}
    try:
        with closing(pdfium.PdfDocument(source)) as pdf:
            for index in range(min(len(pdf), _MOST_PAGES)):
                with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
                    found |= dict.fromkeys([*link_targets(page), *_printed(layer.get_text_range())])
                if len(found) >= _MOST_ADDRESSES:
                    break
    except pdfium.PdfiumError:
        pass
    return [each for each in found if each.isprintable()][:_MOST_ADDRESSES]


def _printed(text: str) -> list[str]:
    if "://" not in text and "www." not in text:
        return []
    addresses = (each.translate(_BREAKS).rstrip(".,;:)]'’") for each in _PRINTED.findall(text))
    return [f"https://{each}" if each.startswith("www.") else each for each in addresses]
