"""What is said of a value: "1, 2 or 3", "at least `count`", "a multiple of 4", "null"."""

import re
from functools import partial

from syclspec.extract.facts.coordination import coordinated
from syclspec.extract.facts.expressions import comparison, is_expression, is_misjoined, relation
from syclspec.extract.facts.sentences import CODE, GAP, code_in
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import Condition, Predicate, Term, all_of, any_of, negation

_GREATER, _LESS = "(?:greater|larger|bigger|more|higher)", "(?:less|smaller|fewer|lower)"
_OR_EQUAL = "(?: than)? or equal(?: to| than)?"
_OPERATORS = {
    f"{_GREATER}{_OR_EQUAL}|at least|no {_LESS} than|equal to or {_GREATER} than": ">=",
    f"{_LESS}{_OR_EQUAL}|at most|no {_GREATER} than|equal to or {_LESS} than": "<=",
    f"{_GREATER} than|above": ">",
    f"{_LESS} than|below": "<",
    "equal to|exactly|the same as": "==",
    "different from|other than": "!=",
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!="}
_STATES = {
    "null|`nullptr`|`NULL`|nullptr|a null pointer|the null pointer": Predicate.NULL,
    "empty": Predicate.EMPTY,
    "out of (?:range|bounds)": Predicate.OUT_OF_RANGE,
    rf"the same(?: value)? (?:for|in|across) all work-items in (?:the )?group(?: {CODE})?": (
        Predicate.UNIFORM
    ),
}
_VALUE = rf"(?:\d+|{CODE})"
_NUMBERS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}


def read_value(text: str, vocabulary: Vocabulary) -> Term | None:
    """A number, a parameter's name or an expression."""
    text = re.sub(
        r"^(?:the )?(?:value (?:of )?|argument |parameter |template parameter )?", "", text
    )
    text = re.sub(r" (?:argument|(?:template )?parameter|pointer|bytes)$", "", text)
    if match := re.fullmatch(rf"(size|alignment) of (?:type )?({CODE})", text):
        operator, name = match[1].removesuffix("ment"), code_in(match[2])
        return Term(f"{operator}of({name})") if name in vocabulary.types else None
    if re.fullmatch(r"-?\d+|true|false", text) or text in vocabulary.values:
        return Term(text)
    if re.fullmatch(CODE, text) and is_expression(code_in(text)):
        return Term(code_in(text))
    return Term(_NUMBERS[text]) if text in _NUMBERS else None


def said_of_value(subject: Term, text: str, vocabulary: Vocabulary) -> Condition | None:
    """What follows "is"."""
    if match := re.fullmatch(r"(?:one|any) of:? (.+)", text):
        text = re.sub(r"(?:,? and|,? or|,) (\S+)$", r" or \1", match[1])
    listed = rf"(?:{_VALUE},? )+(?:n?or|and) {_VALUE}"
    if match := re.fullmatch(rf"(?:neither|different from|other than) ({listed})", text):
        text = " and ".join(f"not {each}" for each in re.findall(_VALUE, match[1]))
    elif re.search(rf"(?:multiple of|by|than|least|most|or equal to|aligned to) {listed}$", text):
        return None  # "a multiple of 8 or 12" may be 12 itself, or a multiple of that
    if match := re.fullmatch(rf"(\S+) or (?:({_GREATER})|{_LESS})", text):
        text = f"at {'least' if match[2] else 'most'} {match[1]}"
    if match := re.fullmatch(r"in the range `\[([^`,]+),([^`,]+)([\])])`", text):
        text = f"in the range [`{match[1]}`, `{match[2].strip(GAP)}`{match[3]}"
    text = re.sub(r"^an? (positive|non-?zero) (?=multiple of|power of)", r"\1 and a ", text)
    text = re.sub(r"^(a power of (?:two|2)) (?:that is )?(?=no |less |greater )", r"\1 and ", text)
    found = coordinated(text, partial(_single, subject, vocabulary))
    return None if found and is_misjoined(found, vocabulary) else found


def _single(subject: Term, vocabulary: Vocabulary, text: str) -> Condition | None:
    def against(operator: str, words: str) -> Condition | None:
        value = read_value(words, vocabulary)
        if not value or value.code in vocabulary.types:
            return None
        code = vocabulary.compared_with(subject.code, value.code)
        return comparison(subject, operator, Term(code))

    if text.startswith("not "):
        found = _single(subject, vocabulary, text[4:])
        return found and negation(found)
    for pattern, predicate in _STATES.items():
        if re.fullmatch(pattern, text):
            return Condition(predicate=predicate, subject=subject)
    sign = re.sub(r"^an? | (?:integer|number|value)$|-", "", text)
    if sign in _SIGNS:
        return against(_SIGNS[sign], "0")
    if sign in {"even", "odd"}:
        even = relation(Predicate.MULTIPLE_OF, subject, Term("2"))
        return even if sign == "even" else even and negation(even)
    if re.fullmatch(r"a power of (?:two|2)", text) and not subject.facet:
        code = f"(({subject.code}) & (({subject.code}) - 1))"
        return all_of(
            [comparison(subject, ">", Term("0")), comparison(Term(code), "==", Term("0"))]
        )
    multiple = r"(?:an? (?:integer |exact )?)?multiples? of|(?:evenly )?divisible by|aligned to"
    if match := re.fullmatch(rf"(?:{multiple}) (.+)", text):
        value = read_value(match[1], vocabulary)
        return relation(Predicate.MULTIPLE_OF, subject, value)
    if match := re.fullmatch(
        r"(?:between|from|in the range(?: of| from)?) (\S+) (?:and|to|through) (\S+?),? "
        r"\(?inclusive\)?|in the range \[(\S+), ?(\S+)([\])])",
        text,
    ):
        low = against(">=", match[1] or match[3])
        high = against("<" if match[5] == ")" else "<=", match[2] or match[4])
        return low and high and all_of([low, high])
    for pattern, operator in _OPERATORS.items():
        if match := re.fullmatch(rf"(?:{pattern}) (?:either (\S+) or (\S+)|(.+))", text):
            parts = [against(operator, words) for words in match.groups() if words]
            return any_of(filter(None, parts)) if all(parts) else None
    return against("==", text)
