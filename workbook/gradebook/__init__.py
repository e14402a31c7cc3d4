"""nbgrader's gradebook, and what the workbook reads from it and writes to it."""
