"""The checkout's own virtual environment, made from the lock files."""

import ast
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
_VENV = TOOLS / "venv"
_UV = "uv==0.13.15"


class SetupFailed(Exception):
    pass


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def program(name: str) -> str:
    return str(_VENV / "Scripts" / f"{name}.exe" if sys.platform == "win32" else _VENV / "bin" / name)


def succeeds(*command: str | Path, variables: dict[str, str] | None = None) -> bool:
    """Run a step of the set-up with no prompt. Its output goes to a log, since standard output may be JSON."""
    with (TOOLS / "setup.log").open("ab") as log:
        try:
            environment = os.environ | (variables or {})
            return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
        except OSError:
            return False


def install_with_apt(*packages: str) -> bool:
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    succeeds("apt-get", "update")  # one unreachable source fails this, and the install may work all the same
    install = "apt-get", "install", "-y", "--no-install-recommends", *packages
    return succeeds(*install, variables={"DEBIAN_FRONTEND": "noninteractive"})


@contextmanager
def alone() -> Iterator[None]:
    """Two first runs at once must not install over each other."""
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / "setup.lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def install_packages(*, testing: bool) -> None:
    locks = [ROOT / "requirements.txt", *([ROOT / "requirements-dev.txt"] if testing else [])]
    for lock in locks:
        stamp = _VENV / f"{lock.stem}.stamp"
        wanted = hashlib.sha256(lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
        if not stamp.exists() or stamp.read_text() != wanted:
            say(f"Installing the packages of {lock.name} into .tools/ ...")
            if not (pip_install("--require-hashes", "-r", lock) and pip_install("--no-deps", "-e", ROOT)):
                raise SetupFailed(f"the Python packages could not be installed; see {TOOLS / 'setup.log'}.")
            compile_source()
            stamp.write_text(wanted)


def compile_source() -> None:
    succeeds(program("python"), "-m", "compileall", "-q", *(path.parent for path in ROOT.glob("*/__init__.py")))


def pip_install(*arguments: str | Path) -> bool:
    """With uv, which is several times faster, and with pip if that fails."""
    pip = program("python"), "-m", "pip", "install"
    uv = program("uv"), "pip", "install", "--system-certs", "--compile-bytecode", "--python", program("python")
    has_uv = Path(program("uv")).exists() or succeeds(*pip, _UV)
    return (has_uv and succeeds(*uv, *arguments, variables=_index_for_uv())) or succeeds(*pip, *arguments)


def make_venv() -> None:
    """An environment holds absolute paths, so it is made again when the checkout moves or its Python goes."""
    stamp = _VENV / "place.stamp"
    if stamp.exists() and stamp.read_bytes() == bytes(ROOT) and Path(program("python")).exists():
        return
    make = sys.executable, "-m", "venv", "--clear", _VENV
    if not (succeeds(*make) or (install_with_apt("python3-venv") and succeeds(*make))):
        raise SetupFailed("Python cannot make a virtual environment; on Debian or Ubuntu, install python3-venv.")
    stamp.write_bytes(bytes(ROOT))


def _index_for_uv() -> dict[str, str]:
    """uv does not read pip's settings, so a mirror that pip is set to use is passed on."""
    listing = subprocess.run([program("python"), "-m", "pip", "config", "list"], capture_output=True, text=True)
    settings = dict(line.split("=", 1) for line in listing.stdout.splitlines() if "=" in line)
    for scope in (":env:", "install", "global"):
        if (index := settings.get(f"{scope}.index-url")) and "UV_DEFAULT_INDEX" not in os.environ:
            return {"UV_DEFAULT_INDEX": ast.literal_eval(index)}
    return {}
