"""Following subhalos from one world to the next, and reading their merger trees."""

import os
import threading
from collections.abc import Callable
from typing import Any, Self, Unpack

from ._binding.arrays import Kinds
from ._binding.calls import call, result, saved_bytes
from ._native import ffi, lib
from .errors import BadUsage
from .options import Path, Searching
from .results import Subhalos, Trees
from .results.trees import copy_trees
from .world import World
from .world.halos import define_subhalos


def _encode(path: Path) -> bytes:
    if b"\0" in (encoded := os.fsencode(path)):
        raise BadUsage("the path holds a null character")
    return encoded


def read_trees(path: Path) -> Trees:
    """From a trees.hdf5, or from the folder of results that holds it."""
    file = os.path.join(path, "trees.hdf5") if os.path.isdir(path) else path
    stored = ffi.gc(result("hw_stored_trees *", lib.hw_trees_read, _encode(file)), lib.hw_trees_destroy)
    return copy_trees(stored.info, stored.trees)


class Tracker:
    """Follows subhalos by their particles' ids, through worlds that it is shown in order of time.

    It takes the options of `World.subhalos`, which hold for every moment.
    """

    def __init__(self, bodies: Kinds | None = None, **options: Unpack[Searching]) -> None:
        self._create(lib.hw_tracker_create, define_subhalos(bodies, options))

    def _create(self, create: Callable[..., int], *arguments: object) -> None:
        self._pointer = ffi.gc(result("hw_tracker *", create, *arguments), lib.hw_tracker_destroy)
        self._lock = threading.Lock()

    def update(self, world: World) -> Subhalos:
        """Records the world as the next moment. The catalogue has the columns `track` and `peak_mass`."""
        return self._show(lib.hw_tracker_update, world)

    def preview(self, world: World) -> Subhalos:
        """The same, but nothing is recorded. A subhalo that no moment has had yet has the track -1."""
        return self._show(lib.hw_tracker_preview, world)

    def _show(self, function: Any, world: World) -> Subhalos:
        if not isinstance(world, World):
            raise BadUsage(f"a tracker takes a World, not {type(world).__name__}; halowell.load reads a file")
        with self._lock, world._open() as pointer:
            found = ffi.new("hw_subhalos *")
            call(function, self._pointer, pointer, found)
            volume = getattr(found, "def").halos.volume
            counted = world._mass_function(of_subhalos=True, subhalos=found, volume=volume)
            return world._subhalos_from(found[0], counted, tracked=True)

    def __len__(self) -> int:
        """The count of moments."""
        with self._lock:
            return int(lib.hw_tracker_describe(self._pointer).moment_count)

    def __repr__(self) -> str:
        return f"<Tracker of {len(self)} moments>"

    def trees(self) -> Trees:
        """The history so far, in the worlds' own units."""
        with self._lock:
            trees = result("hw_merger_trees", lib.hw_tracker_trees, self._pointer)
            return copy_trees(lib.hw_tracker_describe(self._pointer), trees)

    def write(self, path: Path) -> None:
        """Writes that as an .hdf5 file in GADGET-4's layout."""
        with self._lock:
            call(lib.hw_trees_write, self._pointer, _encode(path))

    def save(self) -> bytes:
        """Bytes that `restore` makes the same tracker from. Pickling and copying use them too."""
        with self._lock:
            return saved_bytes(lib.hw_tracker_save, self._pointer)

    @classmethod
    def restore(cls, saved: bytes) -> Self:
        tracker = cls.__new__(cls)
        view = ffi.from_buffer(saved)
        tracker._create(lib.hw_tracker_restore, view, len(view))
        return tracker

    def __reduce__(self) -> tuple[object, ...]:
        return self.restore, (self.save(),)
