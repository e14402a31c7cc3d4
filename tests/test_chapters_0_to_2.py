"""What the prose of the first three chapters says is what their code and explorers do.

A result that the prose reads out is set in bold. nbval holds the stored outputs to the code,
and these tests hold the prose to the stored outputs, or to a computation of their own.
"""

import math
import re
import tomllib

import nbformat
import numpy as np
import pytest
from lessons import CHAPTERS, ROOT, turns
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from nbconvert import HTMLExporter
from sklearn.datasets import load_wine, make_blobs, make_moons
from sklearn.dummy import DummyClassifier
from sklearn.metrics import pairwise_distances, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from helpers import check, environment
from helpers.check.verdict import NotYet
from helpers.explorers.k import KExplorer
from helpers.explorers.margin import MarginExplorer
from helpers.explorers.neighbours import PER_METRE, NeighboursExplorer
from helpers.explorers.rbf import RbfExplorer
from helpers.mistakes import Mistake
from helpers.plots import distance as plots
from helpers.plots.common import draw_points, draw_regions
from helpers.style import CLASS_TINTS

START, KNN, SVM = "00_start", "01_distance_and_knn", "02_svm_and_kernels"
NUMBER = r"-?\d+(?:\.\d+)?"


def read(chapter):
    return nbformat.read(ROOT / "notebooks" / f"{chapter}.ipynb", as_version=4)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


def descriptions(chapter, *cell_ids):
    return [
        output.data["text/plain"]
        for cell in read(chapter).cells
        for output in cell.get("outputs", [])
        if cell.id in cell_ids and "image/png" in output.get("data", {})
    ]


def run(chapter, *cell_ids):
    """The variables that these cells of the chapter define, with the drawing left out."""
    variables = {"np": np, "SVC": SVC, "KNeighborsClassifier": KNeighborsClassifier, "plots": plots}
    for cell in read(chapter).cells:
        if cell.id in cell_ids:
            exec(cell.source.partition("\nshow(")[0], variables)
    return variables


@pytest.mark.parametrize("chapter", [KNN, SVM])
def test_every_bold_result_stands_in_the_output_above_it(chapter):
    quoted, above = [], []
    for cell in read(chapter).cells:
        above = re.findall(NUMBER, printed(cell)) or above
        if cell.cell_type == "markdown":
            bold = re.findall(rf"\*\*({NUMBER})\*\*", cell.source)
            quoted += [(cell.id, number, number in above) for number in bold]
    assert quoted
    assert [(cell_id, number) for cell_id, number, found in quoted if not found] == []


@pytest.mark.parametrize("chapter", [KNN, SVM])
def test_every_comparison_with_scikit_learn_agrees(chapter):
    verdicts = re.findall(r": (True|False)\n", "".join(map(printed, read(chapter).cells)))
    assert set(verdicts) == {"True"}


@pytest.mark.parametrize(("chapter", "number", "count"), [(KNN, 1, 6), (SVM, 2, 5)])
def test_the_sections_that_hints_cite_exist(chapter, number, count):
    prose = "\n".join(cell.source for cell in read(chapter).cells)
    expected = [f"{number}.{section + 1}" for section in range(count)]
    assert re.findall(r"^## (\d\.\d) ", prose, re.MULTILINE) == expected


def test_numbers_in_the_descriptions_of_figures():
    wines = run(KNN, "moons", "wine")["wine_train"]
    share = wines.var(axis=0).max() / wines.var(axis=0).sum()
    assert f"proline supplies {share:.1%}" in descriptions(KNN, "scaler")[0]

    alpha = run(SVM, "line-on-moons", "gamma-scale", "weights")["alpha"]
    counts = f"{np.sum(alpha > 0)} are positive and {np.sum(alpha == 0)} are zero"
    assert counts in descriptions(SVM, "bumps-figure")[0]


def test_the_sizes_of_the_wine_data_and_of_the_feature_maps():
    assert "13 chemical measurements for each of 178" in str(read(KNN))
    assert load_wine().data.shape == (178, 13)
    two, three = (math.comb(100 + degree - 1, degree) for degree in (2, 3))
    assert f"{two:,} products of two, and {three:,} products of three" in str(read(SVM))


def test_the_route_gives_the_minutes_that_each_chapter_states():
    route = next(cell.source for cell in read(START).cells if cell.id == "route")
    rows = re.findall(r"\]\((0\d_\w+)\.ipynb\)[^|]*\|[^|]*\|([^|]*)\|", route)
    assert [START, *(chapter for chapter, _ in rows)] == CHAPTERS
    for chapter, minutes in rows:
        stated = re.search(r"\*\*Time:\*\* (.*?) minutes", read(chapter).cells[0].source)[1]
        sittings, lengths = (
            {"two": 2, "three": 3}.get(stated.split()[0], 1),
            re.findall(r"\d+", stated),
        )
        assert re.findall(r"\d+", minutes) == lengths * (sittings // len(lengths)), chapter


def test_the_score_that_is_worked_out_by_hand():
    w, b = run(SVM, "candidates")["lines"][2]
    score, length = w @ [9, 7] + b, np.linalg.norm(w)
    worked = next(cell.source for cell in read(SVM).cells if cell.id == "distance-to-line")
    assert f"- 3.5 = {score:g}$" in worked
    assert f"= {length:g}$, so it lies {score / length:g} units away" in worked


@pytest.mark.parametrize(("features", "method"), [(15, "kd_tree"), (16, "brute")])
def test_when_scikit_learn_searches_with_a_tree(features, method):
    X, y = make_blobs(100, n_features=features, random_state=0)
    assert KNeighborsClassifier().fit(X, y)._fit_method == method


def test_the_k_that_the_solution_is_said_to_pick():
    chapter = run(KNN, "moons", "k-curve", "folds")
    turn = turns(KNN)["turn-choose-k"]
    exec(turn.solution, chapter)
    assert f"picks {eval('choose_k(X_train, y_train, ks)', chapter)}." in turn.help


def test_self_checks_on_distance():
    twins, labels = [[0], [0], [5]], [0, 1, 1]
    assert KNeighborsClassifier(1).fit(twins, labels).score(twins, labels) < 1


def test_self_checks_on_the_svm():
    X, y = make_moons(100, noise=0.2, random_state=0)
    svm = SVC(gamma=1).fit(X, y)
    without_the_rest = SVC(gamma=1).fit(X[svm.support_], y[svm.support_])
    assert without_the_rest.decision_function(X) == pytest.approx(
        svm.decision_function(X), abs=0.01
    )
    assert svm.decision_function([[50, 0], [0, -50]]) == pytest.approx(svm.intercept_[0])
    X, y = make_blobs(50, n_features=20, random_state=0)
    assert SVC().fit(StandardScaler().fit_transform(X), y)._gamma == pytest.approx(0.05)


def test_the_answer_to_the_question_on_k():
    explorer = KExplorer()
    train, test = explorer.train_accuracy, explorer.test_accuracy
    assert train[0] > train[1:4].max()
    assert test[0] < test[1:4].min()
    assert (train[-1], test[-1]) == pytest.approx((0.5, 0.5), abs=0.01)


def test_the_answer_to_the_question_on_units():
    explorer = NeighboursExplorer()

    def seen(**changes):
        return explorer.render(**explorer.start | changes)[1]

    assert "Class 1 wins" in seen()
    assert re.search("Class 0 wins.* 100%", seen(unit="mm"))
    assert len({seen(unit=unit, standardise=True) for unit in PER_METRE}) == 1


def test_the_answer_to_the_question_on_the_margin():
    explorer = MarginExplorer()
    X, y, models = explorer.X, explorer.y, explorer.models
    start = models[explorer.start["C"]]
    faultless = next(model for model in models.values() if model.score(X, y) == 1)
    assert y[start.predict(X) != y].tolist() == [1]  # one triangle
    assert np.linalg.norm(faultless.coef_) > 10 * np.linalg.norm(start.coef_)


def test_the_answer_to_the_question_on_gamma():
    explorer = RbfExplorer()

    def seen(C, gamma):
        facts = r"(\d+) of (\d+) rows.* train accuracy is ([\d.]+) .* is (\d\.\d+)"
        description = explorer.render(C=C, gamma=gamma)[1]
        support, rows, train, validation = map(float, re.search(facts, description).groups())
        return {"support": support / rows, "train": train, "validation": validation}

    assert explorer.start == {"C": 1, "gamma": 1}
    start, local = seen(1, 1), seen(1, 100)
    assert local["support"] > 0.9
    assert local["train"] > start["train"]
    assert local["validation"] < start["validation"]
    assert seen(1000, 0.1)["validation"] > seen(1, 0.1)["validation"] + 0.05


def test_the_visible_check_notices_blocks_that_meet_only_themselves():
    def mean_distances(X):
        blocks = [X[start : start + 256] for start in range(0, len(X), 256)]
        sums = [pairwise_distances(block).sum(axis=1) for block in blocks]
        return np.concatenate(sums) / (len(X) - 1)

    with pytest.raises(NotYet) as verdict:
        check.mean_distances_memory(mean_distances)
    assert verdict.value.mistake is Mistake.WRONG_FOR_MANY


def test_the_visible_check_names_an_auc_of_both_columns():
    def sweep_k(X_train, y_train, X_test, y_test, ks):
        model = KNeighborsClassifier().fit(X_train, y_train)
        return roc_auc_score(y_test, model.predict_proba(X_test))

    with pytest.raises(NotYet) as verdict:
        check.sweep_at_one(sweep_k)
    assert verdict.value.mistake is Mistake.AUC_WRONG_COLUMN


def test_the_environment_check_asks_for_what_the_handout_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "workbook/student_files/requirements.txt").read_text().split()
    installed = dict(line.split(",")[0].split(">=") for line in lines)
    # Colab brings its own front end for ipywidgets 7, but JupyterLab 4 can only show version 8.
    assert (environment.OLDEST_PACKAGES | {"ipywidgets": "8.1"}).items() <= installed.items()
    assert project["requires-python"] == f">={environment.OLDEST_PYTHON}"


def test_the_environment_check_names_every_problem(monkeypatch):
    monkeypatch.setattr(environment, "OLDEST_PYTHON", "3.100")
    monkeypatch.setattr(
        environment, "OLDEST_PACKAGES", {"absent-package": "1", "numpy": "10.0", "scipy": "1.9"}
    )
    with pytest.raises(RuntimeError) as error:
        environment.check_environment()
    python, absent, numpy, _advice = str(error.value).splitlines()
    assert "needs 3.100 or newer" in python
    assert absent == "absent-package is not installed."
    assert numpy.startswith(f"numpy {np.__version__} is too old")


@pytest.mark.parametrize(
    ("model", "classes"), [(SVC(), 2), (KNeighborsClassifier(), 3), (DummyClassifier(), 2)]
)
def test_regions_have_the_tint_of_the_predicted_class(model, classes):
    centres = np.array([[0, 0], [5, 0], [0, 5]])[:classes]
    X, y = make_blobs(60, centers=centres, cluster_std=0.5, random_state=0)
    canvas = FigureCanvasAgg(Figure())
    ax = canvas.figure.subplots()
    draw_regions(ax, model.fit(X, y), X, resolution=40)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1] / 255
    tints = [to_hex(pixels[int(up), int(across)]) for across, up in ax.transData.transform(centres)]
    assert tints == [CLASS_TINTS[label].lower() for label in model.predict(centres)]


def test_data_that_cannot_be_drawn_is_refused():
    ax = Figure().subplots()
    with pytest.raises(ValueError, match=r"two features.*\(4, 3\)"):
        draw_points(ax, np.zeros((4, 3)), [0, 0, 1, 1])
    with pytest.raises(ValueError, match="there are 4"):
        draw_points(ax, np.zeros((4, 2)), [0, 1, 2, 3])


def test_a_figure_has_its_description_as_alt_text_in_a_browser(page):
    html, _ = HTMLExporter().from_notebook_node(read(START))
    page.route("**/*", lambda route: route.abort())  # the page would fetch MathJax
    page.set_content(html)
    alt = page.locator(".jp-OutputArea img").get_attribute("alt")
    assert [alt] == descriptions(START, "preview")
