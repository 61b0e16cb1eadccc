"""Templates in which every value is escaped, and their filters."""

from datetime import datetime

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from govharvest import __version__
from govharvest.reports.plurals import counted


def environment(*packages: str) -> Environment:
    """With the templates of these packages, and then those of the reports."""
    made = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (*packages, "govharvest.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals["version"] = __version__
    made.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "moment": _moment, "counted": counted}
    return made


def _moment(time: datetime | str) -> str:
    return f"{datetime.fromisoformat(time) if isinstance(time, str) else time:%Y-%m-%d %H:%M} UTC"
