"""Whether a declaration accepts fewer template arguments than it did."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from syclspec.checks.derived.candidates import suggestions
from syclspec.checks.derived.conditions import satisfies
from syclspec.checks.derived.sample_types import OURS
from syclspec.cpp import Resolver, identifiers, spell, substitute, tokenize
from syclspec.diff.declarations import Difference
from syclspec.diff.shapes import Shape, operands
from syclspec.model.facts import LIMITING, Condition, Fact, Predicate, Term, all_of

_ON_VALUES = (Predicate.COMPARISON, Predicate.MULTIPLE_OF)
_OPAQUE = (Predicate.UNKNOWN, Predicate.EXPRESSION, *_ON_VALUES)
_MAX_TRIALS = 4096

_Arguments = dict[str, str]


def expression_difference(old: Shape, new: Shape) -> Difference | None:
    """A new demand in C++ is a break, unless it only offers an alternative to an old one."""
    if old.constraints == new.constraints:
        return None
    before = [set(operands(each, "||")) for each in old.constraints]
    demands = sorted(
        each
        for each in new.constraints - old.constraints
        if not any(alternatives <= set(operands(each, "||")) for alternatives in before)
    )
    if demands:
        return Difference(f"it now requires {' and '.join(demands)}", True)
    return Difference("it requires less", False)


def condition_of(shape: Shape, facts: Sequence[Fact], resolver: Resolver) -> Condition:
    """All that its clauses ask of template arguments, with parameters named by position."""

    def by_position(code: str) -> str:
        qualified = resolver.qualify(code, shape.declaration)
        return spell(tokenize(substitute(qualified, shape.renames)))

    def canonical(leaf: Condition) -> Condition:
        subject, *values = (
            replace(term, code=by_position(term.code)) for term in (leaf.subject, *leaf.values)
        )
        words = _in_code(leaf.words, shape.renames)
        return replace(leaf, subject=subject, values=tuple(values), words=words)

    limits = (fact.condition for fact in facts if fact.kind in LIMITING)
    return _with_leaves(all_of(filter(None, limits)), canonical)


def clause_difference(old: Condition, new: Condition, shape: Shape) -> Difference | None:
    """A break needs arguments that were accepted and are now refused. None if we cannot tell."""
    trial = _Trial(old, new, {position: name for name, position in shape.renames.items()})
    is_decided = True
    for count, arguments in enumerate(islice(trial.arguments(), _MAX_TRIALS), 1):
        was, now = (_holds(each, arguments) for each in (trial.old, trial.new))
        if was and now is False:
            return Difference(f"it no longer accepts {trial.describe(arguments)}", True)
        is_decided &= (was is False or now is True) and count < _MAX_TRIALS
    return Difference("it accepts all that it did", False) if is_decided else None


class _Trial:
    """Two conditions over the same variables. `names` has each parameter's name by its position.

    What cannot be worked out from a sample, such as `sizeof(T)` or words that were not understood,
    is a variable of its own. It is left open if it may be another leaf in other words.
    """

    def __init__(self, old: Condition, new: Condition, names: dict[str, str]) -> None:
        self._parameters = names
        self._names = dict(names)
        self._variables: dict[object, str] = {}
        self._choices: dict[str, list[str]] = {}
        was, now = set(_leaves(old)), set(_leaves(new))
        only_grew_or_shrank = was <= now or now <= was
        self._open = set() if only_grew_or_shrank else set(map(_key, was)) ^ set(map(_key, now))
        self.old, self.new = (_with_leaves(each, self._on_variables) for each in (old, new))

    def arguments(self) -> Iterator[_Arguments]:
        both = all_of((self.old, self.new))
        terms = (term for leaf in _leaves(both) for term in (leaf.subject, *leaf.values))
        used = {name for term in terms for name in identifiers(term.code)} & self._names.keys()
        choices = {
            name: found
            for name in sorted(used)
            if (found := self._choices.get(name) or suggestions(both, name))
        }
        return (dict(zip(choices, each, strict=True)) for each in product(*choices.values()))

    def describe(self, arguments: _Arguments) -> str:
        """Those of the arguments that the new condition objects to."""
        parts = self.new.parts if self.new.predicate is Predicate.ALL else (self.new,)
        broken = next(part for part in parts if satisfies(part, arguments) is False)
        named = {name for leaf in broken.leaves() for name in identifiers(leaf.subject.code)}
        return ", ".join(
            f'a use in which "{self._names[name]}" is {value}'
            if name in self._choices
            else f"{self._names[name]} = {_plain(value)}"
            for name, value in arguments.items()
            if name in named
        )

    def _on_variables(self, leaf: Condition) -> Condition:
        is_of_parameter = leaf.subject.facet or leaf.subject.code in self._parameters
        codes = [each.code for each in leaf.values]
        if _key(leaf) in self._open:
            return leaf
        if _is_numeric(leaf):
            return (
                leaf
                if is_of_parameter
                else replace(leaf, subject=self._variable(leaf, leaf.subject.code))
            )
        is_of_enumerator = is_of_parameter and any("::" in code for code in codes)
        if leaf.predicate not in _OPAQUE or is_of_enumerator:
            return leaf
        term = self._variable(
            leaf, leaf.words or " ".join([leaf.subject.code, leaf.operator, *codes]).strip()
        )
        self._choices[term.code] = ["true", "false"]
        return Condition(predicate=Predicate.EXPRESSION, subject=term)

    def _variable(self, leaf: Condition, text: str) -> Term:
        name = self._variables.setdefault(_key(leaf), f"V{len(self._variables)}")
        self._names[name] = (
            _in_code(text, self._parameters) if leaf.words else substitute(text, self._parameters)
        )
        return Term(name)


def _is_numeric(leaf: Condition) -> bool:
    return leaf.predicate in _ON_VALUES and leaf.values[0].code.lstrip("-").isdigit()


def _key(leaf: Condition) -> object:
    """Bounds on one quantity share a variable."""
    return leaf.subject if _is_numeric(leaf) else leaf


def _in_code(words: str, renames: Mapping[str, str]) -> str:
    parts = words.split("`")
    parts[1::2] = (substitute(code, renames) for code in parts[1::2])
    return " ".join("`".join(parts).split())


def _plain(argument: str) -> str:
    name = argument.removeprefix(OURS)
    return argument if name == argument else f"a user's type ({name.replace('_', ' ')})"


def _is_empty(condition: Condition) -> bool:
    return condition.predicate is Predicate.ALL and not condition.parts


def _holds(condition: Condition, arguments: _Arguments) -> bool | None:
    return _is_empty(condition) or satisfies(condition, arguments)


def _leaves(condition: Condition) -> Iterator[Condition]:
    return (leaf for leaf in condition.leaves() if not _is_empty(leaf))


def _with_leaves(condition: Condition, change: Callable[[Condition], Condition]) -> Condition:
    if condition.parts or _is_empty(condition):
        return replace(condition, parts=tuple(_with_leaves(p, change) for p in condition.parts))
    return change(condition)
