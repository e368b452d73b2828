"""Sentences that were not understood, and may take back part of what their neighbours say."""

import re
from collections.abc import Sequence

from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.expressions import unknown
from syclspec.model.facts import FactKind, all_of, any_of, negation

_IF = r"\b(?:if|when|unless|except|otherwise|however)\b"
_WIDENS = r"^(?:alternatively|or|however)\b|\b(?:may|can) also\b|\balso (?:accept|allow|permit)"
_PROVISOS = {
    FactKind.CONSTRAINT: _WIDENS,
    FactKind.MANDATE: _WIDENS,
    FactKind.RETURNS: rf"{_IF}|\b(?:clamp|saturat|round|truncat)(?:ed|e?s)\b",
    FactKind.BOUND: rf"^(?=.*{_IF}).*\b(?:returns|is returned|(?:result|value) is)\b",
    FactKind.THROWS: rf"^(?=.*{_IF}).*\b(?:no exception|(?:not|never) (?:be )?throw)",
    FactKind.EQUIVALENT: r"^(?:except|but|however)\b|\b(?:only|one) difference\b|\bdiffers in\b",
}


def with_provisos(claim: Claim, unread: Sequence[str]) -> Claim:
    """The claim, as far as the clause's other sentences surely leave it standing."""
    pattern = _PROVISOS.get(claim.kind)
    provisos = [unknown(text) for text in unread if pattern and re.search(pattern, text, re.I)]
    if not provisos:
        return claim
    if claim.kind is FactKind.EQUIVALENT:
        return Claim(FactKind.NOT_UNDERSTOOD)
    stated = [claim.condition] if claim.condition else []
    if claim.kind in {FactKind.RETURNS, FactKind.THROWS}:  # the condition says when it applies
        return claim._replace(condition=all_of([*stated, *map(negation, provisos)]))
    return claim._replace(condition=any_of([*stated, *provisos]))
