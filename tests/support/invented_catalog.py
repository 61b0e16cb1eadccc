"""A made-up catalog that is just large enough to learn a reference from."""

from itertools import product
from random import Random

_OPENINGS = ("Effects of", "Survey of", "Guide to", "Trends in", "Mapping", "Repair of", "Costs of", "Notes on")
_THINGS = ("harbor silt", "tidal marshes", "ZORP buoys", "ferry wakes", "eelgrass beds", "rock jetties", "sea fog")
_PLACES = ("Quill Harbor", "Mossy Sound", "Port Vesper", "Tamber Bay", "Orrin Inlet", "Cape Dunnock")
_ENDINGS = ("", " during storms", " after dredging")
_GIVEN = ("Odile", "Bram", "Ysolde", "Corin", "Thessaly", "Anselm", "Petra", "Ivo")
_FAMILY = ("Quillon", "Marsk", "Dunleavy", "Oyelaran", "Vantongeren", "Pell", "Ashgrove", "Tolliver")
_UNITS = ("Office", "Bureau", "Division", "Laboratory", "Commission")


def invented_catalog(count=700):
    """In mnemonic form."""
    random = Random(1)
    titles = [f"{a} {b} in {c}{d}" for a, b, c, d in product(_OPENINGS, _THINGS, _PLACES, _ENDINGS)]
    records = []
    for number, title in enumerate(random.sample(titles, count), 1):
        body = f"{random.choice(_PLACES)} {random.choice(_UNITS)}"
        fields = [
            "=LDR  00000nam a2200000 i 4500",
            f"=001  {number:09}",
            f"=088  \\\\$aHSB-{random.choice('ABCDEFGHJKLM')}R-{number}",
            f"=100  1\\$a{random.choice(_FAMILY)}, {random.choice(_GIVEN)},$eauthor.",
            f"=245  10$a{title}.",
            f"=264  \\1$a{random.choice(_PLACES)}, Me. :$b{body},$c{1950 + number % 70}.",
        ]
        records.append("\n".join(fields) + "\n")
    return "\n".join(records)
