"""The benchmark's inputs, made from a seed when they are first wanted."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import halowell

SEED = int(os.environ.get("HALOWELL_BENCH_SEED", "11"))
SIDE = 256
SITES_PER_WELL = 10


def kept(name, compute):
    """An array that does not depend on Halowell's speed or accuracy, saved in the working folder."""
    path = Path(f"{name}.npy")
    if not path.exists():
        np.save(path, compute())
    return np.load(path)


def in_single_precision(positions):
    """Still as doubles. GROMACS and falcON hold floats, and would otherwise be judged on other positions."""
    return positions.astype(np.float32).astype(float)


def _at_radii(random, radii, dimensions=3):
    directions = random.normal(size=(len(radii), dimensions))
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None]


def hernquist(random, count, cut, dimensions=3):
    """A Hernquist profile of scale radius 1, cut at that radius."""
    root = np.sqrt(random.random(count)) * cut / (1 + cut)
    return _at_radii(random, root / (1 - root), dimensions)


def _halo(random, count):
    return hernquist(random, count, 100), np.ones(count)


def _disc(random, count):
    """Exponential, and a hundredth of its scale length thick."""
    plane = _at_radii(random, random.gamma(2, size=count), 2)
    return np.column_stack([plane, random.normal(0, 0.01, count)]), np.ones(count)


def _zoom(random, count):
    """Three quarters in a small halo, inside a wide ball of particles that are 1,000 times as heavy."""
    coarse = count // 4
    ball = _at_radii(random, 3000 * np.cbrt(random.random(coarse)))
    return np.vstack([hernquist(random, count - coarse, 100), ball]), np.repeat(
        [1, 1000], [count - coarse, coarse]
    )


def _merger(random, count):
    """Two discs at right angles, four scale radii apart. Each is in a halo of ten times its mass."""
    each, parts = count // 4, []
    for axes, centre in (([0, 1, 2], [-2, 0, 0]), ([0, 2, 1], [2, 0, 0])):
        parts += [0.2 * _disc(random, each)[0][:, axes] + centre, hernquist(random, each, 30) + centre]
    return np.vstack(parts), np.repeat([1, 10, 1, 10], each)


ISOLATED_SHAPES = {"halo": _halo, "thin disc": _disc, "zoom": _zoom, "merger": _merger}


def isolated_set(shape, count):
    """Positions and masses, in no order. The masses sum to 1."""
    random = np.random.default_rng(SEED)
    positions, masses = ISOLATED_SHAPES[shape](random, count)
    order = random.permutation(count)
    return in_single_precision(positions[order]), masses[order] / masses.sum()


def _web(random, count, dimensions, knots):
    """Six tenths in clumps, a quarter along filaments from them, and the rest anywhere."""
    centres, widths, directions = knots
    # Squaring makes a few clumps rich and most poor.
    knot = (len(centres) * random.random(count) ** 2).astype(int)
    where = random.random(count)
    spread = np.select([where < 0.6, where < 0.85], [widths[knot], 0.7], SIDE)
    along = np.where(where < 0.6, 0, 30 * random.random(count))
    scatter = random.normal(size=(count, dimensions))
    return centres[knot] + along[:, None] * directions[knot] + spread[:, None] * scatter


def _clump(random, count, dimensions):
    """Nine tenths in a Hernquist profile whose scale is a 300th of the side."""
    inside = SIDE / 300 * hernquist(random, count, 32, dimensions)
    return np.where(random.random((count, 1)) < 0.9, inside, random.uniform(0, SIDE, (count, dimensions)))


@dataclass(frozen=True)
class Set:
    """Sites and wells and then stars, in no order. A sheet is a field, and a volume is a box.

    The shape is web, uniform, clump, galaxy or giant. A galaxy has everything in one Gaussian, which is four
    cells wide at two standard deviations. A giant is a web with a well that outweighs the rest a millionfold.
    """

    shape: str = "web"
    stars: int = 1_000_000
    wells: int = 15_360
    dimensions: int = 2

    def __str__(self):
        wells = "" if self.wells == Set.wells else f" and {self.wells:,} wells"
        return f"a {self.dimensions}-D {self.shape} set of {self.stars:,}{wells}"

    @property
    def space(self):
        return {"field" if self.dimensions == 2 else "box": SIDE}

    @property
    def option(self):
        return f"--{next(iter(self.space))}={SIDE}"

    def _world(self):
        random, count, dimensions = np.random.default_rng(SEED), self.wells + self.stars, self.dimensions
        directions = random.normal(size=(300, dimensions))
        directions /= np.linalg.norm(directions, axis=1)[:, None]
        knots = random.uniform(0, SIDE, directions.shape), random.uniform(1, 4, len(directions)), directions
        if self.shape == "uniform":
            positions = random.uniform(0, SIDE, (count, dimensions))
        elif self.shape == "clump":
            positions = _clump(random, count, dimensions)
        elif self.shape == "galaxy":
            positions = random.normal(0.4 * SIDE, 1, (count, dimensions))
        else:
            positions = _web(random, count, dimensions, knots)
        velocities = random.normal(0, 20, positions.shape)
        masses = np.exp(5 * random.random(self.wells) ** 2)
        if self.shape == "giant":
            masses[1] = 1e6 * masses.sum()
        kinds = np.where(np.arange(self.wells) % SITES_PER_WELL, "site", "well")
        # A field's default is written out, since plain.js cannot read an empty cell.
        softening = 0.5 if dimensions == 2 else None
        world = halowell.World(dimensions=dimensions, **self.space)
        world.add(
            positions[: self.wells],
            masses,
            velocities=velocities[: self.wells],
            kind=kinds,
            softening=softening,
        )
        world.add(positions[self.wells :], velocities=velocities[self.wells :], softening=softening)
        return world

    @cache  # noqa: B019
    def file(self, suffix=".hdf5"):
        """In the working folder."""
        path = Path(f"{self.shape}-{self.stars}-{self.wells}-{self.dimensions}{suffix}")
        if not path.exists():
            (self._world() if suffix == ".hdf5" else halowell.load(self.file())).write(path, progress=False)
        return path

    def arrays(self):
        """The arguments of halowell.index."""
        world = halowell.load(self.file(), progress=False)
        positions, masses = world.positions(), world.masses()
        return positions[self.wells :], masses[self.wells :], positions[: self.wells], masses[: self.wells]


SHEET, VOLUME = Set(), Set(dimensions=3)
