"""Saves results whole or not at all, beside whatever else the folder holds, and opens them again."""

import shutil
from collections.abc import Callable, Container
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
from filelock import FileLock
from pydantic import ValidationError

from joulecast.cache import default_folder
from joulecast.errors import Problem, UserError, listing
from joulecast.fingerprint import file_hash, fingerprint
from joulecast.results.csv import column_types, read_csv, write_csv
from joulecast.results.record import FORMAT_VERSION, RunRecord, SavedFile
from joulecast.results.tables import Results

RECORD = "run.json"
_WRITING, _WRITTEN = ".joulecast-writing", ".joulecast-written"


def check_destination(folder: Path) -> None:
    """Refuses before the work starts what `save` would refuse after it."""
    if blocker := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise UserError(Problem("This is a file, not a folder.", "Choose another `--out`.", file=blocker))


def save(results: Results, folder: Path, write_extras: Callable[[Results, Path], None]) -> Results:
    """Files are written aside, committed by one rename, and then moved into place."""
    with _lock(folder):
        is_new = not folder.exists()
        _finish_moving(folder)
        staging = folder.with_name(f".{folder.name}{_WRITING}") if is_new else folder / _WRITING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        try:
            saved = _write(results, staging, write_extras)
            _refuse_to_overwrite(folder, [*saved.record.files, RECORD])
            staging.rename(folder if is_new else folder / _WRITTEN)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            _finish_moving(folder)
    return saved


def open_results(folder: Path, only: Container[str] | None = None) -> Results:
    """Checks every table, and reads all of them or `only` some."""
    folder = folder.parent if folder.name == RECORD else folder
    with _lock(folder):
        _finish_moving(folder)
        record = _record(folder)
        if record is None:
            fix = "Give the output folder of `joulecast run`."
            raise UserError(Problem(f"There is no readable {RECORD} here.", fix, file=folder))
        if record.format > FORMAT_VERSION:
            what = f"A later Joulecast wrote this run, in format {record.format}."
            raise UserError(Problem(what, "Upgrade Joulecast.", file=folder / RECORD))
        tables = {}
        for name, file in _own_files(record).items():
            if file.columns:
                if not _is_unchanged(folder / name, file):
                    what = "This table is missing or has been edited since the run wrote it."
                    raise UserError(Problem(what, "Restore it, or run the spec again.", file=folder / name))
                if only is None or Path(name).stem in only:
                    tables[Path(name).stem] = read_csv(folder / name, file.columns)
    return Results(tables, record)


def _write(results: Results, staging: Path, write_extras: Callable[[Results, Path], None]) -> Results:
    with ThreadPoolExecutor(1) as aside:  # Arrow writes the tables while Python draws the report
        written = aside.map(partial(_write_table, staging), results.keys(), results.values())
        write_extras(
            Results({name: table.copy(deep=False) for name, table in results.items()}, results.record),
            staging,
        )
        list(written)
    types = {f"{name}.csv": column_types(table) for name, table in results.items()}
    files = {
        path.name: SavedFile(sha256=file_hash(path), columns=types.get(path.name, {}))
        for path in sorted(staging.iterdir())
    }
    record = results.record.model_copy(update={"files": files})
    (staging / RECORD).write_text(record.model_dump_json(indent=1), encoding="utf-8")
    return Results(results.tables, record)


def _write_table(staging: Path, name: str, table: pd.DataFrame) -> None:
    with (staging / f"{name}.csv").open("wb") as file:
        write_csv(table, file)


def _refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    earlier = _record(folder)
    own = [RECORD, *earlier.files] if earlier else []
    if foreign := [name for name in names if (folder / name).exists() and name not in own]:
        what = f"The results would overwrite {listing(foreign)}, which no earlier run wrote."
        raise UserError(Problem(what, "Move them, or choose another `--out`.", file=folder))


def _finish_moving(folder: Path) -> None:
    """Safe to repeat, so whoever opens the folder next completes what a kill interrupted."""
    written = folder / _WRITTEN
    if written.is_symlink() or not written.is_dir():
        return
    if new := _record(written):
        earlier = _record(folder)
        for name, file in (_own_files(earlier) if earlier else {}).items():
            if name not in new.files and _is_unchanged(folder / name, file):
                (folder / name).unlink()
        for name in [*_own_files(new), RECORD]:
            if (written / name).exists():
                (written / name).replace(folder / name)
    shutil.rmtree(written)


def _record(folder: Path) -> RunRecord | None:
    try:
        return RunRecord.model_validate_json((folder / RECORD).read_bytes())
    except (OSError, ValidationError):
        return None


def _own_files(record: RunRecord) -> dict[str, SavedFile]:
    """A run folder may come from a stranger, so a name that leads out of it is not followed."""
    return {name: file for name, file in record.files.items() if Path(name).name == name != ".."}


def _is_unchanged(path: Path, file: SavedFile) -> bool:
    return path.is_file() and file_hash(path) == file.sha256


def _lock(folder: Path) -> FileLock:
    return FileLock(default_folder() / "locks" / fingerprint(folder.resolve()))
