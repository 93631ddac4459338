"""The command line's commands, on files.

An option such as `--min-members 20` is `min_members=20`. Each returns what `--json` prints.
"""

import os
from collections.abc import Iterable
from glob import glob
from typing import Unpack

from . import options as _options
from ._binding.jobs import Summary, run_job
from .errors import BadUsage
from .options import Path
from .progress import Progress

__all__ = ["convert", "forces", "halos", "index", "info", "power", "render", "run", "subhalos", "trees"]


def run(
    out: Path, start: Path | None = None, *, progress: Progress = None, **options: Unpack[_options.Run]
) -> Summary:
    """Runs a new universe or volume into a folder, or goes on from the file `start`, which is `--from`."""
    return run_job("run", None, {"out": out, "from": start, **options}, progress)[0]


def index(
    file: Path, out: Path | None = None, *, progress: Progress = None, **options: Unpack[_options.Index]
) -> Summary:
    """Finds whose stars are whose."""
    return run_job("index", file, {"out": out, **options}, progress)[0]


def halos(
    file: Path, out: Path | None = None, *, progress: Progress = None, **options: Unpack[_options.Halos]
) -> Summary:
    """Finds friends-of-friends halos, and their masses such as M200c."""
    return run_job("halos", file, {"out": out, **options}, progress)[0]


def subhalos(
    file: Path, out: Path | None = None, *, progress: Progress = None, **options: Unpack[_options.Subhalos]
) -> Summary:
    """Finds bound subhalos and their galaxies."""
    return run_job("subhalos", file, {"out": out, **options}, progress)[0]


def trees(
    snapshots: Path | Iterable[Path],
    out: Path,
    *,
    progress: Progress = None,
    **options: Unpack[_options.Trees],
) -> Summary:
    """Follows subhalos through snapshots, into a folder. One path alone is a pattern: "snap_*.hdf5"."""
    if isinstance(snapshots, str | os.PathLike):
        pattern = os.fspath(snapshots)
        snapshots = [pattern] if os.path.exists(pattern) else sorted(glob(pattern))
        if not snapshots:
            raise BadUsage(f"no file matches {pattern!r}")
    return run_job("trees", list(snapshots), {"out": out, **options}, progress)[0]


def power(file: Path, out: Path, *, progress: Progress = None, **options: Unpack[_options.Power]) -> Summary:
    """Measures the matter power spectrum."""
    return run_job("power", file, {"out": out, **options}, progress)[0]


def forces(
    file: Path, out: Path | None = None, *, progress: Progress = None, **options: Unpack[_options.Forces]
) -> Summary:
    """Writes each particle's acceleration."""
    return run_job("forces", file, {"out": out, **options}, progress)[0]


def render(
    file: Path, out: Path, *, progress: Progress = None, **options: Unpack[_options.Render]
) -> Summary:
    """Draws a PNG picture."""
    return run_job("render", file, {"out": out, **options}, progress)[0]


def convert(
    file: Path, out: Path, *, progress: Progress = None, **options: Unpack[_options.Convert]
) -> Summary:
    """Writes a file as a table, a snapshot or a saved world. `thin=N` keeps only N particles."""
    return run_job("convert", file, {"out": out, **options}, progress)[0]


def info(file: Path, *, progress: Progress = None, **options: Unpack[_options.Reading]) -> Summary:
    """Says what a file holds."""
    return run_job("info", file, options, progress)[0]
