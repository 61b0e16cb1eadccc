"""The pages' templates, which may also use those of the reports."""

from typing import Any
from urllib.parse import urlencode

from crawler.urls import is_web
from govharvest.pipeline.names import short_name
from govharvest.reports.templating import environment


def address(path: str, **query: Any) -> str:
    """Empty values are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "", (), [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


templates = environment("govharvest.review")
templates.globals["address"] = address
templates.tests["web_address"] = is_web
templates.filters["short_name"] = short_name
