"""`backup`, `restore` and `move`."""

import typer


def register(app: typer.Typer) -> None:
    pass
