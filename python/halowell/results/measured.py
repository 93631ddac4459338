"""What is measured of a world. Each result is a copy, and stays as it is when the world moves on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from .._binding.arrays import Floats, Rows, Table
from .._binding.notes import warn
from .catalogue import CatalogueRows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class MassFunction:
    """Every index and search for halos has one, so its notes wait until it is read."""

    table: Table
    notes: tuple[str, ...]
    mass: str
    """The column that it counts."""

    def read(self) -> Table:
        warn(self.notes)
        return self.table


@dataclass(frozen=True, eq=False)
class Index:
    """Whose stars are whose. Rows count the sites and wells in the order of adding, and -1 is nobody."""

    owner: Rows = field(repr=False)
    """For each counted body, the row of the galaxy that holds it."""
    host: Rows = field(repr=False)
    """For each row, its host's row."""
    _rows: CatalogueRows = field(repr=False)
    _mass_function: MassFunction = field(repr=False)
    units: dict[str, str] = field(repr=False)
    """Of the catalogue's columns, for `astropy.table.Table(index.catalogue, units=index.units)`."""
    unit_names: dict[str, str | None] = field(repr=False)
    """Of `length`, `mass` and `velocity` as people write them, such as Mpc/h; empty if not known."""
    knee: float
    dwarf_line: float
    reach: float
    cell: float
    total_mass: float
    galaxies: int
    dwarfs: int
    satellites: int
    empty: int

    @cached_property
    def catalogue(self) -> Table:
        """The columns of galaxies.csv. There `host` is an id, or None, which astropy takes as masked."""
        return self._rows.table()

    @property
    def mass_function(self) -> Table:
        return self._mass_function.read()

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the mass function, with its knee and the dwarf line."""
        from .plots import mass_function

        lines = {"knee": self.knee, "dwarf line": self.dwarf_line}
        return mass_function(axes, self.mass_function, "galaxies", self.unit_names.get("mass"), lines)


@dataclass(frozen=True, eq=False)
class Halos:
    """Friends-of-friends groups, heaviest first."""

    catalogue: Table = field(repr=False)
    positions: Floats = field(repr=False)
    """Of the densest members of their main bodies. With `masses`, these are centres for `index`."""
    masses: Floats = field(repr=False)
    halo_of: Rows = field(repr=False)
    """For each linked body, its halo's row, or -1."""
    _mass_function: MassFunction = field(repr=False)
    units: dict[str, str] = field(repr=False)
    unit_names: dict[str, str | None] = field(repr=False)
    count: int
    link_length: float

    @property
    def mass_function(self) -> Table:
        return self._mass_function.read()

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the mass function."""
        from .plots import mass_function

        return mass_function(
            axes, self.mass_function, "halos", self.unit_names.get("mass"), {}, self._mass_function.mass
        )


@dataclass(frozen=True, eq=False)
class Subhalos:
    """Bound subhalos, halo by halo: its central, and then its satellites. A row of -1 is none."""

    catalogue: Table = field(repr=False)
    """The columns of subhalos.csv."""
    positions: Floats = field(repr=False)
    """With `masses`, these are centres for `index`."""
    masses: Floats = field(repr=False)
    subhalo_of: Rows = field(repr=False)
    """For each particle, in the order of adding, its subhalo's row."""
    _mass_function: MassFunction = field(repr=False)
    units: dict[str, str] = field(repr=False)
    unit_names: dict[str, str | None] = field(repr=False)
    link_length: float
    count: int
    satellites: int
    galaxies: int
    """The subhalos that have stars."""
    dwarfs: int
    knee: float
    dwarf_line: float

    @property
    def mass_function(self) -> Table:
        """Of the stellar mass by default, or without stars of the bound mass."""
        return self._mass_function.read()

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the mass function. That of stellar mass has its knee and the dwarf line."""
        from .plots import mass_function

        counted = self._mass_function.mass
        stellar = counted == "star_mass" and self.galaxies > 0
        lines = {"knee": self.knee, "dwarf line": self.dwarf_line} if stellar else {}
        label = "galaxies" if stellar else "subhalos"
        return mass_function(axes, self.mass_function, label, self.unit_names.get("mass"), lines, counted)


@dataclass(frozen=True, eq=False)
class Power:
    """The matter power spectrum."""

    k: Floats = field(repr=False)
    power: Floats = field(repr=False)
    table: Table = field(repr=False)
    """The columns of power.csv."""
    units: dict[str, str] = field(repr=False)
    unit_names: dict[str, str | None] = field(repr=False)
    dimensions: int
    shot_noise: float
    subtracted: bool
    nyquist_k: float
    """The particles' Nyquist wave number. The table marks the bins past it, and `plot` dots them."""

    def plot(self, axes: "Axes | None" = None, label: str = "measured") -> "Axes":
        from .plots import power_spectrum

        return power_spectrum(axes, self.table, self.unit_names.get("length"), self.dimensions, label)


@dataclass(frozen=True, eq=False)
class SurfaceDensity:
    """Mass over area. `pyplot.imshow(found.values, extent=found.extent, origin="lower")` shows it."""

    values: Floats = field(repr=False)
    """Row by row from the bottom up, in the world's units."""
    extent: tuple[float, float, float, float]
    """The left, right, bottom and top edges."""
    axes: tuple[str, str]
    """The world's axes that run across and up."""
    mass: float
    """Of the particles within the edges. It is the sum of the values times a pixel's area."""
    unit: str
    """Of the values, as astropy reads it; or empty if not known."""
    unit_names: dict[str, str | None] = field(repr=False)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws it on a logarithmic scale, with a colour bar."""
        from .plots import surface_density

        return surface_density(axes, self.values, self.extent, self.axes, self.unit_names)
