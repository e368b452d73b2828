"""Which template arguments the spec allows, by its facts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from syclspec.checks.derived.candidates import PLAIN, suggestions
from syclspec.checks.derived.conditions import satisfies
from syclspec.checks.samples import Binding, Sample, is_type
from syclspec.cpp import CLASSES, Resolver, identifiers, name_paths, tokenize
from syclspec.model import Declaration, Extension
from syclspec.model.facts import LIMITING, Condition, Predicate, Term, all_of, negation


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    """With neither a condition nor code, nothing shows that an argument is within it."""

    declaration: Declaration
    parameters: tuple[str, ...]
    condition: Condition | None = None
    code: str = ""  # a function's body that must compile
    words: str = ""


class Limits:
    def __init__(self, extension: Extension, resolver: Resolver) -> None:
        self._resolver = resolver
        self._limits: dict[str, list[Limit]] = {}
        self._answers: dict[tuple[object, ...], bool | None] = {}
        self._suggestions: dict[tuple[int, str], list[str]] = {}
        self._numbers: dict[Limit, int] = {}
        self._meanings: dict[object, int] = {}
        for limit in (*self._stated(extension), *self._implied(extension)):
            self._limits.setdefault(limit.declaration.id, []).append(limit)
        self._namesakes: dict[str, list[Declaration]] = {}
        for each in extension.declarations:
            if each.kind in CLASSES and each.specialization is not None:
                self._namesakes.setdefault(each.qualified_name, []).append(each)
        self._avoided: dict[str, list[Limit]] = {}

    def avoided(self, owner: Declaration) -> Sequence[Limit]:
        """Limits that keep clear of the class's specialisations, which have other members."""
        if owner.id not in self._avoided:
            others = (e for e in self._namesakes.get(owner.qualified_name, ()) if e.id != owner.id)
            self._avoided[owner.id] = list(filter(None, (_avoiding(owner, e) for e in others)))
        return self._avoided[owner.id]

    def own(self, declaration: Declaration) -> Sequence[Limit]:
        return self._limits.get(declaration.id, ())

    def around(self, declaration: Declaration) -> list[Limit]:
        """Its own and its classes'."""
        return [limit for each in self._resolver.enclosing(declaration) for limit in self.own(each)]

    def holds(self, limit: Limit, arguments: Mapping[str, str]) -> bool | None:
        """None if only a compiler can tell, or nothing can."""
        if limit.condition is None:
            return None
        key = (self._number(limit), *arguments.items())
        if key not in self._answers:
            qualify = partial(self._resolver.qualify, declaration=limit.declaration)
            self._answers[key] = satisfies(limit.condition, arguments, qualify)
        return self._answers[key]

    def allows(self, declaration: Declaration, arguments: Mapping[str, str]) -> bool | None:
        answers = [self.holds(limit, arguments) for limit in self.around(declaration)]
        return False if False in answers else None if None in answers else True

    def singles_out(self, declaration: Declaration, binding: Binding, sample: Sample) -> bool:
        """Whether a limit names the kind of the argument, as against merely not excluding it."""
        for limit in self.own(declaration):
            if limit.condition and binding.name in limit.parameters:
                other = sample.arguments | {binding.name: PLAIN}
                if binding.typical or not is_type(binding.parameter):
                    return True
                if self.holds(limit, other) is False:
                    return True
        return False

    def class_may_exclude(self, declaration: Declaration, name: str, sample: Sample) -> bool:
        limits = self.around(declaration)[len(self.own(declaration)) :]
        return any(name in e.parameters and not self.holds(e, sample.arguments) for e in limits)

    def suggested(self, declaration: Declaration, name: str) -> list[str]:
        """Arguments for one parameter that its limits point to and do not rule out."""
        qualify = partial(self._resolver.qualify, declaration=declaration)
        found: list[str] = []
        for limit in self.own(declaration):
            if limit.condition and name in limit.parameters:
                if (key := (self._number(limit), name)) not in self._suggestions:
                    self._suggestions[key] = suggestions(limit.condition, name, qualify)
                found += self._suggestions[key]
        allows = partial(self.allows, declaration)
        return [each for each in dict.fromkeys(found) if allows({name: each}) is not False]

    def _number(self, limit: Limit) -> int:
        """The same for limits that mean the same, as do those of a family of functions."""
        if limit not in self._numbers:
            meaning = limit.condition, self._resolver.context(limit.declaration)
            self._numbers[limit] = self._meanings.setdefault(meaning, id(limit))
        return self._numbers[limit]

    def _stated(self, extension: Extension) -> Iterator[Limit]:
        by_id = {each.id: each for each in extension.declarations}
        for fact in extension.facts:
            if fact.kind in LIMITING and (declaration := by_id.get(fact.declaration)):
                everything = sorted(self._resolver.template_parameters(declaration))
                parameters = fact.parameters or tuple(everything)
                yield Limit(declaration, parameters, fact.condition, fact.code, fact.words)

    def _implied(self, extension: Extension) -> Iterator[Limit]:
        """What names `T::type`, or takes a value of type `T`, cannot take every `T`."""
        for member in extension.declarations:
            listed = member.template_parameters or ()
            # Each backend's own specification says what it can be given.
            if any(p.type.rpartition("::")[2] == "backend" for p in listed) and listed[1:]:
                yield Limit(member, tuple(p.name for p in listed[1:] if p.name))
            if typed := {p.type for p in listed}.intersection(p.name or "" for p in listed):
                yield Limit(member, tuple(sorted(typed)))
            classes = [c for c in self._resolver.enclosing(member) if c.template_parameters]
            if not classes or "::" not in member.signature + (member.type or ""):
                continue
            paths = name_paths(tokenize(f"{member.signature} {member.type}"))
            opened = {path[0] for _, path in paths if path[1:]}
            for each in classes:
                names = opened.intersection(p.name for p in each.template_parameters or ())
                if names and (each is not member or member.kind not in CLASSES):
                    yield Limit(each, tuple(sorted(names)))


def _avoiding(owner: Declaration, other: Declaration) -> Limit | None:
    """None if no sample of the owner's reaches the other, or if that cannot be said simply."""
    parameters = {each.name: each for each in owner.template_parameters or ()}
    open_ = {each.name for each in other.template_parameters or ()}
    own = owner.specialization or [name or "" for name in parameters]
    equalities = []
    for argument, wanted in zip(own, other.specialization or (), strict=False):
        if wanted in open_ or wanted == argument:
            continue
        if argument not in parameters or not open_.isdisjoint(identifiers(wanted)):
            return None
        equalities.append(
            Condition(predicate=Predicate.ONE_OF, subject=Term(argument), values=(Term(wanted),))
            if is_type(parameters[argument])
            else Condition(
                predicate=Predicate.COMPARISON,
                subject=Term(argument),
                operator="==",
                values=(Term(wanted),),
            )
        )
    names = tuple(each.subject.code for each in equalities)
    return Limit(owner, names, negation(all_of(equalities))) if equalities else None
