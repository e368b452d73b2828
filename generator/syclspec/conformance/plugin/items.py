"""What pytest's items say about themselves."""

import inspect
import traceback
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any

import pytest

from syclspec import bundled
from syclspec.conformance.building.sources import Code
from syclspec.conformance.device import aspect_query
from syclspec.conformance.judgement import blank_result
from syclspec.conformance.plugin.coverage import Coverage, CoverPattern
from syclspec.conformance.plugin.suite import Suite, SuiteSnippet
from syclspec.model import DeviceInfo, Outcome, Result

_SUITE = pytest.StashKey[Suite | None]()


def suite_of(node: Any) -> Suite | None:
    """The `Suite` at the top of the file of a test or of a module."""
    module = node.getparent(pytest.Module)
    if module is None or not isinstance(node, pytest.Function | pytest.Module):
        return None
    if _SUITE not in module.stash:
        found = [each for each in vars(module.obj).values() if isinstance(each, Suite)]
        if len({suite.extension for suite in found}) > 1:
            raise pytest.Collector.CollectError("Give each extension's Suite a file of its own.")
        module.stash[_SUITE] = found[0] if found else None
    suite: Suite | None = module.stash[_SUITE]
    return suite


def is_bundled(node: pytest.Item | pytest.Collector) -> bool:
    return str(node.path).startswith(f"{bundled.SUITES}/")


def device_of(item: pytest.Item) -> DeviceInfo | None:
    device = item.callspec.params.get("device") if hasattr(item, "callspec") else None
    return device if isinstance(device, DeviceInfo) else None


def check_name(item: pytest.Item) -> tuple[str, str]:
    """The test's name, and its parameters other than the device."""
    name, _, parameters = item.name.removesuffix("]").partition("[")
    if device := device_of(item):
        parameters = parameters.removeprefix(device.filter).removeprefix("-")
    owner = item.getparent(pytest.Class)
    return f"{owner.name}.{name}" if owner else name, parameters


def claims_of(item: pytest.Item) -> list[CoverPattern]:
    marks = item.iter_markers("sycl_covers")
    return [CoverPattern(pattern, mark.kwargs["kinds"]) for mark in marks for pattern in mark.args]


def line_of(node: Any, error: BaseException | None = None) -> int:
    """The last line of the node's file that the error came through, or else the node's first."""
    path = str(node.path)
    if isinstance(error, SyntaxError) and error.filename == path and error.lineno:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__) if error else ()
    lines = [line for frame, line in frames if frame.f_code.co_filename == path]
    return lines[-1] if lines else ((isinstance(node, pytest.Item) and node.location[1]) or 0) + 1


def codes_of(item: pytest.Function, suite: Suite) -> Iterator[Code]:
    """The snippets that the item can be seen to use. Any other is compiled when it is called."""
    yield from _codes_of_function(item.function)
    if hasattr(item, "callspec"):
        yield from _codes_in([*item.callspec.params.values()], vars(item.module))
    for mark in item.iter_markers("sycl_needs"):
        queries = (aspect_query(suite.extension, name) for name in mark.kwargs["aspects"])
        yield from filter(None, queries)


@cache
def _codes_of_function(function: Any) -> tuple[Code, ...]:
    inner = function.hypothesis.inner_test if hasattr(function, "hypothesis") else function
    inner = inspect.unwrap(inner)
    return tuple(_codes_in([inner], getattr(inner, "__globals__", {})))


def _codes_in(pending: list[Any], module: dict[str, Any]) -> Iterator[Code]:
    seen: dict[int, object] = {}
    while pending:
        if id(thing := pending.pop()) in seen:
            continue
        seen[id(thing)] = thing
        if isinstance(thing, SuiteSnippet):
            yield from thing._codes
        elif isinstance(thing, dict):
            pending += thing.values()
        elif isinstance(thing, list | tuple):
            pending += thing
        elif isinstance(thing, partial):
            pending += thing.func, *thing.args, *thing.keywords.values()
        elif inspect.isfunction(thing) and thing.__globals__ is module:
            pending += [module.get(name) for name in _names_in(thing.__code__)]
            pending += inspect.getclosurevars(thing).nonlocals.values() if thing.__closure__ else ()
        elif not isinstance(thing, Suite | type | ModuleType) and hasattr(thing, "__dict__"):
            # An object that wraps snippets, or a decorator's.
            pending += [
                v for v in vars(thing).values() if not hasattr(v, "__dict__") or callable(v)
            ]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def blank_results(item: pytest.Item, coverage: Coverage) -> dict[str, Result]:
    """By its id, a result for each declaration that the item covers, or else one for the item."""
    extension = coverage.extension.name
    check = "/".join(filter(None, check_name(item)))
    claims = claims_of(item)
    blanks = {
        declaration.id: blank_result(extension, declaration, clauses, check)
        for declaration, clauses in coverage.resolve(claims).items()
    }
    if not blanks:
        named = claims[0].pattern.removeprefix(f"{extension}/") if claims else extension.upper()
        blanks[f"{extension}/{named}"] = Result(
            id=f"{extension}/{named}/{check}",
            extension=extension,
            subject=named.partition("(")[0].partition("/")[0],
            outcome=Outcome.UNTESTED,
        )
    device = device_of(item)
    category: Any = "optimisation" if is_marked(item, "optimisation") else "conformance"
    return {
        name: replace(blank, device=device.filter if device else None, category=category)
        for name, blank in blanks.items()
    }


def is_marked(item: pytest.Item, marker: str) -> bool:
    return item.get_closest_marker(f"sycl_{marker}") is not None
