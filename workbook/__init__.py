"""The `workbook` command: build the course, take submissions in, grade them and report."""
