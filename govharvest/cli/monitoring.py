"""`status`, `doctor` and `metrics`."""

import typer


def register(app: typer.Typer) -> None:
    pass
