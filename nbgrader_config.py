"""Makes nbgrader's commands and Formgrader grade as `workbook grade` does.

Deadlines and limits are in course.toml. Without this file nbgrader runs students' code
unconfined, and its feedback shows the hidden tests.
"""

from importlib.util import find_spec
from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "knn-svm"

c.GenerateAssignment.exporter_class = "workbook.plugins.Release"
c.GenerateAssignment.preprocessors = []
c.Autograde.exporter_class = "workbook.plugins.Autograde"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = []
c.GenerateFeedback.exporter_class = "workbook.plugins.Feedback"
c.GenerateFeedback.preprocessors = []
c.ExportApp.plugin_class = "workbook.plugins.Export"
c.ExchangeFactory.release_assignment = "workbook.plugins.ReleaseToExchange"
c.ExchangeFactory.collect = "workbook.plugins.CollectWithoutLinks"

# Not an import: after an error here, nbgrader would go on with its unsafe defaults.
if package := find_spec("workbook"):
    templates = Path(package.submodule_search_locations[0], "templates")
    c.HTMLExporter.template_file = str(templates / "formgrader.html.j2")

# nbgrader would skip a changed test, a new mark or a resubmission without a newer timestamp.
c.GenerateAssignment.force = True
c.Autograde.force = True
c.GenerateFeedback.force = True
