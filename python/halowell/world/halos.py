"""The halos and subhalos of a world."""

from typing import Any, Unpack

import numpy as np

from .._binding import arrays
from .._binding.arrays import Kinds, Table
from .._binding.calls import call, choice, names_of, result, struct, text
from .._binding.notes import lines_of, warn
from .._native import lib
from ..errors import BadUsage
from ..options import HaloMass, Linking, Searching, SubhaloMass
from ..results import Halos, MassFunction, Subhalos
from .handle import check_names
from .measures import Measures

_MASSES = names_of(lib.hw_mass_definition_name, lib.HW_TOTAL_MASS)
_TRACK_COLUMNS = ("track", "peak_mass", "peak_vmax", "birth")


def _linking(bodies: Kinds | None, options: Any, groups_only: bool = False) -> Any:
    if options.get("link") and options.get("link_length"):
        raise BadUsage("give link in mean spacings or link_length, not both")
    fields = {name: options.get(name) for name in Linking.__annotations__}
    return struct("hw_halos_def", bodies=arrays.kind_bits(bodies), groups_only=groups_only, **fields)


def define_subhalos(bodies: Kinds | None, options: Any) -> Any:
    check_names(options, *Searching.__annotations__)
    unbinding = {"softening": options.get("softening"), "min_bound": options.get("min_bound")}
    if 0 in unbinding.values():
        raise BadUsage("softening and min_bound must be positive, or left out")
    linking = _linking(bodies, options)
    unseen = choice("unseen_mass", options.get("unseen_mass", "auto"), ("auto", "allow", "none"))
    return struct("hw_subhalos_def", halos=linking[0], unseen_mass=unseen, **unbinding)


def _mass_number(name: str | None) -> int | None:
    return None if name is None else int(lib.HW_TOTAL_MASS) + choice("mass", name, _MASSES)


class Structure(Measures):
    def halos(
        self,
        bodies: Kinds | None = None,
        *,
        mass: HaloMass | None = None,
        groups_only: bool = False,
        **options: Unpack[Linking],
    ) -> Halos:
        """Friends-of-friends halos and their properties. `mass` is what the mass function counts."""
        check_names(options, *Linking.__annotations__)
        definition, counted = _linking(bodies, options, groups_only), _mass_number(mass)
        with self._open() as world:
            found = result("hw_halos", lib.hw_halos_find, world, definition)
            warn(lines_of(lib.hw_halos_notes(world, definition)))
            settled = getattr(found, "def")
            rows = arrays.copy_out(found.rows, found.count)
            table = self._numbered(rows)
            return Halos(
                table,
                rows["position"][:, : self.dimensions].copy(),
                rows["mass"].copy(),
                self._only(settled.bodies, arrays.copy_out(found.halo_of, len(self))),
                self._mass_function(of_halos=True, volume=options.get("volume"), mass=counted),
                self._column_units(table),
                self._unit_names(),
                found.count,
                settled.link_length,
            )

    def subhalos(
        self, bodies: Kinds | None = None, *, mass: SubhaloMass | None = None, **options: Unpack[Searching]
    ) -> Subhalos:
        """Bound subhalos and their galaxies. `bodies` are linked into the halos that are searched."""
        definition, counted = define_subhalos(bodies, options), _mass_number(mass)
        with self._open() as world:
            found = result("hw_subhalos", lib.hw_subhalos_find, world, definition)
            warn(lines_of(lib.hw_subhalos_notes(world, definition)))
            function = self._mass_function(of_subhalos=True, volume=options.get("volume"), mass=counted)
            return self._subhalos_from(found, function)

    def _check_gravity(self, bodies: Kinds | None, options: Any) -> None:
        linking = _linking(bodies, options)
        try:
            with self._open() as world:
                call(lib.hw_world_check_gravity, world, linking)
        except BadUsage as misfit:
            raise BadUsage(str(misfit).replace("--units", "units=")) from None

    def _subhalos_from(self, found: Any, function: MassFunction, tracked: bool = False) -> Subhalos:
        """Copies an hw_subhalos of this world as it stands."""
        rows = arrays.copy_out(found.rows, found.count)
        table = self._numbered(rows, () if tracked else _TRACK_COLUMNS)
        return Subhalos(
            table,
            rows["position"].copy(),
            rows["mass"].copy(),
            arrays.copy_out(found.subhalo_of, len(self)),
            function,
            self._column_units(table),
            self._unit_names(),
            getattr(found, "def").halos.link_length,
            found.count,
            found.satellites,
            found.galaxies,
            found.dwarfs,
            found.knee,
            found.dwarf_line,
        )

    def _numbered(self, rows: Table, left_out: tuple[str, ...] = ()) -> Table:
        columns = {"id": np.arange(len(rows), dtype=np.uint64), **arrays.columns_of(rows, self.dimensions)}
        return arrays.table_of({name: column for name, column in columns.items() if name not in left_out})

    def _column_units(self, table: Table) -> dict[str, str]:
        with self._open() as world:
            units = {name: lib.hw_column_unit(world, name.encode()) for name in table.dtype.names or ()}
        return {name: text(unit.text) for name, unit in units.items() if text(unit.text)}
