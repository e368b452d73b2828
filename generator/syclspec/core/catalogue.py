"""What core SYCL declares, read from the tables beside this file.

`catalogue.tsv` has a row for each name, and is generated as docs/core-spec.md describes.
`other_names.tsv` has those that specs mention and no synopsis of the core declares: attributes,
a backend's enumerator, and names that SYCL has dropped.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class CoreDeclaration(NamedTuple):
    qualified_name: str
    kind: str  # a value of `Kind`, or "struct" for a trait or a function object
    template_parameters: str = ""  # "typename DataT, int NumElements"

    @property
    def name(self) -> str:
        return self.qualified_name.rpartition("::")[2]

    @property
    def scope(self) -> str:
        return self.qualified_name.rpartition("::")[0]


def _read(path: Path) -> list[CoreDeclaration]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [CoreDeclaration(*line.split("\t")) for line in lines[1:]]


def _by_scope() -> dict[str, frozenset[str]]:
    members = defaultdict(set)
    for declaration in CORE_DECLARATIONS:
        scope = declaration.qualified_name
        while "::" in scope:
            scope, _, name = scope.rpartition("::")
            members[scope].add(name)
    return {scope: frozenset(names) for scope, names in members.items()}


def _names(*kinds: str) -> frozenset[str]:
    return frozenset(each.name for each in CORE_DECLARATIONS if each.kind in kinds)


CATALOGUE = Path(__file__).with_name("catalogue.tsv")
_CURRENT = _read(CATALOGUE)
CORE_DECLARATIONS = (*_CURRENT, *_read(CATALOGUE.with_name("other_names.tsv")))
_MEMBERS = _by_scope()
_IN_SYCL = [each for each in CORE_DECLARATIONS if each.scope == "sycl"]

ALL_CORE_NAMES = frozenset[str]().union(*_MEMBERS.values())
# The types and constants that are directly in `sycl`.
CORE_NAMES = frozenset(each.name for each in _IN_SYCL if each.kind != "function")
CORE_NAMESPACES = _MEMBERS["sycl"] - {each.name for each in _IN_SYCL}
CORE_CLASSES = frozenset(each.name for each in _IN_SYCL if each.kind == "class")
# As SYCL 2020 names them, since a spec that adds a member uses them without showing them.
CORE_TEMPLATE_PARAMETERS: Mapping[str, str] = {
    each.name: each.template_parameters
    for each in reversed(_IN_SYCL)
    if each.kind == "class" and each.template_parameters
}
# Those that are no templates, and that every implementation has.
PLAIN_CORE_CLASSES = frozenset(
    each.name for each in _CURRENT if each.scope == "sycl" and each.kind == "class"
).difference(CORE_TEMPLATE_PARAMETERS)
# The qualified name of each, by its own. Of namesakes, the one directly in `sycl` wins.
CORE_ENUMS: Mapping[str, str] = {
    each.name: each.qualified_name
    for each in (*CORE_DECLARATIONS, *_IN_SYCL)
    if each.kind == "enum"
}
CORE_ENUMERATORS = _names("enumerator", "aspect")
CORE_PROPERTIES = _names("property")
# Those with common reference semantics that need no template arguments.
REFERENCE_CLASSES = ("context", "device", "event", "kernel", "platform", "queue")
# The member functions of the run-time classes, to which most extensions add.
CORE_MEMBERS: Mapping[str, frozenset[str]] = {
    f"sycl::{name}": _MEMBERS[f"sycl::{name}"] - {name} for name in ("handler", *REFERENCE_CLASSES)
}
# Late revisions of SYCL 2020 have these short forms; every implementation has the long ones.
LONG_FORMS = {
    "addrspace": "sycl::access::address_space",
    **{
        f"addrspace_{space}": f"sycl::access::address_space::{space}_space"
        for space in ("global", "local", "private", "generic")
    },
}
_BY_ENDING = {
    "::".join(scope.split("::")[-length:]): names
    for scope, names in sorted(_MEMBERS.items(), key=lambda each: -each[0].count("::"))
    for length in (1, 2)
}


def core_members(scope: str) -> frozenset[str]:
    """The names in a core class, enum or namespace, such as `sycl::queue`. Empty if unknown.

    Only the end of the scope counts, since specs and compilers both shorten it.
    """
    parts = scope.split("::")
    return _BY_ENDING.get("::".join(parts[-2:])) or _BY_ENDING.get(parts[-1], frozenset())


def core_type(name: str) -> str | None:
    """`sycl::queue` for `queue`."""
    return f"sycl::{name}" if name in CORE_CLASSES else CORE_ENUMS.get(name)


def is_core_type(qualified_name: str) -> bool:
    return core_type(qualified_name.rpartition("::")[2]) == qualified_name
