"""What is measured of a world, and its plots."""

from .measured import Halos, Index, MassFunction, Power, Subhalos, SurfaceDensity

__all__ = ["Halos", "Index", "MassFunction", "Power", "Subhalos", "SurfaceDensity"]
