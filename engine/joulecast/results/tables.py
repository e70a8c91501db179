"""The tables of a run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from joulecast.results.record import RunRecord

IMPLICIT_TOTAL = "total_"  # prefixes the rows of a grand total that no `hierarchy` asked for


@dataclass(frozen=True, eq=False, repr=False)
class Results(Mapping[str, pd.DataFrame]):
    """Tables by name, as `results["forecast"]` or `results.forecast`, and run.json as `results.record`."""

    tables: dict[str, pd.DataFrame]
    record: RunRecord

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"This run has no table '{name}'.")
        return self.tables[name]

    def __repr__(self) -> str:
        return f"Results({self.record.title!r}, tables={list(self.tables)})"

    def with_total(self, name: str) -> pd.DataFrame:
        """A table with the rows of the grand total, whether or not the spec declares a hierarchy."""
        parts = [self.tables[each] for each in (name, IMPLICIT_TOTAL + name) if each in self.tables]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
