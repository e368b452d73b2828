"""All the obligations that follow from an extension's facts and signatures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from syclspec.checks.derived import signatures
from syclspec.checks.derived.guarantees import guarantees
from syclspec.checks.derived.obligations import Case, Obligation
from syclspec.checks.derived.overloads import RivalOverloads
from syclspec.checks.derived.restrictions import Restrictions
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample
from syclspec.checks.text import Unwritable
from syclspec.cpp import FUNCTIONS
from syclspec.model import Declaration, Qualifier
from syclspec.model.facts import Fact, FactKind

_CONSTANT = frozenset({Qualifier.CONSTEXPR, Qualifier.CONSTEVAL})


def derive(
    prober: Prober, accepted: Callable[[Declaration], Sequence[Sample]]
) -> Iterator[Obligation]:
    """`accepted` gives the samples with which a declaration can be used, best first."""
    facts: dict[tuple[str, FactKind], list[Fact]] = defaultdict(list)
    for fact in prober.extension.facts:
        facts[fact.declaration, fact.kind].append(fact)
    declarations = prober.extension.declarations
    deprecated = {
        each.id: facts[each.id, FactKind.DEPRECATED]
        for each in declarations
        if Qualifier.DEPRECATED in each.qualifiers or facts[each.id, FactKind.DEPRECATED]
    }
    overloads = RivalOverloads(prober)
    restrictions = Restrictions(prober, overloads)
    for each in declarations:
        samples = accepted(each)
        for kind in (FactKind.CONSTRAINT, FactKind.MANDATE):
            if stated := facts[each.id, kind]:
                yield restrictions.obligation(each, stated, samples)
        promised = [*facts[each.id, FactKind.GUARANTEE], *facts[each.id, FactKind.PROPERTY_OF]]
        yield from guarantees(prober, each, promised, samples)
        if not samples:
            continue
        if each.id in deprecated:
            setting = prober.setting(each, samples[0])
            cases = signatures.deprecation(prober, overloads, setting, deprecated)
            if written := _written(cases):
                yield Obligation(each, "deprecated", written, deprecated[each.id])
        if Qualifier.FRIEND in each.qualifiers and each.kind in FUNCTIONS:
            cases = signatures.hidden_friend(prober, overloads, prober.setting(each, samples[0]))
            yield Obligation(each, "hidden-friend", _written(cases))
        if not _CONSTANT.isdisjoint(each.qualifiers) and each.kind in FUNCTIONS:
            cases = signatures.constant_call(prober, prober.setting(each, samples[0]))
            yield Obligation(each, "constexpr", _written(cases))
        if signatures.is_shorthand(each):
            cases = signatures.trait_shorthand(prober, each, samples)
            yield Obligation(each, "trait", _written(cases))


def _written(cases: Iterator[Case]) -> list[Case]:
    """Those before the first that cannot be written."""
    written: list[Case] = []
    with suppress(Unwritable):
        written.extend(cases)
    return written
