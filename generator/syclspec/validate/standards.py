"""The C++ standard in which each declaration is checked."""

from dataclasses import dataclass, field

from syclspec.checks import Prober
from syclspec.core import FEATURE_STANDARDS, LATER_LIBRARY, standard_names
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import Declaration, Kind
from syclspec.toolchain.clang import parse, precompile
from syclspec.toolchain.clang_cursors import variables
from syclspec.toolchain.compiler import STANDARDS


@dataclass
class LaterStandards:
    """Of the declarations that need a later standard than the implementation's, by id."""

    chosen: dict[str, str] = field(default_factory=dict)  # "c++20"
    unavailable: dict[str, str] = field(default_factory=dict)  # why it cannot be checked
    lacks: dict[str, str] = field(default_factory=dict)  # the same, by the standard


def later_standards(prober: Prober, implementation: Implementation) -> LaterStandards:
    own = int(implementation.standard[-2:])
    found = LaterStandards()
    obstacles: dict[tuple[int, frozenset[str]], str] = {}
    for each in prober.extension.declarations:
        around = (*prober.enclosing(each), each)
        if (year := max(map(_year, around))) <= 17:
            continue
        names = frozenset(name for one in around for name in _later_names(one))
        if (year, names) not in obstacles:
            obstacles[year, names] = _obstacle(implementation, max(year, own), names)
        if obstacle := obstacles[year, names]:
            lack = found.lacks[f"c++{year}"] = f"needs C++{year}, and {obstacle}"
            found.unavailable[each.id] = f"It {lack}."
        elif year > own:
            found.chosen[each.id] = f"c++{year}"
    return found


def _year(declaration: Declaration) -> int:
    features = (LATER_LIBRARY[name][1] for name in _later_names(declaration))
    years = (FEATURE_STANDARDS.get(each.removeprefix("__cpp_lib_"), 20) for each in features)
    is_language = declaration.kind is Kind.CONCEPT or declaration.name == "operator<=>"
    return max(declaration.standard, 20 * is_language, *years)


def _later_names(declaration: Declaration) -> set[str]:
    text = f"{declaration.signature} {declaration.type}"
    return LATER_LIBRARY.keys() & set(standard_names(text)) if "std::" in text else set()


def _obstacle(implementation: Implementation, year: int, names: frozenset[str]) -> str:
    standard = f"c++{year}"
    if standard not in STANDARDS:
        return "libclang cannot read that"
    try:
        if lacking := names and _lacking(implementation, standard, names):
            return f"the compiler's library has no `std::{min(lacking)}`"
        precompile(implementation, standard=standard)
    except SyclspecError as error:
        return error.cause.removesuffix(".")
    return ""


def _lacking(implementation: Implementation, standard: str, names: frozenset[str]) -> set[str]:
    tests = (f"#ifndef {LATER_LIBRARY[name][1]}\nint {name};\n#endif\n" for name in sorted(names))
    source = f"#include <version>\n{''.join(tests)}"
    parsed = parse(implementation, source, read=variables, precompiled=False, standard=standard)
    return set(names.intersection(parsed.data))
