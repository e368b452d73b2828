"""The expression of an `ifeval`."""

import operator
import re

from syclspec.asciidoc.attributes import REFERENCE, Scope

_COMPARISON = re.compile(r"([^=!<>]++)(==|!=|<=|>=|<|>)(.+)")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBER = re.compile(r"\s*[-+]?\d{1,18}(\.\d{1,18})?")


def holds(expression: str, scope: Scope) -> bool | None:
    """None if it is no comparison. As in Asciidoctor, values of two types are never equal, and
    neither comes before the other."""
    if not (comparison := _COMPARISON.match(expression)):
        return None
    left, right = (_value(side.strip(), scope) for side in comparison.group(1, 3))
    alike = type(left) is type(right)
    if comparison[2] in ("==", "!="):
        return (alike and left == right) == (comparison[2] == "==")
    if isinstance(left, str) and isinstance(right, str):
        return bool(_ORDERINGS[comparison[2]](left, right))
    both_numbers = isinstance(left, float) and isinstance(right, float)
    return both_numbers and bool(_ORDERINGS[comparison[2]](left, right))  # type: ignore[arg-type]


def _value(written: str, scope: Scope) -> str | float | bool | None:
    text = REFERENCE.sub("", scope.expand(written))
    if written[:1] in ("'", '"') and written[-1] == written[0]:
        return text[1:-1]
    if text in ("", "true", "false"):
        return text == "true" if text else None
    number = _NUMBER.match(text)
    return float(number[0]) if number else 0.0
