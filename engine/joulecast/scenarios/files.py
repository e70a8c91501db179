"""Reads the files that scenarios take paths from, each once."""

from dataclasses import dataclass, field, replace

from joulecast.data.load import load_datasets
from joulecast.data.series import Series
from joulecast.errors import Key, UserError
from joulecast.spec.datasets import DataSpec
from joulecast.spec.scenarios import PathFile

_NAME = "path"


@dataclass
class PathFiles:
    spec: DataSpec
    hashes: dict[str, str] = field(default_factory=dict)
    _read: dict[str, Series] = field(default_factory=dict)

    def read(self, file: PathFile, key: Key) -> Series:
        if repr(file) not in self._read:
            alone = DataSpec.model_construct(datasets={_NAME: file}, aliases=self.spec.aliases)
            try:
                warehouse = load_datasets(alone)
            except UserError as error:
                moved = (
                    replace(each, key=(*key, *each.key[2:])) if each.key else each for each in error.problems
                )
                raise UserError(*moved) from None
            self.hashes[".".join(map(str, key))] = warehouse.hashes[_NAME]
            self._read[repr(file)] = next(iter(warehouse.series.values())).with_joint_shared()
        return self._read[repr(file)]
