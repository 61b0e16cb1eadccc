"""The templates, in which every value is escaped, and their filters."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from crawler.urls import is_web
from govharvest import __version__


def address(path: str, **query: Any) -> str:
    """Empty values are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "", (), [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _moment(time: datetime | str) -> str:
    return f"{datetime.fromisoformat(time) if isinstance(time, str) else time:%Y-%m-%d %H:%M} UTC"


def _counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


templates = Environment(
    loader=PackageLoader("govharvest.review"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {"address": address, "version": __version__}
templates.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "moment": _moment, "counted": _counted}
templates.tests["web_address"] = is_web
