"""The `weather` section."""

from pydantic import PositiveInt

from joulecast.spec.fields import Name, Options


class Normal(Options):
    years: PositiveInt = 10
    """How many of the latest years make up normal weather."""
    trend: bool = False
    """Carry the warming trend of those years forward."""


class Weather(Options):
    temperature: Name | None = None
    heating: Name | None = None
    """Heating degree days."""
    cooling: Name | None = None
    """Cooling degree days."""
    normal: Normal = Normal()

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in (self.temperature, self.heating, self.cooling) if name)
