import json
import os

import lxml.html
import pytest

from engine.runner import Failure
from govharvest.pipeline import comparing
from tests.support.commands import write_files
from tests.support.illustrated import encoded, illustrated, picture, sentences

pytestmark = pytest.mark.in_process

TEXT = sentences(1, 300)
URL = "https://harbor.example/silt.pdf"


def edition(text, version, date, pictures=()):
    return illustrated(text, pictures, cover=["Silt in the Lower Basin", "HSB-TR-21-04", f"Version {version}", date])


@pytest.fixture
def folder(tmp_path):
    files = {
        "first.pdf": edition(TEXT, "1.0", "March 2021", [picture(1), picture(2)]),
        "second.pdf": edition([*TEXT, "Dredging resumed."], "2.0", "June 2022", [picture(1), picture(3)]),
        "cut.pdf": edition([*TEXT[:100], *TEXT[170:]], "1.0", "March 2021", [picture(1)]),
        "other.pdf": illustrated(sentences(2, 50), cover=["Lighthouses of the Outer Banks", "May 1999"]),
        "broken.pdf": b"%PDF-1.4\n",
    }
    write_files(tmp_path, files | {"copy.pdf": files["first.pdf"]})
    os.utime(tmp_path / "first.pdf", (10**9, 10**9))
    return tmp_path


def test_a_line_for_each_input_in_order(govharvest, folder):
    names = ["second.pdf", "broken.pdf", "other.pdf", "./first.pdf", "copy.pdf", "absent.pdf"]
    second, broken, other, first, copy, absent = lines = govharvest.lines("compare", *names, "--json")
    assert [line["file"] for line in lines] == names
    assert set(broken) == set(absent) == {"file", "error"}
    assert second["family"] == first["family"] == copy["family"] != other["family"]
    assert [each["order"] for each in (first, copy, second, other)] == [1, 1, 2, 1]
    assert (second["previous"], first["previous"], other["similarity"]) == ("./first.pdf", None, None)
    assert "version 2" in second["version"] and 0.9 < second["similarity"]["total"] < 1
    assert len(second["integrity"]["tests"]) == 6 and not second["integrity"]["suspicious"]


def test_a_silent_deletion_under_an_unchanged_address_is_flagged(govharvest, folder):
    rows = [{"file": "cut.pdf", "url": URL}, {"file": "first.pdf", "url": URL}, {"title": "A citation"}]
    (folder / "list.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cut, _, citation = govharvest.lines("compare", "--list", "list.jsonl", "--json")
    assert cut["integrity"]["suspicious"] and "address is unchanged" in cut["integrity"]["reasons"][-1]
    assert "error" in citation
    out = govharvest("compare", "first.pdf", "cut.pdf").stdout
    assert "SUSPICIOUS  Much text was deleted" in out and "2 files in 1 family; 1 suspicious step." in out


def test_two_files_have_a_similarity_though_they_are_no_family(govharvest, folder):
    one, other = govharvest.lines("compare", "first.pdf", "other.pdf", "--json")
    assert one["similarity"] == other["similarity"] and one["similarity"]["total"] < 0.1
    assert (other["compared_with"], other["previous"], other["integrity"]) == ("first.pdf", None, None)
    assert "Similarity of the two: 100%" in govharvest("compare", "first.pdf", "first.pdf").stdout


def test_only_files_with_a_neighbour_are_read_whole_and_a_failure_there_keeps_the_order(
    govharvest, folder, monkeypatch
):
    asked = set()

    def too_slow(bench, wanted, for_report, *, with_ocr):
        asked.update(each.given.label for each in wanted)
        return [(each.sha256, Failure("it took longer than the limit")) for each in wanted]

    monkeypatch.setattr(comparing, "_studies", too_slow)
    _, second, _ = govharvest.lines("compare", "first.pdf", "second.pdf", "other.pdf", "--json")
    assert asked == {"first.pdf", "second.pdf"}
    assert (second["order"], second["integrity"]) == (2, None) and "took longer" in second["notes"][0]


def test_frequencies_of_a_text_and_of_a_picture(govharvest, tmp_path):
    text = "Silt and silt and sand in 1999, 1999 and 7 at 2.5 feet."
    write_files(tmp_path, {"note.txt": text, "photo.png": encoded(picture(1))})
    note, photo = govharvest.lines("compare", "note.txt", "photo.png", "--frequencies", "--top", "1", "--json")
    assert note["frequencies"] == {
        "words": [{"value": "silt", "count": 2}],
        "integers": [{"value": "1999", "count": 2}],
        "decimals": [{"value": "2.5", "count": 1}],
        "colours": [],
    }
    assert photo["frequencies"]["colours"][0]["value"] == "#" + bytes(picture(1).getpixel((0, 0))).hex()
    assert "silt (2), feet (1), sand (1)" in govharvest("compare", "note.txt", "--frequencies").stdout


def test_the_report_shows_words_and_images_from_the_earlier_to_the_later(govharvest, folder):
    out = govharvest("compare", "second.pdf", "first.pdf", "--report").stdout
    assert out.splitlines()[-1] == "The report is in second-vs-first.html"
    page = lxml.html.parse(folder / "second-vs-first.html")
    assert page.findtext(".//h1") == "Changes from first.pdf to second.pdf"
    assert page.xpath("//div/del/text()") == ["1.0 March 2021"]
    assert page.xpath("//div/ins/text()") == ["2.0 June 2022", "Dredging resumed."]
    assert [alt.split()[0] for alt in page.xpath("//img/@alt")] == ["Removed", "Added"]
    assert all(each.startswith(("data:image/jpeg", "#")) for each in page.xpath("//@src | //@href"))
    assert len(page.xpath("//h2[@id='integrity']/following-sibling::table[1]/tbody/tr")) == 6


def test_harvested_text_stays_text(govharvest, tmp_path):
    markup = '<script>alert(1)</script> "><img src=x onerror=alert(2)>'
    write_files(tmp_path, {"a&b.txt": "The harbor is calm.", "b.txt": f"The harbor is {markup} calm."})
    lines = govharvest.lines("compare", "a&b.txt", "b.txt", "--output", "page.html", "--json")
    page = lxml.html.parse(tmp_path / lines[0]["report"])
    assert not page.xpath("//script | //img") and markup in page.xpath("//div/ins/text()")
    assert page.xpath("//meta[@http-equiv]/@content")[0].startswith("default-src 'none'")


def test_the_page_may_be_named_after_the_flag_but_never_replaces_an_input(govharvest, tmp_path):
    pages = {f"{name}.html": f"<html><p>Notice {name} of the harbor.</p></html>" for name in ("a", "b", "c", "b-vs-a")}
    write_files(tmp_path, pages)
    for _ in range(2):
        assert "is in out.html" in govharvest("compare", "a.html", "b.html", "--report", "out.html").stdout
    assert "not 3" in govharvest.error("compare", "a.html", "b.html", "--report", "c.html", status=2)
    assert "is an input" in govharvest.error("compare", "a.html", "b.html", "-o", tmp_path / "b.html", status=2)
    assert "no earlier report" in govharvest.error("compare", "b.html", "a.html", "--report", status=2)
    assert "not 1" in govharvest.error("compare", "a.html", "--report", status=2)
    assert {name: (tmp_path / name).read_text() for name in pages} == pages


def test_no_report_is_written_of_an_unreadable_file(govharvest, folder):
    error = govharvest.error("compare", "first.pdf", "broken.pdf", "--report", status=3)
    assert "broken.pdf cannot be read" in error and not list(folder.glob("*.html"))


def test_two_files_that_nothing_else_orders_are_taken_as_named(govharvest, folder):
    os.utime(folder / "cut.pdf", (10**9 - 2, 10**9 - 2))
    _, cut = govharvest.lines("compare", "first.pdf", "cut.pdf", "--json")
    assert cut["order"] == 2 and cut["integrity"]["suspicious"]


def test_a_report_never_replaces_a_file_that_is_no_web_page(govharvest, folder):
    before = (folder / "other.pdf").read_bytes()
    assert "no web page" in govharvest.error("compare", "first.pdf", "cut.pdf", "--report", "-o", "other.pdf", status=2)
    assert (folder / "other.pdf").read_bytes() == before
