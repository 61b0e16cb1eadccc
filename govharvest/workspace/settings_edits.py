"""Changing the settings file. The rest of it, with its comments, stays as it is."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from engine.decoding import decode, decode_typed
from govharvest.errors import BadInput
from govharvest.workspace.saving import replacing
from govharvest.workspace.settings import AgencySettings
from govharvest.workspace.settings_file import MOST_BYTES, not_toml, settings_from

_MOST_IN_A_LINE = 100  # characters of a list
_SHOWN_EVEN_IF_EMPTY = ("aliases", "seeds", "hosts")


def add_agencies(path: Path, *agencies: AgencySettings) -> None:
    """As text at its end, since tomlkit takes seconds to read a file of many agencies."""
    text = decode(path.read_bytes()) if path.exists() else ""
    line_end = found[0] if (found := re.search(r"\r\n?", text)) else "\n"
    key = found[1] if (found := re.search(r"(?im)(?:^|\r)\s*\[*\s*(agency)\s*[]=]", text)) else "agency"
    entries = list(map(_entry, agencies))
    added = "".join(f"\n{tomlkit.dumps({key: [entry]})}" for entry in entries).replace("\n", line_end)
    content = (text + line_end * (text[-1:] not in "\r\n") + added).encode()
    if len(content) > MOST_BYTES:
        raise BadInput(f"{path} would be larger than the limit of {MOST_BYTES // 1_000_000} MB; add fewer agencies.")
    try:
        values = tomllib.loads(decode_typed(content))
    except tomllib.TOMLDecodeError:  # its agencies are in one array
        with editing(path) as document:
            document.setdefault(key, tomlkit.aot()).extend(entries)
        return
    settings_from(lambda: values, f"{path} is unchanged, since with the new agencies")
    with replacing(path) as out:
        out.write(content)


def add_rule_file(path: Path, name: str) -> None:
    """As the last under [scope]."""
    with editing(path) as document:
        scope = _section(document, "scope")
        key = _as_spelled("rules", scope)
        if isinstance(named := scope.get(key), list):
            named.append(name)
        else:
            scope[key] = [named, name] if named else [name]


def change_settings(path: Path, changes: Mapping[tuple[str, str], str | None]) -> None:
    """Each by its section and name. None takes a setting away."""
    with editing(path) as document:
        for (section, name), value in changes.items():
            if value is not None:
                table = _section(document, section)
                table[_as_spelled(name, table)] = value
            elif table := document.get(_as_spelled(section, document)):
                table.pop(_as_spelled(name, table), None)


@contextmanager
def editing(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    text = decode_typed(path.read_bytes()) if path.exists() else ""
    try:
        document = tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise not_toml(path, error) from error
    yield document
    if document.as_string() != text or not path.exists():
        with replacing(path) as out:
            out.write(document.as_string().encode())


def _entry(agency: AgencySettings) -> dict[str, Any]:
    defaults = vars(AgencySettings())
    given = (
        (name, each) for name, each in vars(agency).items() if each != defaults[name] or name in _SHOWN_EVEN_IF_EMPTY
    )
    return {name: _array(value) if isinstance(value, tuple) else value for name, value in given}


def _array(values: Sequence[str]) -> object:
    array = tomlkit.item(list(values))
    return array.multiline(len(array.as_string()) > _MOST_IN_A_LINE)


def _section(document: tomlkit.TOMLDocument, name: str) -> Any:
    return document.setdefault(_as_spelled(name, document), tomlkit.table())


def _as_spelled(name: str, table: Mapping[str, object]) -> str:
    return next((key for key in table if key.lower() == name), name)
