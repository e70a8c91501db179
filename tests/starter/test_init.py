"""`init` on invented files."""

import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast.data.load import load_datasets
from joulecast.data.reading.table import read_table
from joulecast.errors import UserError
from joulecast.policy.reading.sources import read_documents
from joulecast.spec.load import load_spec
from joulecast.starter import init_project
from small_files import values, workbook, written

MONTHS = pd.period_range("2015-01", periods=48, freq="M")


def started(folder, *files):
    paths = init_project(list(files), folder / "project")
    spec = load_spec(paths[0]).spec
    return spec, load_datasets(spec), paths[0].read_text(encoding="utf-8")


def test_the_example_is_labelled_and_loads(tmp_path):
    spec, warehouse, _ = started(tmp_path)
    assert "simulated" in spec.title and warehouse.series[spec.target].values.shape == (3, 144)


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "data").mkdir()
    mine = written(tmp_path / "data", "mine", "simulated_annual.csv")
    with pytest.raises(UserError, match="exists already"):
        init_project([], tmp_path)
    assert mine.read_text() == "mine" and not (tmp_path / "spec.yaml").exists()


def test_an_annual_table_runs_with_no_edits(tmp_path):
    gdp = 100 * np.cumprod(np.random.default_rng(0).normal(1.03, 0.02, (2, 30)), axis=-1)
    table = pd.DataFrame({"year": range(1990, 2020), "GDP": gdp[0], "Energy (TWh)": np.sqrt(gdp[0] * gdp[1])})
    (spec,) = init_project([written(tmp_path, table.to_csv(index=False))], tmp_path)
    forecast = joulecast.run(spec).forecast
    assert (
        set(forecast.target) == {"energy_twh"}
        and forecast.period.max() == "2024"
        and forecast.value.notna().all()
    )


def test_roles_across_several_files(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"province": np.repeat(["Beijing", "Hebei"], 48), "date": [*MONTHS, *MONTHS]})
    table["temp_c"], table["sales_gwh"] = random.normal(10, 9, 96), random.uniform(90, 110, 96)
    table["billed"], table["steel"] = (
        table.sales_gwh * 1000,
        random.uniform(5, 6, (8, 12)).cumsum(axis=1).ravel(),
    )
    people = "地区,2018年,2017年,2016年,2015年\n北京市,4,3,2,1\n河北省,8,7,6,5\n"
    files = [
        written(tmp_path, table.to_csv(index=False)),
        written(tmp_path, people.encode("gbk"), "population.csv"),
        written(tmp_path, "a,b\nc,d\n", "notes.csv"),
    ]
    spec, _, text = started(tmp_path, *files)
    assert (spec.target, spec.drivers, spec.weather.temperature) == (
        "sales_gwh",
        ("steel", "population"),
        "temp_c",
    )
    assert spec.variables["steel"].year_to_date and "spring_festival" in spec.calendar.holidays
    assert "billed is no driver: it is a copy" in text and "LEFT OUT notes.csv" in text


def test_a_peak_is_no_driver_of_sales_and_a_daily_high_is_weather(tmp_path):
    columns = np.random.default_rng(0).uniform(10, 30, (48, 3))
    table = pd.DataFrame(columns, pd.Index(MONTHS, name="month"), ["sales_gwh", "peak_mw", "tmax"])
    spec, _, _ = started(tmp_path, written(tmp_path, table.to_csv()))
    assert (spec.target, spec.drivers, spec.weather.temperature) == ("sales_gwh", (), "tmax")
    assert spec.variables["tmax"].aggregate == "max"


LAYOUTS = {
    "titles, units and decimal commas": (
        "Report;\nMade;2024-01-05\n\nMonat;Verbrauch\n;MWh\n01.01.2020;1.000,5\n01.02.2020;2,5\n01.03.2020;3\n",
        {"2020-01": 1000.5, "2020-02": 2.5, "2020-03": 3},
    ),
    "no header": ("2020;Januar;1\n2020;Februar;2\n2020;März;3\n2020;April;4\n", {"2020-03": 3}),
    "year and quarter": ("Year,Quarter,Load\n2019,4,1\n2020,1,2\n2020,2,3\n", {"2019Q4": 1, "2020Q2": 3}),
    "one year of months": ("year,month,load\n2020,1,1\n2020,2,2\n2020,11,3\n", {"2020-11": 3}),
    "values that look like years": ("demand,year\n1990,2001\n1991,2002\n1992,2003\n", {"2001": 1990}),
    "codes as entities": (
        "id,date,y\n01,2020-01,1\n01,2020-02,2\n02,2020-01,3\n02,2020-02,4\n",
        {"02 2020-01": 3},
    ),
    "crossed keys": (
        "area,class,month,sales\n"
        + "".join(f"{a},{c},2020-0{m},{m}\n" for a in "NS" for c in "ab" for m in (1, 2)),
        {"S/b 2020-02": 2},
    ),
    "variables down": (
        "date,indicator,value\n2020,Men's pay,1\n2020,Energy use,2\n2021,Men's pay,3\n2021,Energy use,4\n",
        {"2021": 4},
    ),
    "packed keys": ("unit,geo\\time\t2008\t2009\t2010\nGWH,NO\t1\t2 b\t:\nGWH,SE\t4\t5\t6\n", {"NO 2009": 2}),
    "names that are YAML": ('month,"sales: #1 {x}\n*y",null\n2020-01,1,2\n2020-02,3,4\n', {"2020-02": 3}),
    "days": (
        "day,load\n" + "".join(f"{day:%m/%d/%Y},2\n" for day in pd.date_range("2020", periods=45)),
        {"2020-01": 62},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_drafted_spec_reads_the_target(tmp_path, layout):
    text, expected = LAYOUTS[layout]
    spec, warehouse, _ = started(tmp_path, written(tmp_path, text, "it's #1.csv"))
    assert values(warehouse, spec.target).items() >= expected.items()


def test_a_workbook_with_a_sheet_of_notes(tmp_path):
    rows = [["Sales"], [], ["month", "sales"], *([month.start_time, 1.5] for month in MONTHS)]
    spec, warehouse, _ = started(tmp_path, workbook(tmp_path, {"About": [["Invented"]], "Data": rows}))
    assert len(values(warehouse, spec.target)) == 48


def test_a_bad_value_in_the_likely_target_stops_init(tmp_path):
    path = written(tmp_path, "year,gdp,energy\n2020,1,1\n2021,2,oops\n2022,3,3\n")
    with pytest.raises(UserError, match="Row 3, column 'energy'"):
        init_project([path], tmp_path)


def test_a_folder_of_documents_gets_a_manifest(tmp_path):
    documents = tmp_path / "laws"
    documents.mkdir()
    written(documents, "# Invented grid act\n\nUtilities shall cut losses by 2030.", "2019-05-01 grid.md")
    written(documents, "An invented rule: households get a rebate for heat pumps.", "=rebate.txt")
    spec, _, _ = started(tmp_path, documents)
    manifest = read_table(tmp_path / "project" / "manifest.csv")
    assert manifest[["file", "title", "date"]].values.tolist() == [
        ["2019-05-01 grid.md", "Invented grid act", "2019-05-01"],
        ["./=rebate.txt", "rebate", ""],
    ]
    read, notices = read_documents(spec.policies["policy"], ("policies", "policy"))
    assert len(read) == 2 and not any(notice.warning for notice in notices)
