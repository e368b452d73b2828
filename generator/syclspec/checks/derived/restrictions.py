"""The checks of Constraints and Mandates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from syclspec.checks.calls import WrittenCall
from syclspec.checks.check import Check, Expect
from syclspec.checks.derived.boundaries import Boundaries, Side, names_in
from syclspec.checks.derived.conditions import satisfies
from syclspec.checks.derived.obligations import MAX_ALLOWED, MAX_FORBIDDEN, Case, Obligation
from syclspec.checks.derived.overloads import RivalOverloads, not_viable
from syclspec.checks.derived.reasons import DerivedReason as Reason
from syclspec.checks.derived.uses import directives, naming, running
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable
from syclspec.cpp import FUNCTIONS, identifiers, strip_qualifiers, substitute
from syclspec.model import Declaration
from syclspec.model.fact_text import describe_condition
from syclspec.model.facts import Condition, Fact, FactKind, all_of, negation
from syclspec.render.conditions import spell_condition

_MAX_WORDS = 100  # characters of a condition that a message repeats


class Restrictions:
    def __init__(self, prober: Prober, overloads: RivalOverloads) -> None:
        self._prober, self._overloads = prober, overloads
        self._sides: dict[tuple[object, ...], list[Side]] = {}

    def obligation(
        self, declaration: Declaration, facts: Sequence[Fact], accepted: Sequence[Sample]
    ) -> Obligation:
        """`facts` are all of a declaration's Constraints, or all of its Mandates."""
        is_mandate = facts[0].kind is FactKind.MANDATE
        writer = _Writer(self._prober, self._overloads, declaration, is_mandate)
        cases: list[Case] = []
        sure: Counter[Condition | None] = Counter()
        for side in self._sides_of(declaration, facts, accepted) if accepted else ():
            if sure[side.broken] < (MAX_FORBIDDEN if side.broken else MAX_ALLOWED):
                with suppress(Unwritable):
                    cases.append(case := writer.case(side))
                    sure[side.broken] += not (case.types or case.is_guarded)
        return Obligation(declaration, "mandates" if is_mandate else "constraints", cases, facts)

    def _sides_of(
        self, declaration: Declaration, facts: Sequence[Fact], accepted: Sequence[Sample]
    ) -> list[Side]:
        """A family of functions, such as the mathematical ones, shares its samples."""
        limits, kind = self._prober.limits, facts[0].kind
        key = (
            (kind, declaration.kind, declaration.scope, declaration.parent, *accepted),
            *(each.type for each in declaration.parameters),
            *((each.condition, each.code, each.parameters) for each in limits.own(declaration)),
        )
        if key not in self._sides:
            stated = all_of(fact.condition for fact in facts if fact.condition)
            allowed = (each for each in accepted if limits.allows(declaration, each.arguments))
            boundaries = Boundaries(self._prober, declaration, stated, next(allowed, accepted[0]))
            forbidden = boundaries.forbidden(alone=kind is FactKind.MANDATE)
            self._sides[key] = [*forbidden, *boundaries.allowed()]
        return [
            each for each in self._sides[key] if not self._is_disputed(each, declaration, facts)
        ]

    def _is_disputed(self, side: Side, declaration: Declaration, facts: Sequence[Fact]) -> bool:
        """Whether the synopsis's comment allows what the clause rules out, or the reverse."""
        if not side.broken or len({bool(each.requirement) for each in facts}) < 2:
            return False
        qualify = partial(self._prober.resolver.qualify, declaration=declaration)
        broken = names_in(side.broken) & side.sample.arguments.keys()
        for is_clause in (True, False):
            own = (each.condition for each in facts if bool(each.requirement) == is_clause)
            stated = all_of(filter(None, own))
            if broken <= names_in(stated) and satisfies(stated, side.sample.arguments, qualify):
                return True
        return False


class _Writer:
    def __init__(
        self, prober: Prober, overloads: RivalOverloads, declaration: Declaration, is_mandate: bool
    ) -> None:
        self._prober, self._overloads, self._declaration = prober, overloads, declaration
        self._is_mandate = is_mandate
        # Overload resolution is what lets a constraint fail softly, and only functions have it.
        self._is_soft = not is_mandate and declaration.kind in FUNCTIONS

    def case(self, side: Side) -> Case:
        setting = self._prober.setting(self._declaration, side.sample)
        call = self._prober.call(self._declaration, side.sample)
        if self._declaration.kind in FUNCTIONS and not call:
            raise Unwritable("no call can be written")
        setup = call.setup if call else self._prober.setup(self._declaration, side.sample)
        passed = enumerate(call.argument_types if call else ())
        setup += (*(f"using Passed{n} = {each};" for n, each in passed), *_guards(side, setting))
        check = Check("call", "", subject=self._declaration.id, setup=setup)
        if side.broken:
            case = self._forbidden(side, check, setting, call)
        else:
            case = self._allowed(side, check, setting, call)
        types = _made_types(side, setting, call)
        return replace(case, types=types, broken=side.broken, is_guarded=side.is_doubtful)

    def _forbidden(
        self, side: Side, check: Check, setting: Setting, call: WrittenCall | None
    ) -> Case:
        assert side.broken
        clause = "Mandates" if self._is_mandate else "Constraints"
        said = describe_condition(side.broken)
        is_brief = len(said) <= _MAX_WORDS and not side.broken.unknown_words
        needed = f" (they need that {said})" * is_brief
        complaint = f"accepts {_shown(side)}, which its {clause} rule out{needed}"
        fault = Reason.MANDATE_NOT_DIAGNOSED if self._is_mandate else Reason.CONSTRAINT_NOT_ENFORCED
        breach = replace(
            check, name="forbidden", complaint=complaint, fault=fault, expect=Expect.ILL_FORMED
        )
        if not call:
            return Case(replace(breach, code=naming(setting)))
        premises = partial(self._overloads.none_takes, setting, call)
        reached = replace(check, code=f"using call = decltype({call.unevaluated()});")
        if not self._is_soft:
            return Case(replace(breach, code=running(call)), premises=premises, same_callee=reached)
        return Case(not_viable(breach, call, setting), premises=premises, same_callee=reached)

    def _allowed(
        self, side: Side, check: Check, setting: Setting, call: WrittenCall | None
    ) -> Case:
        clause = "Mandates" if self._is_mandate else "Constraints"
        fault = Reason.MANDATE_TOO_STRICT if self._is_mandate else Reason.CONSTRAINT_TOO_STRICT
        complaint = f"refuses {_shown(side)}, which its {clause} allow"
        check = replace(check, complaint=complaint, fault=fault)
        if not call:
            return Case(replace(check, code=naming(setting)), is_control=True)
        code = f"using call = decltype({call.unevaluated()});"
        # The spec's own overloads may make the call ambiguous.
        premises = partial(self._overloads.none_takes, setting, call)
        if self._is_soft:
            return Case(replace(check, code=code), is_control=True, premises=premises)
        # A body may need more of a type than the Mandates say, so only an assertion counts.
        check = replace(check, code=f"{code} {running(call)}")
        return Case(check, is_control=True, premises=premises, telling_error="^static assertion")


def _guards(side: Side, setting: Setting) -> Iterator[str]:
    """Assertions that the sample is on its side, where only a compiler can tell."""
    support: dict[str, None] = {}
    assertions = []
    for condition, truth in side.assumed:
        # What is spelt may be looser than the condition, so its opposite is denied.
        spelt = spell_condition(negation(condition) if truth else condition, setting.written)
        if not spelt.expression:
            raise Unwritable("the condition cannot be spelt")
        support |= dict.fromkeys(spelt.support)
        assertions.append(f"static_assert(!({spelt.expression}));")
    if assertions:
        yield f"namespace guard {{ {' '.join([directives(setting), *support, *assertions])} }}"


def _made_types(side: Side, setting: Setting, call: WrittenCall | None) -> tuple[str, ...]:
    """The class and the parameters' types that the changed arguments go into."""
    types = [setting.owner or "", *(call.argument_types if call else ())]
    changed = [each for each in types if not set(side.changed).isdisjoint(identifiers(each))]
    given = side.sample.arguments.items() if changed else ()
    arguments = {name: setting.written(argument) for name, argument in given}
    made = (substitute(strip_qualifiers(each), arguments) for each in changed)
    return tuple(dict.fromkeys(each for each in made if "<" in each and "*" not in each[-1]))


def _shown(side: Side) -> str:
    """The arguments that matter."""
    changed = tuple(each for each in side.sample.bindings if each.name in side.changed)
    return f"`{Sample(changed) if changed else side.sample}`"
