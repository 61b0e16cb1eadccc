"""`agencies import` and `agencies list`. The rows are made up, in the forms of the registry's."""

import re
import socket
import sys

import pytest

from govharvest.pipeline.harvesting.planning import bounds_of
from govharvest.workspace.settings_file import read_settings
from tests.support.sites import page, serving

pytestmark = pytest.mark.in_process

NEWEST = "Domain name,Domain type,Organization name,Suborganization name,City,State,Security contact email\n"
LIST = NEWEST + (
    "tides.example,Federal - Executive,Harbor Survey Bureau,Office of Tides,Portside,ME,(blank)\n"
    "hsb.example,Federal - Executive,Harbor Survey Bureau,,Portside,ME,(blank)\n"
    "docket.example,Federal - Judicial,Court of Salvage,,Portside,ME,(blank)\n"
    "springfield-il.example,City,City of Springfield,,Springfield,IL,(blank)\n"
    "springfield-or.example,City,City of Springfield,,Springfield,OR,(blank)\n"
)
FEDERAL = {"Court of Salvage": ["docket.example"], "Harbor Survey Bureau": ["hsb.example", "tides.example"]}


class Importer:
    def __init__(self, govharvest):
        self.govharvest, self.path = govharvest, govharvest.workspace / "govharvest.toml"
        govharvest("init", "-w", govharvest.workspace)

    def arguments(self, content, *options):
        (self.govharvest.folder / "list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return "agencies", "import", "list.csv", "-w", self.govharvest.workspace, *options

    def lines(self, content, *options):
        return self.govharvest.lines(*self.arguments(content, *options, "--json"))

    def __call__(self, content, *options):
        return {each["name"]: each["domains"] for each in self.lines(content, *options) if each["result"] == "new"}

    def error(self, content, *options, status):
        before = self.path.read_bytes()
        sentence = self.govharvest.error(*self.arguments(content, *options), status=status)
        assert self.path.read_bytes() == before
        return sentence

    def agency(self, name):
        return read_settings(self.path).agency(name)

    def crawlers_of(self, url):
        return [each.name for each in read_settings(self.path).agencies if bounds_of(each.seeds, each).allows(url)]


@pytest.fixture
def importer(govharvest):
    return Importer(govharvest)


def test_federal_agencies_are_added_once(importer, govharvest):
    before = importer.path.read_bytes()
    assert importer(LIST, "--dry-run") == FEDERAL
    assert importer.path.read_bytes() == before
    assert importer(LIST, "--every", "2 weeks") == FEDERAL
    after = importer.path.read_bytes()
    assert after.startswith(before)
    assert importer(LIST) == importer(LIST, "--group-by", "organization") == {}
    assert importer.path.read_bytes() == after
    court, _ = govharvest.lines("agencies", "list", "-w", govharvest.workspace, "--json")
    assert court["seeds"] == ["https://www.docket.example/", "https://docket.example/"]
    assert govharvest("agencies", "list", "-w", govharvest.workspace).stdout.splitlines()[0] == (
        "Court of Salvage: docket.example; every 2 weeks"
    )


@pytest.mark.parametrize(
    "content",
    [
        "Domain Name,Domain Type,Agency,Organization,City,State,Security Contact Email\n"
        "TIDES.EXAMPLE,Federal Agency - Executive,Harbor Survey Bureau,Office of Tides,Portside,ME,(blank)\n"
        "SPRINGFIELD.EXAMPLE,City,Non-Federal Agency,City of Springfield,Springfield,IL,(blank)\n",
        "Domain name,Domain type,Agency,Organization name,City,State,Security contact email\r\n"
        "tides.example,Federal - Executive,Harbor Survey Bureau,Office of Tides,Portside,ME, \r\n"
        "springfield.example,City,,City of Springfield,Springfield,IL,\r\n",
        "Our domains\n\nState;Organization name;Suborganization name;Domain type;Domain\n"
        "ME;Harbor\xa0Survey  Bureau ;Office of Tides;federal; https://www.Tides.example/\n;;;;\n"
        "il;City of Springfield;;City;springfield.example.\n".encode("utf-16"),
    ],
    ids=["oldest", "older", "saved"],
)
def test_each_form_of_the_list(importer, content):
    assert importer(content, "--type", "all", "--group-by", "organization") == {
        "City of Springfield, IL": ["springfield.example"],
        "Office of Tides (Harbor Survey Bureau)": ["tides.example"],
    }


def test_filters(importer):
    assert list(importer(LIST, "--type", "city", "--type", "Judicial", "--dry-run")) == [
        *("City of Springfield, IL", "City of Springfield, OR", "Court of Salvage")
    ]
    assert importer(LIST, "--only", "court of salvage", "--only", "www.tides.example", "--dry-run") == FEDERAL
    assert 'called "Nobody"' in importer.error(LIST, "--only", "Nobody", status=2)
    assert "City, Federal - Executive" in importer.error(LIST, "--type", "tribal", status=2)
    assert "not an interval" in importer.error(LIST, "--every", "3m", status=2)


def test_known_agencies_get_their_abbreviations_and_are_recognised_by_them(importer):
    importer.path.write_text('[[agency]]\nname = "USDA"\n[[agency]]\nname = "Mine"\naliases = ["noaa"]\n')
    rows = NEWEST + (
        "a.example,Federal,U.S. Department of Agriculture,Forest Service\n"
        "b.example,Federal,Environmental Protection Agency,\n"
        "c.example,Federal,U.S. Environmental Protection Agency,\n"
        "d.example,State,Environmental Protection Agency,,Springfield,IL\n"
    )
    assert importer(rows, "--only", "USDA", "--group-by", "organization", "--dry-run") == {
        "Forest Service": ["a.example"]
    }
    assert list(importer(rows, "--type", "all")) == [
        "Environmental Protection Agency",
        "Environmental Protection Agency, IL",
    ]
    assert len(importer.agency("EPA").seeds) == 4
    assert importer.agency("USDA").seeds == ()


def test_a_renamed_and_trimmed_entry_is_recognised_by_its_hosts(importer):
    rows = LIST + "third.example,Federal,Harbor Survey Bureau\n"
    importer.path.write_text(
        '[[agency]]\nname = "Ours"\nseeds = ["http://www.hsb.example/a"]\nhosts = ["tides.example"]\n'
    )
    assert importer.lines(rows)[1] == {
        "result": "present",
        "name": "Ours",
        "domains": ["hsb.example", "tides.example"],
        "left_out": [{"domain": "third.example", "agency": None}],
    }


def test_no_host_is_given_to_two_agencies(importer):
    importer.path.write_text(
        '[[agency]]\nname = "Tides"\nseeds = ["https://www.tides.example/"]\n'
        '[[agency]]\nname = "Library"\nseeds = ["https://library.hsb.example/"]\n'
        '[[agency]]\nname = "Clerk"\nseeds = ["https://clerk.docket.example/"]\nsubdomains = true\n'
    )
    importer(LIST + "maps.hsb.example,Federal,Map Office\nhsb.example,Federal,Usurper\n")
    owners = {
        "tides.example": "Tides",
        "library.hsb.example": "Library",
        "old.clerk.docket.example": "Clerk",
        "www.docket.example": "Court of Salvage",
        "maps.hsb.example": "Map Office",
        "hsb.example": "Harbor Survey Bureau",
    }
    assert {host: importer.crawlers_of(f"http://{host}/a") for host in owners} == {
        host: [name] for host, name in owners.items()
    }


def test_subdomains_are_crawled_but_for_another_agency_s(importer):
    importer.path.write_text('[[agency]]\nname = "Library"\nseeds = ["https://library.hsb.example/"]\n')
    importer(LIST, "--only", "hsb.example")
    importer(LIST, "--no-subdomains")
    hosts = "pubs.hsb", "library.hsb", "pubs.docket"
    assert [importer.crawlers_of(f"https://{host}.example/") for host in hosts] == [
        ["Harbor Survey Bureau"],
        ["Library"],
        [],
    ]


def test_bad_rows_are_named_and_skipped(importer):
    rows = "not a domain,Federal,A\n127.0.0.1,Federal,A\na.example:8080,Federal,A\n"
    rows += "b.example,Federal,(blank)\nc.example,,A\n"
    lines = importer.lines(NEWEST + rows + 'd.example,Federal,"The ""Odd"" \\ Bureau\n[[agency]]"\n')
    assert [each["line"] for each in lines if each["result"] == "skipped"] == [2, 3, 4, 5, 6]
    assert [each.name for each in read_settings(importer.path).agencies] == ['The "Odd" \\ Bureau [[agency]]']


@pytest.mark.parametrize(
    ("content", "words"),
    [("<!DOCTYPE html>", "lacks the columns"), (NEWEST, "only a header"), (LIST + 'x.example,Federal,"Cut', "line 7")],
)
def test_a_file_that_is_no_list_is_refused(importer, content, words):
    assert words in importer.error(content, status=3)


@pytest.mark.sqlite
def test_the_user_s_bytes_and_permissions_stay(importer):
    own = "# Caf\xe9\xa0notes\r\n[[Agency]]\r\nname = 'Mine'  # no line end".encode()
    importer.path.write_bytes(own)
    importer.path.chmod(0o600)
    assert importer(LIST) == FEDERAL
    after = importer.path.read_bytes()
    assert after.startswith(own) and after.count(b"\n") == after.count(b"\r\n")
    assert sys.platform == "win32" or importer.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.sqlite
def test_a_domain_with_no_site_does_not_fail_a_run(importer, govharvest):
    importer(LIST, "--only", "hsb.example")
    entry = importer.path.read_text().rpartition("[[agency]]")[2]
    with serving({"/": page("Home")}) as site, socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        seeds = f'seeds = ["{site.url}/", "http://127.0.0.1:{unheard.getsockname()[1]}/"]'
        govharvest.configure("[[agency]]" + re.sub(r"(?s)seeds = \[.*?]", seeds, entry, count=1))
        assert len(importer.agency("Harbor Survey Bureau").seeds) == 2
        assert govharvest.run()["errors"] == []
    assert (
        govharvest.lines("status", "-w", govharvest.workspace, "--json")[0]["agencies"][0]["last_outcome"] == "complete"
    )


def test_with_no_command_the_help_keeps_its_lines(govharvest):
    assert "\nCommands:\n  import " in govharvest("agencies", status=2).stderr
