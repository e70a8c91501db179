"""The `report` section."""

from typing import Literal

from joulecast.spec.fields import Many, Name, Options, SpecPath

Language = Literal["en", "zh"]


class Report(Options):
    language: Language = "en"
    entities: Many[Name] = ()
    """Show only these entities, groups or totals, and open on the first. The tables keep them all."""
    templates: SpecPath | None = None
    """A folder of templates that replace the built-in ones of the same name."""
