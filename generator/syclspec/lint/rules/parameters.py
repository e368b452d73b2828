"""The parameters and traits that clauses speak of."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from syclspec.core import (
    ALL_CORE_NAMES,
    CORE_DECLARATIONS,
    CORE_TEMPLATE_PARAMETERS,
    STANDARD_TRAITS,
    core_members,
)
from syclspec.cpp import ALL_KEYWORDS, FUNCTIONS, identifiers, name_paths, scan
from syclspec.extract.wording import constrained_names, introduced_names, is_comparison
from syclspec.lint.rule import Violation, fixable, warning
from syclspec.lint.rules.descriptions import words_of_types
from syclspec.lint.spec_view import SharedClause, SpecView, part_of
from syclspec.lint.spelling import nearest, squeezed
from syclspec.model import Declaration, Kind
from syclspec.source import Line

_NAME = re.compile(r"[*&]?([A-Za-z]\w*+)(?:\.\.\.|(?:\.|->|\[).*+)?", re.DOTALL)
_TRAIT = re.compile(r"(?<![\w:.>])((?:\w+::)*+)((is_\w+?)(?:_v\b|(?=<)))")
_CONDITIONS = ("constraints", "mandates")
_ON_ARGUMENTS = ("preconditions", "throws")
_INDICES = ("i", "j", "k")  # used without being introduced
# Such as `size` and `offset`, which mean nothing without an object.
_ONLY_MEMBERS = {each.name for each in CORE_DECLARATIONS if each.kind == "method"} - {
    each.name for each in CORE_DECLARATIONS if each.kind != "method"
}
_WELL_KNOWN = ALL_KEYWORDS | {"std", "sycl", "null", "main", "printf", "assert"}
_MAX_RELATIVES = 50


@fixable
@warning
def parameter_unknown(view: SpecView) -> Iterator[Violation]:
    """A clause names a parameter or template parameter that its function does not have.

    A name in code font is reported unless one of the overloads has it as a parameter, the spec,
    SYCL or C++ declares it, or the text introduces it ("for each `i`"). In Constraints and Mandates
    the names within an expression count too, and so do those within a comparison in Preconditions
    and Throws. Elsewhere, a name with a capital is reported only if it is close to a parameter's.

    `--fix` corrects a name that differs from a parameter's only in letter case and underscores.
    """
    vocabulary = _Vocabulary(view)
    for clause in view.clauses:
        owners = clause.owners
        if not clause.code or any(each.kind not in FUNCTIONS for each in owners):
            continue
        parameters = _parameters(owners)
        seen = set(parameters)
        for at, is_operand in _names(clause):
            name = at.text
            if name in seen or vocabulary.has(name, owners[0], is_operand):
                continue
            seen.add(name)
            close = nearest(name, parameters) if len(name) > 1 else None
            if close or not vocabulary.may_have(name, owners[0], is_operand):
                yield _violation(at, owners[0], parameters, close)


def _names(clause: SharedClause) -> Iterator[tuple[Line, bool]]:
    """Each name that may be meant for a parameter, and whether a condition is about it."""
    is_condition = clause.kind in _CONDITIONS
    is_on_arguments = clause.kind in _ON_ARGUMENTS
    constrained = constrained_names(clause.text) if is_condition or is_on_arguments else set()
    # A capital there is more often a type or a constant than a template parameter.
    constrained = {name for name in constrained if is_condition or name.islower()}
    for code in clause.code:
        if lone := _NAME.fullmatch(code.text):
            yield part_of(code, lone.start(1), lone[1]), lone[1] in constrained
        elif "#" in code.text:
            continue  # markup within code font
        elif is_condition or (is_on_arguments and is_comparison(code.text)):
            tokens = scan(code.text)
            texts = [*(token.text for token in tokens), ""]
            for index, path in name_paths(texts):
                is_template = (
                    texts[index + 1] == "<" and tokens[index].end == tokens[index + 1].start
                )
                is_index = not is_condition and path[0] in _INDICES
                if len(path) == 1 and texts[index + 1] != "(" and not (is_template or is_index):
                    yield (
                        part_of(code, tokens[index].offset, path[0]),
                        is_condition or path[0].islower(),
                    )


class _Vocabulary:
    """What a name in a clause may be, if it is no parameter."""

    def __init__(self, view: SpecView) -> None:
        self._view = view
        self._clauses: dict[str, list[SharedClause]] = defaultdict(list)
        self._introduced: dict[str, set[str]] = {}
        for clause in view.clauses:
            for owner in clause.owners:
                self._clauses[owner.id].append(clause)

    def has(self, name: str, owner: Declaration, is_operand: bool) -> bool:
        is_free = owner.kind is Kind.FUNCTION and not owner.parent
        lacks_object = is_operand and is_free and name in _ONLY_MEMBERS
        return (
            name in _WELL_KNOWN
            or name in self._declared
            or (len(name) > 2 and name in ALL_CORE_NAMES and not lacks_object)
            or name.endswith(("_t", "_v"))
            or name in self._view.resolver.template_parameters(owner)
            or name in self._introduced_for(owner)
        )

    def may_have(self, name: str, owner: Declaration, is_operand: bool) -> bool:
        """Whether a name may belong to another overload, a constructor, code or another spec."""
        view, scope = self._view, owner.scope.rpartition("::")[2]
        if name.count("_") > 1 or name in view.private_words:
            return True
        if name[0].isupper() and not (is_operand and "_" not in name):
            return True
        overloads = view.by_name[owner.name][:_MAX_RELATIVES]
        constructors = view.by_name.get(scope, [])[:_MAX_RELATIVES]
        if name in _parameters(overloads + constructors):
            return True
        if name in identifiers(CORE_TEMPLATE_PARAMETERS.get(scope, "")):
            return True
        return "_" in name and nearest(name, view.by_name) is not None  # for `name-unknown`

    @cached_property
    def _declared(self) -> set[str]:
        """Another function's template parameters are not in scope."""
        return {
            word
            for each in self._view.extension.declarations
            for words in [{*each.qualified_name.split("::"), *words_of_types(each)}]
            for word in words - self._view.resolver.template_parameters(each)
        }

    def _introduced_for(self, owner: Declaration) -> set[str]:
        """One clause may use what another introduced."""
        if owner.id not in self._introduced:
            self._introduced[owner.id] = {
                name
                for clause in self._clauses[owner.id]
                for name in introduced_names(clause.text, is_condition=clause.kind in _CONDITIONS)
            }
        return self._introduced[owner.id]


def _violation(
    at: Line, owner: Declaration, parameters: Iterable[str], close: str | None
) -> Violation:
    name = at.text
    if close:
        remedy = f"Did you mean `{close}`?"
    elif listed := ", ".join(f"`{each}`" for each in islice(parameters, _MAX_RELATIVES)):
        remedy = f"Its parameters are {listed}."
    else:
        remedy = "Name the parameter in the declaration, or say what this is."
    is_sure = len(name) > 3 and squeezed(close or "") == squeezed(name)
    message = f"`{name}` is not a parameter of `{owner.name}`."
    return Violation(
        at, message, remedy, f"{owner.qualified_name}/{name}", close if is_sure else None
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


@warning
def trait_unknown(view: SpecView) -> Iterator[Violation]:
    """The prose uses a type trait that does not exist, such as `std::is_integer_v<T>`.

    A trait in `std` must be one of C++23's, and a trait directly in `sycl` one of core SYCL's. Any
    other must be named by this spec's code or by a neighbouring spec. If the spec has a dependency
    that is not in sight, such a trait is reported only if it is close to a known one.
    """
    core = sorted(name for name in core_members("sycl") if name.startswith("is_"))
    own = [name for name in view.by_name if name.startswith("is_")][:_MAX_RELATIVES]
    for code in view.code_spans:
        for found in _TRAIT.finditer(code.text) if "is_" in code.text else ():
            scope, name, stem = found.groups()
            in_std = sorted(STANDARD_TRAITS) if scope in ("std::", "") else []
            known = [*in_std, *(() if scope == "std::" else (*core, *own))]
            if (
                stem in known
                or name in known
                or (scope != "std::" and {stem, name} & view.code_words)
            ):
                continue
            close = nearest(stem, (each for each in known if each.startswith("is_")))
            if close or scope == "std::" or not _may_be_foreign(view, scope, stem):
                remedy = f"Did you mean `{close}{name[len(stem) :]}`?" if close else "Correct it."
                at = part_of(code, found.start(2), name)
                yield Violation(at, f"There is no trait `{scope}{name}`.", remedy, scope + name)


def _may_be_foreign(view: SpecView, scope: str, trait: str) -> bool:
    if scope == "sycl::":
        return False
    family = view.family
    is_unseen = any(each.name not in family.specs for each in view.extension.dependencies)
    others = (path for path in family.specs_with(trait) if path.stem != view.path.stem)
    return is_unseen or any(others)
