"""The `datasets`, `aliases` and `derived` sections: where the numbers are and how to read them."""

import glob
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PositiveInt,
    StringConstraints,
    field_validator,
    model_validator,
)

from joulecast.errors import Key, nearest
from joulecast.periods import Frequency, Lag
from joulecast.spec.fields import (
    Aggregate,
    ByName,
    Fill,
    Many,
    Name,
    Options,
    SpecLag,
    SpecPath,
    SpecPeriod,
    Text,
    text_stands_for,
)

MAX_SQL_CHARACTERS = 20_000
CLOSED_AFTER_YEARS = 3
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip


def without_secrets(url: str) -> str:
    """An address as it may be shown: without a user, a password, or a key in its query."""
    url = re.sub(r"//[^/?#]*@", "//", url)
    secret = r"[^=&]*(?:key|token|secret|sig|passw|pwd|auth|credential|user)[^=&]*|code"
    return re.sub(rf"(?i)([?&](?:{secret})=)[^&]*", r"\1hidden", url)


def matching_files(pattern: Path) -> list[Path]:
    """The file of that name or, failing that, the files that it matches as a pattern."""
    if pattern.exists():
        return [pattern]
    folder = next(parent for parent in pattern.absolute().parents if parent.is_dir())
    found = glob.glob(str(pattern.absolute().relative_to(folder)), root_dir=folder, recursive=True)  # noqa: PTH207
    files = (folder / name for name in sorted(found))
    return [path for path in files if path.is_file() and not path.name.startswith("~$")]  # Excel's lock files


def _month_number(value: Any) -> int:
    name = str(value).strip().lower().lstrip("0")
    for number, month in enumerate(MONTHS, 1):
        if name in (month, month[:3], str(number)):
            return number
    raise ValueError(f"'{value}' is not a month. Write it like March, or 3.")


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"'{name}' is not an encoding. Write one like utf-8, cp1252 or gb18030.") from None
    return name


Sql = Annotated[Name, StringConstraints(max_length=MAX_SQL_CHARACTERS)]


class Meaning(Options):
    unit: Text = ""
    aggregate: Aggregate | None = None
    """How the variable rolls up in time."""
    prices: Literal["real", "nominal"] | None = None
    fill: Fill | None = None
    """Interpolate gaps and the empty steps of a slower variable instead of masking them."""


class Variable(Meaning):
    column: Name | None = None
    """The file's column. By default the variable's name."""
    where: Sql | None = None
    """A SQL condition that picks this variable's rows."""
    year_to_date: bool = False
    """Values accumulate from the start of each year."""
    change_on_year: Literal["percent", "index"] | None = None
    """Values compare with the year before (5.2, or 105.2), and are chained to a level."""
    february_includes_january: bool = False
    """Where January is empty, February's value is the total of both."""

    @property
    def is_amount(self) -> bool:
        return self.year_to_date or self.february_includes_january

    @model_validator(mode="after")
    def _amounts_sum(self) -> Self:
        if self.is_amount and self.aggregate not in (None, "sum"):
            raise ValueError("Values that accumulate over months are summed. Remove `aggregate`.")
        if self.february_includes_january and (self.year_to_date or self.change_on_year):
            raise ValueError("`february_includes_january` is for plain monthly amounts. Remove it.")
        return self


class FiscalYear(Options):
    ends: Annotated[int, BeforeValidator(_month_number, json_schema_input_type=int | str)]
    """Its last month, by name or number."""
    named_by: Literal["start", "end"] = "end"
    """Whether the file's 2020 is the fiscal year that starts in 2020 or the one that ends in it."""


class Dataset(Options):
    path: SpecPath | None = None
    """A file, or a pattern such as `sales_*.csv`."""
    url: Annotated[Name, PlainSerializer(without_secrets)] | None = None
    """An https:// address."""
    sha256: Annotated[Text, StringConstraints(pattern="^[0-9a-fA-F]{64}$", to_lower=True)] | None = None
    """The checksum that the download must have."""
    postgres: Name | None = None
    """NAME, where the environment variable JOULECAST_POSTGRES_NAME holds the connection string."""
    member: Name | None = None
    """The file, or pattern of files, inside a zip archive."""
    sheet: Name | None = None
    table: Name | None = None
    """A database's table or view, or the dotted path to a list in a JSON file."""
    sql: Sql | None = None
    """One SELECT over a database's tables, or over a file as the table `source`."""
    where: Sql | None = None
    """A SQL condition that picks the rows to read."""
    encoding: Annotated[Name, AfterValidator(_text_encoding)] | None = None
    separator: Literal[",", ";", "|", "tab", "space"] | None = None
    decimal: Literal[".", ","] | None = None
    missing: Many[Text] = ()
    """More marks for a missing value, such as -999."""
    header: Many[Text] = ()
    """Names for the columns, in order, in place of the file's."""
    header_row: PositiveInt | None = None
    """The row that names the columns, where it is not found unaided."""
    layout: Literal["long", "wide", "entities_across"] = "long"
    """What the columns are: variables (`long`), periods (`wide`) or entities."""
    frequency: Frequency
    time: Many[Name] = ()
    """The column of periods, or several from the year down."""
    time_format: Name | None = None
    """A strptime format such as %d/%m/%Y, for spellings that can be read two ways. %q is a quarter."""
    fiscal_year: FiscalYear | None = None
    entity: Many[Name] = ()
    """The column that says which place or class a row is about, or several crossed."""
    release_lag: SpecLag = Lag()
    """How long after a period's end its value is published."""
    actual_until: SpecPeriod | None = None
    """Where the file's history ends and its publisher's projections begin."""
    closed_after_years: PositiveInt = CLOSED_AFTER_YEARS
    """An entity of a summed target that has been silent for this long counts in no later total."""
    variables: Annotated[ByName[Variable], Field(min_length=1)]

    @property
    def year_ends(self) -> int:
        """Fiscal months and quarters go to their calendar places, so only years can end elsewhere."""
        return self.fiscal_year.ends if self.fiscal_year and self.frequency is Frequency.ANNUAL else 12

    @property
    def has_entities(self) -> bool:
        return bool(self.entity) or self.layout == "entities_across"

    @field_validator("path", mode="before")
    @classmethod
    def _is_local(cls, path: Any) -> Any:
        if re.match(r"\w\w+://", str(path)):
            raise ValueError("This is an address, not a file. Give it as `url`, or use `postgres`.")
        return path

    @field_validator("url")
    @classmethod
    def _is_https(cls, url: str | None) -> str | None:
        if url and not re.match(r"https://[^/?#@\s]+([/?#]|$)", url):
            raise ValueError("Give an https:// address without a user name or password.")
        return url

    @field_validator("postgres")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name and not re.fullmatch(r"\w+", name, re.ASCII):
            raise ValueError(
                "Give a name such as `sales`, and put the connection string in the environment variable "
                "JOULECAST_POSTGRES_SALES."
            )
        return name

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        variables = self.variables.values()
        is_across = self.layout != "long"
        is_calendar = self.frequency.per_year <= 12
        faults = {
            "Give exactly one of `path`, `url` and `postgres`.": (
                sum(source is not None for source in (self.path, self.url, self.postgres)) != 1
            ),
            "`sha256` pins a download. Give a `url` or remove it.": self.sha256 and not self.url,
            "Give `table` or `sql`, not both.": self.postgres and self.table and self.sql,
            "Say which column holds the periods with `time`, or that they run across with `layout: wide`.": (
                self.layout != "wide" and not self.time
            ),
            f"With `layout: {self.layout}` a variable has no `column`. Pick its rows with `where`.": (
                is_across and any(variable.column for variable in variables)
            ),
            f"With `layout: {self.layout}` each variable needs its own `where` to pick its rows.": (
                is_across and len({variable.where for variable in variables}) < len(variables)
            ),
            "`february_includes_january` needs monthly data.": (
                self.frequency is not Frequency.MONTHLY
                and any(v.february_includes_january for v in variables)
            ),
            "`change_on_year` and `fiscal_year` need monthly, quarterly or annual data.": (
                not is_calendar and (self.fiscal_year or any(v.change_on_year for v in variables))
            ),
            "Fiscal quarters must be calendar quarters: the year must end in March, June, September "
            "or December.": (
                self.frequency is Frequency.QUARTERLY and self.fiscal_year and self.fiscal_year.ends % 3
            ),
        }
        if found := [message for message, is_present in faults.items() if is_present]:
            raise ValueError(" ".join(found))
        return self


class Derived(Meaning):
    formula: Sql
    """Arithmetic on other variables, such as `gdp / population`."""
    frequency: Frequency | None = None
    """A slower frequency to roll them up to first. By default that of the slowest."""

    @property
    def names(self) -> list[str]:
        """The words of the formula that could be variables."""
        words = re.findall(r"""'[^']*'|"([^"]+)"|(?<![\w.])([^\W\d]\w*+)(?!\s*\()""", self.formula)
        return list(dict.fromkeys(quoted or bare for quoted, bare in words if quoted or bare))


class Aliases(Options):
    names: dict[Name, Many[Name]] = {}
    """Each entity's name in the results, with its other spellings."""
    path: SpecPath | None = None
    """A table with one entity a row: its name in the results, then its other spellings."""
    columns: Many[Name] = ()
    """The columns of that table to use, the results' name first. By default all."""


class DataSpec(Options):
    datasets: dict[Name, Dataset] = {}
    aliases: Aliases = Aliases()
    """Names that different files give to the same entity."""
    derived: dict[Name, Annotated[Derived, text_stands_for("formula", Derived | str)]] = {}
    """Variables computed from those above them."""

    @property
    def variables(self) -> dict[str, Variable]:
        declared = {
            name: variable.model_copy(update={"aggregate": "sum"}) if variable.is_amount else variable
            for dataset in self.datasets.values()
            for name, variable in dataset.variables.items()
        }
        derived = {
            name: Variable(**each.model_dump(include=set(Meaning.model_fields)))
            for name, each in self.derived.items()
        }
        return declared | derived

    def frequency_of(self, name: str) -> Frequency:
        """A derived variable is as slow as its slowest operand."""
        found = {each: dataset.frequency for dataset in self.datasets.values() for each in dataset.variables}
        for each, derived in self.derived.items():
            operands = [found[word] for word in derived.names if word in found]
            found[each] = min(
                [*operands, *filter(None, [derived.frequency])], key=lambda frequency: frequency.per_year
            )
        return found[name]

    def sources_of(self, name: str) -> set[str]:
        """The variable itself, and all that its formula uses at any remove."""
        found = {name}
        for each, derived in reversed(self.derived.items()):
            if each in found:
                found.update(derived.names)
        return found

    def datasets_of(self, name: str) -> list[Dataset]:
        sources = self.sources_of(name)
        return [dataset for dataset in self.datasets.values() if sources & dataset.variables.keys()]

    def key_of(self, name: str) -> Key:
        for source, dataset in self.datasets.items():
            if name in dataset.variables:
                return ("datasets", source, "variables", name)
        return ("derived", name)

    @field_validator("datasets")
    @classmethod
    def _names_are_unique(cls, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
        first_in: dict[str, str] = {}
        for source, dataset in datasets.items():
            for name in dataset.variables:
                if first_in.setdefault(name, source) != source:
                    raise ValueError(
                        f"The variable '{name}' is declared in both '{first_in[name]}' and '{source}'. "
                        "Rename one, and name its `column`."
                    )
        return datasets

    @field_validator("derived")
    @classmethod
    def _formulas_look_back(cls, derived: dict[str, Derived], info: Any) -> dict[str, Derived]:
        if "datasets" not in info.data:
            return derived
        known = {name for dataset in info.data["datasets"].values() for name in dataset.variables}
        for name, each in derived.items():
            if name in known:
                raise ValueError(f"The variable '{name}' is both in a dataset and derived. Rename one.")
            if early := set(each.names) & set(derived) - known:
                raise ValueError(
                    f"'{name}' uses '{min(early)}', which is not derived above it. Reorder them."
                )
            if not known.intersection(each.names):
                hint = nearest(next(iter(each.names), ""), sorted(known))
                raise ValueError(f"The formula of '{name}' uses no variable. {hint}")
            known.add(name)
        return derived
