"""Adding, changing and reading a world's particles."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._binding import arrays
from .._binding.arrays import KINDS, Floats, Ids, Kinds, Rows, Table, pointer
from .._binding.calls import call, result, struct
from .._native import lib
from ..errors import BadInput
from .handle import Handle

_FIELDS = {
    "ids": "id",
    "kinds": "kind",
    "positions": "position",
    "velocities": "velocity",
    "masses": "mass",
    "softenings": "softening",
    "pinned": "pinned",
    "kinematic": "kinematic",
    "user_data": "user_data",
    "exempt": "exempt",
}


class Particles(Handle):
    """Arrays are in the order of adding. With `kinds`, such as "star,gas", they hold only those."""

    def add(
        self,
        positions: ArrayLike,
        masses: ArrayLike | None = None,
        *,
        velocities: ArrayLike | None = None,
        kind: ArrayLike = "star",
        softening: ArrayLike | None = None,
        pinned: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        kinematic: ArrayLike | None = None,
        user_data: ArrayLike | None = None,
        exempt: ArrayLike | None = None,
    ) -> Ids:
        """Adds a batch, whole or not at all, and returns its ids, which by default follow the highest so far.

        One value serves for all, except for a position, velocity or id. `exempt` names the rules that pass a
        particle by, as "feeding,merging".
        """
        places = arrays.vectors("positions", positions, self.dimensions)
        given = self._columns(
            len(places), None, masses, velocities, kind, softening, pinned, kinematic, user_data, exempt
        )
        if ids is not None:
            given["ids"] = arrays.one_each("ids", arrays.ids_of(ids), len(places))
        first = self._add(places, given)
        if ids is None:
            return np.arange(first, first + len(places), dtype=np.uint64)
        return np.array(given["ids"], np.uint64)

    def _add(self, places: Floats, given: dict[str, NDArray[Any]]) -> int:
        batch = struct("hw_batch", count=len(places), model=lib.hw_particle_defaults(lib.HW_STAR))
        for name, column in (given | {"positions": places}).items():
            if column.ndim:
                setattr(batch, name, pointer(column))
            else:
                setattr(batch.model, _FIELDS[name], column.item())
        with self._open() as world:
            return int(result("uint64_t", lib.hw_world_add_arrays, world, batch))

    def change(
        self,
        ids: ArrayLike,
        *,
        positions: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        kind: ArrayLike | None = None,
        softening: ArrayLike | None = None,
        pinned: ArrayLike | None = None,
        kinematic: ArrayLike | None = None,
        user_data: ArrayLike | None = None,
        exempt: ArrayLike | None = None,
    ) -> None:
        """Changes a batch, whole or not at all. What is not given stays as it is."""
        with self._open() as world:
            records = self._get(ids)
            for name, column in self._columns(
                len(records),
                positions,
                masses,
                velocities,
                kind,
                softening,
                pinned,
                kinematic,
                user_data,
                exempt,
            ).items():
                field = records[_FIELDS[name]]
                (field[:, : column.shape[1]] if column.ndim == 2 else field)[:] = column
            call(lib.hw_world_set, world, pointer(records), len(records))

    def remove(self, ids: ArrayLike) -> None:
        listed = arrays.ids_of(ids)
        with self._open() as world:
            call(lib.hw_world_remove, world, pointer(listed), len(listed))

    def thin(self, count: int, seed: int = 1) -> None:
        """Keeps every site and well, and a random sample of the bodies with the same total mass."""
        with self._open() as world:
            call(lib.hw_world_thin, world, count, seed)

    def particles(self, ids: ArrayLike | None = None) -> Table:
        """Every field of those particles, or of all. A softening of -1 is the world's to choose."""
        with self._open() as world:
            if ids is None:
                records = np.empty(len(self), arrays.dtype_of("hw_particle"))
                call(lib.hw_world_list, world, 0, len(records), pointer(records))
            else:
                records = self._get(ids)
        return arrays.table_of(
            arrays.columns_of(records, self.dimensions)
            | {"kind": arrays.named(records["kind"], KINDS), "exempt": arrays.rule_names(records["exempt"])}
        )

    def positions(self, kinds: Kinds | None = None) -> Floats:
        return self._read("exact_positions", np.float64, kinds, self.dimensions)

    def velocities(self, kinds: Kinds | None = None) -> NDArray[np.float32]:
        """Peculiar, where space expands."""
        return self._read("velocities", np.float32, kinds, self.dimensions)

    def masses(self, kinds: Kinds | None = None) -> Floats:
        return self._read("masses", np.float64, kinds)

    def ids(self, kinds: Kinds | None = None) -> Ids:
        return self._read("ids", np.uint64, kinds)

    def user_data(self, kinds: Kinds | None = None) -> Ids:
        return self._read("user_data", np.uint64, kinds)

    def owners(self, kinds: Kinds | None = None) -> Rows:
        """Rows of the catalogue as of the last index, or -1."""
        return self._read("owners", np.int32, kinds)

    def _read(self, name: str, dtype: type, kinds: Kinds | None, *shape: int) -> NDArray[Any]:
        with self._open() as world:
            values: NDArray[Any] = np.empty((len(self), *shape), dtype)
            call(
                lib.hw_world_read, world, struct("hw_arrays", capacity=len(values), **{name: pointer(values)})
            )
            return self._only(kinds if kinds is None else arrays.kind_bits(kinds), values)

    def _only(self, bits: int | None, values: NDArray[Any]) -> NDArray[Any]:
        return (
            values if bits is None else values[((bits >> self._read("kinds", np.uint8, None)) & 1).view(bool)]
        )

    def _get(self, ids: ArrayLike) -> NDArray[Any]:
        listed = arrays.ids_of(ids)
        records = np.empty(len(listed), arrays.dtype_of("hw_particle"))
        call(lib.hw_world_get, self._pointer, pointer(listed), len(listed), pointer(records))
        return records

    def _columns(self, count: int, *values: ArrayLike | None) -> dict[str, NDArray[Any]]:
        """The values come in the order of these names, and may stop short."""
        names = (
            "positions",
            "masses",
            "velocities",
            "kinds",
            "softenings",
            "pinned",
            "kinematic",
            "user_data",
            "exempt",
        )
        columns: dict[str, NDArray[Any]] = {}
        for name, value in zip(names, values, strict=False):
            if value is None:
                continue
            column: NDArray[Any]
            if name in ("positions", "velocities"):
                column = arrays.vectors(name, value, self.dimensions)
            elif np.ndim(value) > 1:
                raise BadInput(f"{name} has the shape {np.shape(value)}; it must be ({count},)")
            elif name == "kinds":
                column = arrays.kind_numbers(value)
            elif name == "exempt":
                column = arrays.rule_bits(value)
            elif name == "user_data":
                column = arrays.ids_of(value, name).reshape(np.shape(value))
            else:
                column = (arrays.flags if name in ("pinned", "kinematic") else arrays.floats)(name, value)
            columns[name] = arrays.one_each(name, column, count)
        return columns
