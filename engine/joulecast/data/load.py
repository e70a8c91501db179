"""Loads a spec's datasets."""

from dataclasses import replace

import numpy as np

from joulecast.data.aliases import read_aliases
from joulecast.data.cell_notices import gap_cells, joint_cells, notices_about
from joulecast.data.derived import derive
from joulecast.data.entities import Names
from joulecast.data.fiscal import moved
from joulecast.data.reading.dataset import read_dataset
from joulecast.data.reading.ledger import Ledger
from joulecast.data.reported import chained, differenced, with_january_in_february
from joulecast.data.series import Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Notice, Problems
from joulecast.periods import Frequency, Period
from joulecast.spec.datasets import Dataset, DataSpec, Variable
from joulecast.spec.root import Spec


def load_datasets(spec: DataSpec) -> Warehouse:
    """Raises one UserError with the problems of all datasets."""
    problems, aliases = Problems(), Names()
    with problems.gather():
        aliases = read_aliases(spec.aliases)
    whole: dict[str, Series] = {}
    last_actual: dict[str, Period] = {}
    hashes, notices = {}, []
    for source, dataset in spec.datasets.items():
        with problems.gather():
            ledger = Ledger(source)
            read, hashes[source] = read_dataset(
                dataset, spec.variables, ("datasets", source), aliases, ledger
            )
            notices += ledger.notices
            for name, series in read.items():
                whole[name] = _own_values(series, dataset.variables[name], dataset, notices)
                if dataset.actual_until:
                    last_actual[name] = Period(
                        dataset.frequency, dataset.actual_until.last(dataset.frequency)
                    )
    problems.raise_any()
    for name, derived in spec.derived.items():
        if all(word in whole for word in derived.names if word in spec.derived):
            with problems.gather():
                whole[name], found = derive(
                    name, derived, spec.frequency_of(name), whole, _target_years(spec)
                )
                notices += found
                if ends := [
                    moved(last_actual[word], whole[word].year_ends, whole[name].year_ends)
                    for word in derived.names
                    if word in last_actual
                ]:
                    last_actual[name] = min(ends, key=lambda end: end.last(Frequency.DAILY))
    problems.raise_any()
    history, projections = dict(whole), {}
    for name, end in last_actual.items():
        series = whole[name]
        first = int(series.frequency.containing(end.last(Frequency.DAILY) + 1))
        history[name] = series.until(first - 1)
        if np.isfinite(series.window(first, series.end)).any():
            projections[name] = _trimmed(series.between(first, series.end))
    history = {name: _trimmed(series) for name, series in history.items()}
    return Warehouse(history, projections, hashes, tuple(dict.fromkeys(notices)), aliases)


def _target_years(spec: DataSpec) -> set[int]:
    """The months in which the years of the annual targets' data end."""
    targets = spec.all_targets if isinstance(spec, Spec) else ()
    datasets = (dataset for target in targets for dataset in spec.datasets_of(target))
    return {dataset.year_ends for dataset in datasets if dataset.frequency is Frequency.ANNUAL}


def _own_values(series: Series, variable: Variable, dataset: Dataset, notices: list[Notice]) -> Series:
    """Each period's own value, from whatever the source reports."""
    year_ends = dataset.fiscal_year.ends if dataset.fiscal_year else 12
    if variable.change_on_year:
        is_percent = variable.change_on_year == "percent"
        series, lost = chained(series, is_percent, year_ends if variable.year_to_date else None)
        text = (
            f"{series.name} was chained from its changes on the year before, from a base year "
            "of 100 in each period. Its growth is the publisher's; its seasonal shape is not known."
        )
        notices.append(Notice("reading", text, series.name))
        text = "is masked in {periods}: there is no level a year earlier to chain it to."
        notices += notices_about(series, lost, "gap", text, warning=True)
    if variable.february_includes_january:
        series = with_january_in_february(series)
    fell = np.zeros(series.values.shape, dtype=bool)
    if variable.year_to_date:
        series, fell = differenced(series, year_ends)
        text = "is masked in {periods}: its year-to-date value fell, which is a revision."
        notices += notices_about(series, fell, "revision", text)
    if series.joint:
        text = "is known only as a total over {periods}. Each period alone is masked."
        notices += notices_about(series, joint_cells(series) & ~fell, "gap", text)
    text = "has no value in {periods}, which is " + ("filled." if variable.fill else "masked.")
    notices += notices_about(series, gap_cells(series) & ~fell, "gap", text)
    return series


def _trimmed(series: Series) -> Series:
    """From the first value to the last."""
    periods = series.periods[np.isfinite(series.values).any(axis=0)]
    ends = [
        *periods[:1],
        *periods[-1:],
        *(end for total in series.joint for end in (total.first, total.last)),
    ]
    if not ends:
        return series
    first, last = int(min(ends)), int(max(ends))
    values = np.ascontiguousarray(series.values[:, first - series.start : last - series.start + 1])
    return replace(series, start=first, values=values)
