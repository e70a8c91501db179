"""The page in Chromium. The `visit` fixture fails a test on any console error or network request."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from joulecast.report import scope
from joulecast.report.outputs import write_outputs
from joulecast.report.review import render_diff
from joulecast.report.words import Words
from joulecast.results.tables import Results
from joulecast.spec.report import Report
from reporting import OUTLOOK, SCENARIOS, Page, number, renamed, run
from simulated import economy

LEAD = "#summary .lead:visible"


def written(results, folder, live=False, **options):
    write_outputs(results, folder, Report(**options), [], live)
    return folder / "report.html"


def figure(page, title):
    return page.locator("figure:visible", has=page.locator("figcaption", has_text=title)).first


def download(page, holder):
    with page.expect_download() as started:
        holder.locator("[data-csv]").click()
    return pd.read_csv(started.value.path(), dtype={"period": str}, keep_default_na=False, na_values=[""])


def test_the_switches_reach_every_forecast(outlook, visit, tmp_path):
    page = visit(written(outlook, tmp_path))
    annual = outlook.annual.query("model == 'mlr'")
    for (scenario, entity), own in annual.groupby(["scenario", "entity"]):
        page.select_option("#switch-scenario", scenario)
        page.select_option("#switch-entity", entity)
        assert f"In the {scenario} scenario, the forecast for demand in {entity} is" in page.inner_text(LEAD)
        shown = figure(page, "Forecast by year").locator("tbody td:nth-child(2)").all_inner_texts()
        assert list(map(number, shown[1:])) == pytest.approx(list(own.value), rel=1e-3)
        assert page.locator("svg [d*=NaN], svg [cy=NaN], [style*=NaN]").count() == 0
        has_adjustments = figure(page, "Forecast by year").get_by_text("Of which adjustments").is_visible()
        assert has_adjustments == (scenario == "campus" and entity in ("E1", "All"))


def test_the_script_opens_on_what_the_page_says_without_it(outlook, visit, tmp_path):
    path = written(outlook, tmp_path)
    static, drawn = Page(path.read_text(encoding="utf-8")), Page(visit(path).content())
    assert (drawn.lead, drawn.warnings) == (static.lead, static.warnings)
    for title in ("Forecast by year", "The scenarios compared", "Errors, as known", "Coefficients"):
        assert drawn.table(title) == static.table(title)


def test_every_chart_has_its_numbers_as_csv(outlook, visit, tmp_path):
    page = visit(written(outlook, tmp_path))
    charts = page.locator("figure.chart:visible")
    assert charts.count() == charts.locator("[data-csv]").count() > 10
    page.select_option("#switch-entity", "E1")
    lines = download(page, charts.first).query("series == 'boom'")
    annual = outlook.annual.query("model == 'mlr' and scenario == 'boom' and entity == 'E1'")
    assert list(lines.period) == list(annual.period)
    assert lines[["value", "lo80", "hi95"]].to_numpy() == pytest.approx(
        annual[["value", "lo80", "hi95"]].to_numpy()
    )
    bars = download(page, figure(page, "Why campus differs"))
    assert dict(zip(bars.label, bars.value, strict=True)) == pytest.approx({"servers": 120, "Total gap": 120})
    tested = download(page, figure(page, "Forecast against actual, as known")).query("series == 'mlr'")
    backtest = outlook.backtest.query("model == 'mlr' and mode == 'as_known' and entity == 'E1'")
    assert list(tested.value) == pytest.approx(list(backtest.value))


def test_the_keyboard_reads_a_chart_and_picks_an_entity(outlook, visit, tmp_path):
    page = visit(written(outlook, tmp_path))
    chart = page.locator("figure.chart").first
    chart.locator(".plot").press("End")
    last = outlook.annual.query("model == 'mlr' and scenario == 'boom' and entity == 'All'").value.iloc[-1]
    expect(chart.locator(".readout")).to_contain_text(f"boom{last:,.0f}")
    chart.get_by_role("button", name="boom").press("Enter")
    chart.locator(".plot").press("End")
    expect(chart.locator(".readout")).not_to_contain_text("boom")
    figure(page, "Forecast by entity").get_by_role("button", name="E2").press("Enter")
    assert "demand in E2" in page.inner_text(LEAD)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_fits_a_phone_and_prints_whole(outlook, visit, tmp_path, language):
    import pypdfium2

    page = visit(written(outlook, tmp_path, language=language), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    printed = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))
    assert "datasets:" in printed  # from the spec, which is folded on screen
    assert "Download CSV" not in printed


def test_names_and_text_stay_text(visit, tmp_path):
    markup, formula = '</script><img src=x onerror="document.title=1">{{7*7}}', "=HYPERLINK(1)"
    scenarios = {
        markup: SCENARIOS["steady"] | {"description": markup},
        formula: {"extends": markup, "drivers": {"gdp": {"growth": "5%"}}},
    }
    results = run(tmp_path, renamed({"E0": markup, "E1": formula}), title=markup, scenarios=scenarios)
    page = visit(written(results, tmp_path))
    page.select_option("#switch-entity", markup)
    chart = page.locator("figure.chart").first
    chart.locator(".plot").press("End")
    assert page.title() == markup
    assert page.inner_text(LEAD).count(markup) == 2
    assert markup in chart.locator(".readout").inner_text()
    assert page.locator("img").count() == 0
    assert set(download(page, chart).series) == {"Actual", markup, f"'{formula}"}
    assert f"'{formula}" in set(download(page, figure(page, "Forecast by entity")).Entity)


@pytest.mark.parametrize(
    "script", ['<script>document.title = "ran"</script>', '<script src="own.js"></script>']
)
def test_a_template_cannot_run_a_script_even_under_watch(outlook, visit, tmp_path, script):
    (tmp_path / "own.js").write_text('document.title = "ran"')
    (tmp_path / "page.html").write_text(
        '{% extends "default/page.html" %}{% block footer %}' + script + "{% endblock %}"
    )
    page = visit(written(outlook, tmp_path, live=True, templates=tmp_path))
    assert page.title() == OUTLOOK["title"]
    assert "Content Security Policy" in visit.faults.pop()


def test_a_watched_page_refreshes_and_keeps_its_place(outlook, visit, tmp_path):
    page = visit(written(outlook, tmp_path, live=True))
    page.select_option("#switch-entity", "E2")
    page.select_option("#switch-scenario", "boom")
    page.evaluate("scrollTo(0, 2500)")
    (staging := tmp_path / "next").mkdir()
    written(
        Results(outlook.tables, outlook.record.model_copy(update={"title": "Edited"})), staging, live=True
    )
    for path in sorted(staging.iterdir()):
        path.replace(tmp_path / path.name)
    expect(page).to_have_title("Edited", timeout=30_000)
    page.wait_for_selector("html[data-ready]", state="attached")
    assert "In the boom scenario, the forecast for demand in E2" in page.inner_text(LEAD)
    assert page.evaluate("scrollY") == 2500


def test_with_too_many_entities_each_is_still_reachable(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(scope, "MOST_DETAILED", 10)
    plain = {
        "drivers": None,
        "weather": None,
        "intervals": False,
        "models": {"last": {"kind": "seasonal_naive"}},
    }
    results = run(tmp_path, economy(entities=450), **plain)
    detailed = scope.Scope(results, Words("en")).detailed
    worst = results.scores.query("mode == 'as_known' and entity != ''").nlargest(1, "mape").entity.item()
    assert len(detailed) == 10
    assert {"Total", worst} <= set(detailed)
    name = next(name for name in reversed(results.record.targets["demand"].entities) if name not in detailed)
    page = visit(written(results, tmp_path))
    assert worst in figure(page, "Where to look first").inner_text()
    table = figure(page, "Forecast by entity")
    assert table.locator("tbody tr").count() < 20
    table.get_by_role("button", name="2012", exact=True).click()
    table.get_by_role("button", name="2012").click()
    smallest = results.annual.query("period == '2012'").nsmallest(1, "value").entity.item()
    assert table.locator("tbody th").first.inner_text() == smallest
    table.locator("input").fill(name)
    assert table.locator("tbody th").all_inner_texts() == [name]
    page.fill("#switch-entity", name)
    page.keyboard.press("Enter")
    assert f"demand in {name} is" in page.inner_text(LEAD)
    assert "shown in brief" in page.inner_text("#summary")
    lines = download(page, page.locator("figure.chart:visible").first).query("series == 'Forecast'")
    assert list(lines.value) == pytest.approx(list(results.annual.query("entity == @name").value))
    assert page.locator("[data-context]:visible", has_text="Total").count() == 0


def test_the_difference_between_two_runs(outlook, visit, tmp_path):
    table = outlook.annual.query("model == 'mlr'")[["target", "scenario", "entity", "period", "value"]]
    table = table.rename(columns={"value": "old"}).assign(data=-5.0, assumptions=35.0, model=0.0)
    changes = pd.DataFrame([{"kind": "assumptions", "what": "<b>gdp</b>", "old": "2%", "new": "3%"}])
    path = tmp_path / "diff.html"
    path.write_text(
        render_diff(table.assign(new=table.old + 30), outlook.record, outlook.record, changes), "utf-8"
    )
    page = visit(path)
    lead = page.inner_text(LEAD).replace("\xa0", " ")
    assert "the 2014 forecast for demand in All rose by 30.00 GWh" in lead
    assert lead.endswith("The largest cause is a change of assumptions.")
    bars = download(page, figure(page, "Why the forecast for 2014 moved"))
    assert dict(zip(bars.label, bars.value, strict=True)) == {
        "Assumptions": 35,
        "Data": -5,
        "Total change": 30,
    }
    assert "<b>gdp</b>" in page.inner_text("#changes")
