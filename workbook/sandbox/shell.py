"""An IPython shell that runs a student's cells and collects what they show."""

import ast
import base64
import builtins
import io
import linecache
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from traitlets.config import Config

from workbook.sandbox.limits import MAX_DISPLAY_A_CELL, MAX_OUTPUTS_A_CELL, MAX_TEXT_A_CELL
from workbook.sandbox.statements import Depth, is_wanted

CUT_NOTICE = "\n[The rest of this output was cut.]\n"


class Outputs:
    """One cell's outputs, up to the limits."""

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []
        self._text_left = MAX_TEXT_A_CELL
        self._display_left = MAX_DISPLAY_A_CELL

    def add_text(self, stream: str, text: str) -> None:
        if self._text_left <= 0:
            return
        kept = text[: self._text_left]
        self._text_left -= len(kept)
        if self._text_left <= 0:
            kept += CUT_NOTICE
        if self.items and self.items[-1].get("name") == stream:
            self.items[-1]["text"] += kept
        else:
            self.items.append({"name": stream, "text": kept})

    def add_display(self, bundle: dict[str, Any]) -> None:
        data = {
            kind: base64.b64encode(content).decode() if isinstance(content, bytes) else content
            for kind, content in bundle.items()
            if isinstance(content, str | bytes)
        }
        self._display_left -= sum(map(len, data.values()))
        if self._display_left >= 0 and len(self.items) < MAX_OUTPUTS_A_CELL:
            self.items.append({"data": data})
        else:
            self.add_text("stdout", CUT_NOTICE)
            self._text_left = 0


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outputs: Outputs, name: str) -> None:
        self._outputs, self._name = outputs, name

    def write(self, text: str) -> int:
        self._outputs.add_text(self._name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        StudentShell.instance().outputs.add_display(data)

    def clear_output(self, wait: bool = False) -> None:
        StudentShell.instance().outputs.items.clear()


class StudentShell(InteractiveShell):
    """Runs statement by statement, so no hook that a cell installs can skip a later cell."""

    outputs: Outputs
    _transform: Callable[[str], str]
    _builtins: dict[str, Any]

    @classmethod
    def create(cls) -> "StudentShell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, display_pub_class=_Publisher, colors="nocolor")
        shell.builtin_trap.activate()
        for installer in ("pip", "conda", "mamba", "uv"):
            shell.register_magic_function(_no_install, magic_name=installer)
        shell.outputs = Outputs()
        shell._transform = TransformerManager().transform_cell
        shell._builtins = vars(builtins).copy()
        return shell

    def enable_gui(self, gui: str | None = None) -> None:
        """Figures are drawn inline, so `%matplotlib` has no event loop to start."""

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, cmd: str) -> None:
        """`!command`, without the terminal that IPython would open for it."""
        with tempfile.TemporaryFile() as log:
            subprocess.run(self.var_expand(cmd, depth=1), shell=True, stdout=log, stderr=log)
            log.seek(0)
            print(log.read(MAX_TEXT_A_CELL).decode(errors="replace"), end="")

    @contextmanager
    def collecting(self) -> Iterator[Outputs]:
        """Collect outputs, and afterwards undo any change to Python's builtins."""
        self.outputs = outputs = Outputs()
        sys.stdout, sys.stderr = _Stream(outputs, "stdout"), _Stream(outputs, "stderr")
        try:
            yield outputs
        finally:
            builtins.__dict__.update(self._builtins)

    def run_source(
        self, source: str, depth: Depth, protected: Collection[str]
    ) -> BaseException | None:
        """Run one cell and return its first error. Definitions after an error still count."""
        try:
            code = self._transform(source)
            name = f"<cell {len(linecache.cache)}>"
            linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
            statements = ast.parse(code, name).body
        except Exception as error:
            return error
        first_error = None
        for statement in statements:
            if not is_wanted(statement, depth, protected):
                continue
            shown = statement is statements[-1] and not code.rstrip().endswith(";")
            try:
                self._run_statement(statement, name, shown)
            except BaseException as error:
                first_error = first_error or error
                depth = Depth.CONSTANTS
            finally:
                builtins.__dict__.update(self._builtins)
        self.events.trigger("post_execute")  # draws the open figures
        return first_error

    def _run_statement(self, statement: ast.stmt, name: str, shown: bool) -> None:
        if shown and isinstance(statement, ast.Expr):
            value = eval(compile(ast.Expression(statement.value), name, "eval"), self.user_ns)
            if value is not None:
                display(value)
        else:
            exec(compile(ast.Module([statement], []), name, "exec"), self.user_ns)


def _no_install(line: str) -> None:
    print("Packages are not installed during grading.")


def describe(error: BaseException) -> dict[str, str]:
    """The error as plain data, with the student's own lines as its traceback."""
    kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    frames = traceback.extract_tb(error.__traceback__, limit=-30)
    own = [frame for frame in frames if frame.filename.startswith("<cell")]
    lines = traceback.format_list(own) + traceback.format_exception_only(error)
    return {"kind": kind.__name__, "text": lines[-1][:1000], "traceback": "".join(lines)[-4000:]}
