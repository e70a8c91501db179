"""The `report` section."""

from typing import Literal

from joulecast.spec.fields import Options


class Report(Options):
    language: Literal["en", "zh"] = "en"
