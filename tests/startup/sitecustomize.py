"""Run by each Python that a test starts, to make its imports quicker as `workbook` does."""

import gc
import sys

sys.modules["rfc3987_syntax"] = None
gc.set_threshold(20_000)
