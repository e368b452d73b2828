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
_VARIATION = re.compile(r"\d|_[tv]$")
_Verdict = tuple[str, str] | None  # a message and a remedy
_MAX_NAMESAKES = 20
_OPEN_SCOPES = ("sycl", "info", "property")  # implementations and older SYCLs add to these


@warning
def name_unknown(unit: Unit) -> Iterator[Fault]:
    """The prose names something that neither the spec nor SYCL declares.

    It reports a member or enumerator that its type does not have, a name of the spec's in the wrong
    namespace, a member without its vendor's prefix, and a near miss of a declared name.
    """
    names = _Names(unit)
    verdicts: dict[str, _Verdict] = {}
    for span in unit.spans:
        found = _QUALIFIED.findall(span.text) if "::" in span.text else []
        if bare := _BARE.fullmatch(span.text):
            found.append(bare[1])
        for name in found:
            if name not in verdicts:
                verdicts[name] = names.judge(name)
            if verdict := verdicts[name]:
                yield Fault(span, *verdict, name, column=span.column)


class _Names:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._unprefixed = {
            _PREFIX.sub("", name, count=1): name for name in unit.by_name if _PREFIX.match(name)
        }
        self._members: dict[str, dict[str, None] | None] = {}

    def judge(self, name: str) -> _Verdict:
        return self._judge_qualified(name) if "::" in name else self._judge_bare(name)

    def _judge_bare(self, name: str) -> _Verdict:
        unit = self._unit
        if name in unit.by_name or name in all_core_names() or name.startswith("sycl_"):
            return None
        if name in unit.code_words and (name not in self._unprefixed or name in unit.private_words):
            return None
        meant = self._unprefixed.get(name) or nearest(name, unit.by_name)
        if meant is None or _VARIATION.sub("", meant) == _VARIATION.sub("", name):
            return None
        return f"Nothing declares `{name}`.", f"Did you mean `{meant}`?"

    def _judge_qualified(self, name: str) -> _Verdict:
        scope, _, member = name.rpartition("::")
        owner = scope.rpartition("::")[2]
        if self._declared_as(name) or scope.startswith("std") or member == owner:
            return None
        if scope not in self._members:
            self._members[scope] = self._closed_members(scope)
        members = self._members[scope]
        if members is None or member in members:
            return self._judge_scope(scope, member)
        if _PREFIX.match(member) and not nearest(member, self._unit.by_name):
            return None  # another extension's
        meant = self._unprefixed.get(member) or nearest(member, members)
        remedy = (
            f"Did you mean `{scope}::{meant}`?" if meant else "Correct the name, or declare it."
        )
        return f"`{scope}` has no member `{member}`.", remedy

    def _judge_scope(self, scope: str, member: str) -> _Verdict:
        """One of the spec's own names, with part of its scope left out."""
        for each in self._unit.by_name.get(member, [])[:_MAX_NAMESAKES]:
            in_sycl = scope == "sycl" and not each.parent and member not in all_core_names()
            cut_short = each.scope.endswith(f"_{scope}") and scope not in self._unit.code_words
            if each.scope_source == "code" and (in_sycl or cut_short):
                message = f"The spec declares `{member}` in `{each.scope}`, not in `{scope}`."
                return message, f"Did you mean `{each.qualified_name}`?"
        return None

    def _declared_as(self, name: str) -> list[Declaration]:
        """The declarations that a partly qualified name may stand for."""
        namesakes = self._unit.by_name.get(name.rpartition("::")[2], [])
        return [each for each in namesakes if f"::{each.qualified_name}".endswith(f"::{name}")]

    def _closed_members(self, scope: str) -> dict[str, None] | None:
        """All the members of a class or enum, likeliest first; None if we cannot know them all."""
        *outer, owner = scope.split("::")
        own = [each for each in self._declared_as(scope) if each.kind in (*CLASSES, Kind.ENUM)]
        if any(each.bases or Qualifier.INCOMPLETE in each.qualifiers for each in own):
            return None
        added = [each.name for each in self._unit.by_scope_name.get(owner, [])]
        core = core_members(scope)
        if own and added:
            hidden = self._unit.private_words if own[0].kind is not Kind.ENUM else frozenset()
            return dict.fromkeys([*added, *sorted(core | hidden)])
        # Other extensions mirror `info::device` and `property::queue`, and prose abbreviates them.
        mirrored = core_members(f"info::{owner}") | core_members(f"property::{owner}")
        is_open = (
            owner in _OPEN_SCOPES or "ext" in outer or (mirrored and outer not in ([], ["sycl"]))
        )
        if own or is_open or not core:
            return None
        return dict.fromkeys([*added, *sorted(core | mirrored)])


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
