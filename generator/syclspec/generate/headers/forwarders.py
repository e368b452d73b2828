"""Functions that the header must define, and the ones to which they hand over.

A `static_assert` needs a body, and so does a hidden friend of a class template. The implementer
then defines a second function.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from syclspec.core import C_TYPE
from syclspec.cpp import KEYWORDS, Resolver, identifiers, is_conversion, substitute, tokenize
from syclspec.cpp.signatures import with_names_replaced
from syclspec.generate.python.operators import operator_word
from syclspec.model import Declaration, Kind, Parameter, Qualifier, TemplateParameter
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render.layout import with_arguments
from syclspec.render.repair import texts
from syclspec.render.statements import with_body

_TAG = Parameter(type="std::in_place_t")
_DEFINED = frozenset({Qualifier.DELETED, Qualifier.DEFAULTED, Qualifier.PURE})


def can_have_body(function: Declaration) -> bool:
    is_c_like = any(each.type == "..." for each in function.parameters)
    is_plain = function.kind in (Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR)
    return is_plain and not is_c_like and _DEFINED.isdisjoint(function.qualifiers)


def is_friend_of_template(function: Declaration, resolver: Resolver) -> bool:
    """Whether each instantiation of its class declares another function."""
    classes = list(resolver.enclosing(function))[1:]
    parameters = {each.name for owner in classes for each in owner.template_parameters or ()}
    if not parameters or Qualifier.FRIEND not in function.qualifiers:
        return False
    written = " ".join(texts(function))
    outside = substitute(written, _outside_names(function, resolver))
    uses_class = any(_is_bare(owner.name, tokenize(written)) for owner in classes)
    return can_have_body(function) and (uses_class or bool(parameters & set(identifiers(outside))))


def friend_template(friend: Declaration, resolver: Resolver) -> Declaration:
    """The function template, in the class's namespace, that serves all instantiations."""
    classes = list(resolver.enclosing(friend))[:0:-1]
    outside = with_names_replaced(friend, _outside_names(friend, resolver))
    for depth, owner in enumerate(classes, 1):
        outside = _with_class_spelt(outside, owner.name, _class_type(classes[:depth]))
    of_classes = [each for owner in classes for each in owner.template_parameters or ()]
    return replace(
        outside,
        id=f"{friend.id}/template",
        scope=classes[0].scope,
        qualified_name=f"{classes[0].scope}::{friend.name}",
        parameters=tuple(replace(each, default=None) for each in outside.parameters),
        template_parameters=(
            *(replace(each, default=None) for each in of_classes),
            *(outside.template_parameters or ()),
        ),
        qualifiers=tuple(each for each in friend.qualifiers if each is not Qualifier.FRIEND),
    )


def implementation_of(function: Declaration, number: int) -> Declaration:
    """`sum_impl` for `sum`. A constructor gets a tag. `number` tells look-alikes apart."""
    parameters = tuple(replace(each, default=None) for each in function.parameters)
    name = re.sub(r"\W+", "_", f"{operator_word(function)}_impl{number if number > 1 else ''}")
    if function.kind is Kind.CONSTRUCTOR:
        name, parameters = function.name, (*[_TAG] * number, *parameters)
    dropped = (Qualifier.DEPRECATED, Qualifier.VIRTUAL, Qualifier.EXPLICIT)
    return replace(
        function,
        id=f"{function.id}/impl",
        name=name,
        qualified_name=f"{function.scope}::{name}",
        parameters=parameters,
        qualifiers=tuple(each for each in function.qualifiers if each not in dropped),
        explicit_condition=None,
    )


def forwarder(function: Declaration, target: Declaration, assertions: Sequence[str]) -> Declaration:
    """`function`, with a body that makes the assertions and then calls `target`."""
    parameters = tuple(
        replace(each, name=each.name or f"arg{number}")
        for number, each in enumerate(function.parameters, 1)
    )
    tags = ["std::in_place"] * (len(target.parameters) - len(parameters))
    arguments = ", ".join([*tags, *map(_passed_on, parameters)])
    lines = [f"static_assert({each});" for each in assertions]
    if function.kind is Kind.CONSTRUCTOR:
        value = with_body(f"{target.name}({arguments})", lines)
    else:
        value = with_body("", [*lines, f"return {_callee(function, target)}({arguments});"])
    return replace(function, parameters=parameters, value=value)


def _callee(function: Declaration, target: Declaration) -> str:
    if Qualifier.FRIEND in target.qualifiers:
        return target.name  # only its arguments find it
    is_free = target.kind is Kind.FUNCTION
    name = f"{target.scope}::{target.name}" if is_free else target.name
    arguments = _spelt_out(target.template_parameters or ())
    if not arguments:
        return name
    return f"{name}{' ' * (name[-1] == '<' and not is_conversion(function))}<{arguments}>"


def _spelt_out(parameters: Sequence[TemplateParameter]) -> str:
    """As many as can be given. The rest are deduced or have defaults."""
    arguments = []
    for each in parameters:
        if each.name is None:
            break
        arguments.append(each.name + "..." * each.pack)
        if each.pack:
            break
    return ", ".join(arguments)


def _passed_on(parameter: Parameter) -> str:
    name, tokens = parameter.name, tokenize(parameter.type)
    is_cheap = all(token in KEYWORDS - {"auto"} or C_TYPE.fullmatch(token) for token in tokens)
    if tokens[-1] == "&&":
        passed = f"std::forward<decltype({name})>({name})"
    else:
        passed = f"{name}" if is_cheap or tokens[-1] in "&*])" else f"std::move({name})"
    return passed + "..." * parameter.pack


def _outside_names(friend: Declaration, resolver: Resolver) -> dict[str, str]:
    """How the types and constants of the classes around it are named from outside them."""
    classes = list(resolver.enclosing(friend))[:0:-1]
    owners = {owner.id: _class_type(classes[:depth]) for depth, owner in enumerate(classes, 1)}
    members = [d for d in resolver.own.values() if d.parent in owners and d.id not in owners]
    names = {
        each.name: "typename " * (each.kind is not Kind.VARIABLE)
        + f"{owners[each.parent or ''].removeprefix('typename ')}::"
        + "template " * bool(each.template_parameters)
        + each.name
        for each in members
    }
    # `T` for `value_type`, as whoever defines the function would write it.
    inner = {*names, *(owner.name for owner in classes), UNSPECIFIED}
    aliases = (d for d in members if d.kind is Kind.ALIAS and d.template_parameters is None)
    return names | {
        each.name: each.type
        for each in aliases
        if each.type and inner.isdisjoint(identifiers(each.type)) and each.type[-1] not in "*&)]"
    }


def _class_type(classes: Sequence[Declaration]) -> str:
    """`typename view<N>::iterator`, from the outermost class inwards."""
    parts = [
        f"{each.name}<{', '.join(each.specialization)}>"
        if each.specialization
        else with_arguments(each.name, each)
        for each in classes
    ]
    inner = [f"template {part}" if "<" in part else part for part in parts[1:]]
    return "typename " * bool(inner) + "::".join([parts[0], *inner])


def _with_class_spelt(function: Declaration, name: str, spelling: str) -> Declaration:
    """Within a class template, its bare name stands for it with its arguments."""
    hidden = f"{name}_with_arguments"

    def spelt(text: str) -> str:
        text = re.sub(rf"\b{name}(?=\s*<)", hidden, text)
        return substitute(text, {name: spelling}).replace(hidden, name)

    parameters = tuple(replace(each, type=spelt(each.type)) for each in function.parameters)
    return replace(function, type=function.type and spelt(function.type), parameters=parameters)


def _is_bare(name: str, tokens: Sequence[str]) -> bool:
    return any(a == name and b != "<" for a, b in zip(tokens, [*tokens[1:], ""], strict=True))
