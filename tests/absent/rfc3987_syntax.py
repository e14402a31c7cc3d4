"""jsonschema takes seconds to load this optional package. `workbook` hides it in the same way."""

raise ImportError
