"""What is measured of a world, and its plots."""

from .measured import Halos, Index, MassFunction, Power, Subhalos, SurfaceDensity
from .trees import Trees

__all__ = ["Halos", "Index", "MassFunction", "Power", "Subhalos", "SurfaceDensity", "Trees"]
