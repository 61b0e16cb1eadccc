"""How the time of the review pages grows with the number of publications. See README.md."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter

import httpx2
from filled_desk import IN_EVERY_TEXT, fill
from invented_agency import invented_words
from reapplying import Silence

from govharvest.reports.queue.filling import catch_up
from govharvest.reports.queue.searching import Query, open_queue
from govharvest.workspace.folder import QUEUE_NAME, open_workspace

_MOST_GROWTH = 2
Asking = Callable[[httpx2.Client, str, random.Random], httpx2.Response]  # given the id of one that waits for review


def _getting(address: str) -> Asking:
    return lambda client, id, chance: client.get(address.format(id=id, word=invented_words(chance, 1)))


_ASKED: dict[str, Asking] = {
    "The queue": _getting("/queue"),
    "A page deep in it": _getting("/queue?after={id}"),
    "By title": _getting("/queue?sort=title&after={id}"),
    "All views at once": _getting("/queue?view=all&after={id}"),
    "One filter": _getting("/queue?kind=fact+sheet"),
    "Two filters, by year": _getting("/queue?kind=report&verdict=unreported&sort=year"),
    "A search for a word of the text": _getting("/queue?q={word}"),
    "A search that finds every one": _getting(f"/queue?q={IN_EVERY_TEXT}"),
    "A candidate": _getting("/publications/{id}"),
    "Accepting it, and the next": lambda client, id, _: client.post(
        f"/publications/{id}", data={"action": "accepted", "version": _version(client, id)}
    ),
}


def _version(client: httpx2.Client, id: str) -> str:
    return str(client.get(f"/api/publications/{id}").json()["version"])


def prepare(root: Path, count: int) -> list[str]:
    """Returns the ids that wait for review."""
    if not root.exists():
        fill(root, count)
    with open_workspace(root) as workspace:
        start = perf_counter()
        catch_up(workspace, Silence())
        seconds, megabytes = perf_counter() - start, (root / QUEUE_NAME).stat().st_size / 1e6
        print(f"{count:8,} publications: indexed in {seconds:.0f} s, in {megabytes:.0f} MB", flush=True)
        with open_queue(workspace, Query()) as queue:
            return [line["id"] for line in queue.every_line()]


@contextmanager
def serving(root: Path) -> Iterator[httpx2.Client]:
    command = [sys.executable, "-m", "govharvest", "serve", "--workspace", str(root), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))
            with httpx2.Client(base_url=url, headers={"Origin": url}, follow_redirects=True, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def milliseconds(ask: Asking, client: httpx2.Client, id: str, seed: int) -> float:
    start = perf_counter()
    ask(client, id, random.Random(seed)).raise_for_status()
    return 1000 * (perf_counter() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--publications", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, which a later run uses again")
    options = parser.parse_args()
    sizes, worst = (options.publications // 100, options.publications), 0.0
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ids = {size: random.Random(0).sample(prepare(folder / str(size), size), options.rounds) for size in sizes}
        clients = {size: stack.enter_context(serving(folder / str(size))) for size in sizes}
        for name, ask in _ASKED.items():
            # The two take turns, so that both meet the same machine.
            rounds = [
                [milliseconds(ask, clients[size], ids[size][n], n) for size in sizes] for n in range(options.rounds)
            ]
            small, large = map(median, zip(*rounds, strict=True))
            print(f"{name:34} {small:6.1f} ms {large:6.1f} ms {large / small:5.2f} times", flush=True)
            worst = max(worst, large / small)
    print(f"The worst is {worst:.2f} times as long (at most {_MOST_GROWTH}).")
    return int(worst > _MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
