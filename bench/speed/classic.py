"""The classic law and the index, natively and in WebAssembly, beside a plain JavaScript version."""

import json
import os
from functools import cache, partial
from operator import itemgetter
from pathlib import Path

from rows import faster, megabytes, skipped, within
from sets import SHEET, SIDE, Set
from timing import (
    BUILD,
    HERE,
    ROOT,
    SLOW_ROUNDS,
    calls_in_c,
    command,
    in_c,
    output,
    seconds,
    side_by_side,
)

import halowell

BASELINE = Path(os.environ.get("HALOWELL_BASELINE", ROOT.parent / "shared/baseline/plain.js")).resolve()

# In one process plain.js reports the best of so many timings, so Halowell does too.
STEP_TIMINGS, INDEX_TIMINGS = 3, 2

# One timing of Halowell's step is the mean of so many, since only some steps sort the particles.
STEPS = 50

# For each level of the game, how many of its frames should fit in one step of plain.js.
FRAME_TARGETS = {25: 12, 202: 6}


def _plain():
    return json.loads(output("node", BASELINE, SHEET.file(".csv"), SIDE, 1, STEP_TIMINGS))


def _native(threads):
    calls = ["index:1"] * INDEX_TIMINGS + [f"step:{STEPS}"] * STEP_TIMINGS
    times = [call["seconds"] for call in calls_in_c(SHEET.file(), *calls, threads=threads)]
    return {"index": min(times[:INDEX_TIMINGS]), "step": min(times[INDEX_TIMINGS:])}


def _in_node(*words):
    return json.loads(output("node", "--expose-gc", HERE / "web.mjs", *words))


def _webassembly():
    return _in_node("time", SHEET.file(".csv"), INDEX_TIMINGS, STEP_TIMINGS, STEPS)


def _frames(level):
    return json.loads(output("node", HERE / "frame.mjs", level))


@cache
def _beside_plain():
    """Two parts share these rounds, since plain.js is slow."""
    measures = {
        "plain": _plain,
        "native": partial(_native, 1),
        "two threads": partial(_native, 2),
        "web": _webassembly,
        "process": partial(command, "index", SHEET.file(), "--out=galaxies.csv"),
    } | {level: partial(_frames, level) for level in FRAME_TARGETS}
    return dict(zip(measures, side_by_side(*measures.values(), rounds=SLOW_ROUNDS), strict=True))


def _computing(*words):
    """A command's seconds on two threads, without reading and writing."""
    report = output(BUILD / "halowell", *words, "--block=2", "--threads=2", "--json")
    return json.loads(report)["seconds"]["compute"]


def _pile():
    """One frame with sub-steps. A tenth of the sites and wells pull, and `forces` sums every pair once."""
    piled, even = (Set(shape, wells=100_000) for shape in ("galaxy", "uniform"))
    one_frame = (f"--dt={1 / 60}", "--steps=1", "--out=frame", "--overwrite")
    step, spread, pairs = side_by_side(
        partial(_computing, "run", "--from", piled.file(), *one_frame),
        partial(_computing, "run", "--from", even.file(), *one_frame),
        partial(_computing, "forces", piled.file(), "--out=forces.csv"),
        rounds=1,
    )
    within(f"`run` for 1/60 s on two threads, {piled}", step, "an even spread", spread)
    within("The same, in up to 256 sub-steps", step, "one sum over its pairs", pairs)


def classic():
    if not BASELINE.exists():
        return skipped("The classic law beside plain.js", "HALOWELL_BASELINE")
    plain, native, two, web, process = itemgetter("plain", "native", "two threads", "web", "process")(
        _beside_plain()
    )
    for key, work, (native_target, web_target, two_target) in (
        ("step", "Classic step", (20, 12, 40)),
        ("index", "Index", (150, 50, 300)),
    ):
        faster(f"{work}, {SHEET}", native[key], "plain.js", plain[key], native_target)
        faster("The same in WebAssembly", web[key], "plain.js", plain[key], web_target)
        faster("The same in C on two threads", two[key], "plain.js", plain[key], two_target)
    faster("`index`, the whole process", process, "plain.js, without its reading", plain["index"])
    _pile()


def frame():
    if not BASELINE.exists():
        return skipped("A game's frame beside plain.js", "HALOWELL_BASELINE")
    plain = _beside_plain()["plain"]
    for level, target in FRAME_TARGETS.items():
        times = _beside_plain()[level]
        faster(
            f"A game's frame in WebAssembly, level {level}",
            times["frame"],
            "plain.js's step",
            plain["step"],
            target,
        )
        within("Its 99th percentile", times["percentile99"], "the mean", times["frame"])
        for work, part in (("Its step", "step"), ("Its sixth of an index", "index"), ("Its scene", "scene")):
            within(work, times[part], "the frame", times["frame"])


def page():
    source = halowell.load(SHEET.file(), progress=False)
    positions, velocities = source.positions("star"), source.velocities("star")
    web, adding, scene = side_by_side(
        _webassembly,
        partial(seconds, lambda: halowell.World(field=SIDE, threads=1).add(positions, velocities=velocities)),
        partial(in_c, SHEET.file(), "step:1", "index:1", "scene:1", "scene:5"),
        rounds=SLOW_ROUNDS,
    )
    within(f"Adding arrays in WebAssembly, {SHEET}", web["add"], "Python", adding)
    within(f"Scene in WebAssembly, {SHEET}", web["scene"], "C", scene)
    (memory,) = side_by_side(partial(_in_node, "memory"), rounds=1)
    within(
        "WebAssembly's memory after 11 lives", memory["last"], "after one", memory["first"], 1.1, megabytes
    )
