"""Prints the speed table, or the parts that are named. Run it on an idle machine."""

import contextlib
import os
import sys
import tempfile

from analyses import calls, files, index, measures, python
from classic import classic, frame, page
from growth import memory, scaling, shapes, small, span, threads
from isolated import isolated
from periodic import errors, exact
from rows import HEADER
from subhalos import subhalos

# The last prints a table of its own.
PARTS = {
    part.__name__: part
    for part in (
        isolated,
        exact,
        classic,
        frame,
        index,
        measures,
        subhalos,
        files,
        memory,
        python,
        calls,
        page,
        shapes,
        small,
        scaling,
        threads,
        span,
        errors,
    )
}

chosen = sys.argv[1:] or list(PARTS)
if not set(chosen) <= set(PARTS):
    sys.exit(f"The parts are {', '.join(PARTS)}. `life`, `cosmology` and `ranks` run alone.")
with (
    tempfile.TemporaryDirectory() as folder,
    contextlib.chdir(os.environ.get("HALOWELL_BENCH_FOLDER", folder)),
):
    if chosen != ["errors"]:
        print(HEADER)
    for name in sorted(chosen, key=lambda name: name == "errors"):
        PARTS[name]()
