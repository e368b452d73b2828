"""The declarations of two revisions side by side: what became of each, and whether that breaks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from syclspec.cpp import CLASSES, constraints
from syclspec.diff.classes import Ability, Classes, abilities_of
from syclspec.diff.constraints import clause_difference, condition_of, expression_difference
from syclspec.diff.declarations import Difference, differences, takes_arguments_of
from syclspec.diff.overloads import Overloads, as_free_operator, is_operator, pair
from syclspec.diff.shapes import Shape, Slot, shapes
from syclspec.diff.spellings import Speller, spellers
from syclspec.model import Extension, Kind, Qualifier
from syclspec.model.facts import Condition, Fact, all_of


class _Revision:
    def __init__(self, extension: Extension, speller: Speller) -> None:
        self.resolver = speller.resolver
        self.shapes = list(shapes(extension, speller))
        self.facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in extension.facts:
            self.facts[fact.declaration].append(fact)
        self.classes = Classes(self.shapes, self.facts)

    def condition(self, shape: Shape, with_code: bool) -> Condition:
        """`with_code` includes its concepts and `requires` clauses."""
        left_out = () if with_code else constraints(shape.declaration)
        facts = [each for each in self.facts[shape.declaration.id] if each.words not in left_out]
        return condition_of(shape, facts, self.resolver)

    def has_facts_for_code(self, shape: Shape) -> bool:
        """A concept's definition has none, nor has an `enable_if` or an `auto` parameter."""
        words = {each.words for each in self.facts[shape.declaration.id]}
        is_concept = shape.declaration.kind is Kind.CONCEPT
        return not is_concept and words.issuperset(constraints(shape.declaration))

    def class_condition(self, member: Shape) -> Condition:
        parent = member.declaration.parent
        return condition_of(member, self.facts[parent] if parent else (), self.resolver)


class Comparison:
    def __init__(self, old: Extension, new: Extension) -> None:
        before, after = spellers(old, new)
        self._old, self._new = _Revision(old, before), _Revision(new, after)
        self.renamed = before.moved
        self.pairs = pair(self._old.shapes, self._new.shapes)
        self._overloads = Overloads(self._new.shapes)
        self._successors = {was.declaration.id: now for was, now in self.pairs if was and now}
        self._kept = {now.declaration.id for now in self._successors.values()}
        self._blamed = set(self._lost_through_members())

    def differences(self, old: Shape, new: Shape) -> list[Difference]:
        """All but those of its constraints."""
        if is_operator(old) and _form(old) != _form(new):
            return list(self._operator_differences(old, new))
        found = list(differences(old, new, self._new.classes.ancestors(new)))
        if any(each.breaking for each in found) and self._overloads.serve_calls(old, new):
            found = [each._replace(breaking=False) for each in found]
        for number, (was, now) in enumerate(zip(old.parameters, new.parameters, strict=False), 1):
            if was.type == f"const {now.type}&" and not self._new.classes.can_copy(now.type):
                found.append(Difference(f"argument {number} cannot be copied", True))
        if old.declaration.kind in CLASSES and new.declaration.kind in CLASSES:
            found += [*self._lost_abilities(old, new), *self._field_differences(old, new)]
        return found

    def constraint_difference(self, old: Shape, new: Shape) -> Difference | None:
        in_code = expression_difference(old, new)
        with_code = (
            bool(in_code)
            and self._old.has_facts_for_code(old)
            and self._new.has_facts_for_code(new)
        )
        was, now = self._old.condition(old, with_code), self._new.condition(new, with_code)
        if was == now and with_code:
            return Difference("it accepts all that it did", False)
        if was == now or (in_code and in_code.breaking and not with_code):
            return in_code
        if in_code and not self._old.has_facts_for_code(old):
            # The code that is gone may have refused all that the clauses now refuse.
            return Difference("its constraints are stated in other terms", False)
        # A member cannot lose arguments that its class refuses.
        given = self._old.class_condition(old), self._new.class_condition(new)
        return clause_difference(all_of((was, *given)), all_of((now, *given)), new) or in_code

    def removal(self, old: Shape) -> Difference:
        owner = self._successors.get(old.declaration.parent or "")
        abilities = abilities_of(old)
        if owner and owner.declaration.kind in CLASSES:
            is_special = abilities and len(old.parameters) == (Ability.DEFAULT not in abilities)
            if old.declaration.kind is Kind.DESTRUCTOR or is_special:
                is_virtual = Qualifier.VIRTUAL in old.declaration.qualifiers
                if not (is_virtual or abilities & self._new.classes.lacks(owner)):
                    return Difference("is no longer declared, and still provided", False)
            elif base := self._inherited_from(old, owner):
                return Difference(f"is now inherited from {base}", False)
        usable = Qualifier.DELETED not in old.declaration.qualifiers
        return Difference("is gone", usable and not self._overloads.serve_calls(old, None))

    def addition(self, new: Shape) -> Difference:
        declaration = new.declaration
        text = f"is new in version {declaration.since}" if declaration.since > 1 else "is new"
        rivals = self._overloads.ambiguous_with(new)
        if rival := next((each for each in rivals if each.declaration.id in self._kept), None):
            return Difference(
                f"{text}, and makes calls of `{rival.declaration.signature}` ambiguous", True
            )
        is_deleted = Qualifier.DELETED in declaration.qualifiers
        losers = (
            self._overloads.losing_calls_to(new) if is_deleted and not abilities_of(new) else ()
        )
        if loser := next((each for each in losers if each.declaration.id in self._kept), None):
            return Difference(f"{text}, and refuses calls of `{loser.declaration.signature}`", True)
        ends_objects = Qualifier.PURE in declaration.qualifiers or (
            is_deleted and declaration.kind is Kind.DESTRUCTOR
        )
        return Difference(text, ends_objects and declaration.parent in self._kept)

    def _inherited_from(self, old: Shape, owner: Shape) -> str | None:
        name = old.declaration.name
        if self._overloads.has(old.family):
            return None  # the class's own member of this name hides a base's
        for base in self._new.classes.ancestors(owner):
            moved = replace(old, family=(f"{base.partition('<')[0]}::{name}", None))
            for each in self._overloads.starting_like(moved):
                if not any(found.breaking for found in differences(moved, each)):
                    return base
        return None

    def _operator_differences(self, old: Shape, new: Shape) -> Iterator[Difference]:
        yield Difference(f"it was {_form(old)} and is {_form(new)}", False)
        owner = self._new.classes.by_id.get(new.declaration.parent or "")
        is_member = new.declaration.kind is Kind.METHOD
        if is_member and owner and self._new.classes.converts_implicitly(owner):
            yield Difference("its first operand is no longer converted", True)
        yield from differences(as_free_operator(old), as_free_operator(new))

    def _lost_through_members(self) -> Iterator[tuple[str, Ability]]:
        """By the old class's id, the losses that a removed or deleted member already shows."""
        for was, now in self.pairs:
            if was and (not now or Qualifier.DELETED in now.declaration.qualifiers):
                yield from ((was.declaration.parent or "", each) for each in abilities_of(was))

    def _lost_abilities(self, old: Shape, new: Shape) -> Iterator[Difference]:
        lost = self._new.classes.lacks(new) - self._old.classes.lacks(old)
        shown = {each for each in lost if (old.declaration.id, each) in self._blamed}
        if Ability.COPY in shown:
            shown.add(Ability.MOVE)
        if Ability.COPY_ASSIGNMENT in shown:
            shown.add(Ability.MOVE_ASSIGNMENT)
        is_defined = Qualifier.INCOMPLETE not in old.declaration.qualifiers
        if is_defined and (words := [each for each in Ability if each in lost - shown]):
            yield Difference(f"it can no longer be {', or '.join(words)}", True)

    def _field_differences(self, old: Shape, new: Shape) -> Iterator[Difference]:
        fields = self._old.classes.members(old, Kind.FIELD)
        was = [each.declaration.name for each in fields]
        now = [each.declaration.name for each in self._new.classes.members(new, Kind.FIELD)]
        common = set(was) & set(now)
        kept = [name for name in was if name in common]
        is_aggregate = self._old.classes.is_aggregate(old)
        if kept != [name for name in now if name in common]:
            yield Difference(f"its fields were in the order {', '.join(was)}", True)
        elif is_aggregate and kept == was and now[: len(was)] != was:
            yield Difference("a new field comes before old ones, and takes an initialiser", True)
        elif is_aggregate and was and kept == was and len(new.bases) > len(old.bases):
            yield Difference("a new base comes before its fields, and takes an initialiser", True)
        if is_aggregate and not self._new.classes.is_aggregate(new):
            slots = [Slot(each.type or "", None, False) for each in fields]
            constructors = self._new.classes.members(new, Kind.CONSTRUCTOR)
            calls = (replace(old, parameters=tuple(slots[: n + 1])) for n in range(len(slots)))
            if not all(any(takes_arguments_of(call, c) for c in constructors) for call in calls):
                yield Difference("it can no longer be initialised from its fields", True)


def _form(operator: Shape) -> str:
    if Qualifier.FRIEND in operator.declaration.qualifiers:
        return "a hidden friend"
    return "a member" if operator.declaration.kind is Kind.METHOD else "a free function"
