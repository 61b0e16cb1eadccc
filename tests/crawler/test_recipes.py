import contextlib
import json
import pickle
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.recipes.loading import KEYS, parse_recipes
from crawler.recipes.model import BadRecipe, Results
from crawler.urls import fetchable

SITE = "https://library.example"
MANUAL = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
FORM = f'kind = "form"\nurl = "{SITE}/search"\n'
FORM_PAGE = f'kind = "form"\nform_page = "{SITE}/find/"\n'
API = f'kind = "json"\nurl = "{SITE}/api"\nitems = "results"\n'
JSON = API + 'link = "url"\n'
OAI = f'kind = "oai"\nurl = "{SITE}/oai"\n'
SEEDED = settings(derandomize=True, deadline=None, max_examples=200)


def recipe(text):
    (only,) = parse_recipes(f'[[recipe]]\nname = "r"\n{text}', "library.toml")
    return only


def sent(step):
    return dict(parse_qsl(urlsplit(step.url).query if step.body is None else step.body, keep_blank_values=True))


def encoded(answer):
    return answer if isinstance(answer, bytes) else (answer if isinstance(answer, str) else json.dumps(answer)).encode()


def read(text, answer, charset=None):
    made = recipe(text)
    return made.read(made.first_steps()[0], encoded(answer), charset)


def run(text, server):
    """The steps made, the paths found and the problems. Each step is read by a fresh copy, as after a resume."""
    made = recipe(text)
    steps, paths, problems = made.first_steps(), [], []
    for step in steps:
        assert fetchable(step.url) == step.url and len(steps) < 50
        results = pickle.loads(pickle.dumps(made)).read(step, encoded(server(step)), None)
        steps += results.steps
        paths += [link.url.removeprefix(SITE) for link in results.links]
        problems += filter(None, [results.problem])
    return steps, list(dict.fromkeys(paths)), problems


def test_the_manual_has_an_example_of_each_kind_and_every_key():
    assert [len(made.first_steps()) for made in parse_recipes("\n".join(EXAMPLES), "manual")] == [1, 1, 2]
    assert len(read(EXAMPLES[0].split("\n", 2)[2], "<form><input name=query></form>").steps) == 72
    assert [key for keys in KEYS.values() for key in keys if f"`{key}`" not in MANUAL] == []


def test_keys_are_forgiving_but_field_names_are_kept():
    text = f'\ufeff[[RECIPE]]\r\n\r\nName="r"\r\nKIND="Form"\r\nURL="{SITE}"\r\nPage-Field="P"\r\nFields.Sort-By="a b"'
    assert parse_recipes(text, "f")[0].first_steps()[0].url == SITE + "/?Sort-By=a%20b&P=1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FORM + 'page_feild = "p"', '"page_feild" is not a key of a recipe of the kind "form"; use "page_field".'),
        (FORM + 'URL = "x"', '"URL" is given twice'),
        (FORM + "page_field = 1", '"page_field" must be some text'),
        (FORM + 'page_field = "p"\nstep = true', '"step" must be a whole number'),
        (FORM + 'page_field = "p"\nfields = 1', '"fields" must be a table'),
        (FORM + 'offset_field = "p"', '"offset_field" needs "step"'),
        (FORM + "fields.a = []", "empty list"),
        (FORM + "fields.a.b = 1", "quote a name that has a dot"),
        (FORM + "fields.a = 0x" + "f" * 5000, "cannot be sent"),
        (FORM + "fields.a = { from = 9, to = 1 }", '"to" must be a whole number from 9'),
        (FORM + "fields.a = { from = 1, to = 999999999 }", "more than 5,000"),
        (FORM + "fields = { a = { from = 1, to = 99 }, b = { from = 1, to = 99 } }", "more than 5,000"),
        (FORM + 'encoding = "rot13"', '"encoding" is not'),
        (FORM + '[[recipe]]\nname = "r"', "an earlier recipe"),
        (FORM + "[[recipe]]\n" + FORM, 'recipe 2: "name" is missing'),
        (FORM + "[fields]", '"fields" is out of place'),
        (FORM + "a = " + "[" * 5000, "too deeply nested"),
        ('kind = "form"\nurl = "file:///reports"', '"url" is not a web address'),
        ('kind = "sql"', "form, json, oai"),
        ("kind = form", "line 3"),
        (API, '"link" is missing'),
        (JSON + 'page_field = "p"\nfields = 1', '"fields" must be a table'),
        (API + 'link_template = "https://{host}/a"', "after its host"),
        (JSON + 'next = "n"\npage_field = "p"', "cannot go with"),
        (JSON + 'body = "[1]"', "not a JSON object"),
        (OAI + 'from = "2020-13-01"', "not a date"),
        (OAI + "from = 2020-01-02\nuntil = 2020-01-01", "is before"),
        (OAI.replace("/oai", "/oai?verb=Identify"), "base address"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_fault_is_named(text, words):
    with pytest.raises(BadRecipe, match=r"^library\.toml") as caught:
        recipe(text)
    assert words in str(caught.value)


def test_each_combination_of_fields_is_a_search():
    text = FORM + 'method = "POST"\nfields = { t = ["é", ["a", "b"]], y = { from = 1990, to = 1995, step = 5 } }'
    steps = recipe(text).first_steps()
    assert [step.body for step in steps] == ["t=%C3%A9&y=1990", "t=%C3%A9&y=1995", "t=a&t=b&y=1990", "t=a&t=b&y=1995"]
    assert steps[0].content_type == "application/x-www-form-urlencoded"


SEARCH_PAGE = """<meta charset=iso-8859-1><form action=/site><input name=words></form>
<table><form id=pubs method=POST action="list.aspx?db=1"><tr><td><input type=hidden name=__VIEWSTATE value="a+/=">
<input name=q value=old><input type=checkbox name=on checked><input type=checkbox name=off><input name=no disabled>
<select name=sort><option>Title<option selected> By  date </select><select name=n><option value=10>Ten</select>
<textarea name=note>x</textarea><input type=submit name=go value=Go><input type=submit name=clear value=Clear>
</td></tr></form></table><input name=outside>"""


def test_a_form_is_sent_as_a_browser_would():
    (step,) = read(FORM_PAGE + 'fields.q = "café ☃"', SEARCH_PAGE).steps
    assert step.url == SITE + "/find/list.aspx?db=1"
    assert step.body == "__VIEWSTATE=a%2B%2F%3D&on=on&sort=By%20date&n=10&note=x&go=Go&q=caf%E9%20%26%239731%3B"
    (step,) = read(FORM_PAGE + 'form = "pubs"\nmethod = "get"\nfields.clear = "Clear"', SEARCH_PAGE).steps
    assert step.body is None and "clear" in sent(step) and not {"go", "db"} & set(sent(step))


def results_page(page, numbers):
    rows = "".join(f'<li><a href="/search?id={n}&p={page}">Report {n}</a>' for n in numbers)
    return f"""<nav><a href=/news/{page}>News</a></nav><p><a href=/help>Help</a><ul>{rows}</ul>
        <a href="?o=title&p={page}">Title</a> <a href="?sort=date&p={page}">Date</a>
        <a href="?p={page + 1}">{page + 1}</a> <a href="/more/{page + 1}">Next »</a>"""


@pytest.mark.parametrize("past_the_end", [[], [5], [1, 2]], ids=["empty", "clamped", "starts again"])
@pytest.mark.parametrize("method", ["get", "post"])
def test_paging_a_form_ends_one_page_past_the_last(past_the_end, method):
    def server(step):
        page = int(sent(step)["p"])
        return results_page(page, {1: [1, 2], 2: [3, 4], 3: [5]}.get(page, past_the_end))

    steps, paths, problems = run(FORM + f'method = "{method}"\npage_field = "p"', server)
    assert [sent(step) for step in steps] == [{"p": page} for page in "1234"]
    assert set(re.findall(r"id=(\d)", "".join(paths))) == set("12345") and not problems
    assert not any("more" in path or "sort" in path for path in paths)


def test_pager_links_are_no_results_and_are_crawled_only_without_paging():
    page = '<p>None. <a href="?p=2">Next</a> <a href="?sort=date">Date</a>'
    assert read(FORM + 'page_field = "p"', page) == Results()
    assert [link.text for link in read(FORM, page).links] == ["Next", "Date"]
    assert read(FORM + 'page_field = "p"', page + '<a href="?page=tides">Tides</a>').steps


def test_the_page_limit_is_a_problem():
    text = FORM + 'offset_field = "p"\nstep = 20\nmax_pages = 3'
    steps, _, problems = run(text, lambda step: results_page(1, [sent(step)["p"]]))
    assert [sent(step)["p"] for step in steps] == ["0", "20", "40"]
    assert problems == ["the list was stopped at max_pages (3), and may go on"]


def test_json_items_give_links_through_lists_and_templates():
    item = {"id": "a/b {c}", "dc.title": ["Tides\n\ud800"], "about": "x" * 999, "files": [{"url": "1.pdf"}, {"url": 2}]}
    text = API + f'link = "files.url"\nlink_template = "{SITE}/r/{{id}}"\ntitle = "dc.title"\ndescription = "about"'
    links = read(text, {"results": [item, {"id": ".."}, None, {"files": {"url": "file:///a.pdf"}}]}).links
    assert [link.url for link in links] == [SITE + "/1.pdf", SITE + "/r/a%2Fb%20%7Bc%7D"]
    assert {(link.text, link.around) for link in links} == {("Tides ?", "x" * 300)}


@pytest.mark.parametrize(
    ("keys", "asked"),
    [
        ('next = "more.url"', [0, 2, 4]),
        ('cursor = "more.at"\ncursor_field = "at"', [0, 2, 4]),
        ('offset_field = "at"', [0, 2, 4, 5]),
        ('page_field = "at"\nstart = 0\nstep = 2', [0, 2, 4, 6]),
        ('offset_field = "paging.at"\nbody = { q = "x" }', [0, 2, 4, 5]),
        ('offset_field = "at"\nmethod = "post"\npage_in = "url"', [0, 2, 4, 5]),
    ],
)
def test_json_paging(keys, asked):
    def position(step):
        return (
            json.loads(step.body or "{}").get("paging", {}).get("at", int(sent(replace(step, body=None)).get("at", 0)))
        )

    def server(step):
        at = position(step)
        more = {"url": f"?at={at + 2}", "at": at + 2} if at < 4 else None
        return {"results": [{"url": f"/{n}"} for n in range(5)][at : at + 2], "more": more}

    steps, paths, problems = run(JSON + keys, server)
    assert (list(map(position, steps)), paths, problems) == (asked, ["/0", "/1", "/2", "/3", "/4"], [])


def test_a_repeated_json_page_ends_the_list():
    steps, paths, problems = run(JSON + 'page_field = "p"', lambda step: {"results": [{"url": "/a", "t": step.url}]})
    assert (len(steps), paths, problems) == (2, ["/a"], [])


def oai(inside):
    return f'\n<?xml version="1.0"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{inside}</OAI-PMH>'


def records(number, token=""):
    metadata = f"""<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tides\x0c &amp; bars</dc:title>
        <dc:identifier>TR-1</dc:identifier><dc:identifier> {SITE}/{number} </dc:identifier>
        <dc:relation>{SITE}/{number}.pdf</dc:relation><dc:description>A survey.</dc:description></metadata>"""
    gone = f'<record><header status="deleted"/>{metadata.replace(SITE, SITE + "/gone")}</record>'
    token = f"<resumptionToken>{token}</resumptionToken>"
    return oai(f"<ListRecords><record><header/>{metadata}</record>{gone}{token}</ListRecords>")


def test_oai_sends_its_token_alone():
    text = OAI + 'set = "a:b"\nfrom = 2020-01-01T01:00:00+01:00'
    steps, paths, problems = run(text, lambda step: records(2) if "Token" in step.url else records(1, "x/+ y"))
    assert [sent(step) for step in steps] == [
        {"verb": "ListRecords", "metadataPrefix": "oai_dc", "from": "2020-01-01T00:00:00Z", "set": "a:b"},
        {"verb": "ListRecords", "resumptionToken": "x/+ y"},
    ]
    assert (paths, problems) == (["/1", "/1.pdf", "/2", "/2.pdf"], [])
    assert {(link.text, link.around) for link in read(OAI, records(1)).links} == {("Tides & bars", "A survey.")}


def test_oai_ends_at_a_repeated_token():
    steps, _, (problem,) = run(OAI, lambda step: records(1, "b" if step.url.endswith("=a") else "a"))
    assert len(steps) == 3 and "repeated" in problem


def test_an_empty_database_is_no_problem():
    assert read(OAI, oai('<error code="noRecordsMatch"/>')) == read(JSON, {"results": []}) == Results()


@pytest.mark.parametrize(
    ("text", "answer", "problem"),
    [
        (FORM, {"error": 1}, "the answer is not a web page"),
        (FORM_PAGE, "<p>Moved", "the page has no form"),
        (FORM_PAGE, SEARCH_PAGE, "several forms"),
        (FORM_PAGE + 'form = "x"', SEARCH_PAGE, 'no form named "x"'),
        (FORM_PAGE + "fields.year = 1", SEARCH_PAGE, 'has the field "year"'),
        (FORM_PAGE + "fields = {q = 1, yaer = 1}", "<form><input name=q><input name=year>", 'has no field "yaer"'),
        (FORM_PAGE, '<form action="javascript:go()">', "not a web address"),
        (JSON, "<html>", "the answer is not JSON"),
        (JSON, {}, 'the answer has no "results"'),
        (JSON, {"results": 3}, "is not a list"),
        (JSON, {"results": [{"url": "Tide tables"}]}, 'no item has an address at "url"'),
        (JSON + 'next = "nxt"', {"results": [{"url": "/a"}]}, 'has no "nxt"'),
        (JSON + 'next = "n"', {"results": [{"url": "/a"}], "n": 2}, "not a web address"),
        (JSON, "[" * 100_000, "nested too deeply"),
        (JSON, "[" * 200 + "]" * 200, "nested too deeply"),
        (JSON, "9" * 5000, "too large"),
        (JSON, "1e999", "too large"),
        (OAI, "", "not well-formed"),
        (OAI, "<html/>", "not OAI-PMH"),
        (OAI, oai("<Identify/>"), 'no "ListRecords"'),
        (OAI, oai('<error code="badArgument">No such\nset</error>'), "answered badArgument: No such set"),
        (OAI, oai("<ListRecords><record/></ListRecords>"), "no record has a web address"),
        (OAI, '<!DOCTYPE a [<!ENTITY e "x">]><OAI-PMH><error code="&e;"/></OAI-PMH>', "DOCTYPE"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_wrong_answer_is_a_problem(text, answer, problem):
    assert problem in read(text, answer).problem


def test_a_step_from_before_a_recipe_changed_its_kind_is_a_problem():
    assert "may have changed" in recipe(JSON).read(recipe(FORM_PAGE).first_steps()[0], b"{}", None).problem


def mutations(original, pieces):
    def apply(edits):
        text = original
        for at, length, piece in edits:
            text = text[:at] + piece + text[at + length :]
        return text

    return st.lists(st.tuples(st.integers(0, len(original)), st.integers(0, 8), pieces), max_size=3).map(apply)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (FORM_PAGE + "fields.q = 1", SEARCH_PAGE),
        (FORM + 'page_field = "p"', results_page(1, [1])),
        (JSON + 'next = "n"', {"results": [{"url": SITE + "/a"}], "n": SITE + "/b"}),
        (OAI, records(1, "a")),
    ],
    ids=["form page", "results", "json", "oai"],
)
@SEEDED
@given(data=st.data(), charset=st.sampled_from([None, "latin-1", "utf-16", "hex", "idna", "rot13", "?"]))
def test_reading_never_raises(text, answer, data, charset):
    pieces = st.binary(max_size=4) | st.sampled_from([b"\\ud800", b"[", b"<select>", b"</form>", b"\xff", b"&#0;"])
    results = read(text, data.draw(mutations(encoded(answer), pieces)), charset)
    assert all(fetchable(found.url) for found in results.links + results.steps)


VALUES = st.sampled_from(
    ['"a"', '""', "0", "-1", "nan", "true", "[]", '["a", 1]', "{}", "{a=[{}]}", "2020-01-01", "10:00:00"]
)


@SEEDED
@given(st.data(), st.sampled_from(EXAMPLES))
def test_mutated_toml_gives_recipes_or_a_fault(data, example):
    keys = st.sampled_from(KEYS[re.search('kind = "(.*)"', example)[1]])
    changes = data.draw(st.dictionaries(keys, VALUES, max_size=2))
    lines = [line for line in example.splitlines() if line.split()[0] not in changes]
    changed = "\n".join([*lines, *(f"{key} = {value}" for key, value in changes.items())])
    for text in changed, data.draw(mutations(example, st.text(max_size=2) | VALUES)):
        with contextlib.suppress(BadRecipe):
            assert all(made.first_steps() for made in parse_recipes(text, "f"))
