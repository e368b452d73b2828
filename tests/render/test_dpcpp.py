"""The table of DPC++'s names is what the installed DPC++ declares."""

from syclspec.config import Config
from syclspec.implementations.dpcpp.declarations import shipped_functions, shipped_names
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.clang import parse

INSTALLED_MAJOR = 9


def declared(cursor, path=()):
    """Each qualified name in the public namespaces of extensions, and whether it is a function."""
    for child in cursor.get_children():
        name = child.spelling
        if path and name.isidentifier() and not name.startswith("_") and name != "detail":
            if child.kind.name == "NAMESPACE":
                yield from declared(child, (*path, name))
            elif path[1:2] in (("ext",), ("khr",)) and child.semantic_parent.spelling == path[-1]:
                yield "::".join((*path, name)), "FUNCTION" in child.kind.name
        elif name == ("_V1" if path else "sycl"):
            yield from declared(child, path or ("sycl",))


def read_declared(unit):
    return set(declared(unit.cursor))


def test_the_table_is_current():
    source = (
        f"#include <sycl/sycl.hpp>\nstatic_assert(__LIBSYCL_MAJOR_VERSION == {INSTALLED_MAJOR});"
    )
    parsed = parse(
        find_implementation(Config()),
        source,
        read=read_declared,
        precompiled=False,
        skip_bodies=True,
    )
    assert not parsed.errors
    assert parsed.data == {
        (name, is_function)
        for is_function, table in enumerate((shipped_names(), shipped_functions()))
        for name, majors in table.items()
        if INSTALLED_MAJOR in majors
    }
