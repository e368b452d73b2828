"""The specialisations with which `get_info` and `property_list` take an extension's classes."""

from collections.abc import Sequence
from dataclasses import replace

from syclspec.core import PLAIN_CORE_CLASSES
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Kind
from syclspec.render.layout import property_owner, template_head, with_arguments
from syclspec.render.parts import Parts


def traits(parts: Parts, declaration: Declaration, root: str) -> list[str]:
    """The lines that register a class under `KNOWN.CONDITION`, where `root` stands for `sycl`."""
    owner = property_owner(declaration)
    if declaration.kind is not Kind.INFO_DESCRIPTOR and owner is None:
        return []
    name = parts.from_outside(
        with_arguments(declaration.qualified_name, declaration), declaration, root
    )
    head = template_head(
        tuple(
            replace(each, type=parts.from_outside(each.type, declaration, root), default=None)
            for each in declaration.template_parameters or ()
        )
    )
    if owner is None:
        return KNOWN.descriptor_traits(declaration, name, head)
    lines = _true(head, f"sycl::is_property<{name}>")
    if owner in PLAIN_CORE_CLASSES:
        lines += _true(head, f"sycl::is_property_of<{name}, sycl::{owner}>")
    return lines + ([] if declaration.template_parameters else KNOWN.property_members(name))


def _true(head: Sequence[str], trait: str) -> list[str]:
    return [*head, f"struct {trait}", "    : std::true_type {};"]
