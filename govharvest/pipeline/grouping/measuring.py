"""What a worker does with a stored file for the integrity tests."""

from engine.reading import read
from engine.reading.visuals import read_visuals
from engine.running_text import running_text
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.working import stored_file
from govharvest.workspace.results import Content
from grouping.integrity.measures import Measures, measures_of


def measure_content(equipment: Equipment, content: Content) -> Measures:
    """No page is given to Tesseract: two whole scans would take longer than the rest of a run."""
    with stored_file(equipment.archives, content.location) as path:
        document = read(path, None, charset=content.charset or None, whole=True)
        return measures_of(path, document, running_text(document), read_visuals(path, document))
