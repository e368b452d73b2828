"""What the prose says, or fails to say, about each declaration."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from syclspec.cpp import FUNCTIONS
from syclspec.lint.core_names import all_core_names
from syclspec.lint.rule import Fault, Place, fixable, warning
from syclspec.lint.spelling import nearest, squeezed
from syclspec.lint.unit import WORD, Span, Unit
from syclspec.model import Declaration, Kind, Qualifier, Requirement

_NAME = re.compile(r"`[*&]?([a-z]\w*+)(?:\.\.\.|(?:\.|->|\[)[^`]*+)?`")
# Words before a name that introduce it, or say that it is something other than a parameter.
_INTRODUCED = re.compile(
    r"\b(?:let|where|each|every|all|any|some|given|index|named|called)(?: \w+){0,2} `(\w+)`"
    r"|`(\w+)` (?:be|denotes?|represents?|in|is an?|is the|member|function|class|type|propert\w+"
    r"|aspect|namespace|header|instruction|operation|error|backend|attribute|keyword)\b",
    re.IGNORECASE,
)
_CPP_WORDS = frozenset(
    """
    auto bool break case char class const constexpr continue decltype default delete do double
    else enum explicit extern false float for friend if inline int long mutable namespace new
    noexcept nullptr operator private protected public return short signed sizeof static struct
    switch template this throw true typename union unsigned using virtual void volatile while
    std sycl main printf assert alignas alignof static_cast reinterpret_cast thread_local
    """.split()  # noqa: SIM905
)
_NEEDS_NO_DESCRIPTION = frozenset({Qualifier.DEFAULTED, Qualifier.DELETED})


@warning
def description_missing(unit: Unit) -> Iterator[Fault]:
    """Nothing describes a declaration.

    It has no clause, no description and no comment, and the prose never names it. Destructors,
    specializations, enumerators, member types, and defaulted or deleted functions need none.
    """
    described_names = {
        unit.by_id[key].qualified_name for key in unit.described if key in unit.by_id
    }
    mentioned = {word for span in unit.spans for word in WORD.findall(span.text)}
    mentioned.update(word for each in unit.headings for word in WORD.findall(each.heading.plain))
    prose = {word for text in unit.texts for word in WORD.findall(text.plain) if "_" in word}
    for each in unit.extension.declarations:
        if each.qualified_name in described_names or _needs_no_description(unit, each):
            continue
        if each.name in mentioned or each.name in prose or _is_commented(unit, each):
            continue
        yield Fault(
            each,
            f"Nothing describes `{each.qualified_name}`.",
            "Follow the declaration with a clause, such as `_Effects:_` or `_Returns:_`.",
            each.id.partition("/")[2],
            each.name,
        )


def _needs_no_description(unit: Unit, each: Declaration) -> bool:
    parent = unit.by_id.get(each.parent or "")
    return (
        each.specialization is not None
        or (parent is not None and parent.specialization is not None)
        or each.kind in (Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE)
        or (parent is not None and each.kind in (Kind.ALIAS, Kind.ENUMERATOR))
        or not _NEEDS_NO_DESCRIPTION.isdisjoint(each.qualifiers)
        or any(member.id in unit.described for member in unit.members.get(each.id, ()))
        # The companions of a trait or of a property.
        or (
            each.name.endswith(("_v", "_t", "_key"))
            and each.name.rpartition("_")[0] in unit.by_name
        )
    )


def _is_commented(unit: Unit, each: Declaration) -> bool:
    above, own = (unit.source_line(each.file, each.line - back).strip() for back in (1, 0))
    remarks = (above if above.startswith(("//", "/*", "*")) else "", own.partition("//")[2])
    return any(len(WORD.findall(remark)) > 2 for remark in remarks)


@fixable
@warning
def parameter_unknown(unit: Unit) -> Iterator[Fault]:
    """A clause names a parameter that its function does not have.

    A name in code font counts unless it is a parameter of one of the overloads, is declared by the
    spec, SYCL or C++, or is introduced in the text ("for each `i`"). `--fix` corrects a name that
    differs from a parameter only in letter case and underscores.
    """
    clauses: dict[tuple[str, int], list[Requirement]] = defaultdict(list)
    by_subject: dict[str, list[str]] = defaultdict(list)
    for requirement in unit.extension.requirements:
        clauses[requirement.file, requirement.line].append(requirement)
        by_subject[requirement.declaration].append(requirement.text)
    places: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for span in unit.spans:
        if name := _NAME.fullmatch(f"`{span.text}`"):
            places[span.file, name[1]].append(span)
    known = _CPP_WORDS | all_core_names() | _type_words(unit)
    for shared in clauses.values():
        clause = shared[0]
        owners = [unit.by_id[each.declaration] for each in shared if each.declaration in unit.by_id]
        if not owners or any(each.kind not in FUNCTIONS for each in owners):
            continue
        parameters = _parameters(owners)
        texts = " ".join(by_subject[clause.declaration])
        introduced = {name for pair in _INTRODUCED.findall(texts) for name in pair}
        for name in dict.fromkeys(_NAME.findall(clause.text)):
            if name in parameters or name in known or name.endswith(("_t", "_v")):
                continue
            close = nearest(name, parameters)
            if close or not (name in introduced or _is_something_else(unit, name, owners)):
                spans = places[clause.file, name]
                index = bisect_left(spans, clause.line, key=lambda span: span.line)
                at = spans[index] if index < len(spans) else Place(clause.file, clause.line)
                yield _unknown_parameter(at, name, owners[0], parameters, close)


def _unknown_parameter(
    at: Span | Place, name: str, owner: Declaration, parameters: list[str], close: str | None
) -> Fault:
    listed = ", ".join(f"`{each}`" for each in parameters)
    remedy = (
        f"Its parameters are {listed}." if parameters else "Name the parameter, or say what it is."
    )
    return Fault(
        at,
        f"`{name}` is not a parameter of `{owner.name}`.",
        f"Write `{close}`." if close else remedy,
        f"{owner.qualified_name}/{name}",
        name,
        column=at.column if isinstance(at, Span) else None,
        correction=close
        if close and squeezed(close) == squeezed(name) and isinstance(at, Span)
        else None,
    )


def _parameters(owners: list[Declaration]) -> list[str]:
    spellings = (each for owner in owners for each in (owner, *owner.restatements))
    return list(dict.fromkeys(p.name for each in spellings for p in each.parameters if p.name))


def _type_words(unit: Unit) -> set[str]:
    """Every word of the declarations that is not a parameter's name."""
    parts = []
    for each in unit.extension.declarations:
        parts += [each.qualified_name, each.type or "", each.value or "", *each.bases]
        parts += (f"{p.type} {p.default or ''}" for p in each.parameters)
        parts += (f"{p.type} {p.name} {p.default}" for p in each.template_parameters or ())
    return set(WORD.findall(" ".join(parts)))


def _is_something_else(unit: Unit, name: str, owners: list[Declaration]) -> bool:
    """Whether a name belongs to another overload, a constructor, or nearby code."""
    owner = owners[0]
    relatives = (
        unit.by_name[owner.name][:50] + unit.by_name.get(owner.scope.rpartition("::")[2], [])[:50]
    )
    return (
        name in _parameters(relatives)
        or name in unit.private_words
        or ("_" in name
        and name.count("_") > 1)
    )
