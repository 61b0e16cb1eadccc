"""Which of the two bodies on a form is the publisher: the sponsor, unless the report is in the performer's series."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from engine.metadata.values.printed_values import read_publisher, read_report_numbers
from engine.metadata.vocabulary import words

_RUNNER_UP = 0.45
_CONTACT = re.compile(r"^(?:POC|point of contact|attn|Dr\.|Mr\.|Ms\.).*|.*\w@\w.*", re.IGNORECASE | re.MULTILINE)
_MINOR_WORDS = frozenset(("of", "and", "for", "the", "on"))


@dataclass(frozen=True, slots=True)
class Issuer:
    role: str  # "sponsor" or "performer"
    name: str
    address: str
    share: float


def issuers(cells: Mapping[str, list[str]]) -> list[Issuer]:
    """The likelier publisher first."""
    texts = {role: _first_column(cells[role][0]) for role in ("sponsor", "performer") if role in cells}
    names = {role: name for role, text in texts.items() if (name := read_publisher(_CONTACT.sub("", text)))}
    roles = sorted(names, key=lambda role: role != _owner_of_series(cells, names))
    return [
        Issuer(role, names[role], _first_column(cells.get(f"{role}_address", cells[role])[0]), share)
        for role, share in zip(roles, (1, _RUNNER_UP), strict=False)
    ]


def _first_column(text: str) -> str:
    """Two bodies may stand side by side."""
    text = re.sub(r",(?=\d{5})", " ", re.sub(r",(?=[^\W\d]|\d+ )", ", ", text))  # DTIC types no space after a comma
    lines = text.splitlines()
    if sum("\t" in line for line in lines) < 2:
        return text.replace("\t", " ")
    return "\n".join(line.partition("\t")[0] for line in lines)


def _owner_of_series(cells: Mapping[str, list[str]], names: Mapping[str, str]) -> str:
    numbers = [
        (role, number)
        for role in ("sponsor", "performer")
        for number in read_report_numbers("\n".join(cells.get(f"{role}_numbers", ())))
    ]
    if not numbers:
        return "sponsor"
    role, first = numbers[0]
    named = [each for each, name in names.items() if _abbreviates(first, name)]
    return named[0] if len(named) == 1 else role


def _abbreviates(number: str, name: str) -> bool:
    """The number starts with the body's initials, or with an abbreviation that its name has."""
    series = re.match(r"[A-Z]{3,}", number)
    parts = [word for word in words(name) if word not in _MINOR_WORDS]
    return bool(series and (series[0].lower() in parts or series[0].lower() in "".join(word[0] for word in parts)))
