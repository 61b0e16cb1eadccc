"""A name as a catalog files it."""

from typing import NamedTuple

from engine.metadata.names.parts import GENERATION, is_spanish_surname


class Heading(NamedTuple):
    family: str  # all of a name that cannot be parted
    given: str = ""
    generation: str = ""


def heading_parts(name: str) -> Heading:
    """From either order. Degrees and honorifics are no part of a heading."""
    import nameparser  # slow to load, and only records need it

    parsed = nameparser.parse(name)
    given, family = f"{parsed.given} {parsed.middle}".split(), parsed.family
    if not (given and family):
        return Heading(name)
    if len(given) > 1 and is_spanish_surname(given[-1]) and not name.startswith(f"{family},"):
        family = f"{given.pop()} {family}"
    generation = GENERATION.search(parsed.suffix)
    return Heading(family, " ".join(given), generation[0] if generation else "")


def inverted(name: str) -> str:
    """As "Family, Given, Suffix"."""
    return ", ".join(filter(None, heading_parts(name)))
