"""The ledger as the page shows it."""

import pandas as pd

from joulecast.report.scope import Scope


def ledger_rows(scope: Scope) -> pd.DataFrame:
    """Without the entities that the report leaves out. An entry's `entity` may also be a list of names."""
    rows = scope.results.get("ledger")
    if rows is None:
        return pd.DataFrame()
    every = {name for each in scope.record.targets.values() for name in (*each.entities, *each.aggregates)}
    return rows[~rows["entity"].isin(every - {"", *scope.entities})]


def across_scenarios(scope: Scope, rows: pd.DataFrame) -> pd.DataFrame:
    """Entries that differ only in their scenario, as one."""
    names: dict[tuple[object, ...], list[str]] = {}
    keys = [column for column in rows if column != "scenario"]
    for *key, scenario in rows[[*keys, "scenario"]].itertuples(index=False):
        names.setdefault(tuple(key), []).append(scenario)
    listed = [
        scope.words("all_scenarios") if len(own) == len(scope.scenarios) > 1 else scope.words.listing(own, 20)
        for own in names.values()
    ]
    return pd.DataFrame(list(names), columns=keys).assign(scenario=listed)
