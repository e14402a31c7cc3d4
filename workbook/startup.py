"""Settings for the whole process, which more than halve the time that its imports take."""

import gc
import sys


def quicken_imports() -> None:
    # jsonschema spends seconds building a parser for this optional package, which notebooks
    # never need, unless it is marked as absent.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(20_000)  # by default, a fifth of the imports' time goes to collecting
