"""The pairs that are worth comparing. Their number grows with that of the files, not with its square."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from grouping.sketches import bands
from grouping.versions.supersession import SUPERSEDED_BY, SUPERSEDES
from grouping.versions.versions import Version

_RAREST_WORDS = 4
_NEIGHBOURS = 8  # of a file among those that share a key with it, in the order of titles and dates


def candidate_pairs(versions: Sequence[Version]) -> Iterator[tuple[Version, Version]]:
    """Those that share a number, a title, rare words of a title, an address, or a band of their MinHash sketches."""
    ranked = sorted(versions, key=lambda each: (sorted(each.title.words), each.claims.dated, each.sha256, each.key))
    in_titles = Counter(word for each in ranked for word in each.title.words)
    # Keys are held as their hashes, to save memory. A collision costs one needless comparison.
    sharing: dict[int, list[int]] = defaultdict(list)
    for position, version in enumerate(ranked):
        earlier = set()
        for key in {hash(each) for each in _keys(version, in_titles)}:
            earlier.update(sharing[key][-_NEIGHBOURS:])
            sharing[key].append(position)
        yield from ((ranked[each], version) for each in sorted(earlier))


def _keys(version: Version, in_titles: Counter[str]) -> Iterator[Hashable]:
    for number in (*version.numbers, *version.cited(SUPERSEDES), *version.cited(SUPERSEDED_BY)):
        yield "root", number.root
        yield "code", number.code
    if words := version.title.words:
        yield words
        # A word that no other title has can bring none.
        shared = ((in_titles[word], word) for word in version.title.telling_words if in_titles[word] > 1)
        rarest = sorted(shared)[:_RAREST_WORDS]
        yield from ((word,) for count, word in rarest if count <= _NEIGHBOURS)
        yield from combinations((word for count, word in rarest if count > _NEIGHBOURS), 2)
    if version.url:
        yield "address", version.url
    yield from bands(version.sketch)
