"""Whether an installation has all that its settings need. It contacts only the servers that they name."""

from collections.abc import Iterator
from pathlib import Path

from govharvest.reports.monitoring.doctor import configuration, installation, services
from govharvest.reports.monitoring.doctor.findings import Check, Finding, Patient, findings_of

_OF_THE_INSTALLATION = {
    "python": installation.python,
    "sqlite": installation.sqlite,
    "tesseract": installation.tesseract,
    "extras": installation.extras,
    "browser": installation.browser,
    "worker": installation.worker,
}
_OF_A_WORKSPACE = {
    "agencies": configuration.agencies,
    "rules": configuration.rules,
    "grouping": configuration.grouping,
    "templates": configuration.templates,
    "extractors": configuration.extractors,
    "contact": configuration.contact,
    "sources": configuration.sources,
    "digest": configuration.digest,
    "database": services.database,
    "store": services.store,
    "disk": services.disk,
    "catalogs": services.catalogs,
    "cluster": services.cluster,
    "schedule": services.schedule,
    "outbox": services.outbox,
}


def examine(root: Path | None) -> Iterator[Finding]:
    """Without usable settings, only the installation is checked, by the defaults."""
    patient = Patient(root or Path())
    checks: dict[str, Check] = {**_OF_THE_INSTALLATION}
    if root:
        yield from findings_of("settings", configuration.settings, patient)
        checks |= _OF_A_WORKSPACE if patient.has_settings else {}
    for name, check in checks.items():
        yield from findings_of(name, check, patient)
