"""Worlds that expand: a game's universe, and a cosmological volume."""

from collections.abc import Callable
from typing import Any, Self, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike

from ._binding import arrays
from ._binding.arrays import Floats, pointer
from ._binding.calls import assign, call, choice, struct, text
from ._binding.cosmology import cosmology_of
from ._native import ffi, lib
from .errors import BadInput, BadUsage
from .options import Motion, Preset
from .progress import Progress, telling
from .world import World
from .world.handle import check_names, define_world, refuse_zeros, set_motion


class _Expanding(World):
    def _run(self, until: float, advance: Callable[[Any], None], progress: Progress) -> Self:
        start = self.a
        if not start <= until <= 1:
            raise BadInput(f"until is {until}; it must be from a = {start:g}, where this world is, to 1")
        with telling(progress) as tell:
            while self.a < until:
                with self._open() as world:
                    self._note_motion()
                    advance(world)
                tell("running", min((self.a - start) / (until - start), 1))
        return self


class Universe(_Expanding):
    """A preset universe at its big bang. `lifetime` is the seconds of `step` that take it to a = 1.

    `field` is one side or two, in whole cells. An `endless` one goes on moving after a = 1.
    """

    _noticed = 0
    _waiting: tuple[str, ...] = ()

    def __init__(
        self,
        preset: Preset = "desktop",
        *,
        field: ArrayLike | None = None,
        level: int | None = None,
        stars: int | None = None,
        seed: int | None = None,
        lifetime: float | None = None,
        endless: bool = False,
        threads: int | None = None,
        **options: Unpack[Motion],
    ) -> None:
        check_names(options, *Motion.__annotations__)
        number = choice("preset", preset, get_args(Preset))
        defaults = lib.hw_universe_defaults(number)
        if field is not None:
            defaults = lib.hw_universe_field_defaults(number, *define_world({"field": field}, 2).size[0:2])
        definition = struct(
            "hw_universe_def",
            defaults,
            level=level,
            stars=stars,
            seed=seed,
            lifetime=lifetime,
            endless=endless,
        )
        set_motion(definition.world, {**options, "threads": threads})
        self._create(lib.hw_universe_create, definition)
        self._check_law(options)

    def run(self, until: float = 1, *, progress: Progress = None) -> Self:
        """Takes the steps of `halowell run`, 0.005 apart in a, to exactly that. Stopping changes nothing."""
        return self._run(until, lambda world: call(lib.hw_universe_advance_to, world, until), progress)

    @classmethod
    def restore(cls, saved: bytes, threads: int = 0) -> Self:
        """Its index is empty until it is refreshed, and it gives only the notices that are still to come."""
        universe = super().restore(saved, threads)
        universe._noticed = lib.hw_universe_events(universe._pointer).count
        return universe

    @property
    def endless(self) -> bool:
        """Whether `step` goes on moving it after a = 1."""
        with self._open() as world:
            return bool(lib.hw_universe_is_endless(world))

    def set_endless(self, endless: bool) -> None:
        with self._open() as world:
            call(lib.hw_universe_set_endless, world, endless)

    def clear_events(self) -> None:
        with self._open():
            self._take_notices()
            super().clear_events()
            self._noticed = 0

    @property
    def epoch(self) -> str:
        with self._open() as world:
            words = lib.hw_scene_epoch(world)
        return text(words.text)

    def notices(self, quiet: bool = False) -> list[str]:
        """Those that are due, each given once. While `quiet`, they wait."""
        with self._open():
            self._take_notices()
            due, self._waiting = ((), self._waiting) if quiet else (self._waiting, ())
        return list(due)

    def _take_notices(self) -> None:
        cursor = ffi.new("size_t *", self._noticed)
        self._waiting += tuple(
            map(text, iter(lambda: lib.hw_scene_notice(self._pointer, cursor, False), ffi.NULL))
        )
        self._noticed = cursor[0]


class Cosmos(_Expanding):
    """A Lambda-CDM volume at its start, in Mpc/h, 1e10 Msun/h and km/s. The defaults are Planck 2018's.

    `spectrum` has a row of k and linear P(k) at z = 0 for each point, in place of Eisenstein and Hu's.
    """

    _settings: bytes | None = None

    def __init__(
        self,
        particles: int | None = None,
        box: float | None = None,
        *,
        seed: int | None = None,
        omega_m: float | None = None,
        omega_lambda: float | None = None,
        omega_r: float | None = None,
        omega_nu: float | None = None,
        w0: float | None = None,
        wa: float | None = None,
        omega_b: float | None = None,
        hubble: float | None = None,
        sigma8: float | None = None,
        ns: float | None = None,
        z_start: float | None = None,
        spectrum: ArrayLike | None = None,
        fixed: bool = False,
        paired: bool = False,
        accuracy: float | None = None,
        threads: int | None = None,
    ) -> None:
        refuse_zeros({"sigma8": sigma8, "accuracy": accuracy})
        if spectrum is not None and (ns, omega_b) != (None, None):
            raise BadUsage("ns and omega_b do not apply: spectrum gives the shape")
        definition = struct(
            "hw_cosmos_def",
            lib.hw_cosmos_defaults(),
            particles=particles,
            box=box,
            seed=seed,
            omega_baryon=omega_b,
            sigma8=sigma8,
            spectral_index=ns,
            start_redshift=z_start,
            fixed=fixed,
            paired=paired,
            accuracy=accuracy,
            threads=threads,
        )
        definition.cosmology = cosmology_of(
            omega_m=omega_m,
            omega_lambda=omega_lambda,
            hubble=hubble,
            omega_r=omega_r,
            omega_nu=omega_nu,
            w0=w0,
            wa=wa,
        )
        self._settings = bytes(ffi.buffer(definition))
        self._spectrum = None if spectrum is None else arrays.vectors("spectrum", spectrum, 2).copy()
        self._create(lib.hw_cosmos_create, self._definition())

    def run(self, until: float = 1, *, progress: Progress = None) -> Self:
        """Runs to exactly that scale factor. Ctrl-C stops between two steps."""
        return self._run(until, lambda world: call(lib.hw_cosmos_advance, world, until), progress)

    def linear_power(self, k: ArrayLike) -> Floats:
        """Linear theory's spectrum at the present scale factor."""
        waves = arrays.floats("k", k)
        power = np.empty_like(waves)
        call(
            lib.hw_cosmos_linear_power, self._definition(), self.a, pointer(waves), waves.size, pointer(power)
        )
        return power

    def _definition(self) -> Any:
        if self._settings is None:
            raise BadUsage("saved bytes do not hold the spectrum; pickle a Cosmos to keep it")
        definition = struct("hw_cosmos_def")
        ffi.memmove(definition, self._settings, len(self._settings))
        if self._spectrum is not None:
            assign(definition, {"spectrum": pointer(self._spectrum), "spectrum_count": len(self._spectrum)})
        return definition
