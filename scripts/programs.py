"""The programs that pip cannot install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.environment import TOOLS, SetupFailed, install_with_apt, pip_install, program, say, succeeds

_PREFIX = TOOLS / "programs"
_LANGUAGES = {"eng", "spa", "osd"}
_TESSERACT = "tesseract-ocr", "tesseract-ocr-spa"
_FOR_TESTS = {
    ("tesseract",): _TESSERACT,
    ("yaz-marcdump",): ("yaz",),
    ("chromium", "chromium-browser", "google-chrome"): ("chromium",),
}
_FROM_CONDA_FORGE = "tesseract", "postgresql", "rclone"
_RATTLER = "py-rattler==0.30.0"
_INSTALL_WITH_RATTLER = """
import asyncio, sys, rattler
async def install():
    records = await rattler.solve(["conda-forge"], sys.argv[3:], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=sys.argv[1], cache_dir=sys.argv[2], show_progress=False)
asyncio.run(install())
"""


def install_tesseract(*, insist: bool) -> None:
    """The product runs without it, so only the tests insist, and only they try again after a failure."""
    folder = _PREFIX / "Library" / "bin" if sys.platform == "win32" else _PREFIX / "bin"
    os.environ["PATH"] = os.pathsep.join([str(folder), os.environ.get("PATH", os.defpath)])
    checked, gave_up = TOOLS / "tesseract.found", TOOLS / "tesseract.failed"
    if not insist and (gave_up.exists() or (checked.exists() and shutil.which("tesseract"))):
        return
    if _tesseract_works() or _fetch_tesseract():
        checked.touch()
        gave_up.unlink(missing_ok=True)
        return
    gave_up.touch()
    fault = f"Tesseract could not be installed; see {TOOLS / 'setup.log'}, and delete {gave_up} to try again."
    if insist:
        raise SetupFailed(fault)
    say(f"{fault} Scanned pages cannot be read until then.")


def install_for_tests() -> None:
    """Those that are missing, in one go. The tests that need yaz or Chromium are skipped where those cannot be had."""
    missing = (packages for names, packages in _FOR_TESTS.items() if not any(map(shutil.which, names)))
    server = [] if postgresql_folder() else ["postgresql"]
    if wanted := [*(each for packages in missing for each in packages), *server]:
        install_with_apt(*wanted)


def install_servers() -> None:
    """Those that the tests start. An rclone that is too old to serve S3, as Debian 12's is, does not count."""
    if wanted := _missing_servers():
        say(f"Installing {' and '.join(wanted)} ...")
        _install_from_conda_forge(*wanted)
    if left := _missing_servers():
        say(f"The tests that need {' or '.join(left)} are skipped or fail; see {TOOLS / 'setup.log'}.")


def _missing_servers() -> list[str]:
    has = {"postgresql": postgresql_folder() is not None, "rclone": _rclone_serves_s3()}
    return [name for name, is_there in has.items() if not is_there]


def _rclone_serves_s3() -> bool:
    """Asked about a command that it lacks, it succeeds all the same."""
    try:
        return b"--auth-key" in subprocess.run(["rclone", "serve", "s3", "--help"], capture_output=True).stdout
    except OSError:
        return False


def postgresql_folder() -> Path | None:
    """Where the server's programs are. Debian keeps them off the PATH."""
    on_path = [Path(each).resolve().parent for each in [shutil.which("initdb")] if each]
    folders = *on_path, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), _PREFIX / "bin"
    return next((each for each in folders if (each / "initdb").exists() and (each / "postgres").exists()), None)


def _fetch_tesseract() -> bool:
    say("Installing Tesseract ...")
    if install_with_apt(*_TESSERACT) and _tesseract_works():
        return True
    _install_from_conda_forge("tesseract")
    return _tesseract_works()


def _install_from_conda_forge(*names: str) -> None:
    """It can crash as it exits after a good install, so the installed program is the judge."""
    downloads = TOOLS / "downloads"
    kept = [name for name in _FROM_CONDA_FORGE if any(_PREFIX.glob(f"conda-meta/{name}-[0-9]*"))]  # or they would go
    if pip_install(_RATTLER):
        succeeds(program("python"), "-c", _INSTALL_WITH_RATTLER, _PREFIX, downloads, *{*names, *kept})
    shutil.rmtree(downloads, ignore_errors=True)


def _tesseract_works() -> bool:
    """Asked for a language that it lacks, Tesseract goes on without it, so the languages are checked."""
    if (tesseract := shutil.which("tesseract")) is None:
        return False
    try:
        return (
            set(subprocess.run([tesseract, "--list-langs"], capture_output=True, text=True).stdout.split())
            >= _LANGUAGES
        )
    except OSError:
        return False
