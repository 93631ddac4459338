"""The subhalo finder beside Rockstar, and its growth with the size of one halo."""

import os
import struct
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from periodic import DATA
from rows import faster, share, skipped, within
from timing import command, output, seconds, side_by_side

import halowell

ROCKSTAR = os.environ.get("HALOWELL_ROCKSTAR")
SOFTENING = 0.04

# Without parallel I/O it is one process, and opens no socket.
ROCKSTAR_SETTINGS = f"""FILE_FORMAT = "GADGET2"
GADGET_LENGTH_CONVERSION = 1
GADGET_MASS_CONVERSION = 1e10
FORCE_RES = {SOFTENING}
PARALLEL_IO = 0
OUTPUT_FORMAT = ASCII
"""


def write_gadget_binary(snapshot, path):
    """Both finders read this same file, since Rockstar cannot read GADGET-4's HDF5."""
    with h5py.File(snapshot) as file:
        header, dark = file["Header"].attrs, file["PartType1"]
        cosmology = file["Parameters"].attrs
        counts, masses = [0, len(dark["ParticleIDs"]), 0, 0, 0, 0], [0, header["MassTable"][1], 0, 0, 0, 0]
        values = (
            *(*counts, *masses, header["Time"], header["Redshift"], 0, 0, *counts, 0, 1, header["BoxSize"]),
            *(cosmology[name] for name in ("Omega0", "OmegaLambda", "HubbleParam")),
        )
        blocks = [struct.pack("<6I8d2i6I2i4d96x", *values)] + [
            dark[name][:].astype(kind).tobytes()
            for name, kind in (("Coordinates", "<f4"), ("Velocities", "<f4"), ("ParticleIDs", "<u4"))
        ]
    Path(path).write_bytes(b"".join(block.join(2 * [struct.pack("<I", len(block))]) for block in blocks))


def _beside_rockstar():
    work = "`subhalos`, a cosmic web of 262,144"
    if not (ROCKSTAR and DATA.is_dir()):
        skipped(work, "HALOWELL_TEST_DATA and Rockstar")
        return
    write_gadget_binary(DATA / "z0.hdf5", "web.gadget")
    Path("rockstar.cfg").write_text(ROCKSTAR_SETTINGS)
    options = ("--units=Mpc/h,1e10Msun/h,km/s", f"--softening={SOFTENING}", "--out=subhalos.csv")
    ours, theirs = side_by_side(
        partial(command, "subhalos", "web.gadget", *options),
        partial(seconds, output, ROCKSTAR, "-c", "rockstar.cfg", "web.gadget"),
        rounds=5,
    )
    faster(work, ours, "Rockstar", theirs, 2)


def _directions(random, count):
    vectors = random.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1)[:, None]


def one_halo(count, at_rest=False):
    """A Plummer sphere in equilibrium, with a tenth of its particles in satellites of 200 each."""
    random, satellites = np.random.default_rng(1), count // 2000
    owner = np.concatenate(
        [np.zeros(count - 200 * satellites, int), np.repeat(np.arange(satellites) + 1, 200)]
    )
    mass = np.bincount(owner)[owner] / count
    scale = np.cbrt(mass) * np.where(owner > 0, 0.5, 1)
    radius = scale / np.sqrt(random.uniform(0, 0.97, count) ** (-2 / 3) - 1)
    speed = np.sqrt(random.beta(1.5, 4.5, count) * 2 * mass / np.hypot(radius, scale))
    phases = [length[:, None] * _directions(random, count) for length in (radius, speed)]
    for phase in phases:
        phase[owner > 0] += phase[owner[owner > 0]]
    world = halowell.World(open=True)
    world.add(phases[0], np.full(count, 1 / count), velocities=None if at_rest else phases[1], kind="dark")
    world.write(path := f"halo-{count}{'-at-rest' * at_rest}.hdf5", progress=False)
    return path


def _search(file):
    return partial(command, "subhalos", file, "--out=subhalos.csv")


def subhalos():
    _beside_rockstar()
    small, large = _search(one_halo(1_000_000)), _search(one_halo(10_000_000))
    few, many, shared = side_by_side(small, large, partial(large, threads=2), rounds=1)
    within("`subhalos`, one halo of 10,000,000", many, "1,000,000", few)
    share("The same on two threads", "half of one thread's time", many / 2 / shared, least=0.85)
    # Every candidate then binds most of the others' particles.
    cold, warm = side_by_side(_search(one_halo(1_000_000, at_rest=True)), small, rounds=1)
    within("`subhalos`, one halo of 1,000,000 at rest", cold, "in equilibrium", warm, 2)
