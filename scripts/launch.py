"""Starting the product or its checks from a checkout."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from scripts import environment, programs


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["tests"]
    try:
        with environment.alone():
            _set_up(testing=testing)
        return _run_checks(arguments[1:]) if testing else _become(environment.program("govharvest"), arguments)
    except (environment.SetupFailed, OSError) as error:
        environment.say(f"Set-up failed: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


def _set_up(*, testing: bool) -> None:
    environment.make_venv()  # first, since it may need apt, which takes one caller at a time
    with ThreadPoolExecutor() as meanwhile:
        if testing:
            meanwhile.submit(programs.install_for_tests)
        environment.install_packages(testing=testing)
    programs.install_tesseract(insist=testing)
    if testing:
        programs.install_servers()


def _run_checks(pytest_arguments: list[str]) -> int:
    """All of them run even if one fails. With arguments, only pytest runs."""
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
    workers = (os.cpu_count() or 1) + 1  # the tests also wait, for servers and for children
    everything = [*checks, ["pytest", "-q", "-n", str(workers), "--dist", "worksteal"]]
    commands = [["pytest", *pytest_arguments]] if pytest_arguments else everything
    # The tests start hundreds of processes, and where Python may not write bytecode each would compile our source.
    environment.compile_source()
    *quick, tests = commands
    with ThreadPoolExecutor(1) as meanwhile:  # while the tests are collected, a core is free
        checked = meanwhile.map(partial(_check, captured=True), quick)
        ended = [_check(tests, captured=False), *checked]
    for command, each in zip(quick, ended[1:], strict=True):
        print(f"== {' '.join(command)}\n{each.stdout}", end="")
    failed = [command[0] for command, each in zip([tests, *quick], ended, strict=True) if each.returncode]
    if failed:
        environment.say(f"Failed: {', '.join(failed)}")
    return int(bool(failed))


def _check(command: list[str], *, captured: bool) -> "subprocess.CompletedProcess[str]":
    if not captured:
        print(f"== {' '.join(command)}", flush=True)
    out, errors = (subprocess.PIPE, subprocess.STDOUT) if captured else (None, None)
    program = [environment.program(command[0]), *command[1:]]
    return subprocess.run(program, cwd=environment.ROOT, stdout=out, stderr=errors, text=True, errors="replace")


def _become(program: str, arguments: list[str]) -> int:
    # So that the commands that govharvest suggests can be typed as they stand.
    os.environ["GOVHARVEST_COMMAND"] = f"py {sys.argv[0]}" if sys.platform == "win32" else sys.argv[0]
    if sys.platform == "win32":  # there, exec returns to the shell at once and loses the exit status
        return subprocess.call([program, *arguments])
    return os.execv(program, [program, *arguments])
