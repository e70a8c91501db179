"""Renders the built-in templates, or a user's in their place, in Jinja's sandbox."""

import base64
import hashlib
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from joulecast.errors import Problem, UserError, nearest
from joulecast.report.words import TEMPLATES, Words

_KEY = ("report", "templates")
_SUFFIXES = (".html", ".css")
_BUILT_IN = "default/"  # lets a user's page.html extend the one that it replaces


class Templates:
    def __init__(self, words: Words, folder: Path | None = None) -> None:
        self.words = words
        self.own = _own_templates(folder) if folder else {}
        self.environment = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._source),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
        )
        # Templates get plain data and plain functions: a DataFrame's methods could read and write files.
        self.environment.globals["words"] = lambda key, **values: words(key, **values)

    def compile_own(self) -> None:
        for name in self.own:
            if name.endswith(".html"):
                with self._located():
                    self.environment.get_template(name)

    def document(
        self,
        context: Mapping[str, Any],
        styles: Sequence[str],
        packed: str,
        script: str,
        script_files: bool = False,
    ) -> str:
        """The policy comes first and from here, so no template can run a script or reach the network."""
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = (
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
            f"form-action 'none'; script-src 'sha256-{digest}'"
            + (" 'strict-dynamic'" if script_files else "")
        )
        style = "".join(found[0] for sheet in styles if (found := self._source(sheet)))
        with self._located():
            page = self.environment.get_template("page.html").render(context, style=Markup(style))
        return (
            f'<!doctype html>\n<html lang="{self.words("language")}">\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
            f'{page}\n<script type="text/plain" id="packed">{packed}</script>\n'
            f"<script>{script}</script>\n</html>\n"
        )

    def _source(self, name: str) -> tuple[str, str, None] | None:
        if file := self.own.get(name):
            try:
                return file.read_text(encoding="utf-8-sig"), str(file), None
            except UnicodeDecodeError:
                raise UserError(
                    Problem("This template is not UTF-8.", "Save it as UTF-8.", file=file)
                ) from None
        name = name.removeprefix(_BUILT_IN)
        return (built_in(name), name, None) if name in _built_in_names() else None

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except Exception as error:
            files = set(map(str, self.own.values()))
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
            if not frames:
                raise
            what, fix = str(error), "Correct it, or remove the file to use the built-in template."
            if isinstance(error, TemplateNotFound):
                what = f"there is no template '{error.name}'"
                fix = nearest(str(error.name), [*self.own, *(_BUILT_IN + name for name in _built_in_names())])
            elif isinstance(error, TemplateSyntaxError):
                what = str(error.message)
            elif isinstance(error, RecursionError):
                what, fix = "it includes itself", f"To extend a built-in template, write '{_BUILT_IN}NAME'."
            what = f"This template fails: {what.rstrip('.')}."
            raise UserError(Problem(what, fix, file=frames[-1].filename, line=frames[-1].lineno)) from None


def built_in(name: str) -> str:
    file = TEMPLATES / name
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def _built_in_names() -> list[str]:
    return sorted(file.name for file in TEMPLATES.iterdir() if file.name.endswith(_SUFFIXES))


def _own_templates(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise UserError(Problem(f"There is no folder {folder}.", "Create it, or correct the path.", key=_KEY))
    # A link in a stranger's folder could pull any file of the user's into the report.
    files = {
        file.name: file
        for file in sorted(folder.iterdir())
        if file.suffix in _SUFFIXES and file.is_file() and not file.is_symlink()
    }
    known = [*_built_in_names(), "extra.css"]
    if not files.keys() & known:
        what = f"No file in {folder} has the name of a template, so none would be used."
        raise UserError(Problem(what, nearest(next(iter(files), ""), known), key=_KEY))
    return files
