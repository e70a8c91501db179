"""Runs on simulated data for the report's tests, and a way to read a page as a reader without JavaScript."""

import lxml.html
import yaml

import joulecast
from joulecast.periods import Frequency
from joulecast.report.page import render_report
from joulecast.spec.report import Report
from simulated import economy, write_economy, write_spec

SCENARIOS = {
    "steady": {"drivers": {"gdp": {"growth": "2%"}, "people": {"growth": "1%"}}},
    "boom": {"extends": "steady", "description": "A long boom.", "drivers": {"gdp": {"growth": "20%"}}},
    "campus": {
        "extends": "steady",
        "adjustments": {
            "servers": {
                "entities": ["E1"],
                "add": {"2011-01": 10},
                "per": "month",
                "reason": "A signed contract",
            }
        },
    },
}
OUTLOOK = {
    "title": "Simulated demand",
    "models": {"mlr": {"kind": "linear"}, "last_year": {"kind": "seasonal_naive"}},
    "hierarchy": {"total": "All"},
    "masking": [{"variable": "demand", "periods": ["2005-03"], "reason": "A meter fault"}],
    "forecast": {"until": "2014-12", "model": "mlr"},
    "scenarios": SCENARIOS,
}


def run(folder, tables=None, variables=None, **overrides):
    """`variables` adds options to the variables that it names."""
    spec = yaml.safe_load(write_economy(folder, tables, **overrides).read_text(encoding="utf-8"))
    for dataset in spec["datasets"].values():
        for name, options in dataset["variables"].items():
            options |= (variables or {}).get(name, {})
    path = write_spec(folder, spec)
    return joulecast.run(path, jobs=1, cache=False)


def renamed(names):
    """The simulated economy with other names for its entities."""
    return {frequency: table.replace({"region": names}) for frequency, table in economy().items()}


def with_peak():
    tables = economy()
    monthly = tables[Frequency.MONTHLY]
    return tables | {Frequency.MONTHLY: monthly.assign(peak=monthly["demand"] / 400)}


class Page:
    def __init__(self, html):
        self.root = lxml.html.fromstring(html)
        for element in self.root.xpath("//script | //style | //template | //*[@hidden]"):
            element.drop_tree()

    @classmethod
    def of(cls, results, **options):
        return cls(render_report(results, Report(**options)))

    def text(self, path="//body"):
        return " ".join(" ".join(text for each in self.root.xpath(path) for text in each.itertext()).split())

    def section(self, name):
        return self.text(f"//section[@id='{name}']")

    @property
    def lead(self):
        return self.text("//section[@id='summary']/div[@class='lead']")

    @property
    def warnings(self):
        return self.text("//section[@id='summary']/div[@class='warnings']")

    def table(self, title):
        """The first table whose title starts so, as one dict for each row."""
        holder = self.root.xpath("//*[starts-with(figcaption | summary, $title)][.//table]", title=title)[0]
        headings, *rows = ([cell.text_content() for cell in row] for row in holder.iter("tr"))
        return [dict(zip(headings, row, strict=True)) for row in rows]


def number(text):
    return float(text.replace(",", "").replace("−", "-").rstrip("%"))
