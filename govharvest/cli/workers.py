"""`worker`."""

from typing import Annotated

import typer

from govharvest.cli.printing import note

Scheduler = Annotated[str, typer.Argument(metavar="SCHEDULER", help="Such as tls://dask.library.example:8786.")]
Threads = Annotated[int, typer.Option(min=0, metavar="N", help="Files at a time. 0 is one for each core.")]
Host = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Where to listen. By default, on the way to the scheduler.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")]
Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="For messages. No two workers may share one.")]


def register(app: typer.Typer) -> None:
    app.command()(worker)


def worker(scheduler: Scheduler, threads: Threads = 0, host: Host = None, port: Port = 0, name: Name = None) -> None:
    """Read and assess for the runs that use a Dask scheduler, until stopped."""
    from govharvest.pipeline.cluster.serving import Post, serve
    from govharvest.pipeline.working import cores

    serve(Post(scheduler, threads or cores(), host, port, name), note)
