"""The `weather` section."""

from pydantic import Field, model_validator

from joulecast.spec.fields import Name, Options


class Normal(Options):
    years: int = Field(15, ge=1, le=200)
    """How many of the latest years make up normal weather."""
    trend: bool = False
    """Carry the warming trend forward, as measured over those years or the last 30, whichever is longer."""


class Weather(Options):
    temperature: Name | None = None
    """Air temperature. Degree days that are not given are derived from it."""
    heating: Name | None = None
    """Heating degree days."""
    cooling: Name | None = None
    """Cooling degree days."""
    heating_base: float | None = None
    """The temperature below which derived heating degree days count: by default 15.5 °C or 60 °F."""
    cooling_base: float | None = None
    """The temperature above which derived cooling degree days count: by default 22 °C or 72 °F."""
    normal: Normal = Normal()

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in (self.temperature, self.heating, self.cooling) if name)

    @model_validator(mode="after")
    def _is_consistent(self) -> "Weather":
        if len(set(self.variables)) < len(self.variables):
            raise ValueError("One variable has two roles. Name each of them once.")
        for role in ("heating", "cooling"):
            if getattr(self, f"{role}_base") is not None and (getattr(self, role) or not self.temperature):
                raise ValueError(f"`{role}_base` applies only to degree days derived from `temperature`.")
        return self
