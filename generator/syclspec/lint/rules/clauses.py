"""Clauses that contradict their declaration, or that are lost."""

import re
from collections.abc import Iterator

from syclspec.core import C_TYPE, PLAIN_CORE_CLASSES
from syclspec.cpp import FUNCTIONS, KEYWORDS, Form, parse_type
from syclspec.extract.clauses import LABELS, read_label
from syclspec.extract.wording import promised_result, promises_nothing, says_only_when
from syclspec.lint.rule import Violation, fixable, off_by_default, warning
from syclspec.lint.spec_view import SharedClause, SpecView, subject_of
from syclspec.lint.spelling import nearest
from syclspec.model import Declaration, Kind, Qualifier

_LABEL_LIKE = re.compile(
    r"\s*(?P<open>[_*]{0,2})(?P<word>[A-Z][A-Za-z-]{3,20})(?:[_*]{0,2} ?\([\d, -]+\))?"
    r"(?P<close>[_*]{0,2} ?:{1,2}[_*]{0,2}|[.;]?[_*]{1,2}[.;]?)(?=\s|\Z)"
)
_SPELLINGS = {spelling: label for label in LABELS for spelling in (label, label.rstrip("s"))}
_NUMBERS = {"char", "short", "int", "long", "float", "double", "signed", "unsigned"} & KEYWORDS
_LIBRARY_RESULTS = {"std::vector": "a list", "std::string": "a string"}
_DERIVED = ("constraints", "mandates", "effects", "returns", "throws")


@fixable
@warning
def label_misspelt(view: SpecView) -> Iterator[Violation]:
    """A clause's label is misspelt or lacks its colon, so the clause is read as plain prose.

    `_Retruns:_` and `_Returns_` are both reported. The requirement is lost, and no test can cover
    it. `--fix` corrects the spelling of a label in italics or bold.
    """
    for line in dict.fromkeys(line for text in view.texts for line in text.lines):
        found = _LABEL_LIKE.match(line.text)
        if not found or read_label(line.text.lstrip()) or view.is_aside(line.file, line.number):
            continue
        word, is_marked = found["word"], bool(found["open"])
        at = line.after(found.start("word"))._replace(text=word)
        if word.lower() in _SPELLINGS:
            # With nothing after it, it is a heading, which needs no colon.
            if is_marked and ":" not in found["close"] and line.text[found.end() :]:
                message = f"The label `{word}` has no colon, so this is not read as a clause."
                yield Violation(at, message, f"Write `_{word}:_`.", word)
        elif ":" in found["close"] and (close := nearest(word, _SPELLINGS)):
            meant = _SPELLINGS[close].capitalize()
            if is_marked or meant != "Requires":  # "Required:" starts many a plain sentence
                message = f"`{word}` is not a clause's label, so this is not read as a clause."
                correction = meant if is_marked and word[0] == meant[0] else None
                yield Violation(at, message, f"Write `{meant}`.", word, correction)


@warning
def throws_noexcept(view: SpecView) -> Iterator[Violation]:
    """A function is `noexcept`, but has a Throws clause.

    An exception that leaves such a function ends the program. "Throws: Nothing" is allowed, and so
    is a clause that several overloads share, if one of them may throw.
    """
    for clause in _clauses(view, "throws"):
        if all(
            Qualifier.NOEXCEPT in e.qualifiers and not e.noexcept_condition for e in clause.owners
        ):
            owner = clause.owners[0]
            message = f"`{owner.name}` is `noexcept`, so it cannot throw."
            remedy = "Remove `noexcept`, or the Throws clause."
            yield Violation(clause.span, message, remedy, subject_of(owner))


@warning
def returns_mismatch(view: SpecView) -> Iterator[Violation]:
    """A Returns clause contradicts the function's return type.

    The function may return `void` or be a constructor. Or the clause may promise a pointer, a truth
    value, a number, a list, a string or an object of a core class such as `event`, while the return
    type is plainly another of those. A clause that several overloads share must fit one of them.
    """
    for clause in _clauses(view, "returns"):
        results = [_result(view, each) for each in clause.owners]
        owner, promised = clause.owners[0], promised_result(clause.text)
        remedy = "Correct the return type, or the clause."
        if owner.kind is Kind.CONSTRUCTOR and set(results) == {"nothing"}:
            message = f"`{owner.name}` is a constructor, so it returns nothing."
            remedy = "Say what it makes in an Effects or Postconditions clause."
        elif set(results) == {"nothing"} and not says_only_when(clause.text):
            message = f"`{owner.name}` returns `{owner.type or 'void'}`, but has a Returns clause."
        elif promised and None not in results and promised not in results:
            promised = promised if " " in promised else f"a `{promised}`"
            message = f"The clause promises {promised}, but `{owner.name}` returns `{owner.type}`."
        else:
            continue
        yield Violation(clause.span, message, remedy, subject_of(owner))


def _clauses(view: SpecView, kind: str) -> Iterator[SharedClause]:
    return (c for c in view.clauses if c.kind == kind and not promises_nothing(c.text))


def _result(view: SpecView, owner: Declaration) -> str | None:
    """In the terms of `promised_result`, or "nothing". None if the type could be anything."""
    if owner.kind in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR):
        return "nothing"
    if not owner.type or not (owner.kind in FUNCTIONS or owner.kind is Kind.INFO_DESCRIPTOR):
        return None
    node = parse_type(view.resolver.qualify(owner.type, owner))
    if node is None:
        return None
    name = (node := node.referred).name
    if node.form is Form.POINTER:
        return None if node.inner and node.inner.name == "char" else "a pointer"
    if node.form is not Form.NAME or node.inner:
        return None
    if name in ("void", "bool"):
        return "nothing" if name == "void" else "a truth value"
    is_c_integer = C_TYPE.fullmatch(name.removeprefix("std::")) and "intptr" not in name
    if is_c_integer or _NUMBERS.issuperset(name.split()):
        return "a number"
    if name.startswith("sycl::") and name.removeprefix("sycl::") in PLAIN_CORE_CLASSES:
        return name
    return _LIBRARY_RESULTS.get(name)


@off_by_default
@warning
def clause_unchecked(view: SpecView) -> Iterator[Violation]:
    """No check can be derived from a clause, so only a hand-written test can cover it.

    This looks at Constraints, Mandates, Effects, Returns and Throws. The finding quotes the words
    that were not understood, and gives a wording that would do. Many sound clauses cannot be put in
    such a form, so the rule is off by default. Turn it on with `--extend-select`.
    """
    from syclspec.lint.planned_checks import CheckPlan  # slow to import

    plan = CheckPlan(view, view.extension.declarations)
    unknown: dict[str | None, tuple[str, ...]] = {}
    for fact in view.extension.facts:
        unknown[fact.requirement] = unknown.get(fact.requirement, ()) + fact.unknown_words
    for clause in view.clauses:
        keys = [each.requirement or "" for each in clause.passages]
        if (
            clause.kind in _DERIVED
            and plan.covered.isdisjoint(keys)
            and not promises_nothing(clause.text)
        ):
            label, words = clause.kind.capitalize(), unknown.get(keys[0])
            why = (
                f' "{words[0]}" was not understood.'
                if words
                else f" {plan.obstacles.get(keys[0], '')}"
            )
            wording = wording_for(view, clause)
            yield Violation(
                clause.span,
                f"No check can be derived from this {label} clause.{why.rstrip()}",
                f"A wording such as this would do: {wording}"
                if wording and (words or keys[0] not in plan.obstacles)
                else "Cover it with a hand-written test.",
                f"{subject_of(clause.owners[0])}/{clause.kind}",
            )


def wording_for(view: SpecView, clause: SharedClause) -> str | None:
    """A clause of the same kind that gives a check, with the declaration's own names in it."""
    owner = clause.owners[0]
    enclosing = list(view.resolver.enclosing(owner))
    templates = [p for e in enclosing for p in e.template_parameters or () if p.name and not p.pack]
    named = [each for each in owner.parameters if each.name and not each.pack]
    numbers = [e.name for e in named if _NUMBERS & {*e.type.split()} or C_TYPE.search(e.type)]
    arguments = ", ".join(each.name or "" for each in named)
    if clause.kind in ("constraints", "mandates") and templates:
        name, is_type = templates[0].name, templates[0].type in ("typename", "class")
        text = f"`std::is_integral_v<{name}>` is `true`." if is_type else f"`{name} > 0` is `true`."
    elif clause.kind == "throws":
        condition = (
            f"`{numbers[0]}` is zero" if numbers else "the device does not have `aspect::fp64`"
        )
        text = f"An `exception` with the `errc::invalid` error code if {condition}."
    elif clause.kind == "returns" and owner.kind is Kind.INFO_DESCRIPTOR:
        text = "The value is at least 1."
    elif clause.kind == "returns" and owner.kind in FUNCTIONS:
        text = f"`{numbers[0]} + 1`." if numbers else f"`other_function({arguments})`."
    elif clause.kind == "effects" and owner.kind in (Kind.FUNCTION, Kind.METHOD):
        text = f"Equivalent to `{'return ' * (owner.type != 'void')}other_function({arguments});`."
    else:
        return None
    return f"_{clause.kind.capitalize()}:_ {text}"
