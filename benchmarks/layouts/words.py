"""Invented names, phrases and sentences."""

from random import Random


def _listed(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


_GIVEN = _listed("""Amara, Björn, Chloé, Dmitri, Esther M., François, Grace, Hiroshi, Inés, Jean-Luc, Kwame, Leila,
    Mei-Ling, Nuño, Olivia R., Priya, Quentin, Renée, Samuel T., Tomás, Ursula, Wei, Ximena, Yusuf, Zoë, Mary Ann""")
_FAMILIES = _listed("""Abernathy, Bergström, Castañeda, de la Fuente, Eze, Fairweather, Gündoğan, Haverkamp, Iwasaki,
    Jovanovic, Kowalczyk, Lefèvre, McAllister, Nakagawa, O'Rourke, Papadakis, Quiroga, Ramaswamy, Schröder, Thibodeau,
    Umarov, van der Molen, von Arnim, Whitlock-Reyes, Xu, Yamashiro, Zielinski, Li, Ng, Oyelaran, Dvořák, Brandvold,
    Achterberg, Cardoso, Delacroix, Engelhardt, Farouk, Galloway, Holmqvist, Ishikawa, Kapoor, Lindgren, Mbeki""")
_NOUNS = _listed("""aquifer, sediment, turbine, canopy, sensor, estimate, gradient, reservoir, network, sample, alloy,
    plume, glacier, survey, orbit, membrane, harvest, signal, lattice, wetland, catalyst, boundary, forecast, cohort,
    fracture, nozzle, habitat, spectrum, pavement, vaccine, drought, filter, channel, kernel, antenna, isotope, runoff,
    threshold, coating, migration, payload, residue, shoreline, voltage, watershed, exposure, inventory, diffusion""")
_ADJECTIVES = _listed("""seasonal, coastal, sparse, thermal, adaptive, shallow, nonlinear, regional, porous, transient,
    robust, urban, acoustic, stochastic, buried, laminar, rural, magnetic, annual, brittle, saline, remote, uniform,
    alpine, optical, turbulent, chronic, elastic, downstream, synthetic, marginal, residual""")
_VERBS = _listed("""controls, follows, exceeds, delays, reflects, limits, precedes, weakens, explains, predicts, masks,
    amplifies, resembles, constrains, offsets, determines, disturbs, supports, reduces, shifts""")
_LINKS = _listed("of, in, under, near, across, within, for, during, without, beyond")
_OPENINGS = _listed("""The, The, The, Each, This, In practice the, We find that the, However the, As expected the,
    Our results suggest that the, It follows that the, No, Even the, Where it was measured the""")
_PLACES = _listed("Port Ellery, Northmoor, Santa Brígida, Kestrel Bay, Vallstad, East Harrow, Montclaire")
_COUNTRIES = _listed("USA, Canada, Sweden, Spain, Japan, Australia")


def person(chooser: Random) -> tuple[str, str]:
    return chooser.choice(_GIVEN), chooser.choice(_FAMILIES)


def noun(chooser: Random) -> str:
    return chooser.choice(_NOUNS)


def term(chooser: Random) -> str:
    return f"{chooser.choice(_ADJECTIVES)} {noun(chooser)}"


def phrase(chooser: Random, terms: int) -> str:
    return term(chooser) + "".join(f" {chooser.choice(_LINKS)} the {term(chooser)}" for _ in range(terms - 1))


def titled(text: str) -> str:
    return " ".join(word if word in (*_LINKS, "the", "and") else word.capitalize() for word in text.split())


def clause(chooser: Random) -> str:
    return f"{phrase(chooser, chooser.randint(1, 2))} {chooser.choice(_VERBS)} the {phrase(chooser, 2)}"


def statement(chooser: Random) -> str:
    """A sentence without its stop."""
    return f"{chooser.choice(_OPENINGS)} {clause(chooser)}"


def sentences(chooser: Random, count: int) -> str:
    return " ".join(f"{statement(chooser)}." for _ in range(count))


def address(chooser: Random) -> dict[str, str]:
    city, field = chooser.choice(_PLACES), titled(term(chooser))
    bodies = f"Department of {field} Science, University of {city}", f"{city} {field} Laboratory"
    return {"body": chooser.choice(bodies), "city": city, "country": chooser.choice(_COUNTRIES)}
