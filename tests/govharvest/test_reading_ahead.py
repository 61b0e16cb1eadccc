from contextlib import closing, nullcontext
from types import SimpleNamespace

from govharvest.pipeline.harvesting.importing import import_sources
from govharvest.pipeline.reading_ahead import ReadingAhead
from govharvest.pipeline.run import equip
from govharvest.pipeline.sources import Sources
from govharvest.workspace import agencies, readings
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.settings import AgencySettings

SILENCE = SimpleNamespace(stage=lambda name: nullcontext(lambda done, total: None), note=print)


def test_new_files_are_read_once_and_a_few_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr("govharvest.pipeline.reading_ahead._FEWEST_FILES", 2)
    monkeypatch.setattr("govharvest.pipeline.reading_ahead._MOST_FILES", 2)
    (folder := tmp_path / "files").mkdir()
    for number, word in enumerate(["one", "two", "one", "three", "four"]):
        (folder / f"{number}.txt").write_text(f"Notes on harbor {word}.")
    with open_workspace(tmp_path / "workspace", create=True) as workspace:
        workspace.settings = workspace.settings.overridden(workers=1)
        with workspace.database.writing() as connection:
            agency = agencies.enrol(connection, AgencySettings("Harbor Survey Bureau"), (), workspace.settings)
        with closing(ReadingAhead(workspace, agency, equip(workspace, ()))) as ahead:
            import_sources(workspace, agency.id, Sources(folders=(folder,)), SILENCE)
            counts = []
            for _ in range(3):
                ahead.keep_pace(lambda: None)
                counts.append(ahead.documents_read)
        with workspace.database.reading() as connection:
            assert len(readings.unread(connection, agency.id, None)) == 1
    assert counts == [2, 3, 3]
