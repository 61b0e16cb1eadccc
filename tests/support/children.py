"""Child processes that start in a moment: the suite starts hundreds, and each would import for a second or two."""

import multiprocessing
import operator
from contextlib import contextmanager
from multiprocessing import get_context
from unittest import mock

import pebble

from engine.metadata.resources import Resources, load_resources
from scope_rules.loading import load_rules
from scope_rules.ruleset import RuleSet
from tests.support.statements import compiled_once

POOL_NAP = 0.02  # a pool naps several times as it stops, by default for 0.1 s


def quick_context(method="spawn"):
    """Its children do not see later changes to the environment: a test of those must start the real command."""
    if method != "spawn" or "forkserver" not in multiprocessing.get_all_start_methods():
        return get_context(method)
    context = get_context("forkserver")
    context.set_forkserver_preload(["tests.support.preloaded"])
    return context


def _reduced(resources):
    """The fork server has the shipped ones already, which spares sending megabytes to every worker."""
    parts = tuple(vars(resources).values())
    is_shipped = all(map(operator.is_, parts, vars(load_resources()).values()))
    return (load_resources, ()) if is_shipped else (Resources, parts)


def _reduced_rules(rules, protocol):
    return (load_rules, ()) if rules is load_rules() else object.__reduce_ex__(rules, protocol)


@contextmanager
def quick_children():
    with (
        mock.patch("multiprocessing.get_context", quick_context),
        mock.patch.object(Resources, "__reduce__", _reduced),
        mock.patch.object(RuleSet, "__reduce_ex__", _reduced_rules),
        mock.patch.object(pebble.CONSTS, "sleep_unit", POOL_NAP),
        compiled_once(),
    ):
        yield
