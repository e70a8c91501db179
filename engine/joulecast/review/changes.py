"""Lists what differs between two runs: in the data, the assumptions and the model."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from joulecast.errors import listing
from joulecast.results.tables import Results

Change = tuple[str, str, str, str]
_KIND_OF_SECTION = {
    "data": ("masking",),
    "assumptions": ("scenarios",),
    "model": ("targets", "drivers", "weather", "calendar", "hierarchy", "seed"),
}
_LABELS = ("description", "owner", "source", "reason", "path", "manifest", "placebos")


def changes_between(old: Results, new: Results) -> pd.DataFrame:
    found = [*_data_changes(old, new)]
    for kind, sections in _KIND_OF_SECTION.items():
        for section in sections:
            found += _differences(kind, section, old.record.spec.get(section), new.record.spec.get(section))
    found += _differences(
        "data", "policies", old.record.spec.get("policies"), new.record.spec.get("policies")
    )
    for name in sorted(old.record.data_hashes.keys() & new.record.data_hashes.keys() - _datasets(old)):
        hashes = (run.record.data_hashes[name][:8] for run in (old, new))
        found += _differences(
            "assumptions" if name.startswith("scenarios.") else "data", f"checksum of {name}", *hashes
        )
    found += _differences("model", "model", _models(old), _models(new))
    found += _differences("model", "version of", old.record.versions, new.record.versions)
    return pd.DataFrame(found, columns=["kind", "what", "old", "new"])


def _datasets(run: Results) -> set[str]:
    datasets = run.record.spec.get("datasets")
    return set(datasets) if isinstance(datasets, dict) else set()


def _models(run: Results) -> dict[str, Any]:
    """The options of each target's headline model or, where classes have their own, of all the models."""
    spec: dict[str, Any] = run.record.spec
    models = spec["models"] or {"auto": {"kind": "auto"}}
    used = {name: models.get(target.headline, models) for name, target in run.record.targets.items()}
    if (spec["hierarchy"] or {}).get("reconcile") == "mint":  # the folds' errors are its weights
        used["backtest"] = spec["backtest"]
    return used | {"fit_until": spec["forecast"]["fit_until"]}


def _data_changes(old: Results, new: Results) -> Iterator[Change]:
    keys = ["variable", "entity", "period"]
    both = old["source_data"].merge(
        new["source_data"], on=keys, how="outer", suffixes=("_old", "_new"), indicator=True
    )
    both["how"] = both["_merge"].map({"left_only": "removed", "right_only": "added", "both": "revised"})
    differing = both[(both["value_old"] != both["value_new"])]
    for (variable, how), rows in differing.groupby(["variable", "how"], observed=True):
        first, last = rows["period"].min(), rows["period"].max()
        entities = listing(filter(None, rows["entity"].unique()), 3)
        span = (first if first == last else f"{first} to {last}") + (entities and f" ({entities})")
        values = [
            f"{rows[side].iloc[0]:.10g}" if len(rows) == 1 and rows[side].notna().all() else ""
            for side in ("value_old", "value_new")
        ]
        yield "data", f"{variable}: {len(rows):,} {how}, {span}", values[0], values[1]
    for name in sorted(old.record.variables.keys() & new.record.variables.keys()):
        described = (
            run.record.variables[name].model_dump(exclude={"unit", "prices", "lag"}) for run in (old, new)
        )
        yield from _differences("data", name, *described)
    totals = [run.get("source_totals", pd.DataFrame()) for run in (old, new)]
    if not totals[0].equals(totals[1]):
        yield "data", "totals of periods that are not known one by one", "", ""


def _differences(kind: str, key: str, old: Any, new: Any) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("kind") != new.get("kind") and kind == "model":  # their options have nothing to compare
            old, new = ({"kind": each.get("kind")} for each in (old, new))
        for name in {**old, **new}:
            if name not in _LABELS or isinstance(old.get(name) or new.get(name), dict):
                separator = " " if key == "version of" else "."
                yield from _differences(kind, f"{key}{separator}{name}", old.get(name), new.get(name))
    elif old != new:
        yield kind, key, _shown(old), _shown(new)


def _shown(value: Any) -> str:
    value = _stated(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _stated(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _stated(item) for name, item in value.items() if item not in (None, "", [], {})}
    return [_stated(item) for item in value] if isinstance(value, list) else value
