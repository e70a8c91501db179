"""Scenarios: assumptions about drivers, weather and policy, and adjustments to the output."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, field_validator, model_validator

from joulecast.periods import Frequency
from joulecast.spec.datasets import Dataset, Variable
from joulecast.spec.fields import ByName, Many, Name, Options, Rate, Span, SpecPeriod, Text
from joulecast.spec.policies import PolicyChanges

MAX_SWEEP = 10_000

ByPeriod = Annotated[dict[SpecPeriod, float], Field(min_length=1)]
HistoricalRate = Literal["latest", "mean", "min_nonnegative"]


def _possible(rate: float) -> float:
    if rate < -1:
        raise ValueError("Growth cannot be below -100%.")
    return rate


def _not_negative(factor: float) -> float:
    if factor < 0:
        raise ValueError("This is a factor, so it cannot be negative. For 5% less, write 0.95.")
    return factor


Growth = Annotated[Rate, AfterValidator(_possible)]
Factor = Annotated[float, AfterValidator(_not_negative)]


def _one_of(options: Options, keys: tuple[str, ...], required: bool = False) -> None:
    given = [key for key in keys if getattr(options, key) is not None]
    if len(given) > 1:
        raise ValueError(f"`{given[0]}` and `{given[1]}` cannot both be given. Keep one.")
    if required and not given:
        raise ValueError(f"Give one of: {', '.join(keys)}.")


class PathFile(Dataset):
    """A publisher's projection, read like a dataset with one variable."""

    frequency: Frequency = Frequency.ANNUAL
    variables: ByName[Variable] = Field(min_length=1, max_length=1)
    use: Literal["levels", "growth"] = "levels"
    """With `growth`, the file's changes are applied to the driver's own level, so units may differ."""


class Follows(Options):
    driver: Name
    elasticity: float = 1
    """Percent of growth for each percent of the other driver's."""


class Shock(Options):
    periods: Span
    change: Growth


class Uncertainty(Options):
    """A distribution of extra yearly growth, drawn once for each path."""

    normal: Rate | None = None
    """The standard deviation."""
    uniform: tuple[Rate, Rate] | None = None
    triangular: tuple[Rate, Rate, Rate] | None = None
    """Low, most likely and high."""

    @model_validator(mode="after")
    def _one_distribution(self) -> "Uncertainty":
        _one_of(self, ("normal", "uniform", "triangular"), required=True)
        points = list(self.uniform or self.triangular or (0, self.normal or 0))
        if points != sorted(points) or points[0] == points[-1]:
            raise ValueError("The spread must be positive. List the rates from low to high.")
        return self


class Course(Options):
    """How a driver goes on from where its data end."""

    values: ByPeriod | None = None
    """A value for every period, or for every year."""
    reach: ByPeriod | None = None
    """Values to arrive at, by constant growth."""
    growth: HistoricalRate | Growth | Annotated[dict[SpecPeriod, Growth], Field(min_length=1)] | None = None
    """Per year. By period, each rate holds until the next."""
    file: PathFile | None = None
    follows: Follows | None = None
    then: "Literal['hold'] | Course | None" = None
    """How the path goes on after its last stated value."""

    @property
    def form(self) -> str | None:
        return next((key for key in _FORMS if getattr(self, key) is not None), None)

    @model_validator(mode="after")
    def _one_form(self) -> "Course":
        _one_of(self, _FORMS, required=type(self) is Course)
        if self.then and self.form not in ("values", "reach", "file"):
            raise ValueError("`then` continues `values`, `reach` or `file`. Add one, or remove `then`.")
        return self


_FORMS = ("values", "reach", "growth", "file", "follows")


class EntityPath(Course):
    """Without a course of its own, the changes below apply to the parent scenario's path."""

    extra_growth: Growth | None = None
    multiply: Factor | Annotated[dict[SpecPeriod, Factor], Field(min_length=1)] | None = None
    shift: float | ByPeriod | None = None
    shocks: Many[Shock] = ()


class DriverPath(EntityPath):
    entities: dict[Name, EntityPath] = {}
    """Exceptions for an entity, a group or a class."""
    uncertainty: Uncertainty | None = None


class WeatherCase(Options):
    year: int | None = None
    """A past year, repeated."""
    one_in: Annotated[int, Field(ge=2)] | None = None
    extreme: Literal["hot", "cold"] | None = None
    warming: float = 0
    """Degrees per decade, in the temperature's own unit."""

    @model_validator(mode="before")
    @classmethod
    def _normal(cls, value: Any) -> Any:
        return {} if value == "normal" else value

    @model_validator(mode="after")
    def _one_case(self) -> "WeatherCase":
        _one_of(self, ("year", "one_in"))
        if (self.one_in is None) != (self.extreme is None):
            raise ValueError("`one_in` and `extreme` go together, like {one_in: 10, extreme: hot}.")
        return self


class SCurve(Options):
    start: SpecPeriod
    """Zero before this period."""
    midpoint: SpecPeriod
    ceiling: float
    years: PositiveFloat
    """How long the rise from 10% to 90% takes."""


class Adjustment(Options):
    target: Name | None = None
    entities: Many[Name] | None = None
    """Each gets the whole amount."""
    add: ByPeriod | None = None
    s_curve: SCurve | None = None
    multiply: Annotated[dict[SpecPeriod, PositiveFloat], Field(min_length=1)] | None = None
    per: Literal["month", "year"] | None = None
    reason: Name

    @model_validator(mode="after")
    def _one_form(self) -> "Adjustment":
        _one_of(self, ("add", "s_curve", "multiply"), required=True)
        if self.multiply is None and self.per is None:
            raise ValueError("An amount needs its time unit. Add `per: month` or `per: year`.")
        return self


class Credits(Options):
    description: Text = ""
    owner: Text = ""
    source: Text = ""


class Scenario(Credits):
    extends: Name | None = None
    drivers: dict[Name, DriverPath] = {}
    weather: WeatherCase | None = None
    policies: dict[Name, PolicyChanges] = {}
    adjustments: dict[Name, Adjustment | None] = {}
    """An empty entry drops the parent's adjustment of that name."""


class Steps(Options):
    first: Growth
    last: Growth
    steps: int = Field(ge=2, le=MAX_SWEEP)


class SweptDriver(Options):
    growth: Steps | tuple[Growth, ...] = ()
    extra_growth: Steps | tuple[Growth, ...] = ()
    multiply: tuple[Factor, ...] = ()
    shift: tuple[float, ...] = ()

    @field_validator("growth", "extra_growth")
    @classmethod
    def _listed(cls, rates: Steps | tuple[float, ...]) -> tuple[float, ...]:
        if isinstance(rates, tuple):
            return rates
        return tuple(
            rates.first + (rates.last - rates.first) * i / (rates.steps - 1) for i in range(rates.steps)
        )


class Sweep(Options):
    extends: Name | None = None
    """The scenario that supplies everything else. By default the first."""
    drivers: dict[Name, SweptDriver] = Field(min_length=1)

    @property
    def axes(self) -> dict[tuple[str, str], tuple[float, ...]]:
        """The values to try, by driver and assumption."""
        return {
            (name, key): values for name, driver in self.drivers.items() for key, values in driver if values
        }

    @model_validator(mode="after")
    def _within_limit(self) -> "Sweep":
        size = 1
        for values in self.axes.values():
            size *= len(values)
        if not self.axes:
            raise ValueError("The sweep lists no values. Give some, like {gdp: {growth: [1%, 2%]}}.")
        if size > MAX_SWEEP:
            raise ValueError(
                f"The grid has {size:,} points and the limit is {MAX_SWEEP:,}. List fewer values."
            )
        return self
