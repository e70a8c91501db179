"""Chooses the target, its drivers and the weather among drafted variables."""

from dataclasses import dataclass, field

import numpy as np

from joulecast.data.entities import is_chinese_province, join
from joulecast.data.quality import is_copy
from joulecast.data.series import NO_ENTITY, Series
from joulecast.periods import Frequency
from joulecast.starter import words
from joulecast.starter.drafts import Draft

MOST_DRIVERS = 8
PERIODS_PER_DRIVER = 6


@dataclass
class Roles:
    target: Series
    is_named_like_demand: bool
    drivers: list[str] = field(default_factory=list)
    weather: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each other variable is no driver."""

    @property
    def frequency(self) -> Frequency:
        """Days and weeks are forecast as months."""
        return self.target.frequency if self.target.frequency.per_year <= 12 else Frequency.MONTHLY

    @property
    def keeps_spring_festival(self) -> bool:
        provinces = sum(map(is_chinese_province, self.target.entities))
        return self.frequency is Frequency.MONTHLY and provinces > len(self.target.entities) / 2


def assign_roles(drafts: list[Draft]) -> Roles | None:
    series = {name: each for draft in drafts for name, each in draft.series.items()}
    labels = {name: draft.labels[name] for draft in drafts for name in draft.series}
    if not series:
        return None
    merit = {
        name: _likeness_to_demand(draft.labels[name], draft.name) for draft in drafts for name in draft.series
    }
    length = {name: each.values.shape[-1] / each.frequency.per_year for name, each in series.items()}

    def rank(name: str) -> tuple[bool, int, float]:
        is_long_enough = length[name] >= 2 and series[name].values.shape[-1] >= 10
        # A whole beats its parts.
        size = float(np.nansum(series[name].values)) * series[name].frequency.per_year
        return is_long_enough, merit[name], size if merit[name] > 0 else 0

    name = max(series, key=rank)
    roles = Roles(series.pop(name), merit[name] > 0)
    room = min(MOST_DRIVERS, int(length[name] * roles.frequency.per_year) // PERIODS_PER_DRIVER)
    for name in sorted(series, key=lambda name: (-series[name].frequency.per_year, "real" not in name)):
        each = series[name]
        role = next(
            (role for role, pattern in words.WEATHER.items() if words.says(pattern, labels[name])), ""
        )
        if reason := _why_unusable(each, labels[name], roles.target):
            roles.left_out[name] = reason
        elif role and role not in roles.weather and each.frequency.per_year >= roles.frequency.per_year:
            roles.weather[role] = name
        elif role:
            roles.left_out[name] = "it is weather, but too slow or a second measure of it"
        elif words.says(words.OUTPUT, name) and any(words.says(words.OUTPUT, one) for one in roles.drivers):
            roles.left_out[name] = "one measure of GDP is enough"
        elif len(roles.drivers) < room:
            roles.drivers.append(name)
        else:
            roles.left_out[name] = "the history supports only so many drivers"
    if {"heating", "cooling", "temperature"} <= roles.weather.keys():
        roles.left_out[roles.weather.pop("temperature")] = "the degree days carry the same information"
    return roles


def _likeness_to_demand(label: str, dataset: str) -> int:
    if words.aggregate_for(label) == "mean" and not words.unit_in(label).endswith("W"):
        return -1
    own = 4 * words.says(words.DEMAND, label) + 3 * words.says(words.ENERGY, label)
    is_total = bool(own) and "total" in label.lower()
    return own + is_total + words.says(words.DEMAND, dataset) + words.says(words.ENERGY, dataset)


def _why_unusable(series: Series, label: str, target: Series) -> str:
    if target.entities == NO_ENTITY and len(series.entities) > 1:
        return "it has several entities, and the target has none"
    joined, lacking = join(series, target.entities)
    if len(lacking) > len(target.entities) / 2:
        return "its entities do not match the target's; `aliases` can join them"
    periods = series.frequency.containing(target.frequency.first_day(target.periods))
    if np.isin(periods, joined.periods[np.isfinite(joined.values).any(axis=0)]).mean() < 0.5:
        return "it covers less than half of the target's history"
    if words.says(words.CHANGE, label):
        return "it looks like a change on the year before; `change_on_year` makes it a level"
    if is_copy(joined, target).any():
        return "it is a copy of the target"
    is_power = words.unit_in(label).endswith("W") and words.aggregate_for(label) != "last"
    if is_power or (words.says(words.ENERGY, label) and words.aggregate_for(label) != "mean"):
        return "it looks like another measure of energy, which moves with the target but does not drive it"
    return ""
