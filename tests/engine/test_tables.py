"""Refusals name the line of the key at fault."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FaultyFile
from engine.key_lines import key_lines
from engine.tables import read_table

TEXT = '''# a = [comment]
note = """two [lines]
b = "quoted\\""""
when = 1979-05-27 07:32:00.5

[[shelf]]
"odd.key" = 'x # y'

[[shelf]]
books = [
  { size = 1.5 },  # }
  { size = "large", cover.colour = 3 },
]

[shelf.label]
text = 4
'''


@pytest.mark.parametrize(
    ("fault", "line"),
    [
        (lambda file: file.number("when"), 4),
        (lambda file: file.tables("shelf")[0].allow(["books"]), 7),
        (lambda file: file.tables("shelf")[0].text("absent"), 6),
        (lambda file: file.tables("shelf")[1].tables("books")[1].number("size"), 12),
        (lambda file: file.tables("shelf")[1].tables("books")[1].table("cover").text("colour"), 12),
        (lambda file: file.tables("shelf")[1].table("label").switch("text"), 16),
        (lambda file: file.tables("shelf")[1].table("label").refuse("no"), 15),
    ],
)
def test_a_refusal_names_its_line(tmp_path, fault, line):
    (tmp_path / "a.toml").write_text(TEXT, encoding="utf-8")
    with pytest.raises(FaultyFile, match=f"a.toml, line {line}: "):
        fault(read_table(tmp_path / "a.toml"))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ab.[]{}#=,'\"\\\n ", max_size=6), unique=True, max_size=5))
def test_no_text_in_a_key_or_a_value_misleads(names):
    text = "".join(f"{json.dumps(name)} = [{json.dumps(name)}]\n" for name in names)
    assert [key_lines(text)[(name,)] for name in tomllib.loads(text)] == list(range(1, len(names) + 1))
