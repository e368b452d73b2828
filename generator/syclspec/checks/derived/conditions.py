"""Whether template arguments satisfy a condition: True, False, or None if only a compiler knows."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial

from syclspec.checks.derived import sample_types
from syclspec.checks.derived.sample_types import is_number, is_own_name, is_vector, type_node
from syclspec.core import CORE_ENUMERATORS, queried_class
from syclspec.cpp import Form, TypeNode, identifiers, namespaces_agree, split_arguments, substitute
from syclspec.model.facts import Condition, Facet, Predicate, Term
from syclspec.render.conditions import WILDCARDS

_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NOTHING = TypeNode(Form.NAME, "void")  # the element type of what has no elements


def satisfies(
    condition: Condition,
    arguments: Mapping[str, str],
    qualify: Callable[[str], str] = str,
    of_part: Callable[[Condition], bool | None] | None = None,
) -> bool | None:
    """`arguments` are by the parameter's name; "" is an empty pack.

    `qualify` gives the full names for the spec's C++, as `Resolver.qualify` does. With `of_part`,
    a caller that remembers answers judges the condition's parts.
    """
    of_part = of_part or partial(satisfies, arguments=arguments, qualify=qualify)
    if condition.predicate is Predicate.NOT:
        part = condition.parts[0]
        if not part.parts and _is_of_empty_pack(part, arguments):
            return True
        value = of_part(part)
        return None if value is None else not value
    if condition.parts:
        values = map(of_part, condition.parts)
        return all_hold(values) if condition.predicate is Predicate.ALL else _any_holds(values)
    return _is_of_empty_pack(condition, arguments) or _leaf(condition, arguments, qualify)


def all_hold(values: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for value in values:
        if value is False:
            return False
        result = result and value
    return result


def _any_holds(values: Iterable[bool | None]) -> bool | None:
    result = all_hold(None if value is None else not value for value in values)
    return None if result is None else not result


def _is_of_empty_pack(leaf: Condition, arguments: Mapping[str, str]) -> bool:
    return arguments.get(leaf.subject.code) == ""


def _leaf(
    leaf: Condition, arguments: Mapping[str, str], qualify: Callable[[str], str]
) -> bool | None:
    def node(term: Term) -> TypeNode | None:
        given = tuple((n, qualify(arguments[n])) for n in _names(term.code) if n in arguments)
        found = _filled(qualify(term.code), given)
        return found and _facet(found, term.facet)

    def value(term: Term) -> int | str | None:
        if term.facet:
            return _value(str(count)) if (count := node(term)) else None
        if (pack := re.fullmatch(r"sizeof\.\.\.\((\w+)\)", term.code)) and pack[1] in arguments:
            return len(split_arguments(arguments[pack[1]]))
        if measured := re.fullmatch(r"(sizeof|std::extent_v)[(<](\w+)[)>]", term.code):
            type_ = node(Term(measured[2]))
            measure = sample_types.size if measured[1] == "sizeof" else sample_types.extent
            return measure(type_) if type_ else None
        return _value(arguments.get(term.code, term.code))

    if leaf.predicate in {Predicate.COMPARISON, Predicate.MULTIPLE_OF}:
        return _compared(leaf.operator, value(leaf.subject), value(leaf.values[0]))
    if leaf.predicate is Predicate.EXPRESSION:
        return _compared("!=", value(leaf.subject), 0)
    subject = node(leaf.subject) if leaf.subject.code else None
    if subject is None:
        return None
    match leaf.predicate:
        case Predicate.CATEGORY if leaf.category:
            return sample_types.in_category(subject, leaf.category)
        case Predicate.ONE_OF:
            return _any_holds(
                _matches(subject, each) if each else None for each in map(node, leaf.values)
            )
        case Predicate.CONVERTIBLE:
            target = node(leaf.values[0])
            return sample_types.converts(subject, target) if target else None
        case Predicate.DESCRIPTOR:
            return _is_descriptor(subject, [each.code for each in leaf.values])
        case Predicate.HAS_PROPERTY:
            name = leaf.values[0].code.rpartition("::")[2]
            if subject.name.startswith("decltype(") and re.search(
                rf"\b{re.escape(name)}\b", subject.name
            ):
                return True
            return False if subject.name == sample_types.EMPTY_PROPERTIES else None
    return None


_names = lru_cache(maxsize=4096)(identifiers)


@lru_cache(maxsize=4096)
def _filled(code: str, arguments: tuple[tuple[str, str], ...]) -> TypeNode | None:
    return type_node(substitute(code, dict(arguments)))


def _facet(node: TypeNode, facet: Facet) -> TypeNode | None:
    if not facet:
        return node
    if facet is Facet.VALUE_TYPE:
        if node.form is Form.POINTER and node.inner:
            return type_node(f"std::remove_cv_t<{node.inner}>")
        return type_node("int") if node.name in sample_types.ITERATORS else None
    if node.name == sample_types.SWIZZLE and node.arguments:
        node = node.arguments[0]
    if is_vector(node) and node.arguments:
        return node.arguments[facet is Facet.ELEMENT_COUNT]
    has_none = is_number(node) or node.name.startswith(sample_types.OURS)
    return _NOTHING if has_none and facet is Facet.ELEMENT_TYPE else None


def _value(code: str) -> int | str | None:
    """A number, or an enumerator's name."""
    if code in {"true", "false"}:
        return int(code == "true")
    if number := re.fullmatch(r"(-?(?:0|[1-9]\d{,18}))[uUlL]*", code):
        return int(number[1])
    scope, _, name = code.rpartition("::")
    return name if re.fullmatch(r"[\w:]+", code) and (scope or name in CORE_ENUMERATORS) else None


def _compared(relation: str, left: int | str | None, right: int | str | None) -> bool | None:
    if isinstance(left, int) and isinstance(right, int):
        if relation:
            return bool(_OPERATORS[relation](left, right))
        return left % right == 0 if right else None
    if isinstance(left, str) and isinstance(right, str) and relation in {"==", "!="}:
        return (left == right) == (relation == "==")
    return None


def _matches(node: TypeNode, pattern: TypeNode) -> bool | None:
    if pattern.name in WILDCARDS or node == pattern:
        return True
    if Form.VALUE in {node.form, pattern.form}:
        return _compared("==", _value(str(node)), _value(str(pattern)))
    if not (is_own_name(node) and is_own_name(pattern)):
        return None
    if (node.form, node.const, node.volatile) != (pattern.form, pattern.const, pattern.volatile):
        return False
    if node.inner and pattern.inner:
        return node.name == pattern.name and _matches(node.inner, pattern.inner)
    is_namesake = node.name.rpartition("::")[2] == pattern.name.rpartition("::")[2]
    if not (is_namesake and namespaces_agree(node.name, pattern.name)):
        return False
    wanted, given = pattern.arguments or (), node.arguments or ()
    if wanted and all(str(each).removesuffix("...") in WILDCARDS for each in wanted):
        return True
    if len(wanted) != len(given):
        return None  # default arguments may make them equal
    return all_hold(map(_matches, given, wanted))


def _is_descriptor(node: TypeNode, classes: list[str]) -> bool | None:
    scope = node.name.rpartition("::")[0]
    queried = queried_class(scope)
    if queried is None:
        return False if is_number(node) or node.name.startswith(sample_types.OURS) else None
    if queried != classes[0]:
        return False
    is_plain = scope.endswith(f"::{queried.rpartition('::')[2]}")
    if not classes[1:]:
        return True if is_plain else None
    return is_plain == (classes[1] == "void")
