import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.decoding import decode

TEXT = "Informe del año: “señales” – café\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_is_the_same_however_it_was_saved(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_mark(encoding):
    text = TEXT + "and a few plain words after it"
    assert decode(text.encode(encoding)) == text


def test_a_big_endian_mark_is_obeyed():
    assert decode(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


def test_valid_utf8_outranks_a_stale_declaration():
    assert decode(TEXT.encode(), "iso-8859-1") == TEXT


def test_a_declaration_settles_what_is_not_utf8():
    assert decode("Отчёт".encode("koi8-r"), "koi8-r") == "Отчёт"


@pytest.mark.parametrize("declared", ["no-such-encoding", "utf-8", "hex", "idna", "a\0b"])
def test_a_useless_declaration_is_passed_over(declared):
    assert decode(TEXT.encode("cp1252"), declared) == TEXT


def test_a_character_cut_by_a_size_limit_is_dropped():
    assert decode("año ñ".encode()[:-1]) == "año "


def test_one_bad_byte_does_not_spoil_utf8():
    assert decode(TEXT.encode() + b"\xff end") == TEXT + "\ufffd end"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.binary(max_size=40), st.sampled_from([None, "shift_jis", "utf-16", "ascii"]))
def test_any_bytes_give_text_that_can_be_stored(data, declared):
    text = decode(data, declared)
    assert text.encode().decode() == text
