"""One task for one agency, and what came of it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from govharvest.workspace.scheduled_runs import History, Outcome, Task


@dataclass(frozen=True, slots=True)
class Job:
    task: Task
    name: str  # of an agency, a catalog's source or a digest's channel; empty for the rules
    history: History
    due_at: datetime
    mark: str = ""  # stands for what it works on, so that it is due again when that changes
    forced: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.task, self.name


@dataclass(frozen=True, slots=True)
class Result:
    """Three details are lists of sentences: a digest tells `news` and `attention`, and the log has the `warnings`."""

    outcome: Outcome = Outcome.COMPLETE
    problem: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


def title_of(task: str, name: str) -> str:
    titles: dict[str, str] = {
        Task.CATALOG: f"The update of the catalog {name}",
        Task.RULES: "The test of the scope rules",
        Task.ENTITIES: f"The extraction of entities for {name}",
        Task.DIGEST: f"The digest by {name}",
        Task.CRAWL: f"The crawl of {name}",
    }
    return titles.get(task, f"The {task} for {name}")
