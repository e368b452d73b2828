"""Clauses that contradict their declaration, or that are lost."""

import re
from collections.abc import Iterator

from syclspec.core import C_TYPE, PLAIN_CORE_CLASSES
from syclspec.cpp import FUNCTIONS, KEYWORDS, Form, parse_type
from syclspec.extract.clauses import LABELS, read_label
from syclspec.extract.wording import promised_result, promises_nothing
from syclspec.lint.rule import Violation, fixable, off_by_default, warning
from syclspec.lint.spec_view import SharedClause, SpecView, subject_of
from syclspec.lint.spelling import nearest
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.facts import Fact, FactKind

_LABEL_LIKE = re.compile(
    r"\s*(?P<open>[_*]{0,2})(?P<word>[A-Z][A-Za-z-]{3,20})(?: ?\([\d, -]+\))?"
    r"(?P<close>[_*]{0,2} ?:{1,2}[_*]{0,2}|[.;]?[_*]{1,2}[.;]?)(?=\s|\Z)"
)
_SPELLINGS = {spelling: label for label in LABELS for spelling in (label, label.rstrip("s"))}
_NUMBERS = {"char", "short", "int", "long", "float", "double", "signed", "unsigned"} & KEYWORDS
_LIBRARY_RESULTS = {"std::vector": "a list", "std::string": "a string"}
# A wording of each kind of clause from which a check is derived.
WORDINGS = {
    "constraints": "`std::is_integral_v<T>` is `true`.",
    "mandates": "`N > 0` is `true`.",
    "effects": "Equivalent to `return other(x, 0);`.",
    "returns": "`size() == 0`.",
    "throws": "An `exception` with the `errc::invalid` error code if `count` is zero.",
}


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
        elif set(results) == {"nothing"}:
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
    that were not understood, and gives a wording that would do. Many a sound clause can be put in
    no such form, so the rule is off by default. Turn it on with `--extend-select`.
    """
    facts: dict[str, list[Fact]] = {}
    for fact in view.extension.facts:
        facts.setdefault(fact.requirement, []).append(fact)
    for clause in view.clauses:
        own = facts.get(clause.passages[0].requirement or "", [])
        unknown = [words for fact in own for words in fact.unknown_words]
        is_understood = any(
            f.kind is not FactKind.NOT_UNDERSTOOD and not f.unknown_words for f in own
        )
        if clause.kind in WORDINGS and not is_understood and not promises_nothing(clause.text):
            label = clause.kind.capitalize()
            why = f': "{unknown[0]}" was not understood' if unknown else ""
            yield Violation(
                clause.span,
                f"No check can be derived from this {label} clause{why}.",
                f"A wording such as this would do: _{label}:_ {WORDINGS[clause.kind]}",
                f"{subject_of(clause.owners[0])}/{clause.kind}",
            )
