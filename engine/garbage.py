"""Tuning the garbage collector for a process of ours."""

import gc


def collect_less_often() -> None:
    """At Python's own rate, searching the libraries as they are imported takes about a fifth of a short command."""
    gc.set_threshold(20_000)
