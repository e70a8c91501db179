"""Rows for the page's script, by column: numbers as floats, and text as codes into a list of labels."""

import base64
import json
import zlib

import numpy as np
import pandas as pd
from pydantic import JsonValue

_MOST_ROWS_IN_DOUBLE = 2000


class Packer:
    def __init__(self) -> None:
        self._codes, self._floats = bytearray(), bytearray()

    def frame(self, rows: pd.DataFrame) -> JsonValue:
        columns: dict[str, JsonValue] = {}
        for name, column in rows.items():
            if column.dtype.kind not in "fiu":
                codes, labels = pd.factorize(column)  # a missing value is -1
                # Steps between codes repeat from series to series, so they compress to almost nothing.
                columns[str(name)] = {"at": len(self._codes), "labels": list(map(str, labels))}
                self._codes += np.diff(codes, prepend=0).astype("<i4").tobytes()
            elif column.notna().any():
                size = 8 if len(rows) <= _MOST_ROWS_IN_DOUBLE else 4
                self._floats += bytes(-len(self._floats) % size)
                columns[str(name)] = {"at": len(self._floats), "size": size}
                self._floats += column.to_numpy(f"<f{size}").tobytes()
        return {"length": len(rows), "columns": columns}

    def packed(self, page: JsonValue) -> str:
        """Three zlib streams in base64, which no text can break out of. Floats are not worth compressing."""
        description = json.dumps(page, separators=(",", ":")).encode()
        streams = zlib.compress(description, 3), zlib.compress(self._codes, 3), zlib.compress(self._floats, 0)
        return " ".join(base64.b64encode(stream).decode() for stream in streams)
