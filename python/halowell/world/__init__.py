"""`World`, whose methods are gathered by job: each module's class extends the one before."""

from .world import World

__all__ = ["World"]
