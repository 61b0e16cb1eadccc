"""An OpenAPI description as the rows of a manual."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from json import dumps
from typing import Any

Schema = Mapping[str, Any]
_BOUNDS = {
    "minimum": "at least {:,.10g}",
    "exclusiveMinimum": "over {:,.10g}",
    "maximum": "at most {:,.10g}",
    "exclusiveMaximum": "under {:,.10g}",
    "maxLength": "up to {:,} characters",
    "maxItems": "up to {:,} items",
}


@dataclass(frozen=True, slots=True)
class Value:
    name: str
    place: str  # path, query, body or answer
    kind: str
    is_required: bool
    description: str


@dataclass(frozen=True, slots=True)
class Operation:
    anchor: str
    method: str
    path: str
    role: str
    paragraphs: list[str]
    values: list[Value]


class Manual:
    def __init__(self, description: Schema) -> None:
        self._paths, self._schemas = description["paths"], description["components"]["schemas"]

    def operations(self) -> Iterator[Operation]:
        for path, methods in sorted(self._paths.items()):
            for method, each in methods.items():
                paragraphs = each.get("description", "").split("\n\n")
                values = list(self._values(each))
                yield Operation(each["operationId"], method.upper(), path, each["x-role"], paragraphs, values)

    def _values(self, operation: Schema) -> Iterator[Value]:
        for each in operation.get("parameters", ()):
            kind = self._kind(each["schema"])
            yield Value(each["name"], each["in"], kind, each["required"], each.get("description", ""))
        yield from self._keys(_json_of(operation.get("requestBody", {})), "body")
        for status, answer in operation["responses"].items():
            if status.startswith("2"):
                yield from self._keys(_json_of(answer), "answer")

    def _keys(self, schema: Schema, place: str, prefix: str = "", within: tuple[Schema, ...] = ()) -> Iterator[Value]:
        for form in (each for each in self._forms(schema) if each not in within):
            if "items" in form:
                yield from self._keys(form["items"], place, f"{prefix.removesuffix('.')}[].", within)
            for name, each in form.get("properties", {}).items():
                is_required = place == "body" and name in form.get("required", ())
                yield Value(prefix + name, place, self._kind(each), is_required, each.get("description", ""))
                yield from self._keys(each, place, f"{prefix}{name}.", (*within, form))

    def _kind(self, schema: Schema) -> str:
        kind = " or ".join(map(self._kind_of_form, self._forms(schema)))
        has_default = schema.get("default") not in (None, "", [], {})
        return f"{kind}; by default {dumps(schema['default'])}" if has_default else kind

    def _kind_of_form(self, form: Schema) -> str:
        if "enum" in form or "const" in form:
            return " | ".join(map(dumps, form.get("enum") or [form["const"]]))
        kind = f"list of {self._kind(form['items'])}" if "items" in form else form.get("type", "any")
        return ", ".join([kind, *(words.format(form[key]) for key, words in _BOUNDS.items() if key in form)])

    def _forms(self, schema: Schema) -> list[Schema]:
        """What a value may be, other than null."""
        if "$ref" in schema:
            return self._forms(self._schemas[schema["$ref"].rpartition("/")[2]])
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return [form for each in choices for form in self._forms(each)]
        return [] if schema.get("type") == "null" else [schema]


def _json_of(message: Schema) -> Schema:
    schema: Schema = message.get("content", {}).get("application/json", {}).get("schema", {})
    return schema
