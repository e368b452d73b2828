"""Whether calls link, and whether two source files that include an extension link together."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from syclspec.checks import Check, Role
from syclspec.checks.runtime import Deriver
from syclspec.conformance.building.sources import Headers
from syclspec.conformance.derived.linker import Linked, link_twice
from syclspec.conformance.judgement import Judgement, blank_result, fill
from syclspec.cpp import name_paths, tokenize
from syclspec.implementations.implementation import Implementation
from syclspec.model import Declaration, Excerpt, Extension, Outcome, Result

_TOGETHER = "links-twice"
_SHOWN = 3


def link_results(
    implementation: Implementation,
    derivers: Sequence[Deriver],
    headers: Mapping[str, Headers],
    is_wanted: Callable[[Result], bool],
) -> Iterator[Result]:
    groups: dict[Headers, list[Deriver]] = defaultdict(list)
    for deriver in derivers:
        groups[headers[deriver.prober.extension.name]].append(deriver)
    kernels_are_host_code = implementation.compiles_kernels and not implementation.kernel_flags
    standard = int(implementation.standard[-2:])
    for further, group in groups.items():
        extensions = [each.prober.extension for each in group]
        declarations = {each.id: each for e in extensions for each in e.declarations}
        checks = [
            (deriver, check)
            for deriver in group
            for check in deriver.links(of_kernel_api=kernels_are_host_code)
            if is_wanted(_blank(declarations[check.subject]))
            if declarations[check.subject].standard <= standard
        ]
        wanted = [each for each in extensions if is_wanted(_blank_of_extension(each))]
        if not (checks or wanted):
            continue
        included = (name for each in group for name in each.prober.includes)
        units = [(*check.setup, check.code) for _, check in checks]
        linked = link_twice(implementation, [*dict.fromkeys(included), *further], units)
        yield from _together(wanted, linked)
        by_subject: dict[str, list[Judgement]] = defaultdict(list)
        for place, (deriver, check) in enumerate(checks):
            is_host = deriver.place(declarations[check.subject]) == "host" or kernels_are_host_code
            by_subject[check.subject].append(_judged(check, str(place), linked, is_host))
        for subject, judgements in by_subject.items():
            blank = _blank(declarations[subject])
            order = (Outcome.FAIL, Outcome.PASS, Outcome.INCONCLUSIVE)
            yield from fill([blank], min(judgements, key=lambda j: order.index(j.outcome)), 0)


def _blank(declaration: Declaration) -> Result:
    return blank_result(declaration.id.partition("/")[0], declaration, (), "links")


def _blank_of_extension(extension: Extension) -> Result:
    macro = extension.feature_macro
    return Result(
        id=f"{extension.name}/{_TOGETHER}",
        extension=extension.name,
        subject=macro.name if macro else extension.name.upper(),
        outcome=Outcome.UNTESTED,
        spec=Excerpt(file=extension.file, line=macro.line if macro else 1, text=extension.name),
    )


def _judged(check: Check, unit: str, linked: Linked, is_host: bool) -> Judgement:
    call = f"A call {check.complaint}".strip()
    if log := linked.trouble or linked.refused.get(unit):
        return Judgement(
            Outcome.INCONCLUSIVE, "does-not-compile", f"{call} cannot be built:\n{log}"
        )
    if symbols := linked.undefined.get(unit):
        missing = f"nothing defines {_listed(symbols)}."
        # A SYCL compiler defines some things for a user's types, and these calls do not use one.
        name = check.subject.partition("(")[0].rpartition("::")[2]
        is_generated = all("syclspec_probe::" in each and name not in each for each in symbols)
        if check.role is Role.SAMPLE or is_generated:
            message = f"{call} does not link, but its arguments may be the cause: {missing}"
            return Judgement(Outcome.INCONCLUSIVE, "sample-refused", message)
        # The spec gives it no place. If it lacks a device compiler's function, it is for kernels.
        if not is_host and all(each.startswith("__") for each in symbols):
            message = f"{call} from the host does not link, but may not be allowed: {missing}"
            return Judgement(Outcome.INCONCLUSIVE, "may-be-for-kernels", message)
        return Judgement(Outcome.FAIL, "does-not-link", f"{call} compiles, but {missing}")
    return Judgement(Outcome.PASS, "held", "A call from host code links.")


def _together(extensions: Sequence[Extension], linked: Linked) -> Iterator[Result]:
    """A symbol that is defined twice is the fault of the extension that declares it."""
    owners = {each.name: _declaring(each, linked.duplicates) for each in extensions}
    cause = next((name for name, owner in owners.items() if owner), "")
    for extension in extensions:
        cause = cause or extension.name
        owner = owners[extension.name]
        blank = _blank_of_extension(extension)
        if owner:
            blank = replace(_blank(owner), id=blank.id)
        judgement = Judgement(Outcome.PASS, "held", "Two source files that include it link.")
        if linked.duplicates:
            message = (
                "Two source files that include it do not link, since each defines "
                f"{_listed(linked.duplicates)}."
            )
            judgement = Judgement(Outcome.FAIL, "defined-twice", message)
            if not owner and extension.name != cause:
                first = f"{cause}/{_TOGETHER}"
                judgement = Judgement(Outcome.INCONCLUSIVE, "consequence", message, "", first)
        elif linked.trouble:
            message = f"A source file that includes it cannot be built:\n{linked.trouble[:2000]}"
            judgement = Judgement(Outcome.INCONCLUSIVE, "does-not-compile", message)
        yield from fill([blank], judgement, 0)


def _declaring(extension: Extension, symbols: Sequence[str]) -> Declaration | None:
    """A symbol's name may also hold inline namespaces, such as `_V1`."""
    for symbol in symbols:
        for _, path in list(name_paths(tokenize(symbol)))[:1]:
            for each in extension.declarations:
                parts = iter(path)
                if each.name == path[-1] and all(p in parts for p in each.scope.split("::")):
                    return each
    return None


def _listed(symbols: Sequence[str]) -> str:
    more = f" and {len(symbols) - _SHOWN} more" if symbols[_SHOWN:] else ""
    return ", ".join(f"`{each}`" for each in symbols[:_SHOWN]) + more
