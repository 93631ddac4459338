"""Merger trees, as one table of every subhalo at every moment."""

from dataclasses import dataclass, field
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from .._binding import arrays
from .._binding.arrays import Table
from .._binding.calls import text
from .._native import ffi, lib
from ..errors import NotFound

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINKS = ("descendant", "main_progenitor", "next_progenitor", "central", "next_in_halo")
_FIRST_COLUMNS = ("track", "moment", "mass", "members")
_QUANTITIES = {
    "length": ("x", "y", "z", "rmax", "half_mass_radius"),
    "mass": ("mass", "halo_mass", "m200c"),
    "velocity": ("vx", "vy", "vz", "vmax", "velocity_dispersion"),
    "angular_momentum": ("jx", "jy", "jz"),
}


@dataclass(frozen=True, eq=False)
class Trees:
    """Merger trees. A subhalo is named by its track id, which is the column `track` of subhalos.csv."""

    nodes: Table = field(repr=False)
    """Each subhalo at each moment. A link, such as `descendant`, is a row of this table, or -1."""
    moments: Table = field(repr=False)
    """Their `a` and `redshift`, or without expansion their `time`, and their count of `subhalos`."""
    units: dict[str, str] = field(repr=False)
    """Of the nodes' columns, for `astropy.table.Table(trees.nodes, units=trees.units)`."""
    unit_names: dict[str, str | None] = field(repr=False)
    count: int
    tracks: int

    def main_branch(self, track: int | None = None) -> Table:
        """A subhalo and its main progenitors, earliest first. By default it is the heaviest at the end."""
        rows = [self._last_row(track)]
        progenitors = self.nodes["main_progenitor"]
        while progenitors[rows[-1]] >= 0:
            rows.append(int(progenitors[rows[-1]]))
        return self.nodes[rows[::-1]]

    def progenitors(self, track: int | None = None) -> Table:
        """A subhalo at its last moment and every node that leads to it, earliest first."""
        return self.nodes[self._rows_leading_to(track)]

    def plot(self, track: int | None = None, axes: "Axes | None" = None, *, branches: int = 40) -> "Axes":
        """Draws a subhalo's merger tree, with at most that many branches: those of the greatest peak mass."""
        from .tree_plot import merger_tree

        return merger_tree(axes, self.nodes, self._rows_leading_to(track), branches, self.unit_names["mass"])

    def _last_row(self, track: int | None) -> int:
        nodes = self.nodes
        if track is None:
            if len(nodes) == 0:
                raise NotFound("these trees are empty: no moment had a subhalo")
            rows = np.flatnonzero(nodes["moment"] == nodes["moment"].max())
            return int(rows[nodes["mass"][rows].argmax()])
        rows = np.flatnonzero(nodes["track"] == index(track))
        if len(rows) == 0:
            raise NotFound(f"no subhalo has the track id {track}")
        return int(rows[nodes["moment"][rows].argmax()])

    def _rows_leading_to(self, track: int | None) -> arrays.Rows:
        last = self._last_row(track)
        tree = np.flatnonzero(self.nodes["tree"] == self.nodes["tree"][last])
        descendants = self.nodes["descendant"][tree]
        generations = [np.array([last])]
        while len(generations[-1]):
            generations.append(tree[np.isin(descendants, generations[-1])])
        return np.concatenate(generations[::-1]).astype(np.int32)


def _moments_of(info: Any) -> Table:
    moments = arrays.copy_out(info.moments, info.moment_count)
    clock = (
        {"a": moments["a"], "redshift": 1 / moments["a"] - 1} if info.expanding else {"time": moments["time"]}
    )
    return arrays.table_of(clock | {"subhalos": moments["subhalos"]})


def copy_trees(info: Any, trees: Any) -> Trees:
    """From an hw_tracker_info and its hw_merger_trees, whose links count from the start of each tree."""
    moments, table = _moments_of(info), arrays.copy_out(trees.trees, trees.tree_count)
    columns = arrays.columns_of(arrays.copy_out(trees.nodes, trees.node_count), 3)
    tree = np.repeat(np.arange(len(table), dtype=np.int32), table["count"].astype(np.intp))
    first = table["first"].astype(np.int32)[tree]
    links = {name: np.where(columns[name] < 0, -1, columns[name] + first) for name in _LINKS}
    clock = {name: moments[name][columns["moment"]] for name in (moments.dtype.names or ())[:-1]}
    leading = {name: columns[name] for name in _FIRST_COLUMNS}
    others = {name: column for name, column in columns.items() if name not in links}
    units = lib.hw_trees_units(ffi.new("hw_tracker_info *", info))
    return Trees(
        arrays.table_of(clock | leading | others | {"tree": tree} | links),
        moments,
        {
            name: unit
            for quantity, names in _QUANTITIES.items()
            for name in names
            if (unit := text(getattr(units, quantity).text))
        },
        {name: text(unit) or None for name, unit in zip(_QUANTITIES, units.names, strict=False)},
        len(table),
        int(info.tracks),
    )
