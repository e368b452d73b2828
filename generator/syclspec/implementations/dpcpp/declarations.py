"""What DPC++ already declares, and how a header makes its descriptors and properties known."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from syclspec.cpp import FUNCTIONS
from syclspec.model import Declaration, Extension, Kind, Status

_MAJOR = "__LIBSYCL_MAJOR_VERSION"
NAME = "DPC++"
CONDITION = f"defined({_MAJOR})"
_DETAIL = "::sycl::ext::oneapi::experimental::detail"
_DESCRIPTOR_FAMILIES = frozenset(
    {"platform", "context", "device", "queue", "event", "event_profiling", "kernel"}
    | {"kernel_device_specific", "kernel_queue_specific"}
)


@cache
def _table() -> dict[str, dict[str, list[int]]]:
    """The extensions' names in <sycl/sycl.hpp>, each with the major versions of libsycl that
    have it. Some come with no feature-test macro, so the preprocessor alone cannot tell."""
    return dict(json.loads(Path(__file__).with_name("dpcpp_names.json").read_bytes()))


def shipped_names() -> Mapping[str, Sequence[int]]:
    """Those of types and variables."""
    return _table()["types"]


def shipped_functions() -> Mapping[str, Sequence[int]]:
    return _table()["functions"]


def has_name(qualified_name: str) -> str | None:
    """The preprocessor condition under which DPC++ has this type or variable, if it ever does."""
    return _condition(shipped_names().get(qualified_name, ()))


def has_extension(extension: Extension) -> str | None:
    """The condition under which DPC++ has most of the extension's names. An enum proves nothing,
    and nor does a function of a proposal, which may be a further overload."""
    kinds = {each.qualified_name: each.kind for each in _in_namespaces(extension)}
    no_proof = {Kind.ENUM, *(FUNCTIONS if extension.status is Status.PROPOSED else ())}
    shipped = {**shipped_functions(), **shipped_names()}
    majors = []
    for major in _majors():
        present = [kind for name, kind in kinds.items() if major in shipped.get(name, ())]
        if 2 * len(present) > len(kinds) and not no_proof.issuperset(present):
            majors.append(major)
    return _condition(majors)


def has_clash(extension: Extension) -> str | None:
    """The condition under which a name is a function on one side and a type on the other."""
    majors: set[int] = set()
    for each in _in_namespaces(extension):
        other_kind = shipped_names() if each.kind in FUNCTIONS else shipped_functions()
        majors.update(other_kind.get(each.qualified_name, ()))
    return _condition(sorted(majors))


def _in_namespaces(extension: Extension) -> Iterator[Declaration]:
    for each in extension.declarations:
        is_named = each.kind not in {Kind.MACRO, Kind.DEDUCTION_GUIDE}
        is_free = each.parent is None and not each.extends_core and each.specialization is None
        if is_named and is_free and not each.name.startswith("operator"):
            yield each


@cache
def _majors() -> list[int]:
    return sorted({major for majors in shipped_names().values() for major in majors})


def _condition(majors: Sequence[int]) -> str | None:
    if not majors:
        return None
    bounds = [CONDITION]
    if min(majors) > _majors()[0]:
        bounds.append(f"{_MAJOR} >= {min(majors)}")
    if max(majors) < _majors()[-1]:
        bounds.append(f"{_MAJOR} <= {max(majors)}")
    return " && ".join(bounds)


def property_base(declaration: Declaration, name: str, is_key: bool) -> list[str]:
    """The base class without which DPC++'s `properties` does not take a property."""
    # DPC++ numbers its own properties from 0; a hash keeps clear of them and of other headers'.
    number = 2**30 + zlib.crc32(declaration.qualified_name.encode()) % 2**30
    kind = f"{_DETAIL}::PropKind({number:#x})"
    if is_key:
        return [f"{_DETAIL}::compile_time_property_key<", f"{kind}>"]
    return [f"{_DETAIL}::run_time_property_key<", f"{name}, {kind}>"]


def descriptor_traits(declaration: Declaration, name: str, head: Sequence[str]) -> list[str]:
    scopes = (declaration.scope, declaration.queried_class or "")
    families = (scope.rpartition("::")[2] for scope in scopes)
    family = next((each for each in families if each in _DESCRIPTOR_FAMILIES), None)
    if family is None or declaration.specialization is not None:
        return []
    return [
        *head,
        f"struct sycl::detail::is_{family}_info_desc<",
        f"    {name}>",
        "    : std::true_type {",
        f"  using return_type ={' typename' * bool(declaration.template_parameters)}",
        f"      {name}::return_type;",
        "};",
    ]


def property_members(name: str) -> list[str]:
    return [
        "template <>",
        f"bool sycl::property_list::has_property<{name}>()",
        "    const noexcept;",
        "template <>",
        f"auto sycl::property_list::get_property<{name}>()",
        f"    const -> {name};",
    ]
