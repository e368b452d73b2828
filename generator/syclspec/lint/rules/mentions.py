"""Names in the prose that nothing declares."""

import re
from collections.abc import Iterator

from syclspec.cpp import CLASSES
from syclspec.lint.core_names import all_core_names, core_members
from syclspec.lint.rule import Fault, fixable, warning
from syclspec.lint.spelling import nearest
from syclspec.lint.unit import Unit
from syclspec.model import Declaration, Kind, Qualifier

_QUALIFIED = re.compile(r"(?<![\w:.>])[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)++(?!\*)")
_HALF_QUALIFIED = re.compile(r"(?<![\w:])([a-z_]\w*+):([a-z_]\w*+)")
_BARE = re.compile(r"([a-z]\w*_\w++)(?:\(\))?")
_PREFIX = re.compile(r"ext_[a-z0-9]+_|khr_")
_MAX_NAMESAKES = 20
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
    if _declared_as(unit, name) or scope.startswith("std") or member == owner:
        return None
    members = _closed_members(unit, scope)
    if members is None or member in members:
        return _judge_scope(unit, name)
    if _PREFIX.match(member) and not nearest(member, unit.by_name):
        return None  # another extension's
    meant = unprefixed.get(member) or nearest(member, sorted(members))
    remedy = f"Did you mean `{scope}::{meant}`?" if meant else "Correct the name, or declare it."
    return f"`{scope}` has no member `{member}`.", remedy


def _declared_as(unit: Unit, name: str) -> list[Declaration]:
    """The declarations that a partly qualified name may stand for."""
    namesakes = unit.by_name.get(name.rpartition("::")[2], [])
    return [each for each in namesakes if f"::{each.qualified_name}".endswith(f"::{name}")]


def _judge_scope(unit: Unit, name: str) -> tuple[str, str] | None:
    """One of the spec's own names, with part of its scope left out."""
    scope, _, member = name.rpartition("::")
    for each in unit.by_name.get(member, [])[:_MAX_NAMESAKES]:
        in_sycl = scope == "sycl" and not each.parent and member not in all_core_names()
        cut_short = each.scope.endswith(f"_{scope}") and scope not in unit.code_words
        if each.scope_source == "code" and (in_sycl or cut_short):
            message = f"The spec declares `{member}` in `{each.scope}`, not in `{scope}`."
            return message, f"Did you mean `{each.qualified_name}`?"
    return None


def _closed_members(unit: Unit, scope: str) -> set[str] | None:
    """All the members of a class or enum, or None if we cannot know them all."""
    *outer, owner = scope.split("::")
    own = [each for each in _declared_as(unit, scope) if each.kind in (*CLASSES, Kind.ENUM)]
    added = {each.name for each in unit.by_scope_name.get(owner, [])}
    if any(each.bases or Qualifier.INCOMPLETE in each.qualifiers for each in own):
        return None
    core = core_members(scope)
    if own and added:
        return added | core | (unit.private_words if own[0].kind is not Kind.ENUM else set())
    # Other extensions mirror `info::device` and `property::queue`, and prose abbreviates them.
    mirrored = core_members(f"info::{owner}") | core_members(f"property::{owner}")
    is_open = owner in _OPEN_SCOPES or "ext" in outer or (mirrored and outer not in ([], ["sycl"]))
    return added | core | mirrored if core and not (own or is_open) else None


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
