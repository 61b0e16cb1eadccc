"""Parsing TOML within limits that `tomllib` lacks."""

import re
import sys
import tomllib
from typing import Any

MOST_DOTS = 30  # in one key; tomllib's time and memory grow with their square
_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?m)(?:^|[\[{{,])(?:[ \t]*+{_PART}[ \t]*+\.){{{MOST_DOTS + 1}}}")


class BeyondLimits(ValueError):
    """The message is a clause."""


def parse_toml(text: str) -> dict[str, Any]:
    """Raises BeyondLimits, or tomllib.TOMLDecodeError."""
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise BeyondLimits(f"a key in line {line} has more dots than the limit of {MOST_DOTS}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise BeyondLimits(f"a number has more digits than the limit of {sys.get_int_max_str_digits():,}") from None
    except RecursionError:
        raise BeyondLimits("its brackets are nested too deeply") from None
