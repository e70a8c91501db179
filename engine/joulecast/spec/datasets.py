"""The `datasets` section: where the numbers are and how to read them."""

from typing import Literal, Self

from pydantic import model_validator

from joulecast.errors import Key
from joulecast.periods import Frequency, Lag
from joulecast.spec.fields import Aggregate, ByName, Many, Name, Options, SpecLag, SpecPath, SpecPeriod, Text


class Variable(Options):
    column: Name | None = None
    """The file's column. By default the variable's name."""
    unit: Text = ""
    aggregate: Aggregate | None = None
    """How the variable rolls up in time."""
    prices: Literal["real", "nominal"] | None = None
    year_to_date: bool = False
    """Values accumulate from the start of each year."""
    fill: Literal["linear", "previous"] | None = None
    """Interpolate gaps and the empty steps of a slower variable instead of masking them."""


class Dataset(Options):
    path: SpecPath
    frequency: Frequency
    time: Many[Name] = ()
    entity: Many[Name] = ()
    release_lag: SpecLag = Lag()
    """How long after a period's end its value is published."""
    actual_until: SpecPeriod | None = None
    """Where the file's history ends and its publisher's projections begin."""
    variables: ByName[Variable]


class DataSpec(Options):
    datasets: dict[Name, Dataset] = {}  # noqa: RUF012

    @property
    def variables(self) -> dict[str, Variable]:
        return {
            name: variable.model_copy(update={"aggregate": "sum"}) if variable.year_to_date else variable
            for dataset in self.datasets.values()
            for name, variable in dataset.variables.items()
        }

    def frequency_of(self, name: str) -> Frequency:
        return self.datasets[str(self.key_of(name)[1])].frequency

    def key_of(self, name: str) -> Key:
        return next(
            ("datasets", source, "variables", name)
            for source, dataset in self.datasets.items()
            if name in dataset.variables
        )

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        for source, dataset in self.datasets.items():
            for name in dataset.variables:
                if (first := self.key_of(name)[1]) != source:
                    raise ValueError(
                        f"The variable '{name}' is declared in both '{first}' and '{source}'. "
                        "Rename one, and name its `column`."
                    )
        return self
