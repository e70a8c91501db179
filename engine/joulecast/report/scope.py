"""What the page covers: the rows for each target, and the entities that there is room for."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from joulecast.periods import Frequency
from joulecast.report.blocks import Block, Heading
from joulecast.report.words import Words
from joulecast.results.record import Failure
from joulecast.results.tables import IMPLICIT_TOTAL, Results

MOST_DETAILED, FEWEST_DETAILED = 120, 8
_IN_ANY_TABLE = ["entity", "period", "value"]
_NOTABLE_GROWTH = 0.05  # percent a year
_ROOM = 1_300_000  # numbers in the charts, at a little over five bytes each


class Scope:
    def __init__(self, results: Results, words: Words, only: Sequence[str] = ()) -> None:
        self.results, self.record, self.words, self.only = results, results.record, words, tuple(only)
        self.scenarios = list(self.record.scenarios)
        subjects = (Subject(self, name) for name in self.record.targets)
        self.subjects = [subject for subject in subjects if subject.entities]
        self.entities = list(only or dict.fromkeys(name for each in self.subjects for name in each.entities))

    @cached_property
    def detailed(self) -> list[str]:
        """Every entity if there is room. Otherwise totals and exceptions, and the rest are shown in brief."""
        cost = sum(subject.numbers_per_entity for subject in self.subjects)
        room = int(np.clip(_ROOM // max(cost, 1), FEWEST_DETAILED, MOST_DETAILED))
        if len(self.entities) <= room:
            return self.entities
        first = [subject.home for subject in self.subjects]
        lists = [names for each in self.subjects for names in (each.aggregates, *each.exceptions.values())]
        in_turn = [ranking[place] for place in range(room) for ranking in lists if place < len(ranking)]
        shown = set(self.entities)
        return [name for name in dict.fromkeys([*first, *in_turn]) if name in shown][:room]

    @property
    def has_brief(self) -> bool:
        return len(self.detailed) < len(self.entities)

    def rows(self, name: str, everyone: bool = False, **equal: str) -> pd.DataFrame:
        """A table with its totals, for the detailed entities or `everyone`. An absent one is empty."""
        parts = []
        for rows in (self.results[each] for each in (name, IMPLICIT_TOTAL + name) if each in self.results):
            if "entity" in rows and (self.only or (not everyone and self.has_brief)):
                rows = rows[rows["entity"].isin(["", *(self.entities if everyone else self.detailed)])]
            for column, value in equal.items():
                rows = rows[rows[column].to_numpy() == value]
            parts.append(rows)
        filled = [rows for rows in parts if len(rows)] or parts or [pd.DataFrame(columns=_IN_ANY_TABLE)]
        return filled[0] if len(filled) == 1 else pd.concat(filled, ignore_index=True)

    def unit(self, variable: str) -> str:
        known = self.record.variables.get(variable)
        return known.unit if known else ""


class Subject:
    """One target."""

    def __init__(self, scope: Scope, name: str) -> None:
        self.scope, self.name, self.words = scope, name, scope.words
        self.record = scope.record.targets[name]
        self.headline, self.unit = self.record.headline, self.record.unit
        self.is_annual = self.record.frequency is Frequency.ANNUAL
        self.is_panel = any(self.record.entities)
        self.aggregates = [*self.record.aggregates[-1:], *self.record.aggregates[:-1]]
        every = [*self.aggregates, *self.record.entities]
        self.entities = [name for name in scope.only if name in every] if scope.only else every
        self._rows: dict[tuple[str, bool, bool], pd.DataFrame] = {}
        if self.is_panel and not (self.aggregates or scope.only):
            self.entities = list(dict.fromkeys([self.example, *every]))

    @property
    def home(self) -> str:
        return self.entities[0]

    def rows(self, name: str, headline: bool = False, everyone: bool = False) -> pd.DataFrame:
        key = (name, headline, everyone or not self.scope.has_brief)
        if key not in self._rows:
            equal = {"target": self.name} if len(self.scope.record.targets) > 1 else {}
            equal |= {"model": self.headline} if headline and len(self.record.models) > 1 else {}
            self._rows[key] = self.scope.rows(name, everyone, **equal)
        return self._rows[key]

    def recent(self, rows: pd.DataFrame, years: int) -> pd.DataFrame:
        return rows if self.is_annual else last_periods(rows, years * self.record.frequency.per_year)

    def model_label(self, name: str) -> str:
        is_marked = name == self.headline and len(self.record.models) > 1
        return self.words("headline_model", model=name) if is_marked else name

    def titled(self, title: str) -> str:
        """With the target's name in front, if the page has several."""
        return self.words("labelled", label=self.name, text=title) if len(self.scope.subjects) > 1 else title

    @property
    def failures(self) -> list[Failure]:
        return [each for each in self.scope.record.failures if each.target == self.name]

    def periods(self, count: int) -> str:
        return self.words.count(count, self.record.frequency.noun)

    def with_unit(self, heading: str) -> str:
        return self.words.with_unit(heading, self.unit)

    @cached_property
    def whole_years(self) -> bool:
        return len(self.rows("annual", headline=True, everyone=True)) > 0

    def finals(self, headline: bool, everyone: bool) -> pd.DataFrame:
        """The last whole year of the forecast or, if there is none, its last period."""
        return latest(self.rows("annual" if self.whole_years else "forecast", headline, everyone))

    @cached_property
    def ends(self) -> pd.DataFrame:
        """The headline's `finals` for everyone, with `first`, `first_value` and `rate` if known."""
        finals = self.finals(headline=True, everyone=True)
        finals = finals[finals["value"].notna()]
        rates = self.rows("growth_rates", headline=True, everyone=True)
        if rates.empty or not self.whole_years:
            return finals.assign(first="", first_value=np.nan, rate=np.nan).reset_index(drop=True)
        rates = rates[["scenario", "entity", "first", "first_value", "rate"]]
        return finals.merge(rates, how="left", on=["scenario", "entity"]).fillna({"first": ""})

    @cached_property
    def by_size(self) -> list[str]:
        sizes = self.ends.groupby("entity", sort=False)["value"].max().reindex(self.entities)
        return sizes.sort_values(ascending=False, kind="stable").index.tolist()

    @cached_property
    def example(self) -> str:
        """The largest single entity."""
        aggregates = set(self.aggregates)
        return next((name for name in self.by_size if name not in aggregates), self.home)

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """For the entities that only other targets have."""
        own = set(self.entities)
        return {name: self.home for name in self.scope.detailed if name not in own}

    def examples(self, rows: pd.DataFrame) -> dict[str, str]:
        """Stand-ins for a table that may lack the totals."""
        present, aggregates = set(rows["entity"].unique()), set(self.aggregates)
        return {
            name: self.home if self.home in present and name in self.stand_ins else self.example
            for name in self.scope.detailed
            if name not in present and (name in aggregates or name in self.stand_ins)
        }

    @cached_property
    def modes(self) -> list[str]:
        """The backtest's modes, as known first."""
        scores = self.rows("scores", everyone=True)
        found = set(scores.loc[scores["forecasts"] > 0, "mode"]) if len(scores) else set()
        return [mode for mode in ("as_known", "actual") if mode in found]

    def scores(self, mode: str) -> pd.DataFrame:
        scores = self.rows("scores", everyone=True)
        return scores[scores["mode"] == mode]

    @property
    def numbers_per_entity(self) -> int:
        columns = {"forecast": 5, "fitted": 1, "backtest": 5, "history": 2, "normalised": 2, "seeds": 1}
        columns |= {"drivers": 1, "inputs": 1, "decomposition": 2, "annual": 12}
        results, record = self.scope.results, self.scope.record
        models = {"forecast", "annual", "backtest"}  # of these, only the headline has its bands drawn
        numbers = sum(
            len(results[name]) * count / (len(self.record.models) if name in models else 1)
            for name, count in columns.items()
            if name in results
        )
        return int(numbers / len(record.targets) / len(self.record.entities))

    @cached_property
    def exceptions(self) -> dict[str, list[str]]:
        """The entities that most deserve a look, by reason."""
        growth = self.ends[self.ends["rate"].abs() >= _NOTABLE_GROWTH].sort_values("rate")
        lists = {
            "failed": [name for failure in self.failures for name in failure.entities],
            "largest": self.by_size,
            "growing": growth.loc[growth["rate"] > 0, "entity"][::-1].tolist(),
            "shrinking": growth.loc[growth["rate"] < 0, "entity"].tolist(),
        }
        for mode in self.modes[:1]:
            scores = self.scores(mode)
            own = scores[scores["model"] == self.headline]
            lists["hardest"] = own.sort_values(["mape", "mase"], ascending=False)["entity"].tolist()
        single = set(self.entities) - set(self.aggregates)
        return {
            reason: [name for name in dict.fromkeys(names) if name in single][:MOST_DETAILED]
            for reason, names in lists.items()
        }


def by_target(scope: Scope, blocks_of: Callable[[Subject], Iterable[Block]]) -> list[Block]:
    """Each target's blocks, under its name if there are several."""
    is_several = len(scope.subjects) > 1
    return [
        block
        for subject in scope.subjects
        for block in (*[Heading(title=subject.name)] * is_several, *blocks_of(subject))
    ]


def last_periods(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Labels of one frequency sort in time order."""
    return rows[rows["period"].isin(sorted(rows["period"].unique())[-count:])] if len(rows) else rows


def latest(rows: pd.DataFrame) -> pd.DataFrame:
    return last_periods(rows, 1)


def shared(rows: pd.DataFrame) -> pd.DataFrame:
    """Makes the rows with no entity show for every entity."""
    return rows.assign(entity=rows["entity"].where(rows["entity"] != "", None)) if len(rows) else rows


def sizes(rows: pd.DataFrame, column: str = "value") -> pd.Series:
    """Each entity's largest value, so that all of its numbers get the same decimals."""
    return rows[column].abs().groupby(rows["entity"], sort=False).transform("max")
