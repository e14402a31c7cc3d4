"""The JupyterLab that a student gets, in headless Chromium."""

import shlex
import sys

import pytest
from browser import jupyter_server, needs_chromium
from support import write_files

from workbook.publishing.edition import student_files

expect = pytest.importorskip("playwright.sync_api").expect


def open_start(page, url, token, path=""):
    page.goto(f"{url}/{path}?token={token}")
    expect(page.locator(".jp-Notebook .jp-Cell").first).to_be_visible()
    return page.locator("#jp-MainMenu").get_by_role("menuitem")


@needs_chromium
def test_the_start_notebook_opens_and_runs_without_the_instructors_menus(page, tmp_path):
    with jupyter_server([sys.executable, "-m", "workbook", "lab"], tmp_path) as (url, token):
        menus = open_start(page, url, token)
        expect(menus).to_have_text(
            ["File", "Edit", "View", "Run", "Kernel", "Tabs", "Settings", "Help"]
        )
        expect(page.get_by_title("Nbgrader Create Assignment")).to_have_count(0)
        assert page.request.get(f"{url}/formgrader?token={token}").status == 404
        assert page.request.get(f"{url}/api/terminals?token={token}").ok

        expect(page.get_by_role("button", name="| Idle")).to_be_visible()
        expect(page.get_by_text("You are ready to start")).to_have_count(0)
        menus.get_by_text("Run", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
        expect(page.get_by_text("You are ready to start")).to_have_count(1)
    assert (tmp_path / "my-work" / "exercises.ipynb").exists()


@needs_chromium
def test_the_hungarian_handouts_own_command_gives_hungarian_menus(page, fresh_assignment, tmp_path):
    files = student_files(fresh_assignment, "hu")
    _python, *arguments = shlex.split(
        next(line for line in files["README.md"].decode().splitlines() if "helpers.lab" in line)
    )
    with jupyter_server([sys.executable, *arguments], write_files(tmp_path, files)) as server:
        menus = open_start(page, *server, "lab/tree/00_start.ipynb")
        expect(menus.first).to_have_text("Fájl")
        menus.get_by_text("Futtatás").click()
        expect(page.locator(".lm-Menu")).to_contain_text("A kijelölt cella futtatása")
        expect(page.locator(".lm-Menu")).to_contain_text("Kernel újraindítása és Az összes cella")
