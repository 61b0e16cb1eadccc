"""A document's images in clusters of like colour, so that ten crops of one picture do not count ten times."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.reading.visuals.model import Placement

_PAPER = "#ffffff"
_ALIKE = 0.9  # the cosine from which an image joins a cluster
_MOST_CLUSTERS = 100


@dataclass(frozen=True, slots=True)
class Palette:
    colours: dict[str, float]  # the mean histogram of the cluster's images
    area: float  # of its largest image, in square points


def palettes_of(images: Sequence[Placement]) -> tuple[Palette, ...]:
    # The order depends on the images alone, so that moving one to another page changes nothing.
    ranked = sorted(images, key=lambda each: (-round(each.width * each.height), each.raster.digest))
    distinct: dict[str, Placement] = {}
    for each in ranked:
        distinct.setdefault(each.raster.digest, each)
    histograms = [_without_paper(each.raster.colours) for each in distinct.values()]
    names = sorted({name for histogram in histograms for name in histogram})
    shares = np.array([[histogram.get(name, 0.0) for name in names] for histogram in histograms])
    areas = [each.width * each.height for each in distinct.values()]
    return tuple(
        Palette(_named(names, shares[members].mean(axis=0)), round(areas[members[0]], 1))
        for members in (_clusters(shares) if histograms else ())
    )


def colours_of(images: Sequence[Placement]) -> dict[str, int]:
    """About how many pixels have each colour. An image that is shown many times counts once."""
    pixels: Counter[str] = Counter()
    for raster in {each.raster.digest: each.raster for each in images}.values():
        pixels.update({name: round(share * raster.width * raster.height) for name, share in raster.colours.items()})
    return dict((+pixels).most_common())


def _without_paper(colours: dict[str, float]) -> dict[str, float]:
    """Or every chart would be like every other."""
    ink = {name: share for name, share in colours.items() if name != _PAPER} or colours
    total = sum(ink.values())
    return {name: share / total for name, share in ink.items()}


def _clusters(shares: np.ndarray) -> list[list[int]]:
    """Each image joins the cluster whose first image it is most like, or else begins one."""
    directions = shares / np.linalg.norm(shares, axis=1, keepdims=True)
    clusters = [[0]]
    for index in range(1, len(shares)):
        cosines = directions[[members[0] for members in clusters]] @ directions[index]
        if cosines.max() >= _ALIKE or len(clusters) == _MOST_CLUSTERS:
            clusters[cosines.argmax()].append(index)
        else:
            clusters.append([index])
    return clusters


def _named(names: list[str], shares: np.ndarray) -> dict[str, float]:
    return {name: rounded for name, share in zip(names, shares.tolist(), strict=True) if (rounded := round(share, 3))}
