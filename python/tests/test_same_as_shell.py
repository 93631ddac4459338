"""Python and the command line give the same bits."""

import re
import subprocess
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import halowell
from conftest import PROGRAM, clumps, read, shell, write
from halowell import commands, options

SPACES = [(2, "field", 100.0), (2, "box", 100.0), (3, "box", 100.0)]


def assert_same_table(ours, path):
    theirs = read(path)
    for name in ours.dtype.names:
        column = ours[name].astype(float) if name == "host" else ours[name]
        assert_array_equal(column, theirs[name].to_numpy().astype(column.dtype), name)


@pytest.mark.parametrize(("dimensions", "space", "side"), SPACES)
@pytest.mark.filterwarnings("ignore:with no length unit")
def test_index(dimensions, space, side):
    stars, masses, wells, well_masses = clumps(1, dimensions)
    write("stars.csv", stars, mass=masses)
    write("wells.csv", wells, mass=well_masses)
    summary = shell(
        f"index stars.csv --wells wells.csv --{space} {side} "
        "--out galaxies.csv --owners owners.csv --mass-function mf.csv"
    )
    index = halowell.index(stars, masses, wells, well_masses, **{space: side})
    assert index.satellites > 0
    assert list(index.catalogue.dtype.names) == list(read("galaxies.csv"))
    assert_same_table(index.catalogue, "galaxies.csv")
    assert_array_equal(index.owner, read("owners.csv").owner.fillna(-1))
    assert_array_equal(index.host, read("galaxies.csv").host.fillna(-1))
    assert_same_table(index.mass_function, "mf.csv")
    for name in ("knee", "reach", "cell", "total_mass", "galaxies", "dwarfs", "satellites", "empty"):
        assert getattr(index, name) == summary[name]


@pytest.mark.parametrize(("dimensions", "space", "side"), SPACES)
def test_forces(dimensions, space, side):
    stars, masses, _, _ = clumps(2, dimensions, stars=3000)
    kinds = np.where(np.arange(len(stars)) % 50, "star", "well")
    write("in.csv", stars, mass=masses, kind=kinds)
    shell(f"forces in.csv --{space} {side} --softening 0.04 --out accel.csv")
    ours = halowell.forces(stars, masses, softening=0.04, kind=kinds, **{space: side})
    assert_array_equal(ours, read("accel.csv").to_numpy()[:, 1:])


def test_halos_and_power():
    places, masses, _, _ = clumps(3, 3)
    write("in.csv", places, mass=masses, kind="dark")
    shell("halos in.csv --box 100 --min-members 20 --out halos.csv --members members.csv")
    halos = halowell.halos(places, masses, box=100, min_members=20)
    assert halos.count > 5
    assert_same_table(halos.catalogue, "halos.csv")
    assert_array_equal(halos.halo_of, read("members.csv").halo.fillna(-1))
    shell("power in.csv --box 100 --mesh 32 --out power.csv")
    assert_same_table(halowell.power(places, masses, box=100, mesh=32).table, "power.csv")


def test_universe():
    shell("run --preset phone --level 80 --seed 7 --until 0.5 --out run")
    universe = halowell.Universe("phone", level=80, seed=7).run(until=0.5)
    assert_same_table(universe.index().catalogue, "run/galaxies.csv")
    assert list(universe.events()["event"]) == list(read("run/events.csv").event)
    assert_array_equal(universe.positions(), halowell.load("run/final.hdf5").positions())
    universe.render("ours.png")
    assert Path("ours.png").read_bytes() == Path("run/final.png").read_bytes()


def test_a_universe_stops_between_steps_and_goes_on_as_if_it_had_not():
    shell("run --preset phone --until 0.333 --out run")
    universe = halowell.Universe("phone").run(0.331).run(0.333)
    assert universe.a == 0.333
    assert_array_equal(universe.positions(), halowell.load("run/final.hdf5").positions())
    unbroken = halowell.Universe("phone").run(0.4)
    assert halowell.Universe.restore(universe.save()).run(0.4).save() == unbroken.save()
    assert universe.run(0.4).save() == unbroken.save()


def test_cosmos():
    shell("run --preset lcdm --particles 12 --box 40 --omega-m 0.3 --seed 2 --out run")
    cosmos = halowell.Cosmos(12, 40, omega_m=0.3, seed=2).run()
    assert_array_equal(cosmos.positions(), halowell.load("run/final.hdf5").positions())
    assert_same_table(cosmos.power().table, "run/power.csv")


def test_cosmos_under_a_general_background():
    background = {"omega_m": 0.3, "omega_r": 9e-5, "omega_nu": 0.003, "w0": -0.8, "wa": -0.4}
    commands.run("run", preset="lcdm", particles=8, box=100, checkpoint=0.5, **background)
    assert_array_equal(
        halowell.Cosmos(8, 100, **background).run().positions(), halowell.load("run/final.hdf5").positions()
    )


@pytest.mark.filterwarnings("ignore:no group has")
def test_commands():
    def without_time(summary):
        return {name: value for name, value in summary.items() if name != "seconds"}

    theirs = shell(
        "run --preset phone --seed 18446744073709551615 --snapshots 0.1,0.2 --until 0.3 --out theirs"
    )
    ours = commands.run(
        Path("ours"), preset="phone", seed=2**64 - 1, snapshots=np.array([0.1, 0.2]), until=np.float64(0.3)
    )
    assert without_time(ours) == without_time(theirs)
    commands.run("ours", start="ours/final.hdf5", overwrite=True)
    shell("run --from theirs/final.hdf5 --out theirs --overwrite")
    for name in ("galaxies.csv", "events.csv", "final.png"):
        assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes()

    commands.convert("ours/final.hdf5", "-odd name.csv")
    assert commands.info("-odd name.csv", field=(64, 64))["counts"] == shell("info ours/final.hdf5")["counts"]
    for command in ("index", "halos", "power", "forces", "render"):
        suffix = ".png" if command == "render" else ".csv"
        getattr(commands, command)("ours/final.hdf5", f"ours{suffix}")
        shell(f"{command} ours/final.hdf5 --out theirs{suffix}")
        assert Path(f"ours{suffix}").read_bytes() == Path(f"theirs{suffix}").read_bytes()
    assert len(pd.read_csv("ours.csv")) == len(halowell.load("ours/final.hdf5"))


@pytest.mark.parametrize("command", commands.__all__)
def test_the_types_name_every_option(command):
    helped = subprocess.run([PROGRAM, command, "--help"], check=True, capture_output=True, text=True).stdout
    listed = {name.replace("-", "_") for name in re.findall(r"^ +(?:-h, )?--([a-z0-9-]+)", helped, re.M)}
    typed = get_type_hints(getattr(options, command.title(), options.Reading))
    assert listed - {"out", "from", "help", "json", "progress"} == set(typed)
