"""The explorers show what scikit-learn computes, at every setting of their controls."""

import io
import itertools
import re

import matplotlib as mpl
import nbformat
import numpy as np
import pytest
from matplotlib.patches import Polygon
from nbclient import NotebookClient
from PIL import Image, ImageColor
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from helpers.explorers.k import KS, KExplorer
from helpers.explorers.margin import MarginExplorer
from helpers.explorers.memory import MemoryExplorer
from helpers.explorers.neighbours import PER_METRE, POWERS, NeighboursExplorer
from helpers.explorers.panel import Panel
from helpers.explorers.rbf import RbfExplorer
from helpers.measure import format_bytes
from helpers.style import CLASS_TINTS, use_style

EXPLORERS = {
    "neighbours": NeighboursExplorer,
    "k": KExplorer,
    "margin": MarginExplorer,
    "rbf": RbfExplorer,
    "memory": MemoryExplorer,
}


@pytest.fixture(scope="module")
def explorers():
    with mpl.rc_context():
        use_style()
        yield {name: make() for name, make in EXPLORERS.items()}


def words(explorer, **settings):
    """All that a frame writes in the picture, and its alt text."""
    with explorer.drawn(**settings) as alt:
        return [text.get_text() for ax in explorer.figure.axes for text in ax.texts], alt


def ringed(explorer, **settings):
    with explorer.drawn(**settings):
        (rings,) = (line for line in explorer.plane.lines if line.get_markerfacecolor() == "none")
        return sorted(map(tuple, rings.get_xydata()))


def share_tinted_as_predicted(explorer, model, **settings):
    """Of the pixels in the plane that have a class's tint, the share where the model agrees."""
    pixels = np.asarray(explorer.render(**settings)[0])
    points = explorer.grid[3:-3:4, 3:-3:4].reshape(-1, 2)
    across, up = explorer.plane.transData.transform(points).astype(int).T
    colours = pixels[len(pixels) - 1 - up, across]
    tints = np.array([(colours == ImageColor.getrgb(tint)).all(axis=1) for tint in CLASS_TINTS[:2]])
    tinted = tints.any(axis=0)
    assert tinted.mean() > 0.1
    return np.mean(tints[1, tinted] == model.predict(points[tinted]))


@pytest.mark.parametrize("metric", POWERS)
@pytest.mark.parametrize("standardise", [False, True])
def test_neighbours_ball_and_vote_are_scikit_learns(explorers, metric, standardise):
    explorer, rng = explorers["neighbours"], np.random.default_rng(0)
    for (unit, factor), k in itertools.product(PER_METRE.items(), [1, 4, 15]):
        query = rng.uniform(0, [3, 2])
        settings = {"width": query[0], "height": query[1], "k": k, "metric": metric}
        settings |= {"unit": unit, "standardise": standardise}
        rows = np.vstack([explorer.X, query]) * [1, factor]
        if standardise:
            rows = StandardScaler().fit(rows[:-1]).transform(rows)
        model = KNeighborsClassifier(k, metric=metric).fit(rows[:-1], explorer.y)
        nearest = model.kneighbors(rows[-1:])[1][0]
        votes = np.round(k * model.predict_proba(rows[-1:])[0])

        assert ringed(explorer, **settings) == sorted(map(tuple, explorer.X[nearest]))
        verdict = words(explorer, **settings)[0][1]
        assert f"class {model.predict(rows[-1:])[0]}" in verdict.lower()
        assert f"{votes.max():.0f} to {votes.min():.0f}" in verdict
        with explorer.drawn(**settings):
            (ball,) = (patch for patch in explorer.plane.patches if isinstance(patch, Polygon))
        a_little_inwards = query + 0.9999 * (explorer.X - query)
        assert set(np.flatnonzero(ball.get_path().contains_points(a_little_inwards))) == set(
            nearest
        )


def test_millimetres_flip_the_first_vote_and_standardising_restores_it(explorers):
    explorer = explorers["neighbours"]
    assert "Class 1 wins" in words(explorer)[1]
    assert "Class 0 wins" in words(explorer, unit="mm")[1]
    assert "Height makes up 100%" in words(explorer, unit="mm")[1]
    assert "Class 1 wins" in words(explorer, unit="mm", standardise=True)[1]


def test_both_metrics_agree_on_the_first_querys_nearest_neighbour(explorers):
    explorer = explorers["neighbours"]
    assert ringed(explorer, k=1) == ringed(explorer, k=1, metric="manhattan")


@pytest.mark.parametrize("k", KS)
def test_accuracies_and_regions_for_k_are_scikit_learns(explorers, k):
    explorer = explorers["k"]
    model = KNeighborsClassifier(k).fit(explorer.X, explorer.y)
    train, test = model.score(explorer.X, explorer.y), model.score(explorer.X_test, explorer.y_test)
    assert f"train {train:.3f}, test {test:.3f}" in words(explorer, k=k)[0]
    assert share_tinted_as_predicted(explorer, model, k=k) > 0.998


def test_the_k_explorer_has_none_of_the_exercises_rows(explorers):
    exercise_rows, _ = make_moons(n_samples=300, noise=0.2, random_state=17)
    assert cdist(exercise_rows, np.vstack([explorers["k"].X, explorers["k"].X_test])).min() > 0


@pytest.mark.parametrize(("C", "errors"), [(0.01, 1), (0.1, 1), (5, 1), (100, 0)])
def test_the_margin_is_scikit_learns(explorers, C, errors):
    explorer = explorers["margin"]
    model = SVC(kernel="linear", C=C).fit(explorer.X, explorer.y)
    assert np.sum(model.predict(explorer.X) != explorer.y) == errors
    assert words(explorer, C=C)[0] == [
        f"support vectors: {model.n_support_.sum()}, training errors: {errors}",
        f"C = {C}: width {2 / np.hypot(*model.coef_[0]):.2f}",
    ]
    assert ringed(explorer, C=C) == sorted(map(tuple, model.support_vectors_))
    assert share_tinted_as_predicted(explorer, model, C=C) == 1


@pytest.mark.parametrize(("C", "gamma"), [(1, 1), (0.01, 0.01), (1000, 0.1), (0.01, 100), (3, 100)])
def test_the_rbf_model_is_scikit_learns(explorers, C, gamma):
    explorer = explorers["rbf"]
    model = SVC(C=C, gamma=gamma).fit(explorer.X, explorer.y)
    train = model.score(explorer.X, explorer.y)
    validation = model.score(explorer.X_validation, explorer.y_validation)
    assert words(explorer, C=C, gamma=gamma)[0] == [
        f"C = {C}, gamma = {gamma}: {model.n_support_.sum()} support vectors",
        f"train {train:.3f}, validation {validation:.3f}",
    ]
    assert ringed(explorer, C=C, gamma=gamma) == sorted(map(tuple, model.support_vectors_))
    np.testing.assert_allclose(
        explorer.scores_on_grid(model)[::7, ::7].ravel(),
        model.decision_function(explorer.grid[::7, ::7].reshape(-1, 2)),
        atol=1e-8,
    )


@pytest.mark.parametrize("number_type", ["float64", "float32", "float16"])
def test_the_memory_bills_are_the_sizes_of_real_arrays(explorers, number_type):
    X, queries = np.zeros((1000, 20)), np.zeros((500, 20))
    tables = [np.vstack([X, queries]), cdist(X, X), pdist(X), cdist(queries, X)]
    tables += [cdist(queries[:256], X)]
    sizes = [table.astype(number_type).nbytes for table in tables]
    search = np.zeros((256, 256), number_type), np.zeros((500, 5), number_type)
    sizes += [sum(part.nbytes for part in search) + np.zeros((500, 5), np.int64).nbytes]
    shown = words(explorers["memory"], n=1000, m=500, p=20, number_type=number_type)[0]
    assert shown[:-1] == [format_bytes(size) for size in sizes]


def test_the_ram_decides_which_bars_are_hatched_and_stays_out_of_the_alt_text(monkeypatch):
    alts = set()
    for gib, hatched in [(1, 3), (16, 2), (512, 0)]:
        monkeypatch.setattr("helpers.explorers.memory.total_ram", lambda gib=gib: gib * 2**30)
        explorer = MemoryExplorer()
        with explorer.drawn() as alt:
            assert sum(bool(bar.get_hatch()) for bar in explorer.ax.patches) == hatched
            alts.add(alt)
    assert len(alts) == 1


def test_the_first_memory_bill_answers_no_exercise(explorers):
    alt = words(explorers["memory"])[1]
    assert not re.search(r"\b(50,000|120,000|30,000|18\.6|9\.3|107\.3)\b", alt)


@pytest.mark.parametrize("name", EXPLORERS)
def test_controls_work_at_both_ends_and_start_again_leaves_no_trace(explorers, name):
    panel = Panel(explorers[name])
    first = bytes(panel.picture.value)
    for end in ("first", "last"):
        for control in panel.controls.values():
            control.index = 0 if end == "first" else len(control.options) - 1
        settings = {key: control.value for key, control in panel.controls.items()}
        assert panel.picture.tooltip == words(panel.explorer, **settings)[1]
        assert not re.search(r"\b(nan|inf)\b", panel.picture.tooltip)
    assert Image.open(io.BytesIO(panel.picture.value)).size == Image.open(io.BytesIO(first)).size
    assert panel.picture.value != first

    frames = []
    panel.picture.observe(frames.append, "value")
    panel.reset_button.click()
    assert [frame.new for frame in frames] == [first]


@pytest.mark.parametrize(
    ("name", "settings"),
    [("neighbours", {"unit": "km"}), ("k", {"k": 9}), ("rbf", {"C": 30}), ("memory", {"n": 500})],
)
def test_a_quick_frame_is_the_picture_that_a_full_redraw_gives(explorers, name, settings):
    explorer = explorers[name]
    explorer.render()
    quick = np.asarray(explorer.render(**settings)[0], dtype=int)
    png = io.BytesIO()
    with explorer.drawn(**settings):
        explorer.figure.savefig(png)
    full = np.asarray(Image.open(png).convert("RGB"), dtype=int)
    # The two differ only where a new artist and an old one overlap.
    assert np.mean(np.abs(quick - full).max(axis=2) > 40) < 0.002


def test_a_notebook_run_by_a_tool_stores_a_described_picture_and_no_widget(explorers):
    cell = nbformat.v4.new_code_cell("import helpers.explorers as e; e.explore_memory()")
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
    assert "widgets" not in notebook.metadata
    outputs = [output.data for output in notebook.cells[0].outputs]
    assert not any("widget" in mime_type for output in outputs for mime_type in output)
    (picture,) = (output for output in outputs if "image/png" in output)
    assert picture["text/plain"] == words(explorers["memory"])[1]
