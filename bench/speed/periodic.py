"""The exact law on a simulation's snapshot, beside GROMACS. Both are unsoftened, and on one core."""

import json
import os
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import gromacs
import numpy as np
import reference
from gromacs import Settings
from rows import digits, duration, faster, skipped, within
from sets import SEED, hernquist, in_single_precision, kept
from timing import BUILD, HERE, ROOT, SLOW_ROUNDS, command, output, seconds, side_by_side

import halowell

DATA = Path(os.environ.get("HALOWELL_TEST_DATA", ROOT.parent / "shared/data")).resolve() / "gadget4_box"
SIDE = 100
HALO_SCALE, HALO_CUT = 0.3, 10
DT = 1e-6

ACCURACIES = (0.01, 0.003, 0.002, 0.001, 0.0003, 0.0001)
GROMACS_SETTINGS = {
    "web": [
        Settings(128, 2.5, 1e-3),
        Settings(128, 3.3, 1e-3),
        Settings(128, 4, 3e-4),
        Settings(160, 3.3, 2e-4),
        Settings(200, 4, 3e-5),
    ],
    "halo": [Settings(128, 2.5, 1e-3), Settings(256, 1.4, 1e-3), Settings(256, 2, 1e-4)],
}

# Steps in one timing, for both codes.
STEPS = {"web": 5, "halo": 1}


def positions_of(name):
    """The snapshot's web, or the same with a quarter of its particles moved into one halo."""
    positions = halowell.load(DATA / "z0.hdf5", progress=False).positions().astype(float)
    if name == "halo":
        positions[::4] = SIDE / 2 + HALO_SCALE * hernquist(
            np.random.default_rng(SEED), len(positions) // 4, HALO_CUT
        )
    return in_single_precision(positions) % SIDE


def _halowell(positions, accuracy, steps):
    """The accelerations, and a function that times a step."""
    with patch.dict(os.environ, HALOWELL_SIMD=gromacs.INSTRUCTION_SETS[gromacs.instruction_set()]):
        world = halowell.World(box=SIDE, accuracy=accuracy, max_substeps=1, threads=1)
    world.add(positions, softening=0)

    def step_seconds():
        world.step(DT)
        return sum(seconds(world.step, DT) for _ in range(steps)) / steps

    return world.accelerations(), step_seconds


@cache
def _points(name):
    """Each code's time and error at each of its settings."""
    positions, steps = positions_of(name), STEPS[name]
    true = kept(f"ewald-{name}", lambda: reference.ewald_sum(positions, SIDE))
    entries = [("Halowell", f"accuracy {asked}", *_halowell(positions, asked, steps)) for asked in ACCURACIES]
    for settings in GROMACS_SETTINGS[name]:
        run = gromacs.Run(name, positions, SIDE, settings)
        entries.append(("GROMACS", str(settings), run.accelerations(), partial(run.step_seconds, steps)))
    times = side_by_side(*(entry[-1] for entry in entries), rounds=SLOW_ROUNDS)
    sample = reference.sample_of(len(positions))
    return [
        {"set": name, "code": code, "settings": settings, "seconds": time}
        | {"error": reference.rms_error(found[sample], true)}
        for (code, settings, found, _), time in zip(entries, times, strict=True)
    ]


def _quickest(name, code, bound):
    good = (point for point in _points(name) if point["code"] == code and point["error"] <= bound)
    return min(good, key=lambda point: point["seconds"])


def _can_run(work):
    if not (gromacs.GMX and DATA.is_dir()):
        return skipped(work, "HALOWELL_TEST_DATA")
    if gromacs.instruction_set() not in gromacs.INSTRUCTION_SETS:
        return skipped(work, f"a GROMACS for one of {', '.join(gromacs.INSTRUCTION_SETS)}")
    return True


def exact():
    if not _can_run("The exact law beside GROMACS"):
        return
    for name, words, bound, target in (
        ("web", "a cosmic web of 262,144", 0.001, 3),
        ("halo", "the same with a dense halo", 0.003, 15),
    ):
        ours, theirs = (_quickest(name, code, bound) for code in ("Halowell", "GROMACS"))
        faster(
            f"Exact step, {words}, error {digits(ours['error'], 2)}",
            ours["seconds"],
            f"GROMACS, error {digits(theirs['error'], 2)}",
            theirs["seconds"],
            target,
        )
    run = partial(command, "run", "--from", DATA / "ic.hdf5", "--out=box", "--overwrite")
    step = _quickest("web", "GROMACS", 0.001)["seconds"]
    within("ΛCDM `run` of 64³ from z = 63 to 0", *side_by_side(run, rounds=1), "one GROMACS step", step, 80)


def errors():
    """A table of its own, and its plot in the build folder."""
    if not _can_run("Time against error"):
        return
    points = _points("web") + _points("halo")
    print("\n| Set | Code | Settings | Step | Error |\n|---|---|---|---|---|")
    for point in points:
        cells = point["set"], point["code"], point["settings"], duration(point["seconds"])
        print("|", " | ".join(cells), f"| {point['error']:.6f} |")
    (BUILD / "time-against-error.svg").write_text(
        output("jq", "-rf", HERE / "plot.jq", input=json.dumps(points))
    )
