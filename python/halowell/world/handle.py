"""Owning a C world: making, describing, saving and sharing it between threads."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._binding.arrays import KINDS, floats
from .._binding.calls import assign, call, choice, names_of, result, saved_bytes, struct, text
from .._native import ffi, lib
from ..errors import BadInput, BadUsage
from ..options import Motion, SpaceAndMotion

LAWS = names_of(lib.hw_law_name, lib.HW_CLASSIC_LAW)

# C takes a 0 in one of these as asking for the default.
_DEFAULT_AT_ZERO = [
    "reach",
    "cell",
    "link",
    "link_length",
    "min_members",
    "mesh",
    "accuracy",
    "block",
    "max_substeps",
    "sigma8",
]


def check_names(options: Mapping[str, object], *allowed: str) -> None:
    for name in options:
        choice("an option", name, allowed)
    refuse_zeros(options)


def refuse_zeros(options: Mapping[str, object]) -> None:
    for name in _DEFAULT_AT_ZERO:
        if options.get(name) == 0:
            raise BadUsage(f"{name} is 0; it must be positive, or left out")


def set_motion(definition: Any, options: Mapping[str, Any]) -> None:
    law = options.get("law")
    assign(
        definition,
        {name: options.get(name) for name in (*Motion.__annotations__, "threads")}
        | {"law": None if law is None else lib.HW_CLASSIC_LAW + choice("law", law, LAWS)},
    )


def _define_space(options: Mapping[str, Any], dimensions: int | None) -> Any:
    box, field = options.get("box"), options.get("field")
    if (box is not None) + (field is not None) + bool(options.get("open")) != 1:
        raise BadUsage("give either box=, in physical units, or field=, in cells, or open=True for no box")
    if options.get("open"):
        if dimensions not in (None, 2, 3):
            raise BadInput(f"dimensions is {dimensions}; it must be 2 or 3")
        return ffi.new("hw_world_def *", lib.hw_open_defaults(dimensions or 3))
    sides = floats("the sides", field if box is None else box)  # type: ignore[arg-type]
    if sides.ndim == 0:
        sides = np.full(dimensions or (2 if box is None else 3), sides)
    if sides.shape not in ((2,), (3,)) or not sides.all():
        raise BadInput(f"the sides are {sides.tolist()}; give 1, 2 or 3 positive numbers")
    if dimensions not in (None, len(sides)):
        raise BadInput(f"there are {len(sides)} sides, for {dimensions} dimensions")
    return struct("hw_world_def", size=sides.tolist(), physical=box is not None)


def define_world(options: Mapping[str, Any], dimensions: int | None) -> Any:
    check_names(options, *SpaceAndMotion.__annotations__)
    definition, units = _define_space(options, dimensions), options.get("units")
    set_motion(definition, options)
    if units is not None:
        if not definition.physical:
            raise BadUsage("units= needs box= or open=True: a field is in cells and drawn mass")
        call(
            lib.hw_units_parse,
            (units if isinstance(units, str) else ",".join(units)).encode(),
            ffi.addressof(definition, "units"),
        )
    return definition


_HANDLES: "weakref.WeakSet[Handle]" = weakref.WeakSet()


def _abandon_busy_worlds() -> None:
    """A fork copies no other thread, so a world that one was using stays half changed in the child."""
    for handle in _HANDLES:
        if handle._lock.acquire(blocking=False):
            handle._lock.release()
        elif handle._pointer is not None:
            ffi.gc(handle._pointer, None)
            handle._pointer, handle._lock = None, threading.RLock()


os.register_at_fork(after_in_child=_abandon_busy_worlds)


class Handle:
    _pointer: Any
    _dimensions: int

    # Hidden from type checkers, which would otherwise accept any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            """A caller's own subclass may have attributes of its own, unless they look like settings."""
            kind = type(self)
            if name in SpaceAndMotion.__annotations__:
                raise AttributeError(f"{name} cannot be set; give {name}= when making the {kind.__name__}")
            if not name.startswith("_") and kind.__module__.partition(".")[0] == "halowell":
                raise AttributeError(f"a {kind.__name__} has no attribute {name!r} that can be set")
            super().__setattr__(name, value)

    def _create(self, create: Callable[..., int], *arguments: object) -> None:
        self._adopt(ffi.gc(result("hw_world *", create, *arguments), lib.hw_world_destroy))

    def _adopt(self, pointer: Any) -> Self:
        self._pointer = pointer
        self._dimensions = int(lib.hw_world_describe(pointer).dimensions)
        self._lock = threading.RLock()
        _HANDLES.add(self)
        return self

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """C takes one call at a time on a world, and what it returns lasts only until the next."""
        with self._lock:
            if self._pointer is None:
                raise BadUsage(
                    "another thread was using this world when the process forked, so it is unusable here; "
                    "fork while it is idle, or send the child a saved copy"
                )
            yield self._pointer

    def _check_law(self, options: Mapping[str, object]) -> None:
        """Refuses a setting that only the other law would use."""
        law = getattr(self._describe(), "def").law
        unused = "accuracy" if law == lib.HW_CLASSIC_LAW else "block"
        if options.get(unused) is not None:
            raise BadUsage(f"{unused} does not apply under the {text(lib.hw_law_name(law))} law; see law=")

    def _describe(self) -> Any:
        with self._open() as world:
            return lib.hw_world_describe(world)

    def save(self) -> bytes:
        """Bytes that `restore` makes the same world from, bit for bit. Pickling and copying use them too."""
        with self._open() as world:
            return saved_bytes(lib.hw_world_save, world)

    @classmethod
    def restore(cls, saved: bytes, threads: int = 0) -> Self:
        """Its index is empty until it is refreshed."""
        world = cls.__new__(cls)
        view = ffi.from_buffer(saved)
        world._create(lib.hw_world_restore, view, len(view), threads)
        return world

    def __reduce__(self) -> tuple[object, ...]:
        return (
            self.restore,
            (self.save(),),
            {name: value for name, value in vars(self).items() if name not in ("_pointer", "_lock")},
        )

    def __len__(self) -> int:
        return int(self._describe().count)

    def __repr__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items() if count) or "empty"
        size = "open space" if self.is_open else " x ".join(f"{side:g}" for side in self.size)
        return f"<{type(self).__name__} of {size} at a = {self.a:g}: {counts}>"

    @property
    def dimensions(self) -> int:
        return self._dimensions

    @property
    def is_open(self) -> bool:
        """Whether it has no box."""
        return bool(getattr(self._describe(), "def").open)

    @property
    def size(self) -> tuple[float, ...]:
        """The sides, which are infinite in an open world."""
        info = self._describe()
        if self.is_open:
            return (np.inf,) * int(info.dimensions)
        return tuple(getattr(info, "def").size[0 : info.dimensions])

    @property
    def counts(self) -> dict[str, int]:
        info = self._describe()
        return dict(zip(KINDS, info.counts, strict=True))

    @property
    def a(self) -> float:
        """The scale factor; 1 where space does not expand."""
        return float(self._describe().a)

    @property
    def time(self) -> float:
        """The sum of every dt; 0 where space expands."""
        return float(self._describe().time)

    @property
    def steps(self) -> int:
        return int(self._describe().steps)

    @property
    def softening(self) -> float:
        """Under the exact law, the greatest of any particle, whether it is their own or the default."""
        return float(self._describe().softening)

    def unit(self, length: int = 0, mass: int = 0, velocity: int = 0) -> str:
        """The product of the world's units to these powers, as astropy reads it; or empty if not known."""
        with self._open() as world:
            unit = lib.hw_world_unit(world, length, mass, velocity)
        return text(unit.text)
