"""What pytest's items say about themselves."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

import pytest

from syclspec.conformance.building.sources import Code
from syclspec.conformance.plugin.coverage import Claim, Coverage
from syclspec.conformance.plugin.outcomes import blank_result
from syclspec.conformance.plugin.suite import HostFunction, Kernel, Suite
from syclspec.conformance.running.runners import aspect_query
from syclspec.model import DeviceInfo, Outcome, Result

_SUITE = pytest.StashKey[Suite | None]()


def suite_of(node: Any) -> Suite | None:
    """The `Suite` at the top of the node's file."""
    module = node.getparent(pytest.Module)
    if module is None or not isinstance(node, pytest.Function):
        return None
    if _SUITE not in module.stash:
        found = [each for each in vars(module.obj).values() if isinstance(each, Suite)]
        if len({suite.extension for suite in found}) > 1:
            raise pytest.Collector.CollectError("Give each extension's Suite a file of its own.")
        module.stash[_SUITE] = found[0] if found else None
    suite: Suite | None = module.stash[_SUITE]
    return suite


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


def claims_of(item: pytest.Item) -> list[Claim]:
    marks = item.iter_markers("sycl_covers")
    return [Claim(pattern, mark.kwargs["kinds"]) for mark in marks for pattern in mark.args]


def codes_of(item: pytest.Function, suite: Suite, seen: set[int]) -> Iterator[Code]:
    """The snippets that the item can be seen to use. Any other is compiled when it is called."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    pending = [item.function, *parameters.values()]
    while pending:
        if id(thing := pending.pop()) in seen:
            continue
        seen.add(id(thing))
        if isinstance(thing, HostFunction | Kernel):
            yield thing._code
        elif isinstance(thing, dict):
            pending += thing.values()
        elif isinstance(thing, list | tuple):
            pending += thing
        elif inspect.isfunction(thing) and thing.__globals__ is vars(item.module):
            pending += [thing.__globals__.get(name) for name in _names_in(thing.__code__)]
    for mark in item.iter_markers("sycl_needs"):
        yield from (aspect_query(suite.extension, name) for name in mark.kwargs["aspects"])


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def blank_results(item: pytest.Item, extension: str, coverage: Coverage | None) -> list[Result]:
    """One result for each declaration that the item covers, or else one for the item."""
    check = "/".join(filter(None, check_name(item)))
    claims = claims_of(item)
    covered = coverage.resolve(claims) if coverage else {}
    blanks = [blank_result(extension, each, clauses, check) for each, clauses in covered.items()]
    if not blanks:
        named = claims[0].pattern.removeprefix(f"{extension}/") if claims else macro_of(extension)
        subject = named.partition("(")[0].partition("/")[0]
        blank = Result(
            id=f"{extension}/{named}/{check}",
            extension=extension,
            subject=subject,
            outcome=Outcome.UNTESTED,
        )
        macro = coverage and coverage.extension.feature_macro
        if coverage and claims and subject != (macro.name if macro else macro_of(extension)):
            message = (
                f"The test covers `{named}`, which {coverage.extension.file} does not declare."
            )
            blank = replace(blank, outcome=Outcome.INCONCLUSIVE, message=message)
        blanks = [blank]
    device = device_of(item)
    return [
        replace(
            blank,
            device=device.filter if device else None,
            category="optimisation" if is_marked(item, "optimisation") else "conformance",
        )
        for blank in blanks
    ]


def is_marked(item: pytest.Item, marker: str) -> bool:
    return item.get_closest_marker(f"sycl_{marker}") is not None


def macro_of(extension: str) -> str:
    return extension.upper()
