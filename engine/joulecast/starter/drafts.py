"""Drafts a dataset for each of the user's files, and proves it by loading it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from joulecast.data.cell_notices import gap_cells
from joulecast.data.load import load_datasets
from joulecast.data.quality import accumulates
from joulecast.data.reading.databases import database_file, is_database_file
from joulecast.data.reading.files import read_bytes, unzipped
from joulecast.data.reading.formats import is_archive, tables_in
from joulecast.data.reading.grid import Grid
from joulecast.data.reading.ledger import quoted
from joulecast.data.reading.sources import data_members
from joulecast.data.reading.sql import identifier
from joulecast.data.series import Series
from joulecast.errors import Problem, Problems, UserError, listing
from joulecast.periods import Frequency
from joulecast.spec.datasets import Dataset, DataSpec, Variable
from joulecast.spec.fields import Aggregate
from joulecast.starter import words
from joulecast.starter.profile import Profile, profiled

MOST_VARIABLES = 40
MOST_TABLES = 12


@dataclass
class Draft:
    name: str
    dataset: Dataset
    series: dict[str, Series]
    labels: dict[str, str]
    """What the file calls each variable."""
    assumed: list[str] = field(default_factory=list)


def draft_datasets(files: list[Path]) -> tuple[list[Draft], list[Problem]]:
    """The drafts, and why the other tables have none."""
    drafts: list[Draft] = []
    refused = Problems()
    for path in files:
        with refused.gather():
            for grid, source in list(_tables(path))[:MOST_TABLES]:
                with refused.gather():
                    drafts.append(_draft(path, profiled(grid), source, drafts))
    return drafts, refused


def _tables(path: Path) -> Iterator[tuple[Grid, dict[str, str]]]:
    """Each table in a file, with the keys that pick it out."""
    if is_database_file(path, path):
        with database_file(path, str(path), ()) as database:
            for name in database.tables[:MOST_TABLES]:
                table = ".".join(name).removeprefix("main.")
                yield database.read(table, None, ()), {"table": table}
        return
    members = {"": read_bytes(path)}
    if is_archive(archive := members[""], str(path)):
        unpacked = unzipped(archive, path)
        members = {name: unpacked[name] for name in data_members(archive, str(path))[:MOST_TABLES]}
    for member, content in members.items():
        grids = [
            grid for grid in tables_in(content, f"{path}/{member}".rstrip("/")) if len(grid) and grid.columns
        ]
        if not grids:
            raise UserError(Problem("The file is empty.", "Export it again.", file=path))
        for grid in grids:
            source = {"member": member, "sheet" if grid.rows_are_lines else "table": grid.sheet}
            yield grid, {key: value for key, value in source.items() if value}


def _draft(path: Path, profile: Profile, source: dict[str, str], earlier: list[Draft]) -> Draft:
    stem = Path(source.get("member") or path).name.partition(".")[0]
    part = source.get("sheet") or source.get("table") or ""
    is_repeat = any(each.dataset.path == path.absolute() for each in earlier)
    name = words.fresh_name(part if is_repeat and part else stem, [each.name for each in earlier])
    indicator = next((key for key in profile.keys if words.says(words.INDICATOR, key)), None)
    labelled = list(_variables(profile, indicator, name))
    taken = [variable for each in earlier for variable in each.series]
    variables: dict[str, Variable] = {}
    labels = {}
    for label, variable in labelled[:MOST_VARIABLES]:
        own = words.fresh_name(label, [*taken, *variables])
        variable = variable.model_copy(update={"column": None}) if variable.column == own else variable
        variables[own], labels[own] = _described(variable, label, profile), label
    entity = tuple(key for key in profile.keys if key != indicator)
    dataset = Dataset.model_validate(
        source
        | {"path": path.absolute(), "frequency": profile.frequency, "variables": variables}
        | {"header": profile.header, "time": profile.time, "entity": entity}
        | {"layout": "wide" if profile.is_wide else "long"}
    )
    draft = _loaded(Draft(name, dataset, {}, labels))
    if labelled[MOST_VARIABLES:]:
        draft.assumed.append(f"Only the first {MOST_VARIABLES} of {len(labelled)} variables are listed.")
    if running := [each for each, series in draft.series.items() if accumulates(series).mean() > 0.5]:
        draft = _changed(draft, running, "sum", year_to_date=True)
        draft.assumed.append(
            f"{listing(running)}: taken as year to date, since the values start again each year."
        )
    if daily := [each for each, series in draft.series.items() if _cannot_be_summed(series)]:
        draft = _changed(draft, daily, aggregate="mean")
        draft.assumed.append(f"{listing(daily)}: averaged, since too many days are missing for a sum.")
    return draft


def _cannot_be_summed(series: Series) -> bool:
    return (
        series.frequency is Frequency.DAILY and series.aggregate == "sum" and gap_cells(series).mean() > 0.05
    )


def _changed(draft: Draft, names: list[str], aggregate: Aggregate, year_to_date: bool = False) -> Draft:
    options = {"aggregate": aggregate, "year_to_date": year_to_date}
    variables = draft.dataset.variables
    changed = variables | {name: variables[name].model_copy(update=options) for name in names}
    return _loaded(replace(draft, dataset=draft.dataset.model_copy(update={"variables": changed})))


def _variables(profile: Profile, indicator: str | None, dataset_name: str) -> Iterator[tuple[str, Variable]]:
    """Each variable with what the file calls it."""
    if indicator:
        column = identifier((indicator,))
        value = next((name for name in profile.values if words.GENERIC_VALUE.fullmatch(name.lower())), None)
        for cell in profile.cells(indicator):
            where = f"""{column} = '{cell.replace("'", "''")}'"""
            yield cell, Variable(column=None if profile.is_wide else value or profile.values[-1], where=where)
    elif profile.is_wide:
        described = [name for name in profile.grid.names if words.says(words.INDICATOR, name)]
        yield next(iter(profile.cells(described[0]) if described else ()), dataset_name), Variable()
    else:
        for name in profile.values:
            is_generic = words.GENERIC_VALUE.fullmatch(name.lower()) and len(profile.values) == 1
            yield dataset_name if is_generic else name, Variable(column=name)


def _described(variable: Variable, label: str, profile: Profile) -> Variable:
    is_annual = profile.frequency is Frequency.ANNUAL
    if words.says(words.YEAR_TO_DATE, label) and not words.says(words.CHANGE, label) and not is_annual:
        return variable.model_copy(update={"year_to_date": True, "unit": words.unit_in(label)})
    return variable.model_copy(update={"aggregate": words.aggregate_for(label), "unit": words.unit_in(label)})


def _loaded(draft: Draft) -> Draft:
    """Leaves out the variables that cannot be read, unless none can."""
    try:
        return replace(draft, series=load_datasets(DataSpec(datasets={draft.name: draft.dataset})).series)
    except UserError as whole:
        kept = {}
        series: dict[str, Series] = {}
        for name, variable in draft.dataset.variables.items():
            alone = draft.dataset.model_copy(update={"variables": {name: variable}})
            try:
                series |= load_datasets(DataSpec(datasets={draft.name: alone})).series
                kept[name] = variable
            except UserError as error:
                label = draft.labels[name]
                if words.says(words.DEMAND, label) or words.says(words.ENERGY, label):
                    raise whole from None  # it may be the target, and another must not take its place unseen
                draft.assumed.append(f"Left out {quoted(label)}: {error.problems[0].what}")
        if not kept:
            raise
        return replace(draft, dataset=draft.dataset.model_copy(update={"variables": kept}), series=series)
