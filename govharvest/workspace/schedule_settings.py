"""The sections of the settings that `due` reads: [schedule], [[catalog_source]] and [digest]."""

import re
from dataclasses import dataclass

from govharvest.workspace.hours import parse_windows, parse_zone
from govharvest.workspace.intervals import parse_interval, parse_length
from govharvest.workspace.setting_values import at_least, checked_by, one_of

NONE = "none"
MAIL, WEBHOOK = "mail", "webhook"
_BATCH_FORMATS = ("marc", "marcxml", "mrk", "jsonl", "csv", "xlsx", "gpo", "gpo-xlsx")
_SETTINGS_OF_A_KIND = {"gpo": (), "oai": ("prefix", "set"), "sru": ("query", "schema"), "load": ()}
_MAIL_ADDRESS = r"[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[A-Za-z0-9.-]+"


@dataclass(frozen=True)
class Schedule:
    every: str = checked_by(parse_interval, "never")
    hours: tuple[str, ...] = checked_by(parse_windows, ())
    time_zone: str = checked_by(parse_zone, "")
    max_pages: int = 0
    max_hours: float = 0.0
    budget_per: str = checked_by(parse_length, "1 day")
    parallel: int = at_least(1, 2)
    turn_hours: float = 6.0
    retry_after: str = checked_by(parse_length, "15 minutes")
    overdue_after: str = checked_by(parse_length, "1 day")
    fall_percent: float = 50.0
    rules_every: str = checked_by(parse_interval, "1 day")
    folder: str = "outbox"
    report: str = one_of("html", "xlsx", NONE)
    batch: str = one_of("accepted", "candidates", NONE)
    batch_format: str = one_of(*_BATCH_FORMATS)
    batch_every: str = checked_by(parse_length, "1 hour")

    def __post_init__(self) -> None:
        if self.fall_percent > 100:
            raise ValueError("fall_percent in [schedule] must be from 0 to 100")


@dataclass(frozen=True)
class CatalogSource:
    kind: str = one_of(*_SETTINGS_OF_A_KIND, default="")
    url: str = ""
    catalog: str = ""
    every: str = checked_by(parse_interval, "")
    replace: bool = False
    prefix: str = ""
    set: str = ""
    query: str = ""
    schema: str = ""

    def check(self, place: str) -> None:
        if not self.kind:
            raise ValueError(f"{place} needs a kind: one of {', '.join(_SETTINGS_OF_A_KIND)}")
        if not self.url and self.kind != "gpo":
            raise ValueError(f"{place} needs a url")
        if not self.query and self.kind == "sru":
            raise ValueError(f"{place} needs a query")
        for kind, names in _SETTINGS_OF_A_KIND.items():
            if kind != self.kind and (name := next((each for each in names if getattr(self, each)), None)):
                raise ValueError(f'{name} in {place} is only for the kind "{kind}"')


def _check_addresses(given: str | tuple[str, ...]) -> None:
    for address in filter(None, [given] if isinstance(given, str) else given):
        if not re.fullmatch(_MAIL_ADDRESS, address):
            raise ValueError(f'"{address[:80]}" is not one plain mail address, such as "docs@library.example"')


def _check_variable(given: str) -> None:
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", given):  # it is not shown, since it may be the secret itself
        raise ValueError('it must be the name of an environment variable, such as "GOVHARVEST_SECRET"')


def check_webhook(given: str) -> None:
    if given and not re.fullmatch(r"(?ia)https?://[^\s/?#@]+([/?][!-~]*)?", given):
        raise ValueError("it must be an address that begins with https:// or http://, with no user name in it")


@dataclass(frozen=True)
class Digest:
    to: tuple[str, ...] = checked_by(_check_addresses, ())
    sender: str = checked_by(_check_addresses, "")
    smtp_host: str = "localhost"
    smtp_port: int = 0
    smtp_security: str = one_of("starttls", "tls", NONE)
    smtp_user: str = ""
    smtp_password_env: str = checked_by(_check_variable, "")
    smtp_password_file: str = ""
    webhook: str = checked_by(check_webhook, "")
    webhook_env: str = checked_by(_check_variable, "")
    ca_file: str = ""
    seconds: float = at_least(1, 30.0)
    every: str = checked_by(lambda given: given and parse_length(given), "")

    def __post_init__(self) -> None:
        passwords = bool(self.smtp_password_env) + bool(self.smtp_password_file)
        if passwords != bool(self.smtp_user):
            raise ValueError("in [digest], smtp_user goes with one of smtp_password_env and smtp_password_file")
        if self.smtp_user and self.smtp_security == NONE:
            raise ValueError('in [digest], a password is only sent with smtp_security "starttls" or "tls"')
        if self.webhook and self.webhook_env:
            raise ValueError("in [digest], give either webhook or webhook_env")
        if self.smtp_port > 65_535 or self.seconds > 3600:
            raise ValueError("in [digest], smtp_port can be up to 65535, and seconds up to 3600")

    @property
    def channels(self) -> list[str]:
        return [name for name, is_set in ((MAIL, self.to), (WEBHOOK, self.webhook or self.webhook_env)) if is_set]
