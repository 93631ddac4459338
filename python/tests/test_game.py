"""The game's calls pass their values to C and back whole. C's own tests cover the physics."""

import pickle

import numpy as np
import pytest

import halowell as hw


def run(world: hw.World, frames: int) -> None:
    for _ in range(frames):
        world.step(1 / 60)


def test_velocities_impulses_and_targets_take_one_vector_or_one_for_each() -> None:
    world = hw.World(field=(128, 64), block=1)
    world.add([[1, 1], [40, 40], [80, 9]], [2e-6, 4e-6, 0])
    world.set_velocities([0, 1], (3, 0))
    world.apply_impulses([0, 1], [[2e-6, 0], [0, 8e-6]])
    world.add_velocities(2, (0, -1))
    np.testing.assert_allclose(world.get_velocities([0, 1, 2]), [[4, 0], [3, 2], [0, -1]], atol=1e-6)
    with pytest.raises(hw.BadInput, match="2 rows, for 3"):
        world.set_velocities([0, 1, 2], np.ones((2, 2)))
    world.carry(0, [1])
    world.steer(0, (80, 9), seconds=0.5)
    run(world, 40)
    np.testing.assert_allclose(world.positions()[0], (80, 9), atol=1e-3)
    np.testing.assert_allclose(world.get_velocities(1), [[-1, 2]], atol=1e-3)
    world.change(0, kinematic=False)
    assert not world.particles()["kinematic"].any()


def test_a_star_that_is_thrown_in_a_universe_goes_at_its_speed_along_its_path() -> None:
    universe = hw.Universe("phone", stars=3000).run(0.5)
    (thrown,) = universe.add((5, 5), kind="gas")
    universe.set_velocities(thrown, (20, 0))
    assert universe.velocities("gas")[0, 0] * universe.velocity_scale == pytest.approx(20)
    path = universe.path(id=int(thrown), seconds=1)
    assert path.shape == (60, 2)
    np.testing.assert_allclose(universe.path((5, 5), (20, 0), seconds=1, interval=0.5)[1], path[-1], atol=0.1)
    run(universe, 60)
    np.testing.assert_allclose(universe.positions("gas")[0], path[-1], atol=0.1)
    np.testing.assert_allclose(path[-1], (24.5, 5), atol=0.5)


def test_searches_agree_with_numpy() -> None:
    world = hw.World(field=(128, 64))
    world.add(np.random.default_rng(1).uniform(0, (128, 64), (2000, 2)), kind=["star", "gas"] * 1000)
    ids, places = world.ids(), world.positions()
    away = np.hypot(*((places - (3, 60) + (64, 32)) % (128, 64) - (64, 32)).T)
    assert world.within((3, 60), 9).tolist() == ids[away <= 9].tolist()
    inside = ((places[:, 0] + 10) % 128 <= 30) & (places[:, 1] <= 20) & (ids % 2 == 1)
    assert world.within_rectangle((-10, 0), (20, 20), "gas").tolist() == ids[inside].tolist()
    nearest = world.nearest((3, 60), count=5)
    assert nearest["id"].tolist() == np.argsort(away)[:5].tolist()
    np.testing.assert_allclose(nearest["distance"], np.sort(away)[:5])
    assert len(world.nearest((3, 60), "well")) == 0
    assert (1999 in world, 2000 in world) == (True, False)


def test_a_fields_rules_are_off_until_they_are_set_and_tell_of_all_that_they_remove() -> None:
    world = hw.World(field=64, block=1)
    world.add((9, 9), 1000, kind="well", kinematic=True, user_data=2**63 + 1)
    places = 9 + np.sin(np.arange(40)).reshape(20, 2) / 2
    world.add(places, 0.01, exempt=["feeding,collapse"] * 5 + [""] * 15, user_data=np.arange(101, 121))
    assert world.rules["feeding"] == 0
    world.set_rules(feeding=18, tick_seconds=0.05)
    run(world, 60)
    assert world.user_data().tolist() == [2**63 + 1, 101, 102, 103, 104, 105]
    assert world.particles()["exempt"].tolist() == [""] + ["feeding,collapse"] * 5
    eaten = world.events()[world.events()["event"] == "eaten"]
    assert sorted(eaten["other_user_data"]) == list(range(106, 121))
    world.clear_events()
    assert len(world.events()) == 0
    world.set_rules(True, birth=0)
    assert (world.rules["birth"], world.rules["merging"]) == (0, 1)
    with pytest.raises(hw.BadUsage, match="did you mean feeding"):
        world.change(0, exempt="feding")


def test_a_universe_may_be_oblong_and_endless_and_gives_no_notice_again_after_a_load() -> None:
    universe = hw.Universe("phone", field=(48, 16), endless=True, lifetime=1)
    assert (universe.size, universe.counts["diffuse"]) == ((48, 16), 8 * 48 * 16)
    run(universe, 40)
    loaded = hw.Universe.restore(universe.save())
    universe.clear_events()
    assert (pickle.loads(pickle.dumps(universe)).notices(), loaded.notices()) == (["half grown"], [])
    run(loaded, 30)
    assert (loaded.notices(), loaded.endless) == (["the web stands"], True)
    assert loaded.a == 1


def test_a_stroke_is_painted_and_displaced() -> None:
    world = hw.World(field=(64, 64))
    first = world.paint((10, 20), (30, 20), radius=1, count=50, kind="gas", mass=0.5)
    ids = np.arange(first, first + 50)
    assert world.within_rectangle((9, 19), (31, 21), "gas").tolist() == ids.tolist()
    world.displace(ids, (0, 50))
    assert world.within_rectangle((9, 5), (31, 7)).tolist() == ids.tolist()
    assert world.masses().sum() == 25
