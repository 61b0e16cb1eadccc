"""An outside program as an extractor or a filter, from its settings alone."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.confinement import end_group
from engine.decoding import decode
from engine.errors import TryAgain
from engine.extractors.interface import Extractor, Filter, Ruling, Source, typed
from engine.extractors.outcomes import MOST_BYTES
from engine.reading import formats
from engine.reading.document import Document

OUTPUTS = ("text", "lines", "json")
_PLACES = re.compile(r"\{(file|text|results|out)\}")
_SECONDS_BETWEEN_LOOKS = 0.1
_OWN_GROUP = None if sys.platform == "win32" else 0
_MOST_FILES = 1000
_EXTENSIONS = {"text": "txt", "gzip": "gz"}  # the other formats are named for theirs


class Program(Extractor):
    name = "program"

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        self._folder = Path(self.options["folder"])
        program, *self._arguments = self.options["command"]
        beside = self._folder / Path(program).expanduser()
        if not (found := (Path(program).name == program and shutil.which(program)) or shutil.which(str(beside))):
            raise ValueError(f'there is no program "{program}" on PATH or beside the settings, or it is not executable')
        self._program = str(Path(found).absolute())
        self._places = {place for argument in self._arguments for place in _PLACES.findall(argument)}
        self.needs = ("reading",) if "text" in self._places else ()
        self._given: list[str] = self.options["needs"]
        self.version = f"{self.options['version']}+{self._digest()}"

    def _digest(self) -> str:
        """So that a new program, or a changed script, is run again."""
        digest = hashlib.sha256()
        for name in (self._program, *self._arguments):
            with suppress(OSError, ValueError):
                if (path := self._folder / name).is_file():
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:8]

    def extract(self, source: Source) -> object:
        _, printed = self._run(source, allowed=(0,))
        if self.options["output"] == "json":
            try:
                return json.loads(printed)
            except ValueError as error:
                raise TryAgain(f"what it printed is not JSON ({error})") from None
        return _lines(printed) if self.options["output"] == "lines" else printed

    def _run(self, source: Source, allowed: tuple[int, ...]) -> tuple[int, str]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            places = {place: str(self._prepared(place, source, scratch)) for place in self._places}
            arguments = [_PLACES.sub(lambda place: places[place[1]], argument) for argument in self._arguments]
            status = self._call(arguments, source.path, scratch)
            if status not in allowed:
                last_words = _lines(decode((scratch / "errors").read_bytes()[-2000:]))[-1:]
                raise TryAgain(": ".join([f"it ended with status {status}", *last_words]))
            _attach(scratch / "out", source)
            return status, decode((scratch / "printed").read_bytes())

    def _prepared(self, place: str, source: Source, scratch: Path) -> Path:
        if place == "file":  # a copy, under a name of ours: a harvested one could pass for an option
            form = formats.identify(source.path)
            return Path(shutil.copyfile(source.path, scratch / f"document.{_EXTENSIONS.get(form, form)}"))
        if place == "text":
            pages = typed(source, "reading", Document).pages
            (path := scratch / "text.txt").write_text("\n\f".join(page.text for page in pages) + "\n", "utf-8")
        elif place == "results":
            (path := scratch / "results.json").write_text(json.dumps({name: source[name] for name in self._given}))
        else:
            (path := scratch / "out").mkdir()
        return path

    def _call(self, arguments: list[str], file: Path, scratch: Path) -> int:
        """The runner's deadline ends it with the worker. No shell sees the arguments."""
        outputs = scratch / "printed", scratch / "errors"
        with file.open("rb") as given, outputs[0].open("wb") as printed, outputs[1].open("wb") as errors:
            command = [self._program, *arguments]
            process = subprocess.Popen(
                command, cwd=self._folder, stdin=given, stdout=printed, stderr=errors, process_group=_OWN_GROUP
            )
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_LOOKS)
                if sum(path.stat().st_size for path in outputs) > MOST_BYTES:
                    raise TryAgain(f"it printed more than the limit of {MOST_BYTES // 1_000_000} MB")
                if process.returncode is not None:
                    return process.returncode
        finally:
            end_group(process.pid)  # with whatever it has left running
            process.kill()
            process.wait()


class ProgramFilter(Filter, Program):
    """As with grep, status 0 is yes and 1 is no."""

    def keep(self, source: Source) -> Ruling:
        status, printed = self._run(source, allowed=(0, 1))
        return Ruling(status == 0, tuple(_lines(printed)[:20]))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _attach(folder: Path, source: Source) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    if len(files) > _MOST_FILES or sum(path.stat().st_size for path in files) > MOST_BYTES:
        raise TryAgain(f"it wrote more than the limit of {_MOST_FILES:,} files or {MOST_BYTES // 1_000_000} MB")
    for number, path in enumerate(files, 1):
        stem = re.sub(r"[^a-z0-9_]+", "-", path.relative_to(folder).with_suffix("").as_posix().lower()).strip("-_")
        extension = re.sub("[^a-z0-9]", "", path.suffix.lower())[:8] or "bin"
        name = f"{stem[:70]}.{extension}"
        source.attach(f"{number}-{name}" if name in source.attached or not stem else name, path.read_bytes())
