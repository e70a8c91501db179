import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

import joulecast
from joulecast.cache import Cache, default_folder
from joulecast.periods import Frequency
from joulecast.plan.outcome import Outcome
from simulated import economy, write_economy, write_single, write_spec

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "joulecast"]


def cli(*arguments, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


@contextmanager
def started(*command):
    process = subprocess.Popen(
        list(map(str, command)),
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    try:
        yield process
    finally:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def forecasts_stored():
    """The cache also holds shared sub-results and half-written files, which are no finished tasks."""
    cache, count = Cache(default_folder()), 0
    for path, _ in cache.files():
        with suppress(KeyError):
            count += isinstance(cache[path.name], Outcome)
    return count


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def long_spec(folder):
    backtest = {"origins": {"first": "2006-01", "last": "2008-12"}, "horizon": 3}
    return write_economy(folder, economy(entities=12), backtest=backtest)


def test_run_writes_the_fixed_files_and_they_open_again(tmp_path):
    spec = write_economy(tmp_path)
    done = cli("run", spec, cwd=tmp_path)
    out = tmp_path / "results" / "spec"
    assert "results/spec/report.html" in done.stdout
    bounds = "lo80,hi80,lo95,hi95"
    headers = {
        "forecast": f"target,scenario,model,entity,period,value,{bounds}",
        "annual": f"target,scenario,model,entity,period,value,{bounds}",
        "backtest": f"target,model,mode,entity,origin,period,actual,value,{bounds}",
        "scores": "target,model,mode,entity,mape,rmse,mase,bias,coverage80,coverage95",
        "drivers": "scenario,variable,entity,period,value",
    }
    for name, header in headers.items():
        assert (out / f"{name}.csv").read_text().startswith(header)
    assert {"spec", "data_hashes", "versions", "seed", "timings", "notices"} <= set(
        json.loads((out / "run.json").read_text())
    )
    opened, computed = joulecast.open_results(out), joulecast.run(spec)
    assert set(opened) == set(computed)
    for name in computed:
        pd.testing.assert_frame_equal(
            opened[name], computed[name], check_dtype=False, check_exact=True, obj=name
        )
    assert "0 to run" in cli("plan", spec).stdout
    assert " 0 entries" in cli("cache", "--clear").stdout


@pytest.mark.parametrize(
    "arguments", [["--help"], ["check", ROOT / "specs/paper-annual.yaml", ROOT / "specs/us-electricity.yaml"]]
)
def test_help_and_check_import_no_deep_learning(arguments):
    imported = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "typer" in modules
    assert not modules & {"tensorflow", "keras", "torch", "statsmodels", "sklearn"}


def test_a_year_printed_twice_is_refused_with_both_rows(tmp_path):
    table = (ROOT / "warehouse/china-annual/table1.csv").read_text()
    (tmp_path / "printed.csv").write_text(table.replace("\n1970,", "\n1965,"))
    spec = write_spec(
        tmp_path,
        {"extends": str(ROOT / "specs/paper-annual.yaml"), "datasets": {"china": {"path": "printed.csv"}}},
    )
    message = cli("run", spec, "--out", tmp_path / "out", status=2).stderr
    assert all(part in message for part in ("printed.csv", "1965", "2 and 7"))
    assert not (tmp_path / "out").exists()


def test_a_failure_for_one_entity_shows_in_the_report_and_the_status(tmp_path):
    tables = economy()
    tables[Frequency.QUARTERLY] = tables[Frequency.QUARTERLY].query("region != 'E1'")
    assert "for E1" in cli("run", write_economy(tmp_path, tables), "--out", tmp_path / "out", status=2).stderr
    assert "no data for gdp" in (tmp_path / "out/report.html").read_text()


def test_a_run_removes_and_overwrites_only_its_own_files(tmp_path):
    out, scenarios = tmp_path / "out", {"a": {}, "b": {"extends": "a", "drivers": {"gdp": {"growth": "1%"}}}}
    joulecast.run(write_economy(tmp_path, scenarios=scenarios), out)
    (out / "notes.txt").write_text("mine")
    (out / "total_attribution.csv").write_text("edited")
    joulecast.run(write_economy(tmp_path), out)
    assert not (out / "attribution.csv").exists()
    assert [(out / name).read_text() for name in ("notes.txt", "total_attribution.csv")] == ["mine", "edited"]
    before = (tmp_path / "annual.csv").read_bytes()  # one of the spec's data files
    with pytest.raises(joulecast.UserError, match=r"would overwrite annual\.csv"):
        joulecast.run(tmp_path / "spec.yaml", tmp_path)
    assert (tmp_path / "annual.csv").read_bytes() == before
    assert not (tmp_path / "forecast.csv").exists()


def test_a_move_that_was_cut_short_is_completed(tmp_path, monkeypatch):
    out = tmp_path / "out"
    joulecast.run(write_economy(tmp_path), out)
    moves, replace = iter(range(3)), Path.replace
    with monkeypatch.context() as dying, pytest.raises(StopIteration):
        dying.setattr(Path, "replace", lambda source, target: (next(moves), replace(source, target)))
        joulecast.run(write_economy(tmp_path, forecast={"until": 2015}), out)
    assert joulecast.open_results(out).forecast["period"].max() == "2015-12"


def test_a_formula_in_a_name_stays_text_and_reads_back(tmp_path):
    name = "=HYPERLINK(1)"
    joulecast.run(
        write_single(tmp_path, {"y": [1, 2, 3]}, models={"m": "naive"}, scenarios=[name]), tmp_path / "out"
    )
    assert f",'{name}," in (tmp_path / "out/forecast.csv").read_text()
    assert set(joulecast.open_results(tmp_path / "out").forecast["scenario"]) == {name}


def test_a_full_disk_leaves_the_earlier_results(tmp_path):
    out = tmp_path / "out"
    joulecast.run(write_economy(tmp_path), out)
    before, spec = contents(out), write_economy(tmp_path, title="Changed")
    done = cli(
        "run",
        spec,
        "--out",
        out,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert "disk space" in done.stderr
    assert contents(out) == before


@pytest.mark.parametrize("fault", ["ctrl-c", "kill", "dead worker"])
def test_after_a_fault_results_are_intact_and_the_next_run_resumes(tmp_path, fault):
    out = tmp_path / "out"
    joulecast.run(write_economy(tmp_path), out, cache=False)
    before, spec = contents(out), long_spec(tmp_path)
    with started(*COMMAND, "run", spec, "--out", out, "--jobs", 2) as process:
        wait_for(lambda: forecasts_stored() >= 10)
        if fault == "dead worker":
            next(
                child
                for child in psutil.Process(process.pid).children()
                if "Process" in " ".join(child.cmdline())
            ).kill()
        else:
            os.killpg(process.pid, signal.SIGINT if fault == "ctrl-c" else signal.SIGKILL)
        message = process.communicate(timeout=100)[1]
    assert process.returncode not in (0, 2)
    assert "Traceback" not in message
    assert ("worker process died" in message) == (fault == "dead worker")
    assert contents(out) == before
    tasks = joulecast.run(spec).record.tasks
    assert 10 <= tasks["cached"] < tasks["total"]


def test_two_runs_at_once_leave_one_whole_result(tmp_path):
    command = (*COMMAND, "run", write_economy(tmp_path), "--out", tmp_path / "out")
    with started(*command) as one, started(*command) as other:
        assert (one.wait(200), other.wait(200)) == (0, 0)
    alone = joulecast.run(tmp_path / "spec.yaml", cache=False)
    pd.testing.assert_frame_equal(joulecast.open_results(tmp_path / "out").forecast, alone.forecast)


def test_watch_runs_again_after_a_save_even_a_broken_one(tmp_path):
    spec, record = write_single(tmp_path, {"y": [1, 2, 3]}, models={"m": "naive"}), tmp_path / "out/run.json"
    text = spec.read_text()
    with started(*COMMAND, "run", spec, "--out", tmp_path / "out", "--watch") as process:
        wait_for(lambda: "Watching" in process.stderr.readline())
        spec.write_text(text + "titel: Second\n")
        wait_for(lambda: "Did you mean 'title'" in process.stderr.readline())
        spec.write_text(text + "title: Second\n")
        wait_for(lambda: json.loads(record.read_text())["title"] == "Second")


def test_a_cluster_gives_the_same_numbers_though_a_worker_is_killed(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask, spec = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"], long_spec(tmp_path)
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def worker(name):
        own_cache = f"JOULECAST_CACHE={tmp_path / name}"
        return started("env", own_cache, *dask, "worker", address, *local, "--nthreads", 1, "--no-nanny")

    with started(*dask, "scheduler", "--port", port, *local), worker("a") as doomed, worker("b") as survivor:
        for each in (doomed, survivor):
            wait_for(lambda each=each: "Registered to" in each.stderr.readline())
        with started(*COMMAND, "run", spec, "--out", tmp_path / "out", "--cluster", address) as process:
            wait_for(lambda: forecasts_stored() >= 10)
            doomed.kill()
            assert process.poll() is None
            assert process.wait(200) == 0, process.stderr.read()
    there, here = joulecast.open_results(tmp_path / "out"), joulecast.run(spec, cache=False)
    for name in ("forecast", "backtest"):
        pd.testing.assert_frame_equal(there[name], here[name], check_exact=True)


def test_check_without_a_target_still_checks_the_policies_aliases_and_changes(tmp_path):
    (tmp_path / "acts.csv").write_text("id,date,text\nact,2020,The state shall fund wind power.\n")
    spec = {"policies": {"acts": {"path": "acts.csv", "summarizer": {"kind": "lead"}}}}
    repeal = {"scenarios": {"s": {"policies": {"acts": {"repeal": {"akt": 2021}}}}}}
    with pytest.raises(joulecast.UserError, match="no document 'akt' to repeal"):
        joulecast.check(write_spec(tmp_path, spec | repeal))
    with pytest.raises(joulecast.UserError, match="a name of both"):
        joulecast.check(write_spec(tmp_path, spec | {"aliases": {"names": {"A": "x", "B": "x"}}}))
