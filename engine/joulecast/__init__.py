"""Joulecast: declarative forecasting of energy demand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from joulecast.errors import RunError, UserError

if TYPE_CHECKING:
    from joulecast.api import check, diff, open_results, read_data, run, score, score_policies

__all__ = [
    "RunError",
    "UserError",
    "check",
    "diff",
    "open_results",
    "read_data",
    "run",
    "score",
    "score_policies",
]


def __getattr__(name: str) -> Any:
    """Imports the engine on first use, so that `joulecast --help` does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'joulecast' has no attribute '{name}'")
    return getattr(import_module("joulecast.api"), name)
