"""A cosmology from keyword arguments."""

from typing import Any

from .._native import ffi, lib
from . import arrays
from .calls import struct

_FIELDS = {"omega_m": "omega_matter", "omega_r": "omega_radiation", "omega_nu": "omega_neutrinos"}


def cosmology_of(**given: float | None) -> Any:
    """Planck's, with the values that are not None."""
    kept = {
        _FIELDS.get(name, name): ffi.new("double *", arrays.floats(name, value).item())
        for name, value in given.items()
        if value is not None
    }
    return lib.hw_cosmology_from_options(struct("hw_cosmology_options", **kept))
