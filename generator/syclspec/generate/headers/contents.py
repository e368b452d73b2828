"""What a header declares: the spec's declarations, and all that its clauses add to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.cpp import CLASSES, FUNCTIONS, tokenize
from syclspec.generate.headers.constraints import (
    DemandReader,
    Demands,
    assertion,
    class_assertions,
    constrained,
)
from syclspec.generate.headers.forwarders import (
    can_have_body,
    forwarder,
    friend_template,
    implementation_of,
    is_friend_of_template,
)
from syclspec.generate.headers.guarantees import with_guarantees
from syclspec.generate.headers.spec_code import HeaderCode, UnusableError
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.model.facts import Fact, FactKind
from syclspec.render.statements import with_body


@dataclass(frozen=True, slots=True)
class Equivalent:
    """The code that a function is "Equivalent to"."""

    code: str
    source: Declaration  # in whose scope it was written
    needs: tuple[Declaration, ...]


class HeaderContents:
    """`standard` is the earliest in which the header will be compiled, such as 17."""

    def __init__(self, extension: Extension, others: Iterable[Extension], standard: int) -> None:
        self._code = HeaderCode(extension, others)
        self._standard = standard
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in extension.facts:
            self._facts[fact.declaration].append(fact)
        self._look_alikes: Counter[object] = Counter()
        self.conditions = DemandReader(extension, self._code)
        self.notes: dict[str, list[str]] = defaultdict(list)  # for the implementer, by id
        self.equivalents: dict[str, Equivalent] = {}
        self.friend_templates: set[str] = set()  # each must stand before its class
        guaranteed = with_guarantees(extension, self._facts)
        declarations = tuple(each for one in guaranteed for each in self._completed(one))
        self.extension = replace(extension, declarations=declarations)

    def _completed(self, declaration: Declaration) -> Iterator[Declaration]:
        facts = self._facts[declaration.id]
        demands = self.conditions.demands(declaration, facts)
        standard = max(self._standard, declaration.standard)
        if declaration.kind in FUNCTIONS:
            yield from self._function(declaration, demands, facts, standard)
        else:
            yield constrained(declaration, demands, standard)
            if declaration.kind in CLASSES:
                yield from class_assertions(declaration, demands)
        self.notes[declaration.id] += demands.notes

    def _function(
        self, written: Declaration, demands: Demands, facts: Sequence[Fact], standard: int
    ) -> list[Declaration]:
        if not can_have_body(written):
            demands.give_up(demands.mandates, "the function can have no body")
        assertions = [assertion(*each) for each in demands.mandates]
        is_generic = is_friend_of_template(written, self._code.resolver)
        is_friend = Qualifier.FRIEND in written.qualifiers
        if is_friend and standard < 20 and not (is_generic or assertions):
            function = _with_constrained_result(written, demands)
        else:
            function = constrained(written, demands, standard)
        if is_generic:
            target = friend_template(function, self._code.resolver)
            self.friend_templates.add(target.id)
            owner = written.scope.rpartition("::")[2]
            self.notes[target.id].append(f"define this for the friend of `{owner}`.")
        elif assertions and written.value is None:
            key = written.qualified_name, *(each.type for each in written.parameters)
            self._look_alikes[key] += 1
            target = implementation_of(written, self._look_alikes[key])
            self.notes[target.id].append(f"define this. `{written.name}` calls it.")
        elif assertions:  # a constructor whose initialisers the spec gives
            lines = [f"static_assert({each});" for each in assertions]
            return [replace(function, value=with_body(written.value or "", lines))]
        else:
            self._add_equivalent(function, written, facts)
            return [function]
        if self._add_equivalent(target, written, facts):
            del self.notes[target.id]
        return [target, forwarder(function, target, assertions)]

    def _add_equivalent(
        self, target: Declaration, written: Declaration, facts: Sequence[Fact]
    ) -> bool:
        found = [each for each in facts if each.kind is FactKind.EQUIVALENT]
        if not found or not can_have_body(written) or written.kind is Kind.CONSTRUCTOR:
            return False
        try:
            if len({each.code for each in found}) > 1 or found[0].condition:
                raise UnusableError("the code depends on the case")
            needs = self._code.body(found[0].code, written)
            if target.scope != written.scope and any(each.parent for each in needs):
                raise UnusableError("it names members of the class")
        except UnusableError as reason:
            self.notes[target.id] = [f'define this. Its "Equivalent to" is left out: {reason}.']
            return False
        self.equivalents[target.id] = Equivalent(found[0].code, written, tuple(needs))
        return True


def _with_constrained_result(friend: Declaration, demands: Demands) -> Declaration:
    """A friend that is only declared can have no default template argument."""
    if not friend.template_parameters or "auto" in tokenize(friend.type or "auto"):
        demands.give_up(demands.constraints, "this kind of declaration cannot have it")
    if not demands.constraints:
        return friend
    condition = " && ".join(expression for expression, _ in demands.constraints)
    return replace(friend, type=f"std::enable_if_t<{condition}, {friend.type}>")
