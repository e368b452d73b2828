"""What is thrown, and when."""

import re
from collections.abc import Iterator

from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.expressions import unknown
from syclspec.extract.facts.sentences import Sentence
from syclspec.extract.facts.statements import Grammar
from syclspec.model.facts import Condition, FactKind, all_of, any_of, negation

_ERRC = re.compile(r"\berrc::(\w+)")
_EXCEPTION = r"(?:an? )?(?:synchronous )?(?:SYCL )?`?(?:sycl::)?exception`?"
_CODE = r"(?:the |an? )?(?:error code )?`(?:sycl::)?errc::\w+`(?: error code| error| code)?"
_WHAT = rf"(?:{_EXCEPTION}(?: with {_CODE})?|{_CODE}(?: exception)?)(?: synchronously)?"
_WHO = (
    r"(?:(?:an? )?calls? to )?(?:(?:this|the|these|an|it) ?(?:\S+ )??(?:member )?"
    r"(?:call|functions?|constructors?|query|implementation|runtime|overloads?|)|`[^` ]+`) "
)
_THROWS = rf"(?:(?:{_WHO})?(?:must |will |shall )?(?:throws?|raises?) )?{_WHAT}(?: is thrown)?"
_DENIAL = re.compile(r"\b(?:not|never) (?:be )?throw|asynchronous")
_POSSIBILITY = re.compile(r"\b(?:may|might|can|could) (?:also )?(?:be )?throw")


def thrown(sentence: Sentence, grammar: Grammar, *, labelled: bool) -> Iterator[Claim]:
    text = grammar.text(sentence)
    codes = set(_ERRC.findall(text))
    is_thrown = re.search(r"\b(?:throw|raise)", text, re.IGNORECASE) or labelled
    if not is_thrown or _DENIAL.search(text):
        return
    if len(codes) > 1 or _POSSIBILITY.search(text):  # no call is then known not to throw these
        yield from (Claim(FactKind.THROWS, unknown(text), value=code) for code in sorted(codes))
        return
    if not codes and not re.search(r"(?:^|hrows? )" + _EXCEPTION, text, re.IGNORECASE):
        return
    condition = _when(sentence, text, grammar)
    yield Claim(FactKind.THROWS, condition, value=codes.pop() if codes else "")


def _when(sentence: Sentence, text: str, grammar: Grammar) -> Condition:
    def read(words: str) -> Condition:
        is_list = re.search(r" or (?:if|when) ", words) and " and if " not in words
        alternatives = re.split(r"(?:,? or|,) (?:if|when) ", words) if is_list else [words]
        if exact := grammar.premise(words):
            return exact
        return any_of(map(grammar.statement, alternatives))

    if match := re.fullmatch(rf"{_THROWS},? (if|when|unless):? ?(.*)", text, re.IGNORECASE):
        found = grammar.sentence(sentence, match[2]) if sentence.items else read(match[2])
        return negation(found) if match[1] == "unless" else found
    if match := re.fullmatch(
        rf"(?:if|when) (.+?),? (?:then )?(?=\S+ \S){_THROWS}(?: if (.+))?", text, re.IGNORECASE
    ):
        return all_of(read(words) for words in match.groups() if words)
    if match := re.fullmatch(rf"(.+ must .+?)[,;] (?:otherwise|or else),? {_THROWS}", text):
        return negation(grammar.statement(match[1]))
    return unknown(text)
