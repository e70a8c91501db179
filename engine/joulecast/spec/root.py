"""The whole spec, and a scenario library."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, NonNegativeInt, field_validator, model_validator

from joulecast.errors import Key
from joulecast.spec.calendar import Calendar
from joulecast.spec.datasets import DataSpec
from joulecast.spec.fields import ByName, Many, Name, SpecPath, Text
from joulecast.spec.forecasting import Backtest, Forecast, Hierarchy, Mask, Target
from joulecast.spec.models import ModelOptions, Models, kind_class
from joulecast.spec.policies import Corpus
from joulecast.spec.report import Report
from joulecast.spec.scenarios import Credits, Scenario, Sweep
from joulecast.spec.weather import Weather

FORMAT_VERSION = 1
BY_CLASS = "by_class"  # labels the forecast of a target whose classes have models of their own
PRODUCT = "product"  # labels the forecast of a target that is computed from others


def _readable(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(
            f"This Joulecast reads format version {FORMAT_VERSION}, not {version}. "
            "Upgrade it, or correct the number."
        )
    return version


Version = Annotated[int, AfterValidator(_readable)]


class Library(Credits):
    """Scenarios that several specs share."""

    version: Version = 1
    scenario_libraries: Many[SpecPath] = ()
    """Other libraries whose scenarios these extend."""
    scenarios: ByName[Scenario]


class Spec(DataSpec):
    version: Version = 1
    extends: SpecPath | None = None
    """A parent spec: mappings merge by key, and anything else replaces."""
    title: Text = ""
    description: Text = ""
    policies: dict[Name, Corpus] = {}
    target: Name | None = None
    targets: ByName[Target] = {}
    drivers: Many[Name] = ()
    weather: Weather = Weather()
    calendar: Calendar = Calendar()
    masking: Many[Mask] = ()
    hierarchy: Hierarchy | None = None
    models: Models = {}
    backtest: Backtest = Backtest()
    forecast: Forecast = Forecast()
    intervals: bool = True
    """Run the extra backtests that calibrate the 80% and 95% intervals."""
    scenario_libraries: Many[SpecPath] = ()
    scenarios: ByName[Scenario] = {}
    sweep: Sweep | None = None
    report: Report = Report()
    exports: Many[Literal["excel", "parquet", "duckdb", "iamc"]] = ()
    seed: NonNegativeInt = 0

    @model_validator(mode="before")
    @classmethod
    def _without_empty_sections(cls, tree: Any) -> Any:
        """A section whose lines are all commented out is left out."""
        if not isinstance(tree, dict):
            return tree
        return {key: value for key, value in tree.items() if value is not None or key not in cls.model_fields}

    @field_validator("target", mode="before")
    @classmethod
    def _is_one(cls, target: Any) -> Any:
        if isinstance(target, list):
            raise ValueError("This takes one variable. List several under `targets`.")
        return target

    @property
    def all_models(self) -> dict[str, ModelOptions]:
        return self.models or {"auto": kind_class("auto").model_validate({})}

    @property
    def model_names(self) -> tuple[str, ...]:
        return tuple(self.models) or ("auto",)

    @property
    def all_scenarios(self) -> dict[str, Scenario]:
        return self.scenarios or {"baseline": Scenario()}

    @property
    def policy_variables(self) -> dict[str, str]:
        """The corpus that each policy variable comes from."""
        return {
            variable: name
            for name, corpus in self.policies.items()
            for variable in corpus.variable_names(name)
        }

    @property
    def all_targets(self) -> dict[str, Target]:
        """`target` or `targets`, with what each leaves out filled in from the top of the spec."""
        declared = self.targets or ({self.target: Target()} if self.target else {})
        return {
            name: target if target.product else self._filled(name, target)
            for name, target in declared.items()
        }

    def _filled(self, name: str, target: Target) -> Target:
        models = target.models or ((target.model,) if target.model else self.model_names)
        model = target.model or (self.forecast.model if self.forecast.model in models else None)
        shared_drivers = tuple(driver for driver in self.drivers if driver != name)
        filled = {
            "drivers": shared_drivers if target.drivers is None else target.drivers,
            "weather": target.weather or self.weather,
            "models": tuple(dict.fromkeys([*models, *filter(None, [model])])),
            "model": model or (models[0] if len(models) == 1 else None),
        }
        return target.model_copy(update=filled)

    def unit_of(self, target: str) -> str:
        return self.all_targets[target].unit or (
            self.variables[target].unit if target in self.variables else ""
        )

    def target_key(self, name: str) -> Key:
        return ("targets", name) if self.targets else ("target",)


def drivers_of(target: Target) -> tuple[str, ...]:
    """The drivers of a target and of all its classes."""
    lists = [target.drivers, *(own.drivers for own in target.classes.values())]
    return tuple(dict.fromkeys(name for drivers in lists for name in drivers or ()))
