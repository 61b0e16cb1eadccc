"""Adding many agencies to the end of the settings file, in one write."""

import dataclasses
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from engine.decoding import decode
from govharvest.errors import BadInput
from govharvest.workspace.saving import replacing
from govharvest.workspace.settings import FILE_NAME, AgencySettings, read_settings

_MOST_IN_A_LINE = 100  # characters of a list


def with_agencies(path: Path, agencies: Sequence[AgencySettings]) -> bytes:
    """The file's text as it is, and then these. Raises BadInput unless that would load."""
    text = decode(path.read_bytes()) if path.exists() else ""
    line_end = found[0] if (found := re.search(r"\r\n?", text)) else "\n"
    key = found[1] if (found := re.search(r"(?im)(?:^|\r)\s*\[\[\s*(agency)\s*]]", text)) else "agency"
    lines = [line for agency in agencies for line in ("", f"[[{key}]]", *_settings_of(agency))]
    content = (text + line_end * (text[-1:] not in "\r\n") + line_end.join([*lines, ""])).encode()
    _check(content, path, len(agencies))
    return content


def save(path: Path, content: bytes) -> None:
    with replacing(path) as out:
        if path.exists():
            shutil.copymode(path, out.name)  # it may hold passwords
        out.write(content)


def _settings_of(agency: AgencySettings) -> Iterator[str]:
    for setting in dataclasses.fields(agency):
        value = getattr(agency, setting.name)
        if value != getattr(_DEFAULTS, setting.name):
            yield from _list(setting.name, value) if isinstance(value, tuple) else [f"{setting.name} = {_toml(value)}"]


def _list(name: str, values: tuple[str, ...]) -> list[str]:
    items = list(map(_toml, values))
    if len(short := ", ".join(items)) <= _MOST_IN_A_LINE:
        return [f"{name} = [{short}]"]
    return [f"{name} = [", *(f"    {item}," for item in items), "]"]


def _toml(value: object) -> str:
    return str(tomlkit.item(value).as_string())


def _check(content: bytes, path: Path, count: int) -> None:
    with TemporaryDirectory() as scratch:
        trial = Path(scratch) / FILE_NAME
        trial.write_bytes(content)
        try:
            read_settings(trial)
        except BadInput as error:
            cause = str(error).removeprefix(str(trial)).strip(":. ")
            remedy = "import fewer, with --only or --type" if "larger" in cause else "write each under [[agency]]"
            cause = f"it {cause}" if cause.startswith("is ") else cause
            raise BadInput(f"{path} is unchanged, since with {count:,} more agencies {cause}; {remedy}.") from error


_DEFAULTS = AgencySettings()
