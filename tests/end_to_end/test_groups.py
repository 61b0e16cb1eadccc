"""Publications in parts: what they lack, the rules that join them, and a person's merges and splits."""

import re
from pathlib import Path

import pymarc
import pytest

from tests.support.commands import write_files
from tests.support.manuals import MANUAL, chapter, manual_site, report
from tests.support.pdfs import make_pdf
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

WHOLE = ["front.pdf", "tides.pdf", "buoys.pdf", "fog.pdf", "ice.pdf"]
BY_THE_CHAPTER = """
[rules.local-by-the-chapter]
means = "We catalogue this manual by the chapter"
veto = true
when = { field = "urls", pattern = '/manual/' }
"""


@pytest.fixture
def site():
    with serving(manual_site()) as served:
        yield served


@pytest.fixture
def groups(govharvest, site):
    """Gives a command of `groups`, in which a path stands for its address on the site."""

    def give(*arguments, status=0, words=False):
        given = [site.url + each if str(each).startswith(("/manual", "/reports")) else each for each in arguments]
        command = "groups", *given, "--workspace", govharvest.workspace
        if status:
            return govharvest.error(*command, status=status)
        return govharvest(*command).stdout if words else govharvest.lines(*command, "--json")

    return give


def files_of(line):
    return [file["url"].rpartition("/")[2] for file in line["files"]]


def shape(govharvest):
    return sorted(files_of(line) for line in govharvest.export().values() if line["change"] != "vanished")


def test_a_manual_is_one_entry_with_its_evidence(govharvest, site, groups):
    govharvest.run(site.url)
    assert shape(govharvest) == [WHOLE, ["gulls.pdf"], ["silt.pdf"]]
    (listed,) = groups("list")
    assert [listed] == groups("show", "/manual/fog.pdf") == groups("show", listed["id"])
    assert listed["title"] == MANUAL and listed["missing"] == []
    assert [file["division"] for file in listed["files"]] == ["cover", *["chapter"] * 4]
    (evidence,) = listed["grouping"]["evidence"]
    assert evidence["found_by"] == "contents page"
    assert evidence["total"] == sum(rule["weight"] for rule in evidence["rules"]) >= 4
    assert "[contents-with-numbers]" in groups("show", listed["id"], words=True)
    assert groups("list", "--only", "incomplete") == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Gone", 404), "linked and gone"),
        (Reply("No", 403), "linked and could not be fetched"),
        (b"%PDF-1.4\n", "linked and cannot be read"),
    ],
)
def test_a_missing_chapter_is_named_until_it_is_there(govharvest, site, groups, reply, cause):
    site.pages["/manual/fog.pdf"] = reply
    assert govharvest.run(site.url)["incomplete"] == 1
    (before,) = groups("list", "--only", "incomplete")
    url, text = f"{site.url}/manual/fog.pdf", f"Chapter 3 is {cause}"
    assert before["missing"] == [{"label": "Chapter 3", "url": url, "cause": cause, "text": text}]
    place = "--workspace", govharvest.workspace
    assert text in govharvest("export", "--format", "csv", *place).stdout
    assert text in govharvest("why", before["id"], *place).stdout
    govharvest("export", "--format", "marc", "--output", "all.mrc", *place)
    (record,) = (each for each in pymarc.MARCReader(Path(govharvest.folder, "all.mrc").read_bytes()) if "505" in each)
    assert f"Harvested copy is incomplete: {text}." in [note["a"] for note in record.get_fields("500")]
    assert record["505"].indicator1 == "1"
    govharvest("package", before["id"], "--output", "bags", *place)
    assert any(text in path.read_text("utf-8") for path in (govharvest.folder / "bags").rglob("index.html"))

    site.pages["/manual/fog.pdf"] = chapter(3)
    assert govharvest.run(site.url)["incomplete"] == 0
    (after,) = groups("list")
    assert (after["id"], files_of(after), after["change"]) == (before["id"], WHOLE, "revised")


def test_a_merge_outlasts_a_crawl_a_move_and_a_correction_and_can_be_undone(govharvest, site, groups):
    govharvest.run(site.url)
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
    govharvest.run(site.url)
    groups("merge", "/reports/silt.pdf", "/reports/gulls.pdf")
    site.pages["/reports/gulls.pdf"] = report("Terns of the Inner Harbor", 30, date="May 2024")
    govharvest.run(site.url)
    assert shape(govharvest) == [WHOLE, ["gulls.pdf"], ["silt.pdf"]]


def test_a_split_outranks_the_rules_which_still_add_a_new_chapter(govharvest, site, groups):
    govharvest.run(site.url)
    manual = govharvest.export()["front.pdf"]["id"]
    assert "groups undo 1" in groups("split", "/manual/ice.pdf", words=True)
    site.pages.update(manual_site(chapters=range(1, 6)))
    govharvest.run(site.url)
    listed = govharvest.export()
    assert (listed["front.pdf"]["id"], files_of(listed["front.pdf"])) == (manual, [*WHOLE[:4], "tugs.pdf"])
    assert (files_of(listed["ice.pdf"]), listed["front.pdf"]["missing"]) == (["ice.pdf"], [])


def test_splitting_files_together_or_all_and_the_latest_decision_wins(govharvest, site, groups):
    govharvest.run(site.url)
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
    govharvest.run(site.url)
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
    govharvest.run(site.url)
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


def test_a_rule_file_is_tried_out_and_then_used(govharvest, site, groups):
    govharvest.run(site.url)
    manual = govharvest.export()["front.pdf"]["id"]
    (mine := govharvest.workspace / "mine.toml").write_text(BY_THE_CHAPTER)
    assert groups("explain", "/manual/fog.pdf")[0]["outcome"] == "joined"
    tried = groups("explain", "/manual/fog.pdf", "--rules", mine)
    assert {(each["outcome"], each["rules"][0]["rule"]) for each in tried} == {("refused", "local-by-the-chapter")}
    assert "chapters = 4" in groups("explain", "/manual/", "--fields", words=True)
    assert [(each["rules"], len(each["files"])) for each in groups("diff", mine)] == [("old", 5), *[("new", 1)] * 5]
    assert WHOLE in shape(govharvest)

    with (govharvest.workspace / "govharvest.toml").open("r+") as settings:
        text = settings.read().replace("[grouping]", '[grouping]\nrules = ["mine.toml"]')
        settings.seek(0)
        settings.write(text)
    assert groups("rules")[-1]["veto"]
    govharvest.run("--no-fetch")
    assert len(shape(govharvest)) == 7
    assert govharvest.export()["front.pdf"]["id"] == manual


def test_a_faulty_rule_file_stops_a_run_before_it_asks_for_anything(govharvest, site):
    govharvest.configure('[grouping]\nrules = ["mine.toml"]')
    (govharvest.workspace / "mine.toml").write_text(BY_THE_CHAPTER.replace('"urls"', '"url"'))
    error = govharvest.error(*govharvest.run_arguments(site.url), status=3)
    assert "mine.toml" in error and "'urls'" in error
    assert site.requests == []


def test_only_the_word_pdf_is_the_link(govharvest, site):
    labels = ["Cover", *(f"Chapter {n}: More" for n in range(1, 5))]
    items = (f'<li>{label} (<a href="{name}">PDF</a>, 2 MB)</li>' for name, label in zip(WHOLE, labels, strict=True))
    site.pages["/manual/"] = page("Downloads", f"<ul>{''.join(items)}</ul>")
    govharvest.run(site.url)
    assert WHOLE in shape(govharvest)
