"""Run by each Python that a test starts, to make its imports quicker as `workbook` does."""

from pathlib import Path
from runpy import run_path

# By its path, since some of these Pythons must not have the package, or have another copy.
run_path(str(Path(__file__).parents[2] / "workbook" / "startup.py"))["quicken_imports"]()
