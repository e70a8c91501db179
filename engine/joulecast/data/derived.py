"""Variables that a formula computes from others."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from joulecast.data.cell_notices import notices_about
from joulecast.data.entities import join, nearest_entity
from joulecast.data.fiscal import in_years_ending, pairing
from joulecast.data.reading.sql import Query, sandbox
from joulecast.data.resample import at_frequency
from joulecast.data.series import KEY_SEPARATOR, NO_ENTITY, Series
from joulecast.errors import Notice, Problem, UserError, listing, nearest
from joulecast.periods import Frequency, Lag
from joulecast.spec.datasets import Derived


def derive(
    name: str, derived: Derived, frequency: Frequency, known: Mapping[str, Series], target_years: set[int]
) -> tuple[Series, list[Notice]]:
    """The formula's value wherever it has one. It is published when the last of its operands is.

    An annual result has the years of the annual targets, which end in the months `target_years`, if they
    agree; and otherwise those of its first annual operand.
    """
    key = ("derived", name, "formula")
    if derived.frequency not in (None, frequency):
        what = f"The formula uses a {frequency} variable, so it cannot be {derived.frequency}."
        raise UserError(Problem(what, "Remove `frequency`.", ("derived", name, "frequency")))
    with sandbox(key) as connection:
        query = Query.of_expression(connection, derived.formula, key)
        for word in query.columns():
            if word not in known:
                fix = f"{nearest(word, known)} Put a name that holds spaces or signs in double quotes."
                raise query.refusal(f"There is no variable '{word}'.", fix)
        if not query.columns():
            raise query.refusal("The formula uses no variable.", "Write one like `gdp / population`.")
        operands = [known[word] for word in query.columns()]
        ends = next((each.year_ends for each in operands if each.frequency is Frequency.ANNUAL), 12)
        if frequency is Frequency.ANNUAL and len(target_years) == 1 and ends:
            (ends,) = target_years
        operands, notices = _aligned(name, operands, frequency, ends)
        columns = {each.name: pa.array(each.values.ravel(), from_pandas=True) for each in operands}
        table = pa.table(columns | {"position__": pa.nulls(operands[0].values.size, pa.int8())})
        result = query.run(connection, {("source",): table})["result"].cast(pa.float64(), safe=False)
    values = np.asarray(result).reshape(operands[0].values.shape)
    lags = [each.release_lag for each in operands]
    early = 12 - (ends or 12)
    lag = Lag(max(lag.months - lag.early for lag in lags) + early, max(lag.days for lag in lags), early)
    is_defined = np.isfinite(values)
    series = Series(
        name, frequency, operands[0].entities, operands[0].start, np.where(is_defined, values, np.nan),
        derived.aggregate, lag, fill=derived.fill, year_ends=ends,
    )  # fmt: skip
    if not is_defined.any():
        raise UserError(
            Problem("The formula has no value in any period.", "Check that its variables overlap.", key)
        )
    undefined = ~is_defined & np.all([np.isfinite(each.values) for each in operands], axis=0)
    text = "has no value in {periods}: its formula is undefined there, as for a division by zero."
    return series, notices + notices_about(series, undefined, "gap", text)


def _aligned(
    name: str, operands: list[Series], frequency: Frequency, year_ends: int | None
) -> tuple[list[Series], list[Notice]]:
    """The operands on one grid, with the entities of the first that has the most keys."""
    for each in operands:
        if each.frequency is not frequency and not each.aggregate:
            what = (
                f"'{each.name}' is {each.frequency}, and must be rolled up to {frequency} for this formula."
            )
            raise UserError(Problem(what, "State its `aggregate`.", ("derived", name)))
    entities = max(
        (each.entities for each in operands),
        key=lambda names: (names != NO_ENTITY, names[0].count(KEY_SEPARATOR)),
    )
    notices = [notice for each in operands for notice in pairing(each, name, year_ends, ("derived", name))]
    rolled = [at_frequency(in_years_ending(each, year_ends), frequency) for each in operands]
    first, last = min(each.start for each in rolled), max(each.end for each in rolled)
    aligned = []
    for each in rolled:
        joined, lacking = join(each, entities)
        aligned.append(replace(joined.between(first, last), joint=()))
        if lacking:
            hint = nearest_entity(lacking[0], each.entities)
            text = f"{name} has no value for {listing(lacking)}, which {each.name} lacks. {hint}"
            notices.append(Notice("join", text, name, warning=True))
    return aligned, notices
