"""The ways in which agencies lay out a work in parts, on a page and in a folder."""

import pytest

from grouping.divisions import in_heading, place_among
from tests.support.members import file, groups, names


def on_a_page(listed, **scopes):
    members = [file(name, scopes.get(name.removesuffix(".pdf"), "part")) for name in listed]
    return groups([file("index", "out"), *members], {"index": listed})


def labels(group):
    return [each.label for each in group.files]


@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize(("endings", "texts"), [(("_2010", "_2020"), ("{}", "{}")), (("", "_es"), ("{}", "Español"))])
def test_editions_or_languages_side_by_side_are_two_works(endings, texts, linked):
    rows = {"cover": "Cover", "ch1": "Chapter 1", "ch2": "Chapter 2"}
    sides = list(zip(endings, texts, strict=True))
    listed = {f"{name}{ending}.pdf": text.format(label) for name, label in rows.items() for ending, text in sides}
    members = [file(name, "in" if "cover" in name else "part", report_numbers=("HSB 31",)) for name in listed]
    found = names([file("index", "out"), *members], {"index": listed if linked else {}})
    assert found == [[f"{name}{ending}.pdf" for name in rows] for ending in endings]


def test_chapters_of_different_years_are_one_manual_but_two_years_reports_are_not():
    assert len(names([file("plan-ch1-2019.pdf", "part"), file("plan-ch2-2021.pdf", "part")])) == 1
    assert len(names([file("review-full-report-2019.pdf"), file("review-executive-summary-2021.pdf")])) == 2


def test_volumes_that_count_their_chapters_afresh():
    expected = ["Volume 1", "Volume 1, Chapter 1", "Volume 2", "Volume 2, Chapter 1"]
    for texts in (expected, ["Volume 1 Cover", "Chapter 1", "Volume 2 Cover", "Chapter 1"]):
        (group,) = on_a_page({f"{n}.pdf": text for n, text in zip("wxyz", texts, strict=True)}, w="in")
        assert labels(group) == expected


def test_a_chapter_in_several_files():
    texts = ["Cover", "Chapter 1 (part 1 of 2)", "Chapter 1 (part 2 of 2)", "Chapter 2a", "Chapter 2b", "Ch. 2 Figures"]
    (group,) = on_a_page({f"{n}.pdf": text for n, text in zip("uvwxyz", texts, strict=True)})
    assert labels(group)[1:] == [
        "Chapter 1, Part 1",
        "Chapter 1, Part 2",
        "Chapter 2A",
        "Chapter 2B",
        "Chapter 2, Figures",
    ]
    assert group.missing == ()


def test_a_list_in_the_order_of_the_alphabet():
    texts = sorted([*(f"Chapter {n}" for n in range(1, 12)), "Table of Contents"])
    (group,) = on_a_page({f"{n}.pdf": text for n, text in zip("opqrstuvwxyz", texts, strict=True)}, z="in")
    assert labels(group) == ["Table of contents", *(f"Chapter {n}" for n in range(1, 12))]


def test_bare_numbers_are_chapters_only_after_a_cover():
    listed = {"x.pdf": "1.0 Introduction", "y.pdf": "2. Planning"}
    assert len(on_a_page(listed, x="in", y="in")) == 2
    (group,) = on_a_page({"w.pdf": "Front Matter", **listed}, w="in", x="in", y="in")
    assert labels(group) == ["Front matter", "Chapter 1", "Chapter 2"]


def test_volumes_in_a_folder_need_a_title_or_number_in_common():
    def volumes(titles, first=1):
        scopes = enumerate(zip(titles, ("in", "in", "out"), strict=True), start=first)
        return names([file(f"eis-vol{n}.pdf", scope, title=title) for n, (title, scope) in scopes])

    assert volumes(["Channel Deepening"] * 3) == [["eis-vol1.pdf", "eis-vol2.pdf", "eis-vol3.pdf"]]
    assert len(volumes(["Silt", "Ice", "Fog"])) == len(volumes(["Harbor Journal"] * 3, first=11)) == 2


def test_the_first_volume_heads_a_set_that_opens_with_a_summary():
    (group,) = on_a_page({"x.pdf": "Executive Summary", "y.pdf": "Volume I", "z.pdf": "Volume II"}, y="in")
    assert labels(group)[0] == "Volume I"


def test_a_contents_file_joins_the_chapters_whose_running_head_is_its_title():
    chapters = [
        file(f"{name}.pdf", "part", opens=f"Chapter {n}", heads=("pilot manual",)) for n, name in enumerate("yx", 1)
    ]
    assert names([*chapters, file("toc.pdf", "part", title="Pilot Manual")]) == [["toc.pdf", "y.pdf", "x.pdf"]]


def test_a_new_chapter_follows_the_last_one_though_the_errata_are_listed_first():
    listed = list(map(in_heading, ["Errata", "Chapter 1", "Chapter 2", "Appendix A"]))
    assert place_among(listed, in_heading("Chapter 3")) == 3
