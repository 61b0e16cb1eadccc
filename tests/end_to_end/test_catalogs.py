"""Named and shared catalogs, looking into them, and what a load or a catalogued copy does to verdicts."""

from random import Random

import pytest

from govharvest.demo import catalog
from tests.catalog_match.marc_fixtures import binary, record
from tests.support.commands import AGENCY, write_files
from tests.support.pdfs import PROSE, make_report
from tests.support.sites import page, serving

pytestmark = pytest.mark.in_process
LIGHTHOUSES, PILINGS = "Lighthouse Foundations on Soft Ground", "Marine Borer Damage in Timber Pilings"


def prose(seed):
    random, vocabulary = Random(seed), " ".join(PROSE).split()
    return [" ".join(random.choices(vocabulary, k=14)) + "." for _ in range(40)]


def test_catalogs_stand_side_by_side_and_serve_other_workspaces(govharvest):
    citations = f"Title,Year,ISBN\n{LIGHTHOUSES},2018,\nSalt hay,,0-306-40615-2\n"
    ours = binary(record("b1", "Salt hay", "020   $a9780306406157", form=" "))
    write_files(govharvest.folder, {"cgp.mrc": catalog.records(), "ours.mrc": ours, "list.csv": citations})
    govharvest("catalog", "load", "cgp.mrc", "--name", "CGP", "-w", "first")
    govharvest.configure('[catalogs]\ncgp = "../first/catalogs/cgp.sqlite"')
    place = "--workspace", govharvest.workspace
    govharvest("catalog", "load", "ours.mrc", *place)

    main, cgp = govharvest.lines("catalog", "info", *place, "--json")
    assert (main["catalog"], main["records"], main["loads"][0]["files"]) == ("main", 1, ["ours.mrc"])
    assert (cgp["catalog"], cgp["kinds"]) == ("cgp", {"online monograph": 4, "print monograph": 1})
    assert "cgp: 5 records" in govharvest("catalog", "info", *place).stdout
    (found,) = govharvest.lines("catalog", "search", "soft", "lighthouse", *place, "--json")
    assert (found["id"], found["catalog"], found["report_numbers"]) == ("demo00004", "cgp", ["HSB-TR-2018-05"])
    assert "demo00004" in govharvest("catalog", "search", "hsb tr 2018/5", *place).stdout
    assert govharvest("catalog", "search", "lighthouse", "--against", "main", *place).stderr == "No record was found.\n"
    assert govharvest.lines("catalog", "show", "demo00004", *place, "--json")[0]["catalog"] == "cgp"

    def verdicts(*options):
        lines = govharvest.lines("match", "--list", "list.csv", *place, *options, "--json")
        return [(line["verdict"], line["catalog"]) for line in lines]

    assert verdicts() == [("online", "cgp"), ("tangible", "main")]
    assert verdicts("--against", "cgp") == [("online", "cgp"), ("unreported", "cgp")]
    assert "9780306406157" in govharvest("match", "--list", "list.csv", *place, "--explain").stdout
    assert "it has main, cgp" in govharvest.error("catalog", "info", "--against", "oclc", *place, status=2)
    assert "cannot name a catalog" in govharvest.error("catalog", "info", "--against", "../x", *place, status=2)
    assert "Say what to search for" in govharvest.error("catalog", "search", *place, status=2)


def test_a_load_matches_again_and_a_catalogued_copy_outranks_the_description(govharvest):
    def report(seed):
        return make_report(PILINGS, number="", body=prose(seed))

    write_files(govharvest.folder, {"new/pilings.pdf": report(1), "stamped.pdf": report(2) + b"\n%stamp"})
    place = "--workspace", govharvest.workspace, "--json"
    govharvest.run("new")
    with serving({"/": page("Archive", links={"/old.pdf": PILINGS}), "/old.pdf": report(2)}) as archive:
        catalogued = record("77", PILINGS, f"856 40$u{archive.url}/old.pdf", issuer=AGENCY)
        write_files(govharvest.folder, {"records.mrc": binary(catalogued)})
        (loaded,) = govharvest.lines("catalog", "load", "records.mrc", *place)
        assert [(each["was"], each["now"], each["records"]) for each in loaded["rematched"]] == [
            ("unchecked", "online", ["77"])
        ]
        assert govharvest.lines("catalog", "load", "records.mrc", *place)[0]["rematched"] == []
        govharvest.run(archive.url, agency="Archive of Lost Reports")
    entries = govharvest.export()
    assert (entries["old.pdf"]["verdict"], entries["old.pdf"]["proof"]) == ("online", "address")
    assert (entries["pilings.pdf"]["verdict"], entries["pilings.pdf"]["near"]) == ("unreported", ["77"])
    assert f"content (it has another text at {archive.url}/old.pdf)" in entries["pilings.pdf"]["reasons"][1]
    (stamped,) = govharvest.lines("match", "stamped.pdf", *place)
    assert (stamped["verdict"], stamped["proof"]) == ("online", "content")


def test_the_purl_on_a_landing_page_is_an_address_of_the_publication(govharvest):
    purl = "https://purl.fdlp.gov/GPO/gpo77"
    write_files(govharvest.folder, {"records.mrc": binary(record("77", PILINGS, f"856 40$u{purl}", issuer=AGENCY))})
    summary = f"<p>Abstract: {' '.join(PROSE[:3])}</p>"
    landing = page(PILINGS, summary, {"/pilings.pdf": "Download the full report (PDF)", purl: "Permanent link"})
    with serving(
        {
            "/": page("Reports", links={"/pilings.html": PILINGS}),
            "/pilings.html": landing,
            "/pilings.pdf": make_report(PILINGS),
        }
    ) as site:
        govharvest.run(site.url, "--catalog", "records.mrc")
    assert govharvest.export()["pilings.pdf"]["proof"] == "address"
