"""What the pages and the API both do after someone has decided or regrouped."""

from collections.abc import Callable, Iterator
from functools import partial

from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.recording import Act
from govharvest.pipeline.run import apply_decision
from govharvest.reports.review_words import cautions_on, deed
from govharvest.reports.values import Json
from govharvest.review.desk import Desk

ORIGIN = "pages"
MOST_AT_ONCE = 500
SECONDS_TO_APPLY = 30


def follow_up(desk: Desk, act: Act) -> list[str]:
    """Starts what it has left to do, and gives the sentences that tell of it."""
    if act.to_reassess:
        work = partial(apply_decision, desk.workspace, list(act.to_reassess))
        desk.jobs.start("Bringing a publication back into the list", work)
    return [*_outcome(act), *cautions_on(act)]


def _outcome(act: Act) -> Iterator[str]:
    if not (made := [each for each in act.decided if each.is_new]):
        yield "There was nothing new to record."
        return
    first = made[-1 if act.undoes else 0]
    title = f"“{first.after.publication.metadata.title or first.before.stored.id}”"
    more = f" and {len(made) - 1:,} more" if made[1:] else ""
    done = deed(first.review, first.before.decision)
    if act.undoes:
        yield f"Undone: {title}{more} {'are' if more else 'is'} {first.review.state}, as before."
    else:
        yield f"{done[0].upper()}{done[1:]}: {title}{more}."


def applying(desk: Desk, title: str, work: Callable[[Progress], bool]) -> Json:
    """The API's keys for a change that is saved already, and that outcomes and publications have yet to follow."""
    job = desk.jobs.start(title, work)
    return {"applied": job.finished.wait(SECONDS_TO_APPLY) and job.result(), "notices": list(job.notes)}
