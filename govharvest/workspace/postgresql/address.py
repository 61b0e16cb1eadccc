"""The URL of a database, read as PostgreSQL's own programs read it."""

import re
from dataclasses import dataclass, field

import psycopg
from psycopg.conninfo import conninfo_to_dict

from govharvest.errors import BadInput

_SCHEME = re.compile(r"postgres(ql)?(\+psycopg)?://", re.IGNORECASE)
_REFUSAL = (
    "The database's URL must look like postgresql://USER:PASSWORD@HOST:5432/NAME, "
    "with any @, /, ? or % in the password written as %40, %2F, %3F or %25."
)


@dataclass(frozen=True)
class Address:
    parameters: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        """The URL is never repeated, nor is the driver's complaint, which quotes it."""
        if not (scheme := _SCHEME.match(url)) or not url.isprintable():
            raise BadInput(_REFUSAL)
        try:
            given = conninfo_to_dict(f"postgresql://{url[scheme.end() :]}")
        except (psycopg.Error, UnicodeError):
            raise BadInput(_REFUSAL) from None
        parameters = {name: str(value) for name, value in given.items()}
        host, port, name = (parameters.get(each, "") for each in ("host", "port", "dbname"))
        before_the_query = url.partition("?")[0]
        # Then they would hold a part of the password.
        if before_the_query.count("@") > 1 or "@" in host + name or not re.fullmatch("[0-9,]*", port):
            raise BadInput(_REFUSAL)
        return cls(parameters)

    def __str__(self) -> str:
        name, host, port = map(self.parameters.get, ("dbname", "host", "port"))
        place = f" at {host}{f':{port}' if port else ''}" if host else ""
        return f'the PostgreSQL database "{name}"{place}' if name else f"the PostgreSQL database{place}"
