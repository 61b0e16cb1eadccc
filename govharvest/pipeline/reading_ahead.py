"""Reading new files while an import, which keeps only one core busy, brings in more."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property

from govharvest.pipeline.assessing import Assessor, assessor_for
from govharvest.pipeline.examining import Equipment
from govharvest.workspace import readings
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace

_FEWEST_FILES, _MOST_FILES = 200, 2000  # a small import ends before the workers have started


class ReadingAhead:
    def __init__(self, workspace: Workspace, agency: StoredAgency, equipment: Equipment) -> None:
        self.documents_read = 0
        self._workspace, self._agency, self._equipment = workspace, agency, equipment
        self._opened, self._next_id = ExitStack(), self._end()

    def keep_pace(self, tick: Callable[[], None]) -> None:
        ids = range(self._next_id, self._end())[:_MOST_FILES]
        if len(ids) >= _FEWEST_FILES:
            self.documents_read += self._assessor.read_among(ids, tick)
            self._next_id = ids.stop

    def close(self) -> None:
        self._opened.close()

    @cached_property
    def _assessor(self) -> Assessor:
        return self._opened.enter_context(assessor_for(self._workspace, self._agency, self._equipment))

    def _end(self) -> int:
        with self._workspace.database.reading() as connection:
            return readings.next_file_id(connection)
