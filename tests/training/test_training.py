"""Every network, trained for a few steps on a few pictures. It needs the `train` extra."""

import json
import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

pytest.importorskip("onnx")
pytest.importorskip("moderngl")
torch = pytest.importorskip("torch")

from benchmark import games, saved  # noqa: E402
from referee.vision import networks  # noqa: E402
from training import __main__ as command  # noqa: E402
from training import clips, comparer, deciding, fit, jobs, pool, with_depth  # noqa: E402
from training.__main__ import DATA, RECORD  # noqa: E402
from training.borrow import borrow  # noqa: E402
from training.networks import Comparer, Finder, Inspector  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore")  # The exporter has many.


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "SHARD_STILLS", 12)
        patch.setattr(pool, "SCENES", pool.SCENES[:2] + pool.SCENES[-1:])
        patch.setattr(comparer, "SHARD_STORIES", 8)
        for shard in range(len(pool.SCENES)):
            pool.render_shard(folder, shard)
        comparer.render_shard(folder, 0)
        patch.setattr(with_depth, "SHARD_GAMES", 3)
        with_depth.render_shard(folder, 0)
        with_depth.render_stories(folder, 0)
        for number in (0, 3):  # The second is held out.
            clips.film_clips(folder, number, flat=True)
        yield folder


def shapes(weights):
    session = onnxruntime.InferenceSession(weights)
    feed = {
        x.name: np.zeros([n if isinstance(n, int) else 32 for n in x.shape], np.float32) for x in session.get_inputs()
    }
    outputs = session.run(None, feed)
    assert all(np.isfinite(output).all() for output in outputs)
    return {name: x.shape for name, x in feed.items()}, [output.shape for output in outputs]


@pytest.mark.parametrize("name", jobs.STEPS)
def test_a_new_network_fits_in_the_place_of_the_shipped_one(name, scenes, tmp_path):
    if name == "comparer":
        shutil.copy(DATA / "inspector.onnx", tmp_path)
    jobs.train(name, scenes, 2, tmp_path)
    assert shapes((tmp_path / f"{name}.onnx").read_bytes()) == shapes(networks.weights(name))
    record = json.loads((tmp_path / f"{name}.json").read_text())
    assert record["held_out"] > 0 and np.isfinite(list(record["validation_losses"].values())).all()


@pytest.mark.parametrize(
    ("name", "kind", "shape"),
    [("finder", Finder, (6, 96, 96)), ("inspector", Inspector, (6, 104, 72)), ("comparer", Comparer, (10, 120, 88))],
)
def test_refining_starts_from_the_shipped_networks_own_answers(name, kind, shape):
    torch.manual_seed(0)
    network, example = kind(), torch.rand(8, *shape)
    borrow(network, DATA / f"{name}.onnx", example, "")
    answers = network.eval()(example)
    first = answers[0] if isinstance(answers, tuple) else answers
    assert first.detach().numpy() == pytest.approx(networks.run(name, example.numpy())[0], abs=1e-3)


def test_an_interrupted_run_goes_on_to_the_same_network(scenes, tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    monkeypatch.setattr(fit, "_REPORT_STEPS", 2)
    for folder in (whole, broken):
        folder.mkdir()
    jobs.train("describer", scenes, 4, whole)
    taken, step = [], fit._Optimiser.step

    def interrupted_once(optimiser, pace):
        taken.append(pace)
        if len(taken) == 3:
            raise KeyboardInterrupt
        step(optimiser, pace)

    monkeypatch.setattr(fit._Optimiser, "step", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        jobs.train("describer", scenes, 4, broken)
    jobs.train("describer", scenes, 4, broken)
    assert len(taken) == 5
    assert (broken / "describer.onnx").read_bytes() == (whole / "describer.onnx").read_bytes()


def test_the_deciding_networks_are_fitted_to_a_saved_game(tmp_path):
    game = saved.saved(games.easy(1, deal=(8, 8)), tmp_path)
    changes, pairs = rows = deciding.rows_of(game)
    assert changes.y.count(0) > len(changes.y) / 2 and set(pairs.y) == {0, 1}
    deciding.fit([rows, rows], 60, tmp_path)
    for name in ("history", "pair"):
        assert shapes((tmp_path / f"{name}.onnx").read_bytes()) == shapes(networks.weights(name))
        assert json.loads((tmp_path / f"{name}.json").read_text())["validation_losses"]["log"] < 0.3


def test_the_workers_are_given_only_functions_that_they_can_import(tmp_path, monkeypatch):
    given = []
    workers = SimpleNamespace(map=lambda job, *_: given.append(job.__module__) or [])
    monkeypatch.setattr(command, "_workers", lambda: nullcontext(workers))
    monkeypatch.setattr(deciding, "fit", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["train", "--pool", str(tmp_path), "--out", str(tmp_path)])
    monkeypatch.setenv(networks.FOLDER_VARIABLE, "")
    command.main()
    assert "training.deciding" in given and command.__name__ not in given


def test_every_shipped_network_has_a_record():
    assert set(json.loads((DATA / RECORD).read_text())) == {path.stem for path in DATA.glob("*.onnx")}
