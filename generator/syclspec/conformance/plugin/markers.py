"""The markers of conformance tests."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import pytest

_Test = TypeVar("_Test", bound=Callable[..., object])
_Names = str | Iterable[str]


def covers(*declarations: str, kind: _Names = ()) -> pytest.MarkDecorator:
    """The declarations that a test is about, and the kinds of their clauses that it checks.

    A declaration is the end of a qualified name, with parameter types to pick an overload, such
    as "sub_group_mask::set(id, bool)"; or it is a declaration's or a requirement's id.
    """
    if not declarations or not all(isinstance(each, str) for each in declarations):
        raise TypeError('Name what the test covers: @covers("queue::ext_acme_touch").')
    return pytest.mark.sycl_covers(*declarations, kinds=tuple(k.lower() for k in _names(kind)))


def needs(
    *,
    aspect: _Names = (),
    backend: _Names = (),
    sub_group_size: int | None = None,
    version: int | None = None,
) -> pytest.MarkDecorator:
    """Every one of the aspects, one of the backends, and at least this value of the macro."""
    return pytest.mark.sycl_needs(
        aspects=_names(aspect),
        backends=_names(backend),
        sub_group_size=sub_group_size,
        version=version,
    )


def environments(**values: Iterable[object]) -> pytest.MarkDecorator:
    """Run with each combination of these environment variables' values. None unsets one."""
    listed = {name: [each] if isinstance(each, str) else each for name, each in values.items()}
    return pytest.mark.sycl_environments(
        **{name: [v if v is None else str(v) for v in each] for name, each in listed.items()}
    )


def optimisation(test: _Test) -> _Test:
    """A check of code quality, which is reported apart from conformance."""
    marked: _Test = pytest.mark.sycl_optimisation(test)
    return marked


def timed(test: _Test) -> _Test:
    """A case that returns the seconds that something took. It never passes or fails."""
    marked: _Test = pytest.mark.sycl_timed(test)
    return marked


def _names(names: _Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
