"""The marking page, served and as a file, in a real browser and by keyboard alone."""

import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from browser import PATIENCE, needs_chromium
from marked_class import apply, edit, marking_server, record, reworded, standing_of
from support import NO_ROOT, grades

from workbook.course.result import Verdict

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
pytestmark = needs_chromium

CELL, ATTACK = "ex1_written", "window.attacked=1"
SCRIPTS = f"</script><script>{ATTACK}</script><img src=x onerror={ATTACK}>[x](javascript:{ATTACK})"
STUDENTS = ["pupil-a", "pupil-b", "pupil-c", "pupil-d"]


def own_words(student_id):
    """Enough that no answer looks copied."""
    return " ".join(f"{student_id[-1]}{n}" for n in range(20))


@pytest.fixture
def course(assignment):
    record(
        assignment,
        {id: {CELL: f"Text {id[-1]}: 5*5*8 {SCRIPTS} {own_words(id)}"} for id in STUDENTS},
    )
    return assignment


@pytest.fixture
def tab(page):
    """At a laptop's size, in a window that can have more tabs. No script may fail or intrude."""
    window = page.context.browser.new_context(viewport={"width": 1366, "height": 660})
    errors = []
    window.on("weberror", lambda error: errors.append(error.error))
    yield (opened := window.new_page())
    assert errors == []
    assert opened.evaluate("window.attacked") is None


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def at(tab, number):
    """Wait for the answer with this number, and give its student."""
    expect(tab.locator("#whose")).to_contain_text(f"Answer {number} of")
    return f"pupil-{tab.locator('#answer').inner_text()[5]}"


def saved(tab):
    expect(tab.locator("#saving")).to_have_text("✓ Saved")


def manual_scores(course, students):
    return [grades(course)[id]["manual_score"] for id in students]


def test_a_class_is_marked_by_keys_and_the_reports_follow(course, tab):
    with marking_server(course) as url:
        for request in (url.partition("?")[0], Request(url, headers={"Host": "elsewhere.invalid"})):
            with pytest.raises(HTTPError, match="40[34]"):
                build_opener(ProxyHandler({})).open(request)
        tab.goto(url)
        order = [at(tab, 1)]
        assert f"5*5*8 {SCRIPTS}" in tab.locator("#answer").inner_text()
        assert "pupil" not in tab.locator("body").inner_text()
        for part in ("#question", "#sheet", "#model", "#criteria", "#save"):
            expect(tab.locator(part)).to_be_in_viewport(ratio=1)
        press(tab, "Enter")
        expect(tab.locator("#hint")).to_contain_text("Tick the criteria")
        press(tab, "1", "2", "Enter")
        order.append(at(tab, 2))
        press(tab, "1", "c")
        tab.keyboard.type(f"Say 2*3*4. {SCRIPTS}\n")
        order.append(at(tab, 3))
        tab.keyboard.type("7,5\n")
        expect(tab.locator("#hint")).to_contain_text("not a number from 0 to 2")
        press(tab, "Escape", "q")
        tab.keyboard.type("0,5")
        tab.locator("#score").hover()
        tab.mouse.wheel(0, -300)
        tab.reload()
        at(tab, 3)
        expect(tab.locator("#score")).to_have_value("0,5")
        press(tab, "Enter")
        order.append(at(tab, 4))
        press(tab, "ArrowLeft", "n")
        expect(tab.locator("#whose")).to_have_text(f"Answer 3 of 4 · {order[2]}")
        press(tab, "Enter")
        at(tab, 4)
        press(tab, "ArrowLeft", "ArrowLeft")
        at(tab, 2)
        reworded(course, "a distance combines", "a distance mixes")
        expect(tab.locator("#criterion-0")).to_contain_text("mixes")
        expect(tab.locator("#criterion-0")).to_have_attribute("aria-pressed", "true")
        press(tab, "Enter")
        at(tab, 4)
        tab.locator("#worth-0").fill("0,25")
        press(tab, "Enter", "0", "Enter")
        expect(tab.locator("#finished h1")).to_contain_text("4 marked")
        deadline = time.monotonic() + PATIENCE
        while manual_scores(course, order) != ["1.25", "0.25", "0.5", "0"]:
            assert time.monotonic() < deadline, manual_scores(course, order)
            tab.wait_for_timeout(200)
    feedback = course.feedback(order[2]).read_text(encoding="utf-8")
    assert "Say 2*3*4." in feedback
    assert standing_of(course, order[0]).marks[CELL].marker == "Tutor"


def test_a_stopped_server_a_second_tab_and_a_regrade_lose_nothing(course, tab):
    with marking_server(course) as url:
        tab.goto(url)
        first = at(tab, 1)
        tab.wait_for_function("() => texts.size === 4")
    press(tab, "a", "Enter")
    second = at(tab, 2)
    expect(tab.locator("#trouble")).to_contain_text("Not saved yet: 1")

    with marking_server(course) as url:
        other = tab.context.new_page()
        other.goto(url)
        saved(tab)
        expect(tab.locator("#trouble")).to_be_hidden()
        assert at(other, 2) == second
        press(other, "1", "Enter")
        saved(other)
        other.close()
        press(tab, "0", "Enter")
        expect(tab.locator("#told")).to_contain_text("Tutor gave 0, but Tutor gave 1")

        third = at(tab, 3)
        record(course, {third: {CELL: "Text z: quite new."}})
        expect(tab.locator("#badges")).to_contain_text("replaced")
        expect(tab.locator("#answer")).to_contain_text("5*5*8")
        press(tab, "2", "Enter")
        expect(tab.locator("#told")).to_contain_text("kept with the text that you saw")
        assert standing_of(course, third).marks[CELL].is_empty

        press(tab, "/")
        tab.keyboard.type(f"{third.upper()}\n")
        expect(tab.locator(".pair")).to_contain_text("5*5*8")
        expect(tab.locator(".pair")).to_contain_text("quite new")
        tab.get_by_role("button", name="Confirm").press("Enter")
        expect(tab.locator("#student h1")).to_contain_text("graded")
        press(tab, "/")
        tab.keyboard.type(f"{second}\n")
        tab.get_by_role("button", name="Take").press("Enter")
        expect(tab.locator("#student h1")).to_contain_text("graded")
    assert manual_scores(course, [first, second, third]) == ["2", "0", "1"]


def test_marks_that_a_stopped_server_never_got_can_be_imported(course, tab, command, tmp_path):
    with marking_server(course) as url:
        tab.goto(url)
        first = at(tab, 1)
    press(tab, "a", "Enter")
    with tab.expect_download() as started:
        tab.get_by_role("button", name="Download the unsaved marks").press("Enter")
    started.value.save_as(tmp_path / "unsaved.json")
    assert "1 saved" in command(course.root, "import", tmp_path / "unsaved.json")
    assert manual_scores(course, [first]) == ["2"]


def test_review_shows_the_failing_call_and_the_pair_and_a_scheme_needs_no_criteria(assignment, tab):
    course = reworded(assignment, "- 1 point:", "- Look for:")
    failed = Verdict(False, "NO_ROOT", details=f"Last call: euclidean(1, 2) gave {SCRIPTS}")
    record(course, {"1": {"ex1_euclidean": NO_ROOT}}, doubts=[SCRIPTS], ex1_euclidean_test=failed)
    copied = " ".join(f"word{n}" for n in range(30))
    record(course, {"2": {CELL: copied}, "3": {CELL: f"{copied} more"}})
    with marking_server(course) as url:
        tab.goto(url)
        for number, score in ((1, "1.5"), (2, "1.5")):
            expect(tab.locator("#whose")).to_contain_text(f"Answer {number}")
            tab.keyboard.type(f"{score}\n")
        expect(tab.locator("#go-on")).to_contain_text("Review")
        press(tab, "Enter")
        for expected in (SCRIPTS, "Last call: euclidean(1, 2)", "np.sum((u - v) ** 2)"):
            expect(tab.locator("#student")).to_contain_text(expected, use_inner_text=True)
        tab.locator("#score-ex1_euclidean_test").fill("0,5")
        tab.locator("#comment-ex1_euclidean").fill("Nearly.")
        press(tab, "Escape", "f")
        expect(tab.locator("#reasons")).to_contain_text("nearly the same as 3")
        expect(tab.locator(".pair .answer")).to_have_text([copied, f"{copied} more"])
        saved(tab)
    rows = [(row["status"], row["score"]) for row in grades(course).values()]
    assert rows == [("graded", "31.5"), ("review", "33.5"), ("review", "33.5")]
    assert standing_of(course, "1").comments == {"ex1_euclidean": "Nearly."}


def test_an_assistant_marks_in_a_file_and_the_import_overwrites_nothing(
    course, tab, command, tmp_path
):
    command(course.root, "split", "Second Marker")
    sent = (course.reports / "marking/knn_svm-second-marker.html").rename(tmp_path / "page.html")
    assert "pupil" not in sent.read_text(encoding="utf-8")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.context.set_offline(True)
    tab.goto(sent.as_uri())

    def download(name):
        with tab.expect_download() as started:
            press(tab, "d")
        started.value.save_as(tmp_path / name)
        return tmp_path / name

    order = []
    for number in (1, 2, 3, 4):
        order.append(at(tab, number))
        press(tab, "1", "Enter")
        if number == 2:
            tab.reload()
    apply(course, edit(course, order[0], [0, 1]))
    record(course, {order[1]: {CELL: "Rewritten."}})
    output = command(course.root, "import", download("first.json"))
    assert "2 saved, 1 in conflict, 1 outdated" in output
    assert f"{order[0]}, {CELL}: Second Marker gave 1, but Tutor gave 2" in output
    assert [grades(course)[id]["status"] for id in order] == [*["review"] * 2, *["graded"] * 2]

    press(tab, "ArrowLeft")
    expect(tab.locator("#marking")).to_be_visible()
    press(tab, "2", "Enter")
    assert "1 saved, 3 already there" in command(course.root, "import", download("second.json"))
    assert "4 already there" in command(course.root, "import", tmp_path / "first.json")
    assert manual_scores(course, order) == ["2", "1", "1", "2"]
    assert standing_of(course, order[3]).marks[CELL].marker == "Second Marker"


def test_the_class_report_fits_a_phone(course, tab):
    record(course, {"x" * 60: {}}, doubts=["a_long_name" * 9])
    tab.set_viewport_size({"width": 320, "height": 600})
    tab.goto((course.reports / "class_report.html").as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    tab.get_by_role("link", name="pupil-a").last.click()
    expect(tab.locator("h1")).to_have_text("Your feedback")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
