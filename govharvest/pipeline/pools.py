"""The workers that read and assess stored files."""

from contextlib import AbstractContextManager

from engine.runner import Workers
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.working import start_workers
from govharvest.workspace.settings import Settings

Pool = Workers


def assessing_pool(equipment: Equipment, settings: Settings) -> AbstractContextManager[Pool[Equipment]]:
    return start_workers(equipment, settings.reading)
