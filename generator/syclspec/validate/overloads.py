"""Whether the function that a call reaches is the one that the spec declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from syclspec.checks import Check, Prober, ReasonCode
from syclspec.checks.calls import is_operator
from syclspec.checks.samples import is_type
from syclspec.core import REFERENCE_CLASSES
from syclspec.cpp import identifiers, strip_qualifiers
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.facts import Guarantee, Predicate
from syclspec.toolchain.clang_aliases import Aliases, Callee, CanonicalType
from syclspec.validate.clang_messages import tidy
from syclspec.validate.trials import Fault

_PRIVATE_TYPE = re.compile(r"(?:[^<]*::)?(?:detail|details|impl|internal|__\w+)(?:::|<|$)")
_SEMANTICS = frozenset({Guarantee.REFERENCE_SEMANTICS, Guarantee.VALUE_SEMANTICS})
_WIDEST = frozenset({"long", "unsigned long", "long long", "unsigned long long"})
_NARROWER = _WIDEST | {"int", "unsigned int", "short", "unsigned short", "char", "unsigned char"}


@dataclass(frozen=True, slots=True)
class CalleeMatch:
    fault: Fault | None = None
    is_loose: bool = False  # it takes by const what the spec takes as mutable


class CalleeMatcher:
    def __init__(self, prober: Prober) -> None:
        extension = prober.extension
        signatures = {each.signature for each in extension.declarations}
        self._specified = frozenset(name for each in signatures for name in identifiers(each))
        self._limits = prober.limits
        guaranteed = {each.declaration for each in extension.facts if each.guarantee in _SEMANTICS}
        self._copied = {each.name for each in extension.declarations if each.id in guaranteed}
        facts = (
            each for each in extension.facts if each.guarantee is Guarantee.REFERENCE_SEMANTICS
        )
        shared = {each.declaration for each in facts}
        # Copies of these refer to one object, so that taking one by value loses nothing.
        self._handles = {each.rpartition("::")[2] for each in REFERENCE_CLASSES}
        self._handles |= {each.name for each in extension.declarations if each.id in shared}

    def match(self, declaration: Declaration, aliases: Aliases, call: Check) -> CalleeMatch:
        callee = aliases.callees[call.name]
        is_infix = is_operator(declaration.name)
        if callee is None:
            built_in = _other("exists only as a built-in operator, after a conversion")
            return built_in if is_infix else CalleeMatch()
        if callee.takes_anything:
            main = aliases.callees["call"]
            catch_all = _other("leaves a call that the spec allows to a catch-all overload")
            return catch_all if main and not main.takes_anything else CalleeMatch()
        numbers = range(1, (call.arguments or 0) + 1)
        wanted = [aliases.types.get(f"Parameter{number}") for number in numbers]
        taken: list[CanonicalType | None] = list(callee.parameters)
        if is_infix:  # a member on one side may be a non-member on the other
            wanted[:0] = [aliases.types.get("Owner")] * (declaration.kind is Kind.METHOD)
            taken[:0] = [None] * callee.is_method
        if len(taken) < len(wanted):
            return _other("takes `...` in place of a parameter")
        converted = aliases.converted.get(call.name, frozenset())
        is_loose = False
        for position, (want, take) in enumerate(zip(wanted, taken, strict=False)):
            if want is None or take is None:
                continue
            is_mutable = bool(want.reference) and not want.is_const
            if want.bare == take.bare:
                is_output = is_mutable and want.reference == "&" and not is_infix
                if is_output and not take.reference and _name(want) not in self._handles:
                    complaint = f"takes `{_shown(take)}` by value, not `{_shown(want)}`"
                    return CalleeMatch(Fault(ReasonCode.OUTPUT_BY_VALUE, complaint))
                # Under SYCL's common semantics, no program can tell a copy from a move.
                is_move = want.reference == "&&" and _name(want) in self._copied
                is_loose |= is_mutable and take.reference == "&" and take.is_const and not is_move
            elif want.pointee is not None and want.pointee == take.pointee:
                is_loose = True
            elif self._may_convert(declaration, position - len(wanted) + len(numbers), want, take):
                continue
            elif not self._is_internal(take, position in converted, is_infix or callee.is_method):
                types = f"takes `{_shown(take)}`, not `{_shown(want)}`"
                return _other(f"{types}, so a call needs an implicit conversion")
        return CalleeMatch(None, is_loose and Qualifier.DEFAULTED not in declaration.qualifiers)

    def _may_convert(
        self, declaration: Declaration, number: int, want: CanonicalType, take: CanonicalType
    ) -> bool:
        """Whether one type serves as well as a parameter whose type is a template's."""
        types = {each.name for each in declaration.template_parameters or () if is_type(each)}
        given = declaration.parameters[number : number + 1] if number >= 0 else ()
        name = strip_qualifiers(given[0].type) if given else ""
        if name not in types or (want.reference == "&" and not want.is_const):
            return False
        limits = (each for each in self._limits.own(declaration) if name in each.parameters)
        leaves = (leaf for each in limits if each.condition for leaf in each.condition.leaves())
        is_convertible = any(leaf.predicate is Predicate.CONVERTIBLE for leaf in leaves)
        return is_convertible or (want.bare in _NARROWER and take.bare in _WIDEST)

    def _is_internal(self, take: CanonicalType, is_converted: bool, may_be_inherited: bool) -> bool:
        """An adapter or a base class that is the implementation's own business."""
        if _PRIVATE_TYPE.match(take.bare):
            return True
        is_class = "::" in take.bare and take.pointee is None and bool(take.reference)
        return (
            is_class
            and not is_converted
            and (may_be_inherited or _name(take) not in self._specified)
        )


def specifier_faults(declaration: Declaration, aliases: Aliases, callee: Callee) -> Iterator[Fault]:
    """What no use can show, for want of constant arguments or of a derived class."""
    qualifiers = declaration.qualifiers
    if not callee.is_constexpr and {Qualifier.CONSTEXPR, Qualifier.CONSTEVAL} & {*qualifiers}:
        yield Fault(ReasonCode.NOT_CONSTEXPR, "is not constexpr")
    if Qualifier.VIRTUAL in qualifiers and not callee.is_virtual:
        yield Fault(ReasonCode.NOT_VIRTUAL, "is not virtual")
    for position, actual in enumerate(callee.defaults, 1):
        wanted = aliases.numbers.get(f"default{position}")
        if wanted is not None and actual is not None and wanted != actual:
            complaint = f"has another default for argument {position}: {actual}, not {wanted}"
            yield Fault(ReasonCode.WRONG_DEFAULT, complaint)


def _other(complaint: str) -> CalleeMatch:
    return CalleeMatch(Fault(ReasonCode.WRONG_PARAMETER, complaint))


def _name(type_: CanonicalType) -> str:
    return type_.bare.partition("<")[0].rpartition("::")[2]


def _shown(type_: CanonicalType) -> str:
    return tidy(type_.spelling.replace(" *", "*").replace(" &", "&"))
