"""Finds a publisher's own totals among the entities, where every sum would count them twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Flags, Floats, Series, keys_of
from joulecast.data.subsets import parts_of

SUMMARY = re.compile(
    r"\b(?:(?:sub|grand )?totale?s?|sum|summe|average|mean|annual|insgesamt|gesamt|totaal|ytd|итого|всего)\b"
    r"|合计|总计|小计|全年|平均|合計",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"(?:grand )?totale?s?|(?:total )?world|(?:ins)?gesamt|合计|总计", re.IGNORECASE)
_SUBTOTAL = re.compile(
    r"\b(?:sub)?total\b|合计|总计|小计"
    r"|^(?:world$|european union|euro area|oecd|eu[ -]?(?:15|25|27|28)(?!\d))",
    re.IGNORECASE,
)
_MOST_SEARCHED, _MOST_RETRIED, _CANDIDATES, _SEARCHED_PERIODS = 400, 100, 20, 60
_FEWEST_PARTS, _FEWEST_PERIODS, _MOST_LEVELS = 2, 4, 3
_NEAR = 0.02  # a published total may hold a few small places that the file does not list
_ROUNDING = 0.001
_STILL = 1e-4
_MOST_PERIODS = 0.8  # the rest may have gaps or revisions


@dataclass(frozen=True, eq=False)
class Total:
    """An entity, or one key of crossed entities, that is or may be the sum of the others."""

    name: str
    rows: Flags
    times: int
    """How many times the others add up to it, or 0 if they do not."""
    is_certain: bool


def totals_by_name(series: Series) -> list[Total]:
    """Those called Total or the like, whether or not the file lists all of their parts."""
    return [
        Total(name, codes == at, int(_gap(_shares(_sums(series, codes), at)) < _NEAR), is_certain=True)
        for names, codes in _keys(series)
        for at, name in enumerate(names)
        if SUMMARY.fullmatch(name)
    ]


def totals_by_value(series: Series) -> list[Total]:
    """Those that move with the sum of the others more closely than the others move with them.

    An entity that is merely half of the whole does not. With fixed shares, nothing tells the two apart.
    """
    found = []
    for names, codes in _keys(series):
        sums = _sums(series, codes)
        at = int(_by_size(sums)[0])
        shares = _shares(sums, at)
        if shares.shape[-1] < _FEWEST_PERIODS:
            continue
        whole = np.nansum(shares, axis=0)
        times = round(float(np.median(whole)))  # more than once where subtotals are listed too
        if 1 <= times <= _MOST_LEVELS and (gap := _gap(shares / times)) < _NEAR:
            of_sum = np.quantile(abs(whole - np.median(whole)), _MOST_PERIODS) / times
            of_parts = _typical_variation(shares)
            is_tight = of_parts > 10 * max(of_sum, _STILL)
            if is_tight or (times == 1 and of_sum < of_parts / 2 + _STILL):
                is_certain = is_tight and times == 1 and gap < _ROUNDING
                found.append(Total(names[at], codes == at, times, is_certain))
    return found


def subtotals_by_name(series: Series) -> Iterator[str]:
    """Those called like EU27 or Total Asia, beside others that are not."""
    for names, _ in _keys(series):
        named = [name for name in names if _SUBTOTAL.search(name)]
        yield from named if len(named) < len(names) else ()


def subtotals_by_value(series: Series) -> Iterator[str]:
    """Those that are the sum of some of the others."""
    for names, codes in _keys(series):
        if len(names) <= _MOST_SEARCHED:
            yield from (names[at] for at in _sums_of_others(_sums(series, codes)))


def exceeded_whole(series: Series, is_summed: Flags) -> tuple[str, float] | None:
    """One left out and called Total or World, and how many times it the sum is, if that is clearly more."""
    summed = np.nansum(series.values[is_summed], axis=0)
    for names, codes in _keys(series):
        for at, name in enumerate(names):
            if _WHOLE.fullmatch(name) and not is_summed[codes == at].any():
                whole = np.nansum(series.values[codes == at], axis=0)
                times = np.median(summed[whole > 0] / whole[whole > 0]) if (whole > 0).any() else 0
                if times > 1 + _NEAR:
                    return name, float(times)
    return None


def _sums_of_others(sums: Floats) -> Iterator[int]:
    """Only the largest rows are tried, since they are the ones that would spoil a total."""
    reported = np.isfinite(sums).sum(axis=0)
    for at in _by_size(sums)[:-_FEWEST_PARTS][:_CANDIDATES].tolist():
        periods = np.flatnonzero(sums[at] > 0)[-_SEARCHED_PERIODS:]
        tried = [periods]
        if len(periods) and len(sums) <= _MOST_RETRIED:
            # A gap or a revised value spoils an exact sum, but seldom in both halves of the fuller periods.
            tried += np.array_split(periods[reported[periods] >= np.median(reported[periods])], 2)
        if any(_is_a_sum(sums[:, each], at) for each in tried):
            yield at


def _is_a_sum(sums: Floats, at: int) -> bool:
    if sums.shape[-1] < _FEWEST_PERIODS:
        return False
    values = np.nan_to_num(sums)
    order = _by_size(values)
    others = values[order[np.flatnonzero(order == at)[0] + 1 :]]
    parts = parts_of(values[at], others) if len(others) >= _FEWEST_PARTS else None
    # If the parts' shares never move, it is a copy of another row or may be a coincidence.
    return parts is not None and _typical_variation(others[parts] / values[at]) > _STILL


def _by_size(sums: Floats) -> np.ndarray:
    return np.argsort(-observed_mean(abs(sums)), kind="stable")


def _keys(series: Series) -> Iterator[tuple[list[str], np.ndarray]]:
    """For each of the crossed keys, its distinct names and which of them each entity has."""
    for labels in keys_of(series.entities):
        names, codes = np.unique(labels, return_inverse=True)
        if len(names) > 1:
            yield names.tolist(), codes


def _sums(series: Series, codes: np.ndarray) -> Floats:
    """(name, period), missing where none of a name's entities has a value."""
    order = np.argsort(codes, kind="stable")
    values, starts = series.values[order], np.flatnonzero(np.diff(codes[order], prepend=-1))
    is_known = np.logical_or.reduceat(np.isfinite(values), starts)
    return np.where(is_known, np.add.reduceat(np.nan_to_num(values), starts), np.nan)


def _shares(sums: Floats, at: int) -> Floats:
    """The other rows as shares of row `at`, in the periods that have enough of them."""
    usable = (sums[at] > 0) & (np.isfinite(sums).sum(axis=0) > _FEWEST_PARTS)
    return np.delete(sums, at, axis=0)[:, usable] / sums[at, usable]


def _gap(shares: Floats) -> float:
    """How far they are from adding up to one, in most periods."""
    return float(np.quantile(abs(np.nansum(shares, axis=0) - 1), _MOST_PERIODS)) if shares.size else np.inf


def _typical_variation(shares: Floats) -> float:
    means = observed_mean(shares)[:, None]
    relative = shares[means[:, 0] > 0] / means[means[:, 0] > 0]
    return float(np.median(np.sqrt(observed_mean((relative - 1) ** 2))))
