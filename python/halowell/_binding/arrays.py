"""NumPy arrays to C and back. What comes back is always a copy, so it outlives its world."""

from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import ffi, lib
from .._value_types import Kinds as Kinds
from ..errors import BadInput
from .calls import choice, names_of, result
from .notes import warn

Floats: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.uint64]
Rows: TypeAlias = NDArray[np.int32]

Table: TypeAlias = NDArray[Any]
"""A structured array, which `pandas.DataFrame` and `astropy.table.Table` take as it is."""

KINDS = names_of(lib.hw_kind_name)

RULES = names_of(lib.hw_rule_name)

_ROWS_AT_A_TIME = 4096

_AXES = {"position": ("x", "y", "z"), "velocity": ("vx", "vy", "vz"), "angular_momentum": ("jx", "jy", "jz")}
_C_TYPES = {
    "_Bool": "?",
    "char": "S1",
    "int": "i4",
    "unsigned int": "u4",
    "size_t": "uintp",
    "float": "f4",
    "double": "f8",
}


def _plain(name: str, values: ArrayLike, dtype: type | None = None) -> NDArray[Any]:
    """`np.asarray` drops a mask or a unit without a word."""
    if np.ma.is_masked(values):
        raise BadInput(f"{name} has masked values")
    if isinstance(values, np.ndarray) and (unit := str(getattr(values, "unit", None) or "")):
        warn([f"{name} is in {unit}; its numbers are taken as they stand"])
    try:
        return np.asarray(values, dtype)
    except ValueError:
        raise BadInput(f"{name} has rows of different lengths") from None


def _holds_only(array: NDArray[Any], wanted: type) -> bool:
    """For Python's own objects, which huge integers and pandas' nullable types become."""
    return array.dtype == object and all(
        issubclass(found, wanted) and found is not bool for found in set(map(type, array.flat))
    )


def floats(name: str, values: ArrayLike) -> Floats:
    array = _plain(name, values)
    if array.dtype.kind not in "fiu" and not _holds_only(array, Real):
        raise BadInput(f"{name} must be real numbers, not {array.dtype}")
    return np.asarray(array, np.float64, order="C")


def flags(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    array = _plain(name, values)
    if not np.isin(array, (0, 1)).all():
        raise BadInput(f"{name} must be true or false")
    return np.asarray(array, bool, order="C")


def vectors(name: str, values: ArrayLike, dimensions: int) -> Floats:
    """Of shape (n, dimensions). One vector alone, or an empty list, is a batch too."""
    array = floats(name, values)
    if array.shape not in ((0,), (dimensions,)) and array.shape[1:] != (dimensions,):
        raise BadInput(f"{name} has the shape {array.shape}; it must be (n, {dimensions})")
    return array.reshape(-1, dimensions)


def point_of(values: ArrayLike, dimensions: int) -> Floats:
    places = vectors("the point", values, dimensions)
    if len(places) != 1:
        raise BadInput(f"there are {len(places)} points; give one")
    return places


def ids_of(values: ArrayLike, name: str = "ids") -> Ids:
    # As a list, small and huge numbers together would be rounded to floats.
    array = _plain(name, values, object if isinstance(values, Sequence) else None)
    whole = array.dtype.kind in "iu" or array.size == 0 or _holds_only(array, Integral)
    if not whole or (array.size and not (array.min() >= 0 and int(array.max()) < 2**64)):
        raise BadInput(f"{name} must be integers from 0 to 2**64 - 1")
    return np.ascontiguousarray(array, np.uint64).reshape(-1)


def one_each(name: str, array: NDArray[Any], count: int) -> NDArray[Any]:
    if array.ndim and len(array) != count:
        raise BadInput(f"{name} has {len(array)} rows, for {count} particles")
    return array


def kind_bits(kinds: Kinds | None) -> int:
    if kinds is None:
        return 0
    return int(
        result(
            "hw_kinds", lib.hw_kinds_parse, (kinds if isinstance(kinds, str) else ",".join(kinds)).encode()
        )
    )


def rule_bits(rules: ArrayLike) -> NDArray[np.uint32]:
    """Each item names some rules, as "feeding,merging" does."""
    lists, places = np.unique(_plain("exempt", rules, str), return_inverse=True)
    bits = [
        sum({1 << choice("a rule", name.strip(), RULES) for name in names.split(",") if name})
        for names in lists
    ]
    return np.array(bits, np.uint32)[places.reshape(-1)].reshape(np.shape(rules))


def rule_names(bits: NDArray[np.uint32]) -> NDArray[Any]:
    names = [
        ",".join(rule for place, rule in enumerate(RULES) if count and one >> place & 1)
        for one, count in enumerate(np.bincount(bits))
    ]
    return np.array(names, str)[bits]


def kind_numbers(kinds: ArrayLike) -> NDArray[np.uint8]:
    names = _plain("kind", kinds, str)
    numbers, left = np.empty(names.shape, np.uint8), np.ones(names.shape, bool)
    # There are few different names, and a pass for each is quicker than sorting them all.
    while left.any():
        name = names.flat[left.argmax()]
        numbers[names == name] = result("hw_kind", lib.hw_kind_from_name, name.encode())
        left &= names != name
    return numbers


def pointer(array: NDArray[Any]) -> Any:
    """Good for as long as the array is kept."""
    return ffi.cast("void *", array.ctypes.data)


@cache
def dtype_of(ctype: Any) -> np.dtype[Any]:
    ctype = ffi.typeof(ctype) if isinstance(ctype, str) else ctype
    if ctype.kind == "struct":
        names, fields = zip(*ctype.fields, strict=True)
        return np.dtype(
            {
                "names": names,
                "formats": [dtype_of(field.type) for field in fields],
                "offsets": [field.offset for field in fields],
                "itemsize": ffi.sizeof(ctype),
            }
        )
    if ctype.kind == "array":
        return np.dtype(
            f"S{ctype.length}" if ctype.item.cname == "char" else (dtype_of(ctype.item), ctype.length)
        )
    return np.dtype(
        "u4" if ctype.kind == "enum" else _C_TYPES.get(ctype.cname, ctype.cname.removesuffix("_t"))
    )


def copy_out(rows: Any, count: int) -> NDArray[Any]:
    dtype = dtype_of(ffi.typeof(rows).item)
    return np.frombuffer(bytearray(ffi.buffer(rows, count * dtype.itemsize)) if count else b"", dtype)


def columns_of(records: NDArray[Any], dimensions: int) -> dict[str, NDArray[Any]]:
    """With a column for each axis of a vector."""
    columns: dict[str, NDArray[Any]] = {}
    for name in records.dtype.names or ():
        if name in _AXES:
            columns.update(zip(_AXES[name][:dimensions], records[name].T, strict=False))
        else:
            columns[name] = records[name]
    return columns


def table_of(columns: Mapping[str, NDArray[Any]]) -> Table:
    table = np.empty(
        len(next(iter(columns.values()))),
        [(name, column.dtype, column.shape[1:]) for name, column in columns.items()],
    )
    # Each column crosses all of a block's rows, so a block must fit in the cache.
    for first in range(0, len(table), _ROWS_AT_A_TIME):
        rows = slice(first, first + _ROWS_AT_A_TIME)
        for name, column in columns.items():
            table[name][rows] = column[rows]
    return table


def named(numbers: NDArray[Any], names: tuple[str, ...]) -> NDArray[np.str_]:
    words: NDArray[np.str_] = np.array(names)[numbers]
    return words
