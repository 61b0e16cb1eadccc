"""What a page holds besides its text and links: what it loads, its scripts, its forms and its word to robots."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from crawler.finding import plain_addresses

_LOADED = {"img": ("src", "data-src"), "script": ("src",), "video": ("poster",), "input": ("src",), "track": ("src",)}
_LOADED_RELS = {"stylesheet", "icon"}
_ROOT_IDS = {"root", "app", "__next", "__nuxt", "___gatsby", "application", "react-root"}
_SEARCH = re.compile(r"search|query|find|browse|lookup|buscar", re.IGNORECASE)
_UNTYPED = ("hidden", "submit", "button", "image", "reset", "password")


@dataclass(slots=True)
class Form:
    action: str
    is_named_search: bool
    fields: int = 0


@dataclass(slots=True)
class Fittings:
    loaded: list[str] = field(default_factory=list)
    script_sources: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    styles: list[str] = field(default_factory=list)
    robots: list[tuple[str, str]] = field(default_factory=list)  # meta tags' names and contents
    forms: list[Form] = field(default_factory=list)  # those outside menus
    has_password: bool = False
    has_app_root: bool = False

    def note(self, tag: str, attributes: Mapping[str, str], in_menu: bool) -> None:
        for name, value in attributes.items():
            if name != "class" and (name != "href" or ":" in value):  # those are most of them, and say nothing here
                self._note_attribute(tag, name, value)
        if tag == "link" and _LOADED_RELS & set(attributes.get("rel", "").lower().split()):
            self.loaded.append(attributes.get("href", ""))
        elif tag == "meta" and "no" in attributes.get("content", "").lower():
            self.robots.append((attributes.get("name", "").strip().lower(), attributes["content"]))
        elif not in_menu and tag in ("form", "input", "select", "button"):
            self._note_control(tag, attributes)

    def _note_attribute(self, tag: str, name: str, value: str) -> None:
        if name == "href":
            if value.lstrip()[:11].lower() == "javascript:":
                self.scripts.append(value)
        elif name == "id":
            self.has_app_root |= value in _ROOT_IDS
        elif name == "background" or name in _LOADED.get(tag, ()):
            self.loaded.append(value)
            self.script_sources += [value] if tag == "script" else []
        elif name == "srcset":
            self.loaded += [words[0] for each in re.split(r",\s+|(?<=\d[wx]),", value) if (words := each.split())]
        elif name == "style":
            self.loaded += plain_addresses.in_style(value) if "(" in value else []
        elif name.startswith("on"):
            self.scripts.append(value)
        elif name == "ng-app":
            self.has_app_root = True

    def _note_control(self, tag: str, attributes: Mapping[str, str]) -> None:
        kind = attributes.get("type", "").lower()
        words = " ".join(attributes.get(name, "") for name in ("action", "id", "name", "role", "type", "value"))
        is_named_search = kind != "hidden" and bool(_SEARCH.search(words))
        self.has_password |= kind == "password"
        if tag == "form":
            self.forms.append(Form(attributes.get("action", ""), is_named_search))
        elif self.forms:
            self.forms[-1].is_named_search |= is_named_search
            self.forms[-1].fields += tag != "button" and kind not in _UNTYPED
