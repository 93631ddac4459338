import pickle
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

import halowell
from conftest import read
from halowell import commands

SCALE_FACTORS = np.geomspace(0.15, 1, 16)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A tracker, its catalogues, and a folder with the snapshots that it was shown."""
    folder, tracker, catalogues = tmp_path_factory.mktemp("snapshots"), halowell.Tracker(), []
    cosmos = halowell.Cosmos(16, 8)
    for number, a in enumerate(SCALE_FACTORS):
        cosmos.run(a).write(folder / f"{number}.hdf5")
        catalogues.append(tracker.update(cosmos).catalogue)
        tracker = pickle.loads(pickle.dumps(tracker))
    return tracker, catalogues, folder


def test_a_tracker_and_the_command_give_the_same_trees(history):
    tracker, catalogues, folder = history
    tracker.write("own.hdf5")
    assert commands.trees(folder.glob("*.hdf5"), "out")["trees"]["moments"] == len(tracker) == 16
    assert Path("own.hdf5").read_bytes() == Path("out/trees.hdf5").read_bytes()
    assert commands.trees(folder / "1?.hdf5", "late")["trees"]["moments"] == 6
    stored, own = halowell.read_trees("out"), tracker.trees()
    assert_array_equal(stored.nodes, own.nodes)
    assert_array_equal(stored.moments["a"], SCALE_FACTORS)
    assert stored.unit_names == {"length": "Mpc/h", "mass": "1e10 Msun/h", "velocity": "km/s"}
    assert stored.units == own.units
    for name in ("track", "mass", "peak_mass"):
        assert_array_equal(read("out/subhalos.csv")[name], catalogues[-1][name])


def test_a_main_branch_is_the_track_in_each_catalogue(history):
    tracker, catalogues, _ = history
    trees = tracker.trees()
    for last in catalogues[-1]:
        branch = trees.main_branch(last["track"])
        branch = branch[branch["track"] == last["track"]]
        rows = np.concatenate([catalogue[catalogue["track"] == last["track"]] for catalogue in catalogues])
        for name in ("mass", "members", "x"):
            assert_array_equal(branch[name], rows[name])
        assert_allclose(branch["redshift"], 1 / SCALE_FACTORS[-len(branch) :] - 1)
        assert branch["mass"].max() == last["peak_mass"]
    assert trees.main_branch()["mass"][-1] == catalogues[-1]["mass"].max()
    with pytest.raises(halowell.NotFound, match="track id 9999"):
        trees.main_branch(9999)


def test_a_plot_shows_every_progenitor_or_the_heaviest_branches(history):
    trees = history[0].trees()
    progenitors, main = trees.progenitors(), trees.main_branch()
    assert len(progenitors) > len(main) > 5

    def dots(axes):
        return sorted(np.concatenate([collection.get_array() for collection in axes.collections]))

    assert dots(trees.plot()) == sorted(progenitors["mass"])
    assert dots(trees.plot(branches=1)) == sorted(main["mass"])
    pyplot.close("all")


def test_a_tracker_refuses_what_cannot_follow_and_stays_as_it_was(history):
    tracker, catalogues, folder = history
    before = tracker.save()
    with pytest.raises(halowell.BadInput, match="before the last moment"):
        tracker.update(halowell.load(folder / "3.hdf5"))
    with pytest.raises(halowell.BadUsage, match="takes a World"):
        tracker.update("final.hdf5")
    again = tracker.preview(halowell.load(folder / "15.hdf5"))
    assert again.catalogue["track"][0] == catalogues[-1]["track"][0]
    assert 0 < again.mass_function["count"].sum() <= again.count
    assert tracker.save() == before
    with pytest.raises(halowell.NotFound, match="empty"):
        halowell.Tracker().trees().plot()
    with pytest.raises(halowell.IOFailed, match=r"trees\.hdf5"):
        halowell.read_trees(".")
    with pytest.raises(halowell.BadUsage, match="no file matches"):
        commands.trees("snapshot_*", "out")
