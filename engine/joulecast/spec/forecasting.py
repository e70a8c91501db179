"""What to forecast, how far, and how to test it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from joulecast.spec.fields import Many, Name, Options, Rate, Span, SpecPeriod, Text
from joulecast.spec.weather import Weather

MAX_HORIZON_YEARS = 100
Mode = Literal["as_known", "actual"]


class OriginRange(Span):
    every: PositiveInt = 1


def _period_as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


class Backtest(Options):
    origins: Annotated[OriginRange | tuple[SpecPeriod, ...], BeforeValidator(_period_as_list)] | None = None
    """The last period that each fold may see. `[]` turns the backtest off."""
    horizon: PositiveInt | None = None
    mode: Literal["as_known", "actual", "both"] = "both"
    refit_every: Literal["never"] | PositiveInt = 1
    """Counted in origins."""

    @property
    def modes(self) -> tuple[Mode, ...]:
        return ("as_known", "actual") if self.mode == "both" else (self.mode,)


class Forecast(Options):
    until: SpecPeriod | None = None
    horizon: PositiveInt | None = None
    """Periods past the target's end, in place of `until`."""
    model: Name | None = None
    """The report's headline."""
    fit_until: SpecPeriod | None = None
    """Keep the parameters that were learnt from data up to this period."""
    accept_ignored: Many[Name] = ()
    """Drivers that scenarios may change although the headline model ignores them."""

    @model_validator(mode="after")
    def _one_end(self) -> "Forecast":
        if self.until and self.horizon:
            raise ValueError("`until` and `horizon` cannot both be given. Keep one.")
        return self


class Mask(Options):
    variable: Name
    periods: Annotated[Span | tuple[SpecPeriod, ...], BeforeValidator(_period_as_list)]
    entities: Many[Name] | None = None
    reason: Name

    @property
    def spans(self) -> tuple[Span, ...]:
        if isinstance(self.periods, Span):
            return (self.periods,)
        return tuple(Span(first=period, last=period) for period in self.periods)


class Hierarchy(Options):
    total: Name = "Total"
    groups: dict[Name, Annotated[Many[Name], Field(min_length=1)]] = {}
    not_summed: Many[Name] | None = None
    """Entities or classes that are totals themselves. Detected by default; `[]` says that none is."""
    reconcile: Literal["bottom_up", "mint"] = "bottom_up"


class CustomerClass(Options):
    drivers: Many[Name] | None = None
    model: Name | None = None


class Target(CustomerClass):
    """Keys left out are taken from the top of the spec."""

    weather: Weather | None = None
    models: Many[Name] = ()
    """The models to compare. By default only `model`, or all of them if there is no `model`."""
    classes: dict[Name, CustomerClass] = {}
    """Other drivers or another model for the entities of a class."""
    product: Many[Name] = ()
    """Not modelled: the product of these other targets."""
    losses: Rate | None = None
    """Line losses as a share of the result: the product is divided by one minus this."""
    unit: Text = ""
    """For a product that no dataset holds."""
    load_factor: Name | None = None
    """For a peak: the energy target with which to work out the implied load factor."""

    @model_validator(mode="after")
    def _modelled_or_computed(self) -> "Target":
        if self.product and (self.drivers or self.model or self.models or self.classes or self.weather):
            raise ValueError("A `product` is computed from other targets. Remove its drivers and models.")
        if self.losses is not None and not (self.product and 0 <= self.losses < 1):
            raise ValueError("`losses` is a share from 0% to under 100%, and goes with `product`.")
        return self
