"""The base of every spec object, and the kinds of value that several of them share."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from joulecast.errors import listing, nearest
from joulecast.periods import Lag, Period
from joulecast.spec.document import Scalar

T = TypeVar("T")
Aggregate = Literal["sum", "mean", "last", "max"]
Fill = Literal["linear", "previous"]


class Options(BaseModel):
    """Frozen and closed to unknown keys. A validator's ValueError reaches the user as written."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="wrap")
    @classmethod
    def _name_the_nearest_key(cls, data: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(data)
        except ValidationError as error:
            details = [cls._with_hint(detail) for detail in error.errors()]
            raise ValidationError.from_exception_data(cls.__name__, details) from None

    @classmethod
    def _with_hint(cls, detail: ErrorDetails) -> InitErrorDetails:
        message, name = detail["msg"], str(detail["loc"][0]) if detail["loc"] else ""
        keys = [field.alias or key for key, field in cls.model_fields.items()]
        if detail["type"] == "extra_forbidden" and len(detail["loc"]) == 1:
            message = f"'{name}' is not a key here. {nearest(name, keys)}"
        elif detail["type"] == "model_type" and not detail["loc"]:
            message = f"keys and values, with keys from: {listing(keys, 12)}"
        error = PydanticCustomError(detail["type"], "{message}", {"message": message})
        return {"type": error, "loc": detail["loc"], "input": detail["input"]}


def _from_text(kind: type[T], parse: Callable[[str], T]) -> PlainValidator:
    return PlainValidator(lambda value: value if isinstance(value, kind) else parse(str(value)))


def parse_rate(text: str) -> float:
    match = re.fullmatch(r"([-+]?(?:\d{1,6}(?:\.\d*)?|\.\d+)(?:e-\d\d?)?) *%", text.strip().replace("−", "-"))
    if not match:
        raise ValueError(f"'{text}' is not a rate. Write it with a percent sign, like 2.5%.")
    return float(match[1]) / 100


def beside_its_file(value: Any) -> Any:
    if isinstance(value, Scalar):
        return Path(os.path.normpath(value.file.parent.absolute() / value.replace("\\", "/")))
    return value


def text_stands_for(key: str, forms: Any) -> BeforeValidator:
    """Lets `{key: text}` be written as the text alone. `forms` is what the JSON Schema then allows."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, json_schema_input_type=forms
    )


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _keyed(value: Any) -> Any:
    if isinstance(value, str):
        return {value: {}}
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        if repeated := [name for position, name in enumerate(value) if name in value[:position]]:
            raise ValueError(f"'{repeated[0]}' is listed twice. Remove one.")
        return {name: {} for name in value}
    if isinstance(value, dict):
        return {name: {} if options is None else options for name, options in value.items()}
    return value


class _AlsoWrittenAs:
    """Adds the shorthand that a BeforeValidator accepts to the JSON Schema."""

    def __init__(self, *forms: dict[str, Any]) -> None:
        self.forms = forms

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [handler(schema), *self.forms]}


_TEXT = {"type": ["string", "number", "boolean"]}  # editors type `2021` and `NO` before the engine sees them

Text = Annotated[str, StringConstraints(strip_whitespace=True), WithJsonSchema(_TEXT)]
Name = Annotated[Text, StringConstraints(min_length=1)]
Many = Annotated[tuple[T, ...], BeforeValidator(_listed), _AlsoWrittenAs(_TEXT)]
"""A list, or one value standing for a list of one."""
ByName = Annotated[dict[Name, T], BeforeValidator(_keyed), _AlsoWrittenAs({"type": "array", "items": _TEXT})]
"""Options by name, or a list of names that all take the defaults."""
SpecPath = Annotated[Path, BeforeValidator(beside_its_file)]
"""Absolute once read: a relative path starts at the file that states it."""
SpecPeriod = Annotated[Period, _from_text(Period, Period.parse), PlainSerializer(str), WithJsonSchema(_TEXT)]
SpecLag = Annotated[Lag, _from_text(Lag, Lag.parse), PlainSerializer(str), WithJsonSchema(_TEXT)]
Rate = Annotated[
    float,
    _from_text(float, parse_rate),
    PlainSerializer(lambda rate: f"{rate * 100:.12g}%"),
    WithJsonSchema({"type": "string", "pattern": "%$"}),
]
"""Written with a percent sign, held as a fraction."""


class Span(Options):
    first: SpecPeriod
    last: SpecPeriod

    @model_validator(mode="after")
    def _runs_forward(self) -> "Span":
        if self.first.first(self.last.frequency) > self.last.ordinal:
            raise ValueError(f"`first` ({self.first}) is after `last` ({self.last}). Swap them.")
        return self
