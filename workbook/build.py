"""`workbook build`: make every generated file from the masters, or say which are out of date."""

from pathlib import Path

import nbformat

from workbook.course import Course
from workbook.layout import RELEASE, SCRIPT_FILE, chapters, chapters_folder
from workbook.rendering import templates
from workbook.text import write_whole
from workbook.translation import build_translations, languages

SCRIPT_TAG = "script"


def build(course: Course, check: bool) -> list[str]:
    """Return one sentence for each problem that remains. With `check`, write nothing."""
    root = course.root
    problems = _keep(root, RELEASE, course.master.edition_text(), check)
    problems += build_translations(root, check)
    for language in languages(root):
        if script := _script(root, language):
            path = chapters_folder(Path(), language) / SCRIPT_FILE
            problems += _keep(root, path, script, check)
    return problems


def _script(root: Path, language: str) -> str:
    """The worked example as a program: the chapter cells that carry the tag."""
    parts = []
    for chapter in chapters(root, language):
        cells = nbformat.read(chapter, as_version=4).cells
        if tagged := [c.source for c in cells if SCRIPT_TAG in c.metadata.get("tags", [])]:
            header = templates(root, language).get_template("script_header.py.j2")
            parts += [header.render(chapter=chapter.name).strip(), *tagged]
    return "\n\n\n".join(parts) + "\n" if parts else ""


def _keep(root: Path, relative: Path, content: str, check: bool) -> list[str]:
    path = root / relative
    if path.exists() and path.read_text(encoding="utf-8") == content:
        return []
    if check:
        return [f"{relative.as_posix()} is out of date."]
    write_whole(path, content)
    return []
