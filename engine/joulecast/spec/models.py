"""The options that every model takes, and the lookup of a `kind`."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, ValidationError, WithJsonSchema

from joulecast.errors import nearest
from joulecast.spec.fields import Many, Name, Options, SpecPeriod, text_stands_for

_BUILT_IN = "joulecast.models.kinds"
ENTRY_POINT_GROUP = "joulecast.models"


class Decompose(Options):
    method: Literal["x13", "stl"]
    parts: Literal["adjusted", "each"] = "adjusted"
    """Forecast trend and irregular together and carry the season on, or forecast each of the three."""


_OrItsMethod = text_stands_for("method", Decompose | Literal["x13", "stl"])


class ModelOptions(Options):
    kind: str
    inputs: Many[Name] | None = None
    """The variables that the model may use."""
    train_from: SpecPeriod | None = None
    """The first period that the model learns to predict. Its lookback may reach earlier."""
    decompose: Annotated[Decompose, _OrItsMethod] | None = None
    """Take out holidays, split the rest into trend, seasonal and irregular parts, and forecast those."""


@cache
def kind_names() -> tuple[str, ...]:
    built_in = [module.name for module in pkgutil.iter_modules(import_module(_BUILT_IN).__path__)]
    return tuple(sorted({*built_in, *entry_points(group=ENTRY_POINT_GROUP).names}))


@cache
def kind_class(kind: str) -> type[ModelOptions]:
    """Kinds are found by name and imported on demand, so a new one needs no edit elsewhere."""
    if plugged_in := entry_points(group=ENTRY_POINT_GROUP, name=kind):
        return plugged_in[kind].load()
    members = vars(import_module(f"{_BUILT_IN}.{kind}")).values()
    classes = [member for member in members if isinstance(member, type) and issubclass(member, ModelOptions)]
    return next(model for model in classes if model.model_fields["kind"].default == kind)


def _as_its_kind(value: Any) -> ModelOptions:
    if isinstance(value, ModelOptions):
        return value
    options = {"kind": value} if isinstance(value, str) else value
    if not isinstance(options, dict) or not isinstance(kind := options.get("kind"), str):
        raise ValueError(f"A model needs a kind, like {{kind: linear}}. Kinds: {', '.join(kind_names())}.")
    if kind not in kind_names():
        error = ValueError(f"There is no model kind '{kind}'. {nearest(kind, kind_names())}")
        raise ValidationError.from_exception_data(
            "Model", [{"type": "value_error", "loc": ("kind",), "input": kind, "ctx": {"error": error}}]
        )
    return kind_class(kind).model_validate(options)


def _named_by_kind(value: Any) -> Any:
    kinds = [value] if isinstance(value, str) else value
    is_listed = isinstance(kinds, list) and all(isinstance(kind, str) for kind in kinds)
    return {kind: kind for kind in kinds} if is_listed else value


AnyModel = Annotated[
    ModelOptions,
    PlainValidator(_as_its_kind),
    PlainSerializer(lambda model: model.model_dump(mode="json", by_alias=True)),
    WithJsonSchema({"$comment": "AnyModel"}),
]
"""A model of any installed kind: `{kind: ets, ...}`, or just `ets`."""
Models = Annotated[
    dict[Name, AnyModel],
    BeforeValidator(_named_by_kind, json_schema_input_type=dict[Name, AnyModel] | list[str] | str),
]
"""By name, or a list of kinds that are their own names."""
