"""Conditions on a call's arguments: telling whether they hold, and making them hold.

An edit to the arguments only aims at a condition. Whether it holds is always evaluated afterwards.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from syclspec.checks.runtime.check import TRIAL
from syclspec.checks.runtime.sample_call import SampleCall
from syclspec.checks.runtime.sample_values import FROM_QUEUE
from syclspec.checks.runtime.spec_code import Forbidden, SpecCode
from syclspec.checks.text import is_name
from syclspec.model.facts import THIS, Condition, Facet, Fact, FactKind, Predicate, Term

# True of the samples as they are made, unless an edit says otherwise.
_BY_CONSTRUCTION = frozenset(
    {Predicate.SAME_CONTEXT, Predicate.IN_CONTEXT, Predicate.ROOT_DEVICE}
    | {Predicate.ACCESSIBLE, Predicate.UNIFORM}
)
ABOUT_THE_DEVICE = frozenset({Predicate.HAS_ASPECT, Predicate.BACKEND, Predicate.DEVICE_TYPE})
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_NEAREST = {"<": " - 1", ">": " + 1", "!=": " + 1"}
_CONTAINERS = frozenset({"std::vector", "std::string", "std::string_view"})
_DEVICE = "q.get_device()"


@dataclass(frozen=True, slots=True)
class Way:
    """One way to give a condition a truth value."""

    edits: tuple[str, ...] = ()
    leaves: Mapping[Condition, bool] = field(default_factory=dict)  # what it aims at


class Conditions:
    def __init__(self, call: SampleCall, spec_code: SpecCode) -> None:
        self._call, self._spec_code = call, spec_code
        self.refusal: Forbidden | None = None  # why a condition was taken for unknown, if one was

    def surely(
        self,
        condition: Condition,
        holds: bool = True,
        staged: Mapping[Condition, bool] = MappingProxyType({}),
    ) -> str | None:
        """C++ that is true only if the condition's truth is `holds`. None if that is never sure."""
        if condition.predicate is Predicate.NOT:
            return self.surely(condition.parts[0], not holds, staged)
        if condition.parts:
            parts = [self.surely(part, holds, staged) for part in condition.parts]
            if (condition.predicate is Predicate.ALL) == holds:
                return None if None in parts else conjunction(*parts) or "true"
            known = [part for part in parts if part]
            return f"({' || '.join(known)})" if known else None
        if condition.predicate in _BY_CONSTRUCTION:
            is_known = self._call.variable(condition.subject.code)
            return "true" if is_known and staged.get(condition, True) == holds else None
        if condition.predicate is Predicate.OUT_OF_RANGE:  # even 0 is, if there is nothing
            return "true" if holds and staged.get(condition) else None
        try:
            code = self._leaf(condition)
        except Forbidden as error:
            self.refusal = error
            return None
        return code and (code if holds else f"!{code}")

    def ways(self, condition: Condition, holds: bool) -> list[Way]:
        """One for each alternative that can be told."""
        if condition.predicate is Predicate.NOT:
            return self.ways(condition.parts[0], not holds)
        if not condition.parts:
            try:
                edit = self._edit(condition, holds)
            except Forbidden as error:
                self.refusal = error
                return []
            way = Way((edit,) if edit else (), {condition: holds})
            return [way] if self.surely(condition, holds, way.leaves if edit else {}) else []
        parts = [self.ways(part, holds) for part in condition.parts]
        if (condition.predicate is Predicate.ALL) != holds:
            return [way for each in parts for way in each]
        if not all(parts):
            return []
        edits = tuple(edit for each in parts for edit in each[0].edits)
        return [Way(edits, {k: v for each in parts for k, v in each[0].leaves.items()})]

    def repairs(self, condition: Condition, holds: bool, *, boundaries: bool) -> Iterator[str]:
        """Edits that are made where needed. With `boundaries`, each is also made in turn."""
        ways = self.ways(condition, holds)
        for way in [each for each in ways if each.edits][:1]:
            for number, (leaf, wanted) in enumerate(way.leaves.items()):
                edit = self._edit(leaf, wanted)
                test = self.surely(condition, holds) if ways[1:] else self.surely(leaf, wanted)
                if edit and test:
                    turn = f"trial.round % {len(way.leaves) + 1} == {number} || "
                    is_boundary = boundaries and leaf.predicate is Predicate.COMPARISON
                    unmet = test[1:] if test == self.surely(leaf, False) else f"!({test})"
                    yield f"if ({turn * is_boundary}{unmet}) {edit}"

    def toward_valid(self, facts: Iterable[Fact], *, boundaries: bool) -> Iterator[str]:
        """The repairs that meet a declaration's preconditions and leave it nothing to throw for."""
        for fact in facts:
            if fact.condition and fact.kind in {FactKind.PRECONDITION, FactKind.THROWS}:
                holds = fact.kind is FactKind.PRECONDITION
                yield from self.repairs(fact.condition, holds, boundaries=boundaries)

    def _term(self, term: Term) -> str:
        if term.facet is Facet.RESULT:
            return "result"
        code = self._spec_code.rewritten(term.code, self._call.setting, self._call.names)
        return code if code.isidentifier() or code.isdecimal() else f"({code})"

    def _leaf(self, leaf: Condition) -> str | None:
        if any(
            each.facet not in {Facet.WHOLE, Facet.RESULT} for each in (leaf.subject, *leaf.values)
        ):
            return None
        variable = self._call.variable(leaf.subject.code)
        kind, name = (variable.kind, variable.name) if variable else ("", "")
        match leaf.predicate:
            case Predicate.EXPRESSION:
                return f"bool({self._term(leaf.subject)})"
            case Predicate.COMPARISON:
                return f"({self._term(leaf.subject)} {leaf.operator} {self._term(leaf.values[0])})"
            case Predicate.MULTIPLE_OF:
                number = f"::std::uintptr_t({name})" if kind == "pointer" else None
                unit = self._term(leaf.values[0])
                return f"({unit} != 0 && {number or self._term(leaf.subject)} % {unit} == 0)"
            case Predicate.NULL if kind == "pointer":
                return f"({name} == nullptr)"
            case Predicate.EMPTY if kind in _CONTAINERS:
                return f"{name}.empty()"
            case Predicate.HAS_PROPERTY if kind in {"sycl::queue", "sycl::context"}:
                return f"{name}.has_property<{self._type(leaf.values[0])}>()"
        if leaf.predicate in ABOUT_THE_DEVICE and self._call.place == "host":
            return self._of_device(leaf, kind, name) if is_name(leaf.values[0].code) else None
        return None

    def _of_device(self, leaf: Condition, kind: str, name: str) -> str:
        value = leaf.values[0].code
        device = name if kind == "sycl::device" else _DEVICE
        if leaf.predicate is Predicate.BACKEND:
            enumerator = f"decltype(any)::{value}"
            named = f"[](auto any) -> decltype({enumerator}) {{ return {enumerator}; }}"
            return f"{TRIAL}is_named({device}.get_backend(), {named})"
        if leaf.predicate is Predicate.DEVICE_TYPE:
            type_ = f"{device}.get_info<::sycl::info::device::device_type>()"
            return f"({type_} == ::sycl::info::device_type::{value})"
        if kind in {"sycl::context", "sycl::platform"}:
            return f"{TRIAL}all_have({name}, ::sycl::aspect::{value})"
        return f"{device}.has(::sycl::aspect::{value})"

    def _type(self, term: Term) -> str:
        return self._spec_code.rewritten(term.code, self._call.setting, {})

    def _edit(self, leaf: Condition, holds: bool) -> str:
        variable = self._call.variable(leaf.subject.code)
        kind, name = (variable.kind, variable.name) if variable else ("", "")
        other = self._call.variable(leaf.values[0].code) if leaf.values else None
        match leaf.predicate, holds:
            case Predicate.COMPARISON, _:
                operator = leaf.operator if holds else _OPPOSITE[leaf.operator]
                if kind == "pointer" and (operator, leaf.values[0].code) == ("==", "nullptr"):
                    return f"{name} = nullptr;"
                if kind == "number":
                    return f"{name} = {self._term(leaf.values[0])}{_NEAREST.get(operator, '')};"
                if other and other.kind == "number":
                    step = _NEAREST.get(_MIRRORED.get(operator, operator), "")
                    return f"{other.name} = {self._term(leaf.subject)}{step};"
            case Predicate.MULTIPLE_OF, True if kind == "number":
                return f"{name} = {self._term(leaf.values[0])};"
            case Predicate.MULTIPLE_OF, False if kind in {"number", "pointer"}:
                # Half of the unit catches a test for a smaller one.
                unit = self._term(leaf.values[0])
                step = f"(trial.round % 2 ? 1 : {unit} / 2)"
                if kind == "number":
                    return f"{name} = {unit} + {step};"
                return f"{name} = decltype({name})(::std::uintptr_t({name}) + {step});"
            case Predicate.EXPRESSION, True if self._call.has_empty_state:
                this = self._call.names[THIS]
                return f"if (trial.round % 2) {this} = decltype({this}){{}};"
            case Predicate.NULL, True if kind == "pointer":
                return f"{name} = nullptr;"
            case Predicate.EMPTY, True if kind in _CONTAINERS:
                return f"{name} = {{}};"
            case Predicate.OUT_OF_RANGE, True if kind == "number":
                return f"{name} = ::std::numeric_limits<decltype({name})>::max();"
            case Predicate.HAS_PROPERTY, True if kind == "sycl::queue":
                property_ = f"{self._type(leaf.values[0])}{{}}"
                return f"{name} = trial.queue(q.get_context(), {_DEVICE}, {property_});"
            case Predicate.HAS_PROPERTY, False if kind == "sycl::queue":
                return f"{name} = q;"
            case Predicate.ROOT_DEVICE, False if kind == "sycl::device":
                return f"{name} = {TRIAL}sub_device({name});"
            case Predicate.IN_CONTEXT, False if other and other.kind == "sycl::context":
                return f"{other.name} = ::sycl::context({TRIAL}sub_device({_DEVICE}));"
            case Predicate.SAME_CONTEXT, False if variable and other:
                queue = f"trial.queue(::sycl::context({_DEVICE}), {_DEVICE})"
                for each in (variable, other):
                    if each.kind in {"sycl::queue", "sycl::context", "sycl::event"}:
                        return f"{each.name} = {FROM_QUEUE[each.kind].format(queue=queue)};"
        return ""


def plain_edits(edits: Iterable[str]) -> list[str]:
    """Those that need nothing of a check's `trial` object."""
    return [each for each in edits if "trial" not in each]


def conjunction(*parts: str | None) -> str:
    return " && ".join(dict.fromkeys(each for each in parts if each and each != "true"))
