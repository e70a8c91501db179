"""Turns blocks into plain data: what the templates print, and what the script needs to redraw it."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from joulecast.evaluation.intervals import BOUNDS
from joulecast.report.blocks import SWITCHES, Bars, Block, Custom, Heading, Layer, Lines, Section, Table
from joulecast.report.packing import Packer

Plain = dict[str, Any]
_ROWS_WITHOUT_SCRIPT = 100


class Layout:
    def __init__(self, sections: Iterable[Section], chosen: Mapping[str, str]) -> None:
        """`chosen` is where the switches stand when the page opens."""
        self.chosen = chosen
        self.packer = Packer()
        self.scripted: list[Plain] = []
        self.sections: list[Plain] = [
            {"id": section.id, "title": section.title, "blocks": blocks}
            for section in sections
            if (blocks := self._blocks(section.blocks))
        ]

    def _blocks(self, blocks: Iterable[Block]) -> list[Plain]:
        laid = [
            {"title": block.title, "note": block.note, "small": block.small} | own
            for block in blocks
            if (own := self._block(block))
        ]
        following = [*(block["kind"] for block in laid[1:]), "heading"]
        return [
            block
            for block, after in zip(laid, following, strict=False)
            if not block["kind"] == after == "heading"
        ]

    def _block(self, block: Block) -> Plain | None:
        match block:
            case Heading():
                return {"kind": "heading"}
            case Custom():
                return {"kind": "custom", "template": block.template, "data": block.data}
            case Table():
                return self._table(block)
            case Lines() if layers := [self._layer(layer) for layer in block.layers if len(layer.rows)]:
                shape = {
                    "axis": block.axis,
                    "marks": dict(block.marks),
                    "joined": block.joined,
                    "low": block.low,
                }
                own = self._script(block, "lines", layers=layers, unit=block.unit, **shape)
                return own | {"unit": block.unit}
            case Bars() if len(block.rows):
                frame = self.packer.frame(
                    _only(block.rows, *SWITCHES, "label", "start", "end", "look", "text")
                )
                own = self._script(block, "bars", frame=frame, unit=block.unit, legend=dict(block.legend))
                return own | {"unit": block.unit}
        return None

    def _layer(self, layer: Layer) -> Plain:
        rows = _only(layer.rows, *SWITCHES, layer.split, "period", "value", *BOUNDS)
        style = {"name": layer.name, "split": layer.split, "look": layer.look, "focus": layer.focus}
        return style | {
            "hidden": list(layer.hidden),
            "order": list(layer.order),
            "frame": self.packer.frame(rows),
        }

    def _table(self, table: Table) -> Plain | None:
        filled = [(column, cells) for column in table.columns if any(cells := list(column.cells))]
        if not filled:
            return None
        cells = pd.DataFrame({str(place): cells for place, (_, cells) in enumerate(filled)}, dtype=object)
        keys = _only(table.keys, *SWITCHES).reset_index(drop=True) if table.keys is not None else cells[[]]
        showing = cells[self._showing(keys, table.stand_ins)]
        columns = [
            {"heading": column.heading, "look": column.look, "empty": not any(showing[name])}
            for name, (column, _) in zip(cells, filled, strict=True)
        ]
        frame = self.packer.frame(pd.concat([cells, keys], axis=1))
        own = self._script(table, "table", frame=frame, page=table.page, columns=columns)
        rows = showing.head(max(table.page, _ROWS_WITHOUT_SCRIPT)).to_numpy().tolist()
        is_narrow = len(columns) <= 3 and all(each["look"] not in ("prose", "code") for each in columns)
        return own | {
            "look": table.look,
            "narrow": is_narrow,
            "columns": columns,
            "rows": rows,
            "total": len(showing),
        }

    def _showing(self, keys: pd.DataFrame, stand_ins: Mapping[str, str]) -> np.ndarray:
        chosen = {**self.chosen, "entity": stand_ins.get(self.chosen["entity"], self.chosen["entity"])}
        showing = np.ones(len(keys), dtype=bool)
        for name, column in keys.items():
            showing &= ((column == chosen[str(name)]) | column.isna()).to_numpy()
        return showing

    def _script(self, block: Block, kind: str, **details: object) -> Plain:
        self.scripted.append(
            {"kind": kind, "title": block.title, "standIns": list(block.stand_ins.items()), **details}
        )
        return {"kind": kind, "number": len(self.scripted) - 1}


def _only(rows: pd.DataFrame, *names: str) -> pd.DataFrame:
    return rows[[name for name in dict.fromkeys(names) if name in rows]]
