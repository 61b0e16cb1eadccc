"""A person's merges and splits, and the ids and reviews that must outlast them."""

import re

import pytest

from tests.support import grouped
from tests.support.commands import write_files
from tests.support.grouped import WHOLE, files_of, shape
from tests.support.manuals import MANUAL, REPORTS, manual_site, report
from tests.support.pdfs import make_pdf

pytestmark = pytest.mark.in_process
lasting_site, site, groups = grouped.lasting_site, grouped.site, grouped.groups


def test_a_merge_outlasts_a_crawl_a_move_and_a_correction_and_can_be_undone(govharvest, site, groups):
    site.first_run(govharvest)
    ids = {name: line["id"] for name, line in govharvest.export().items()}
    (merged,) = groups("merge", ids["silt.pdf"], "/reports/gulls.pdf", "--by", "Ana", "--note", "One study")
    (now,) = merged["publications"]
    assert (now["id"], [file["role"] for file in now["files"]]) == (ids["silt.pdf"], ["head", "part"])
    assert re.fullmatch(r"Ana merged these files on \S+ \(decision 1\): One study", now["grouping"]["reasons"][0])

    site.pages["/reports/birds.pdf"] = site.pages.pop("/reports/gulls.pdf")
    site.pages["/reports/silt.pdf"] = report("Silt in the Lower Channel", 20, count=41)
    site.pages["/"] = site.pages["/"].replace("gulls.pdf", "birds.pdf")
    govharvest.run(site.url)
    line = govharvest.export()["silt.pdf"]
    assert (line["id"], line["former_ids"]) == (ids["silt.pdf"], [ids["gulls.pdf"]])
    assert files_of(line) == ["silt.pdf", "birds.pdf"]

    groups("undo", 1, "--by", "Ben")
    after = {name: line["id"] for name, line in govharvest.export().items()}
    assert after == {"front.pdf": ids["front.pdf"], "silt.pdf": ids["silt.pdf"], "birds.pdf": ids["gulls.pdf"]}
    history = [(each["action"], each["by"], each["undone"], each["undoes"]) for each in groups("decisions")]
    assert history == [("merge", "Ana", True, None), ("undo", "Ben", False, 1)]
    assert "merge (undone), by Ana" in groups("decisions", words=True)
    assert "is in force" in groups("undo", 1, status=2)


def test_a_new_edition_at_a_merged_address_is_grouped_by_the_rules(govharvest, site, groups):
    site.first_run(govharvest)
    groups("merge", "/reports/silt.pdf", "/reports/gulls.pdf")
    site.pages["/reports/gulls.pdf"] = report("Terns of the Inner Harbor", 30, date="May 2024")
    govharvest.run(site.url)
    assert shape(govharvest) == [WHOLE, ["gulls.pdf"], ["silt.pdf"]]


def test_a_split_outranks_the_rules_which_still_add_a_new_chapter(govharvest, site, groups):
    site.first_run(govharvest)
    manual = govharvest.export()["front.pdf"]["id"]
    assert "groups undo 1" in groups("split", "/manual/ice.pdf", words=True)
    site.pages.update(manual_site(chapters=range(1, 6)))
    govharvest.run(site.url)
    listed = govharvest.export()
    assert (listed["front.pdf"]["id"], files_of(listed["front.pdf"])) == (manual, [*WHOLE[:4], "tugs.pdf"])
    assert (files_of(listed["ice.pdf"]), listed["front.pdf"]["missing"]) == (["ice.pdf"], [])


def test_splitting_files_together_or_all_and_the_latest_decision_wins(govharvest, site, groups):
    site.first_run(govharvest)
    manual = govharvest.export()["front.pdf"]["id"]
    groups("split", "/manual/ice.pdf", "/manual/fog.pdf", "--together")
    assert shape(govharvest)[:3] == [WHOLE[:3], ["gulls.pdf"], ["ice.pdf", "fog.pdf"]]
    groups("split", manual)
    assert shape(govharvest)[:2] == [["buoys.pdf"], ["front.pdf"]]
    groups("merge", manual, "/manual/tides.pdf", "/manual/ice.pdf")
    listed = govharvest.export()
    assert (listed["front.pdf"]["id"], sorted(listed)) == (manual, ["buoys.pdf", "front.pdf", "gulls.pdf", "silt.pdf"])
    assert files_of(listed["front.pdf"]) == ["front.pdf", "tides.pdf", "fog.pdf", "ice.pdf"]


def test_choosing_another_head_keeps_the_id(govharvest, site, groups):
    site.first_run(govharvest)
    manual = govharvest.export()["front.pdf"]["id"]
    (merged,) = groups("merge", "/manual/tides.pdf")
    (now,) = merged["publications"]
    assert (now["id"], files_of(now)[0], sorted(files_of(now))) == (manual, "tides.pdf", sorted(WHOLE))


def test_a_file_that_is_out_of_scope_can_be_merged_in_a_folder(govharvest):
    files = {"silt.pdf": report("Silt in the Lower Channel", 20), "note.pdf": make_pdf(["Station 4: 12 feet"])}
    folder = write_files(govharvest.folder / "scans", files)
    govharvest.run(folder)
    assert shape(govharvest) == [["silt.pdf"]]
    place = "--workspace", govharvest.workspace, "--json"
    govharvest("groups", "merge", "scans/silt.pdf", "scans/note.pdf", "--as", "format", *place)
    assert [file["role"] for file in govharvest.export()["silt.pdf"]["files"]] == ["head", "format"]
    (split,) = govharvest.lines("groups", "split", "scans/note.pdf", *place)
    assert split["unlisted"] == [(folder / "note.pdf").as_uri()]


def test_a_wrong_merge_or_split_is_refused_and_records_nothing(govharvest, site, groups):
    site.first_run(govharvest)
    govharvest("overrule", f"{site.url}/reports/gulls.pdf", "--as", "out", "--workspace", govharvest.workspace)
    for arguments, cause in [
        (("merge", "/reports/silt.pdf", "/reports/none.pdf"), "none.pdf is no publication or assessed file"),
        (("merge", "/manual/front.pdf", "/manual/fog.pdf"), "already"),
        (("merge", "/reports/silt.pdf", "/reports/gulls.pdf"), "has been rejected"),
        (("split", "/reports/silt.pdf"), "is a single file"),
        (("split", "/manual/fog.pdf", "/reports/silt.pdf"), "different publications"),
        (("split", *(f"/manual/{name}" for name in WHOLE), "--together"), "every file together"),
        (("undo", 7), "number 7"),
    ]:
        assert cause in groups(*arguments, status=2)
    assert groups("decisions") == []


def ids(govharvest):
    return {name: line["id"] for name, line in govharvest.export().items()}


def move_gulls(site):
    site.pages["/reports/birds.pdf"] = site.pages.pop("/reports/gulls.pdf")
    site.pages["/"] = site.pages["/"].replace("gulls.pdf", "birds.pdf")


def correct_gulls(site):
    (address,) = site.pages.keys() & {"/reports/gulls.pdf", "/reports/birds.pdf"}
    site.pages[address] = report(REPORTS["gulls"], 21, count=41)


@pytest.mark.parametrize("events", [(move_gulls, correct_gulls), (correct_gulls, move_gulls)])
def test_a_merged_file_and_its_id_are_followed_from_crawl_to_crawl(govharvest, site, groups, events):
    site.first_run(govharvest)
    before = ids(govharvest)
    groups("merge", "/reports/silt.pdf", "/reports/gulls.pdf")
    for event in events:
        event(site)
        govharvest.run(site.url)
    assert ["silt.pdf", "birds.pdf"] in shape(govharvest)
    assert groups("undo", 1)[0]["unlisted"] == []
    assert ids(govharvest) == {name.replace("gulls", "birds"): id for name, id in before.items()}


def reports_first(govharvest, site):
    manual = site.pages.pop("/manual/")
    govharvest.run(site.url)
    site.pages["/manual/"] = manual  # so that the reports are the older
    govharvest.run(site.url)


@pytest.mark.parametrize(
    "commands",
    [
        [
            ("merge", "/reports/silt.pdf", "/reports/gulls.pdf"),
            ("merge", "/reports/gulls.pdf"),
            ("undo", 1),
            ("undo", 2),
        ],
        [
            ("merge", "/reports/silt.pdf", "/reports/gulls.pdf"),
            ("merge", "/reports/gulls.pdf"),
            ("split", "/reports/silt.pdf"),
        ],
        [("merge", "/manual/tides.pdf", "/reports/silt.pdf"), ("undo", 1)],
        [("merge", "/reports/silt.pdf", "/manual/fog.pdf"), ("merge", "/manual/ice.pdf"), ("undo", 1), ("undo", 2)],
        [("split", "/manual/fog.pdf"), ("merge", "/manual/fog.pdf", "/manual/ice.pdf"), ("undo", 1), ("undo", 2)],
    ],
)
def test_ids_are_not_swapped_by_a_change_of_head(govharvest, site, groups, commands):
    site.first_run(govharvest, reports_first)
    before = ids(govharvest)
    for command in commands:
        groups(*command)
    assert ids(govharvest) == before


def test_undoing_a_merge_frees_the_review_of_a_file_that_has_vanished(govharvest, site, groups):
    site.first_run(govharvest)
    govharvest("decide", f"{site.url}/reports/gulls.pdf", "--as", "catalogued", "--workspace", govharvest.workspace)
    assert "was marked catalogued" in groups("merge", "/reports/silt.pdf", "/reports/gulls.pdf", words=True)
    del site.pages["/reports/gulls.pdf"]
    govharvest.run(site.url)
    groups("undo", 1)
    silt, gulls = (govharvest.export()[name] for name in ("silt.pdf", "gulls.pdf"))
    assert (silt["review"], silt["missing"], gulls["review"], gulls["change"]) == (
        "unreviewed",
        [],
        "catalogued",
        "vanished",
    )


def test_a_split_does_not_fix_the_head(govharvest, site, groups):
    site.first_run(govharvest)
    manual = ids(govharvest)["front.pdf"]
    groups("split", "/manual/ice.pdf")
    site.pages["/manual/all.pdf"] = report(MANUAL, 10, count=45)
    site.pages["/manual/"] = site.pages["/manual/"].replace("<ul>", '<ul><li><a href="all.pdf">Full report</a></li>')
    govharvest.run(site.url)
    assert ids(govharvest)["all.pdf"] == manual


def test_a_file_that_is_corrected_as_it_joins_a_manual_has_not_vanished(govharvest, site):
    index = site.pages["/manual/"]
    site.pages["/manual/"] = index.replace("</ul>", '</ul><a href="soundings.pdf">Soundings</a>')
    site.pages["/manual/soundings.pdf"] = report("Tables of Soundings", 33)
    govharvest.run(site.url)
    alone = ids(govharvest)["soundings.pdf"]
    site.pages["/manual/"] = site.pages["/manual/"].replace(">Soundings<", ">Appendix A<")
    site.pages["/manual/soundings.pdf"] = report("Tables of Soundings", 33, count=41)
    assert govharvest.run(site.url)["changes"]["vanished"] == 0
    assert govharvest.export()["front.pdf"]["former_ids"] == [alone]


def test_a_decision_that_cannot_be_applied_yet_says_that_it_is_kept(govharvest, site, groups):
    site.first_run(govharvest)
    govharvest.configure('[grouping]\nrules = ["gone.toml"]')
    said = govharvest("groups", "split", f"{site.url}/manual/ice.pdf", "--workspace", govharvest.workspace, status=3)
    assert "The decision is kept" in said.stderr and len(groups("decisions")) == 1
