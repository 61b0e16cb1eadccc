"""The texts that a reference is built from: a bounded sample, the same whatever order they come in."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable

MOST_OF_A_KIND = 30_000
_MOST_CHARACTERS = 1500
_DIGIT = re.compile(r"\d")

Sample = dict[str, list[str]]


def draw_sample(examples: Iterable[tuple[str, str]], most: int = MOST_OF_A_KIND) -> Sample:
    """Texts that differ only in their digits count once, or one long series would outweigh all the others."""

    def limit(kind: str) -> int:
        return most // 10 if kind == "prose" else most  # its texts are ten times as long

    kept: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for kind, whole in examples:
        if text := " ".join(whole[:_MOST_CHARACTERS].split()):
            texts, key = kept[kind], zlib.crc32(_DIGIT.sub("9", text.lower()).encode())
            texts[key] = max(texts.get(key, text), text)  # of two spellings, the one with fewer capitals
            if len(texts) > 2 * limit(kind):
                kept[kind] = _lowest(texts, limit(kind))
    return {kind: list(_lowest(kept[kind], limit(kind)).values()) for kind in sorted(kept)}


def _lowest(texts: dict[int, str], most: int) -> dict[int, str]:
    return {key: texts[key] for key in sorted(texts)[:most]}
