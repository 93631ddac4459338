"""Halo properties and subhalos on arrays, against the program and against what the arrays were made to be."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import halowell
from conftest import read, shell, write

UNITS = "kpc,1e10Msun,km/s"
GRAVITY = 43021.9
HOST, SATELLITE = 3000, 400


def ball(random, count, mass, scale):
    """A cold Plummer sphere, so that all of it is bound."""
    radii = scale / np.sqrt(random.uniform(0, 0.9, count) ** (-2 / 3) - 1)
    directions = random.normal(size=(count, 3))
    places = directions * (radii / np.linalg.norm(directions, axis=1))[:, None]
    speeds = np.sqrt(GRAVITY * mass / (20 * np.hypot(radii, scale)))
    return places, random.normal(size=(count, 3)) * speeds[:, None]


@pytest.fixture(scope="module")
def pair():
    """Positions, masses, velocities and kinds. Every fifth particle is a star."""
    random = np.random.default_rng(1)
    host, satellite = ball(random, HOST, 100, 20), ball(random, SATELLITE, 13, 4)
    places = np.vstack([host[0], satellite[0] + [40, 0, 0]]) + 500
    velocities = np.vstack([host[1], satellite[1] + [0, 400, 0]])
    kinds = np.where(np.arange(len(places)) % 5, "dark", "star")
    return places, np.full(len(places), 100 / HOST), velocities, kinds


def table(path, pair):
    places, masses, velocities, kinds = pair
    write(path, places, **dict(zip(("vx", "vy", "vz"), velocities.T, strict=True)), mass=masses, kind=kinds)


@pytest.mark.filterwarnings("ignore:this is a cut-out")
def test_subhalos_are_the_programs_and_the_mocks(pair):
    places, masses, velocities, kinds = pair
    table("in.csv", pair)
    summary = shell(
        f"subhalos in.csv --box 1000 --units {UNITS} --link-length 15 --softening 0.5 "
        "--out s.csv --members m.csv --mass-function f.csv"
    )
    found = halowell.subhalos(
        places,
        masses,
        velocities=velocities,
        kind=kinds,
        box=1000,
        units=UNITS,
        link_length=15,
        softening=0.5,
    )
    theirs = read("s.csv")
    assert set(found.catalogue.dtype.names) == set(theirs)
    for name in found.catalogue.dtype.names:
        column = found.catalogue[name]
        assert_allclose(column, theirs[name], 1e-6 if name in ("vx", "vy", "vz") else 0, err_msg=name)
    assert_array_equal(found.subhalo_of, read("m.csv").subhalo.replace("", -1).astype(int))
    assert_array_equal(found.mass_function["count"], read("f.csv")["count"])
    assert (found.count, found.satellites, found.knee) == (2, 1, summary["knee"])
    assert_allclose(found.catalogue["members"], [HOST, SATELLITE], 0.1)
    assert_allclose(found.catalogue["star_mass"], found.masses / 5, 0.1)
    assert found.units["rmax"] == "kpc"
    assert "star_mass" in found.plot().get_xlabel()


def test_a_redshift_gives_the_overdensities_of_that_epoch(pair):
    places, masses, _, kinds = pair
    space = {"box": 1000, "units": UNITS, "link_length": 15, "omega_m": 0.3, "hubble": 0.7}
    row = halowell.halos(places, masses / 10, kind=kinds, redshift=2, **space).catalogue[0]
    today = 3 * 0.07**2 / (8 * np.pi * GRAVITY)
    assert_allclose(row["m500c"] / (4 / 3 * np.pi * row["r500c"] ** 3), 500 * today * (0.3 + 0.7 / 27), 1e-4)


def test_speeds_that_contradict_g_of_1_are_refused(pair):
    places, masses, velocities, _ = pair
    with pytest.raises(halowell.BadUsage, match="give units="):
        halowell.subhalos(places, masses, velocities=velocities, box=1000, link_length=15)
    table("in.csv", pair)
    with pytest.raises(halowell.BadUsage, match="speeds suit a G"):
        halowell.commands.subhalos("in.csv", "s.csv", box=1000, link_length=15)
    assert not Path("s.csv").exists()
