"""The checks that a call links. Nothing here is ever run."""

from collections.abc import Iterator, Sequence

from syclspec.checks.check import Check, Expect, Role
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample
from syclspec.model import Declaration, Qualifier

# It follows `PRELUDE`.
LINK_PRELUDE = """\
namespace syclspec_probe {
// An argument. The compiler cannot tell that there is none, so it keeps the call.
static void *volatile nowhere;
template <typename T> decltype(auto) never_made() {
  using Argument = temporary<T>;
  return static_cast<Argument &&>(*(std::remove_reference_t<Argument> *)nowhere);
}
} // namespace syclspec_probe
"""


def is_sure(prober: Prober, declaration: Declaration, sample: Sample) -> bool:
    """Whether the spec must allow these template arguments. That they compile does not show it."""
    is_typical = all(each.typical or each.is_default for each in sample.bindings)
    # A body that the spec gives is written for the typical arguments.
    stated = (each for each in prober.limits.around(declaration) if not each.code)
    return is_typical and all(prober.limits.holds(each, sample.arguments) for each in stated)


def link_checks(
    prober: Prober, declaration: Declaration, samples: Sequence[Sample]
) -> Iterator[Check]:
    """One for each sample. `code` is a statement, and `setup` those that come before it."""
    if not {Qualifier.DELETED, Qualifier.PURE, Qualifier.CONSTEVAL}.isdisjoint(
        declaration.qualifiers
    ):
        return
    for sample in samples:
        if call := prober.call(declaration, sample):
            on, *arguments = (
                f"::syclspec_probe::never_made<{each}>()"
                for each in (call.object_type, *call.argument_types)
            )
            yield Check(
                "links",
                f"static_cast<void>({call.expression(arguments, on)});",
                f"with {sample}" if str(sample) else "",
                expect=Expect.LINKS,
                subject=declaration.id,
                setup=call.setup,
                role=Role.USE if is_sure(prober, declaration, sample) else Role.SAMPLE,
            )
