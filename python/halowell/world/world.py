"""A world of particles."""

import tempfile
from pathlib import Path as LocalPath
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._binding import arrays
from .._binding.arrays import Floats, Ids, pointer
from .._binding.calls import call, result
from .._binding.jobs import run_job
from .._binding.notes import lines_of, warn
from .._native import lib
from ..errors import BadInput
from ..options import Drawing, Path, SpaceAndMotion
from ..progress import Progress, telling
from .game import Game
from .handle import define_world

_NOTEBOOK_PIXELS = 640


class World(Game):
    """An empty world: `World(field=(256, 256))` in cells, `World(box=100.0)` in physical units, or
    `World(open=True)` for an isolated system, with no box.

    One side alone makes a square field or a cubic box, unless `dimensions` says otherwise.
    """

    _has_moved = False

    def __init__(self, *, dimensions: int | None = None, **options: Unpack[SpaceAndMotion]) -> None:
        self._create(lib.hw_world_create, define_world(options, dimensions))
        self._check_law(options)

    def step(self, dt: float) -> None:
        """One step, with close passes sub-stepped. In a universe `dt` is seconds of play."""
        with self._open() as world:
            self._note_motion()
            call(lib.hw_world_step, world, dt)

    def run(self, time: float, *, progress: Progress = None) -> Self:
        """Runs for that long, in steps that the engine picks. Ctrl-C leaves it at the end of a step."""
        if time < 0:
            raise BadInput(f"the time is {time}, and cannot be negative")
        with self._open() as world, telling(progress) as tell:
            self._note_motion()
            end = self.time + time
            call(lib.hw_world_advance, world, end)
            while (now := self.time) < end:
                tell("running", 1 - (end - now) / time)
                call(lib.hw_world_advance, world, end)
        return self

    def _note_motion(self) -> None:
        if not self._has_moved:
            self._has_moved = True
            warn(lines_of(lib.hw_motion_notes(self._pointer)))

    def accelerations(self) -> Floats:
        """What each particle feels, with G = 1."""
        with self._open() as world:
            found = np.empty((len(self), self.dimensions))
            call(lib.hw_world_accelerations, world, pointer(found), len(found))
        return found

    def potentials(self) -> Floats:
        """At each particle, per unit mass, with G = 1 and without its own term."""
        with self._open() as world:
            found = np.empty(len(self))
            call(lib.hw_world_potentials, world, pointer(found), len(found))
        return found

    def acceleration_at(self, points: ArrayLike) -> Floats:
        """What a body would feel at each point."""
        places = arrays.vectors("points", points, self.dimensions)
        found = np.empty_like(places)
        with self._open() as world:
            call(lib.hw_world_acceleration_at, world, pointer(places), len(places), pointer(found))
        return found

    def wells_near(self, point: ArrayLike, blocks: int = 3) -> Ids:
        """Under the classic law: every pulling well within so many blocks, and perhaps some further off."""
        return self._find(lib.hw_world_wells_near, point, blocks)

    def energy(self) -> tuple[float, float]:
        """Kinetic and potential, under the exact law."""
        with self._open() as world:
            found = result("hw_energy", lib.hw_world_energy, world)
        return found.kinetic, found.potential

    def write(self, path: Path, *, potential: bool = False, progress: Progress = None) -> None:
        """As a .csv or .ecsv table, an .hdf5 snapshot, or a .halowell saved world."""
        with self._open() as world:
            run_job("convert", None, {"out": path, "potential": potential}, progress, world)

    def render(self, path: Path, **options: Unpack[Drawing]) -> None:
        """Draws a PNG picture, for which it refreshes the index."""
        with self._open() as world:
            run_job("render", None, {"out": path, **options}, False, world)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = LocalPath(folder, "world.png")
            self.render(path, size=_NOTEBOOK_PIXELS)
            return path.read_bytes()
