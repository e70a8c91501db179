"""Turns what a scenario says about its drivers into their paths."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from joulecast.data.entities import join
from joulecast.data.fiscal import in_years_ending, placed
from joulecast.data.gaps import observed_mean
from joulecast.data.hierarchy import EVERY_ENTITY, selected
from joulecast.data.history import History
from joulecast.data.resample import at_frequency, roll_up
from joulecast.data.series import Flags, Floats, Series
from joulecast.errors import Key, Problem, UserError, listing
from joulecast.periods import Frequency, Period
from joulecast.scenarios.courses import Unfinished
from joulecast.scenarios.files import PathFiles
from joulecast.scenarios.inheritance import Assumptions, Stated
from joulecast.scenarios.ramps import ramp
from joulecast.spec.scenarios import Course, DriverPath, EntityPath, Follows, PathFile

Waypoints = list[tuple[Period, Floats]]
_CHANGES = ("extra_growth", "multiply", "shift", "shocks")
_ALIKE = 0.25  # entities' levels within this share of the largest may well have one future


@dataclass
class PathMaker:
    history: History
    defaults: dict[str, Series]
    """Each input's path when no scenario states one."""
    groups: Mapping[str, Sequence[str]]
    files: PathFiles
    _made: dict[object, Series] = field(default_factory=dict)

    def path(self, name: str, assumptions: Assumptions, followers: tuple[str, ...] = ()) -> Series:
        layers = assumptions.drivers.get(name, ())
        leaders = {}
        for layer in layers:
            for leader in _leaders(layer.options):
                key = (*layer.key, "follows")
                if leader in (*followers, name):
                    circle = " -> ".join((*followers, name, leader))
                    what = f"These drivers follow each other in a circle: {circle}."
                    raise UserError(Problem(what, "Give one of them a path of its own.", key))
                if leader not in self.history.drivers:
                    fix = f"Choose from: {listing(self.history.drivers, 25)}."
                    raise UserError(
                        Problem(f"'{leader}' is not a driver of '{self.history.target.name}'.", fix, key)
                    )
                leaders[leader] = self.path(leader, assumptions, (*followers, name))
        # A sweep asks for the same few paths thousands of times.
        made = (name, repr([layer.options for layer in layers]), *leaders.values())
        if made not in self._made:
            path = self.defaults[name]
            for layer in layers:
                path = self._with_layer(path, layer, leaders)
            self._made[made] = path
        return self._made[made]

    def exceptions(self, layer: Stated[DriverPath]) -> list[tuple[str, EntityPath, Flags]]:
        """A layer's `entities` from the widest to the narrowest, so that the narrowest has the last word."""
        key = (*layer.key, "entities")
        found = [
            (name, own, selected(self.history.entities, [name], key, self.groups))
            for name, own in layer.options.entities.items()
        ]
        return sorted(found, key=lambda exception: -exception[2].sum())

    def _with_layer(self, path: Series, layer: Stated[DriverPath], leaders: dict[str, Series]) -> Series:
        known = self.history.inputs[path.name].with_joint_shared()
        steps: list[tuple[EntityPath, Flags, Key]] = [(layer.options, known.has_values, layer.key)]
        steps += [
            (own, rows & steps[0][1], (*layer.key, "entities", name))
            for name, own, rows in self.exceptions(layer)
        ]
        values = path.values.copy()
        for part, (position, (options, rows, key)) in product(("form", *_CHANGES), enumerate(steps)):
            for later, later_rows, _ in steps[position + 1 :]:
                rows = rows & ~later_rows if later.form or _states(later, part) else rows
            if not (_states(options, part) and rows.any()):
                continue
            start = Unfinished.to(path.end, known.for_entities(known.entities_where(rows)), key)
            if part == "form":
                if options is layer.options:
                    self._refuse_one_level(start, options)
                values[rows] = self._follow(start, options, path.end, leaders).series.window(
                    path.start, path.end
                )
            else:
                change = EntityPath.model_construct(**{part: getattr(options, part)})
                values[rows] = _modified(path.with_values(values[rows]), start, change)
        if np.isinf(values).any():
            raise UserError(
                Problem("The path grows past any number that can be held.", "Lower its growth.", layer.key)
            )
        return path.with_values(values)

    def _refuse_one_level(self, path: Unfinished, options: EntityPath) -> None:
        """One level for unlike entities is more likely their total than what each of them will reach."""
        own = path.series
        stated = [
            course
            for course in _courses(options)
            if any((course.values or course.reach or {}).values())
            or (course.file and course.file.use == "levels" and not course.file.has_entities)
        ]
        if not stated:
            return
        levels = observed_mean(path.held()[:, -own.frequency.per_year :])
        if np.ptp(levels) > _ALIKE * abs(levels).max():
            low, high = (
                f"{levels[row]:,.6g} in {own.entities[row]}" for row in (levels.argmin(), levels.argmax())
            )
            raise path.refusal(
                f"`{stated[0].form}` would give every entity the same '{own.name}', now {low} and {high}.",
                "State a `growth` rate, or each entity's path under `entities`. "
                f"If one level for all is meant, put it under `entities: {{{EVERY_ENTITY}: ...}}`.",
            )

    def _follow(self, path: Unfinished, course: Course, last: int, leaders: dict[str, Series]) -> Unfinished:
        fix = "State the rest, or say how it goes on with `then`, like `then: {growth: 2%}` or `then: hold`."
        before, by_year = path, not course.follows
        if course.follows:
            path = path.grown(_following(path, course.follows, leaders[course.follows.driver]))
            fix = f"'{course.follows.driver}' needs positive values for those periods and the year before."
        elif isinstance(course.growth, dict):
            _refuse_finer(path, course.growth)
            rates = path.stepped_rates(course.growth)
            first = min(period.first(path.series.frequency) for period in course.growth)
            path.require(min(first - 1, last), "Start the first rate earlier.")
            path = path.grown(rates)
        elif course.growth is not None:
            path = path.grown(
                path.historical_rate(course.growth) if isinstance(course.growth, str) else course.growth
            )
        else:
            for period, goals in self._waypoints(path, course):
                if path.series.last_observed().min() >= last:
                    break
                if course.values:
                    previous = min(period.first(path.series.frequency) - 1, last)
                    path.require(
                        previous, "State them too, or use `reach`, which grows from one value to the next."
                    )
                path = path.reaching(period, goals)
                by_year &= period.frequency is Frequency.ANNUAL
        path = path.evened(before) if by_year else path
        if course.then:
            onward = replace(path, key=(*path.key, "then"))
            return self._follow(
                onward, Course(growth=0.0) if course.then == "hold" else course.then, last, leaders
            )
        path.require(last, fix)
        return path

    def _waypoints(self, path: Unfinished, course: Course) -> Waypoints:
        frequency, count = path.series.frequency, len(path.series.entities)
        if course.file:
            return _from_file(path, course.file, self.files.read(course.file, (*path.key, "file")))
        points = course.values or course.reach or {}
        _refuse_finer(path, points)
        ordered = sorted(points, key=lambda period: period.last(frequency))
        return [(period, np.full(count, points[period])) for period in ordered]


def _refuse_finer(path: Unfinished, points: Mapping[Period, float]) -> None:
    frequency = path.series.frequency
    if fine := [period for period in points if period.frequency.per_year > frequency.per_year]:
        what = f"{fine[0]} is shorter than a {frequency.noun}, the step of '{path.series.name}'."
        fix = f"State values by {frequency.noun}, like {frequency.label(fine[0].first(frequency))}."
        raise path.refusal(what, fix)


def _states(options: EntityPath, part: str) -> bool:
    return getattr(options, part) not in (None, ())


def _courses(course: object) -> Iterator[Course]:
    """A course and those that continue it."""
    while isinstance(course, Course):
        yield course
        course = course.then


def _leaders(path: DriverPath) -> list[str]:
    courses = (course for each in (path, *path.entities.values()) for course in _courses(each))
    return [course.follows.driver for course in courses if course.follows]


def _following(path: Unfinished, follows: Follows, leader: Series) -> Floats:
    own = path.series
    leader = replace(leader.for_entities(own.entities), aggregate=leader.aggregate or "mean")
    year_end = (leader.end // leader.frequency.per_year + 1) * leader.frequency.per_year - 1
    whole = Unfinished.to(year_end, leader, path.key)
    bridged = at_frequency(whole.series.with_values(whole.held()), own.frequency)
    now, before = (bridged.window(own.start - lag, own.end - lag) for lag in (0, own.frequency.per_year))
    return (
        np.where((now > 0) & (before > 0), now / np.where(before > 0, before, 1), np.nan)
        ** follows.elasticity
        - 1
    )


def _from_file(path: Unfinished, file: PathFile, published: Series) -> Waypoints:
    own = path.series
    published = replace(published, aggregate=published.aggregate or own.aggregate)
    is_faster = published.frequency.per_year > own.frequency.per_year
    if is_faster and not published.aggregate:
        raise path.refusal(f"The file is faster than '{own.name}'.", "Give its variable an `aggregate`.")
    if published.frequency is not Frequency.ANNUAL or file.fiscal_year:  # plain years are read like `values`
        published = in_years_ending(published, own.year_ends)
    if is_faster:
        published = roll_up(published, own.frequency)
    published, missing = join(published, own.entities)
    if missing:
        fix = "Add them to the file, or give them paths of their own under `entities`."
        raise path.refusal(f"The file has no values for {listing(missing) or 'this series'}.", fix)
    values = published.values
    history = at_frequency(replace(own, aggregate=own.aggregate or "mean"), published.frequency)
    ratio = history.window(published.start, published.end) / np.where(values != 0, values, np.nan)
    overlap = published.with_values(ratio)
    splice = overlap.window(published.start - 1, published.end)[
        np.arange(len(values)), overlap.last_observed() - published.start + 1
    ]
    if file.use == "growth":
        if np.isnan(splice).any():
            what = (
                f"The file shares no period with the history of '{own.name}'{own.naming(np.isnan(splice))}."
            )
            raise path.refusal(
                what, "`use: growth` needs one, to know the level. Include the latest actual year."
            )
        values = values * splice[:, None]
    elif (apart := (splice > 2) | ((splice > 0) & (splice < 0.5))).any():
        times = f"{splice[apart][0]:.3g} times"
        what = f"Where they overlap, '{own.name}' is {times} the file's value{own.naming(apart)}."
        raise path.refusal(what, "The units seem to differ. Add `use: growth`, or convert the file.")
    future = published.frequency.last_day(published.periods) > own.frequency.last_day(
        own.last_observed().min()
    )
    stated = np.flatnonzero(future & np.isfinite(values).any(axis=0))
    return [(Period(published.frequency, published.start + int(step)), values[:, step]) for step in stated]


def _modified(path: Series, start: Unfinished, options: EntityPath) -> Floats:
    frequency, periods = path.frequency, path.periods
    years = start.years_ahead[:, periods - start.series.start]
    values = path.values * (1 + (options.extra_growth or 0)) ** years
    if options.multiply is not None:
        values = values * ramp(options.multiply, path, periods, before=1)
    if options.shift is not None:
        values = values + ramp(options.shift, path, periods, before=0)
    for shock in options.shocks:
        first = placed(shock.periods.first, path.year_ends).first(Frequency.DAILY)
        last = placed(shock.periods.last, path.year_ends).last(Frequency.DAILY)
        hit = (
            np.minimum(frequency.last_day(periods), last)
            - np.maximum(frequency.first_day(periods), first)
            + 1
        )
        values = values * (1 + shock.change * np.maximum(hit, 0) / frequency.days(periods))
    return np.where(years > 0, values, path.values)
