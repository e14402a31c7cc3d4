"""Which statements of a cell to run, when running all of them is not safe or not wanted."""

import ast
import builtins
from collections.abc import Collection
from enum import StrEnum


class Depth(StrEnum):
    EVERYTHING = "everything"
    DEFINITIONS = "definitions"  # imports, functions, classes and new variables
    CONSTANTS = "constants"  # the same, without anything that calls or loops


_CAN_RUN_LONG = (ast.Call, ast.While, ast.For, ast.comprehension)


def is_wanted(statement: ast.stmt, depth: Depth, protected: Collection[str]) -> bool:
    """Below full depth, only a `def` may take over a protected name or a builtin."""
    if depth is Depth.EVERYTHING or isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return True
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return not any((name.asname or name.name) in protected for name in statement.names)
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.If | ast.Try):
        return False
    parts = list(ast.walk(statement))
    if depth is Depth.CONSTANTS and not _is_quick(statement):
        return False
    stored = [part for part in parts if isinstance(getattr(part, "ctx", None), ast.Store)]
    return not any(
        isinstance(target, ast.Attribute | ast.Subscript)
        or (isinstance(target, ast.Name) and (target.id in protected or target.id in _BUILTINS))
        for target in stored
    )


_BUILTINS = frozenset(dir(builtins))


def _is_quick(node: ast.AST) -> bool:
    if isinstance(node, ast.Lambda):
        return True
    return not isinstance(node, _CAN_RUN_LONG) and all(map(_is_quick, ast.iter_child_nodes(node)))
