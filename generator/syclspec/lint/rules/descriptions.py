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
    r"\b(?:let|for|where|each|every|all|any|some|given|index|named|called)(?: \w+){0,2} `(\w+)`"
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
_MAX_RELATIVES = 50
_NEEDS_NO_DESCRIPTION = frozenset({Qualifier.DEFAULTED, Qualifier.DELETED})


@warning
def description_missing(unit: Unit) -> Iterator[Fault]:
    """Nothing describes a declaration.

    It has no clause, no description and no comment, and the prose never names it. What only serves
    another declaration needs none: enumerators, member types, data members, specializations, a
    property's key and values, destructors, and defaulted or deleted functions.
    """
    described = {unit.by_id[key].qualified_name for key in unit.described if key in unit.by_id}
    bare = [
        each
        for each in unit.extension.declarations
        if each.qualified_name not in described
        and not (_serves_another(unit, each) or _is_commented(unit, each))
    ]
    if not bare:
        return
    mentioned = _mentioned_words(unit)
    used = {
        word
        for each in unit.extension.declarations
        for word in _words_of_types(each)
        if word not in (each.name, each.scope.rpartition("::")[2])
    }
    for each in bare:
        if each.name not in mentioned and (each.kind in FUNCTIONS or each.name not in used):
            yield Fault(
                each,
                f"Nothing describes `{each.qualified_name}`.",
                "Follow the declaration with a clause, such as `_Effects:_` or `_Returns:_`.",
                each.id.partition("/")[2],
                each.name,
            )


def _mentioned_words(unit: Unit) -> set[str]:
    """Plain words count only where they can be nothing but names."""
    marked = [*(span.text for span in unit.spans), *(each.heading.plain for each in unit.headings)]
    plain = [text.plain for text in unit.texts]
    plain += (line.text.partition("//")[2] for line in unit.code_lines)
    marked += (word for word in " ".join(plain).split() if "_" in word)
    return set(WORD.findall(" ".join(marked)))


def _serves_another(unit: Unit, each: Declaration) -> bool:
    parent = unit.by_id.get(each.parent or "")
    stem, _, suffix = each.name.rpartition("_")
    return (
        each.specialization is not None
        or each.kind in (Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE)
        or (parent is not None and (each.kind not in FUNCTIONS or bool(parent.specialization)))
        or not _NEEDS_NO_DESCRIPTION.isdisjoint(each.qualifiers)
        or any(member.id in unit.described for member in unit.members.get(each.id, ()))
        or (suffix in ("v", "t", "key") and stem in unit.by_name)
        or (
            each.kind is Kind.VARIABLE and not unit.by_name.keys().isdisjoint(_words_of_types(each))
        )
    )


def _words_of_types(each: Declaration) -> list[str]:
    parts = [each.type or "", each.value or "", *each.bases]
    parts += (f"{p.type} {p.default or ''}" for p in each.parameters)
    parts += (f"{p.type} {p.name or ''} {p.default or ''}" for p in each.template_parameters or ())
    return WORD.findall(" ".join(parts))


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
    declared = _type_words(unit) if clauses else set()
    introduced: dict[str, set[str]] = {}
    for shared in clauses.values():
        clause = shared[0]
        owners = [unit.by_id[each.declaration] for each in shared if each.declaration in unit.by_id]
        if not owners or any(each.kind not in FUNCTIONS for each in owners):
            continue
        parameters = _parameters(owners)
        for name in dict.fromkeys(_NAME.findall(clause.text)):
            is_known = name in declared or name in _CPP_WORDS or name in all_core_names()
            if is_known or name in parameters or name.endswith(("_t", "_v")):
                continue
            close = nearest(name, parameters)
            if clause.declaration not in introduced:
                introduced[clause.declaration] = _introduced(by_subject[clause.declaration])
            is_introduced = name in introduced[clause.declaration]
            if close or not (is_introduced or _is_something_else(unit, name, owners[0])):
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


def _introduced(texts: list[str]) -> set[str]:
    return {name for pair in _INTRODUCED.findall(" ".join(texts)) for name in pair}


def _parameters(owners: list[Declaration]) -> list[str]:
    spellings = (each for owner in owners for each in (owner, *owner.restatements))
    return list(dict.fromkeys(p.name for each in spellings for p in each.parameters if p.name))


def _type_words(unit: Unit) -> set[str]:
    """Every word of the declarations that is not a parameter's name."""
    return {
        word
        for each in unit.extension.declarations
        for word in (*each.qualified_name.split("::"), *_words_of_types(each))
    }


def _is_something_else(unit: Unit, name: str, owner: Declaration) -> bool:
    """Whether a name belongs to another overload, a constructor, nearby code or another spec."""
    constructors = unit.by_name.get(owner.scope.rpartition("::")[2], [])
    relatives = unit.by_name[owner.name][:_MAX_RELATIVES] + constructors[:_MAX_RELATIVES]
    too_long = name.count("_") > 1
    if too_long or name in unit.private_words or name in _parameters(relatives):
        return True
    return "_" in name and nearest(name, unit.by_name) is not None  # for `name-unknown`
