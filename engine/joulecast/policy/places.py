"""Which entities a document reaches."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from joulecast.data.entities import Names, match
from joulecast.data.series import KEY_SEPARATOR, Flags

NO_ALIASES = Names()


@lru_cache(maxsize=4096)
def spelled_among(names: tuple[str, ...], place: str) -> str | None:
    """One place at a time: a corpus may spell one in several ways, and no document may affect another."""
    return match(names, [place])[0]


def reach(
    places: Sequence[tuple[str, ...] | None], entities: Sequence[str], aliases: Names = NO_ALIASES
) -> Flags:
    """(document, entity). None is everywhere, and North also reaches a crossed key such as North/homes."""
    keys = [set(entity.split(KEY_SEPARATOR)) for entity in entities]
    parts = tuple(sorted(set().union(*keys) - {""}))
    rows: dict[tuple[str, ...] | None, list[bool]] = {None: [True] * len(entities)}
    for each in set(places) - {None}:
        wanted = [_keys_of(aliases.name_of(place), parts) for place in each or ()]
        rows[each] = [any(needed <= own for needed in wanted) for own in keys]
    return np.array([rows[each] for each in places], dtype=bool).reshape(len(places), len(entities))


def _keys_of(place: str, parts: tuple[str, ...]) -> set[str | None]:
    return {spelled_among(parts, key) for key in place.split(KEY_SEPARATOR)}
