"""What was understood of a declaration or a clause, and which checks follow from it."""

import re
from collections.abc import Iterator, Sequence

from syclspec.lint.editor.cursor import Cursor
from syclspec.lint.editor.definition import declarations_named
from syclspec.lint.planned_checks import CheckPlan, PlannedCheck
from syclspec.lint.rules.clauses import wording_for
from syclspec.lint.spec_view import SharedClause, SpecView
from syclspec.model import Declaration
from syclspec.model.editor import Hover
from syclspec.model.fact_text import describe_fact
from syclspec.model.facts import Fact, FactKind
from syclspec.source import span_of

_MARKUP = re.compile(r"([\\*_\[\]<>&!#|~])")


def hover(cursor: Cursor) -> Hover | None:
    view = cursor.view
    if cursor.clause and not cursor.declaration:
        return Hover(span=cursor.clause.span, text=_joined(_of_clause(view, cursor.clause)))
    if cursor.declaration:
        declaration, span = cursor.declaration
        return Hover(span=span, text=_joined(_of_declaration(view, declaration)))
    named = declarations_named(cursor)
    if cursor.name and named:
        other, declaration = named[0]
        other = SpecView(view.tree.read(other.path, facts=True), view.tree)
        return Hover(span=span_of([cursor.name]), text=_joined(_of_declaration(other, declaration)))
    return None


def _of_declaration(view: SpecView, declaration: Declaration) -> Iterator[str]:
    yield _block(declaration.signature)
    since = f", since version {declaration.since}" * (declaration.since > 1)
    assumed = " The spec does not state its scope." * (declaration.scope_source == "assumed")
    name = _code(declaration.qualified_name)
    yield f"The {declaration.kind} {name} of {_code(view.extension.name)}{since}.{assumed}"
    yield from _understood([e for e in view.extension.facts if e.declaration == declaration.id])
    plan = CheckPlan(view, [declaration])
    yield from _checks(plan.checks)
    own = (each for each in view.extension.requirements if each.declaration == declaration.id)
    if kinds := dict.fromkeys(
        each.kind.capitalize() for each in own if each.id not in plan.covered
    ):
        yield f"Only a hand-written test can cover: {', '.join(kinds)}."


def _of_clause(view: SpecView, clause: SharedClause) -> Iterator[str]:
    names = dict.fromkeys(_code(each.qualified_name) for each in clause.owners)
    count = f" ({len(clause.owners)} overloads)" * (len(clause.owners) > len(names))
    yield f"**{clause.kind.capitalize()}** of {', '.join(names)}{count}"
    keys = {each.requirement for each in clause.passages}
    yield from _understood([each for each in view.extension.facts if each.requirement in keys])
    plan = CheckPlan(view, clause.owners)
    checks = [each for each in plan.checks if keys.intersection(each.requirements)]
    yield from _checks(checks)
    if not checks:
        yield "No check follows from it, so only a hand-written test can cover it."
        if obstacles := [text for key, text in plan.obstacles.items() if key in keys]:
            yield _prose(obstacles[0])
        elif wording := wording_for(view, clause):
            yield f"A wording such as this would do: {wording}"


def _understood(facts: Sequence[Fact]) -> Iterator[str]:
    known = (each for each in facts if each.kind is not FactKind.NOT_UNDERSTOOD)
    if said := dict.fromkeys(map(describe_fact, known)):
        yield "Understood:"
        yield _block("\n".join(said), "text")
    if unknown := dict.fromkeys(words for each in facts for words in each.unknown_words):
        yield "Not understood:"
        yield "\n".join(f"- {_prose(words)}" for words in unknown)


def _checks(checks: Sequence[PlannedCheck]) -> Iterator[str]:
    if lines := dict.fromkeys(f"- `{each.command}`: {_prose(each.text)}" for each in checks):
        yield "Checks:"
        yield "\n".join(lines)


def _joined(paragraphs: Iterator[str]) -> str:
    return "\n\n".join(paragraphs)


def _block(code: str, language: str = "cpp") -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}{language}\n{code}\n{fence}"


def _code(text: str) -> str:
    return f"`{text.replace('`', '')}`"


def _prose(text: str) -> str:
    """A spec's words stay text, and its code font stays code."""
    parts = text.split("`")
    return "".join(
        _code(part) if index % 2 and part else _MARKUP.sub(r"\\\1", part)
        for index, part in enumerate(parts)
    )
