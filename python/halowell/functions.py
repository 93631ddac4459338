"""One call for each job on arrays. Each takes `box=` in physical units, `field=` in cells, or `open=True`.

Positions that span well over a box are refused, unless `wrap=True` asks to fold them into it.
"""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._binding.arrays import Floats, Kinds, floats, pointer, vectors
from ._binding.calls import call
from ._binding.cosmology import cosmology_of
from ._binding.jobs import run_job
from ._native import lib
from .errors import BadInput, BadUsage
from .options import (
    Epoch,
    HaloMass,
    Indexing,
    Linking,
    Measuring,
    Path,
    Reading,
    Searching,
    Space,
    SpaceAndLaw,
    SubhaloMass,
)
from .progress import Progress
from .results import Halos, Index, Power, Subhalos
from .world import World
from .world.handle import check_names, define_world


class _IndexOptions(Space, Indexing, total=False):
    volume: float


class _HalosOptions(Space, Epoch, Linking, total=False):
    mass: HaloMass
    groups_only: bool


class _SubhalosOptions(Space, Epoch, Searching, total=False):
    mass: SubhaloMass


class _PowerOptions(Space, Measuring, total=False):
    pass


class _AnalysedWorld(World):
    """Keeps a box's positions on the lattice, as the commands that analyse do, and so gives their bits."""

    def __init__(self, *, dimensions: int | None = None, **options: Any) -> None:
        definition = define_world(options, dimensions)
        definition.lattice_only = True
        self._create(lib.hw_world_create, definition)
        self._check_law(options)


def _world_for(
    options: Any, allowed: type, *positions: Floats, make: type[World] = _AnalysedWorld
) -> tuple[World, Any]:
    """With the options that are not the world's. One side alone serves for every axis of the positions."""
    check_names(options, *allowed.__annotations__)
    dimensions = next((shape[-1] for shape in map(np.shape, positions) if shape[-1:] in ((2,), (3,))), None)
    own: Any = {name: options.pop(name) for name in SpaceAndLaw.__annotations__ if name in options}
    return make(dimensions=dimensions, **own), options


def _check_fit(world: World, bodies: Floats, wells: Floats | None = None) -> None:
    """Once they are added. Adding wraps any position, and would make nonsense of data in another unit."""
    places = [
        vectors("positions", [] if each is None else each, world.dimensions) for each in (bodies, wells)
    ]
    try:
        with world._open() as opened:
            call(
                lib.hw_world_check_fit,
                opened,
                pointer(places[0]),
                len(places[0]),
                pointer(places[1]),
                len(places[1]),
            )
    except BadInput as misfit:
        raise BadInput(
            f"{misfit}; check box= and the units, or give wrap=True to fold them into the box"
        ) from None


def index(
    star_positions: ArrayLike,
    star_masses: ArrayLike,
    well_positions: ArrayLike,
    well_masses: ArrayLike,
    *,
    star_velocities: ArrayLike | None = None,
    well_ids: ArrayLike | None = None,
    wrap: bool = False,
    **options: Unpack[_IndexOptions],
) -> Index:
    """Whose stars are whose. Velocities serve only to tell discs from ellipticals."""
    stars, centres = floats("star_positions", star_positions), floats("well_positions", well_positions)
    world, rest = _world_for(options, _IndexOptions, stars, centres)
    stars = vectors("star_positions", stars, world.dimensions)
    centres = vectors("well_positions", centres, world.dimensions)
    wells = world.add(centres, floats("well_masses", well_masses), kind="site", ids=well_ids)
    given = world._columns(
        len(stars), None, floats("star_masses", star_masses), star_velocities, None, None, None
    )
    if int(wells.max(initial=0)) + len(stars) >= 2**64:  # no ids are left above the wells'
        given["ids"] = np.setdiff1d(np.arange(len(stars) + len(wells), dtype=np.uint64), wells)[: len(stars)]
    world._add(stars, given)
    if not wrap:
        _check_fit(world, stars, centres)
    return world._index(slice(len(wells), None), **rest)


def _gravitating(
    positions: ArrayLike,
    masses: ArrayLike,
    softening: ArrayLike | None,
    kind: ArrayLike,
    wrap: bool,
    options: Any,
) -> World:
    places = floats("positions", positions)
    world, _ = _world_for(options, SpaceAndLaw, places, make=World)
    world.add(places, masses, softening=softening, kind=kind)
    if not wrap:
        _check_fit(world, places)
    return world


def forces(
    positions: ArrayLike,
    masses: ArrayLike = 1,
    *,
    softening: ArrayLike | None = None,
    kind: ArrayLike = "star",
    wrap: bool = False,
    **options: Unpack[SpaceAndLaw],
) -> Floats:
    """Each particle's acceleration, with G = 1."""
    return _gravitating(positions, masses, softening, kind, wrap, options).accelerations()


def potentials(
    positions: ArrayLike,
    masses: ArrayLike = 1,
    *,
    softening: ArrayLike | None = None,
    wrap: bool = False,
    **options: Unpack[SpaceAndLaw],
) -> Floats:
    """The potential at each particle, per unit mass, with G = 1 and without its own term."""
    return _gravitating(positions, masses, softening, "star", wrap, options).potentials()


def _set_epoch(world: World, epoch: dict[str, float]) -> None:
    """h alone only converts units. Anything more means a snapshot of expanding space, by default at z = 0."""
    expands = bool(epoch.keys() - {"hubble"})
    redshift = floats("redshift", epoch.pop("redshift", 0)).item()
    if not redshift >= 0:
        raise BadUsage(f"redshift is {redshift}; it must be 0 or more")
    with world._open() as opened:
        call(lib.hw_world_set_epoch, opened, cosmology_of(**epoch), 1 / (1 + redshift) if expands else 0)


def _snapshot(
    positions: ArrayLike, masses: ArrayLike, wrap: bool, options: Any, allowed: type, **columns: Any
) -> tuple[World, Any]:
    places = floats("positions", positions)
    world, rest = _world_for(options, allowed, places)
    given = {name: rest.pop(name, None) for name in Epoch.__annotations__}
    if epoch := {name: value for name, value in given.items() if value is not None}:
        _set_epoch(world, epoch)
    world.add(places, masses, **columns)
    if not wrap:
        _check_fit(world, places)
    return world, rest


def halos(
    positions: ArrayLike,
    masses: ArrayLike = 1,
    *,
    velocities: ArrayLike | None = None,
    kind: ArrayLike = "dark",
    bodies: Kinds | None = None,
    wrap: bool = False,
    **options: Unpack[_HalosOptions],
) -> Halos:
    """Friends-of-friends halos. With `units=` and `redshift=` they have masses such as M200c."""
    world, rest = _snapshot(positions, masses, wrap, options, _HalosOptions, velocities=velocities, kind=kind)
    return world.halos(bodies, **rest)


def subhalos(
    positions: ArrayLike,
    masses: ArrayLike,
    *,
    velocities: ArrayLike,
    kind: ArrayLike = "dark",
    bodies: Kinds | None = None,
    ids: ArrayLike | None = None,
    wrap: bool = False,
    **options: Unpack[_SubhalosOptions],
) -> Subhalos:
    """Bound subhalos and their galaxies. G follows from `units=`, and the expansion from `redshift=`."""
    states_units = options.get("units") is not None
    world, rest = _snapshot(
        positions, masses, wrap, options, _SubhalosOptions, velocities=velocities, kind=kind, ids=ids
    )
    if not states_units:
        world._check_gravity(bodies, rest)
    return world.subhalos(bodies, **rest)


def power(
    positions: ArrayLike, masses: ArrayLike = 1, *, wrap: bool = False, **options: Unpack[_PowerOptions]
) -> Power:
    """The power spectrum of the mass."""
    places = floats("positions", positions)
    world, rest = _world_for(options, _PowerOptions, places)
    world.add(places, masses, kind="dark")
    if not wrap:
        _check_fit(world, places)
    return world.power(**rest)


def load(file: Path, *, progress: Progress = None, **options: Unpack[Reading]) -> World:
    """Reads a snapshot or a table."""
    return World.__new__(World)._adopt(run_job("info", file, options, progress, load=True)[1])
