"""What to draw. docs/scene.md has the rules."""

from dataclasses import dataclass
from typing import Any, get_args

from numpy.typing import ArrayLike

from .._binding import arrays
from .._binding.arrays import KINDS, Table, pointer
from .._binding.calls import choice, names_of, result, text
from .._native import ffi, lib
from ..errors import NotFound
from ..options import Coloring
from .halos import Structure

_ACTIVITIES = names_of(lib.hw_activity_name)


@dataclass(frozen=True, eq=False)
class Scene:
    sprites: Table
    """`position`, `spacing`, `color` and `role` for each particle. Role 0 is hidden."""
    marks: Table
    streams: Table


class Stage(Structure):
    _marks: Any = None

    def scene(self, color: Coloring = "density") -> Scene:
        """By the last index, and by where everything is now."""
        with self._open() as world:
            built = result("hw_scene", lib.hw_scene_build, world, choice("color", color, get_args(Coloring)))
            self._marks = marks = arrays.copy_out(built.marks, built.mark_count)
            words = {
                "kind": arrays.named(marks["kind"], KINDS),
                "activity": arrays.named(marks["activity"], _ACTIVITIES),
            }
            return Scene(
                arrays.copy_out(built.sprites, built.sprite_count),
                arrays.table_of({name: marks[name] for name in marks.dtype.names or ()} | words),
                arrays.copy_out(built.streams, built.stream_count),
            )

    def pick(self, point: ArrayLike, finger: float) -> int | None:
        """The id of the well that a tap at x and y means in the last scene. It may be `finger` off."""
        place = arrays.point_of(point, 2)
        with self._open() as world:
            mark = lib.hw_scene_pick(world, pointer(place), finger)
            return int(mark.id) if mark else None

    def banner(self, pick: int | None = None) -> str:
        """What to say of a well of the last scene, or when nothing is picked."""
        mark = () if pick is None or self._marks is None else self._marks[self._marks["id"] == pick]
        if pick is not None and not len(mark):
            raise NotFound(f"the last scene has no well with id {pick}")
        with self._open() as world:
            banner = lib.hw_scene_banner(world, ffi.NULL if isinstance(mark, tuple) else pointer(mark))
        return text(banner.words.text)
