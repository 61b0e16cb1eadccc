"""Lists of scope labels, as people save them; and the rule files that each side of a comparison stands for."""

from pathlib import Path

import pytest

from govharvest.errors import BadInput
from govharvest.pipeline.scoping.comparing import rule_files_of
from govharvest.pipeline.scoping.label_lists import read_labels

CLEAN = "url,scope,borderline,note\nhttps://a.example/1,in,,Año\nhttps://a.example/2,out,yes,\nhttps://a.example/3,,,\n"


@pytest.fixture
def read(tmp_path):
    def labels(content):
        (tmp_path / "labels").write_bytes(content.encode() if isinstance(content, str) else content)
        given = read_labels(tmp_path / "labels", "import", "Ana")
        return [
            (row.input.url, row.label.scope, row.label.borderline, row.label.note) for row in given.rows
        ], given.blank

    return labels


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        ("Labels of May\r\n\r\n" + CLEAN.replace(",", ";")).encode("cp1252"),
        CLEAN.replace("url,scope", "URL,Decision").replace(",in,", ", In Scope ,").replace(",out,yes", ",REJECT,TRUE"),
        '{"url": "https://a.example/1", "scope": true, "note": "Año"}\n'
        '{"url": "https://a.example/2", "label": "out", "borderline": true}\n'
        '{"url": "https://a.example/3", "scope": null}',
    ],
)
def test_a_list_as_people_save_it(read, saved):
    assert read(saved) == ([("https://a.example/1", "in", False, "Año"), ("https://a.example/2", "out", True, None)], 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace(",out,", ",maybe,"), 'Line 3 .* has the scope "maybe"'),
        (CLEAN.replace("yes", "a bit"), "Line 3 .* under borderline"),
        (CLEAN.replace("https://a.example/1", ""), "Line 2 .* neither a file nor an address"),
        (CLEAN.replace("scope", "status"), 'no column "scope"'),
        ("name,scope\na,in", 'header that has "file" or "url"'),
    ],
)
def test_a_fault_is_named(read, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("side", "other", "files"),
    [
        ("shipped", "current", ""),
        ("current", "new", "a b"),
        ("new", "current", "a b new"),
        ("new", "old", "a b new"),
        ("new", "a", "new b"),
        ("a", "new", "a b"),
        ("a", "b", "a"),
        ("a", "applied", "a b"),
    ],
)
def test_the_files_of_a_side(side, other, files):
    assert rule_files_of(side, other, [Path("a"), Path("b")]) == list(map(Path, files.split()))
