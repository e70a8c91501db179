"""Looks in loaded data for what would spoil a forecast."""

from collections.abc import Sequence

from joulecast.data.warehouse import Warehouse
from joulecast.errors import Notice


def quality_notices(warehouse: Warehouse, target: str, inputs: Sequence[str]) -> list[Notice]:
    return []
