"""The types of keyword arguments. docs/command-line.md says what each option means.

The build generates the command line's from its table of options, in cli/option_table.c.
"""

from typing import Literal, TypeAlias

from ._command_options import *  # noqa: F403
from ._command_options import Cosmology, Law, Linking, Space, Substepping, Unbinding
from ._value_types import Columns as Columns
from ._value_types import Path as Path
from ._value_types import Sides as Sides

Coloring: TypeAlias = Literal["density", "motion", "galaxy"]
_MassByKind: TypeAlias = Literal["mass", "dark_mass", "gas_mass", "star_mass", "black_hole_mass"]
HaloMass: TypeAlias = _MassByKind | Literal["m200c", "m200m", "m500c", "mvir"]
SubhaloMass: TypeAlias = _MassByKind | Literal["star_mass_30kpc"]
Preset: TypeAlias = Literal["desktop", "phone"]
ShotNoise: TypeAlias = Literal["auto", "subtract", "keep"]


class Motion(Law, Substepping, total=False):
    pass


class Searching(Linking, Unbinding, total=False):
    pass


class Epoch(Cosmology, total=False):
    redshift: float


class SpaceAndLaw(Space, Law, total=False):
    pass


class SpaceAndMotion(Space, Motion, total=False):
    pass
