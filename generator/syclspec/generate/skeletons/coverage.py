"""The requirements that need no test, since checks follow from them."""

from syclspec.checks.derived.derivation import derive
from syclspec.checks.runtime import Deriver


def derived_requirements(deriver: Deriver) -> set[str]:
    """Their ids. This takes no implementation, so a check may yet prove not to apply to one."""
    obligations = derive(deriver.prober, deriver.samples)
    compiled = (each for each in obligations if any(not case.is_control for case in each.cases))
    run = (each for each in deriver.derivations() if each.checks)
    return {
        *(fact.requirement for each in compiled for fact in each.facts),
        *(requirement for each in run for requirement in each.requirements),
    }
