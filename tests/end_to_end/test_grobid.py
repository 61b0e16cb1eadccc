"""A GROBID server as one more proposer, in each command that takes it."""

import pytest

from tests.support.commands import write_files
from tests.support.grobid import TEI, grobid
from tests.support.pdfs import PROSE, make_pdf, make_report
from tests.support.sites import Reply

pytestmark = pytest.mark.in_process
TITLE = "Silt at Rest in Winter Harbors"
WHOLE = TEI.format(title=TITLE)


def test_its_offers_enter_the_contest_and_do_not_beat_what_is_plainly_printed(govharvest):
    write_files(govharvest.folder, {"a.pdf": make_report("Tide Gauges of the Northern Coast")})
    with grobid(WHOLE) as server:
        (line,) = govharvest.lines("extract", "a.pdf", "--grobid", server.url, "--explain", "--json")
    assert (line["title"], line["year"]) == ("Tide Gauges of the Northern Coast", 2021)
    assert "grobid" in [each["method"] for each in line["contest"]["title"]]
    assert (line["doi"], line["evidence"]["doi"]["method"]) == ("10.5555/hl.2019.7", "grobid")
    without = govharvest("extract", "a.pdf", "--grobid", server.url)
    assert "Tide Gauges" in without.stdout
    assert "a.pdf was described without GROBID, since" in without.stderr
    assert "not the address of a GROBID server" in govharvest.error("extract", "a.pdf", "--grobid", "x:1", status=2)


def test_entities_do_without_it_while_it_is_down_and_are_made_again_with_it(govharvest):
    write_files(govharvest.folder, {"a.pdf": make_pdf([(TITLE, 18, "bold"), "", *PROSE, "Novak (1998) saw it too."])})
    with grobid(Reply(status=500), WHOLE) as server:
        arguments = "entities", "a.pdf", "--grobid", server.url, "--only", "header,references", "-o", "out", "--json"
        down, up, again = (govharvest.lines(*arguments, "--workers", 1)[0] for _ in range(3))
    assert (down["extractors"]["grobid"]["status"], down["header"]["title"], down["references"]) == (
        "failed",
        TITLE,
        [],
    )
    assert (up["header"]["venue"], up["header"]["authors"]) == ("Harbor Letters", ["Maria T. Okafor", "Daniel Reyes"])
    assert [len(each["mentions"]) for each in up["references"]] == [1, 0]
    assert up["extractors"]["sections"]["cached"]
    assert again["references"] == up["references"]
    assert len(server.requests) == 2


def test_a_run_asks_again_only_if_the_server_failed(govharvest):
    write_files(govharvest.folder / "site", {"a.pdf": make_report("Tide Gauges of the Northern Coast")})
    with grobid(Reply(status=500), WHOLE) as server:
        govharvest.configure(f'[grobid]\nurl = "{server.url}"\n')
        assert "Described without GROBID" in govharvest(*govharvest.run_arguments("site")).stderr
        assert govharvest.export()["a.pdf"]["doi"] is None
        govharvest.run("site")
        govharvest.run("site")
    assert govharvest.export()["a.pdf"]["doi"] == "10.5555/hl.2019.7"
    assert len(server.requests) == 2
