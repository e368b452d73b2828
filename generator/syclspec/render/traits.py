"""The specialisations with which `get_info` and `property_list` take an extension's classes."""

from dataclasses import replace

from syclspec.implementations.dpcpp import declarations as dpcpp
from syclspec.model import Declaration
from syclspec.render.core import PLAIN_CORE_CLASSES
from syclspec.render.layout import template_head
from syclspec.render.parts import Parts


def traits(parts: Parts, declaration: Declaration, root: str) -> list[str]:
    """The lines that register a class with DPC++, where `root` stands for `sycl`."""
    trait, owner = dpcpp.descriptor_trait(declaration), dpcpp.property_owner(declaration)
    if trait is None and owner is None:
        return []
    name = declaration.qualified_name + dpcpp.template_arguments(declaration)
    name = parts.from_outside(name, declaration, root)
    parameters = tuple(
        replace(each, type=parts.from_outside(each.type, declaration, root), default=None)
        for each in declaration.template_parameters or ()
    )
    head = template_head(parameters)
    if trait:
        return [
            *head,
            f"struct {trait}<",
            f"    {name}>",
            "    : std::true_type {",
            f"  using return_type ={' typename' * bool(parameters)}",
            f"      {name}::return_type;",
            "};",
        ]
    lines = [*head, f"struct sycl::is_property<{name}>", "    : std::true_type {};"]
    if owner in PLAIN_CORE_CLASSES:
        lines += [*head, f"struct sycl::is_property_of<{name}, sycl::{owner}>"]
        lines.append("    : std::true_type {};")
    if not parameters:
        lines += [
            "template <>",
            f"bool sycl::property_list::has_property<{name}>()",
            "    const noexcept;",
            "template <>",
            f"auto sycl::property_list::get_property<{name}>()",
            f"    const -> {name};",
        ]
    return lines
