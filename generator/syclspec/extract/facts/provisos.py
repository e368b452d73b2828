"""Sentences that were not understood, and may take back part of what their neighbours say."""

import re
from collections.abc import Sequence

from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.expressions import unknown
from syclspec.model.facts import FactKind, all_of, any_of, negation

_IF = r"\b(?:if|when|unless|except|otherwise|however)\b"
_WIDENS = (
    r"^(?:alternatively|or|however)\b|\balso (?:accept|allow|permit)"
    r"|\b(?:may|can) also (?!specify|state|describe|throw)"
)
_OTHER_RESULT = rf"^(?=.*{_IF}).*\b(?:returns|is returned|(?:result|return(?:ed)? value) is)\b"
_NO_EXCEPTION = rf"^(?=.*{_IF}).*\b(?:no exception|(?:not|never) (?:be )?throw)"
_INEXACT = r"\b(?:precision|accuracy) is (?:implementation.defined|unspecified)"
# In the same clause.
_PROVISOS = {
    FactKind.CONSTRAINT: _WIDENS,
    FactKind.MANDATE: _WIDENS,
    FactKind.RETURNS: (
        rf"{_IF}|{_INEXACT}|\b(?:(?:clamp|saturat|round|truncat)(?:ed|e?s)|valid range|undefined)\b"
    ),
    FactKind.BOUND: rf"{_OTHER_RESULT}|^(?=.*{_IF}).*\bvalue is\b",
    FactKind.THROWS: rf"{_NO_EXCEPTION}|^th(?:e|is) (?:exception|check) .*(?:asynchronous|\bonly )",
    FactKind.EQUIVALENT: (
        rf"^(?:except|but|however)\b|\b(?:only|one) difference\b|\bdiffers in\b|{_INEXACT}"
    ),
}
# In any of the function's clauses, if it names a parameter.
_REMARKS = {
    **dict.fromkeys((FactKind.RETURNS, FactKind.BOUND, FactKind.EQUIVALENT), _OTHER_RESULT),
    FactKind.THROWS: _NO_EXCEPTION,
}


def with_provisos(claim: Claim, unread: Sequence[str], remarks: Sequence[str]) -> Claim:
    """The claim, as far as the other sentences surely leave it standing."""
    provisos = [
        unknown(text)
        for patterns, texts in ((_PROVISOS, unread), (_REMARKS, remarks))
        for text in texts
        if claim.kind in patterns and re.search(patterns[claim.kind], text, re.IGNORECASE)
    ]
    if not provisos:
        return claim
    if claim.kind is FactKind.EQUIVALENT:
        return Claim(FactKind.NOT_UNDERSTOOD)
    stated = [claim.condition] if claim.condition else []
    if claim.kind in {FactKind.RETURNS, FactKind.THROWS}:  # the condition says when it applies
        return claim._replace(condition=all_of([*stated, *map(negation, provisos)]))
    return claim._replace(condition=any_of([*stated, *provisos]))
