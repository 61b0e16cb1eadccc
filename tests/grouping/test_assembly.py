from hypothesis import given, settings
from hypothesis import strategies as st

from grouping.model import Bundle, Member, Placed
from grouping.traits import Traits
from tests.support.members import SITE, file, groups, names


def test_reports_on_one_index_page_stay_apart():
    reports = [file(f"report{n}.pdf", heads=("harbor survey bureau",)) for n in range(30)]
    links = {"index": {f"report{n}.pdf": f"Report {n}" for n in range(30)}}
    assert len(names([file("index", "out"), *reports], links)) == 30


def test_a_contents_page_joins_a_manual_and_rescues_a_part_that_looks_like_nothing():
    listed = {"a.pdf": "Title page", "b.pdf": "Chapter 1: Boats", "c.pdf": "Chapter 2: Lines", "d.pdf": "Appendix A"}
    members = [
        file("manual", "out"),
        file("a.pdf", "out"),
        file("b.pdf", "part"),
        file("c.pdf", "part"),
        file("d.pdf", "out"),
    ]
    (group,) = groups(members, {"manual": listed})
    assert [(each.role, each.label) for each in group.files] == [
        ("head", "Title page"),
        ("part", "Chapter 1"),
        ("part", "Chapter 2"),
        ("part", "Appendix A"),
    ]
    assert group.landing_page.key == SITE + "manual"
    assert "lists them as divisions" in group.reasons[0]


def test_with_no_cover_the_contents_page_is_the_head():
    members = [file("manual", "out"), file("b.pdf", "part"), file("c.pdf", "part")]
    assert names(members, {"manual": {"b.pdf": "Chapter 1", "c.pdf": "Chapter 2"}}) == [["manual", "b.pdf", "c.pdf"]]


def test_each_report_on_an_index_page_keeps_its_own_appendix():
    listed = {"a.pdf": "Silt", "x.pdf": "Appendix A", "b.pdf": "Ice", "y.pdf": "Appendix A", "c.pdf": "Fog"}
    members = [
        file("index", "out"),
        *map(file, ["a.pdf", "b.pdf", "c.pdf"]),
        file("x.pdf", "part"),
        file("y.pdf", "part"),
    ]
    assert names(members, {"index": listed}) == [["a.pdf", "x.pdf"], ["b.pdf", "y.pdf"], ["c.pdf"]]


def test_a_journals_volumes_and_issues_stay_apart():
    volumes = {f"v{n}.pdf": f"Volume {n}" for n in range(1, 5)}
    issues = {f"i{n}.pdf": f"Volume 5, Number {n}" for n in range(1, 5)}
    members = [file(name, year=2010 + n) for n, name in enumerate([*volumes, *issues])]
    assert len(names([file("index", "out"), *members], {"index": volumes | issues})) == 8


def test_file_names_join_each_edition_separately():
    members = [
        file(f"plan{year}-ch{n}.pdf", "part", heads=("harbor plan",)) for year in (2019, 2024) for n in (1, 2, 10)
    ]
    assert names([*members, file("plan2024.pdf")]) == [
        ["plan2019-ch1.pdf", "plan2019-ch2.pdf", "plan2019-ch10.pdf"],
        ["plan2024.pdf", "plan2024-ch1.pdf", "plan2024-ch2.pdf", "plan2024-ch10.pdf"],
    ]


def test_a_numbered_change_is_a_publication_of_its_own():
    assert len(names([file("order7.pdf"), file("order7-chg1.pdf"), file("order7-ch2.pdf")])) == 3


def test_a_running_head_joins_pieces_to_the_work_that_it_names():
    pieces = [
        file(name, "part", opens=opens, heads=("pilot manual",))
        for name, opens in [("z.pdf", "Chapter 1"), ("y.pdf", "Chapter 2")]
    ]
    assert names([*pieces, file("front.pdf", title="Pilot Manual")]) == [["front.pdf", "z.pdf", "y.pdf"]]


def test_the_agencys_running_head_joins_nothing():
    head = ("harbor survey bureau",)
    pieces = [
        file("z.pdf", "part", opens="Chapter 1", heads=head),
        file("y.pdf", "part", opens="Appendix B", heads=head),
    ]
    assert len(names([*pieces, file("a.pdf", heads=head), file("b.pdf", heads=head)])) == 4


def test_copies_are_one_entry_headed_by_a_web_address():
    local = Member("file:///a.pdf", "file:///a.pdf", "same", "pdf", "in", Traits())
    (group,) = groups(
        [local, file("news/report.pdf", "out", content="same"), file("reports/long-name.pdf", content="same")]
    )
    assert group.head.key == SITE + "reports/long-name.pdf"
    assert [each.role for each in group.files] == ["head", "copy", "copy"]


def test_a_page_with_a_documents_title_is_its_landing_page_or_its_other_format():
    members = [
        file("about", "out", title="Silt 2024"),
        file("text", title="SILT 2024"),
        file("a.pdf", title="Silt 2024"),
    ]
    other_year = file("old", title="Silt 2023")
    found = groups([*members, other_year], {name: {"a.pdf": "PDF"} for name in ("about", "text", "old")})
    assert [[each.role for each in group.files] for group in found] == [["head", "format"], ["head"]]
    assert found[0].landing_page.key == SITE + "about"


def test_a_web_book_with_a_shared_contents_list():
    pages = ["book/", *(f"book/{name}" for name in "edcba"), "book/terms"]
    members = [file("book/", "part"), *(file(name, "part") for name in pages[1:-1]), file("book/terms", "out")]
    assert names(members, {name: dict.fromkeys(pages, "A topic") for name in pages}) == [pages]


def test_next_links_join_a_book_but_not_a_newsletters_issues_or_a_blog():
    links = {"p/c": {"p/b": "Next page"}, "p/b": {"p/a": "Next »"}}
    assert names([file("p/c"), file("p/b", "part"), file("p/a", "out")], links) == [["p/c", "p/b", "p/a"]]
    assert len(names([file("p/c"), file("p/b"), file("p/a")], links)) == 3
    assert names([file(name, "out") for name in ("p/c", "p/b", "p/a")], links) == []


def test_special_files_are_never_listed():
    chapters = [file("plan-ch1.pdf", "part"), file("plan-ch2.pdf", "special")]
    (group,) = groups([file("plan.pdf"), *chapters])
    assert [each.member.scope for each in group.files] == ["in", "part"]
    assert any("plan-ch2.pdf is left out" in reason for reason in group.reasons)
    assert names([file("plan.pdf", "special"), *chapters]) == []


NAMES = ["plan.pdf", "plan-ch1.pdf", "plan-ch2.pdf", "plan-toc.pdf", "plan-appa.pdf", "x.pdf", "index", "one", "two"]
TEXTS = ["Chapter 1", "Chapter 2", "Cover", "Appendix A", "Full report", "Next", "Plan"]
FILES = st.builds(
    file,
    st.sampled_from(NAMES),
    st.sampled_from(["in", "part", "part", "out", "special"]),
    opens=st.sampled_from(["", "Chapter 1", "Appendix A"]),
    heads=st.sampled_from([(), ("plan",)]),
    content=st.sampled_from([None, None, None, "same"]),
    title=st.sampled_from([None, "Plan"]),
)
LINKS = st.dictionaries(st.sampled_from(NAMES[-3:]), st.dictionaries(st.sampled_from(NAMES), st.sampled_from(TEXTS)))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(FILES, min_size=4, unique_by=lambda each: each.key), LINKS)
def test_no_file_is_listed_twice_or_lost_and_their_order_makes_no_difference(members, links):
    found = names(members, links)
    listed = [name for group in found for name in group]
    assert len(listed) == len(set(listed))
    assert found == names(members[::-1], links)
    assert all(group.files[0].role == "head" for group in groups(members, links))
    if all(each.scope != "special" for each in members):
        assert {each.key.removeprefix(SITE) for each in members if each.accepted} <= set(listed)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(FILES, min_size=4, unique_by=lambda each: each.content), LINKS, st.integers(1, 3))
def test_whatever_the_signs_a_persons_sets_stay_whole_and_apart(members, links, cut):
    members = list({each.key: each for each in members if each.scope != "special"}.values())
    sets = [each for each in (members[:cut], members[cut:4]) if each]
    bundles = [Bundle(tuple(Placed(one, "part" if n else "head") for n, one in enumerate(each)), "") for each in sets]
    group_of = {each.member: group for group in groups(members, links, bundles=bundles) for each in group.files}
    found = [{group_of.get(member) for member in each} for each in sets]
    assert all(len(each) == 1 for each in found)
    listed = [(group, files) for (group,), files in zip(found, sets, strict=True) if group]
    assert len({id(group) for group, _ in listed}) == len(listed)
    assert all(group.head is files[0] for group, files in listed)


def test_a_glossary_that_several_reports_share_does_not_make_them_one():
    members = [file("glossary.pdf", "part")]
    links = {}
    for year in (2015, 2018):
        members += [file(f"{year}", "out"), file(f"r{year}.pdf"), file(f"x{year}.pdf", "part")]
        links[f"{year}"] = {
            f"r{year}.pdf": "Full Report (PDF)",
            f"x{year}.pdf": "Appendix A",
            "glossary.pdf": "Glossary",
        }
    assert names(members, links) == [["glossary.pdf"], ["r2015.pdf", "x2015.pdf"], ["r2018.pdf", "x2018.pdf"]]


def test_volumes_do_not_belong_to_the_report_that_is_listed_above_them():
    listed = {
        "silt.pdf": "Silt in the Basin",
        "a.pdf": "Dredging Manual, Volume 1",
        "b.pdf": "Dredging Manual, Volume 2",
    }
    members = [file("index", "out"), file("a.pdf"), file("b.pdf")]
    assert names([*members, file("silt.pdf", title="Silt")], {"index": listed}) == [["a.pdf", "b.pdf"], ["silt.pdf"]]
    whole = file("silt.pdf", title="Dredging manual")
    assert names([*members, whole], {"index": listed}) == [["silt.pdf", "a.pdf", "b.pdf"]]


def test_parts_of_different_works_stay_apart():
    listed = {"a.pdf": "Salmon Habitat, Part 1", "b.pdf": "Bridge Corrosion - Part 2"}
    assert names([file("index", "out"), file("a.pdf"), file("b.pdf")], {"index": listed}) == [["a.pdf"], ["b.pdf"]]


def test_a_manual_as_web_pages_and_as_pdf_files_is_one_entry():
    pages, files = ([file(f"m/{name}{n}{end}", "part") for n in (1, 2)] for name, end in (("p", ""), ("f", ".pdf")))
    listed = {each.key.removeprefix(SITE): f"Chapter {n % 2 + 1}" for n, each in enumerate([*pages, *files])}
    assert names([file("m/", "out"), *pages, *files], {"m/": listed}) == [
        ["m/", "m/f1.pdf", "m/f2.pdf", "m/p1", "m/p2"]
    ]


def test_the_whole_heads_its_chapters_summary_and_errata():
    listed = {"a.pdf": "Executive Summary", "b.pdf": "Chapter 1", "c.pdf": "Errata", "d.pdf": "Full Report (PDF)"}
    members = [file("r", "out"), file("a.pdf"), file("b.pdf", "part"), file("c.pdf", "out"), file("d.pdf")]
    assert names(members, {"r": listed}) == [["d.pdf", "a.pdf", "b.pdf", "c.pdf"]]


def test_previous_links_alone_bind_a_book_whose_pages_have_a_folder_each():
    members = [file("book/"), file("book/tides/", "part"), file("book/fog/", "part")]
    links = {"book/fog/": {"book/tides/": "Previous"}, "book/tides/": {"book/": "« Previous page"}}
    assert names(members, links) == [["book/", "book/tides/", "book/fog/"]]


def test_a_web_book_is_another_format_of_the_pdf_that_it_offers():
    members = [file("b/", title="Pilot Manual"), file("b/1", "part"), file("all.pdf", title="Pilot Manual")]
    (group,) = groups(members, {"b/": {"b/1": "Next", "all.pdf": "Download"}})
    assert [each.role for each in group.files] == ["head", "format", "part"]
    assert group.head.format == "pdf"


def test_a_landing_page_may_put_the_number_before_the_title():
    order = file("o.pdf", title="Pier Files", report_numbers=("HSB O 12.1",))
    for heading, is_its_page in [("HSB O 12.1 Chg 2, Pier Files", True), ("Comments on HSB O 12.1, Pier Files", False)]:
        (group,) = groups([order, file("about", "out", title=heading)], {"about": {"o.pdf": "PDF"}})
        assert bool(group.landing_page) == is_its_page


def test_an_index_of_two_manuals_heads_neither_after_one_is_split():
    listed = {f"{work}{n}.pdf": f"Chapter {n}" for work in "ab" for n in (1, 2, 3)}
    members = [file(name, "part") for name in listed]
    sides = [members[:2], members[2:3]]
    bundles = [Bundle(tuple(Placed(each, "part") for each in side), "") for side in sides]
    assert ["b1.pdf", "b2.pdf", "b3.pdf"] in names([file("index", "out"), *members], {"index": listed}, bundles=bundles)
