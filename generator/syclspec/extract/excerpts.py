"""Classes and enums that a spec shows only to add to them."""

from syclspec.core import CORE_ENUMERATORS, core_type, has_vendor_prefix, is_core_type
from syclspec.cpp import CLASSES
from syclspec.cpp.entities import Entity
from syclspec.model.declarations import Declaration, Kind


def is_excerpt(declaration: Declaration, entity: Entity) -> bool:
    if declaration.kind not in CLASSES | {Kind.ENUM} or declaration.specialization is not None:
        return False
    if is_core_type(declaration.qualified_name):
        return True
    is_descriptor_enum = declaration.scope == "sycl::info" and declaration.kind is Kind.ENUM
    if is_descriptor_enum and core_type(declaration.name.partition("_")[0]):
        return True
    names = [member.declaration.name for member in entity.members]
    vendors = {name.split("_")[1] if has_vendor_prefix(name) else None for name in names}
    home = declaration.scope.split("::")
    if home[:2] == ["sycl", "ext"] and home[2:] and names and not vendors & {None, home[2]}:
        return True  # of another vendor's extension
    in_core = declaration.scope == "sycl" and not has_vendor_prefix(declaration.name)
    return in_core and bool(names) and all(map(has_vendor_prefix, names))


def new_members(core_type: Entity) -> list[Entity]:
    """Without the enumerators of core SYCL that an excerpt shows before the new ones."""
    members = core_type.members
    if core_type.declaration.kind is not Kind.ENUM:
        return members
    names = [member.declaration.name for member in members]
    first_new = next((index for index, name in enumerate(names) if has_vendor_prefix(name)), 0)
    start = first_new if CORE_ENUMERATORS.intersection(names[:first_new]) else 0
    return [each for each in members[start:] if each.declaration.name not in CORE_ENUMERATORS]
