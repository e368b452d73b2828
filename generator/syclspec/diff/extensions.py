"""The changes between two revisions of an extension, or of a set of them."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from syclspec.diff.comparison import Comparison
from syclspec.diff.declarations import Difference
from syclspec.diff.requirements import CONSTRAINING, compare_requirements
from syclspec.diff.shapes import Shape
from syclspec.model import Change, Declaration, Extension, Requirement, Status

_UNSTABLE = (Status.PROPOSED, Status.EXPERIMENTAL, Status.REMOVED)

_Make = Callable[..., Change]
_Requirements = dict[str, list[Requirement]]


def compare_models(old: Sequence[Extension], new: Sequence[Extension]) -> Iterator[Change]:
    """Extensions are paired by name, so a spec that moved to another folder is the same one."""
    waiting: dict[str, list[Extension]] = defaultdict(list)
    for extension in old:
        waiting[extension.name].append(extension)
    # One name can have two specs, such as a supported one and its proposed successor.
    statuses = {(extension.name, extension.status) for extension in old}
    for after in sorted(new, key=lambda e: (e.name, (e.name, e.status) not in statuses)):
        if candidates := waiting[after.name]:
            before = next((e for e in candidates if e.status is after.status), candidates[0])
            candidates.remove(before)
            yield from compare_extensions(before, after)
        else:
            yield _whole_extension(after, "added", "is new")
    for extensions in waiting.values():
        yield from (_whole_extension(extension, "removed", "is gone") for extension in extensions)


def compare_extensions(old: Extension, new: Extension) -> Iterator[Change]:
    # The promise that counts is the one that users of the old revision had.
    status = new.status if old.status is Status.UNKNOWN else old.status
    # Overloads that share a clause give the same change.
    for change in dict.fromkeys(_changes(old, new)):
        yield replace(change, fails=change.breaking and status not in _UNSTABLE)


def _changes(old: Extension, new: Extension) -> Iterator[Change]:
    change = partial(Change, extension=new.name, breaking=False, fails=False)
    yield from _heading_changes(old, new, partial(change, file=new.file))
    comparison = Comparison(old, new)
    requirements = _by_declaration(old), _by_declaration(new)
    added = []
    for before, after in comparison.pairs:
        if before and after:
            yield from _pair_changes(comparison, before, after, requirements, change)
        elif before:
            yield _about(before.declaration, "removed", comparison.removal(before), change)
        elif after:
            yield _about(after.declaration, "added", comparison.addition(after), change)
            added += [after.declaration] * (after.family[0] not in comparison.renamed)
    if (
        added
        and not new.is_core
        and old.status is new.status is Status.SUPPORTED
        and _top(new) <= _top(old)
    ):
        macro = new.feature_macro
        names = ", ".join(dict.fromkeys(declaration.name for declaration in added))
        yield change(
            subject=macro.name if macro else new.name,
            kind="unversioned",
            what="macro",
            message=f"There is new API ({textwrap.shorten(names, 100)}), but the macro "
            f"did not rise, so programs cannot test for it. Add the value {_top(old) + 1}.",
            file=new.file,
            line=macro.line if macro else 1,
        )


def _whole_extension(extension: Extension, kind: Literal["added", "removed"], verb: str) -> Change:
    breaking = kind == "removed" and extension.status is not Status.REMOVED
    return Change(
        extension=extension.name,
        subject=extension.name,
        kind=kind,
        what="extension",
        breaking=breaking,
        fails=breaking and extension.status not in _UNSTABLE,
        message=f"The {extension.status} extension {extension.name} {verb}.",
        file=extension.file,
        line=1,
    )


def _heading_changes(old: Extension, new: Extension, change: _Make) -> Iterator[Change]:
    whole = partial(change, subject=new.name, kind="changed", line=1)
    if old.name != new.name:
        yield whole(what="extension", message=f"The extension was named {old.name}.")
    if old.status is not new.status and Status.UNKNOWN not in (old.status, new.status):
        message = f"The status was {old.status} and is {new.status}."
        yield whole(what="status", message=message, breaking=new.status is Status.REMOVED)
    was, now = old.feature_macro, new.feature_macro
    macro = partial(change, what="macro", line=now.line if now else 1)
    if was and not (now and now.name == was.name):
        message = f"The feature-test macro {was.name} is gone."
        yield macro(subject=was.name, kind="removed", message=message, breaking=True)
    if now and not (was and was.name == now.name):
        yield macro(subject=now.name, kind="added", message=f"The macro {now.name} is new.")
    elif was and now and set(was.values) != set(now.values):
        values = [", ".join(map(str, each.values)) or "none" for each in (was, now)]
        message = f"The values of {now.name} were {values[0]} and are {values[1]}."
        yield macro(
            subject=now.name, kind="changed", message=message, breaking=_top(new) < _top(old)
        )


def _top(extension: Extension) -> int:
    return max(extension.feature_macro.values, default=0) if extension.feature_macro else 0


def _about(declaration: Declaration, kind: str, difference: Difference, change: _Make) -> Change:
    subject = f"`{declaration.signature}` in {declaration.scope or '::'}"
    return change(
        subject=declaration.qualified_name,
        kind=kind,
        what="declaration",
        breaking=difference.breaking,
        message=f"{subject}{':' * (kind == 'changed')} {difference.text}.",
        file=declaration.file,
        line=declaration.line,
    )


def _by_declaration(extension: Extension) -> _Requirements:
    grouped: _Requirements = defaultdict(list)
    for requirement in extension.requirements:
        grouped[requirement.declaration].append(requirement)
    return grouped


def _pair_changes(
    comparison: Comparison,
    before: Shape,
    after: Shape,
    requirements: tuple[_Requirements, _Requirements],
    change: _Make,
) -> Iterator[Change]:
    old, new = requirements[0][before.declaration.id], requirements[1][after.declaration.id]
    clauses = list(compare_requirements(old, new, before.renames, after.renames))
    found = comparison.differences(before, after)
    constraints = comparison.constraint_difference(before, after)
    if constraints and (constraints.breaking or before.constraints != after.constraints):
        found.append(constraints)
    if found:
        texts, breaks = zip(*found, strict=True)
        yield _about(
            after.declaration, "changed", Difference("; ".join(texts), any(breaks)), change
        )
    verbs = {"added": "is new", "removed": "is gone", "changed": "has other words"}
    for kind, requirement, narrows in clauses:
        # Where the constraints were understood, the declaration's change has the verdict.
        breaking = narrows and not (constraints and requirement.kind in CONSTRAINING)
        label = "description" if requirement.kind == "description" else f"{requirement.kind} clause"
        text = textwrap.shorten(requirement.text[:400], 100, placeholder=" ...")
        yield change(
            subject=requirement.subject,
            kind=kind,
            what="requirement",
            breaking=breaking,
            message=f"The {label} of {requirement.subject} {verbs[kind]}: {text}",
            file=requirement.file,
            line=requirement.line,
        )
