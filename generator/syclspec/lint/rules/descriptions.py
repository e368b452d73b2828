"""Declarations that the prose passes over."""

from collections.abc import Iterator

from syclspec.cpp import FUNCTIONS
from syclspec.lint.rule import Violation, warning
from syclspec.lint.spec_view import WORD, SpecView, subject_of
from syclspec.model import Declaration, Kind, Qualifier

_NEEDS_NO_DESCRIPTION = frozenset({Qualifier.DEFAULTED, Qualifier.DELETED})


@warning
def description_missing(view: SpecView) -> Iterator[Violation]:
    """Nothing describes a declaration.

    It has no clause, no description and no comment, and the prose never names it. What only serves
    another declaration needs none: enumerators, member types, data members, specializations, a
    property's key and values, destructors, and defaulted or deleted functions.
    """
    described = {view.by_id[key].qualified_name for key in view.described if key in view.by_id}
    bare = [
        each
        for each in view.extension.declarations
        if each.qualified_name not in described
        and not (_serves_another(view, each) or _is_commented(view, each))
    ]
    if not bare:
        return
    mentioned = _mentioned_words(view)
    used = {
        word
        for each in view.extension.declarations
        for word in words_of_types(each)
        if word not in (each.name, each.scope.rpartition("::")[2])
    }
    # One line may stand for a whole family of operators.
    for each in {view.place(each): each for each in reversed(bare)}.values():
        if each.name not in mentioned and (each.kind in FUNCTIONS or each.name not in used):
            yield Violation(
                view.place(each),
                f"Nothing describes `{each.qualified_name}`.",
                "Follow the declaration with a clause, such as `_Effects:_` or `_Returns:_`.",
                subject_of(each),
            )


def _mentioned_words(view: SpecView) -> set[str]:
    """Plain words count only where they can be nothing but names."""
    marked = [
        *(span.text for span in view.code_spans),
        *(each.heading.plain for each in view.headings),
    ]
    plain = [text.plain for text in view.texts]
    plain += (line.text.partition("//")[2] for line in view.code_lines)
    marked += (word for word in " ".join(plain).split() if "_" in word)
    return set(WORD.findall(" ".join(marked)))


def _serves_another(view: SpecView, each: Declaration) -> bool:
    parent = view.by_id.get(each.parent or "")
    stem, _, suffix = each.name.rpartition("_")
    return (
        each.specialization is not None
        or each.kind in (Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE)
        or (parent is not None and (each.kind not in FUNCTIONS or bool(parent.specialization)))
        or not _NEEDS_NO_DESCRIPTION.isdisjoint(each.qualifiers)
        or any(member.id in view.described for member in view.members.get(each.id, ()))
        or (suffix in ("v", "t", "key") and stem in view.by_name)
        or (each.kind is Kind.VARIABLE and not view.by_name.keys().isdisjoint(words_of_types(each)))
    )


def words_of_types(each: Declaration) -> list[str]:
    parts = [each.type or "", each.value or "", *each.bases]
    parts += (f"{p.type} {p.default or ''}" for p in each.parameters)
    parts += (f"{p.type} {p.name or ''} {p.default or ''}" for p in each.template_parameters or ())
    return WORD.findall(" ".join(parts))


def _is_commented(view: SpecView, each: Declaration) -> bool:
    above, own = (view.source_line(each.file, each.line - back).strip() for back in (1, 0))
    remarks = (above if above.startswith(("//", "/*", "*")) else "", own.partition("//")[2])
    return any(len(WORD.findall(remark)) > 2 for remark in remarks)
