"""Child processes that start in a moment: the suite starts hundreds, and each would import for a second or two."""

import multiprocessing
from multiprocessing import get_context
from unittest import mock


def quick_context(method="spawn"):
    """Its children do not see later changes to the environment: a test of those must start the real command."""
    if method != "spawn" or "forkserver" not in multiprocessing.get_all_start_methods():
        return get_context(method)
    context = get_context("forkserver")
    context.set_forkserver_preload(["tests.support.preloaded"])
    return context


def quick_children():
    return mock.patch("multiprocessing.get_context", quick_context)
