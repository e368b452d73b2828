"""Tables and lists that describe the enumerators of an enum."""

import re
from collections import Counter
from collections.abc import Iterator

from syclspec.asciidoc import ListBlock, Node, Table, Text
from syclspec.lint.rule import Violation, warning
from syclspec.lint.spec_view import SpecView, subject_of
from syclspec.lint.spelling import nearest
from syclspec.model import Declaration, Kind
from syclspec.source import Line

_ENTRY = re.compile(
    r"(`)?(?:\w+::)*+([A-Za-z_]\w*+)(?: ?= ?\w+)?(?(1)`(?: ?[-:\u2013\u2014]|\Z)|\Z)"
)


@warning
def enumerator_mismatch(view: SpecView) -> Iterator[Violation]:
    """A table or list of an enum's enumerators disagrees with the enum's synopsis.

    It has a row for an enumerator that the synopsis does not declare, or it describes every
    enumerator but one. A table counts as the enum's if at least half of its rows start with one of
    the enumerators.
    """
    enums = {
        each.id: [m for m in view.members.get(each.id, []) if _is_in_body(view, m, each)]
        for each in view.extension.declarations
        if each.kind is Kind.ENUM and not each.extends_core
    }
    owners: dict[str, list[str]] = {}
    for key, members in enums.items():
        for member in members:
            owners.setdefault(member.name, []).append(key)
    for node in view.nodes if owners else ():
        entries = [] if view.is_aside(node.file, node.line) else list(_entries(view, node))
        votes = Counter(key for at in entries for key in owners.get(at.text, ()))
        for key, count in votes.most_common(1):
            if 2 * count >= len(entries) > 1:
                yield from _differences(view, view.by_id[key], enums[key], entries, owners)


def _is_in_body(view: SpecView, member: Declaration, enum: Declaration) -> bool:
    """The model also has enumerators that only the prose names."""
    listing = view.listing_at.get((member.file, member.line))
    places = ((each.file, each.line) for each in (enum, *enum.restatements))
    return listing is not None and any(view.listing_at.get(each) is listing for each in places)


def _entries(view: SpecView, node: Node) -> Iterator[Line]:
    """The name with which each row or item starts."""
    texts: list[Text] = []
    if isinstance(node, Table):
        texts = [row[0].text for row in node.rows[node.has_header :] if row and not row[0].column]
    elif isinstance(node, ListBlock):
        texts = [item.terms[0] if item.terms else item.text for item in node.items]
    for index, text in enumerate(filter(None, texts)):
        found = _ENTRY.match(text.plain)
        is_heading = found and not index and not found[1] and found[2].istitle()
        if found and not is_heading:
            yield view.line(text.file, text.line, found[2])._replace(text=found[2])


def _differences(
    view: SpecView,
    enum: Declaration,
    members: list[Declaration],
    entries: list[Line],
    owners: dict[str, list[str]],
) -> Iterator[Violation]:
    listed = {at.text for at in entries}
    missing = [each for each in members if each.name not in listed]
    extra = [
        at
        for at in entries
        if at.text not in owners
        and all(each.kind is Kind.ENUMERATOR for each in view.by_name.get(at.text, ()))
    ]
    for at in extra:
        close = nearest(at.text, (each.name for each in missing))
        remedy = f"Did you mean `{close}`?" if close else "Remove this entry, or declare it."
        message = f"`{enum.name}` has no enumerator `{at.text}`."
        yield Violation(at, message, remedy, f"{subject_of(enum)}::{at.text}")
    if not extra and len(missing) == 1 and len(members) > 2 and missing[0].id not in view.described:
        message = f"The list on line {entries[0].number} describes every enumerator but this one."
        remedy = f"Add an entry for `{missing[0].name}`."
        yield Violation(view.place(missing[0]), message, remedy, subject_of(missing[0]))
