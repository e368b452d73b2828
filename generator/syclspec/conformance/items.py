"""What pytest's items say about themselves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pytest

from syclspec.conformance.coverage import Claim, Coverage
from syclspec.conformance.judging import blank_result
from syclspec.conformance.lab import aspect_query, macro_query
from syclspec.conformance.snippets import Suite
from syclspec.conformance.sources import Code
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


def codes_of(item: pytest.Item, suite: Suite, macro: str) -> Iterator[Code]:
    """The snippets that the item may need."""
    yield from suite._codes
    for mark in item.iter_markers("sycl_needs"):
        yield from (aspect_query(suite.extension, name) for name in mark.kwargs["aspects"])
        if mark.kwargs["version"]:
            yield macro_query(suite.extension, macro)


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
