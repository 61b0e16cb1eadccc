"""The template language: selectors, rules, the XML form, and faults."""

import contextlib
import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from engine.errors import FaultyFile
from engine.metadata.layout import Layout
from engine.metadata.templates import all_templates, load_templates, offer_templates, read_template, run_template
from engine.metadata.templates.java_dates import date_pattern
from engine.metadata.templates.selectors import OTHER_NAMES, SELECTORS
from engine.metadata.templates.wording import text_pattern
from engine.reading.document import Document, Line, Page, Word
from tests.support.covers import cover_document, tide_note

MANUAL = (Path(__file__).parents[2] / "docs" / "templates.md").read_text(encoding="utf-8")
COVER = [
    (40, "Series 7", 10),
    (40, "HSB-21-4", 10, False, 450),
    (150, "SILTING OF THE", 24, True),
    (178, "Outer Harbor Basin", 24, True),
    (206, "a study of its causes", 24),
    (300, "by Maria T. Okafor, who led it", 12),
    (314, "Daniel Reyes", 12),
    (328, "Portside, Maine 04101", 12),
    (600, "March 4, 2021", 14),
    (616, "printed 03/05/2021", 9),
]
LAYOUT = Layout(cover_document(COVER, [(60, "Abstract", 12, True), (80, "The basin fills with silt.")]))
TEXTS = [spot.text for spot in LAYOUT.spots()]
MARKS = 'pages = "1-2"\n' + "".join(
    f'[[rule]]\nname = "{name}"\nbegin = {{ text = "{begin}", scope = "document" }}\nend = {{ text = "{end}" }}\n'
    for name, begin, end in (
        ("series", "Series", "Series"),
        ("people", "by", "Daniel"),
        ("absent", "zzz", "zzz"),
        ("code", "HSB", "HSB"),
    )
)
RULE = '[[rule]]\nfield = "title"\n'
REPEATED = settings(
    derandomize=True, deadline=None, max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def template(tmp_path):
    def read(text, name="mine.toml"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_template(tmp_path / name)

    return read


def located(template, layout=LAYOUT):
    """The texts of the last rule's blocks."""
    return [block.text for block in run_template(layout, template).steps[-1].blocks]


def values(template, layout=LAYOUT):
    offers = offer_templates(layout, [template])
    return {each.field: each.value for offer in offers for each in (offer, *offer.companions)}


@pytest.mark.parametrize(
    ("begin", "line"),
    {
        "Begin": 0,
        "End": 11,
        "current": 2,
        "firstpart": 2,
        "Lastpart": 1,
        "pageChange": 10,
        "people": 6,
        "beforeField(2, people)": 3,
        "beforeTag(1,people)": 4,
        "beforeField(9, people)": None,
        "absent": None,
        "chooseFieldBegin(absent, people, code)": 5,
        "chooseFieldEnd(absent, people)": 6,
        "rightof(series)": 1,
        "leftof(code)": 0,
        "leftof(series)": None,
        "below(people)": 7,
        "above(people)": 4,
        "changeWeight": 4,
        "Boldchange": 4,
        "layoutchange": 4,
        "typoGraphychange": 3,
        "featurechange": 3,
        "sizechange(13)": 9,
        "sizepctchange(55)": 9,
        "size(13, 15)": 8,
        "SmallerSize": 5,
        "largersize": None,
        "largeststrsize(0, 0.5)": 2,
        "largeststrsize(0.3, 1)": 6,
        "looseLargeststrsize(.5,1)": None,
        "largest": 2,
        "largest(0.5, 1)": 8,
        "beginwithmonth": 8,
        "dateformat": 8,
        "dateformat(yy-M|MM/dd/yyyy)": 9,
        "cityState": 7,
        "containsName": 5,
        "containsOnlyName": 6,
        "titleCaseOrAllCaps(3)": 2,
        "titleCaseOrAllCaps": None,
        "regexps((?i)outer|x)": 3,
        "regexprs(outer)": None,
        "paraChange": 2,
        "verticalSplit(3,1)": 2,
        "verticalSplit(2,3)": 8,
        "verticalSplit(0,3)": 0,
        "verticalSplit(3,3)": 9,
        "verticalSpace": 2,
        "verticalSpace(5)": 7,
        "paraEnd": 4,
        "blockEnd": 3,
    }.items(),
)
def test_a_begin_selector(template, begin, line):
    assert located(template(f"{MARKS}{RULE}begin = '{begin}'")) == ([] if line is None else [TEXTS[line]])


@pytest.mark.parametrize(
    ("end", "last"),
    [
        ('"onesection"', 2),
        ('"people"', 5),
        ('"series"', None),
        ('{ select = "verticalSpace", inclusive = "before" }', 4),
        ('{ select = "pageChange", inclusive = "before" }', 9),
        ('{ select = "largersize", inclusive = "before" }', 11),
        ('{ select = "end", scope = "page" }', 9),
        ('{ select = "end", scope = "people" }', 6),
        ('{ text = "Abstract", scope = "page" }', None),
        ('{ text = "nothing|DANIEL", inclusive = "after" }', 7),
        ('{ text = "DANIEL", case = true }', None),
        ('{ text = "Reyes", loc = "endwith" }', 6),
        ('{ text = "Maine", loc = "contain" }', 7),
        ('{ text = "Daniel", loc = "onesection" }', None),
        ('{ text = "Danie1 Reyez", loc = "onesection", fuzzy = 2 }', 6),
        ('{ text = "Danie1 Reyez", fuzzy = 1 }', None),
        ('["dateformat", "cityState"]', 7),
    ],
)
def test_an_end_selector(template, end, last):
    assert located(template(f"{MARKS}{RULE}end = {end}")) == ([] if last is None else ["\n".join(TEXTS[2 : last + 1])])


def test_a_block_runs_as_far_as_lines_are_beside_another(template):
    rule = "begin = 'rightof(series)'\nend = { select = 'endrightof(series)', inclusive = 'before' }"
    assert located(template(MARKS + RULE + rule)) == ["HSB-21-4"]


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("begin = { text = 'Series' }", []),
        ("begin = { text = 'Series', scope = 'page' }", ["Series 7"]),
        ("begin = { pattern = '^d', scope = 'people' }", ["Daniel Reyes"]),
        ("begin = { pattern = '2021', scope = 'people' }", []),
        ("begin = ['absent', 'cityState', 'begin']", ["Portside, Maine 04101"]),
        ("begin = { pattern = '2021' }\nmax = 5", ["March 4, 2021", "printed 03/05/2021"]),
        ("begin = { pattern = '2021' }\nmin = 3", []),
        ("from = 'people'\nfilter = 'it Daniel'", ["it\nDaniel"]),
        ("from = 'people'\nfilter = '(Ma)(r(i)a) T. (Okafor)(x)?'", ["Maria Okafor"]),
        ("from = 'people'\nfilter = 'zzz'", []),
        ("from = 'code'\nvalue = 'Fixed'", ["Fixed"]),
    ],
)
def test_what_a_rule_locates(template, rule, texts):
    assert located(template(MARKS + RULE + rule)) == texts


@pytest.mark.parametrize(("pages", "first"), [("2", 10), ('"last"', 10), ('"-2..-1"', 0), ('[7, "1 - 3"]', 0)])
def test_pages(template, pages, first):
    assert located(template(f"pages = {pages}\n{RULE}")) == [TEXTS[first]]


@pytest.mark.parametrize(
    ("marker", "strength"),
    [
        ("begin = 'begin'\nrequire = true", 0.8),
        ("begin = { text = 'Series' }\nrequire = true", 1.6),
        ("begin = { text = 'Series' }\nboost = true", 2),
        ("begin = { text = 'zzz' }\nboost = true", 0.8),
        ("begin = { text = 'zzz' }\nforbid = true", 0.8),
        ("begin = { text = 'zzz' }\nrequire = true\nmin = 0", 0.8),
        ("begin = { text = 'zzz' }\nrequire = true", None),
        ("begin = { text = 'Series' }\nforbid = true", None),
    ],
)
def test_markers_decide_the_fit_and_its_strength(template, marker, strength):
    offers = offer_templates(LAYOUT, [template(f"[[rule]]\nname = 'mark'\n{marker}\n{RULE}begin = 'largest'")])
    assert [offer.strength for offer in offers] == ([strength] if strength else [])


def test_the_boosted_template_comes_first_with_its_evidence(template):
    greedy, boosted = template(RULE, "a.toml"), template(RULE + "begin = 'largest'\nboost = true", "b.toml")
    first, second = offer_templates(LAYOUT, pickle.loads(pickle.dumps([greedy, boosted])))
    assert (first.name, first.method, second.name) == ("b", "template", "a")
    assert (first.evidence.page, first.evidence.box[:2]) == (1, (72, 150))


def test_columns_are_parted_in_lines_that_run_across_them(template):
    def line(top, *cells):
        words = [Word(text, (left, top, left + 50, top + 10), 10) for left, text in cells]
        return Line(" ".join(text for _, text in cells), (50, top, 500, top + 10), 10, measured=tuple(words))

    lines = (
        line(40, (50, "Harbor"), (103, "Survey"), (250, "Tides"), (450, "HSB-4")),
        line(52, (50, "Bureau"), (450, "2021")),
    )
    layout = Layout(Document("pdf", (Page(1, lines, 612, 792),), 1))
    head = f"[[rule]]\nname = 'head'\nend = 'end'\n{RULE}from = 'head'\n"
    columns = [located(template(f"{head}column = {which}\ncolumns = 3"), layout) for which in (1, 2, 3)]
    assert columns == [["Harbor Survey\nBureau"], ["Tides"], ["HSB-4\n2021"]]
    assert located(template(f"{head}column = 1\ncolumns = 4"), layout) == []


def test_a_runaway_pattern_is_stopped(template):
    layout = Layout(cover_document([(40, "a" * 300 + "!")]))
    assert "longer than the limit" in run_template(layout, template(RULE + "filter = '^(a|aa|a?)+$'")).failure


def test_headings_stand_for_sizes_on_a_web_page(template):
    layout = Layout(Document("html", (Page(1, (Line("Menu"), Line("Silt", heading=2), Line("Tides", heading=1))),)))
    assert values(template(RULE + "begin = 'largest'"), layout) == {"title": "Tides"}
    assert values(template(f"web = false\n{RULE}"), layout) == {}


XML = """<?xml version="1.0" encoding="UTF-8"?>
<structdef pageNumber="1,2" templateID="harbor">
  <!-- año -->
  <_series require="yes"><begin><stringmatch case="no" loc="beginwith">
    SERIES|Collection
  </stringmatch></begin><end>onesection</end></_series>
  <reportNumber_500><begin inclusive="after">_series</begin><end>onesection</end></reportNumber_500>
  <UnclassifiedTitle min="1" max="1" filter="*">
    <begin>largeststrsize(0, 0.5)</begin><end inclusive="before">layoutchange</end>
  </UnclassifiedTitle>
  <title_245b><begin inclusive="after">UnclassifiedTitle</begin><end>onesection</end></title_245b>
  <PersonalAuthor><begin>containsOnlyName</begin><end>onesection</end></PersonalAuthor>
  <placeOfPubl_260a ignore="yes"><begin>cityState</begin><end>onesection</end></placeOfPubl_260a>
  <ReportDate><begin>dateformat</begin><end>onesection</end></ReportDate>
  <DescriptiveNote filter="(\\w+) "><begin scope="document">regexps(^printed
    +03)</begin></DescriptiveNote>
  <Method><begin><stringmatch loc="contain">ABSTRACT|silt</stringmatch></begin></Method>
</structdef>
"""


@pytest.mark.parametrize("saved", [XML, XML.replace("\n", "\r\n").encode("utf-16"), XML.encode("cp1252")])
def test_the_xml_form(template, saved):
    read = template(saved, "mine.XML")
    assert values(read) == {
        "report_numbers": ("HSB-21-4",),
        "title": "SILTING OF THE Outer Harbor Basin",
        "subtitle": "a study of its causes",
        "authors": ("Daniel Reyes",),
        "year": 2021,
        "date": "March 4, 2021",
        "descriptive_note": "printed",
        "method_as_printed": "The basin fills with silt.",
    }
    assert {(offer.name, offer.strength) for offer in offer_templates(LAYOUT, [read])} == {("harbor", 2)}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("about = 'x'", 1, "no rule that gives a field"),
        (f"\npages = '3-1'\n{RULE}", 2, "names no page"),
        ("\n[[rule]]\nfield = 'titel'", 3, "the nearest is 'title'"),
        ("\n[[rule]]\nfield = 'other.trusted'", 3, "worked out from the other fields"),
        ("\n[[rule]]\nrequire = true", 2, "needs a 'field'"),
        (RULE + "\nbegin = 'largets'", 4, "the nearest is 'largest'"),
        (RULE + "begin = 'Tide Notes'", 3, "write { text"),
        (RULE + "begin = 'size(12)'", 3, "takes two numbers"),
        (RULE + "begin = 'below(title)'", 3, "no earlier rule 'title'"),
        (RULE + "end = [\n'end',\n{ pattern = '(' }]", 5, "is faulty"),
        (RULE + "end = { text = 'ab', fuzzy = 2 }", 3, "every line would match"),
        (RULE + "end = { text = 'a', pattern = 'b' }", 3, "exactly one"),
        (RULE + "end = { text = 'a', scope = 'pgae' }", 3, "the nearest is 'page'"),
        (RULE + "end = 'dateformat(MMMM of yyyy)'", 3, "'o' means nothing"),
        (RULE + "min = 3\nmax = 2", 4, "from 3 to 100"),
        (RULE + "column = 2", 1, "go together"),
        pytest.param(RULE * 101, 1, "limit of 100 rules", id="rules"),
        (XML.replace("layoutchange", "layoutchang"), 9, "the nearest is 'changeSizeOrWeight'"),
        (XML.replace('min="1"', 'min="one"'), 8, "must be a number"),
        (XML.replace('loc="contain"', 'loc="contains"'), 17, "the nearest is 'contain'"),
        (XML.replace("</PersonalAuthor>", ""), 18, "not valid XML"),
        (XML.replace("<begin>dateformat</begin>", ""), 14, "has no <begin>"),
        ('<!DOCTYPE structdef [<!ENTITY e SYSTEM "a.txt">]>\n<structdef>&e;</structdef>', 2, "DOCTYPE"),
    ],
    ids=lambda each: str(each)[-20:],
)
def test_a_fault_is_named_with_its_line(template, text, line, cause):
    with pytest.raises(FaultyFile, match=rf"mine\.\w+, line {line}: .*{re.escape(cause)}"):
        template(text, "mine.xml" if text.startswith("<") else "mine.toml")


def test_a_workspace_adds_replaces_and_switches_off(tmp_path):
    (tmp_path / "new.toml").write_text(RULE)
    (tmp_path / "ours.toml").write_text(f"id = 'gao-report'\n{RULE}")
    (tmp_path / "memorandum.toml").write_text("enabled = false")
    (tmp_path / "._new.toml").write_text("junk")
    loaded = load_templates(tmp_path)
    assert [each.id for each in loaded if not each.shipped] == ["new", "gao-report"]
    assert {each.id for each in load_templates(None)} ^ {each.id for each in loaded} == {"new", "memorandum"}
    (tmp_path / "memorandum.toml").write_text("id = 'memorandom'\nenabled = false")
    with pytest.raises(FaultyFile, match="the nearest is 'memorandum'"):
        load_templates(tmp_path)
    (tmp_path / "memorandum.toml").write_text(f"id = 'new'\n{RULE}")
    with pytest.raises(FaultyFile, match="has the id 'new' too"):
        load_templates(tmp_path)


@pytest.mark.parametrize(
    ("spelling", "date", "other"),
    [
        ("MMMM dd, yyyy", "on Sept. 3, 1998", "Sept. 43, 1998"),
        ("dd-MMM-yy", "03-MAR-68", "03-03-68"),
        ("EEEE, d 'of' MMMM ''yy", "Monday, 1 of May '21", "1 of May '21"),
        ("yyyy.MM.dd HH:mm z", "2001.07.04 12:08 PDT", "2001.13.04 12:08 PDT"),
    ],
)
def test_java_date_formats(spelling, date, other):
    assert date_pattern(spelling).search(date)
    assert not date_pattern(spelling).search(other)


@REPEATED
@given(st.text("ab.", min_size=3, max_size=6), st.text("ab.", min_size=1, max_size=7), st.integers(0, 2))
def test_fuzzy_is_the_edit_distance(text, line, fuzzy):
    ends = range(len(line) + 1)
    parts = {
        "onesection": [line],
        "beginwith": [line[:end] for end in ends],
        "endwith": [line[start:] for start in ends],
        "contain": [line[start:end] for start in ends for end in ends],
    }
    for location, pieces in parts.items():
        near = any(Levenshtein.distance(text, piece) <= fuzzy for piece in pieces)
        assert bool(text_pattern([text], location, case=True, fuzzy=fuzzy).search(line)) == near, location


CALLS = st.sampled_from([(name, signature) for name, kind in SELECTORS.items() for signature in kind.finders]).flatmap(
    lambda call: st.tuples(
        *(
            st.sampled_from(["0", "1", "0.5", "30"] if letter == "n" else ["people", "absent", "code"])
            for letter in call[1].rstrip("+")
        )
    ).map(lambda arguments: f"{call[0]}({', '.join(arguments)})")
)
SELECTOR = st.builds(
    "{{ select = {}, inclusive = '{}'{} }}".format,
    CALLS.map(json.dumps),
    st.sampled_from(["before", "current", "after"]),
    st.sampled_from(["", ", scope = 'page'", ", scope = 'document'", ", scope = 'people'", ", scope = 'absent'"]),
)


@REPEATED
@given(st.lists(st.tuples(SELECTOR, SELECTOR), min_size=1, max_size=5), st.booleans())
def test_any_rules_locate_only_runs_of_the_documents_lines(template, rules, boxed):
    bare = [
        replace(page, lines=tuple(replace(each, box=None) for each in page.lines)) for page in LAYOUT.document.pages
    ]
    layout = LAYOUT if boxed else Layout(Document("text", tuple(bare)))
    with contextlib.suppress(FaultyFile):
        read = template(MARKS + "".join(f"{RULE}begin = {begin}\nend = {end}\nmax = 3\n" for begin, end in rules))
        blocks = [block for step in run_template(layout, read).steps for block in step.blocks]
        assert all(block.text and block.text in "\n".join(TEXTS) for block in blocks)


def test_the_manual_is_true(template):
    names = (*SELECTORS, *OTHER_NAMES, *(each.id for each in all_templates(None)))
    assert [name for name in names if not re.search(f"`{name}[`(]", MANUAL)] == []
    layout = Layout(cover_document(tide_note("Slack water at the bar")))
    for language in ("toml", "xml"):
        example = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[0]
        assert values(template(example, f"example.{language}"), layout)["title"] == "Slack water at the bar"
