"""What is added to a page: the policy that keeps it offline, and the notice that it is a harvested copy."""

from dataclasses import dataclass
from datetime import datetime
from html import escape

MARK = "data-govharvest"

_HERE = "'self' file:"  # browsers differ on whether a local file is its neighbour's 'self'
# The rewriting leaves nothing for this to refuse. It is there for what a later browser makes of an unknown attribute.
_POLICY = (
    f"default-src 'none'; style-src {_HERE} 'unsafe-inline'; img-src {_HERE} data:; font-src {_HERE} data:; "
    f"media-src {_HERE} data:; frame-src {_HERE}; object-src {_HERE}; form-action 'none'; base-uri 'none'"
)
GUARD = (
    f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    '<meta http-equiv="x-dns-prefetch-control" content="off">'
    f'<style>a[{MARK}="outside"]::after{{content:"\\a0\\2197";font-size:.8em}}</style>'
)
# Inline and from scratch, so that the page's own styles neither hide nor change it.
_BOX = (
    "all:initial;display:block;position:relative;z-index:2147483647;grid-column:1/-1;padding:6px 12px;"
    "background:#fff6d6;color:#1b1b1b;border-bottom:2px solid #8a6d00;font:14px/1.4 sans-serif;overflow-wrap:anywhere"
)
_LINK = "all:revert;color:#004a94"


@dataclass(frozen=True, slots=True)
class Banner:
    url: str
    captured_at: datetime
    start_page: str  # its relative path

    def markup(self, leads_on_to: str | None = None) -> str:
        source = escape(self.url) if self.url.startswith("file:") else outside_link(self.url, self.url, _LINK)
        onward = f" It led on to {outside_link(leads_on_to, leads_on_to, _LINK)}." if leads_on_to else ""
        return (
            f'<div {MARK}="banner" role="note" lang="en" dir="ltr" style="{_BOX}">'
            f"Harvested copy of {source}, made on {self.captured_at:%Y-%m-%d at %H:%M} UTC.{onward} "
            "Scripts are off, and links marked \u2197 lead to the live web. "
            f'<a href="{escape(self.start_page)}" target="_top" style="{_LINK}">About this copy</a></div>'
        )


def outside_link(url: str, text: str, style: str = "") -> str:
    styled = f' style="{style}"' if style else ""
    return (
        f'<a href="{escape(url)}" {MARK}="outside" rel="external noreferrer" target="_top"{styled}>{escape(text)}</a>'
    )
