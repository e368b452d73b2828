"""Any skeleton of a declaration, read by cxxheaderparser."""

import re
from collections.abc import Sequence
from typing import Any

from cxxheaderparser.errors import CxxParseError
from cxxheaderparser.simple import ClassScope, parse_string

from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.plain_grammar import Declarator, Function
from syclspec.cpp.tokens import tokenize
from syclspec.model.declarations import Qualifier


def parse_function(result: Sequence[str], rest: Sequence[str]) -> Function:
    """`rest` starts at the bracket after the function's name."""
    scope = _parse([*result, "f", *rest])
    if len(scope.methods) != 1 or scope.fields:
        raise UnreadableError("this is not one declaration")
    method = scope.methods[0]
    parameters = [
        Declarator(_tokens(each.type), each.name, _tokens(each.default), each.param_pack)
        for each in method.parameters
    ]
    flags = {
        Qualifier.CONST: method.const,
        Qualifier.VOLATILE: method.volatile,
        Qualifier.LVALUE: method.ref_qualifier == "&",
        Qualifier.RVALUE: method.ref_qualifier == "&&",
        Qualifier.NOEXCEPT: method.noexcept is not None,
        Qualifier.DEFAULTED: method.default,
        Qualifier.DELETED: method.deleted,
    }
    return Function(
        _tokens(method.return_type),
        (*parameters, *[Declarator(("...",))] * method.vararg),
        tuple(qualifier for qualifier, holds in flags.items() if holds),
    )


def parse_data(tokens: Sequence[str]) -> list[Declarator]:
    scope = _parse(tokens)
    found = [
        *(Declarator(_tokens(each.type), each.alias, is_alias=True) for each in scope.using_alias),
        *(Declarator(_tokens(each.type), each.name, is_alias=True) for each in scope.typedefs),
        *(Declarator(_tokens(each.type), each.name, _tokens(each.value)) for each in scope.fields),
    ]
    if not found or not all(each.name for each in found):
        raise UnreadableError("it declares no name")
    return found


def _tokens(node: Any) -> tuple[str, ...]:
    try:
        return tuple(tokenize(node.format())) if node else ()
    except RecursionError:
        raise UnreadableError("its type is too complex") from None


def _parse(skeleton: Sequence[str]) -> ClassScope:
    try:
        return parse_string(f"struct S_ {{ {' '.join(skeleton)} ; }};").namespace.classes[0]
    except RecursionError:
        raise UnreadableError("its type is too complex") from None
    except (CxxParseError, IndexError) as error:
        found = re.search(r"unexpected '(?!Masked\d|[f;}]')(.*?)'", str(error))
        cause = f"`{found[1]}` is unexpected" if found else "it is not a declaration"
        raise UnreadableError(cause) from None
