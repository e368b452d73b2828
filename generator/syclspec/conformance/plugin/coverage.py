"""Which declarations and requirements a test's `covers` names, in one text of an extension."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from syclspec.model import Declaration, Extension, Qualifier, Requirement

_DEFAULT_KINDS = (("effects", "returns", "description"), ("remarks",))
_WORD = re.compile(r"\w+|\*")
_UNTELLING = {"const", "std", "sycl"}


@dataclass(frozen=True)
class Claim:
    pattern: str
    kinds: tuple[str, ...] = ()


class Coverage:
    def __init__(self, extension: Extension) -> None:
        self.extension = extension
        self._declarations = {each.id: each for each in extension.declarations}
        self._requirements = {each.id: each for each in extension.requirements}
        self._clauses: dict[str, list[Requirement]] = defaultdict(list)
        for requirement in extension.requirements:
            self._clauses[requirement.declaration].append(requirement)
        self._resolved: dict[Claim, dict[Declaration, list[Requirement]]] = {}

    def resolve(self, claims: Iterable[Claim]) -> dict[Declaration, list[Requirement]]:
        """Each declaration that is claimed, with those of its requirements that are."""
        covered: dict[Declaration, list[Requirement]] = {}
        for claim in claims:
            if claim not in self._resolved:
                self._resolved[claim] = self._resolve(claim)
            for declaration, clauses in self._resolved[claim].items():
                known = covered.setdefault(declaration, [])
                known += [clause for clause in clauses if clause not in known]
        return covered

    def _resolve(self, claim: Claim) -> dict[Declaration, list[Requirement]]:
        prefix = f"{self.extension.name}/"
        whole_id = prefix + claim.pattern.removeprefix(prefix)
        if requirement := self._requirements.get(whole_id):
            declaration = self._declarations.get(requirement.declaration)
            return {declaration: [requirement]} if declaration else {}
        kinds = claim.kinds
        owner, _, kind = whole_id.rpartition("/")
        if owner in self._declarations:  # a requirement's id, from another text
            whole_id, kinds = owner, (kind,)
        if whole_id in self._declarations:
            found = [self._declarations[whole_id]]
        else:
            found = _named(claim.pattern, self.extension.declarations)
        return {each: _of_kinds(self._clauses[each.id], kinds) for each in found}


def split_list(source: str) -> list[str]:
    """The items of a C++ list, split at the commas that no bracket encloses."""
    items, depth, start = [], 0, 0
    for place, character in enumerate(source):
        depth += (character in "<([{") - (character in ">)]}")
        if character == "," and depth == 0:
            items.append(source[start:place])
            start = place + 1
    return [" ".join(item.split()) for item in (*items, source[start:]) if item.strip()]


def _of_kinds(clauses: list[Requirement], kinds: tuple[str, ...]) -> list[Requirement]:
    if kinds == ("declaration",):
        return []
    for wanted in (kinds, ("description",)) if kinds else _DEFAULT_KINDS:
        if found := [c for c in clauses if {c.kind, c.id.rpartition("/")[2]} & set(wanted)]:
            return found
    return []


def _named(pattern: str, declarations: Iterable[Declaration]) -> list[Declaration]:
    call_operator = pattern.rfind("operator()")
    opening = pattern.find("(", call_operator + len("operator()") if call_operator >= 0 else 0)
    name = "::" + "".join((pattern[:opening] if opening >= 0 else pattern).split()).lstrip(":")
    found = [d for d in declarations if f"::{d.qualified_name}".replace(" ", "").endswith(name)]
    if opening < 0:
        return found
    parameters, _, qualifiers = pattern[opening + 1 :].rpartition(")")
    wanted = split_list(parameters)
    # "T" must not pick vec<T, N> where there is an overload for T itself.
    exactly = [each for each in found if _takes(each, wanted, operator.eq)]
    found = exactly or [each for each in found if _takes(each, wanted, operator.le)]
    constant = "const" in qualifiers
    alike = [each for each in found if (Qualifier.CONST in each.qualifiers) == constant]
    return alike if alike or constant else found


def _takes(
    declaration: Declaration, wanted: list[str], agree: Callable[[set[str], set[str]], bool]
) -> bool:
    types = [parameter.type for parameter in declaration.parameters]
    if wanted[-1:] == ["..."]:
        wanted, types = wanted[:-1], types[: len(wanted) - 1]
    return len(wanted) == len(types) and all(
        want == "_" or agree(_words(want), _words(actual))
        for want, actual in zip(wanted, types, strict=True)
    )


def _words(type: str) -> set[str]:
    return set(_WORD.findall(type)) - _UNTELLING
