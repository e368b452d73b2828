"""One C++ declaration as the ways to call it from Python."""

import re
from collections.abc import Iterator
from dataclasses import replace

from syclspec.generate.python.cpp_types import (
    DPCTL_CLASSES,
    INTEGERS,
    CppType,
    UnmappedError,
)
from syclspec.generate.python.mapping import TypeMap
from syclspec.generate.python.plan import Argument, Overload
from syclspec.generate.python_text import Names, snake_case
from syclspec.model import Declaration, Kind, Parameter, Qualifier

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod"}
_ARITHMETIC |= {"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"}
_IN_PLACE = {f"{symbol}=": f"i{name}" for symbol, name in _ARITHMETIC.items()}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_BINARY = _ARITHMETIC | _IN_PLACE | _COMPARISONS | {"[]": "getitem"}
_UNARY = {"-": "neg", "+": "pos", "~": "invert", "bool": "bool", "float": "float"}
_UNARY |= {"double": "float"}
_OTHERS = {"()": "call", "=": "assign", "++": "increment", "--": "decrement", "!": "not"}
_QUALIFIED_NAME = re.compile(r"[A-Za-z_]\w*(::[A-Za-z_]\w*)*", re.ASCII)


def operator_symbol(declaration: Declaration) -> str | None:
    spelt = re.fullmatch(r"operator\b(.+)", declaration.name)
    return spelt and spelt[1].strip()


def operator_word(declaration: Declaration) -> str:
    """ "operator_eq" for `operator==`; any other name as it is."""
    symbol = operator_symbol(declaration)
    if symbol is None:
        return declaration.name.replace("~", "destructor_")
    return f"operator_{(_UNARY | _BINARY | _OTHERS).get(symbol, symbol)}"


def special_method(declaration: Declaration) -> str:
    """The Python method for a C++ operator."""
    symbol = operator_symbol(declaration) or ""
    operands = len(declaration.parameters) + (declaration.kind is Kind.METHOD)
    name = "call" if symbol == "()" else {1: _UNARY, 2: _BINARY}.get(operands, {}).get(symbol)
    if name is None:
        raise UnmappedError("Python has no such operator")
    return f"__{name}__"


def overloads_of(
    declaration: Declaration, types: TypeMap, paragraphs: tuple[str, ...]
) -> list[Overload]:
    """One overload, and one more for each default argument that only C++ can supply."""
    if Qualifier.DELETED in declaration.qualifiers:
        raise UnmappedError("it is deleted")
    name = declaration.scope if operator_symbol(declaration) else declaration.qualified_name
    if not _QUALIFIED_NAME.fullmatch(name):
        raise UnmappedError("its name is not a plain one")
    names = Names(["self", "cls", "args", "kwargs"])
    receiver = _receiver(declaration, types, names)
    constants = _constants(declaration, types, names)
    stand_ins = {cpp_name: f"${argument.name}" for cpp_name, argument in constants.items()}
    returns = _result(declaration, types, stand_ins)
    return [
        Overload(
            expression=_expression(declaration, receiver, list(constants.values()), passed),
            arguments=_in_order(receiver, passed, list(constants.values())),
            returns=returns,
            annotation=types.annotation(returns, parameter=False),
            paragraphs=paragraphs,
        )
        for passed in _parameter_lists(declaration, types, names, stand_ins)
    ]


def _receiver(declaration: Declaration, types: TypeMap, names: Names) -> list[Argument]:
    """The object that a member is called on, if there is one."""
    owner = declaration.scope
    if declaration.kind is Kind.INFO_DESCRIPTOR:
        if not declaration.queried_class:
            raise UnmappedError("the spec does not say which class is queried")
        owner = declaration.queried_class
    elif declaration.kind not in (Kind.METHOD, Kind.FIELD):
        is_static_data = declaration.kind is Kind.VARIABLE and declaration.extends_core
        if is_static_data and owner not in DPCTL_CLASSES:
            raise UnmappedError(f"dpctl has no `{owner}`")
        return []
    if owner not in types.classes and owner not in DPCTL_CLASSES:
        raise UnmappedError(f"dpctl has no `{owner}`")
    if Qualifier.STATIC in declaration.qualifiers:
        return []
    name = "self" if owner in types.classes else names.claim(owner.rpartition("::")[2])
    return [_argument(name, CppType(owner), types)]


def _constants(declaration: Declaration, types: TypeMap, names: Names) -> dict[str, Argument]:
    """Template parameters that are values. They become the last arguments."""
    constants = {}
    if declaration.specialization is not None:
        raise UnmappedError("it is a specialisation of a template")
    for number, parameter in enumerate(declaration.template_parameters or (), 1):
        is_type = re.match(r"(typename|class|template|auto)\b", parameter.type)
        if is_type or parameter.pack or declaration.kind is Kind.CONSTRUCTOR:
            raise UnmappedError("it is a template over C++ types")
        cpp = types.resolve(parameter.type, declaration)
        is_enum = cpp.name in types.classes and types.classes[cpp.name].enumerators
        if not (is_enum or cpp.name in INTEGERS or cpp.name == "bool"):
            raise UnmappedError(
                f"Python cannot give a template argument of type `{parameter.type}`"
            )
        name = names.claim(snake_case(parameter.name or f"constant{number}"))
        default = types.default(parameter.default, cpp) if parameter.default else None
        argument = _argument(name, cpp, types)
        constants[parameter.name or name] = replace(argument, default=default, constant=True)
    return constants


def _result(declaration: Declaration, types: TypeMap, stand_ins: dict[str, str]) -> CppType:
    symbol = operator_symbol(declaration)
    if declaration.kind is Kind.CONSTRUCTOR:
        if declaration.scope not in types.classes and declaration.scope not in DPCTL_CLASSES:
            raise UnmappedError(f"dpctl has no `{declaration.scope}`")
        return CppType(declaration.scope)
    if symbol in _IN_PLACE:
        return CppType("void")
    written = declaration.type or (symbol if symbol and symbol.isalpha() else None)
    if not written:
        raise UnmappedError("the spec does not give its type")
    result = types.resolve(written, declaration, stand_ins)
    if symbol in ("==", "!=") and result.name != "bool":
        raise UnmappedError("it does not return `bool`")
    if result.writable:
        raise UnmappedError("it returns a reference to write through")
    return result


def _parameter_lists(
    declaration: Declaration, types: TypeMap, names: Names, stand_ins: dict[str, str]
) -> Iterator[list[Argument]]:
    passed: list[Argument] = []
    for number, parameter in enumerate(declaration.parameters, 1):
        try:
            cpp = _parameter_type(parameter, declaration, types, stand_ins)
        except UnmappedError:
            if parameter.default is None:
                raise
            break
        default = types.default(parameter.default, cpp) if parameter.default else None
        if parameter.default and not default:
            yield passed
        is_operand = (
            number == 1 and declaration.kind is Kind.FUNCTION and operator_symbol(declaration)
        )
        name = "self" if is_operand else names.claim(snake_case(parameter.name or f"arg{number}"))
        passed = [*passed, replace(_argument(name, cpp, types), default=default)]
    yield passed


def _parameter_type(
    parameter: Parameter, declaration: Declaration, types: TypeMap, stand_ins: dict[str, str]
) -> CppType:
    if parameter.pack:
        raise UnmappedError("it takes a parameter pack")
    cpp = types.resolve(parameter.type, declaration, stand_ins)
    is_object = cpp.name in types.classes and not types.classes[cpp.name].enumerators
    if cpp.writable and not is_object and cpp.name not in DPCTL_CLASSES:
        raise UnmappedError(f"it writes through `{parameter.type}`")
    if cpp.name == "void":
        raise UnmappedError("a parameter is `void`")
    return cpp


def _argument(name: str, cpp: CppType, types: TypeMap) -> Argument:
    return Argument(name=name, type=cpp, annotation=types.annotation(cpp, parameter=True))


def _in_order(
    receiver: list[Argument], passed: list[Argument], constants: list[Argument]
) -> tuple[Argument, ...]:
    """Required arguments, then those with defaults. A default before a required one is dropped."""
    required = max((n for n, argument in enumerate(passed, 1) if not argument.default), default=0)
    return (
        *receiver,
        *(replace(argument, default=None) for argument in passed[:required]),
        *(constant for constant in constants if not constant.default),
        *passed[required:],
        *(constant for constant in constants if constant.default),
    )


def _expression(
    declaration: Declaration,
    receiver: list[Argument],
    constants: list[Argument],
    passed: list[Argument],
) -> str:
    def listed(arguments: list[Argument]) -> str:
        return ", ".join(f"${argument.name}" for argument in arguments)

    if symbol := operator_symbol(declaration):
        if constants:
            raise UnmappedError("an operator cannot take template arguments from Python")
        return _operation(symbol, listed((receiver + passed)[1:]))
    chosen = f"<{listed(constants)}>" if constants else ""
    if declaration.kind is Kind.INFO_DESCRIPTOR:
        is_profiling = declaration.scope.endswith("::event_profiling")
        query = "get_profiling_info" if is_profiling else "get_info"
        return f"{listed(receiver)}.{query}<{declaration.qualified_name}{chosen}>()"
    callee = declaration.qualified_name
    if receiver:
        callee = f"{listed(receiver)}.{declaration.name}"
    elif declaration.kind is Kind.CONSTRUCTOR:
        callee = declaration.scope
    elif Qualifier.FRIEND in declaration.qualifiers:
        callee = declaration.name
    is_data = declaration.kind in (Kind.FIELD, Kind.VARIABLE)
    return callee + chosen + ("" if is_data else f"({listed(passed)})")


def _operation(symbol: str, others: str) -> str:
    if symbol in ("()", "[]"):
        return f"$self{symbol[0]}{others}{symbol[1]}"
    if others:
        return f"$self {symbol} {others}"
    return f"static_cast<{symbol}>($self)" if symbol.isalpha() else f"{symbol}$self"
