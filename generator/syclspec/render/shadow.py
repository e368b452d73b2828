"""The shadow namespace, where a spec's declarations can follow an implementation's.

Inside it is a namespace `sycl` that mirrors the real one. The spec's names hide the
implementation's there, and stand-ins take what the spec adds to core classes and enums.
"""

from collections.abc import Iterable

from syclspec.core import CORE_CLASSES, PLAIN_CORE_CLASSES
from syclspec.model import Extension
from syclspec.render.layout import OutputLine, template_head
from syclspec.render.parts import Addition, Parts

SHADOW = "syclspec_shadow"
STAND_INS = "extended"


def shadow_namespace(extension: Extension) -> str:
    return f"{SHADOW}::{extension.name}"


def mirrored(parts: Iterable[Parts]) -> list[str]:
    """The namespaces that hold these declarations, each after those around it."""
    scopes = {"sycl"}
    for each in parts:
        scopes |= {node.declaration.scope for node in each.inside}
        scopes |= {addition.namespace for addition in each.additions}
    split = [scope.split("::") for scope in scopes if scope]
    return sorted({"::".join(path[: end + 1]) for path in split for end in range(len(path))})


def stand_in_name(addition: Addition) -> str:
    return f"{addition.namespace}::{STAND_INS}::{addition.name}"


def stand_in_base(addition: Addition) -> str | None:
    """The real class, if it is one that every implementation has."""
    if addition.namespace != "sycl" or addition.name not in CORE_CLASSES:
        return None
    parameters = addition.template_parameters
    if not parameters and addition.name not in PLAIN_CORE_CLASSES:
        return None  # a template whose parameters the spec does not show
    arguments = ", ".join(f"{each.name}{'...' * each.pack}" for each in parameters)
    return f"::sycl::{addition.name}" + f"<{arguments}>" * bool(parameters)


def stand_in(addition: Addition, body: Iterable[OutputLine]) -> list[OutputLine]:
    """A class or enum of the same name, with `body` inside it."""
    base = stand_in_base(addition)
    key = "enum class" if addition.is_enum else "struct"
    opening = [
        f"namespace {addition.namespace}::{STAND_INS} {{",
        *template_head(addition.template_parameters or None),
        f"{key} {addition.name}{f' : {base}' if base else ''} {{",
    ]
    return [*map(OutputLine, opening), *body, OutputLine("};"), OutputLine("}")]
