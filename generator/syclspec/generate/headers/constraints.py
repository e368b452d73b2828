"""Constraints as `enable_if` or `requires`, and Mandates as `static_assert`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from syclspec.cpp import CLASSES, FUNCTIONS, identifiers, match_brackets, tokenize
from syclspec.generate.headers.comments import one_line
from syclspec.generate.headers.spec_code import HeaderCode, UnusableError
from syclspec.model import Declaration, Extension, Kind, Qualifier, TemplateParameter
from syclspec.model.facts import (
    LIMITING,
    Category,
    Condition,
    Facet,
    Fact,
    FactKind,
    Predicate,
    Term,
    all_of,
    any_of,
    negation,
)
from syclspec.render.conditions import spell_condition
from syclspec.render.layout import ASSERTION

_MAX_MESSAGE = 300
_MARRAY = Term("sycl::marray<typename, auto>")
_IS_DESCRIPTOR = (
    "template <typename...> std::false_type query(...);",
    "template <typename Param, typename Object, typename... Ts> auto query(int) -> decltype("
    "void(std::declval<Object>().template get_info<Param>(std::declval<Ts>()...)),"
    " std::true_type());",
    "template <typename... Ts> inline constexpr bool is_descriptor ="
    " decltype(query<Ts...>(0))::value;",
)
_DEPENDENT = "Dependent"


@dataclass
class Demands:
    """What the spec demands of one declaration's template arguments, as C++."""

    constraints: list[tuple[str, Fact]] = field(default_factory=list)
    mandates: list[tuple[str, Fact]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what is left to the implementer

    def give_up(self, which: list[tuple[str, Fact]], reason: str) -> None:
        self.notes += [_note(fact, reason) for _, fact in which]
        which.clear()


class DemandReader:
    def __init__(self, extension: Extension, code: HeaderCode) -> None:
        self._code = code
        self.namespace = f"syclspec_{extension.vendor}_{extension.short_name}"
        self.support: dict[str, None] = {}  # the traits that the conditions need there

    def demands(self, declaration: Declaration, facts: Sequence[Fact]) -> Demands:
        demands = Demands()
        for fact in facts:
            if fact.kind in LIMITING:
                self._add(fact, declaration, demands)
        return demands

    def _add(self, fact: Fact, declaration: Declaration, demands: Demands) -> None:
        if fact.condition is None:
            return
        resolver = self._code.resolver
        templates = [
            parameter
            for each in resolver.enclosing(declaration)
            for parameter in (*(each.template_parameters or ()), *each.scope_template_parameters)
        ]
        reasons = ["it was not understood"] * bool(fact.unknown_words)
        spelt = spell_condition(
            self._usable(self._with_signs(fact.condition, fact), declaration, reasons),
            packs={each.name for each in templates if each.pack and each.name},
            prefix=f"{self.namespace}::",
            qualify_fully=lambda text: resolver.qualify(text, declaration),
        )
        names = set(identifiers(spelt.expression or ""))
        found = (resolver.find_own([name], declaration.scope) for name in names)
        uses_member = bool(templates) and any(each and each[0].parent for each in found)
        is_dependent = uses_member or any(each.name in names for each in templates)
        expression = spelt.expression if is_dependent else None
        if expression:
            self.support |= dict.fromkeys(spelt.support)
            which = demands.mandates if fact.kind is FactKind.MANDATE else demands.constraints
            which += [] if expression in dict(which) else [(expression, fact)]
        # A limit that was not understood may be no more than a remark.
        if (spelt.omitted or not expression) and (expression or fact.kind is not FactKind.LIMIT):
            reason = (*reasons, "C++ has no test for it")[0]
            demands.notes.append(_note(fact, reason, in_part=bool(expression)))

    def _with_signs(self, condition: Condition, fact: Fact) -> Condition:
        """Beside each category that no trait tells, what C++ can see of all types in it."""
        if condition.parts:
            parts = (self._with_signs(part, fact) for part in condition.parts)
            return replace(condition, parts=tuple(parts))
        subject = condition.subject
        if condition.category is Category.SWIZZLE and subject.facet is Facet.WHOLE:
            count = Term(subject.code, Facet.ELEMENT_COUNT)
            has_elements = Condition(
                predicate=Predicate.COMPARISON, subject=count, operator=">", values=(Term("0"),)
            )
            is_marray = Condition(predicate=Predicate.ONE_OF, subject=subject, values=(_MARRAY,))
            return all_of([condition, has_elements, negation(is_marray)])
        # Only beside a list is it plain that a property's value is meant, and not its key.
        categories = {leaf.category for leaf in fact.condition.leaves()} if fact.condition else ()
        if condition.category is Category.PROPERTY and Category.PROPERTY_LIST in categories:
            traits = ("is_property_value_v", "sycl::is_property_v")
            signs = [
                Condition(predicate=Predicate.EXPRESSION, subject=Term(f"{each}<{subject.code}>"))
                for each in traits
            ]
            return all_of([condition, any_of(signs)])
        return condition

    def _usable(self, condition: Condition, user: Declaration, reasons: list[str]) -> Condition:
        """The condition, without the parts that would not compile or would refuse everything."""
        if condition.parts:
            parts = (self._usable(part, user, reasons) for part in condition.parts)
            return replace(condition, parts=tuple(parts))
        try:
            for code in _codes(condition):
                self._code.condition(code, user)
        except UnusableError as reason:
            reasons.append(str(reason))
            return Condition(predicate=Predicate.UNKNOWN)
        return (
            self._as_query(condition) if condition.predicate is Predicate.DESCRIPTOR else condition
        )

    def _as_query(self, leaf: Condition) -> Condition:
        """A descriptor is what `get_info` takes. The values are its class, then its arguments."""
        types = [each.code for each in leaf.values]
        if types in (["sycl::kernel"], ["sycl::event"]):  # these have several kinds of query
            return leaf
        self.support |= dict.fromkeys(_IS_DESCRIPTOR)
        arguments = ", ".join([leaf.subject.code, *(each for each in types if each != "void")])
        test = f"{self.namespace}::is_descriptor<{arguments}>"
        return Condition(predicate=Predicate.EXPRESSION, subject=Term(test))


def constrained(declaration: Declaration, demands: Demands, standard: int) -> Declaration:
    """The declaration, which is not viable unless the constraints hold.

    Those of a class stay in `demands` before C++20, to be asserted in its body.
    """
    is_variable = declaration.kind in (Kind.ALIAS, Kind.VARIABLE)
    if is_variable:  # it has no body, and a use that is refused is an error in any case
        demands.constraints, demands.mandates = demands.constraints + demands.mandates, []
    if not demands.constraints:
        return declaration
    condition = " && ".join(expression for expression, _ in demands.constraints)
    is_template = bool(declaration.template_parameters)
    is_function = declaration.kind in FUNCTIONS and declaration.specialization is None
    is_function &= {Qualifier.VIRTUAL, Qualifier.C_LINKAGE}.isdisjoint(declaration.qualifiers)
    changed: Declaration | None
    if standard >= 20 and (is_function or (is_template and declaration.kind is not Kind.CONCEPT)):
        changed = _with_requires(declaration, condition)
    elif declaration.kind in CLASSES:
        return declaration
    elif is_variable and is_template:
        changed = _with_enabled_type(declaration, condition)
    elif is_function and not _is_special(declaration):
        changed = with_enable_if(declaration, condition)
    else:
        changed = None
    if changed is None:
        demands.give_up(demands.constraints, "this kind of declaration cannot have it")
    demands.constraints.clear()
    return changed or declaration


def with_enable_if(function: Declaration, condition: str) -> Declaration:
    parameters = function.template_parameters or ()
    if not any(each.name in identifiers(condition) for each in parameters):
        # A condition on the class's arguments alone would be tested when the class is.
        parameters += (TemplateParameter(name=_DEPENDENT, default="void"),)
        condition = f"std::is_void_v<{_DEPENDENT}> && {condition}"
    test = TemplateParameter(name=None, type=f"std::enable_if_t<{condition}, int>", default="0")
    return replace(function, template_parameters=(*parameters, test))


def class_assertions(owner: Declaration, demands: Demands) -> list[Declaration]:
    """The members that refuse the class's template arguments."""
    if Qualifier.INCOMPLETE in owner.qualifiers:
        for which in (demands.constraints, demands.mandates):
            demands.give_up(which, "the spec does not show the class's body")
    return [
        Declaration(
            id=f"{owner.id}/{ASSERTION}-{number}",
            qualified_name=f"{owner.qualified_name}::{ASSERTION}",
            name=ASSERTION,
            scope=owner.qualified_name,
            kind=Kind.FIELD,
            signature="",
            file=owner.file,
            line=owner.line,
            parent=owner.id,
            value=assertion(*demand),
        )
        for number, demand in enumerate(demands.constraints + demands.mandates)
    ]


def assertion(expression: str, fact: Fact) -> str:
    """The arguments of a `static_assert`."""
    words = one_line(fact.words).replace("`", "").encode("ascii", "replace").decode()
    words = words if len(words) <= _MAX_MESSAGE else f"{words[:_MAX_MESSAGE]}..."
    escaped = words.replace("\\", "\\\\").replace('"', '\\"').replace("?", "\\?")
    return f'{expression}, "{escaped}"'


def _with_requires(declaration: Declaration, condition: str) -> Declaration:
    tokens = tokenize(condition)
    condition = condition if match_brackets(tokens).get(0) == len(tokens) - 1 else f"({condition})"
    if declaration.template_parameters:
        earlier = f"({declaration.requires}) && " if declaration.requires else ""
        return replace(declaration, requires=earlier + condition)
    earlier = f"({declaration.trailing_requires}) && " if declaration.trailing_requires else ""
    return replace(declaration, trailing_requires=earlier + condition)


def _with_enabled_type(declaration: Declaration, condition: str) -> Declaration | None:
    if "auto" not in tokenize(declaration.type or "auto"):
        return replace(declaration, type=f"std::enable_if_t<{condition}, {declaration.type}>")
    has_pack = any(each.pack for each in declaration.template_parameters or ())
    is_primary = declaration.specialization is None
    return with_enable_if(declaration, condition) if is_primary and not has_pack else None


def _is_special(function: Declaration) -> bool:
    """Whether it is a destructor, or copies or moves: a template never takes the place of those."""
    if function.kind is Kind.DESTRUCTOR or Qualifier.DEFAULTED in function.qualifiers:
        return True
    if function.kind is not Kind.CONSTRUCTOR and function.name != "operator=":
        return False
    types = [tokenize(each.type) for each in function.parameters]
    is_own = len(types) == 1 and function.scope.rpartition("::")[2] in types[0][:2]
    return is_own and function.template_parameters is None


def _codes(leaf: Condition) -> Iterator[str]:
    yield from (term.code for term in (leaf.subject, *leaf.values) if term.code)
    if leaf.category is Category.PROPERTY_LIST:
        yield "is_property_list_v"


def _note(fact: Fact, reason: str, *, in_part: bool = False) -> str:
    label = "Mandate" if fact.kind is FactKind.MANDATE else "Constraint"
    what = f"the rest of this {label}" if in_part else f"this {label}"
    return f"enforce {what}, since {reason}: {fact.words}"
