"""What a game needs."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import halowell
from conftest import clumps


def busy_world():
    stars, masses, wells, well_masses = clumps(1, 2, side=128, wells=40, stars=3000)
    world = halowell.World(field=128, block=2)
    world.add(wells, well_masses, kind="well")
    world.add(stars, masses)
    return world


def test_edits_keep_what_they_do_not_name():
    world = halowell.World(field=(64, 32))
    assert world.add(
        [[1, 2], [3, 4]], [5, 6], velocities=[[1, 0], [0, -1]], kind=["gas", "well"], softening=0.25
    ).tolist() == [0, 1]
    assert world.add([7, 8], pinned=True).tolist() == [2]
    world.change([1], positions=[9, 10], masses=11)
    world.remove(0)
    rows = world.particles()[["id", "kind", "x", "y", "vy", "mass", "softening", "pinned"]].tolist()
    assert rows == [(1, "well", 9, 10, -1, 11, 0.25, False), (2, "star", 7, 8, 0, 1, -1, True)]
    assert repr(world) == "<World of 64 x 32 at a = 1: 1 star, 1 well>"
    with pytest.raises(halowell.NotFound, match="id 0"):
        world.particles([0])


def test_thinning_in_place_keeps_the_mass_and_is_what_convert_writes(tmp_path):
    world = halowell.World(box=(8, 8, 8))
    world.add(np.random.default_rng(1).uniform(0, 8, (1000, 3)), 2)
    world.write(tmp_path / "all.halowell")
    halowell.commands.convert(tmp_path / "all.halowell", tmp_path / "some.halowell", thin=100, seed=7)
    world.thin(100, seed=7)
    assert_allclose(world.masses(), np.full(100, 20))
    assert_array_equal(halowell.load(tmp_path / "some.halowell").ids(), world.ids())


@pytest.mark.parametrize(
    "fault",
    [{"masses": [1] * 4999 + [-1]}, {"ids": [*range(10_000, 14_999), 5]}, {"ids": np.arange(5000) - 1}],
)
def test_a_batch_that_fails_late_adds_nothing(fault):
    world = busy_world()
    before = world.save()
    with pytest.raises(halowell.BadInput):
        world.add(np.zeros((5000, 2)), **fault)
    assert world.save() == before
    assert world.add([0, 0]).tolist() == [3040]


def test_a_probe_drifts_and_a_mass_pulls_as_the_ewald_sum_says():
    world = halowell.World(box=1, accuracy=1e-4)
    world.add([0, 0, 0], velocities=[0.5, 0, 0], softening=0)
    assert_allclose(world.acceleration_at([0.1, 0.2, 0.3]), [[-1.69611, -3.25357, -4.42895]], rtol=2e-4)
    world.step(0.5)
    assert_allclose([*world.positions()[0][:1], world.time, world.energy()[0]], [0.25, 0.5, 0.125], rtol=1e-5)


def test_queries_agree_with_the_arrays():
    world = busy_world()
    index = world.index()
    distance = np.linalg.norm((world.positions() - world.positions()[0] + 64) % 128 - 64, axis=1)
    assert_array_equal(world.near(world.positions()[0]), 40 + np.flatnonzero(distance[40:] <= index.reach))
    assert set(np.flatnonzero(distance[:40] <= 20)) <= set(
        world.wells_near(world.positions()[0], 10).tolist()
    )
    assert_array_equal(world.owners("star"), index.owner)
    assert [world.owner(star)["id"] for star in range(40, 60)] == index.owner[:20].tolist()
    assert tuple(world.galaxy(7).values()) == index.catalogue[7].item()


def test_saved_pickled_and_copied_worlds_keep_in_step():
    universe = halowell.Universe("phone").run(0.2)
    others = [
        halowell.Universe.restore(universe.save(), threads=1),
        pickle.loads(pickle.dumps(universe)),
        copy.copy(universe),
    ]
    assert {other.run(0.3).save() for other in others} == {universe.run(0.3).save()}


def test_a_universe_has_its_scene_and_words():
    universe = halowell.Universe("phone").run(0.6)
    assert universe.epoch.startswith("Universe · expanding, 60% of its final size")
    assert (universe.notices(quiet=True), universe.notices(), universe.notices()) == ([], ["half grown"], [])
    index, scene = universe.index(), universe.scene("motion")
    largest = scene.marks[scene.marks["galaxy_radius"].argmax()]
    assert universe.pick(largest["position"][:2], 0.1) == largest["id"]
    assert f"galaxy of {index.catalogue['bodies'][largest['row']]:,} stars" in universe.banner(largest["id"])
    assert (scene.sprites["role"] > 0).sum() == universe.counts["star"] + universe.counts["diffuse"]
    assert universe._repr_png_().startswith(b"\x89PNG")


def test_threads_can_share_a_world():
    shared, alone = busy_world(), busy_world()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (shared.step(0.001), shared.index(), shared.scene()), range(24)))
    for _ in range(24):
        alone.step(0.001)
    assert_array_equal(shared.positions(), alone.positions())
