"""Everything that a spec's datasets hold, loaded."""

from dataclasses import dataclass, field

from joulecast.data.series import Series
from joulecast.errors import Notice


@dataclass(frozen=True)
class Warehouse:
    series: dict[str, Series]
    """Each variable's history at its own frequency, with its own entities, sorted."""
    projections: dict[str, Series] = field(default_factory=dict)
    """Publishers' projections: the values after a dataset's `actual_until`."""
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each dataset's source."""
    notices: tuple[Notice, ...] = ()
