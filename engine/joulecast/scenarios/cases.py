"""A case is one complete future: a setting for every cause that can move a target."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from joulecast.data.series import Series
from joulecast.fingerprint import fingerprint
from joulecast.scenarios.adjustments import Effect


class Cause(NamedTuple):
    kind: Literal["driver", "weather", "policy", "adjustment"]
    name: str


WEATHER = Cause("weather", "weather")


@dataclass(frozen=True, eq=False)
class Setting:
    paths: dict[str, dict[str, Series]] = field(default_factory=dict)
    """By target, the inputs that this cause sets."""
    effects: dict[str, Effect] = field(default_factory=dict)
    """By target."""

    @cached_property
    def _digests(self) -> dict[str, str]:
        targets = {*self.paths, *self.effects}
        return {name: fingerprint(self.paths.get(name), self.effects.get(name)) for name in targets}

    def digest(self, targets: Collection[str]) -> set[tuple[str, str]]:
        return {(name, digest) for name, digest in self._digests.items() if name in targets}


Case = Mapping[Cause, Setting]


def paths_of(case: Case, target: str) -> dict[str, Series]:
    return {name: path for setting in case.values() for name, path in setting.paths.get(target, {}).items()}


def effects_of(case: Case, target: str) -> dict[str, Effect]:
    return {
        cause.name: case[cause].effects[target] for cause in sorted(case) if target in case[cause].effects
    }


def differences(one: Case, other: Case, targets: Collection[str]) -> list[Cause]:
    """The causes that the two cases set differently for any of `targets`."""
    nothing = Setting()
    return [
        cause
        for cause in sorted({*one, *other})
        if one.get(cause, nothing).digest(targets) != other.get(cause, nothing).digest(targets)
    ]


def mixed(base: Case, other: Case, causes: Collection[Cause]) -> Case:
    """`base`, with `causes` as they are in `other`."""
    kept = {cause: setting for cause, setting in base.items() if cause not in causes}
    return kept | {cause: other[cause] for cause in causes if cause in other}
