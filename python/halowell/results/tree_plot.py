"""Drawing a merger tree. Each branch has a column, time runs upward, and a node's area shows its mass."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from .._binding.arrays import Rows, Table
from ..errors import BadInput
from .plots import label_of

_REDSHIFT_TICKS = np.array([0, 0.1, 0.2, 0.5, 1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50])
_SMALLEST_DIAMETER, _LARGEST_DIAMETER = 2.5, 15.0  # in points


@dataclass
class _Branch:
    """A chain of main progenitors, latest first, and the branches that merge into it."""

    rows: list[int]
    peak_mass: float = 0
    """Of it or any branch that joins it, so that none is drawn without its way to the root."""
    tributaries: "list[_Branch]" = field(default_factory=list)
    is_shown: bool = True


def _split_into_branches(nodes: Table, rows: Rows) -> list[_Branch]:
    """The main branch is first, and every other comes after the one that it joins."""
    branches = [_Branch([int(rows[-1])])]
    branch_of = {int(rows[-1]): branches[0]}
    for row in rows[-2::-1].tolist():
        descendant = int(nodes["descendant"][row])
        branch = branch_of[descendant]
        if nodes["main_progenitor"][descendant] != row:
            branches.append(_Branch([]))
            branch.tributaries.append(branches[-1])
            branch = branches[-1]
        branch.rows.append(row)
        branch_of[row] = branch
    for branch in reversed(branches):
        branch.peak_mass = max(
            [nodes["mass"][branch.rows].max(), *(one.peak_mass for one in branch.tributaries)]
        )
    return branches


def _left_to_right(branch: _Branch, side: int) -> list[_Branch]:
    """Earlier mergers lie nearer their branch, so that no lines cross. A side of 0 takes both in turn."""
    left: list[_Branch] = []
    right: list[_Branch] = []
    for tributary in reversed(branch.tributaries):
        if not tributary.is_shown:
            continue
        if side < 0 or (side == 0 and len(left) < len(right)):
            left = _left_to_right(tributary, -1) + left
        else:
            right += _left_to_right(tributary, 1)
    return [*left, branch, *right]


def _label_time(axes: Axes, nodes: Table) -> None:
    if "a" not in (nodes.dtype.names or ()):
        axes.set_ylabel("time")
        return
    axes.set(yscale="log", ylabel="redshift")
    low, high = axes.get_ylim()
    ticks = [z for z in _REDSHIFT_TICKS if low <= 1 / (1 + z) <= high]
    if len(ticks) < 2:
        ticks = sorted({nodes["redshift"].min(), nodes["redshift"].max()})
    axes.set_yticks([1 / (1 + z) for z in ticks], [f"{z:.3g}" for z in ticks])
    axes.yaxis.set_minor_locator(NullLocator())


def _draw_nodes(axes: Axes, nodes: Table, rows: Rows, places: tuple[Rows, Table], unit: str | None) -> None:
    masses = nodes["mass"][rows]
    scale = LogNorm(min(masses.min(), masses.max() / 10), masses.max())
    diameters = np.maximum(_LARGEST_DIAMETER * (masses / masses.max()) ** (1 / 3), _SMALLEST_DIAMETER)
    is_central = nodes["central"][rows] == rows
    handles = []
    for chosen, marker, name in ((is_central, "o", "central"), (~is_central, "D", "satellite")):
        dots = axes.scatter(
            places[0][chosen],
            places[1][chosen],
            diameters[chosen] ** 2 * (1 if marker == "o" else 0.7),
            masses[chosen],
            marker=marker,
            norm=scale,
            edgecolors="0.15" if marker == "o" else "tab:red",
            linewidths=0.3 if marker == "o" else 0.6,
            zorder=3,
        )
        edge = "0.15" if marker == "o" else "tab:red"
        handles.append(Line2D([], [], ls="", marker=marker, ms=5, mfc="0.8", mec=edge, label=name))
    axes.figure.colorbar(dots, ax=axes, label=label_of("bound mass", unit))
    axes.legend(handles=handles, loc="lower left", fontsize="small")


def merger_tree(axes: Axes | None, nodes: Table, rows: Rows, most: int, unit: str | None) -> Axes:
    """`rows` are the tree's, earliest first."""
    if most < 1:
        raise BadInput(f"branches is {most}; it must be from 1 up")
    axes = axes or pyplot.subplots(figsize=(9, 6), layout="constrained")[1]
    times = nodes["a" if "a" in (nodes.dtype.names or ()) else "time"]
    branches = _split_into_branches(nodes, rows)
    # The sort is stable, so a branch still comes after the one that it joins.
    for branch in sorted(branches, key=lambda branch: -branch.peak_mass)[most:]:
        branch.is_shown = False
    shown = _left_to_right(branches[0], 0)
    column_of = {row: column for column, branch in enumerate(shown) for row in branch.rows}
    for column, branch in enumerate(shown):
        path = (
            branch.rows if branch is branches[0] else [int(nodes["descendant"][branch.rows[0]]), *branch.rows]
        )
        # A merging branch rises to its descendant's moment, and then runs across to it.
        axes.plot(
            [column_of[path[0]], *[column] * len(path)], times[[path[0], *path]], color="0.55", linewidth=0.8
        )
    drawn = np.array(sorted(column_of, key=lambda row: times[row]), np.int32)
    _draw_nodes(axes, nodes, drawn, (np.array([column_of[row] for row in drawn]), times[drawn]), unit)
    _label_time(axes, nodes[drawn])
    title = f"Merger tree of track {nodes['track'][rows[-1]]}"
    if len(shown) < len(branches):
        title += f": the heaviest {len(shown)} of {len(branches)} branches"
    axes.set(title=title, xticks=[], xlim=(-1.5, len(shown) + 0.5))
    return axes
