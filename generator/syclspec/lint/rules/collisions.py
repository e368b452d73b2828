"""What two specs say against each other."""

import re
from collections.abc import Iterator

from syclspec.cpp import CLASSES, FUNCTIONS, namespaces_agree, short_type, template_renames
from syclspec.lint.neighbours import SharedName, claims_name
from syclspec.lint.rule import Violation, error, warning
from syclspec.lint.spec_view import SpecView, subject_of
from syclspec.model import Declaration, Kind, Qualifier, Status
from syclspec.model.declarations import UNSPECIFIED

_ELLIPSIS = re.compile(r"(?:^|[{,]|//|/\*)\s*+(?:\.\.\.|\u2026)(?!\s*+\))")


@error
def name_collision(view: SpecView) -> Iterator[Violation]:
    """Two extensions define one name differently, so no implementation can provide both.

    The name may be two kinds of thing, an enum with other enumerators or values, a class with other
    members, or a function, alias or variable of another type. Overloads are no collision, and
    neither is adding members to another extension's type: name that extension, or write `// ...`
    for the members left out. Specs in the neighbouring status folders count, even if they are not
    being linted; removed ones do not.
    """
    extension = view.extension
    if extension.status is Status.REMOVED:
        return
    own = [each for each in extension.declarations if claims_name(each)]
    for path in view.family.unread_specs_with({each.name for each in own}):
        view.tree.spec(path)
    for each in own:
        for other in view.tree.claims(each):
            theirs = other.extension
            if theirs.name == extension.name or theirs.status is Status.REMOVED:
                continue
            if difference := _difference(view, each, other):
                yield Violation(
                    view.place(each),
                    f"`{each.qualified_name}` is also defined by {theirs.name} "
                    f"({other.declaration.file}:{other.declaration.line}), {difference}.",
                    "Rename one of them, or let one extension depend on the other.",
                    f"{subject_of(each)}/{theirs.name}",
                )
                break


@warning
def extension_duplicate(view: SpecView) -> Iterator[Violation]:
    """Two files describe one extension.

    Usually the old file stayed behind when the spec moved to another status folder.
    """
    sources = view.tree.sources
    for path in view.family.specs.get(view.path.stem.lower(), []):
        if sources.real_path(path) != sources.real_path(view.path):
            message = f"`{sources.name(path)}` describes this extension too."
            yield Violation(view.title, message, "Remove the outdated one.", path.parent.name)
            break


def _difference(view: SpecView, ours: Declaration, other: SharedName) -> str | None:
    theirs = other.declaration
    if _sort(ours) != _sort(theirs):
        return f"where it is {_sort(theirs)}"
    if ours.kind in CLASSES or ours.kind is Kind.ENUM:
        return _difference_of_types(view, ours, other)
    if _differ(ours, ours.type, theirs, theirs.type):
        return f"where its type is `{theirs.type}`"
    if _differ(ours, ours.value, theirs, theirs.value):
        return f"where its value is `{theirs.value}`"
    return None


def _difference_of_types(view: SpecView, ours: Declaration, other: SharedName) -> str | None:
    theirs = other.declaration
    if _differ(ours, ours.type, theirs, theirs.type):
        return f"where its type is `{theirs.type}`"
    if Qualifier.INCOMPLETE in (*ours.qualifiers, *theirs.qualifiers):
        return None
    kinds = [[each.type for each in side.template_parameters or ()] for side in (ours, theirs)]
    if len(kinds[0]) != len(kinds[1]):
        return "with other template parameters"
    if (Qualifier.SCOPED in ours.qualifiers) != (Qualifier.SCOPED in theirs.qualifiers):
        return f"as `{theirs.signature}`"
    own_members, their_members = (
        {subject_of(each): each for each in members}
        for members in (view.members.get(ours.id, []), other.members)
    )
    shared = [key for key in own_members if key in their_members]
    for key in shared:
        mine, yours = own_members[key], their_members[key]
        if _differ(mine, mine.value, yours, yours.value) or _differ(
            mine, mine.type, yours, yours.type
        ):
            return f"where it has `{yours.signature}`"
    if not (own_members and their_members) or _is_addition(view, ours, other, bool(shared)):
        return None
    if ours.kind is Kind.ENUM and _values(view.members[ours.id]) != _values(other.members):
        return f"with the enumerators {', '.join(each.signature for each in other.members[:8])}"
    return "with other members" if own_members.keys() != their_members.keys() else None


def _is_addition(view: SpecView, ours: Declaration, other: SharedName, overlap: bool) -> bool:
    """Whether either side only adds members to a type that the other, or a third, defines."""
    needs = [
        {each.name for each in side.dependencies} for side in (view.extension, other.extension)
    ]
    return (
        other.extension.name in view.words
        or other.mentions(view.extension.name)
        or (not overlap and bool(needs[0] & needs[1]))
        or _has_ellipsis(SharedName(view.spec, ours, view.members[ours.id]))
        or _has_ellipsis(other)
    )


def _has_ellipsis(definition: SharedName) -> bool:
    head, last = definition.declaration, definition.members[-1]
    lines = definition.spec.document.sources.get(head.file, ())[head.line - 1 : last.line + 1]
    return any(_ELLIPSIS.search(line) for line in lines)


def _values(enumerators: list[Declaration]) -> dict[str, tuple[str, int]]:
    """Each enumerator's value, as the last expression that was written plus a count."""
    values, base, count = {}, "", 0
    for each in enumerators:
        if each.value is not None:
            base, count = ("", int(each.value)) if _is_number(each.value) else (each.value, 0)
        values[each.name] = (base, count)
        count += 1
    return values


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 20


def _differ(ours: Declaration, own: str | None, theirs: Declaration, other: str | None) -> bool:
    if not own or not other or UNSPECIFIED in own + other or "auto" in (own, other):
        return False
    mine, yours = (
        short_type(own, template_renames(ours)),
        short_type(other, template_renames(theirs)),
    )
    return mine != yours or not namespaces_agree(own, other)


def _sort(declaration: Declaration) -> str:
    if declaration.kind in FUNCTIONS:
        return "a function"
    if declaration.kind in CLASSES:
        return "a class"
    return f"{'an' if declaration.kind[0] in 'ae' else 'a'} {declaration.kind}"
