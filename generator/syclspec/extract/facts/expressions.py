"""A C++ condition as a tree: `&&`, `||`, `!`, comparisons and the standard traits."""

import re
from collections.abc import Sequence
from itertools import pairwise

from syclspec.cpp import (
    identifiers,
    is_word,
    match_brackets,
    nested_past,
    spell,
    split_template,
    tokenize,
    unmatched_brackets,
)
from syclspec.cpp.types import KEYWORDS
from syclspec.extract.facts.sentences import plain
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import Category, Condition, Predicate, Term, all_of, any_of, negation

MAX_NESTING = 16
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_TRAIT = re.compile(r"(?:::)?(?:(?:std|sycl[\w:]*)::)?is_(\w+)_v")
_TRAITS = {category.name.lower(): category for category in Category if category.has_trait}
_CONCEPTS = {
    "std::integral": "is_integral_v",
    "std::floating_point": "is_floating_point_v",
    "std::copy_constructible": "is_copy_constructible_v",
    "std::move_constructible": "is_move_constructible_v",
    "std::same_as": "is_same_v",
    "std::convertible_to": "is_convertible_v",
}


def is_expression(code: str) -> bool:
    """Whether the code has the outline of one expression. Only a compiler can tell more."""
    tokens = tokenize(code)
    if not tokens or unmatched_brackets(tokens) or nested_past(tokens, MAX_NESTING) is not None:
        return False
    if any(token in {";", "\\", "$", "@", '"', "'"} or token[0] == "#" for token in tokens):
        return False
    if re.search(r"\b\d+\^|\^\d", code):  # `2^n` is more likely a power
        return False
    names = (is_word(token) and token not in KEYWORDS for token in tokens)
    is_complete = tokens[-1][-1].isalnum() or tokens[-1][-1] in "_)]}>\"'"
    return is_complete and code.isascii() and not any(a and b for a, b in pairwise(names))


def read_expression(code: str, vocabulary: Vocabulary) -> Condition | None:
    return _condition(tokenize(code), vocabulary) if is_expression(code) else None


def unknown(text: str) -> Condition:
    return Condition(predicate=Predicate.UNKNOWN, words=plain(text))


def is_misjoined(condition: Condition, vocabulary: Vocabulary) -> bool:
    """In "`T` is signed, and `U` and `V` are not", `U` begins a statement of its own."""
    names = vocabulary.types | vocabulary.values
    return condition.predicate is Predicate.ALL and any(
        (part.predicate is Predicate.ONE_OF or part.operator == "==")
        and not (part.subject.facet or part.values[0].facet)
        and part.values[0].code in names
        for part in condition.parts
    )


def opaque(code: str) -> Condition:
    return Condition(predicate=Predicate.EXPRESSION, subject=Term(code))


def comparison(subject: Term, operator: str, value: Term) -> Condition:
    return Condition(
        predicate=Predicate.COMPARISON, subject=subject, operator=operator, values=(value,)
    )


def relation(predicate: Predicate, subject: Term, other: Term | None) -> Condition | None:
    return Condition(predicate=predicate, subject=subject, values=(other,)) if other else None


def one_of(subject: Term, *types: str) -> Condition:
    return Condition(predicate=Predicate.ONE_OF, subject=subject, values=tuple(map(Term, types)))


def in_category(subject: Term, category: Category) -> Condition:
    return Condition(predicate=Predicate.CATEGORY, subject=subject, category=category)


def _outer(tokens: Sequence[str]) -> list[int]:
    """The indices of the tokens outside all brackets."""
    closers = match_brackets(tokens)
    indices, index = [], 0
    while index < len(tokens):
        end = closers.get(index)
        # In `N < 4 && M > 1` these are no brackets.
        if end and tokens[index] == "<" and _compares(tokens, index, end):
            end = None
        indices += [] if end else [index]
        index = (end or index) + 1
    return indices


def _compares(tokens: Sequence[str], start: int, end: int) -> bool:
    following = tokens[end + 1] if end + 1 < len(tokens) else ""
    return following[:1].isalnum() and not {"&&", "||"}.isdisjoint(tokens[start:end])


def _condition(tokens: Sequence[str], vocabulary: Vocabulary) -> Condition:
    outer = _outer(tokens)
    whole = opaque(spell(tokens))
    if not tokens or any(tokens[index] in {"?", "...", ","} for index in outer):
        return whole
    if tokens[0] == "(" and match_brackets(tokens).get(0) == len(tokens) - 1:
        is_fold = "..." in (tokens[1:-1][index] for index in _outer(tokens[1:-1]))
        return whole if is_fold else _condition(tokens[1:-1], vocabulary)
    for operator, join in (("||", any_of), ("&&", all_of)):
        if cuts := [index for index in outer if tokens[index] == operator]:
            parts = [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]
            return join(_condition(part, vocabulary) for part in parts) if all(parts) else whole
    operators = [index for index in outer if tokens[index] in _COMPARISONS]
    if operators:
        binds_looser = any(tokens[index] in {"&", "|", "^"} for index in outer)
        directions = {tokens[index][0] for index in operators}
        if len(operators) == 2 and directions in ({"<"}, {">"}) and not binds_looser:
            # `0 < n <= 8` is meant as in mathematics.
            sides = (tokens[: operators[1]], tokens[operators[0] + 1 :])
            if operators[0] + 1 < operators[1]:
                return all_of(_condition(side, vocabulary) for side in sides)
        if len(operators) > 1 or binds_looser or operators[0] in {0, len(tokens) - 1}:
            return whole
        return _comparison(tokens, operators[0], vocabulary)
    if tokens[0] == "!":
        is_unary = all(tokens[index] == "::" or is_word(tokens[index]) for index in outer[1:])
        return negation(_condition(tokens[1:], vocabulary)) if is_unary else whole
    return _trait(spell(tokens), vocabulary) or whole


def _comparison(tokens: Sequence[str], at: int, vocabulary: Vocabulary) -> Condition:
    left, operator, right = spell(tokens[:at]), tokens[at], spell(tokens[at + 1 :])
    if _is_constant(left, vocabulary) and not _is_constant(right, vocabulary):
        left, operator, right = right, _MIRRORED[operator], left
    if operator not in {"==", "!="}:
        return comparison(Term(left), operator, Term(right))
    if right in {"true", "false"}:
        found = _condition(tokenize(left), vocabulary)
        return found if (right == "true") == (operator == "==") else negation(found)
    if left in vocabulary.types:  # no C++, but specs write `T != float`
        found = one_of(Term(left), right)
    elif right in {"nullptr", "NULL"}:
        found = Condition(predicate=Predicate.NULL, subject=Term(left))
    elif right == "0" and (remainder := re.fullmatch(r"(\w+) % (\w+)", left)):
        subject, divisor = map(Term, remainder.groups())
        found = Condition(predicate=Predicate.MULTIPLE_OF, subject=subject, values=(divisor,))
    else:
        return comparison(Term(left), operator, Term(vocabulary.compared_with(left, right)))
    return found if operator == "==" else negation(found)


def _is_constant(code: str, vocabulary: Vocabulary) -> bool:
    return (vocabulary.types | vocabulary.values).isdisjoint(identifiers(code))


def _trait(code: str, vocabulary: Vocabulary) -> Condition | None:
    name, arguments = split_template(code.removesuffix("::value"))
    if name in {"std::signed_integral", "std::unsigned_integral"} and arguments:
        sign = Category.UNSIGNED if "unsigned" in name else Category.SIGNED
        return all_of(in_category(Term(arguments[0]), each) for each in (Category.INTEGRAL, sign))
    trait = _TRAIT.fullmatch(_CONCEPTS.get(name, name + "_v" * code.endswith("::value")))
    if not (trait and arguments):
        return None
    if len(arguments) == 1 and trait[1] in _TRAITS:
        return in_category(Term(arguments[0]), _TRAITS[trait[1]])
    if len(arguments) == 2 and trait[1] == "same":
        first, second = sorted(arguments, key=lambda each: _is_constant(each, vocabulary))
        return one_of(Term(first), second)
    if len(arguments) == 2 and trait[1] == "convertible":
        subject, target = map(Term, arguments)
        return Condition(predicate=Predicate.CONVERTIBLE, subject=subject, values=(target,))
    return None
