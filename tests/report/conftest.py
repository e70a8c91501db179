import shutil

import pytest

from reporting import OUTLOOK, run


@pytest.fixture(scope="session")
def outlook(tmp_path_factory):
    variables = {"demand": {"unit": "GWh"}, "gdp": {"prices": "real"}}
    return run(tmp_path_factory.mktemp("outlook"), variables=variables, **OUTLOOK)


@pytest.fixture(scope="session")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs an error or asks for anything but a local file."""
    faults, context = [], browser.new_context()
    context.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.stack))

    def opened(path, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        page.wait_for_selector("html[data-ready]", state="attached")
        return page

    opened.faults = faults
    yield opened
    context.close()
    assert faults == []
