"""What C++ operators are called in Python."""

import re
from typing import NamedTuple

from syclspec.model import Declaration, Kind
from syclspec.render.python_types import INTEGERS

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod"}
_ARITHMETIC |= {"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"}
IN_PLACE = {f"{symbol}=": f"i{name}" for symbol, name in _ARITHMETIC.items()}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_BINARY = _ARITHMETIC | IN_PLACE | _COMPARISONS | {"[]": "getitem"}
_UNARY = {"-": "neg", "+": "pos", "~": "invert", "bool": "bool", "float": "float"}
_UNARY |= {"double": "float"}
_OTHERS = {"()": "call", "=": "assign", "++": "increment", "--": "decrement", "!": "not"}
_WORDS = _UNARY | _BINARY | _OTHERS


class PythonOperator(NamedTuple):
    name: str
    receiver: int | None  # which operand is `self`; None for a function


def operator_symbol(declaration: Declaration) -> str | None:
    spelt = re.fullmatch(r"operator\b(.+)", declaration.name)
    return spelt and spelt[1].strip()


def operator_word(declaration: Declaration) -> str:
    """ "operator_eq" for `operator==`; any other name as it is."""
    symbol = operator_symbol(declaration)
    if symbol is None:
        return declaration.name.replace("~", "destructor_")
    return f"operator_{_WORDS.get(symbol, symbol)}"


def python_operator(declaration: Declaration, own: list[bool]) -> PythonOperator | None:
    """`own` says which operands are of the module's classes."""
    symbol = operator_symbol(declaration) or ""
    if not own[:1] or not own[0]:
        if own == [False, True] and symbol in _ARITHMETIC:
            return PythonOperator(f"__r{_ARITHMETIC[symbol]}__", 1)
        is_binary = len(own) == 2 and symbol in _ARITHMETIC | _COMPARISONS
        is_free = declaration.kind is Kind.FUNCTION
        return PythonOperator(operator_word(declaration), None) if is_binary and is_free else None
    if (
        special := "call"
        if symbol == "()"
        else {1: _UNARY, 2: _BINARY}.get(len(own), {}).get(symbol)
    ):
        return PythonOperator(f"__{special}__", 0)
    if symbol in _OTHERS:
        is_postfix = symbol in ("++", "--") and len(own) == 2
        return PythonOperator("post_" * is_postfix + _OTHERS[symbol], 0)
    if symbol.removeprefix("std::") in INTEGERS:
        return PythonOperator("__int__", 0)
    is_conversion = re.fullmatch(r"[\w:]+", symbol)
    return is_conversion and PythonOperator(f"to_{symbol.rpartition('::')[2]}", 0)


def operation(symbol: str, operands: list[str], result: str, *, postfix: bool) -> str:
    """The C++ expression."""
    first, *others = operands
    if symbol in ("()", "[]"):
        return f"{first}{symbol[0]}{', '.join(others)}{symbol[1]}"
    if others:
        return f"{first} {symbol} {others[0]}"
    if symbol[0].isalpha():
        return f"static_cast<{result}>({first})"
    return first + symbol if postfix else symbol + first
