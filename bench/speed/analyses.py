"""The index, halos, power, pictures and files, beside Python's scientific libraries."""

from dataclasses import replace
from functools import partial

import numpy as np
import peers
from rows import faster, within
from sets import SHEET, VOLUME
from timing import SLOW_ROUNDS, command, in_c, seconds, side_by_side

import halowell


def index_row(given):
    ours, theirs = side_by_side(partial(in_c, given.file(), "index:1"), peers.nearest_well(given))
    faster(f"First index, {given}", ours, "cKDTree's nearest well", theirs, 20)


def _crowded_row(even):
    crowded = replace(even, shape="galaxy")
    ours, floor = side_by_side(*(partial(in_c, given.file(), "index:1") for given in (crowded, even)))
    within(f"First index, {crowded}", ours, "an even spread", floor, 4)


def index():
    for web in (SHEET, VOLUME):
        many = replace(web, wells=100_000)
        even = replace(many, shape="uniform")
        for given in (web, many, even):
            index_row(given)
        _crowded_row(even)


def measures():
    even, mesh = replace(VOLUME, shape="uniform"), 256
    ours, theirs = side_by_side(
        partial(command, "halos", even.file()), peers.friends(even), rounds=SLOW_ROUNDS
    )
    faster(f"`halos`, {even}", ours, "cKDTree's pairs, joined", theirs)
    power = partial(command, "power", VOLUME.file(), f"--mesh={mesh}", "--out=power.csv")
    ours, floor = side_by_side(power, peers.spectrum(VOLUME, mesh))
    within(f"`power`, {VOLUME}", ours, "NumPy's counts and one FFT", floor)
    render = partial(command, "render", VOLUME.file(), "--out=picture.png")
    ours, floor = side_by_side(render, peers.histogram(VOLUME, 1024))
    within(f"`render`, {VOLUME}", ours, "NumPy's histogram2d", floor)


def snapshot_rows(given):
    file = given.file()
    ours, floor = side_by_side(partial(in_c, file, "load:1"), peers.read_snapshot(file))
    within(f"Reading a snapshot, {given}", ours, "h5py", floor, 1.5)
    ours, floor = side_by_side(partial(in_c, file, "write:1", "write:1"), peers.write_snapshot(file))
    within("Writing it", ours, "h5py", floor, 1.5)


def files():
    table = SHEET.file(".csv")
    ours, theirs = side_by_side(partial(command, "info", table), peers.read_table(table))
    faster(f"Reading a table with `info`, {SHEET}", ours, "pandas", theirs, 1)
    convert = partial(command, "convert", SHEET.file(), "--out=ours.csv")
    ours, theirs = side_by_side(convert, peers.write_table(table), rounds=SLOW_ROUNDS)
    faster("Writing it with `convert`", ours, "pandas", theirs)
    snapshot_rows(VOLUME)


def python():
    for given in (SHEET, VOLUME):
        ours, floor = side_by_side(
            partial(seconds, halowell.index, *given.arrays(), threads=1, **given.space),
            partial(in_c, given.file(), "read:1", "index_arrays:3", "index_arrays:1"),
            rounds=15,
        )
        within(f"Index from arrays in Python, {given}", ours, "the same calls in C", floor, 1.2)
    source = halowell.load(SHEET.file(), progress=False)
    world = halowell.World(**SHEET.space, block=1, max_substeps=1, threads=1)
    world.add(
        source.positions(), source.masses(), velocities=source.velocities(), kind=source.particles()["kind"]
    )
    ours, floor = side_by_side(
        lambda: sum(seconds(world.step, 0.001) for _ in range(50)) / 50,
        partial(in_c, SHEET.file(), "step:5", "step:50"),
    )
    within(f"Classic step in Python, {SHEET}", ours, "C", floor)


def _sites(count):
    world = halowell.World(field=256, threads=1)
    return world, world.add(np.random.default_rng(1).uniform(0, 256, (count, 2)), kind="site")


def _nearest_sites(count):
    world, points = _sites(count)[0], np.random.default_rng(2).uniform(0, 256, (5000, 2))
    return seconds(lambda: [world.nearest(point) for point in points])


def _steering(order):
    world, ids = _sites(100_000)
    return seconds(world.steer, order(ids), [1, 1])


def calls():
    many, few = side_by_side(partial(_nearest_sites, 100_000), partial(_nearest_sites, 100))
    within("5,000 calls of `nearest` in Python, among 100,000 sites", many, "among 100", few, 2)
    shuffle = np.random.default_rng(3).permutation
    shuffled, rising = side_by_side(partial(_steering, shuffle), partial(_steering, np.sort))
    within("`steer` for 100,000 shuffled ids", shuffled, "rising ids", rising, 4)
