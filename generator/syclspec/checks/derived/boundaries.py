"""Samples on both sides of each condition of a declaration's Constraints or Mandates."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, islice, product

from syclspec.checks.derived.candidates import suggestions
from syclspec.checks.derived.conditions import satisfies
from syclspec.checks.derived.sample_types import OURS, SWIZZLE, size, type_node
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample, is_type
from syclspec.core import core_members
from syclspec.cpp import CLASSES, FUNCTIONS, Form, identifiers, strip_qualifiers
from syclspec.model import Declaration, TemplateParameter
from syclspec.model.facts import Category, Condition, Predicate

MAX_CHANGES = 240  # that are judged for one declaration
MAX_SIDES = 8  # that are kept of each sort; some will prove unusable
_ANY_TYPES = ("int", "char", "double", f"{OURS}plain", f"{OURS}large")
_SIGNS = (Category.SIGNED, Category.UNSIGNED)
_ANY_NUMBERS = ("1", "2", "3", "4", "8", "16", "0", "1024")


@dataclass(frozen=True, slots=True)
class Side:
    """A sample that breaks one condition or, if `broken` is None, meets them all."""

    sample: Sample
    changed: tuple[str, ...]  # the parameters in which it differs from the accepted sample
    broken: Condition | None = None
    # Conditions that only a compiler can judge, each with the truth that it must have.
    assumed: tuple[tuple[Condition, bool], ...] = ()
    is_doubtful: bool = False  # the compiler may well find it on the other side


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if condition.predicate is Predicate.ALL else (condition,)


def names_in(condition: Condition) -> set[str]:
    terms = (term for leaf in condition.leaves() for term in (leaf.subject, *leaf.values))
    return {name for term in terms for name in identifiers(term.code)}


def _nodes(condition: Condition) -> Iterator[Condition]:
    yield condition
    for part in condition.parts:
        yield from _nodes(part)


def _compares_names(condition: Condition) -> bool:
    return any(leaf.operator and "::" in leaf.values[0].code for leaf in condition.leaves())


def _fits(argument: str, type_: str) -> bool:
    """A number that its parameter cannot hold would stand for another."""
    node = type_node(type_)
    if not (node and argument.isdecimal() and (bytes_ := size(node))):
        return True
    return int(argument).bit_length() <= 8 * bytes_ - (not node.name.startswith("unsigned"))


class Boundaries:
    def __init__(
        self, prober: Prober, declaration: Declaration, stated: Condition, accepted: Sample
    ) -> None:
        """`accepted` is a sample that the implementation takes. The others are changes to it."""
        self._prober, self._declaration, self._accepted = prober, declaration, accepted
        self._qualify = cache(partial(prober.resolver.qualify, declaration=declaration))
        self._suggested = cache(partial(suggestions, stated, qualify=self._qualify))
        self._usual = cache(partial(prober.candidates, declaration))
        own = {each.name for each in declaration.template_parameters or ()}
        self._of_class = accepted.arguments.keys() - own
        self._stated = stated
        self._targets = conjuncts(stated)
        self._leaves = list(stated.leaves())
        self._limits = prober.limits.around(declaration)
        self._truths: dict[tuple[object, ...], bool | None] = {}
        self._names = {
            id(each): sorted(names_in(each) & accepted.arguments.keys())
            for root in (stated, *(limit.condition for limit in self._limits))
            for each in (_nodes(root) if root else ())
        }
        self._samples = list(islice(self._changes(), MAX_CHANGES))

    def forbidden(self, *, alone: bool) -> Iterator[Side]:
        """For each condition, those that break the fewest others come first.

        With `alone`, a sample must be within all other limits that the spec sets.
        """
        samples = (sample for sample, _ in self._samples)
        if all(any(self._truth(t, each) is False for t in self._targets) for each in samples):
            return  # a clause that nothing meets was misread, or contradicts itself
        for target in self._targets:
            ranked = []
            for sample, changed in self._samples:
                truth = self._truth(target, sample)
                if truth or not self._may_break(target, sample, changed):
                    continue
                if self._breaks_other_limit(sample, changed, own_too=alone):
                    continue
                others = [self._truth(each, sample) for each in self._targets if each is not target]
                # Two enumerators may have one value.
                is_asked = truth is None or _compares_names(target)
                side = Side(sample, changed, target, ((target, False),) * is_asked, truth is None)
                ranked.append((others.count(False), side))
            fewest = min((count for count, side in ranked if not side.is_doubtful), default=None)
            ranked.sort(key=lambda each: each[0])
            sides = [side for count, side in ranked if fewest is None or count <= fewest]
            # An implementation may have a function for each alternative.
            sorts = {(self._sort(each.sample), each.changed[-1:]): each for each in sides[::-1]}
            unlike = {id(each) for each in sorts.values()}
            yield from sorted(sides, key=lambda each: id(each) not in unlike)[:MAX_SIDES]

    def allowed(self) -> list[Side]:
        """Those that take an alternative which no earlier one took come first."""
        taken: set[tuple[int, bool | None]] = set()
        first: list[Side] = []
        later: list[Side] = []
        for sample, changed in self._samples:
            if False in (self._truth(each, sample) for each in self._targets):
                continue
            assumed = self._needed(sample, changed)
            if assumed is None or not all(self._is_called_for(sample, name) for name in changed):
                continue
            if len(first) >= MAX_SIDES:
                break
            truths = set(enumerate(self._sort(sample)))
            side = Side(sample, changed, None, tuple((e, True) for e in assumed), bool(assumed))
            (later if truths <= taken else first).append(side)
            taken |= truths
        return (first + later)[:MAX_SIDES]

    def _may_break(self, target: Condition, sample: Sample, changed: Sequence[str]) -> bool:
        leaves = list(target.leaves())
        about = [sample.arguments[name] for name in changed if name in self._names[id(target)]]
        # A swizzle converts to a vector, and is meant wherever one is named.
        if any(SWIZZLE in each for each in about):
            return self._truth(target, sample) is False and any(e.subject.facet for e in leaves)
        if self._truth(target, sample) is False:
            return True
        # Whether `half` is "fundamental" is no question for a compiler.
        return bool(about) and not target.unknown_words and not all(e.category for e in leaves)

    def _sort(self, sample: Sample) -> tuple[bool | None, ...]:
        return tuple(self._truth(leaf, sample) for leaf in self._leaves)

    def _truth(self, condition: Condition, sample: Sample) -> bool | None:
        arguments = sample.arguments
        key = (id(condition), *(arguments.get(name) for name in self._names[id(condition)]))
        if key not in self._truths:
            self._truths[key] = satisfies(
                condition, arguments, self._qualify, lambda part: self._truth(part, sample)
            )
        return self._truths[key]

    def _breaks_other_limit(self, sample: Sample, changed: Sequence[str], *, own_too: bool) -> bool:
        for limit in self._limits:
            is_own = limit.declaration.id == self._declaration.id
            if not limit.condition or set(changed).isdisjoint(limit.parameters):
                continue
            if is_own and (not own_too or conjuncts(limit.condition)[0] in self._targets):
                continue
            holds = self._truth(limit.condition, sample)
            if holds is False:
                return True
            if holds is None and not is_own and self._is_odd(sample, changed, limit.parameters):
                return True
        if self._prober.extension.is_core:  # whose classes have limits that stand far from them
            return self._is_odd(sample, changed, self._of_class)
        return False

    def _is_odd(self, sample: Sample, changed: Sequence[str], names: Collection[str]) -> bool:
        """Where a class's limits are not known, only plain arguments are risked."""
        return any(
            re.search(r"[*<\[]|syclspec", sample.arguments[name])
            and not self._is_mentioned(sample, name)
            for name in changed
            if name in names
        )

    def _needed(self, sample: Sample, changed: Sequence[str]) -> list[Condition] | None:
        """What a compiler must confirm for the spec to allow the change; None if nothing can."""
        needed = []
        for limit in self._limits:
            if set(changed).isdisjoint(limit.parameters):
                continue
            if limit.condition is None:
                # Equivalent code may need more of a type than the clause says.
                if not limit.code or any(OURS in sample.arguments[name] for name in changed):
                    return None
                continue
            for part in conjuncts(limit.condition):
                truth = self._truth(part, sample)
                if truth is False or (truth is None and part.unknown_words):
                    return None
                if truth is None and not set(changed).isdisjoint(self._names[id(part)]):
                    # `char` is no "signed integer type", whatever `std::is_signed` says.
                    signs = (e for e in part.leaves() if e.category in _SIGNS)
                    if any(self._truth(each, sample) is None for each in signs):
                        return None
                    needed.append(part)
        return needed

    def _is_called_for(self, sample: Sample, name: str) -> bool:
        """Whether the clause speaks for the argument, rather than merely not against it."""
        argument = sample.arguments[name]
        if self._selects_specialization(name, argument):
            return False
        if argument in self._usual(name):
            return True
        if argument not in self._suggested(name):
            return False
        is_risky = OURS in argument or name in self._of_class
        return not is_risky or argument.isdecimal() or self._is_mentioned(sample, name)

    def _is_mentioned(self, sample: Sample, name: str) -> bool:
        """Whether the argument is of a sort that the clause speaks of."""
        about = (leaf for leaf in self._stated.leaves() if name in self._names[id(leaf)])
        return any(self._truth(leaf, sample) for leaf in about)

    def _selects_specialization(self, name: str, argument: str) -> bool:
        """A specialisation of the class has members of its own."""
        classes = {each.qualified_name for each in self._prober.enclosing(self._declaration)}
        if name not in self._of_class:
            return False
        return any(
            argument.rpartition("::")[2] == given.rpartition("::")[2]
            for each in self._prober.extension.declarations
            if each.specialization and each.kind in CLASSES and each.qualified_name in classes
            for given in each.specialization
        )

    def _changes(self) -> Iterator[tuple[Sample, tuple[str, ...]]]:
        """The accepted sample; then with one argument changed, with several alike, and with two."""
        base = self._accepted.arguments
        named = names_in(self._stated)
        choices = {
            each.name: [a for a in self._arguments(each.parameter) if a != each.argument]
            for each in self._accepted.bindings
            if each.name in named
        }

        def changed(arguments: dict[str, str]) -> tuple[Sample, tuple[str, ...]]:
            sample = self._accepted
            for name, argument in arguments.items():
                sample = sample.with_argument(name, argument)
            return sample, tuple(arguments)

        yield changed({})
        for name, arguments in choices.items():
            yield from (changed({name: each}) for each in arguments)
        others: dict[object, dict[str, str]] = {}
        for argument in dict.fromkeys(each for listed in choices.values() for each in listed):
            alike = {name: argument for name in choices if argument in choices[name]}
            if len(alike) > 1 and len({base[name] for name in alike}) == 1:
                yield (made := changed(alike))
                if self._truth(self._stated, made[0]):
                    others.setdefault(argument.partition("<")[0], alike)
        # From another allowed template, such as `vec` after `marray`, each argument changes again.
        for template, alike in islice(others.items(), 3):
            for name in alike if not base[min(alike)].startswith(f"{template}<") else ():
                rest = {each: alike[each] for each in alike if each != name}
                near = (each for each in choices[name] if each.startswith(f"{template}<"))
                yield from (changed(rest | {name: each}) for each in islice(near, 8))
        related = (sorted(choices.keys() & self._names[id(each)]) for each in self._targets)
        for pair in dict.fromkeys(pair for names in related for pair in combinations(names, 2)):
            for both in product(*(choices[name][:4] for name in pair)):
                yield changed(dict(zip(pair, both, strict=True)))

    def _arguments(self, parameter: TemplateParameter) -> list[str]:
        name = parameter.name or ""
        suggested = self._suggested(name)
        usual = self._usual(name)
        about = [each for each in self._targets if name in self._names[id(each)]]
        is_opaque = any(
            leaf.operator or self._truth(leaf, self._accepted) is None
            for each in about
            for leaf in each.leaves()
            if not leaf.subject.facet
        )
        if is_type(parameter):
            found = [*suggested, *usual[:4], *(_ANY_TYPES if is_opaque else ())]
            return [each for each in dict.fromkeys(found) if self._can_be_given(name, each)]
        enum = self._qualify(parameter.type)
        if members := core_members(enum):
            others = [f"{parameter.type}::{each}" for each in sorted(members)]
        else:
            others = list(_ANY_NUMBERS) if usual and usual[0].isdecimal() else []
        by_value: dict[str, str] = {}
        for each in (*suggested, *usual, *others):
            by_value.setdefault(each.rpartition("::")[2], each)
        return [each for each in by_value.values() if _fits(each, enum)]

    def _can_be_given(self, name: str, argument: str) -> bool:
        """Deduction drops a reference, a `const` and an array's bound, so no call shows those."""
        declaration, node = self._declaration, type_node(argument)
        is_own = any(each.name == name for each in declaration.template_parameters or ())
        if not (node and is_own and declaration.kind in FUNCTIONS):
            return True
        if node.form in {Form.NAME, Form.POINTER} and not (node.const or node.volatile):
            return True
        return not any(
            strip_qualifiers(each.type) == name or "const" in each.type.split()
            for each in declaration.parameters
            if name in identifiers(each.type)
        )
