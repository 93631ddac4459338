"""Calling C. cffi releases the GIL round every call."""

import os
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from itertools import count, takewhile
from typing import Any

from .. import errors
from .._native import ffi, lib

_FAILURES = {
    lib.HW_BAD_INPUT: errors.BadInput,
    lib.HW_BAD_USAGE: errors.BadUsage,
    lib.HW_NOT_FOUND: errors.NotFound,
    lib.HW_NO_MEMORY: errors.NoMemory,
    lib.HW_IO_FAILED: errors.IOFailed,
    lib.HW_UNSUPPORTED: errors.Unsupported,
}


def text(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))


def call(function: Callable[..., int], *arguments: object) -> None:
    """For a function that takes an error last."""
    error = ffi.new("hw_error *")
    if status := function(*arguments, error):
        raise _FAILURES.get(status, errors.HalowellError)(text(error.message))


def result(ctype: str, function: Callable[..., int], *arguments: object) -> Any:
    """For one that gives its result through the pointer before that."""
    out = ffi.new(f"{ctype} *")
    call(function, *arguments, out)
    return out[0]


def saved_bytes(save: Callable[..., int], pointer: Any) -> bytes:
    """For a function that says how many bytes it needs when it is given none."""
    saved = bytearray(result("size_t", save, pointer, ffi.NULL, 0))
    result("size_t", save, pointer, ffi.from_buffer(saved), len(saved))
    return bytes(saved)


def struct(ctype: str, start: Any = None, /, **fields: object) -> Any:
    """A pointer to a copy of `start`, or to zeros, with the fields that are not None."""
    made = ffi.new(f"{ctype} *", start)
    assign(made, fields)
    return made


def assign(target: Any, fields: Mapping[str, object]) -> None:
    for name, value in fields.items():
        try:
            if value is not None:
                setattr(target, name, value)
        except (TypeError, OverflowError) as cause:
            raise errors.BadInput(f"{name} cannot be {value!r}: {cause}") from None


def names_of(namer: Callable[[int], Any], first: int = 0) -> tuple[str, ...]:
    """An enum's names by number, from the C function that gives them."""
    return tuple(text(name) for name in takewhile(bool, map(namer, count(first))))


def choice(what: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        guess = "".join(f" (did you mean {near}?)" for near in get_close_matches(str(name), names, 1))
        raise errors.BadUsage(f"{what} is {name!r}{guess}; it must be one of {', '.join(names)}")
    return names.index(name)
