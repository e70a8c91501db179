"""The part of run.json that says where a run came from."""

import os
import platform
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from joulecast.data.reading.files import decode
from joulecast.fingerprint import library_versions
from joulecast.results.record import RunRecord, ScenarioRecord, VariableRecord
from joulecast.spec.datasets import without_secrets
from joulecast.spec.load import LoadedSpec


def provenance(loaded: LoadedSpec, hashes: Mapping[str, str]) -> RunRecord:
    spec = loaded.spec
    lags = {
        name: str(dataset.release_lag) for dataset in spec.datasets.values() for name in dataset.variables
    }
    return RunRecord(
        title=spec.title or loaded.path.stem,
        description=spec.description,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        spec=spec.model_dump(mode="json", by_alias=True),
        spec_files={os.path.relpath(path, loaded.path.parent): _shown(path) for path in loaded.files},
        data_hashes=dict(hashes),
        versions={"python": platform.python_version(), **library_versions()},
        seed=spec.seed,
        variables={
            name: VariableRecord(
                frequency=spec.frequency_of(name),
                unit=each.unit,
                prices=each.prices or "",
                release_lag=lags.get(name, ""),
            )
            for name, each in spec.variables.items()
        },
        scenarios={
            name: ScenarioRecord(
                extends=each.extends, description=each.description, owner=each.owner, source=each.source
            )
            for name, each in spec.all_scenarios.items()
        },
    )


def _shown(path: Path) -> str:
    return re.sub(r"\w+://[^\s\"']+", lambda url: without_secrets(url[0]), decode(path.read_bytes(), path))
