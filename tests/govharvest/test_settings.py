import re
from dataclasses import replace

import pytest

from govharvest.errors import BadInput
from govharvest.workspace.settings import AgencySettings, ExtractorSettings, Settings
from govharvest.workspace.settings_edits import add_agencies
from govharvest.workspace.settings_file import read_settings, write_template

CLEAN = '[crawl]\ndelay = 2\n\n[[agency]]\nname = "Oficina de Señales"\nseeds = ["https://senales.example/"]\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "govharvest.toml"


def test_the_template_shows_the_true_defaults(path):
    write_template(path)
    assert read_settings(path) == Settings()
    uncommented, count = re.subn(r"(?m)^# (?=\w+ = |\[\S+\]$)", "", path.read_text())
    path.write_text(uncommented)
    read = read_settings(path)
    assert count > 10
    assert read == Settings(agencies=read.agencies, extractors=read.extractors, catalog_sources=read.catalog_sources)
    assert replace(read.extractors["pdf-facts"], command=(), seconds=0) == ExtractorSettings()
    assert read.agency("hsb").hosts == ("library.hsb.example",)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("[crawl]", "[Crawl]").replace("name =", "Name =").encode(),
        CLEAN.replace('["https://senales.example/"]', '" https://senales.example/"').encode(),
    ],
)
def test_settings_as_people_save_them(path, saved):
    path.write_bytes(saved)
    read = read_settings(path)
    assert read.crawl.delay == 2
    assert read.agencies == (AgencySettings("Oficina de Señales", seeds=("https://senales.example/",)),)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[crawl]\ndealy = 1", '"dealy" is not a setting in [crawl]; use delay'),
        ("[crawl]\ndelay = -1", "delay in [crawl] must be a number, 0 or more"),
        ("[crawl]\ndelay = nan", "must be a number"),
        ('[crawl]\ncontact = "a\\r\\nX-Header: b"', "one line of text"),
        ("[reading]\nworkers = true", "whole number"),
        ('[catalog]\npath = "C:\\Users\\cgp"', "line 2"),
        ('[agency]\nname = "A"', "double brackets"),
        ("[[agency]]\nseeds = []", "has no name"),
        ('[[agency]]\nname = "A"\n[[agency]]\nname = "B"\naliases = ["a"]', 'two agencies are called "a"'),
        ("x = " + "[" * 5000, "nested too deeply"),
        ("#" * 10_000_001, "larger than the limit"),
    ],
    ids=range(11),
)
def test_a_faulty_setting_is_named(path, text, complaint):
    path.write_text(text)
    with pytest.raises(BadInput, match=re.escape(complaint)) as raised:
        read_settings(path)
    assert str(path) in str(raised.value)


def test_adding_agencies_keeps_the_comments_and_keeps_names_as_text(path):
    write_template(path)
    template = path.read_text()
    added = AgencySettings('A "quoted" \\ name]]'), AgencySettings("Señales", seeds=("https://senales.example/",))
    for agency in added:
        add_agencies(path, agency)
    assert read_settings(path).agencies == added
    assert path.read_text(encoding="utf-8").startswith(template)


def test_settings_that_would_not_load_are_not_written_and_the_mode_is_kept(path):
    path.write_text("")
    path.chmod(0o600)
    mode = path.stat().st_mode
    add_agencies(path, AgencySettings("Tides"))
    with pytest.raises(BadInput, match="is unchanged"):
        add_agencies(path, AgencySettings("Lights", aliases=("tides",)))
    assert (read_settings(path).agencies, path.stat().st_mode) == ((AgencySettings("Tides"),), mode)
