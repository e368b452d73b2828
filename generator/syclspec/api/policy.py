"""Which results of a run count, and what makes the run acceptable."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from syclspec.errors import SyclspecError
from syclspec.model import Outcome, Result, Run


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Which results count, and what makes a run acceptable."""

    # Keep the results whose id holds this text, or one of these, in any letter case.
    select: str | tuple[str, ...] | None = None
    sections: tuple[str, ...] = ()  # keep those of these sections: "4.6", or words of a heading
    fail_on: tuple[Outcome, ...] = ()
    require: tuple[str, ...] = ()  # extensions that must be implemented and checked
    update_baseline: bool = False
    reason: str = ""  # for new baseline entries

    @property
    def texts(self) -> tuple[str, ...]:
        given = (self.select,) if isinstance(self.select, str) else self.select or ()
        return tuple(text.lower() for text in given if text)

    @property
    def is_partial(self) -> bool:
        return bool(self.texts or self.sections)

    def has_section(self, section: str) -> bool:
        """Whether the results under this heading are wanted."""
        number = section.partition(" ")[0].rstrip(".").lower()
        return not self.sections or any(
            f"{number}.".startswith(f"{wanted.rstrip('.')}.")
            or (any(map(str.isalpha, wanted[1:])) and wanted in section.lower())
            for wanted in map(str.lower, self.sections)
        )


def selected(run: Run, policy: Policy) -> Run:
    if not policy.is_partial:
        return run
    texts = policy.texts or ("",)
    results = tuple(
        result
        for result in run.results
        if policy.has_section(result.section)
        and any(
            text in name.lower() for name in (result.id, *result.requirements) for text in texts
        )
    )
    if not (results or run.timings or run.interrupted or run.incomplete or run.unreadable):
        wanted = [f"an id that holds {' or '.join(map(repr, texts))}"] if policy.texts else []
        wanted += [f"the section {' or '.join(policy.sections)}"] if policy.sections else []
        raise SyclspecError(
            f"No result has {' and '.join(wanted)}, so nothing was checked.",
            "See the ids and sections with --format json.",
        )
    return replace(run, results=results)


def refusals(run: Run, policy: Policy) -> Iterator[str]:
    for outcome in map(Outcome, policy.fail_on):
        if count := sum(result.outcome is outcome for result in run.results):
            yield f"--fail-on {outcome}: {count} of the results are {outcome}."
    for name in policy.require:
        results = [result for result in run.results if result.extension == name.lower()]
        if not results:
            yield f"--require {name}: this run has no result for an extension of that name."
        elif any(map(_is_absent, results)):
            yield f"--require {name}: the implementation does not have it."
        elif not any(result.outcome is Outcome.PASS for result in results):
            yield f"--require {name}: none of its checks passed."


def _is_absent(result: Result) -> bool:
    return result.outcome is Outcome.NOT_IMPLEMENTED or bool(result.reference)
