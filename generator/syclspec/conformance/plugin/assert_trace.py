"""Counting the `assert` statements and the assertions of NumPy and pytest that a test runs.

pytest reports an `assert` that held only with a setting of the user's, and only in test files.
"""

import ast
import linecache
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from syclspec import bundled
from syclspec.conformance.plugin.assertions import tally

_Tracer = Callable[[FrameType, str, Any], Any]

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *(str(Path(file).parents[up]) for file, up in ((__file__, 2), (np.__file__, 1))),
)
_NUMPY_TESTING = str(Path(np.__file__).with_name("testing"))
_PYTEST_RAISES = "/_pytest/raises.py", "/_pytest/python_api.py"
_tracers: dict[str, _Tracer | None] = {}  # by file


@contextmanager
def counting_asserts(test_file: Path) -> Iterator[None]:
    if sys.gettrace():  # a debugger or a coverage tool is tracing, so the source has to tell
        tally.values += "assert" in "".join(linecache.getlines(str(test_file)))
        yield
        return
    sys.settrace(_on_call)
    try:
        yield
    finally:
        if sys.gettrace() is _on_call:
            sys.settrace(None)


def _on_call(frame: FrameType, event: str, argument: Any) -> Any:
    file = frame.f_code.co_filename
    if file not in _tracers:
        _tracers[file] = _tracer_for(file)
    tracer = _tracers[file]
    return tracer and tracer(frame, event, argument)


def _tracer_for(file: str) -> _Tracer | None:
    if file.startswith(_NUMPY_TESTING):
        return _count_numpy
    if file.endswith(_PYTEST_RAISES):
        return _count_raises
    is_library = file.startswith(_LIBRARIES) and not file.startswith(str(bundled.SUITES))
    return _follow_lines if not is_library and _asserts_in(file) else None


def _count_numpy(frame: FrameType, *_: Any) -> None:
    code, caller = frame.f_code, frame.f_back
    is_nested = caller and caller.f_code.co_filename.startswith(_NUMPY_TESTING)
    if code.co_name.startswith("assert_") and code.co_argcount and not is_nested:
        actual = frame.f_locals[code.co_varnames[0]]
        tally.values += actual.size if isinstance(actual, np.ndarray) else 1


def _count_raises(frame: FrameType, *_: Any) -> None:
    tally.values += frame.f_code.co_name == "__exit__"


def _follow_lines(frame: FrameType, *_: Any) -> _Tracer | None:
    if not (statements := _own_asserts(frame.f_code, frame.f_code.co_filename)):
        return None
    last = None

    def on_line(frame: FrameType, event: str, _: Any) -> _Tracer:
        nonlocal last
        if event == "line":
            statement = statements.get(frame.f_lineno)
            tally.values += statement is not None and statement != last
            last = statement
        return on_line

    return on_line


@cache
def _own_asserts(code: CodeType, file: str) -> dict[int, int]:
    if code.co_name.startswith("<"):  # a comprehension or a lambda, perhaps inside an assert
        return {}
    statements = _asserts_in(file)
    return {line: statements[line] for *_, line in code.co_lines() if line and line in statements}


@cache
def _asserts_in(file: str) -> dict[int, int]:
    """For each line of an `assert`, its first line."""
    source = "".join(linecache.getlines(file))
    try:
        nodes = ast.walk(ast.parse(source)) if "assert" in source else ()
    except (SyntaxError, ValueError):
        return {}
    return {
        line: node.lineno
        for node in nodes
        if isinstance(node, ast.Assert)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
