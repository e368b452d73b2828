"""Constraints, Mandates and Preconditions, with or without their labels."""

import re
from collections.abc import Iterator

from syclspec.cpp import identifiers
from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.expressions import unknown
from syclspec.extract.facts.sentences import CODE, Sentence, code_in
from syclspec.extract.facts.statements import AVAILABLE, UNAVAILABLE, Grammar
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import Condition, FactKind, Predicate, all_of, negation

_REFUSED = (
    r"(?:[^,]{,40} )?(?:is ill-formed|(?:produces?|is|causes?|issues?) a (?:(?:compile|compile-time"
    r"|compilation) error|diagnostic)|fails to compile) (if|when|unless) (.+)"
)
_DEMANDS = re.compile(r" (?:must|shall|has to|have to|needs? to|(?:can|may) only|cannot|required) ")
_FORBIDS = re.compile(
    r"\b(?:must|shall|required|undefined|illegal|assume[sd]|valid range|is expected to be)\b"
    rf"|^(?:The )?{CODE}(?: \w+)? should (?:not )?be "
)
_OPEN = (
    r"the (?:behaviou?r|result|(?:return(?:ed)? )?value)(?: returned)? is "
    r"(?:undefined|unspecified|implementation[ -]defined)"
)
# Words with which a sentence may rule out template arguments, though it was not understood.
_MAY_LIMIT = re.compile(
    r"\b(?:must|shall|should|cannot|requir|restrict|limited|support|valid|allow|permit|satisf)"
    r"|`\S*(?: \w+){,3} (?:(?:can|may)(?: only)? be|(?:is|are) (?:an?|one of|either|only)) "
    r"|\bonly (?:\S+ ){,3}(?:for|with|when|on) "
)
FOR_CLASSES = r"For (.+?), `\w+` (?:must|shall) "
_PREMISE = re.compile(r"^(?:If|When) [^,]*")
_CONDITIONAL = re.compile(
    r"\b(?:available only|only available|(?:not )?available (?:if|when|for)|participat"
    r"|only (?:provided|present|defined|declared|exists|enabled))",
    re.IGNORECASE,
)


def labelled_claim(kind: FactKind, sentence: Sentence, grammar: Grammar) -> Claim:
    """A sentence of a Constraints, Mandates or Preconditions clause."""
    condition = _refusal(grammar.text(sentence), grammar) or grammar.sentence(sentence)
    if kind is not FactKind.PRECONDITION:
        condition = _at_compile_time(condition, sentence, grammar.vocabulary)
    return Claim(kind, condition)


def unlabelled_claims(sentence: Sentence, grammar: Grammar) -> Iterator[Claim]:
    """What a description or a comment demands of template arguments and arguments."""
    text, vocabulary = grammar.text(sentence), grammar.vocabulary
    names = named_parameters(text, vocabulary)
    if classes := re.fullmatch(rf"For ((?:{CODE}(?:,| and|, and)? )+?),? ?({AVAILABLE} .+)", text):
        if f"`{vocabulary.owner}`" in classes[1]:
            yield Claim(FactKind.CONSTRAINT, grammar.sentence(sentence, classes[2]))
    elif vocabulary.template_names and re.match(
        rf"(?:(?:if|when) [^,]+, )?(?:{AVAILABLE}|{UNAVAILABLE})(?: |$)", text, re.IGNORECASE
    ):
        claim = labelled_claim(FactKind.CONSTRAINT, sentence, grammar)
        if names or _CONDITIONAL.search(text):
            yield claim
    elif vocabulary.template_names and _CONDITIONAL.search(text) and " may be " not in text:
        yield Claim(FactKind.CONSTRAINT, unknown(text))
    elif vocabulary.template_names and (refusal := _refusal(text, grammar)):
        yield Claim(FactKind.MANDATE, _at_compile_time(refusal, sentence, vocabulary))
    elif names and (aside := re.search(rf"({CODE}),? which (is (?:either|one of) .+)", text)):
        yield Claim(FactKind.LIMIT, grammar.statement(f"{aside[1]} {aside[2]}"))
    elif _DEMANDS.search(text) or (names and _MAY_LIMIT.search(_PREMISE.sub("", text))):
        yield from _demands(sentence, text, grammar)


def names_argument(sentence: Sentence, grammar: Grammar) -> bool:
    named = re.findall(r"\w+", " ".join(map(code_in, re.findall(CODE, grammar.text(sentence)))))
    return not dict(grammar.vocabulary.parameters).keys().isdisjoint(named)


def unread_precondition(sentence: Sentence, grammar: Grammar, *, labelled: bool) -> Iterator[Claim]:
    """A demand on an argument is kept even if it is not understood: no call is known to meet it."""
    text = grammar.text(sentence)
    if not names_argument(sentence, grammar):
        return
    if match := re.fullmatch(
        rf"(?:if|when) (.+), (?:then )?{_OPEN}|{_OPEN} (?:if|when) (.+)", text, re.I
    ):
        excluded = grammar.premise(match[1] or match[2])
        yield Claim(FactKind.PRECONDITION, negation(excluded) if excluded else unknown(text))
    elif labelled or _FORBIDS.search(text):
        is_demand = labelled or _DEMANDS.search(text)
        yield Claim(
            FactKind.PRECONDITION, grammar.sentence(sentence) if is_demand else unknown(text)
        )


def _demands(sentence: Sentence, text: str, grammar: Grammar) -> Iterator[Claim]:
    vocabulary = grammar.vocabulary
    listed = re.match(FOR_CLASSES, text)
    if listed and not vocabulary.glossary.classes.isdisjoint(re.findall(r"`(\w+)`", listed[1])):
        return  # it is read once, for the classes that it names
    condition = grammar.sentence(sentence)
    parts = condition.parts if condition.predicate is Predicate.ALL else (condition,)
    on_arguments = [part for part in parts if _is_run_time(part, vocabulary)]
    limits = [p for p in parts if p not in on_arguments and borne_on(p, vocabulary)]
    if limits:
        yield Claim(FactKind.LIMIT, all_of(limits))
    if on_arguments and not condition.unknown_words and _DEMANDS.search(text):
        yield Claim(FactKind.PRECONDITION, all_of(on_arguments))


def _refusal(text: str, grammar: Grammar) -> Condition | None:
    if turned := re.fullmatch(r"(If|Unless) (.+), (?:then )?(the [\w ]{,30} is ill-formed)", text):
        text = f"{turned[3]} {turned[1].lower()} {turned[2]}"
    match = re.fullmatch(_REFUSED, text, re.IGNORECASE)
    if not match:
        return None
    condition = (grammar.exact if match[1] == "unless" else grammar.premise)(match[2])
    if not condition:
        return unknown(text)
    return condition if match[1] == "unless" else negation(condition)


def _at_compile_time(condition: Condition, sentence: Sentence, vocabulary: Vocabulary) -> Condition:
    """Whether a call is viable cannot depend on an argument's value or on a device."""
    return unknown(sentence.words) if _is_run_time(condition, vocabulary) else condition


def _is_run_time(condition: Condition, vocabulary: Vocabulary) -> bool:
    parameters = {"this", *dict(vocabulary.parameters)}
    terms = (term for leaf in condition.leaves() for term in (leaf.subject, *leaf.values))
    codes = (term.code for term in terms if not re.search(r"\b(?:decltype|sizeof)\b", term.code))
    subjects = (leaf.subject.code for leaf in condition.leaves())
    return any(not parameters.isdisjoint(identifiers(code)) for code in set(codes) & set(subjects))


def named_parameters(text: str, vocabulary: Vocabulary) -> set[str]:
    codes = " ".join(map(code_in, re.findall(CODE.replace(" ", ""), text)))
    return set(vocabulary.template_names.intersection(re.findall(r"\w+", codes)))


def borne_on(condition: Condition, vocabulary: Vocabulary) -> set[str]:
    """The template parameters that a condition names, in its code or its unknown words."""
    names: set[str] = set()
    for leaf in condition.leaves():
        names |= named_parameters(leaf.words, vocabulary)
        for term in (leaf.subject, *leaf.values):
            names |= vocabulary.template_names.intersection(identifiers(term.code))
    return names
