"""Joins the entities of one variable to those of another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path

from joulecast.data.series import KEY_SEPARATOR, NO_ENTITY, Series
from joulecast.errors import listing

_FOOTNOTE = re.compile(r"(?: ?[*†‡.]| \d/){1,6}$")
_MOST_CROSSED_KEYS = 5


@lru_cache(maxsize=1 << 16)
def spelling_key(name: str) -> str:
    """What is left of a name without its case, accents, spacing, footnote marks and last full stop."""
    text = re.sub("[\u0300-\u036f\u200b\ufeff]", "", unicodedata.normalize("NFKD", name)).replace("’", "'")
    text = _FOOTNOTE.sub("", " ".join(text.replace("_", " ").casefold().split()))
    return re.sub("(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])", "", text) or name


@dataclass(frozen=True)
class Names:
    """Each entity's name, by the key of each of its spellings."""

    by_key: Mapping[str, str] = field(default_factory=dict)

    def name_of(self, label: str) -> str:
        if not self.by_key or spelling_key(label) in self.by_key:
            return self.by_key.get(spelling_key(label), label)
        return KEY_SEPARATOR.join(
            self.by_key.get(spelling_key(key), key) for key in label.split(KEY_SEPARATOR)
        )


def join(series: Series, entities: Sequence[str]) -> tuple[Series, list[str]]:
    """The series with exactly these entities, and those of them that it lacks."""
    if series.entities == NO_ENTITY or tuple(entities) == series.entities:
        return series.for_entities(entities), []
    is_single = tuple(entities) == NO_ENTITY and len(series.entities) == 1
    sources = list(series.entities) if is_single else match(series.entities, entities)
    lacking = [entity for entity, source in zip(entities, sources, strict=True) if source is None]
    return series.for_entities(entities, ["\0" if source is None else source for source in sources]), lacking


def match(names: Sequence[str], entities: Sequence[str], aliases: Names | None = None) -> list[str | None]:
    """For each of `entities`, the one of `names` that stands for it: never one that could be two."""
    if aliases and aliases.by_key:
        original = {aliases.name_of(name): name for name in names}
        found = match(list(original), [aliases.name_of(entity) for entity in entities])
        return [None if name is None else original[name] for name in found]
    whole = _matched(names, entities)
    if len(whole) < len(set(entities)):
        whole = max(whole, _matched_by_keys(names, entities), key=len)
    return [whole.get(entity) for entity in entities]


def nearest_entity(entity: str, names: Iterable[str]) -> str:
    """The fix for an entity that is not among `names`."""
    known = list(names)
    by_key = {key: name for name in known for key in _spellings(name)}
    for key in _spellings(entity):
        if close := get_close_matches(key, by_key, n=1, cutoff=0.75 if key != spelling_key(entity) else 0.6):
            return f"Did you mean '{by_key[close[0]]}'? If they are the same, list them under `aliases`."
    return f"The entities there are {listing(known, 8)}. List other spellings under `aliases`."


def is_chinese_province(name: str) -> bool:
    return spelling_key(name) in _places("china_provinces")


def _matched(names: Iterable[str], entities: Iterable[str]) -> dict[str, str]:
    """By the exact name, then by its spelling, then through the built-in places."""
    names, entities = set(names), set(entities)
    found = {entity: entity for entity in entities & names}
    keys: list[Callable[[str], str | None]] = [spelling_key]
    for table, has_codes in (("china_provinces", False), ("us_states", True)):
        places = _places(table)
        # GA is also Gabon and Georgia a country, so the states' table needs company on both sides.
        shares = (
            sum(spelling_key(name) in places for name in side) / max(len(side), 1)
            for side in (names, entities)
        )
        if not has_codes or min(shares) > 0.5:
            keys.append(lambda name, places=places: places.get(spelling_key(name)))  # type: ignore[misc]
    for key in keys:
        free, open_ = names - set(found.values()), entities - set(found)
        counts = Counter(map(key, free)) + Counter(map(key, open_))
        by_key = {key(name): name for name in free if key(name)}
        found |= {each: by_key[key(each)] for each in open_ if key(each) in by_key and counts[key(each)] == 2}
    return found


def _matched_by_keys(names: Sequence[str], entities: Sequence[str]) -> dict[str, str]:
    """Crossed keys, of which `names` may have only some, in any order."""
    own, theirs = ([tuple(label.split(KEY_SEPARATOR)) for label in side] for side in (names, entities))
    if (
        len({*map(len, own)}) != 1
        or len({*map(len, theirs)}) != 1
        or not 1 < len(theirs[0]) <= _MOST_CROSSED_KEYS
    ):
        return {}
    pairs = {
        (mine, other): _matched((keys[mine] for keys in own), (keys[other] for keys in theirs))
        for mine in range(min(len(own[0]), _MOST_CROSSED_KEYS))
        for other in range(len(theirs[0]))
    }
    by_keys = dict(zip(own, names, strict=True))
    options = []
    for order in permutations(range(len(theirs[0])), len(own[0])):
        translated = (
            tuple(pairs[at, other].get(keys[other], "") for at, other in enumerate(order)) for keys in theirs
        )
        candidates = zip(entities, translated, strict=True)
        options.append({entity: by_keys[keys] for entity, keys in candidates if keys in by_keys})
    best = max(options, key=len, default={})
    return best if all(option == best for option in options if len(option) == len(best)) else {}


def _spellings(name: str) -> list[str]:
    key = spelling_key(name)
    tables = [places for places in map(_places, ("china_provinces", "us_states")) if key in places]
    same_place = [other for places in tables for other, place in places.items() if place == places[key]]
    return [key, *(other for other in same_place if len(other) > 2)]


@cache
def _places(table: str) -> dict[str, str]:
    lines = (Path(__file__).parent / "places" / f"{table}.csv").read_text(encoding="utf-8").splitlines()
    return {spelling_key(name): line for line in lines for name in line.split(",")}
