"""Our dataclasses as JSON values and back, for caches and the database."""

import dataclasses
import types
import typing
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")
_SCALARS, _SEQUENCES = (str, int, float, types.NoneType), (tuple, list)


def to_plain(value: Any) -> Any:
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, _SEQUENCES):
        return [to_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    return {name: to_plain(getattr(value, name)) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    if not dataclasses.is_dataclass(kind):
        raise TypeError(f"a {kind.__name__} is not a JSON value")
    return tuple(field.name for field in dataclasses.fields(kind))


def from_plain(kind: type[T], plain: Any) -> T:
    """A field that `plain` lacks takes its default, so values stored before the field was added still load."""
    return cast(T, _builder(cast(Any, kind))(plain))


@cache
def _builder(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        (present,) = (_builder(argument) for argument in arguments if argument is not types.NoneType)
        return lambda plain: None if plain is None else present(plain)
    if origin is tuple:
        item = _builder(arguments[0])
        return lambda plain: tuple(map(item, plain))
    if origin is dict:
        value = _builder(arguments[1])
        return lambda plain: {key: value(each) for key, each in plain.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = {name: _builder(hint) for name, hint in typing.get_type_hints(kind).items()}
        return lambda plain: kind(**{name: build(plain[name]) for name, build in fields.items() if name in plain})
    return lambda plain: plain
