"""The parameters that clauses speak of."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from syclspec.cpp import FUNCTIONS
from syclspec.lint.core_names import all_core_names
from syclspec.lint.rule import Fault, fixable, warning
from syclspec.lint.rules.descriptions import words_of_types
from syclspec.lint.spelling import nearest, squeezed
from syclspec.lint.unit import Span, Unit
from syclspec.model import Declaration, Requirement

_NAME = re.compile(r"`[*&]?([A-Za-z]\w*+)(?:\.\.\.|(?:\.|->|\[)[^`]*+)?`")
# Words before a name that introduce it, or say that it is something other than a parameter.
_INTRODUCED = re.compile(
    r"\b(?:an?|(?:let|where|each|every|all|any|some|given|index|named|called)(?: \w+){0,2}) `(\w+)`"
    r"|`(\w+)` (?:be|denotes?|represents?|in|between|ranging|is an?|is the|member|function|class"
    r"|type|propert\w+|aspect|namespace|header|instruction|operation|error|backend|attribute)\b",
    re.IGNORECASE,
)
_CPP_WORDS = frozenset(
    """
    auto bool break case char class const constexpr continue decltype default delete do double
    else enum explicit extern false float for friend if inline int long mutable namespace new
    noexcept nullptr operator private protected public return short signed sizeof static struct
    switch template this throw true typename union unsigned using virtual void volatile while
    std sycl null main printf assert alignas alignof static_cast reinterpret_cast thread_local
    """.split()  # noqa: SIM905
)
_MAX_RELATIVES = 50


@fixable
@warning
def parameter_unknown(unit: Unit) -> Iterator[Fault]:
    """A clause names a parameter that its function does not have.

    A name in code font counts unless it is a parameter of one of the overloads, is declared by the
    spec, SYCL or C++, or is introduced in the text ("for each `i`"). A name with a capital counts
    only if it is close to a parameter's. `--fix` corrects a name that differs from a parameter's
    only in letter case and underscores.
    """
    clauses: dict[tuple[str, int], list[Requirement]] = defaultdict(list)
    for requirement in unit.extension.requirements:
        clauses[requirement.file, requirement.line].append(requirement)
    vocabulary = _Vocabulary(unit)
    for shared in clauses.values():
        clause = shared[0]
        owners = [unit.by_id[each.declaration] for each in shared if each.declaration in unit.by_id]
        if not owners or any(each.kind not in FUNCTIONS for each in owners):
            continue
        parameters = _parameters(owners)
        for name in dict.fromkeys(_NAME.findall(clause.text)):
            if name in parameters or vocabulary.has(name, clause):
                continue
            close = nearest(name, parameters) if len(name) > 1 else None
            if close or not vocabulary.may_have(name, owners[0]):
                yield _fault(vocabulary.place(name, clause), owners[0], parameters, close)


class _Vocabulary:
    """What a name in a clause may be, if it is no parameter."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    def has(self, name: str, clause: Requirement) -> bool:
        return (
            name in _CPP_WORDS
            or name in self._declared
            or (len(name) > 2 and name in all_core_names())
            or name.endswith(("_t", "_v"))
            or name in self._introduced[clause.declaration]
        )

    def may_have(self, name: str, owner: Declaration) -> bool:
        """Whether a name may belong to another overload, a constructor, code or another spec."""
        unit = self._unit
        if name[0].isupper() or name.count("_") > 1 or name in unit.private_words:
            return True
        overloads = unit.by_name[owner.name][:_MAX_RELATIVES]
        constructors = unit.by_name.get(owner.scope.rpartition("::")[2], [])[:_MAX_RELATIVES]
        if name in _parameters(overloads + constructors):
            return True
        return "_" in name and nearest(name, unit.by_name) is not None  # for `name-unknown`

    def place(self, name: str, clause: Requirement) -> Span:
        spans = self._spans[clause.file, name]
        index = bisect_left(spans, clause.line, key=lambda span: span.line)
        return spans[index] if index < len(spans) else Span(name, clause.file, clause.line, None)

    @cached_property
    def _declared(self) -> set[str]:
        return {
            word
            for each in self._unit.extension.declarations
            for word in (*each.qualified_name.split("::"), *words_of_types(each))
        }

    @cached_property
    def _introduced(self) -> dict[str, set[str]]:
        """By declaration, since one clause may use what another introduced."""
        by_text: dict[str, set[str]] = {}
        found: dict[str, set[str]] = defaultdict(set)
        for clause in self._unit.extension.requirements:
            if clause.text not in by_text:
                pairs = _INTRODUCED.findall(clause.text)
                by_text[clause.text] = {name for pair in pairs for name in pair}
            found[clause.declaration] |= by_text[clause.text]
        return found

    @cached_property
    def _spans(self) -> dict[tuple[str, str], list[Span]]:
        found = defaultdict(list)
        for span in self._unit.spans:
            if name := _NAME.fullmatch(f"`{span.text}`"):
                found[span.file, name[1]].append(span._replace(text=name[1]))
        return found


def _fault(span: Span, owner: Declaration, parameters: Iterable[str], close: str | None) -> Fault:
    name = span.text
    if close:
        remedy = f"Did you mean `{close}`?"
    elif listed := ", ".join(f"`{each}`" for each in islice(parameters, _MAX_RELATIVES)):
        remedy = f"Its parameters are {listed}."
    else:
        remedy = "Name the parameter in the declaration, or say what this is."
    is_sure = span.column and len(name) > 3 and squeezed(close or "") == squeezed(name)
    return Fault(
        span,
        f"`{name}` is not a parameter of `{owner.name}`.",
        remedy,
        f"{owner.qualified_name}/{name}",
        name,
        span.column,
        close if is_sure else None,
    )


def _parameters(owners: list[Declaration]) -> dict[str, None]:
    return dict.fromkeys(
        parameter.name
        for owner in owners
        for each in (owner, *owner.restatements)
        for group in (each.parameters, each.template_parameters or ())
        for parameter in group
        if parameter.name
    )
