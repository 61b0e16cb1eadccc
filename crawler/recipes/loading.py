"""Recipes from the text of a TOML file."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from crawler.recipes import values
from crawler.recipes.form import FormRecipe
from crawler.recipes.form_page import sendable_encoding
from crawler.recipes.json_api import JsonRecipe
from crawler.recipes.model import BadRecipe, Recipe
from crawler.recipes.oai import OaiRecipe
from crawler.recipes.paging import Counting
from crawler.recipes.reading import brief
from crawler.recipes.table import Table, plain_key

_COMMON = ("name", "kind", "url", "max_pages")
_SEARCH = (*_COMMON, "method", "fields", "page_field", "offset_field", "start", "step")
_ITEMS = ("items", "link", "link_template", "title", "description")
KEYS = {
    "form": (*_SEARCH, "form_page", "form", "encoding"),
    "json": (*_SEARCH, *_ITEMS, "body", "next", "cursor", "cursor_field", "page_in"),
    "oai": (*_COMMON, "set", "from", "until", "metadata_prefix"),
}
_MAX_PAGES = 2000
_MAX_OAI_PAGES = 20_000  # one list holds the whole repository
_MOST_DOTS = 20
_MOST_KEY_DOTS = 30  # tomllib's time and memory grow with the square of them
_KEY_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?m)(?:^|[\[{{,])(?:[ \t]*+{_KEY_PART}[ \t]*+\.){{{_MOST_KEY_DOTS + 1}}}")


def parse_recipes(text: str, origin: str) -> tuple[Recipe, ...]:
    """`origin` names the file in messages."""
    recipes: dict[str, Recipe] = {}
    for number, given in enumerate(_tables(text, origin), 1):
        table = Table(given, f"{origin}, recipe {number}")
        if "name" not in table:
            table.allow(sorted({key for keys in KEYS.values() for key in keys}), "a recipe")
        table.require("name", '"library"')
        name = table.text("name")
        table.where = f'{origin}, recipe "{brief(name)}"'
        if name in recipes:
            raise table.fault("name", "is that of an earlier recipe; give each its own")
        table.require("kind", '"form" (or "json" or "oai")')
        kind = table.choice("kind", KEYS)
        table.allow(KEYS[kind], f'a recipe of the kind "{kind}"')
        recipes[name] = _BUILDERS[kind](name, table)
    return tuple(recipes.values())


def _tables(text: str, origin: str) -> list[dict[str, Any]]:
    if _DEEP_KEY.search(text := text.removeprefix("\ufeff")):
        raise BadRecipe(f"{origin} has a key with more dots than the limit of {_MOST_KEY_DOTS}; simplify it.")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadRecipe(f"{origin} is not valid TOML: {brief(str(error))}; correct it there.") from None
    except (ValueError, RecursionError):
        raise BadRecipe(f"{origin} holds a value that is too long or too deeply nested; simplify it.") from None
    tables = []
    for key, value in document.items():
        if plain_key(key) != "recipe" or not isinstance(value, list) or not all(type(one) is dict for one in value):
            raise BadRecipe(f'{origin}: "{brief(key)}" is out of place; begin each recipe with the line [[recipe]].')
        tables += value
    if not tables:
        raise BadRecipe(f"{origin} holds no recipe; begin each with the line [[recipe]].")
    return tables


def _form(name: str, table: Table) -> FormRecipe:
    if "form_page" not in table:
        table.require("url", '"https://library.example/search"')
    table.needs("form", "form_page")
    table.needs("offset_field", "step")  # a page does not say which of its links are the items
    table.needs("max_pages", "page_field", "offset_field")
    method, label = table.choice("method", ("get", "post")), table.text("encoding")
    encoding = sendable_encoding(label) if label else ""
    if encoding is None:
        raise table.fault("encoding", 'is not an encoding of web pages; use one such as "utf-8" or "windows-1252"')
    return FormRecipe(
        name,
        url=table.address("url"),
        post=method == "post" if method else None,
        encoding=encoding,
        fields=values.fields(table),
        form_page=table.address("form_page"),
        form=table.text("form"),
        counting=_counting(table),
        max_pages=table.number("max_pages", _MAX_PAGES, 1),
    )


def _json(name: str, table: Table) -> JsonRecipe:
    table.require("url", '"https://library.example/api/reports"')
    if "link_template" not in table:
        table.require("link", '"url" (the path to the address of an item)')
    table.one_of("page_field", "offset_field", "next", "cursor")
    table.needs("cursor", "cursor_field")
    table.needs("cursor_field", "cursor")
    table.needs("page_in", "page_field", "offset_field", "cursor_field")
    method, page_in = table.choice("method", ("get", "post")), table.choice("page_in", ("body", "url"))
    post = method == "post" or "body" in table
    if method == "get" and post:
        raise table.fault("body", 'cannot be sent with a GET; write method = "post"')
    if page_in == "body" and not post:
        raise table.fault("page_in", 'names a body that a GET lacks; write method = "post"')
    for key in ("page_field", "offset_field", "cursor_field"):
        if table.text(key).count(".") > _MOST_DOTS:
            raise table.fault(key, f"has more than {_MOST_DOTS} dots; shorten it")
    return JsonRecipe(
        name,
        url=table.address("url"),
        fields=values.fields(table),
        body=values.body(table) if post else None,
        items=table.text("items", "."),
        links=table.texts("link"),
        link_template=values.template(table),
        title=table.text("title"),
        description=table.text("description"),
        next=table.text("next"),
        cursor=table.text("cursor"),
        cursor_field=table.text("cursor_field"),
        counting=_counting(table),
        page_in_body=post and page_in != "url",
        max_pages=table.number("max_pages", _MAX_PAGES, 1),
    )


def _oai(name: str, table: Table) -> OaiRecipe:
    table.require("url", '"https://library.example/oai"')
    url, sets = table.address("url"), table.texts("set")
    if re.search(r"[?&](?:verb|metadataPrefix|set|from|until|resumptionToken)=", url):
        raise table.fault("url", 'must be the base address; remove the request that follows its "?"')
    if len(sets) > values.MOST_SEARCHES:
        raise values.too_many(table, "set")
    since, until = values.datestamp(table, "from"), values.datestamp(table, "until")
    if since and until and len(since) != len(until):
        raise table.fault("until", 'must be as precise as "from"; give a time with both or with neither')
    if until and until < since:
        raise table.fault("until", 'is before "from"; swap them')
    prefix = table.text("metadata_prefix", "oai_dc")
    return OaiRecipe(name, url, sets, since, until, prefix, table.number("max_pages", _MAX_OAI_PAGES, 1))


def _counting(table: Table) -> Counting | None:
    table.needs("start", "page_field", "offset_field")
    table.needs("step", "page_field", "offset_field")
    key = table.one_of("page_field", "offset_field")
    if key is None:
        return None
    field, by_page = table.text(key), key == "page_field"
    if field in table.values.get("fields", {}):
        raise table.fault(key, 'is also among the "fields"; remove it there, and set "start" instead')
    step = table.number("step", 1, 1) if by_page or "step" in table else None
    return Counting(field, table.number("start", 1 if by_page else 0, 0), step)


_BUILDERS: dict[str, Callable[[str, Table], Recipe]] = {"form": _form, "json": _json, "oai": _oai}
