"""What preprocessor lines define, and what they ask of the code between them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from syclspec.core import FEATURE_STANDARDS
from syclspec.cpp.entities import Entity
from syclspec.cpp.grammar import blank
from syclspec.cpp.tokens import Token, respell, split_directive, tokenize
from syclspec.model.declarations import UNSPECIFIED, Kind, Parameter

_DEFINE = re.compile(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_TEST = re.compile(r"(!?)(?:defined|__has_include)?<?(\w+)>?(?:([<>=]=?)(\d{1,6})L?)?")
_CPLUSPLUS = {201703: 17, 202002: 20, 202302: 23}


class Guard(NamedTuple):
    """What must hold for a line to be compiled."""

    since: int = 1  # the value of the feature-test macro
    standard: int = 17
    device_only: bool = False
    never: bool = False

    def __and__(self, other: "Guard") -> "Guard":
        return Guard._make(map(max, self, other))


_ALWAYS = Guard()


class Guards:
    """`macro` is the feature-test macro; without one, any extension's counts."""

    def __init__(self, directives: list[Token], macro: str | None) -> None:
        self._lines, self._values = [-1], [_ALWAYS]
        self.unclosed: list[Token] = []
        branches: list[tuple[Guard, Guard]] = []  # this branch's, and its `#else`'s
        for token in directives:
            word, rest = split_directive(token.text)
            inherited = _ALWAYS
            if word.startswith(("elif", "else", "endif")) and branches:
                inherited = branches.pop()[1]
            if word.startswith(("if", "elif", "else")):
                outer = branches[-1][0] if branches else _ALWAYS
                needs, otherwise = _conditions("!" * word.endswith("ndef") + rest, macro)
                branches.append((outer & inherited & needs, inherited & otherwise))
            if word.startswith("if"):
                self.unclosed.append(token)
            elif word == "endif":
                del self.unclosed[-1:]
            self._lines.append(token.line)
            self._values.append(branches[-1][0] if branches else _ALWAYS)

    def at(self, line: int) -> Guard:
        return self._values[bisect_right(self._lines, line) - 1]


def _conditions(text: str, macro: str | None) -> tuple[Guard, Guard]:
    """What follows if the expression is true, and if it is false."""
    tokens = tokenize(text)
    plain = "".join(token for token in tokens if token not in {"(", ")"})
    tests = [_test(each, macro) for each in re.split(r"&&|\|\|", plain)]
    if len(tests) > 1 and (("&&" in tokens and "||" in tokens) or "!(" in "".join(tokens)):
        return _ALWAYS, _ALWAYS
    if_true, if_false = zip(*tests, strict=True)
    # `a && b` gives all that either gives; `a || b` only what both do.
    true_join, false_join = (min, max) if "||" in tokens else (max, min)
    return (
        Guard._make(map(true_join, zip(*if_true, strict=True))),
        Guard._make(map(false_join, zip(*if_false, strict=True))),
    )


def _test(text: str, macro: str | None) -> tuple[Guard, Guard]:
    match = _TEST.fullmatch(text)
    if not match:
        return _ALWAYS, _ALWAYS
    negation, name, comparison, number = match.groups("")
    least = int(number or 1) + (comparison in {">", "<="})
    if name == "0":
        needs = Guard(never=True)
    elif name == macro or (macro is None and name.startswith(("SYCL_EXT_", "SYCL_KHR_"))):
        needs = Guard(since=max(least, 1))
    elif name == "__cplusplus":
        needs = Guard(standard=next((s for v, s in _CPLUSPLUS.items() if v >= least), 26))
    else:
        standard = FEATURE_STANDARDS.get(name.removeprefix("__cpp_").removeprefix("lib_"), 17)
        is_feature = "__cpp_" in text or "__has_include" in text
        needs = Guard(1, standard if is_feature else 17, name == "__SYCL_DEVICE_ONLY__")
    return (_ALWAYS, needs) if bool(negation) != comparison.startswith("<") else (needs, _ALWAYS)


def macros(directives: list[Token]) -> Iterator[tuple[Entity, Token]]:
    for token in directives:
        word, rest = split_directive(token.text)
        if word == "define" and (match := _DEFINE.match(rest)):
            # `NAME()` has one parameter with an empty name, which tells it from `NAME`.
            names = [] if match[2] is None else [name.strip() for name in match[2].split(",")]
            declaration = blank(
                match[1],
                Kind.MACRO,
                parameters=tuple(Parameter(type="", name=name) for name in names),
                value=respell(match[3].replace("$", UNSPECIFIED)) or None,
            )
            yield Entity(declaration=declaration), token
