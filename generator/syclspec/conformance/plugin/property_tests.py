"""Hypothesis's tests, whose calls compile, share a device, and must repeat from run to run."""

import re

import pytest

_SETTINGS = "_hypothesis_internal_use_settings"  # as Hypothesis's own plugin sets it
_EXAMPLE = re.compile(r"(?:Falsifying|Failing)[\w ]*: \w+\((.*)\)", re.DOTALL)


def prepare(item: pytest.Function) -> None:
    test = getattr(item.obj, "__func__", item.obj)
    if not hasattr(test, _SETTINGS):
        return
    from hypothesis import HealthCheck, Phase, settings

    given = getattr(test, _SETTINGS)
    ours = settings(
        given,
        deadline=None,
        derandomize=True,
        database=None,
        report_multiple_bugs=False,
        phases=[phase for phase in given.phases if phase is not Phase.explain],
        suppress_health_check={
            *given.suppress_health_check,
            HealthCheck.function_scoped_fixture,
            HealthCheck.differing_executors,
            HealthCheck.too_slow,
        },
    )
    setattr(test, _SETTINGS, ours)


def first_error(error: BaseException) -> BaseException:
    """A fault that did not recur when its input was tried again comes in a group."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def shrunk_input(error: BaseException) -> str:
    notes = map(_EXAMPLE.match, getattr(error, "__notes__", ()))
    if not (example := next(filter(None, notes), None)):
        return ""
    lines = (line.strip() for line in example[1].splitlines())
    return " ".join(line for line in lines if line and "=<Device " not in line).removesuffix(",")
