"""Plug-ins that behave and misbehave, and a package record that makes them installed."""

import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

from govharvest import Extractor, Filter, Ruling, TryAgain, Unreadable


def _leave_a_child(note):
    Path(note).write_text(str(subprocess.Popen([sys.executable, "-IS", "-c", "import time; time.sleep(90)"]).pid))


class Logging(Extractor):
    """Notes each call in the file that its option `log` names."""

    def extract(self, source):
        text = source.path.read_text(errors="replace")
        if log := self.options.get("log"):
            with Path(log).open("a") as out:
                out.write(f"{self.name} {text.split()[0]}\n")
        return self.answer(source, text)


class Words(Logging):
    name = "words"

    def answer(self, source, text):
        source.attach("first.txt", text.split()[0].encode())
        return text.split()


class Count(Logging):
    name = "count"
    needs = ("words",)

    def answer(self, source, text):
        source["words"].clear()
        return len(source["words"])


class Moody(Logging):
    """Does what the file says."""

    name = "moody"
    seconds = 30

    def answer(self, source, text):
        match text.split():
            case ["hang", note]:
                _leave_a_child(note)
                time.sleep(60)
            case ["spin"]:
                re.match("(a+)+$", "a" * 64 + "b")  # it holds the interpreter's lock
            case ["die", note]:
                _leave_a_child(note)
                os._exit(9)
            case ["exit"]:
                sys.exit(3)
            case ["raise"]:
                raise KeyError("tide\x00\ud800")
            case ["refuse"]:
                raise Unreadable("it has no scale")
            case ["odd"]:
                return {1, 2}
            case ["escape"]:
                source.attach("../outside.txt", b"")
            case ["rewrite"]:
                source.path.write_text("something else")
            case ["peek"]:
                return source["words"]
        print("noise")
        return "calm"


class Hoarder(Extractor):
    """Its process runs out of memory, as often as its option says. The log counts its tries."""

    name = "hoarder"

    def extract(self, source):
        with Path(self.options["log"]).open("a") as log:
            log.write(".")
            tries = log.tell()
        if tries <= self.options["times"]:
            hoard = b"x" * 400 * 2**20
            time.sleep(len(hoard))
        return tries


class Gated(Logging):
    """Fails on its first file, and from its third on waits for a file "gate" beside its log."""

    name = "gated"

    def answer(self, source, text):
        log = Path(self.options["log"])
        if (calls := len(log.read_text().splitlines())) == 1:
            raise TryAgain("it is not awake yet")
        while calls > 2 and not log.with_name("gate").exists():
            time.sleep(0.02)
        return calls


class AfterMoody(Logging):
    name = "after"
    needs = ("moody",)

    def answer(self, source, text):
        return source["moody"].upper()


class Lenient(Logging):
    name = "lenient"
    uses = ("moody", "tidal")

    def answer(self, source, text):
        return source["tidal"]["passed"] if "tidal" in source else "moody" in source


class Tidal(Filter):
    name = "tidal"

    def keep(self, source):
        return self.options.get("word", "tide") in source.path.read_text() or Ruling(False, ("no tide",))


class Fixed(Extractor):
    name = "fixed"

    def __init__(self, options):
        super().__init__(options)
        if "result" not in options:
            raise ValueError("it needs the option `result`")

    def extract(self, source):
        return self.options["result"]


class SlowStarter(Extractor):
    """It starts more slowly than it may work, and keeps a thread."""

    name = "slow-starter"
    seconds = 1

    def __init__(self, options):
        super().__init__(options)
        threading.Thread(target=time.sleep, args=(600,)).start()
        time.sleep(1.2)

    def extract(self, source):
        return "ready"


class DiesAtOnce(Fixed):
    name = "dies-at-once"

    def __init__(self, options):
        os._exit(4)


_KINDS = (Words, Count, Moody, Hoarder, Gated, AfterMoody, Lenient, Tidal, Fixed, SlowStarter, DiesAtOnce)
POINTS = {kind.name: f"{__name__}:{kind.__name__}" for kind in _KINDS}
POINTS |= {"broken": "no_such_module:Thing", "stranger": "pathlib:Path", "misnamed": POINTS["words"]}


def install(folder, package="harbor-plug-ins", version="1", points=POINTS):
    """For a folder on the path."""
    (record := folder / f"{package.replace('-', '_')}.dist-info").mkdir(parents=True, exist_ok=True)
    (record / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    lines = (f"{name} = {target}\n" for name, target in points.items())
    (record / "entry_points.txt").write_text("[govharvest.extractors]\n" + "".join(lines))
    return folder
