"""Which declarations and requirements a test's `covers` names, in one text of an extension."""

import difflib
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from syclspec.cpp import spell, split_at_commas, tokenize
from syclspec.model import Declaration, Extension, Qualifier, Requirement

_DEFAULT_KINDS = (("effects", "returns", "description"), ("remarks",))
_WORD = re.compile(r"\w+|\*")
_ARGUMENTS = re.compile(r"(?<=\w)(?<!operator)<[^<>]*>")  # which a qualified name leaves out
_UNTELLING = {"const", "std", "sycl"}


@dataclass(frozen=True)
class CoverPattern:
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
        self._resolved: dict[CoverPattern, dict[Declaration, list[Requirement]]] = {}

    def resolve(self, claims: Iterable[CoverPattern]) -> dict[Declaration, list[Requirement]]:
        """Each declaration that is claimed, with those of its requirements that are."""
        covered: dict[Declaration, list[Requirement]] = {}
        for claim in claims:
            if claim not in self._resolved:
                self._resolved[claim] = self._resolve(claim)
            for declaration, clauses in self._resolved[claim].items():
                known = covered.setdefault(declaration, [])
                known += [clause for clause in clauses if clause not in known]
        return covered

    def complaint(self, claim: CoverPattern) -> str | None:
        """Why the claim names nothing in this text, if it does not."""
        extension, covered = self.extension, self.resolve([claim])
        macro = extension.feature_macro.name if extension.feature_macro else extension.name.upper()
        if claim.pattern.removeprefix(f"{extension.name}/") == macro:
            return None
        if not covered:
            names = {each.name for each in extension.declarations}
            last = claim.pattern.partition("(")[0].rpartition("::")[2]
            close = difflib.get_close_matches(last, names - {last}, 1) if last not in names else ()
            hint = "".join(f" Did you mean `{name}`?" for name in close)
            return f"`{claim.pattern}`, which {extension.file} does not declare.{hint}"
        owner, _, last = claim.pattern.rpartition("/")
        is_id = any(each.id.endswith(owner) for each in covered) if owner else False
        kinds = (last,) if is_id else claim.kinds
        present = dict.fromkeys(_label(c) for each in covered for c in self._clauses[each.id])
        unknown = [kind for kind in kinds if kind not in present and not _may_lack(kind, present)]
        if unknown or (kinds and kinds != ("declaration",) and not any(covered.values())):
            lacking, has = " or ".join(unknown or kinds), ", ".join(present) or "none"
            return f"the {lacking} clause of `{claim.pattern}`, which has no such. It has: {has}."
        return None

    def _resolve(self, claim: CoverPattern) -> dict[Declaration, list[Requirement]]:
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


def _label(clause: Requirement) -> str:
    return clause.id.rpartition("/")[2]


def _may_lack(kind: str, present: Iterable[str]) -> bool:
    """Whether it is a kind of clause that another text of the extension could have instead."""
    from syclspec.extract.clauses import LABELS  # few tests get this far

    label, _, number = kind.rpartition("-")
    if number.isdecimal():
        return label in LABELS and label not in present
    return kind in (*LABELS, "description", "declaration")


def _of_kinds(clauses: list[Requirement], kinds: tuple[str, ...]) -> list[Requirement]:
    if kinds == ("declaration",):
        return []
    for wanted in (kinds, ("description",)) if kinds else _DEFAULT_KINDS:
        if found := [c for c in clauses if {c.kind, _label(c)} & set(wanted)]:
            return found
    return []


def _named(pattern: str, declarations: Iterable[Declaration]) -> list[Declaration]:
    call_operator = pattern.rfind("operator()")
    opening = pattern.find("(", call_operator + len("operator()") if call_operator >= 0 else 0)
    written = _ARGUMENTS.sub("", pattern[:opening] if opening >= 0 else pattern)
    name = "::" + "".join(written.split()).lstrip(":")
    found = [d for d in declarations if f"::{d.qualified_name}".replace(" ", "").endswith(name)]
    if opening < 0:
        return found
    parameters, _, qualifiers = pattern[opening + 1 :].rpartition(")")
    tokens = tokenize(parameters)
    wanted = [spell(tokens[part]) for part in split_at_commas(tokens) if tokens[part]]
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
