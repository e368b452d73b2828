"""Failures that have one cause, so that reports can show them together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from syclspec.model import Outcome, Result

_FEWEST = 3  # fewer failures are easier to read one by one


@dataclass(frozen=True)
class Cause:
    title: str  # "not-noexcept in sycl::range"
    results: list[Result]  # the first stands for the others


def shared_causes(results: Sequence[Result]) -> list[Cause]:
    """The same faults across a class or a name's overloads, and what follows from one failure."""
    headers = {r.id: r for r in results if r.device is None}
    declared = {(result.extension, result.subject) for result in headers.values()}
    alike: dict[tuple[str, str, bool], list[Result]] = defaultdict(list)
    consequences: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.consequence_of in headers:
            consequences[result.consequence_of].append(result)
        elif result.outcome is Outcome.FAIL and result.faults and result.device is None:
            scope = result.subject.rpartition("::")[0]
            place = scope if (result.extension, scope) in declared else result.subject
            title = f"{', '.join(result.faults)} in {place}"
            alike[result.extension, title, result.known].append(result)
    causes = [
        Cause(title, [*found, *(r for each in found for r in consequences.pop(each.id, ()))])
        for (_, title, _), found in alike.items()
        if len(found) >= _FEWEST
    ]
    for id, following in consequences.items():
        first = headers[id]
        title = f"{first.reason or first.outcome} in {first.subject}, and what follows from it"
        causes.append(Cause(title, [first, *following]))
    return sorted(causes, key=lambda cause: -len(cause.results))
