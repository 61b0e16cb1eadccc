"""A command that a test can signal, in a process that starts in a moment."""

import os
import sys

from tests.support.children import quick_context


def start_quickly(log, *arguments, **environment):
    """Its standard error goes to the file `log`."""
    process = quick_context().Process(target=_run, args=(log, list(map(str, arguments)), environment))
    process.start()
    return process


def _run(log, arguments, environment):
    from govharvest.cli import main

    os.environ.update(environment)
    sys.argv[1:], sys.stderr = arguments, log.open("w", encoding="utf-8")
    main()
