"""The declarations that host code cannot call."""

from syclspec.cpp import identifiers
from syclspec.model import Declaration, Extension
from syclspec.model.facts import Category, FactKind

# Objects that exist only inside a kernel, and SYCL's name for a template parameter that is one.
_OF_KERNELS = frozenset(
    {"group", "sub_group", "nd_item", "item", "h_item", "kernel_handler", "device_event", "Group"}
)
_OF_A_GROUP = "fence_scope"  # every group class has this member


def kernel_only(extension: Extension) -> set[str]:
    """The ids of what the spec allows only in kernels, and of what needs a kernel's objects."""
    found = {
        fact.declaration
        for fact in extension.facts
        if fact.kind is FactKind.KERNEL_ONLY
        or (
            (fact.kind is FactKind.CONSTRAINT and fact.condition)
            and fact.condition.category is Category.GROUP
        )
    }
    declarations = extension.declarations
    found |= {each.parent for each in declarations if each.parent and each.name == _OF_A_GROUP}
    names = _OF_KERNELS | {each.name for each in declarations if each.id in found}
    for each in declarations:
        is_added_to_one = each.extends_core and each.scope.rpartition("::")[2] in _OF_KERNELS
        if each.device_only or each.parent in found or is_added_to_one or _types(each) & names:
            found.add(each.id)
    return found


def _types(declaration: Declaration) -> set[str]:
    """The names in its types, but for the enumerators in `scope::name`."""
    texts = (declaration.type or "", *(each.type for each in declaration.parameters))
    return {name for text in texts for name in identifiers(text.replace("scope::", "scope_"))}
