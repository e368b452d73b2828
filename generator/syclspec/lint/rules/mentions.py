"""Names in the prose that nothing declares."""

import re
from collections.abc import Iterator

from syclspec.cpp import CLASSES
from syclspec.lint.core_names import all_core_names, core_members
from syclspec.lint.rule import Fault, fixable, warning
from syclspec.lint.spelling import nearest
from syclspec.lint.unit import Unit
from syclspec.model import Kind, Qualifier

_QUALIFIED = re.compile(r"(?<![\w:.>])[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)++(?!\*)")
_HALF_QUALIFIED = re.compile(r"(?<![\w:])([a-z_]\w*+):([a-z_]\w*+)")
_BARE = re.compile(r"([a-z]\w*_\w++)(?:\(\))?")
_PREFIX = re.compile(r"ext_[a-z0-9]+_|khr_")
_OPEN_SCOPES = ("sycl", "info", "property")  # implementations and older SYCLs add to these


@warning
def name_unknown(unit: Unit) -> Iterator[Fault]:
    """The prose names something that neither the spec nor SYCL declares.

    It reports a member or enumerator that its type does not have, a name of the spec's in the wrong
    namespace, a member without its vendor's prefix, and a near miss of a declared name.
    """
    unprefixed = {
        _PREFIX.sub("", name, count=1): name for name in unit.by_name if _PREFIX.match(name)
    }
    verdicts: dict[str, tuple[str, str] | None] = {}
    for span in unit.spans:
        names = _QUALIFIED.findall(span.text)
        if bare := _BARE.fullmatch(span.text):
            names.append(bare[1])
        for name in names:
            if name not in verdicts:
                judge = _judge_qualified if "::" in name else _judge_bare
                verdicts[name] = judge(unit, name, unprefixed)
            if verdict := verdicts[name]:
                yield Fault(span, *verdict, name, column=span.column)


def _judge_bare(unit: Unit, name: str, unprefixed: dict[str, str]) -> tuple[str, str] | None:
    if name in unit.code_words or name in all_core_names() or name.startswith("sycl_"):
        return None
    meant = unprefixed.get(name) or nearest(name, unit.by_name)
    if meant is None or re.sub(r"\d|_[tv]$", "", meant) == re.sub(r"\d|_[tv]$", "", name):
        return None
    return f"Nothing declares `{name}`.", f"Did you mean `{meant}`?"


def _judge_qualified(unit: Unit, name: str, unprefixed: dict[str, str]) -> tuple[str, str] | None:
    scope, _, member = name.rpartition("::")
    owner = scope.rpartition("::")[2]
    declared = unit.by_name.get(member, [])
    if any(f"::{each.qualified_name}".endswith(f"::{name}") for each in declared):
        return None
    if scope.startswith("std") or member == owner:
        return None
    members = _closed_members(unit, scope)
    if members is None:
        return _judge_namespace(unit, name)
    if member in members or (_PREFIX.match(member) and not nearest(member, unit.by_name)):
        return None
    meant = unprefixed.get(member) or nearest(member, sorted(members))
    remedy = f"Did you mean `{scope}::{meant}`?" if meant else "Correct the name, or declare it."
    return f"`{owner}` has no member `{member}`.", remedy


def _judge_namespace(unit: Unit, name: str) -> tuple[str, str] | None:
    scope, _, member = name.rpartition("::")
    homes = [each for each in unit.by_name.get(member, []) if each.scope_source == "code"]
    if scope == "sycl" and homes and member not in all_core_names() and not homes[0].parent:
        return f"`{member}` is not in `sycl`.", f"Write `{homes[0].qualified_name}`."
    return None


def _closed_members(unit: Unit, scope: str) -> set[str] | None:
    """All the members of a class or enum, or None if we cannot know them all."""
    owner = scope.rpartition("::")[2]
    own = [each for each in unit.by_name.get(owner, []) if each.kind in (*CLASSES, Kind.ENUM)]
    added = {each.name for each in unit.by_scope_name.get(owner, [])}
    core = (
        frozenset() if owner in _OPEN_SCOPES or "ext" in scope.split("::") else core_members(scope)
    )
    if any(each.bases or Qualifier.INCOMPLETE in each.qualifiers for each in own):
        return None
    if own and added:
        return added | core | (unit.private_words if own[0].kind is not Kind.ENUM else set())
    return added | core if core and not own else None


@fixable
@warning
def single_colon(unit: Unit) -> Iterator[Fault]:
    """A qualified name in the prose has one colon where it needs two."""
    for span in unit.spans:
        for name in _HALF_QUALIFIED.finditer(span.text):
            owner, member = name.groups()
            if member in core_members(owner) or (
                member in unit.by_name and owner in unit.code_words
            ):
                meant = f"{owner}::{member}"
                message = f"`{name[0]}` has a single colon."
                yield Fault(span, message, f"Write `{meant}`.", name[0], "", span.column, meant)
