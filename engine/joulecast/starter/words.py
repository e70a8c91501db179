"""What columns' names suggest, and names for what has none."""

import re
from collections.abc import Collection

from joulecast.data.reading.month_names import folded
from joulecast.spec.fields import Aggregate


def _words(latin: str, chinese: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{latin})(?![a-z])" + (f"|{chinese}" if chinese else ""))


TIME = _words(
    "date|datum|fecha|time|timestamp|period|periode|periodo|year|jahr|ano|annee|yr|fy|month|monat|mes|mois"
    "|quarter|week|day|ds|yyyymm|yearmonth",
    "时间|日期|年|月|季度",
)
PARTS_OF_A_YEAR = (
    _words("month|monat|mes|mois|mo|mm|quarter|qtr|quartal|trimestre|period|week", "月|季"),
    _words("day|tag|dia|jour|dd", "日$"),
)
IDENTIFIER = re.compile(r"(?:^|[^a-z])(?:id|no)$|^index$|code|fips|代码|编号|序号")
PLACE = _words(
    "state|province|region|country|geo|geoname|area|zone|utility|entity|city|site|meter|station", "地区|省"
)
INDICATOR = _words(
    "variable|indicator|series|measure|metric|description|item|line|linecode|parameter|msn|element", "指标"
)
GENERIC_VALUE = re.compile(r"(?:obs_?)?value|values?|amount|y|wert|valeur|valor|column_\d+|数值")
DEMAND = _words("consumption|demand|sales|load|use|usage|verbrauch|consommation|consumo", "用电|消费量|售电")
ENERGY = _words("electricity|energy|power|gas|fuels?|[kmgt]wh|[km]toe|[pt]j|btu|strom", "电|能源")
OUTPUT = _words("gdp|gsp|grp|gva", "生产总值")
YEAR_TO_DATE = _words("ytd|cumulative|cum|year.to.date", "累计")
CHANGE = _words("yoy|growth", "同比|上年|增长|增速")
WEATHER = {
    "heating": _words("hdd|heating.degree.days?"),
    "cooling": _words("cdd|cooling.degree.days?"),
    "temperature": _words("temp|temperature|temperatur|tavg|tmean|tmax|tmin", "气温|温度"),
}
_AGGREGATES: dict[Aggregate, re.Pattern[str]] = {
    "max": _words("peak|max|maximum|tmax", "最大|最高"),
    "last": _words("stocks?|capacity|inventory", "装机|库存"),
    "mean": _words(
        "price|prices|tariff|rate|index|cpi|pct|percent|share|ratio|per|avg|average|mean|temp|temperature|tavg|tmean|tmin"
        "|[kmg]w|population|customers|accounts|households|employment|humidity|yoy|growth",
        "价格|指数|率|人口|温|同比",
    ),
}
_UNITS = {
    unit.lower(): unit for unit in ("kWh", "MWh", "GWh", "TWh", "kW", "MW", "GW", "Mtoe", "ktoe", "TJ", "PJ")
}


def says(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(folded(re.sub("(?<=[a-z]{2})(?=[A-Z][a-z]{2})", " ", text))))


def aggregate_for(name: str) -> Aggregate:
    return next((how for how, pattern in _AGGREGATES.items() if says(pattern, name)), "sum")


def unit_in(name: str) -> str:
    if says(WEATHER["temperature"], name):
        scale = re.search(r"(?<![a-z])(c|f|celsius|fahrenheit)(?![a-z])", name.lower())
        return {"c": "celsius", "f": "fahrenheit"}[scale[0][0]] if scale else ""
    return next((_UNITS[word] for word in re.findall("[a-z]+", name.lower()) if word in _UNITS), "")


def fresh_name(text: str, taken: Collection[str]) -> str:
    """A short name that needs no quotes in YAML or SQL."""
    name = re.sub(r"\W+", "_", folded(text)).strip("_")[:40].rstrip("_") or "value"
    name = f"x_{name}" if name[0].isdigit() or name == "null" else name
    return next(
        each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )
