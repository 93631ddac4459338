"""The index, the power spectrum and the surface density of a world."""

from typing import Any, Literal, Unpack

from numpy.typing import ArrayLike

from .._binding import arrays
from .._binding.arrays import Ids, Kinds, pointer
from .._binding.calls import call, choice, result, struct, text
from .._binding.jobs import run_job
from .._binding.notes import lines_of, warn
from .._native import ffi, lib
from ..errors import BadInput
from ..options import Indexing, Measuring
from ..results import Index, MassFunction, Power, SurfaceDensity, catalogue
from .handle import check_names
from .particles import Particles

_SHOT_NOISE = ("auto", "subtract", "keep")
_TOTALS = ("knee", "dwarf_line", "total_mass", "galaxies", "dwarfs", "satellites", "empty")


class Measures(Particles):
    def index(self, bodies: Kinds | None = None, *, volume: float = 0, **options: Unpack[Indexing]) -> Index:
        """Refreshes the index and copies it out. `volume` is that of a cut-out, for the mass function."""
        return self._index(None, bodies, volume=volume, **options)

    def _index(
        self,
        counted: slice | None,
        bodies: Kinds | None = None,
        *,
        volume: float = 0,
        **options: Unpack[Indexing],
    ) -> Index:
        """A caller that knows which particles are counted saves their being picked out by kind."""
        with self._open() as world:
            self.refresh_index(bodies, **options)
            found = lib.hw_index_catalogue(world)
            settled = getattr(found, "def")
            rows = arrays.copy_out(found.rows, found.count)
            return Index(
                self._only(settled.bodies, self.owners()) if counted is None else self.owners()[counted],
                rows["host"].copy(),
                catalogue.CatalogueRows(rows, self.dimensions),
                self._mass_function(volume=volume),
                self._catalogue_units(),
                self._unit_names(),
                reach=settled.reach,
                cell=settled.cell,
                **{name: getattr(found, name) for name in _TOTALS},
            )

    def refresh_index(self, bodies: Kinds | None = None, **options: Unpack[Indexing]) -> float:
        """Copies nothing, so it suits every frame. Returns the knee."""
        check_names(options, *Indexing.__annotations__)
        with self._open() as world:
            definition = struct("hw_index_def", bodies=arrays.kind_bits(bodies), **options)
            call(lib.hw_index_refresh, world, definition)
            warn(lines_of(lib.hw_index_notes(world, definition)))
            return float(lib.hw_index_catalogue(world).knee)

    def galaxy(self, well_id: int) -> dict[str, Any]:
        """A site's or well's row of the catalogue, as of the last index."""
        return self._look_up(lib.hw_index_galaxy, well_id) or {}

    def owner(self, body_id: int) -> dict[str, Any] | None:
        """The row of the galaxy that holds a body, if any does."""
        return self._look_up(lib.hw_index_owner, body_id)

    def near(self, point: ArrayLike) -> Ids:
        """The counted bodies that are now within reach of a point."""
        return self._find(lib.hw_index_near, point)

    def power(self, kinds: Kinds | None = None, **options: Unpack[Measuring]) -> Power:
        check_names(options, *Measuring.__annotations__)
        noise = choice("shot_noise", options.get("shot_noise", "auto"), _SHOT_NOISE)
        definition = struct(
            "hw_power_def", kinds=arrays.kind_bits(kinds), mesh=options.get("mesh"), shot_noise=noise
        )
        with self._open() as world:
            found = result("hw_power", lib.hw_power_measure, world, definition)
            table = arrays.copy_out(found.rows, found.count)
        units = {"k": self.unit(length=-1)} | dict.fromkeys(
            ("power", "raw_power"), self.unit(length=self.dimensions)
        )
        subtracted = getattr(found, "def").shot_noise == lib.HW_NOISE_SUBTRACTED
        known = {name: unit for name, unit in units.items() if unit}
        return Power(
            table["k"].copy(),
            table["power"].copy(),
            table,
            known,
            self._unit_names(),
            self.dimensions,
            found.shot_noise,
            subtracted,
            found.nyquist_k,
        )

    def surface_density(
        self,
        kinds: Kinds | None = None,
        *,
        axis: Literal["x", "y", "z"] = "z",
        center: ArrayLike | None = None,
        width: float | None = None,
        slab: float | None = None,
        pixels: int = 256,
    ) -> SurfaceDensity:
        """Mass over area, seen along an axis. By default it covers what a picture of those kinds would."""
        choice("axis", axis, ("x", "y", "z"))
        if 0 in (width, slab, pixels):
            raise BadInput("width, slab and pixels must be positive, or left out")
        definition = struct(
            "hw_surface_def", kinds=arrays.kind_bits(kinds), pixels=pixels, width=width, depth=slab
        )
        definition.axis = axis.encode()
        if center is not None:
            place = arrays.point_of(center, self.dimensions)
            definition.center = pointer(place)
        with self._open() as world:
            found = result("hw_surface_density", lib.hw_surface_density_find, world, definition)
            columns, rows = found.size
            values = arrays.copy_out(found.values, columns * rows).reshape(rows, columns)
        return SurfaceDensity(
            values,
            (found.low[0], found.high[0], found.low[1], found.high[1]),
            ("xyz"[found.axes[0]], "xyz"[found.axes[1]]),
            found.mass,
            self.unit(length=-2, mass=1),
            self._unit_names(),
        )

    def _unit_names(self) -> dict[str, str | None]:
        with self._open() as world:
            return dict(run_job("info", None, {}, False, world)[0]["units"]) if self.unit(length=1) else {}

    def _mass_function(self, **fields: object) -> MassFunction:
        definition = struct("hw_mass_function_def", **fields)
        found = result("hw_mass_function", lib.hw_mass_function_find, self._pointer, definition)
        notes = lines_of(lib.hw_mass_function_notes(self._pointer, definition))
        return MassFunction(
            arrays.copy_out(found.rows, found.count), notes, text(lib.hw_mass_definition_name(found.mass))
        )

    def _catalogue_units(self) -> dict[str, str]:
        by_quantity = {lib.HW_IN_LENGTHS: self.unit(length=1), lib.HW_IN_MASSES: self.unit(mass=1)}
        columns = catalogue.headings(self.dimensions)
        return {text(column.name): unit for column in columns if (unit := by_quantity.get(column.quantity))}

    def _look_up(self, find: Any, particle_id: int) -> dict[str, Any] | None:
        with self._open() as world:
            row = result("const hw_galaxy *", find, world, arrays.ids_of(particle_id).item())
            if row == ffi.NULL:
                return None
            rows = lib.hw_index_catalogue(world).rows
            table = catalogue.table_of(rows, self.dimensions, row - rows, 1)
        return dict(zip(table.dtype.names or (), table.item(), strict=True))

    def _find(self, find: Any, point: ArrayLike, *arguments: object) -> Ids:
        place = arrays.point_of(point, self.dimensions)
        with self._open() as world:
            found = result("hw_ids", find, world, pointer(place), *arguments)
            return arrays.copy_out(found.ids, found.count)
