"""What becomes of a declaration's template parameters in Python."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from syclspec.cpp import identifiers
from syclspec.generate.python.plan import Argument, UnmappedError
from syclspec.generate.python.type_map import TypeMap
from syclspec.generate.python_text import Names, snake_case, string
from syclspec.model import Declaration, TemplateParameter
from syclspec.render.python_types import INTEGERS, KERNEL, NUMBERS, PROPERTIES

NEEDS_KERNEL = "it needs a kernel or a function that is written in C++"
# A template parameter has no type to tell its role, so these go by the names that SYCL uses.
_CALLABLE = re.compile(r"Kernel(Name|Type)|Callable|(Func|Function|Functor|Fn|Op|Operation)T?$")
_KERNEL_NAME = "KernelName"
_ITERATOR = re.compile(r"Iter(ator)?T?\d?$")
_PROPERTIES = re.compile(r"Propert(ies|yList)", re.IGNORECASE)


@dataclass
class Template:
    variables: dict[str, str] = field(default_factory=dict)  # {"T": "$dtype"}
    lists: set[str] = field(default_factory=set)  # the parameters that are lists of properties
    packs: set[str] = field(default_factory=set)
    constants: list[Argument] = field(default_factory=list)  # required, deduced or with a default
    keywords: list[Argument] = field(default_factory=list)  # for types
    explicit: list[str] = field(default_factory=list)  # the arguments that a call must spell out


def read_template(
    declaration: Declaration,
    of_class: Sequence[TemplateParameter],
    types: TypeMap,
    names: Names,
    *,
    has_object: bool,
    offered: bool = True,
) -> Template:
    """A class's parameters are deduced if there is an object. Unless `offered`, all must be."""
    own = declaration.template_parameters or ()
    deduced = _words(each.type for each in declaration.parameters)
    used = deduced | _words([declaration.type or ""])
    template = Template()
    kept = [*of_class, *(each for each in own if not _is_idle(each, used, declaration, types))]
    shown = [each for each in kept if offered and not (has_object and each in of_class)]
    given = [each for each in shown if each.name not in deduced]
    lists = [each for each in kept if _is_list(each) and (each.default or each not in given)]
    dtypes = [each for each in shown if _is_type(each) and not each.pack and each not in lists]
    for number, parameter in enumerate(kept, 1):
        name = parameter.name or f"parameter{number}"
        values = (p.name or "" for p in declaration.parameters if name in identifiers(p.type))
        if _is_type(parameter) and any(map(_CALLABLE.search, (name, *values))):
            raise UnmappedError(NEEDS_KERNEL)
        if parameter.type.startswith("template") or (parameter.pack and not _is_type(parameter)):
            raise UnmappedError(f"Python cannot give its template parameter `{name}`")
        if parameter.pack:
            template.packs.add(name)
            continue
        python = names.claim("dtype" if dtypes == [parameter] else snake_case(name))
        is_iterator = _is_type(parameter) and bool(_ITERATOR.search(name))
        template.variables[name] = f"${python}" + "*" * is_iterator
        if parameter in lists and parameter in given:
            template.variables[name] = f"{PROPERTIES}<>"
        elif parameter in lists:
            template.lists.add(name)
        elif parameter in dtypes:
            default = "None" if name in deduced else _default_dtype(parameter, declaration, types)
            template.keywords.append(
                Argument(
                    name=python,
                    cpp="typename",
                    annotation="object",
                    default=default,
                    keyword_only=True,
                )
            )
        elif parameter in shown:
            constant = _constant(parameter, python, declaration, types, name in deduced)
            template.constants.append(constant)
    template.explicit = _explicit(own, kept, deduced, template)
    return template


def _explicit(
    own: Sequence[TemplateParameter],
    kept: Sequence[TemplateParameter],
    deduced: set[str],
    template: Template,
) -> list[str]:
    needed = [n for n, each in enumerate(own, 1) if each in kept and each.name not in deduced]
    spelt = own[: max(needed, default=0)]
    if any(each.name not in template.variables for each in spelt):
        raise UnmappedError("Python cannot give all of its template arguments")
    return [template.variables[each.name or ""] for each in spelt]


def _is_idle(
    parameter: TemplateParameter, used: set[str], declaration: Declaration, types: TypeMap
) -> bool:
    """Whether a call is better without an argument for it."""
    if parameter.name in used:
        return False
    if parameter.name == _KERNEL_NAME:  # a kernel object needs no name
        parsed = (types.parsed(each.type, declaration) for each in declaration.parameters)
        return any(each.referred.name == KERNEL for each in parsed)
    is_condition = "enable_if" in parameter.type + (parameter.default or "")
    return is_condition or (parameter.name is None and parameter.default is not None)


def _constant(
    parameter: TemplateParameter, name: str, user: Declaration, types: TypeMap, is_deduced: bool
) -> Argument:
    python = types.resolve(parameter.type, user)
    is_enum = python.cpp in types.classes and not types.is_object(python.cpp)
    if not (is_enum or python.cpp in INTEGERS or python.cpp == "bool"):
        raise UnmappedError(f"Python cannot give a template argument of type `{parameter.type}`")
    default = types.default(parameter.default, python) if parameter.default else None
    return Argument(
        name=name,
        cpp=f"constexpr {python.cpp}",
        annotation=python.accepts + " | None" * is_deduced,
        default="None" if is_deduced else default,
    )


def _default_dtype(parameter: TemplateParameter, user: Declaration, types: TypeMap) -> str | None:
    try:
        dtype = NUMBERS.get(types.resolve(parameter.default or "", user).cpp)
    except UnmappedError:
        return None
    return dtype and string(dtype)


def _is_type(parameter: TemplateParameter) -> bool:
    return parameter.type in ("typename", "class")


def _is_list(parameter: TemplateParameter) -> bool:
    words = f"{parameter.name} {parameter.default}"
    return _is_type(parameter) and bool(_PROPERTIES.search(words))


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in identifiers(text)}
