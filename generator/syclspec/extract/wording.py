"""What `lint` needs to know of a spec's English. None of it goes into the model."""

import re

from syclspec.core import PLAIN_CORE_CLASSES

_RESULTS = {
    "a pointer": r"(?:an?|the) (?:[\w-]+ )?pointer(?: to\b| into\b| that\b|[.,])|`nullptr`",
    "a truth value": r"(?:the value )?`?(?:true|false)`?(?: if| only| when| unless|[.,])|whether\b",
    "a number": r"the (?:\w+ )?(?:number|count) of\b|the size,? in bytes\b",
    "a list": r"an? (?:`(?:std::)?vector`|vector|list) (?:of|containing)\b",
    "a string": r"an? (?:[\w-]+ )?string(?: that| which| containing| describing| with|[.,])",
}
_OBJECT = re.compile(
    r"(?:an?|the) (?:new )?(?:SYCL )?`?(?:sycl::)?(\w+)`?"
    r"(?: objects?| that| which| whose| representing| associated| on which| for which|[.,]|\Z)",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"`?(nothing|none|void|n/a|no (value|exceptions?)"
    r"|(it |th(is|e|ese) (\w+ ){1,2})?(never|do(es)? not|throws? no(thing)?))\b",
    re.IGNORECASE,
)
# "When the work is done." has no main clause, and so names no result.
_MOMENT = re.compile(r"((only|not) )?(when|after|once|until|as soon as|immediately)\b[^,:;]*", re.I)
# Words around a name that introduce it, or say that it is something other than a parameter.
_INTRODUCED = re.compile(
    r"\b(?:an?|(?:let|where|each|every|all|any|some|given|index|named|called)(?: \w+){0,2}) `(\w+)`"
    r"|`(\w+)` (?:be|denotes?|represents?|in|between|ranging|member|function|class|type"
    r"|propert\w+|aspect|namespace|header|instruction|operation|error|backend|attribute"
    r"|requirements?|concept)\b"
    r"|\b(?:for (?:the )?|types? )`(\w+)` (?:in|from|of)\b",
    re.IGNORECASE,
)
_DEFINED = re.compile(r"(?<![Ii]f )(?<![Ww]hen )`(\w+)` is (?:an?|the)\b")
_SUBJECT = re.compile(r"(?:\A|[.:,] |- |\b(?:and|or|if|when) )`(\w+)` (?:is|must|shall|has)\b")
_UNFINISHED = re.compile(
    r"\b(?:(?:working|is a) draft|is a preview|not (?:yet )?(?:been )?implemented yet"
    r"|not yet (?:been )?implemented)\b",
    re.IGNORECASE,
)
_AVAILABILITY = re.compile(
    r"\b(available (only|if|when)|only (available|when|if|for)|participates?|otherwise$)\b", re.I
)
_ASIDE = re.compile(r"issues|history|future|considerations|alternative|implementation|questions")
_OLDER_SYCL = re.compile(
    r"written against[^.]{0,40}(1\.2\.1|provisional|2020[^.]{0,30}rev\w* [12]\b)", re.IGNORECASE
)
_WRONG_ON_PURPOSE = re.compile(
    r"error|illegal|incorrect|ill.formed|invalid|not (?:ok|allowed|legal|valid|compile)|wrong"
    r"|(?:fails? to|n.t) compile",
    re.IGNORECASE,
)
_EQUIVALENT = (
    r"(?:equivalent to|same(?: effects?| behaviou?r)? as|as if by)(?: calling| a call to)?"
)
_INLINE_EQUIVALENT = re.compile(rf"{_EQUIVALENT}:? `([^`]+)`(?!,? (?:except|but)\b)", re.IGNORECASE)
_BLOCK_EQUIVALENT = re.compile(rf"{_EQUIVALENT}(?: the following(?: \w+)?)?[:.]?\Z", re.IGNORECASE)
_MEMBER_CALL = re.compile(r"`((?:sycl::)?handler::\w+\([^`]+\))`")
_TESTED = re.compile(
    r"`([^`]+)`( (?:is|must be|shall be|evaluates to) (?:`(?:true|false)`|(?:true|false)\b))?"
)
_CONDITION = re.compile(r"[=!<>]=|&&| [<>] |\|\||_v<|>::value")


def stated_code(text: str, kind: str) -> list[str]:
    """The code font in a clause's paragraph that claims to be C++ for the function's body."""
    found: list[str] = _INLINE_EQUIVALENT.findall(text)
    if re.search(_EQUIVALENT, text, re.IGNORECASE):
        found += _MEMBER_CALL.findall(text)  # "Equivalent to submitting a command group that calls"
    for code, truth in _TESTED.findall(text):
        is_whole = kind == "returns" and text.rstrip(".") == f"`{code}`" and "(" in code
        if truth or is_whole or (kind in ("constraints", "mandates") and _CONDITION.search(code)):
            found.append(code)
    return found


def introduces_equivalent(text: str) -> bool:
    """Whether the block of code after a paragraph is what a call equals."""
    return _BLOCK_EQUIVALENT.search(text) is not None


def promised_result(returns: str) -> str | None:
    """What a Returns clause starts with: "a pointer", "a number", or a class, "sycl::event"."""
    for result, opening in _RESULTS.items():
        if re.match(opening, returns, re.IGNORECASE):
            return result
    named = _OBJECT.match(returns)
    return f"sycl::{named[1]}" if named and named[1] in PLAIN_CORE_CLASSES else None


def promises_nothing(clause: str) -> bool:
    """As in "Throws: Nothing."."""
    return _NOTHING.match(clause) is not None


def says_only_when(returns: str) -> bool:
    """As in "Returns: After the queue is empty."."""
    return _MOMENT.fullmatch(returns) is not None


def introduced_names(clause: str, *, is_condition: bool) -> set[str]:
    """The `i` of "for each `i`". Outside a condition, "`n` is the width" introduces `n` too."""
    names = {name for groups in _INTRODUCED.findall(clause) for name in groups}
    return names if is_condition else names.union(_DEFINED.findall(clause))


def constrained_names(condition: str) -> set[str]:
    """The `T` of "`T` is an integral type"."""
    return set(_SUBJECT.findall(condition))


def is_comparison(code: str) -> bool:
    return _CONDITION.search(code) is not None


def words_of_a_draft(status: str) -> str | None:
    """The words by which a Status section says that the extension is not finished."""
    found = _UNFINISHED.search(status)
    return found[0] if found else None


def is_aside(heading: str) -> bool:
    """Whether a section speaks of what the extension is not, or no longer."""
    return _ASIDE.search(heading.lower()) is not None


def is_for_older_sycl(text: str) -> bool:
    """Whether a spec says that it builds on a SYCL whose names are partly gone."""
    return _OLDER_SYCL.search(" ".join(text.split())) is not None


def calls_code_wrong(comment: str) -> bool:
    return _WRONG_ON_PURPOSE.search(comment) is not None


def limits_availability(text: str) -> bool:
    """Whether a description or a comment says that its overload exists only in some cases."""
    return _AVAILABILITY.search(text) is not None
