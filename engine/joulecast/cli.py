"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from joulecast.errors import Problems

app = typer.Typer(
    help="Turns a YAML spec into a backtested outlook of energy demand.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

SpecArgument = Annotated[Path, typer.Argument(metavar="SPEC", help="A YAML spec.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The output folder.  [default: results/SPEC]")]
DiffOut = Annotated[Path, typer.Option(metavar="DIR", help="Where diff.html and its tables go.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor fill the cache.")]
Open = Annotated[bool, typer.Option("--open", help="Open the report in a browser.")]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"joulecast {version('joulecast')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def run(
    spec: SpecArgument,
    out: Out = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Tasks at once.  [default: all cores]")
    ] = None,
    no_cache: NoCache = False,
    open_report: Open = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again when the spec or its data change.")
    ] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")
    ] = None,
) -> None:
    """Backtest, forecast and write the report."""
    from joulecast import api, terminal

    folder = out or Path("results", spec.stem)

    def once(show: bool) -> int:
        with terminal.progress_bars() as progress:
            results = api.run(
                spec, folder, jobs=jobs, cache=not no_cache, progress=progress, live=watch, cluster=cluster
            )
        terminal.summarise(results, folder, show)
        return terminal.exit_status(results)

    if watch:
        from joulecast.watch import keep_running

        keep_running(spec, once, open_report)
    raise typer.Exit(once(open_report))


@app.command()
def check(
    specs: Annotated[list[Path], typer.Argument(metavar="SPEC...", help="Specs or scenario libraries.")],
) -> None:
    """Validate specs, their data and scenario libraries. Fits nothing."""
    from joulecast import api, terminal
    from joulecast.spec.load import check_library, is_library

    problems = Problems()
    for path in specs:
        with problems.gather():
            if is_library(path):
                typer.echo(f"{path}: a valid library of {check_library(path)} scenarios")
            else:
                terminal.report_check(path, api.check(path))
    problems.raise_any()


@app.command()
def plan(spec: SpecArgument) -> None:
    """List the tasks of a run, and which are cached."""
    from joulecast import api, terminal

    with terminal.progress_bars() as progress:
        tasks = api.tasks(spec, progress)
    terminal.list_tasks(tasks)


@app.command()
def data(spec: SpecArgument) -> None:
    """Print the tidy data as CSV."""
    from joulecast import api, terminal
    from joulecast.results.csv import write_csv

    warehouse = api.warehouse(spec)
    write_csv(warehouse.long_table().drop(columns="published"), sys.stdout.buffer)
    sys.stdout.flush()
    terminal.list_notices(warehouse.notices, err=True)


@app.command()
def policy(spec: SpecArgument, out: Out = None, no_cache: NoCache = False, open_report: Open = False) -> None:
    """Summarise and score the policy corpora."""
    from joulecast import api, terminal

    folder = out or Path("results", f"{spec.stem}-policy")
    with terminal.progress_bars() as progress:
        results = api.score_policies(spec, folder, cache=not no_cache, progress=progress)
    terminal.summarise(results, folder, open_report)


@app.command()
def init(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Data files or a folder of documents.")
    ] = None,
) -> None:
    """Draft spec.yaml for your files. With none, write an example project."""
    from joulecast.starter import init_project

    for path in init_project(files or [], Path()):
        typer.echo(f"Wrote {path}")


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(metavar="RUN", help="The earlier run's folder.")],
    new: Annotated[Path, typer.Argument(metavar="RUN", help="The later run's folder.")],
    out: DiffOut = Path("results/diff"),
    open_report: Open = False,
) -> None:
    """Say what changed between two runs, and why."""
    from joulecast import api, terminal

    with terminal.progress_bars() as progress:
        review = api.diff(old, new, out, progress=progress)
    terminal.summarise_diff(review)
    terminal.point_to(out / "diff.html", open_report)


@app.command()
def score(
    old: Annotated[Path, typer.Argument(metavar="RUN", help="An earlier run's folder.")],
    spec: SpecArgument,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the tables here.")] = None,
) -> None:
    """Score an old run against the actuals that SPEC now has."""
    from joulecast import api, terminal

    terminal.summarise_outturn(api.score(old, spec, out))


@app.command()
def cache(clear: Annotated[bool, typer.Option("--clear", help="Remove everything from it.")] = False) -> None:
    """Show where the cache is and how large, or clear it."""
    from joulecast.cache import Cache, default_folder, size_limit

    store = Cache(default_folder())
    if clear:
        store.trim(0)
    sizes = [status.st_size for _, status in store.files() if status.st_size]
    used = f"{sum(sizes) / 1e6:,.1f} MB of at most {size_limit() / 1e6:,.0f} MB"
    typer.echo(f"{store.folder}: {len(sizes):,} entries, {used}")


@app.command()
def schema() -> None:
    """Print the spec's JSON Schema, for completion in editors."""
    import json

    from joulecast.spec.schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=1, ensure_ascii=False))


@app.command("train-summarizer")
def train_summarizer(
    pairs: Annotated[
        Path, typer.Argument(help="JSON Lines or CSV with a document and its summary in each row.")
    ],
    out: Annotated[Path, typer.Option(help="The head to write.")] = Path("head.safetensors"),
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face model or a folder.")] = None,
    text: Annotated[str, typer.Option(help="The field with the document.")] = "text",
    summary: Annotated[str, typer.Option(help="The field with its summary.")] = "summary",
    words: Annotated[int, typer.Option(min=20, help="The summaries' budget.")] = 150,
    epochs: Annotated[int, typer.Option(min=1)] = 6,
    portable: Annotated[
        bool, typer.Option("--portable", help="Make a head that works with any encoder.")
    ] = False,
) -> None:
    """Train a BERTSUM head on your own summaries."""
    from functools import partial

    from joulecast import api, terminal
    from joulecast.policy.training import train_head
    from joulecast.spec.policies import DEFAULT_ENCODER

    with api.opened_cache(True), terminal.progress_bars() as progress:
        options = (encoder or DEFAULT_ENCODER, text, summary, words, epochs, portable)
        scores = train_head(pairs, out, *options, progress=partial(progress, "Training"))
    for name, score in scores.items():
        typer.echo(f"ROUGE-1 of {name} on the held-out pairs: {score:.1f}")
    typer.echo(f"Wrote {out}")


def main() -> None:
    # Tasks are spread over processes. Threads inside them would only compete, and cost time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and collecting costs a tenth of the start.
    gc.set_threshold(100_000)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app()
    except Exception as error:
        if os.environ.get("JOULECAST_DEBUG"):
            raise
        from joulecast.terminal import report_error

        sys.exit(report_error(error))
    finally:
        gc.freeze()  # the process is ending, so a last collection would only delay it
