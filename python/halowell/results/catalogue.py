"""The index's rows as the table of galaxies.csv."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._binding import arrays
from .._binding.arrays import Table, pointer
from .._binding.calls import text
from .._native import lib


class _TableWithGaps(np.ndarray[Any, np.dtype[Any]]):
    """A structured array whose object columns hold ids or None. Astropy could not write those to FITS."""

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key] if isinstance(key, str) else super().__getitem__(key)

    def __astropy_table__(self, table_class: Any, copy: bool, **options: Any) -> Any:
        columns = {name: self[name] for name in self.dtype.names or ()}
        masked = {name: _masked(column) for name, column in columns.items() if column.dtype == object}
        return table_class(columns | masked, copy=copy, **options)


def _masked(column: NDArray[Any]) -> NDArray[Any]:
    """FITS marks a gap with a value that no row has, and astropy can do that only in a signed column."""
    gaps = np.array([value is None for value in column], bool)
    ids = np.where(gaps, 0, column).astype(np.uint64)
    if int(ids.max(initial=0)) < 2**63:
        return np.ma.MaskedArray(ids.astype(np.int64), gaps, fill_value=-1)
    return np.ma.MaskedArray(ids, gaps, fill_value=2**64 - 1)


@dataclass(frozen=True, eq=False)
class CatalogueRows:
    """A copy of C's rows, which becomes a table only if that is wanted."""

    records: NDArray[Any]
    dimensions: int

    def table(self) -> Table:
        return table_of(pointer(self.records), self.dimensions, 0, len(self.records)).view(_TableWithGaps)


def headings(dimensions: int) -> list[Any]:
    found: list[Any] = []
    while heading := lib.hw_galaxy_heading(dimensions, len(found)):
        found.append(heading)
    return found


def _column(values: NDArray[Any], heading: Any) -> NDArray[Any]:
    if heading.type == lib.HW_WORD:
        words = values["word"]["text"]
        return words.astype(f"U{np.char.str_len(words).max(initial=1)}")
    column: NDArray[Any] = values["number" if heading.type == lib.HW_NUMBER else "whole"].copy()
    # Only Python's own integers can stand beside a gap without being rounded.
    return np.where(values["type"] == lib.HW_NO_VALUE, np.array(None), column) if heading.optional else column


def table_of(rows: Any, dimensions: int, first: int, count: int) -> Table:
    values = np.empty(count, arrays.dtype_of("hw_value"))
    columns = {}
    for number, heading in enumerate(headings(dimensions)):
        lib.hw_galaxy_values(rows, dimensions, number, first, count, pointer(values))
        columns[text(heading.name)] = _column(values, heading)
    return arrays.table_of(columns)
