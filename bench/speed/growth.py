"""How the cost changes with the input's shape and size, and with threads."""

import json
import shutil
import statistics
import subprocess
from dataclasses import replace
from functools import partial
from itertools import product

import h5py
import numpy as np
from analyses import index_row, snapshot_rows
from periodic import DATA
from rows import duration, megabytes, parallelism, share, skipped, within
from sets import SHEET, VOLUME
from subhalos import one_halo
from timing import (
    BUILD,
    ROUNDS,
    SLOW_ROUNDS,
    Best,
    command,
    command_with_memory,
    in_c,
    output,
    seconds,
    side_by_side,
)

OTHER_SHAPES = ("uniform", "clump", "giant")


def _large(given):
    return replace(given, stars=10_000_000)


def _others(given):
    return [replace(given, shape=shape) for shape in OTHER_SHAPES]


def shapes():
    for work, calls, base, others in (
        ("Classic step", ("step:5", "step:50"), SHEET, [*_others(SHEET), replace(SHEET, wells=100_000)]),
        ("Halos", ("halos:1",), SHEET, _others(SHEET)),
        ("Halos", ("halos:1",), VOLUME, _others(VOLUME)),
        ("Exact forces", ("forces:1",), VOLUME, _others(VOLUME)),
    ):
        web, *times = side_by_side(
            *(partial(in_c, given.file(), *calls) for given in (base, *others)), rounds=SLOW_ROUNDS
        )
        for given, time in zip(others, times, strict=True):
            within(f"{work}, {given}", time, "the web", web)
    for base in (SHEET, VOLUME):
        for given in (*_others(base), replace(base, wells=10), replace(base, wells=100_000)):
            index_row(given)


def _commands_on(given, suffix=".hdf5"):
    file = (given.file(suffix), given.option)
    stepping = ("--steps=3", "--dt=0.001", "--max-substeps=1", "--out=run", "--overwrite")
    return [
        ("info", *file),
        ("convert", *file, "--out=ours.hdf5"),
        ("index", *file, "--out=galaxies.csv"),
        ("halos", *file, "--out=halos.csv"),
        ("power", *file, "--out=power.csv"),
        ("forces", *file, "--out=accel.csv"),
        ("render", *file, "--out=picture.png"),
        ("run", "--from", *file, *stepping),
    ]


def small():
    version = partial(seconds, output, "/usr/bin/time", BUILD / "halowell", "--version")
    for base in (SHEET, VOLUME):
        given = replace(base, stars=1000, wells=10)
        for words in _commands_on(given, ".csv"):
            ours, floor = side_by_side(partial(command, *words), version, rounds=10)
            within(f"`{words[0]}`, {given}", ours, "`--version`", floor)


def scaling():
    for base in (SHEET, VOLUME):
        index_row(_large(base))
        for pair in zip(_commands_on(_large(base)), _commands_on(base), strict=True):
            whole, tenth = side_by_side(
                *(partial(command_with_memory, *words, threads=2) for words in pair), rounds=SLOW_ROUNDS
            )
            work = f"`{pair[0][0]}` on two threads, {_large(base)}"
            within(work, whole["seconds"], "a tenth", tenth["seconds"], 11 if pair[0][0] == "run" else 13)
            within("Its memory", whole["bytes"], "a tenth", tenth["bytes"], 11, megabytes)
    snapshot_rows(_large(VOLUME))


def memory():
    words = ("run", "--preset=lcdm", "--particles=128", "--box=200", "--out=run", "--overwrite")
    (run,) = side_by_side(partial(command_with_memory, *words, threads=2), rounds=1)
    work = f"Peak memory of a ΛCDM `run` of 128³ to z = 0 ({duration(run['seconds'])} on two threads)"
    within(work, run["bytes"], "150 bytes a particle", Best([150 * 128**3]), 1, megabytes)


def _share_of_two_processes(file, calls):
    """The median throughput of two threads over that of two one-thread processes at once."""

    def start(threads):
        return subprocess.Popen([BUILD / "measure", file, str(threads), *calls], stdout=subprocess.PIPE)

    def speed(process):
        return 1 / json.loads(process.communicate()[0])[-1]["seconds"]

    return statistics.median(speed(start(2)) / sum(map(speed, [start(1), start(1)])) for _ in range(ROUNDS))


def threads():
    sheet, volume = _large(SHEET), _large(VOLUME)
    for work, given, calls in (
        ("Classic step", sheet, ("step:2", "step:20")),
        ("Index", sheet, ("index:1", "index:3")),
        ("Index", volume, ("index:1", "index:3")),
        ("Scene", sheet, ("index:1", "scene:1", "scene:2")),
        ("Exact step", VOLUME, ("step:1", "step:2")),
        ("Halos", volume, ("halos:1", "halos:2")),
        ("Power", VOLUME, ("power:1", "power:3")),
        ("A universe's life", SHEET, ("life:1",)),
    ):
        part = _share_of_two_processes(given.file(), calls)
        share(f"{work} on two threads, {given}", "two processes", part, least=0.9)


def _cosmic_web_of_128():
    """Eight copies of the simulation's last snapshot, dated earlier so that they can be stepped."""
    name = "cosmic-128.hdf5"
    shutil.copyfile(DATA / "z0.hdf5", name)
    with h5py.File(name, "r+") as file:
        header, dark = file["Header"].attrs, file["PartType1"]
        side, positions, velocities = header["BoxSize"], dark["Coordinates"][:], dark["Velocities"][:]
        dark.clear()
        dark["Coordinates"] = np.vstack([positions + side * np.array(at) for at in product((0, 1), repeat=3)])
        dark["Velocities"] = np.tile(velocities, (8, 1))
        dark["ParticleIDs"] = 1 + np.arange(8 * len(positions))
        header.update(Time=0.9, Redshift=1 / 0.9 - 1, BoxSize=2 * side)
        file["Parameters"].attrs["BoxSize"] = 2 * side
        for count in ("NumPart_ThisFile", "NumPart_Total"):
            header[count] = 8 * header[count]
    return name


def _span_row(work, file, *calls):
    times = (partial(in_c, file, *calls, threads=threads) for threads in ("work", "span"))
    parallelism(work, *side_by_side(*times, rounds=SLOW_ROUNDS), 200)


def span():
    sheet, volume = (replace(base, stars=128**3) for base in (SHEET, VOLUME))
    _span_row(f"Classic step, {sheet}", sheet.file(), "step:2", "step:20")
    _span_row(f"Scene, {sheet}", sheet.file(), "index:1", "scene:1", "scene:1")
    for given in (sheet, volume):
        _span_row(f"Index, {given}", given.file(), "index:1", "index:1")
    _span_row(f"Exact step, {volume}", volume.file(), "step:1", "step:1")
    _span_row(f"Picture, {volume}", volume.file(), "index:1", "picture:1", "picture:1")
    halo = one_halo(128**3)
    for work, call in (("Halos", "halos:1"), ("Subhalos", "subhalos:1")):
        _span_row(f"{work}, one halo of 128³", halo, call, call)
    if not DATA.is_dir():
        return skipped("The critical path of a cosmic web", "HALOWELL_TEST_DATA")
    file = _cosmic_web_of_128()
    for work, call in (
        ("A late ΛCDM step", "step:1"),
        ("Halos", "halos:1"),
        ("Subhalos", "subhalos:1"),
        ("Tracking subhalos", "track:1"),
        ("Initial conditions", "initial_conditions:1"),
        ("Power spectrum", "power:1"),
        ("Surface density", "project:1"),
    ):
        _span_row(f"{work}, a cosmic web of 128³", file, call, call)
