"""Writes a new project's files."""

from pathlib import Path

from joulecast.errors import Problem, UserError
from joulecast.starter.corpora import draft_corpora, is_corpus
from joulecast.starter.drafts import draft_datasets
from joulecast.starter.example import example_files
from joulecast.starter.roles import assign_roles
from joulecast.starter.spec_text import spec_text

SPEC_NAME = "spec.yaml"


def init_project(files: list[Path], folder: Path) -> list[Path]:
    """Writes spec.yaml, and any data or manifest that it needs, into `folder`. Nothing is overwritten."""
    _refuse_existing([folder / SPEC_NAME])
    texts = _drafted(files, folder) if files else example_files()
    paths = {folder / name: text for name, text in texts.items()}
    _refuse_existing(list(paths))
    for path, text in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
            encoding = "utf-8-sig" if path.suffix == ".csv" and not text.isascii() else "utf-8"
            with path.open("x", encoding=encoding, newline="") as file:
                file.write(text)
        except OSError as error:
            what = f"The file cannot be written: {error.strerror}."
            raise UserError(Problem(what, "Choose another folder.", file=path)) from None
    return list(paths)


def _refuse_existing(paths: list[Path]) -> None:
    fix = "Move it away, or start the project in another folder."
    if taken := [Problem("This file exists already.", fix, file=path) for path in paths if path.exists()]:
        raise UserError(*taken)


def _drafted(files: list[Path], folder: Path) -> dict[str, str]:
    absent = [Problem("There is no such file.", "Check the path.", file=f) for f in files if not f.exists()]
    if absent:
        raise UserError(*absent)
    documents = [path for path in dict.fromkeys(files) if is_corpus(path)]
    tables = [
        file
        for path in dict.fromkeys(files)
        if path not in documents
        for file in (sorted(path.glob("[!.~]*")) if path.is_dir() else [path])
        if file.is_file() and file.suffix.lower() not in (".md", ".yaml", ".yml")
    ]
    drafts, refused = draft_datasets(tables)
    if not drafts and not documents:
        raise UserError(
            *refused or [Problem("The folder holds no files.", "Name your data files.", file=files[0])]
        )
    corpora, manifests = draft_corpora(documents, folder, {name for each in drafts for name in each.series})
    return {SPEC_NAME: spec_text(drafts, assign_roles(drafts), corpora, refused, folder)} | manifests
