"""Builds the tasks that forecast one target with one model: at a fold, or for a batch of cases."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from joulecast.data.hierarchy import Tree
from joulecast.data.history import History
from joulecast.data.series import Floats, Series
from joulecast.evaluation.errors import ErrorModel
from joulecast.evaluation.folds import Fold
from joulecast.fingerprint import fingerprint
from joulecast.periods import Ordinals
from joulecast.plan import glue, steps
from joulecast.plan.blocks import Block, blocks_of, blocks_of_totals, narrowed, stated_headline, uses_mint
from joulecast.plan.outcome import Outcome
from joulecast.plan.study import Study
from joulecast.plan.tasks import Task, task
from joulecast.scenarios.adjustments import Effect, taken_out
from joulecast.scenarios.cases import WEATHER, Case, Cause, effects_of, paths_of
from joulecast.spec.forecasting import Mode

_ONLY_FUTURE = np.zeros(1, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Fit:
    block: Block
    history: History
    rows: Ordinals
    """Of the entities that had begun when it was fitted."""
    task: Task[Any]


class Forecasters(dict[tuple[str, str], "Forecaster"]):
    """By target and model, made on demand."""

    def __init__(self, study: Study) -> None:
        self.study = study

    def __missing__(self, key: tuple[str, str]) -> "Forecaster":
        return self.setdefault(key, Forecaster(self, *key))


class Forecaster:
    def __init__(self, others: Forecasters, target: str, label: str) -> None:
        self.study, self.target, self.label = others.study, target, label
        self.spec, self.panel = self.study.spec, self.study.panels[target]
        self.options, self.history = self.spec.all_targets[target], self.panel.history
        self.blocks = [] if self.options.product else list(blocks_of(self.spec, self.panel, label))
        self.reconciles = bool(self.blocks) and uses_mint(self.spec, self.panel)
        self._made: dict[object, Any] = {}
        self.blocks += self._of_totals(self._last_fitted)
        self.input_names = {name for block in self.blocks for name in block.history.inputs}
        self.upstream = {
            name: others[name, stated_headline(self.spec, name) or ""]
            for name in self.study.links[target]
            if name in self.input_names or self.options.product
        }
        self.tested_roster = self.panel.roster
        if not self.spec.hierarchy:
            self.tested_roster = replace(self.panel.roster, everyone=Tree(self.history.entities))

    @cached_property
    def calibration(self) -> tuple[Fold, ...]:
        frequency = self.history.frequency
        starts = [block.model.train_from.first(frequency) for block in self.blocks if block.model.train_from]
        return self.study.schedules[self.target].calibration(self.history, max(starts, default=0))

    def responds_to(self, cause: Cause, *cases: Case) -> bool:
        settings = [case[cause] for case in cases if cause in case]
        return any(
            self.target in setting.effects
            or self.input_names.intersection(setting.paths.get(self.target, ()))
            for setting in settings
        ) or any(other.responds_to(cause, *cases) for other in self.upstream.values())

    def ignored_changes(self, unused: Collection[str] = ()) -> dict[Cause, str]:
        """What scenarios set for this target and the model does not answer to, with the first that does.

        `unused` are inputs that the fitted model turned out to ignore.
        """
        ignored: dict[Cause, str] = {}
        for name, assumptions in self.study.assumptions.items():
            stated = [Cause("driver", driver) for driver in assumptions.drivers]
            stated += [Cause("policy", corpus) for corpus in assumptions.policies]
            for cause in (*stated, *([WEATHER] if assumptions.weather else [])):
                case = self.study.cases[name]
                inputs = set(case[cause].paths.get(self.target, ())) if cause in case else set()
                used = inputs & self.input_names
                if (
                    inputs
                    and not self.options.product
                    and (not self.responds_to(cause, case) or (used and used <= set(unused)))
                ):
                    ignored.setdefault(cause, name)
        return ignored

    def fits(self, origin: int | None, effects: Sequence[Effect] = ()) -> list[Fit]:
        """With no origin, the final fits. `effects` are taken out of the history first."""
        return self._once(("fits", origin, fingerprint(effects)), lambda: list(self._fits(origin, effects)))

    def fold(self, fold: Fold, mode: Mode) -> Task[Outcome]:
        return self._once((fold, mode), lambda: self._reconciled(self._base_fold(fold, mode), fold))

    def errors(self, origin: int, mode: Mode) -> Task[ErrorModel | None]:
        """The errors that were known at `origin`."""
        folds = [fold for fold in self.calibration if fold.origin < origin]
        is_refitted = origin == self.history.origin and not self.spec.forecast.fit_until
        if is_refitted and not all(block.model.sees_own_history(block.history) for block in self.blocks):
            # Such a model catches up only when it is refitted, so an old fit would overstate its errors.
            folds = [fold for fold in folds if fold.origin == fold.fit_origin]
        outcomes, origins = [self.fold(fold, mode) for fold in folds], [fold.origin for fold in folds]
        known = self._known(origin)
        return task(steps.calibrate, outcomes, origins, known, label=self.named(self._at(origin), mode))

    def cases(self, cases: Sequence[Case], label: str) -> Task[Outcome]:
        """The order is: predict, reconcile, adjust."""
        origin, horizon = self.history.origin, self.study.horizons[self.target]
        driven = {
            name: self._driven(name, other.cases(cases, label), None) for name, other in self.upstream.items()
        }
        effects = [list(effects_of(case, self.target).values()) for case in cases]
        if self.options.product:
            return task(glue.adjusted, self._product(driven, origin, horizon), effects)
        past = [
            [each for each in own if each.reaches_into(len(self.history.target.periods))] for own in effects
        ]
        variants = [fingerprint(own) for own in past]
        paths = [paths_of(case, self.target) for case in cases]
        parts = []
        for variant in dict.fromkeys(variants):
            members, historic = np.array(variants) == variant, past[variants.index(variant)]
            for fit in (each for each in self.fits(None, historic) if not each.block.totals):
                predicted, source = self._predicted(
                    fit, self._without(fit.block, historic), paths, driven, label
                )
                parts.append((predicted, fit.rows, np.where(members, source, -1)))
        base = task(glue.joined, parts, (len(cases), len(self.history.entities), horizon))
        first_year = Fold(origin, self._last_fitted, self.history.frequency.per_year)
        return task(glue.adjusted, self._reconciled(base, first_year), effects)

    def named(self, *details: str) -> str:
        return ", ".join((f"{self.label} for {self.target}", *filter(None, details)))

    @property
    def _last_fitted(self) -> int:
        until, origin = self.spec.forecast.fit_until, self.history.origin
        return min(until.last(self.history.frequency), origin) if until else origin

    def _fits(self, origin: int | None, effects: Sequence[Effect]) -> Iterator[Fit]:
        if origin is None and self.spec.forecast.fit_until:
            origin = self._last_fitted
        of_totals = self._of_totals(self.history.origin if origin is None else origin)
        for block in (*(each for each in self.blocks if not each.totals), *of_totals):
            whole = self._without(block, effects)
            history = whole.at(whole.origin if origin is None else origin)
            if origin is None:
                history = replace(whole.for_entities(history.entities), target=history.target)
            if history.entities:
                begun = set(history.entities)
                rows = block.rows[[entity in begun for entity in whole.entities]]
                label = self.named(f"to {history.frequency.label(history.origin)}", self._part(block))
                yield Fit(block, history, rows, task(steps.fit, block.model, history, label=label))

    def _modelled_totals(self, origin: int) -> Tree:
        """Membership is judged at the fit, so that no later arrival or closure shows in a backtest."""
        return self._once(("tree", origin), partial(self.panel.roster.established, origin))

    def _of_totals(self, origin: int) -> list[Block]:
        if not self.reconciles:
            return []
        tree = self._modelled_totals(origin)
        return self._once(
            fingerprint(tree), lambda: list(blocks_of_totals(self.spec, self.panel, self.label, tree))
        )

    def _without(self, block: Block, effects: Sequence[Effect]) -> History:
        if not effects:
            return block.history
        target = narrowed(taken_out(self.history.target, effects), block.totals, block.history.entities)
        return replace(block.history, target=target)

    def _base_fold(self, fold: Fold, mode: Mode) -> Task[Outcome]:
        return self._once(("base", fold, mode), lambda: self._new_base_fold(fold, mode))

    def _new_base_fold(self, fold: Fold, mode: Mode) -> Task[Outcome]:
        origin, last = fold.origin, fold.origin + fold.horizon
        driven = {}
        if mode == "as_known" or self.options.product:
            driven = {
                name: self._driven(name, other.fold(fold, mode), origin)
                for name, other in self.upstream.items()
            }
        if self.options.product:
            return self._product(driven, origin, fold.horizon)
        told: dict[str, Series] = dict(self.history.inputs) if mode == "actual" else {}
        if not self.input_names.isdisjoint(self.spec.policy_variables):
            told |= self.study.policy_paths(
                self.target, last, None if mode == "actual" else self.history.day_known(origin)
            )
        parts = []
        for fit in self.fits(fold.fit_origin):
            block, entities = fit.block, fit.history.entities
            # MinT needs no totals with actual inputs. Without inputs they stay, so the modes share tasks.
            if block.totals and mode == "actual" and self.input_names:
                continue
            view = self._once(("view", fit, origin), partial(block.history.at, origin, entities))
            own = {
                name: self._once((series, fit), partial(narrowed, series, block.totals, entities))
                for name, series in told.items()
                if name in view.inputs
            }
            label = self.named(self._at(origin), mode, self._part(block))
            arguments = (block.model, fit.task, view, fold.horizon, own, self._narrowed(driven, fit))
            parts.append((task(steps.backtest, *arguments, label=label), fit.rows, _ONLY_FUTURE))
        rows = self.panel.tree.nodes if self.reconciles else self.history.entities
        return task(glue.joined, parts, (1, len(rows), fold.horizon))

    def _predicted(
        self,
        fit: Fit,
        whole: History,
        paths: Sequence[Mapping[str, Series]],
        driven: Mapping[str, Task[Series]],
        label: str,
    ) -> tuple[Task[Outcome], Ordinals]:
        """The task, and which of its futures each case is. Cases that look alike to the model share one."""
        entities, own_driven = fit.history.entities, self._narrowed(driven, fit)
        names = [name for name in whole.inputs if name not in driven]
        distinct = {name: list(dict.fromkeys(each[name] for each in paths)) for name in names}
        places = {name: {series: place for place, series in enumerate(own)} for name, own in distinct.items()}
        futures: dict[tuple[int, ...], int] = {}
        source = [
            futures.setdefault(
                (*(places[name][each[name]] for name in names), position * bool(own_driven)), len(futures)
            )
            for position, each in enumerate(paths)
        ]
        batch = {
            name: ([series.for_entities(entities) for series in distinct[name]], taken)
            for name, taken in zip(names, np.array(list(futures)).T, strict=False)
        }
        horizon, history = self.study.horizons[self.target], whole.for_entities(entities)
        history = replace(history, target=history.target.until(history.origin))
        arguments = (fit.block.model, fit.task, history, horizon, batch, own_driven)
        label = self.named(label, self._part(fit.block))
        return task(steps.predict, *arguments, label=label), np.array(source)

    def _driven(self, name: str, outcome: Task[Outcome], origin: int | None) -> Task[Series]:
        past, link = self.upstream[name].history.target, self.study.links[self.target][name]
        whole = task(glue.continued, past if origin is None else past.until(origin), outcome)
        tree = link.roster.at(past.end if origin is None else origin)
        return task(glue.linked, whole, tree, link.entities, link.sources)

    @staticmethod
    def _narrowed(driven: Mapping[str, Task[Series]], fit: Fit) -> dict[str, Task[Series]]:
        return {
            name: task(narrowed, series, fit.block.totals, fit.history.entities)
            for name, series in driven.items()
            if name in fit.history.inputs
        }

    def _product(self, driven: Mapping[str, Task[Series]], origin: int, horizon: int) -> Task[Outcome]:
        factors = [driven[name] for name in self.options.product]
        scale = self._once(("scale", origin), partial(self._scale, origin))
        return task(glue.multiplied, factors, self.options.losses or 0, origin + 1, origin + horizon, scale)

    def _scale(self, origin: int) -> Floats:
        record = self.study.recorded_products.get(self.target)
        return record.scale(origin) if record else np.ones(len(self.history.entities))

    def _reconciled(self, base: Task[Outcome], at: Fold) -> Task[Outcome]:
        """Whatever paths `base` takes, MinT sees only the engine's own, on which its weights were learnt."""
        if not self.reconciles:
            return base
        earlier = [
            (fold.origin, self._modelled_totals(fold.fit_origin), self._base_fold(fold, "as_known"))
            for fold in self.calibration
            if fold.origin < at.origin
        ]
        default = self._base_fold(at, "as_known")
        return task(
            glue.reconciled,
            base,
            default,
            earlier,
            self._known(at.origin),
            self._modelled_totals(at.fit_origin),
        )

    def _known(self, origin: int) -> Series:
        return self._once(("known", origin), partial(self.history.target.until, origin))

    def _at(self, origin: int) -> str:
        return f"at {self.history.frequency.label(origin)}"

    def _part(self, block: Block) -> str:
        entities = block.history.entities
        return f"{entities[0]} to {entities[-1]}" if len(self.blocks) > 1 else ""

    def _once(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]
