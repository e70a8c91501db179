"""Joins the entities of one variable to those of another."""

from collections.abc import Iterable, Sequence

from joulecast.data.series import NO_ENTITY, Series
from joulecast.errors import nearest


def match(names: Sequence[str], entities: Sequence[str]) -> list[str | None]:
    """For each of `entities`, the one of `names` that stands for it."""
    known = set(names)
    return [entity if entity in known else None for entity in entities]


def join(series: Series, entities: Sequence[str]) -> tuple[Series, list[str]]:
    """The series with exactly these entities, and those of them that it lacks."""
    if series.entities == NO_ENTITY:
        return series.for_entities(entities), []
    sources = match(series.entities, entities)
    return series.for_entities(entities), [e for e, s in zip(entities, sources, strict=True) if s is None]


def nearest_entity(entity: str, names: Iterable[str]) -> str:
    """The fix for an entity that is not among `names`."""
    return nearest(entity, names)
