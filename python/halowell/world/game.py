"""Playing in a world. docs/games.md is the manual."""

from collections.abc import Callable
from typing import TypedDict, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from .._binding import arrays
from .._binding.arrays import KINDS, Floats, Ids, Kinds, Table, pointer
from .._binding.calls import assign, call, choice, names_of, result, struct
from .._native import lib
from ..errors import BadInput, BadUsage
from .scene import Stage

_EVENTS = names_of(lib.hw_event_name)


class Rules(TypedDict, total=False):
    """A rate of 1 gives the rule as a universe has it, and 0 turns it off."""

    star_formation: float
    birth: float
    feeding: float
    sinking: float
    merging: float
    collapse: float
    tick_seconds: float
    seed: int


def _bits(kinds: Kinds | None) -> int:
    return (1 << len(KINDS)) - 1 if kinds is None else arrays.kind_bits(kinds)


class Game(Stage):
    """Velocities here are in cells a second, in a universe too. One vector serves for all the ids."""

    def __contains__(self, id: int) -> bool:
        (wanted,) = arrays.ids_of(id)
        with self._open() as world:
            return bool(lib.hw_world_contains(world, int(wanted)))

    @property
    def velocity_scale(self) -> float:
        """The cells a second that a velocity of 1 in `add`, `change` or `velocities` is worth."""
        with self._open() as world:
            return float(lib.hw_world_velocity_scale(world))

    def get_velocities(self, ids: ArrayLike) -> Floats:
        listed = arrays.ids_of(ids)
        found = np.empty((len(listed), self.dimensions))
        with self._open() as world:
            call(lib.hw_world_get_velocities, world, pointer(listed), len(listed), pointer(found))
        return found

    def set_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """A kinematic particle keeps the velocity, and gives up its target."""
        self._push(lib.hw_world_set_velocities, ids, "velocities", velocities)

    def add_velocities(self, ids: ArrayLike, changes: ArrayLike) -> None:
        """Whatever the mass. Pinned and kinematic particles do not yield."""
        self._push(lib.hw_world_add_velocities, ids, "changes", changes)

    def apply_impulses(self, ids: ArrayLike, impulses: ArrayLike) -> None:
        """In mass times cells a second. Pinned and kinematic particles do not yield."""
        self._push(lib.hw_world_apply_impulses, ids, "impulses", impulses)

    def steer(self, ids: ArrayLike, targets: ArrayLike, seconds: float = 0) -> None:
        """Makes particles kinematic, and sends them straight to their targets, where they stop.

        They arrive in `seconds`, or by the end of the next step. Change `kinematic` to False to let one go.
        """
        listed = arrays.ids_of(ids)
        records = np.zeros(len(listed), arrays.dtype_of("hw_target"))
        records["id"], records["seconds"] = listed, arrays.floats("seconds", seconds)
        records["position"][:, : self.dimensions] = self._vectors("targets", targets, len(listed))
        with self._open() as world:
            call(lib.hw_world_steer, world, pointer(records), len(records))

    def carry(self, carrier: int, passengers: ArrayLike) -> None:
        """Makes the carrier kinematic. Until it is let go, its passengers share its changes of velocity."""
        (own,), listed = arrays.ids_of(carrier), arrays.ids_of(passengers)
        with self._open() as world:
            call(lib.hw_world_carry, world, int(own), pointer(listed), len(listed))

    def displace(self, ids: ArrayLike, offset: ArrayLike) -> None:
        """Moves particles by one offset at once, and leaves their velocities as they are."""
        listed, by = arrays.ids_of(ids), arrays.point_of(offset, self.dimensions)
        with self._open() as world:
            call(lib.hw_world_displace, world, pointer(listed), len(listed), pointer(by))

    def paint(
        self,
        start: ArrayLike,
        end: ArrayLike | None = None,
        *,
        radius: float | None = None,
        count: int | None = None,
        kind: str | None = None,
        mass: float | None = None,
        orbit_within: float | None = None,
    ) -> int:
        """Scatters new particles along a stroke on a sheet, and returns the first of their ids.

        One with a site or well within `orbit_within` cells circles the one that pulls it hardest.
        """
        ends = {"from": start, "to": start if end is None else end}
        brush = struct(
            "hw_brush",
            lib.hw_brush_defaults(),
            radius=radius,
            count=count,
            kind=None if kind is None else choice("kind", kind, KINDS),
            mass=mass,
            orbit_within=orbit_within,
            **{name: arrays.point_of(point, self.dimensions)[0].tolist() for name, point in ends.items()},
        )
        with self._open() as world:
            return int(result("uint64_t", lib.hw_world_paint, world, brush))

    def within(self, centre: ArrayLike, radius: float, kinds: Kinds | None = None) -> Ids:
        """The ids of the particles that are at most `radius` from the centre, in rising order."""
        return self._find(lib.hw_world_within, centre, radius, _bits(kinds))

    def within_rectangle(self, low: ArrayLike, high: ArrayLike, kinds: Kinds | None = None) -> Ids:
        """The same between two corners, which may lie past the world's sides."""
        corner = arrays.point_of(high, self.dimensions)
        return self._find(lib.hw_world_within_rectangle, low, pointer(corner), _bits(kinds))

    def nearest(self, point: ArrayLike, kinds: Kinds | None = None, count: int = 1) -> Table:
        """The `id` and `distance` of at most `count` particles, the nearest first."""
        if count < 0:
            raise BadInput(f"count is {count}; it must be 0 or more")
        place = arrays.point_of(point, self.dimensions)
        with self._open() as world:
            found = np.empty(min(count, len(self)), arrays.dtype_of("hw_neighbour"))
            given = (pointer(place), _bits(kinds), len(found), pointer(found))
            return found[: result("size_t", lib.hw_world_nearest, world, *given)]

    def path(
        self,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        *,
        id: int | None = None,
        kind: str | None = None,
        seconds: float = 2,
        interval: float | None = None,
    ) -> Floats:
        """Where a thrown body would be after each interval if all else stood still. The points do not wrap.

        It is a new body at `position`, or else the particle `id`, whose own pull is left out.
        """
        if (id is None) == (position is None) or (id is not None and kind is not None):
            raise BadUsage("give either a position, with a kind if you like, or id=")
        if id is not None and velocity is None:
            velocity = self.get_velocities(id)
        given = {"position": position, "velocity": velocity}
        definition = struct(
            "hw_path_def",
            lib.hw_path_defaults(),
            kind=None if kind is None else choice("kind", kind, KINDS),
            interval=interval,
            from_particle=id is not None,
            id=None if id is None else int(arrays.ids_of(id)[0]),
            **{
                name: arrays.point_of(value, self.dimensions)[0].tolist()
                for name, value in given.items()
                if value is not None
            },
        )
        if not 0 <= seconds < np.inf:
            raise BadInput(f"seconds is {seconds}; it must be 0 or more")
        # C refuses any other interval.
        points = np.empty(
            (round(seconds / definition.interval) if definition.interval > 0 else 0, self.dimensions)
        )
        with self._open() as world:
            call(lib.hw_world_path, world, definition, len(points), pointer(points))
        return points

    @property
    def rules(self) -> Rules:
        """A universe starts with every rate 1, and any other world with every rate 0."""
        with self._open() as world:
            rules = lib.hw_world_rules(world)
        return cast(Rules, {name: getattr(rules, name) for name in Rules.__annotations__})

    def set_rules(self, on: bool | None = None, /, **changes: Unpack[Rules]) -> None:
        """True starts from every rate 1, and False from 0. Otherwise what is not given stays as it is."""
        for name in changes:
            choice("a rule", name, tuple(Rules.__annotations__))
        with self._open() as world:
            start = lib.hw_world_rules(world) if on is None else lib.hw_rules_defaults() if on else None
            rules = struct("hw_rules_def", start)
            assign(rules, changes)
            call(lib.hw_world_set_rules, world, rules)

    def events(self) -> Table:
        """What the rules have done so far, in order. docs/life.md says what each event's columns hold."""
        with self._open() as world:
            found = lib.hw_universe_events(world)
            columns = arrays.columns_of(arrays.copy_out(found.rows, found.count), 2)
        return arrays.table_of(
            {"a": columns["a"], "event": arrays.named(columns.pop("kind"), _EVENTS), **columns}
        )

    def clear_events(self) -> None:
        """Empties that list, which in a long game would grow without end."""
        with self._open() as world:
            lib.hw_world_clear_events(world)

    def _vectors(self, name: str, values: ArrayLike, count: int) -> Floats:
        given = arrays.vectors(name, values, self.dimensions)
        return arrays.one_each(name, given.repeat(count, axis=0) if len(given) == 1 else given, count)

    def _push(self, function: Callable[..., int], ids: ArrayLike, name: str, values: ArrayLike) -> None:
        listed = arrays.ids_of(ids)
        vectors = self._vectors(name, values, len(listed))
        with self._open() as world:
            call(function, world, pointer(listed), len(listed), pointer(vectors))
