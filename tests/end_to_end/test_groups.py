"""Publications in parts: what they lack, and the rules that join them."""

import json
from pathlib import Path

import pymarc
import pytest

from tests.support import grouped
from tests.support.commands import write_files
from tests.support.grouped import WHOLE, files_of, shape
from tests.support.manuals import MANUAL, chapter, manual_site
from tests.support.sites import Reply, page

pytestmark = pytest.mark.in_process
lasting_site, site, groups = grouped.lasting_site, grouped.site, grouped.groups

BY_THE_CHAPTER = """
[rules.local-by-the-chapter]
means = "We catalogue this manual by the chapter"
veto = true
when = { field = "urls", pattern = '/manual/' }
"""


def test_a_manual_is_one_entry_with_its_evidence(govharvest, site, groups):
    site.first_run(govharvest)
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
    assert before["missing"] == [{"label": "Chapter 3", "url": url, "cause": cause, "sha256": None, "text": text}]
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


def test_a_rule_file_is_tried_out_and_then_used(govharvest, site, groups):
    site.first_run(govharvest)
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


def test_a_withdrawn_chapter_is_named_and_stays_in_the_bag(govharvest, site, groups):
    site.first_run(govharvest)
    held = govharvest.export()["front.pdf"]["files"][-1]
    site.pages.update(manual_site(chapters=(1, 2, 3)))
    withdrawn = site.pages.pop("/manual/ice.pdf")
    assert [govharvest.run(site.url)["incomplete"] for _ in range(2)] == [1, 1]
    (line,) = groups("list")
    assert [(each["text"], each["sha256"]) for each in line["missing"]] == [
        ("Chapter 4 is gone from its address", held["sha256"])
    ]
    place = "--workspace", govharvest.workspace
    records = govharvest("export", "--format", "mrk", *place).stdout
    assert "No longer online, but in the harvested copy: Chapter 4." in records and "is incomplete" not in records
    govharvest("package", line["id"], "--output", "bags", *place)
    (bag,) = (govharvest.folder / "bags").iterdir()
    sources = json.loads(next(bag.rglob("sources.json")).read_text("utf-8"))
    assert (sources["files"][-1]["role"], sources["incomplete"]) == ("withdrawn", [])
    assert (bag / sources["files"][-1]["path"]).read_bytes() == withdrawn


@pytest.mark.parametrize(("head", "is_the_title"), [(MANUAL, True), ("Harbor Survey Bureau", False)])
def test_with_no_cover_the_title_is_the_running_head(govharvest, head, is_the_title):
    files = {f"pilots-ch{n}.pdf": chapter(n, head=head) for n in (1, 2, 3)}
    govharvest.run(write_files(govharvest.folder / "scans", files))
    (line,) = govharvest.export().values()
    assert (line["title"] == head) == (line["evidence"]["title"]["source"] == "running title") == is_the_title


def test_volumes_with_chapters_are_counted_once_in_the_record(govharvest, site):
    labels = ["Volume 1", "Chapter 1", "Volume 2", "Chapter 1", "Chapter 2"]
    site.pages["/manual/"] = page("Downloads", links=dict(zip(WHOLE, labels, strict=True)))
    govharvest.run(site.url)
    records = govharvest("export", "--format", "mrk", "--workspace", govharvest.workspace).stdout
    assert "(2 volumes)" in records and "$aVolume 1 -- Volume 2." in records
