"""The forms of a page, and what a browser would send for each. As in `outline`, no tree is built."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from lxml import etree
from w3lib.encoding import html_to_unicode, resolve_encoding

from crawler.finding.outline import one_line
from crawler.finding.pages import decode
from crawler.recipes.queries import Pairs
from crawler.recipes.reading import Unreadable, address

_MOST_BYTES = 5_000_000
_MOST_DEPTH = 10_000  # libxml2 looks through all the open elements for many a tag
_STEP = 1 << 14


@dataclass(slots=True)
class Form:
    attributes: dict[str, str]
    names: set[str] = field(default_factory=set)  # of all its controls
    values: list[tuple[str, str]] = field(default_factory=list)
    buttons: list[Pairs] = field(default_factory=list)  # what pressing each one sends

    def defaults(self, given: Collection[str]) -> Pairs:
        """What the recipe leaves unsaid. The first button is pressed, unless the recipe names another."""
        pressed = "__EVENTTARGET" in given or any(name in given for button in self.buttons for name, _ in button)
        button = self.buttons[0] if self.buttons and not pressed else []
        return [(name, value) for name, value in [*self.values, *button] if name not in given]


@dataclass(frozen=True, slots=True)
class Submission:
    url: str | None  # None if only a script can send the form
    post: bool
    encoding: str
    defaults: Pairs
    unknown: list[str]  # the recipe's fields that the form lacks


def sendable_encoding(label: str) -> str | None:
    """Python's name for an encoding in which a browser would send a form."""
    try:
        name = resolve_encoding(label)
        if name and name.startswith("utf"):
            return "utf-8"
        return name if name and "a=&.\u20ac".encode(name, "xmlcharrefreplace").startswith(b"a=&.") else None
    except (LookupError, ValueError):
        return None


def read_form(data: bytes, url: str, charset: str | None, label: str, given: Collection[str]) -> Submission:
    """`label` is the id or name of the form, or empty. `given` names the fields that the recipe fills."""
    data = data[:_MOST_BYTES]
    encoding, markup = decode(data, charset)
    if data.isascii():  # its bytes prove nothing, so what is declared counts
        encoding = html_to_unicode(f"text/html; charset={charset}" if charset else None, data)[0]
    page = _Forms(markup)
    form = _choose(page.forms, label, given)
    labels = [*form.attributes.get("accept-charset", "").replace(",", " ").split(), encoding]
    encoding = next(filter(None, map(sendable_encoding, labels)), "utf-8")
    action = form.attributes.get("action", "").strip()
    target = address(address(url, page.base or "") or url, action) if action else url
    post = form.attributes.get("method", "").strip().lower() == "post"
    unknown = sorted(name for name in set(given) - form.names if not name.startswith("__"))  # scripts add ASP.NET's
    return Submission(target, post, encoding, form.defaults(given), unknown)


def _choose(forms: list[Form], label: str, given: Collection[str]) -> Form:
    if label:
        forms = [form for form in forms if label in (form.attributes.get("id"), form.attributes.get("name"))]
    if not forms:
        raise Unreadable(f'the page has no form named "{label}"' if label else "the page has no form")
    best = max(forms, key=lambda form: len(form.names.intersection(given)))
    if label or best.names.intersection(given) or (len(forms) == 1 and not given):
        return best
    if given:
        raise Unreadable(f'no form on the page has the field "{min(given)}"')
    raise Unreadable('the page has several forms, and the recipe names none with "form"')


class _Forms:
    def __init__(self, markup: str) -> None:
        self.forms: list[Form] = []
        self.base: str | None = None
        self._depth = 0
        self._form: Form | None = None
        self._control: dict[str, str] | None = None  # the open select or textarea
        self._options: list[tuple[dict[str, str], list[str]]] = []
        self._text: list[str] | None = None
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
        data = markup.encode(errors="replace") or b" "
        for offset in range(0, len(data), _STEP):
            if self._depth < _MOST_DEPTH:
                parser.feed(data[offset : offset + _STEP])
        parser.close()

    # The parser calls the next four.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "form":
            self._form = Form(dict(attributes))
            self.forms.append(self._form)
        elif tag == "option" and self._control:
            self._text = []
            self._options.append((dict(attributes), self._text))
        elif self._form and "disabled" not in attributes:
            if tag in ("input", "button"):
                _note_input(self._form, tag, attributes)
            elif tag in ("select", "textarea") and attributes.get("name"):
                self._control, self._options, self._text = dict(attributes), [], []

    def end(self, tag: str) -> None:
        self._depth -= 1
        # libxml2 ends a form with the cell or row that it began in, often before any control; a browser goes on.
        if tag == "form" and self._form and self._form.buttons:
            self._form = None
        elif tag in ("select", "textarea") and self._control and self._form:
            name = self._control["name"]
            values = self._selected("multiple" in self._control) if tag == "select" else ["".join(self._text or [])]
            self._form.names.add(name)
            self._form.values += [(name, value) for value in values]
            self._control = self._text = None

    def data(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def close(self) -> None:
        pass

    def _selected(self, multiple: bool) -> list[str]:
        chosen = [option for option in self._options if "selected" in option[0]]
        if not multiple:
            chosen = chosen[-1:] or [option for option in self._options if "disabled" not in option[0]][:1]
        return [option.get("value", one_line("".join(text))) for option, text in chosen if "disabled" not in option]


def _note_input(form: Form, tag: str, attributes: Mapping[str, str]) -> None:
    name, value = attributes.get("name", ""), attributes.get("value")
    kind = attributes.get("type", "submit" if tag == "button" else "text").strip().lower()
    form.names.add(name)
    if kind == "submit":
        form.buttons.append([(name, value or "")] if name else [])
    elif kind == "image":
        form.buttons.append([(f"{name}.{axis}", "0") for axis in "xy"] if name else [])
    elif name and kind in ("checkbox", "radio"):
        if "checked" in attributes:
            form.values.append((name, "on" if value is None else value))
    elif name and kind not in ("reset", "button", "file"):
        form.values.append((name, value or ""))
