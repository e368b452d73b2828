"""Names in the prose that nothing declares."""

import re
from collections.abc import Iterator

from syclspec.core import ALL_CORE_NAMES, VENDOR_PREFIX, core_members
from syclspec.cpp import CLASSES
from syclspec.lint.rule import Violation, fixable, warning
from syclspec.lint.spec_view import SpecView, part_of
from syclspec.lint.spelling import nearest
from syclspec.model import Declaration, Kind, Qualifier

_QUALIFIED = re.compile(r"(?<![\w:.>])[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)++(?!\*)")
_HALF_QUALIFIED = re.compile(r"(?<![\w:])([a-z_]\w*+):([a-z_]\w*+)")
_BARE = re.compile(r"\A[a-z]\w*_\w++(?=(?:\(\))?\Z)")
_VARIATION = re.compile(r"\d|_[tv]$")
_Verdict = tuple[str, str] | None  # a message and a remedy
_MAX_NAMESAKES = 20
_OPEN_SCOPES = ("sycl", "info", "property")  # implementations and older SYCLs add to these


@warning
def name_unknown(view: SpecView) -> Iterator[Violation]:
    """The prose names something that neither the spec nor SYCL declares.

    It reports a member or enumerator that its type does not have, a name of the spec's in the wrong
    namespace, a member without its vendor's prefix, and a near miss of a declared name.
    """
    names = _ProseNames(view)
    verdicts: dict[str, _Verdict] = {}
    for span in view.code_spans:
        found = _QUALIFIED.finditer(span.text) if "::" in span.text else _BARE.finditer(span.text)
        for match in found:
            name = match[0]
            if name not in verdicts:
                verdicts[name] = names.judge(name)
            if verdict := verdicts[name]:
                yield Violation(part_of(span, match.start(), name), *verdict, name)


class _ProseNames:
    def __init__(self, view: SpecView) -> None:
        self._view = view
        self._unprefixed = {
            VENDOR_PREFIX.sub("", name, count=1): name
            for name in view.by_name
            if VENDOR_PREFIX.match(name)
        }
        self._members: dict[str, dict[str, None] | None] = {}

    def judge(self, name: str) -> _Verdict:
        return self._judge_qualified(name) if "::" in name else self._judge_bare(name)

    def _judge_bare(self, name: str) -> _Verdict:
        view = self._view
        if name in view.by_name or name in ALL_CORE_NAMES or name.startswith("sycl_"):
            return None
        if name in view.code_words and (name not in self._unprefixed or name in view.private_words):
            return None
        meant = self._unprefixed.get(name) or nearest(name, view.by_name)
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
        if VENDOR_PREFIX.match(member) and not nearest(member, self._view.by_name):
            return None  # another extension's
        meant = self._unprefixed.get(member) or nearest(member, members)
        remedy = (
            f"Did you mean `{scope}::{meant}`?" if meant else "Correct the name, or declare it."
        )
        return f"`{scope}` has no member `{member}`.", remedy

    def _judge_scope(self, scope: str, member: str) -> _Verdict:
        """One of the spec's own names, with part of its scope left out."""
        for each in self._view.by_name.get(member, [])[:_MAX_NAMESAKES]:
            in_sycl = scope == "sycl" and not each.parent and member not in ALL_CORE_NAMES
            cut_short = each.scope.endswith(f"_{scope}") and scope not in self._view.code_words
            if each.scope_source == "code" and (in_sycl or cut_short):
                message = f"The spec declares `{member}` in `{each.scope}`, not in `{scope}`."
                return message, f"Did you mean `{each.qualified_name}`?"
        return None

    def _declared_as(self, name: str) -> list[Declaration]:
        """The declarations that a partly qualified name may stand for."""
        namesakes = self._view.by_name.get(name.rpartition("::")[2], [])
        return [each for each in namesakes if f"::{each.qualified_name}".endswith(f"::{name}")]

    def _closed_members(self, scope: str) -> dict[str, None] | None:
        """All the members of a class or enum, likeliest first; None if we cannot know them all."""
        *outer, owner = scope.split("::")
        own = [each for each in self._declared_as(scope) if each.kind in (*CLASSES, Kind.ENUM)]
        if any(each.bases or Qualifier.INCOMPLETE in each.qualifiers for each in own):
            return None
        added = [each.name for each in self._view.by_scope_name.get(owner, [])]
        core = core_members(scope)
        if own and added:
            hidden = self._view.private_words if own[0].kind is not Kind.ENUM else frozenset()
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
def single_colon(view: SpecView) -> Iterator[Violation]:
    """A qualified name in the prose has one colon where it needs two."""
    for span in view.code_spans:
        for name in _HALF_QUALIFIED.finditer(span.text):
            owner, member = name.groups()
            if member in core_members(owner) or (
                member in view.by_name and owner in view.code_words
            ):
                at, meant = part_of(span, name.start(), name[0]), f"{owner}::{member}"
                message = f"`{name[0]}` has a single colon."
                yield Violation(at, message, f"Write `{meant}`.", name[0], meant)
