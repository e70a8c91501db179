import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test touches the user's cache, and tasks run in the test's own process unless it sets `jobs`."""
    monkeypatch.setenv("JOULECAST_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("JOULECAST_JOBS", "1")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips_in_ci((yield))


def _without_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs every outside program, so no test may skip: {report.longrepr[-1]}"
    return report
