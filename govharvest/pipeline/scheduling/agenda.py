"""The jobs that are due at a given moment."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from govharvest.errors import WrongCall
from govharvest.pipeline.scheduling import timetable
from govharvest.pipeline.scheduling.catalog_updates import source_name
from govharvest.pipeline.scheduling.jobs import Job
from govharvest.pipeline.scheduling.terms import retry_at, terms_of
from govharvest.pipeline.scheduling.timetable import Standing, State
from govharvest.pipeline.scheduling.untold import untold
from govharvest.workspace import schema
from govharvest.workspace.folder import Workspace
from govharvest.workspace.hours import parse_zone
from govharvest.workspace.intervals import Interval, parse_interval
from govharvest.workspace.schedule_settings import NONE
from govharvest.workspace.scheduled_runs import History, Outcome, Task
from govharvest.workspace.settings import Settings

_AFTER_A_CRAWL = (Task.REPORT, Task.ENTITIES)


@dataclass(frozen=True, slots=True)
class Wishes:
    """What one `due` was asked for."""

    began: datetime
    agencies: tuple[str, ...] = ()
    force: bool = False

    def check(self, settings: Settings) -> None:
        for name in self.agencies:
            if (agency := settings.agency(name)) is None:
                raise WrongCall(f'The settings have no agency "{name}"; add it as an [[agency]] with its seeds.')
            if not agency.seeds:
                raise WrongCall(f"The settings have no seeds for {agency.name}; add some.")

    def finds_done(self, history: History) -> bool:
        """Whether the task has run since this `due` began."""
        return bool((last := history.latest) and (last.ended_at or last.started_at) >= self.began)


class Agenda:
    def __init__(self, workspace: Workspace, wishes: Wishes, now: datetime) -> None:
        self._workspace, self._settings, self._wishes, self._now = workspace, workspace.settings, wishes, now
        self._known = timetable.histories(workspace)
        named = {agency.name for name in wishes.agencies if (agency := self._settings.agency(name))}
        everyone = timetable.standings(workspace, now, self._known)
        self.standings = [each for each in everyone if each.agency in named or not wishes.agencies]
        self._served = [each for each in self.standings if wishes.agencies or self._is_scheduled(each)]

    def jobs(self) -> list[Job]:
        """In the order in which to start them, without those that are running."""
        shared = [] if self._wishes.agencies else [*self._catalogs(), *self._rules()]
        crawls = sorted(self._crawls(), key=lambda job: job.due_at)
        return list(filter(None, [*shared, *crawls, *self._after_crawls(), *self._batches(), *self._digests()]))

    def running(self, task: Task) -> list[datetime]:
        """Since when."""
        latest = (history.latest for key, history in self._known.items() if key[0] == task)
        return [run.started_at for run in latest if run and timetable.is_running(self._workspace, run)]

    def _is_scheduled(self, standing: Standing) -> bool:
        agency = self._settings.agency(standing.agency)
        return bool(agency and agency.seeds and terms_of(self._settings.schedule, agency).every)

    def _crawls(self) -> Iterator[Job]:
        for each in (each for each in self._served if each.state != State.RUNNING):
            is_forced = self._wishes.force and not self._wishes.finds_done(each.history)
            if is_forced or (each.state in (State.DUE, State.OVERDUE) and not each.waits_for):
                yield Job(Task.CRAWL, each.agency, each.history, each.next_at or self._now, forced=is_forced)

    def _catalogs(self) -> Iterator[Job | None]:
        for source in self._settings.catalog_sources:
            if every := parse_interval(source.every or self._settings.schedule.every):
                yield self._job(Task.CATALOG, source_name(source), every=every)

    def _rules(self) -> Iterator[Job | None]:
        if not (self._served and (every := parse_interval(self._settings.schedule.rules_every))):
            return
        with self._workspace.database.reading() as connection:
            label, baseline = (connection.scalar(select(func.max(t.c.id))) for t in (schema.label, schema.baseline))
        if label:  # a new one does not make it due, since each acceptance adds one
            files = [(path.name, path.is_file() and path.stat().st_mtime_ns) for path in self._workspace.rule_files]
            yield self._job(Task.RULES, "", hashlib.sha256(repr((baseline, files)).encode()).hexdigest(), every)

    def _after_crawls(self) -> Iterator[Job | None]:
        for each in self._served:
            if crawl := each.history.last_with(Outcome.COMPLETE, Outcome.PAUSED):
                if (format := self._settings.schedule.report) != NONE:
                    yield self._job(Task.REPORT, each.agency, f"{crawl.id} {format}")
                if self._settings.entities.after_run:
                    yield self._job(Task.ENTITIES, each.agency, str(crawl.id))

    def _batches(self) -> Iterator[Job | None]:
        schedule = self._settings.schedule
        if schedule.batch == NONE or not self._served:
            return
        reviewed = self._latest_reviews()
        for each in self._served:
            crawl, review = each.history.last_complete, reviewed.get(each.agency)
            if review or (crawl and schedule.batch == "candidates"):
                job = self._job(Task.BATCH, each.agency, f"{crawl and crawl.id} {review} {schedule.batch}")
                delivery = self._history(Task.DELIVERY, each.agency).latest
                follows_a_crawl = crawl and delivery and crawl.id > delivery.id
                if job and (follows_a_crawl or self._has_rested(job, Task.DELIVERY, schedule.batch_every)):
                    yield job

    def _latest_reviews(self) -> dict[str, int]:
        review, agency = schema.review, schema.agency
        query = select(agency.c.name, func.max(review.c.id)).select_from(review.join(schema.publication).join(agency))
        with self._workspace.database.reading() as connection:
            rows = connection.execute(query.group_by(agency.c.name)).all()
        return {found.name: latest for name, latest in rows if (found := self._settings.agency(name))}

    def _digests(self) -> Iterator[Job]:
        for channel in self._settings.digest.channels:
            history = self._history(Task.DIGEST, channel)
            news = untold(self._workspace, channel, history, self._now)
            retry = retry_at(history, self._settings.schedule) if self._wishes.finds_done(history) else None
            if news and not self._is_running(history) and (retry or self._now) <= self._now:
                oldest = min(each.ended_at or self._now for each in news)
                job = Job(Task.DIGEST, channel, history, oldest, forced=self._wishes.force)
                if self._has_rested(job, Task.DIGEST, self._settings.digest.every):
                    yield job

    def _has_rested(self, job: Job, since: Task, length: str) -> bool:
        """One that was left unfinished need not."""
        last, rest = self._history(since, job.name).last_complete, parse_interval(length)
        if job.forced or not (last and rest) or job.history.latest != job.history.last_complete:
            return True
        return self._after(rest, last.started_at) <= self._now

    def _job(self, task: Task, name: str, mark: str = "", every: Interval | None = None) -> Job | None:
        history = self._history(task, name)
        last, is_forced = history.latest, self._wishes.force and not self._wishes.finds_done(history)
        due_at: datetime | None = self._now
        if task in _AFTER_A_CRAWL and last == history.last_complete:
            is_forced = False  # it follows the forced crawl
        if last and last.details.get("mark", "") == mark and not is_forced:
            again = self._after(every, last.started_at) if every else None
            due_at = retry_at(history, self._settings.schedule) or again
        if due_at is None or due_at > self._now or self._is_running(history):
            return None
        return Job(task, name, history, due_at, mark, is_forced)

    def _after(self, interval: Interval, moment: datetime) -> datetime:
        return interval.after(moment, parse_zone(self._settings.schedule.time_zone))

    def _history(self, task: Task, name: str) -> History:
        return self._known.get((task, name), History())

    def _is_running(self, history: History) -> bool:
        return history.latest is not None and timetable.is_running(self._workspace, history.latest)
