"""Writes drafts out as a commented spec."""

import json
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from joulecast.errors import Problem, listing
from joulecast.periods import Frequency
from joulecast.spec.policies import Corpus
from joulecast.starter.drafts import Draft
from joulecast.starter.roles import Roles
from joulecast.starter.words import fresh_name

_YEARS_AHEAD = {Frequency.MONTHLY: 2, Frequency.QUARTERLY: 3, Frequency.ANNUAL: 5}
_DATASET_KEYS = ("member", "sheet", "table", "header", "layout", "frequency", "time", "entity")


def spec_text(
    drafts: Sequence[Draft],
    roles: Roles | None,
    corpora: dict[str, Corpus],
    refused: Sequence[Problem],
    folder: Path,
) -> str:
    command = "run" if roles else "policy"
    lines = [
        *_comment(f"Drafted by `joulecast init`. Check what it assumed, then: joulecast {command} spec.yaml")
    ]
    for problem in refused:
        lines += _comment(f"LEFT OUT {Path(problem.file or '').name}: {problem.what} {problem.fix}")
    if roles:
        lines += [f"title: {_scalar('Outlook for ' + roles.target.name)}", "", "datasets:"]
        lines += [line for draft in drafts for line in _dataset(draft, folder)]
        lines += ["", *_forecast(roles, [name for draft in drafts for name in draft.series])]
    if corpora:
        lines += ["", "policies:", *(line for item in corpora.items() for line in _corpus(*item, folder))]
    return "\n".join(lines) + "\n"


def _dataset(draft: Draft, folder: Path) -> Iterator[str]:
    assert draft.dataset.path
    stated = draft.dataset.model_dump(mode="json", exclude_defaults=True, exclude={"release_lag"})
    series = draft.series.values()
    span = draft.dataset.frequency.span_label(min(s.start for s in series), max(s.end for s in series))
    entities = sorted({entity for each in series for entity in each.entities if entity})
    yield f"  {draft.name}:"
    yield from _comment(f"Found {span}" + (f" for {listing(entities, 3)}." if entities else "."), 4)
    for assumption in draft.assumed:
        yield from _comment(assumption, 4)
    yield f"    path: {_relative(draft.dataset.path, folder)}"
    yield from (f"    {key}: {_flow(_alone(stated[key]))}" for key in _DATASET_KEYS if stated.get(key))
    yield "    # release_lag: 1 month   # assumed 0: each value is known on its period's last day"
    yield "    variables:   # assumed from the names; `aggregate` is sum, mean, last or max"
    for name, options in stated["variables"].items():
        yield f"      {name}: {_flow(dict(sorted(options.items(), key=lambda item: item[0] != 'column')))}"


def _forecast(roles: Roles, names: list[str]) -> Iterator[str]:
    target = roles.target.name
    if roles.frequency is not roles.target.frequency:
        daily, target = target, fresh_name(f"monthly_{target}", names)
        options = {"formula": f'"{daily}"', "frequency": "monthly", "aggregate": roles.target.aggregate}
        yield from ("derived:   # the finest target is monthly", f"  {target}: {_flow(options)}", "")
    why = (
        "its name looks most like demand"
        if roles.is_named_like_demand
        else "CHECK: no name looked like demand"
    )
    yield f"target: {target}   # assumed: {why}"
    yield f"drivers: {_flow(roles.drivers)}   # assumed: keep only what drives demand"
    for name, reason in roles.left_out.items():
        yield from _comment(f"{name} is no driver: {reason}.")
    if roles.weather:
        yield f"weather: {_flow(roles.weather)}   # assumed from the names"
    if roles.keeps_spring_festival:
        yield "calendar: {holidays: [spring_festival]}   # assumed: the entities are Chinese provinces"
    last_year = int(Frequency.ANNUAL.containing(roles.target.frequency.first_day(roles.target.end)))
    until = (last_year + _YEARS_AHEAD[roles.frequency] + 1) * roles.frequency.per_year - 1
    yield from ("", f"forecast: {{until: {roles.frequency.label(until)}}}")
    if roles.drivers:
        yield from (
            "",
            "# Without scenarios the engine projects the drivers. To state your own paths:",
            "# scenarios:",
        )
        for name, rate in (("low", "1%"), ("high", "3%")):
            yield f"#   {name}: {{drivers: {{{roles.drivers[0]}: {{growth: {rate}}}}}}}"


def _corpus(name: str, corpus: Corpus, folder: Path) -> Iterator[str]:
    assert corpus.path
    yield f"  {name}:   # add this name to `drivers` to forecast with its index"
    yield f"    path: {_relative(corpus.path, folder)}"
    if corpus.manifest:
        yield "    # Check the titles and dates that were assumed. An undated document does not count."
        yield f"    manifest: {_relative(corpus.manifest, folder)}"
    yield "    # entity: region   # the field that says where each document applies; assumed: everywhere"


def _relative(path: Path, folder: Path) -> str:
    try:
        return _scalar(Path(os.path.relpath(path, folder.absolute())).as_posix())
    except ValueError:  # on another drive
        return _scalar(path.as_posix())


def _comment(text: str, indent: int = 0) -> list[str]:
    prefix = " " * indent + "# "
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.wrap(plain, 110, initial_indent=prefix, subsequent_indent=prefix)


def _alone(value: object) -> object:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return "true" if value is True else _scalar(str(value))


def _scalar(text: str) -> str:
    if re.fullmatch(r"[\w./][\w ./()-]*(?<! )", text) and text.lower() != "null":
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())
