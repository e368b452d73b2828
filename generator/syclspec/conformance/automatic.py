"""The checks that follow from any spec, with no test written."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from syclspec.checks import Prober, Role
from syclspec.conformance.building.sources import Code, Prelude
from syclspec.conformance.device import Device, Executor, aspect_query
from syclspec.conformance.judgement import Judgement, blank_result, fill, judge
from syclspec.conformance.verdicts import DoesNotBuild, SyclError, Verdict
from syclspec.model import Declaration, DeviceInfo, Kind, Outcome, Qualifier, Requirement, Result

# Whose descriptors these are, by the last part of their namespace, and how they are queried.
_QUERIES = {
    "device": "q.get_device().get_info<Itself>()",
    "platform": "q.get_device().get_platform().get_info<Itself>()",
    "context": "q.get_context().get_info<Itself>()",
    "queue": "q.get_info<Itself>()",
    "event": "q.submit([](::sycl::handler& h) { h.host_task([] {}); }).get_info<Itself>()",
}
_ASPECT = re.compile(r"\baspect::(\w+)")
_ERRC = re.compile(r"\berrc::(\w+)")
_LACK = re.compile(r"\b(not|no|lacks?|without|unless|false|absent)\b|n't\b", re.IGNORECASE)
_DEVICE_ONLY = re.compile(r"\b(device (code|functions?)|kernels?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Check:
    blank: Result
    codes: tuple[Code, ...]
    on_host: Callable[[Executor], Judgement] | None = None
    on_device: Callable[[Device], Judgement] | None = None

    def results(self, executor: Executor, devices: Sequence[DeviceInfo]) -> Iterator[Result]:
        if self.on_host:
            yield from fill([self.blank], self.on_host(executor), 0)
        for info in devices if self.on_device else ():
            assert self.on_device
            try:
                judgement = self.on_device(Device(executor, info, self.blank.extension))
            except (Verdict, SyclError) as error:
                judgement = judge(error)
            values = judgement.outcome in (Outcome.PASS, Outcome.FAIL)
            yield from fill([replace(self.blank, device=info.filter)], judgement, values)


def automatic_checks(prober: Prober, validated: Mapping[str, Result]) -> Iterator[Check]:
    """For the declarations that the headers have, going by their results in `validated`."""
    extension = prober.extension
    clauses: dict[str, list[Requirement]] = {}
    for clause in extension.requirements:
        clauses.setdefault(clause.declaration, []).append(clause)
    for declaration in extension.declarations:
        found = validated.get(declaration.id)
        if not (found and found.outcome is Outcome.PASS):
            continue
        prelude = Prelude(extension=extension.name)
        own = clauses.get(declaration.id, [])
        if declaration.kind is Kind.ASPECT:
            yield _aspect(extension.name, declaration)
        elif declaration.kind is Kind.INFO_DESCRIPTOR:
            yield _descriptor(prober, declaration, own, prelude)
        elif check := _linking(prober, declaration, own, prelude):
            yield check


def _linking(
    prober: Prober, declaration: Declaration, clauses: list[Requirement], prelude: Prelude
) -> Check | None:
    is_template = any(
        each.template_parameters or each.scope_template_parameters
        for each in (*prober.enclosing(declaration), declaration)
    )
    if is_template or not {Qualifier.DELETED, Qualifier.PURE}.isdisjoint(declaration.qualifiers):
        return None
    if not (call := prober.call(declaration)):
        return None
    arguments = [f"::syclspec::never_made<{each}>()" for each in call.argument_types]
    use = call.expression(arguments, on=f"::syclspec::never_made<{call.object_type}>()")
    body = "\n".join([*call.setup, f"static_cast<void>({use});"])
    code = Code(prelude=prelude, signature="", body=body, origin=_origin(declaration))

    def link(executor: Executor) -> Judgement:
        try:
            executor.builder.library(code)
        except DoesNotBuild as error:
            if not error.linking:
                return judge(error)
            if any(_DEVICE_ONLY.search(clause.text) for clause in clauses):
                doubt = f"A call from the host does not link, but may not be allowed: {error.log}"
                return Judgement(Outcome.INCONCLUSIVE, "does-not-link", doubt)
            return _unlinked(error)
        return Judgement(Outcome.PASS, "held", "A call from host code links.")

    return Check(blank_result(prelude.extension, declaration, (), "links"), (code,), on_host=link)


def _aspect(extension: str, declaration: Declaration) -> Check:
    def query(device: Device) -> Judgement:
        verb = "has" if device.has(declaration.name) else "lacks"
        return Judgement(Outcome.PASS, "held", f"The device answers that it {verb} the aspect.")

    blank = blank_result(extension, declaration, (), "query")
    return Check(
        blank, tuple(filter(None, [aspect_query(extension, declaration.name)])), on_device=query
    )


def _descriptor(
    prober: Prober, declaration: Declaration, clauses: list[Requirement], prelude: Prelude
) -> Check:
    extension = prelude.extension
    query = _QUERIES.get((declaration.queried_class or "").removeprefix("sycl::"))
    checks = prober.probe(declaration).checks
    if not (query and any(check.name == "queried" for check in checks)):
        reason = f"A test must make the {declaration.queried_class or 'object'} that is queried."
        blank = blank_result(extension, declaration, (), "query")
        return Check(blank, (), on_host=lambda _: Judgement(Outcome.UNTESTED, "no-test", reason))
    lines = [c.code for c in checks if c.role in (Role.CONTEXT, Role.SAMPLE) or c.name == "use"]
    body = "\n".join([*lines, f"static_cast<void>({query});"])
    code = Code(prelude=prelude, signature="", body=body, origin=_origin(declaration))
    text = " ".join(clause.text for clause in clauses)
    aspects = dict.fromkeys(_ASPECT.findall(text))
    demands = _exceptions_by_aspect(clauses)

    def ask(device: Device) -> Judgement:
        absent = [aspect for aspect in aspects if not device.has(aspect)]
        demanded = {errc for aspect in absent for errc in demands.get(aspect, ((), None))[0]}
        lacking = f"The device lacks {' and '.join(absent)}"
        if absent and not demanded:
            return Judgement(Outcome.UNSUPPORTED, "needs-aspect", f"{lacking}.")
        try:
            device._call(code)
        except DoesNotBuild as error:
            return _unlinked(error) if error.linking else judge(error)
        except SyclError as error:
            return _judge_exception(error, demanded, text, lacking)
        if demanded:
            expected = " or ".join(sorted(demanded))
            return Judgement(
                Outcome.FAIL, "does-not-throw", f"{lacking}, yet it does not throw {expected}."
            )
        return Judgement(Outcome.PASS, "held", "The query gives a value.")

    # Only a clause that is about nothing else counts as tested.
    covered = dict.fromkeys(c for _, c in demands.values() if c.kind == "throws")
    codes = code, *filter(None, (aspect_query(extension, aspect) for aspect in aspects))
    return Check(blank_result(extension, declaration, covered, "query"), codes, on_device=ask)


def _exceptions_by_aspect(clauses: list[Requirement]) -> dict[str, tuple[list[str], Requirement]]:
    """From sentences such as "Throws errc::invalid if the device does not have aspect::x"."""
    demands = {}
    for clause in clauses:
        for sentence in re.split(r"(?<=\.)\s", clause.text):
            codes, aspects = _ERRC.findall(sentence), set(_ASPECT.findall(sentence))
            # With several aspects, it takes a reader to tell "and" from "or".
            if codes and len(aspects) == 1 and _LACK.search(sentence):
                demands[aspects.pop()] = codes, clause
    return demands


def _judge_exception(error: SyclError, demanded: set[str], text: str, lacking: str) -> Judgement:
    if error.code in demanded:
        return Judgement(
            Outcome.PASS, "held", f"{lacking}, and the query throws errc::{error.code}."
        )
    if demanded:
        expected = " or ".join(sorted(demanded))
        return Judgement(
            Outcome.FAIL, "wrong-errc", f"{lacking}, so the query must throw {expected}. {error}"
        )
    for sentence in re.split(r"(?<=\.)\s", text):
        if error.code in _ERRC.findall(sentence) and not _ASPECT.search(sentence):
            return Judgement(
                Outcome.UNSUPPORTED, "needs-aspect", f"{error} The spec allows it: {sentence}"
            )
    if error.code in ("feature_not_supported", "invalid") and not _ASPECT.search(text):
        doubt = "The descriptor's own clauses do not say whether it may."
        return Judgement(Outcome.INCONCLUSIVE, "throws", f"{error} {doubt}")
    return judge(error)


def _unlinked(error: DoesNotBuild) -> Judgement:
    return Judgement(
        Outcome.FAIL, "does-not-link", f"A call compiles, but does not link: {error.log}"
    )


def _origin(declaration: Declaration) -> str:
    return f"{declaration.file}:{declaration.line}"
