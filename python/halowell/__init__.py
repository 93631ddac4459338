"""A gravity engine and galaxy index.

`index`, `forces`, `halos`, `subhalos` and `power` work on arrays. `load` reads a file into a `World`, and
`Universe` and `Cosmos` make worlds that expand. A `Tracker` follows their subhalos, and `read_trees` reads a
run's merger trees. `commands` has everything that the command line does.
"""

from . import commands
from ._binding.arrays import KINDS
from ._binding.calls import text as _text
from ._native import lib as _lib
from .errors import BadInput, BadUsage, HalowellError, IOFailed, NoMemory, Note, NotFound, Unsupported
from .expanding import Cosmos, Universe
from .functions import forces, halos, index, load, potentials, power, subhalos
from .results import Halos, Index, Power, Subhalos, SurfaceDensity, Trees
from .tracking import Tracker, read_trees
from .world import World
from .world.scene import Scene

__version__ = _text(_lib.bridge_version())

__all__ = [
    "KINDS",
    "BadInput",
    "BadUsage",
    "Cosmos",
    "Halos",
    "HalowellError",
    "IOFailed",
    "Index",
    "NoMemory",
    "NotFound",
    "Note",
    "Power",
    "Scene",
    "Subhalos",
    "SurfaceDensity",
    "Tracker",
    "Trees",
    "Universe",
    "Unsupported",
    "World",
    "commands",
    "forces",
    "halos",
    "index",
    "load",
    "potentials",
    "power",
    "read_trees",
    "subhalos",
]
