"""The part of run.json that says where a run came from."""

import os
import platform
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from joulecast.data.reading.files import decode
from joulecast.data.warehouse import Warehouse
from joulecast.fingerprint import code_version, library_versions
from joulecast.results.record import RunRecord, ScenarioRecord, VariableRecord
from joulecast.spec.datasets import without_secrets
from joulecast.spec.load import LoadedSpec
from joulecast.spec.root import Spec


def provenance(loaded: LoadedSpec, warehouse: Warehouse, hashes: Mapping[str, str]) -> RunRecord:
    spec = loaded.spec
    return RunRecord(
        title=spec.title or loaded.path.stem,
        description=spec.description,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        spec=spec.model_dump(mode="json", by_alias=True),
        spec_files={os.path.relpath(path, loaded.path.parent): _shown(path) for path in loaded.files},
        data_hashes={**warehouse.hashes, **hashes},
        versions={"python": platform.python_version(), "engine": code_version()[:12], **library_versions()},
        seed=spec.seed,
        variables={name: _variable(spec, warehouse, name) for name in warehouse.series},
        scenarios={
            name: ScenarioRecord(
                extends=each.extends, description=each.description, owner=each.owner, source=each.source
            )
            for name, each in spec.all_scenarios.items()
        },
    )


def _variable(spec: Spec, warehouse: Warehouse, name: str) -> VariableRecord:
    declared, series, projection = (
        spec.variables[name],
        warehouse.series[name],
        warehouse.projections.get(name),
    )
    return VariableRecord(
        frequency=series.frequency,
        unit=declared.unit,
        prices=declared.prices or "",
        release_lag=str(series.release_lag),
        lag=series.release_lag,
        aggregate=series.aggregate,
        fill=series.fill,
        actual_until=series.frequency.label(projection.start - 1) if projection else "",
    )


def _shown(path: Path) -> str:
    return re.sub(r"\w+://[^\s\"']+", lambda url: without_secrets(url[0]), decode(path.read_bytes(), path))
