"""Calls that may fail softly, and whether another of the spec's overloads would take them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from syclspec.checks.calls import WrittenCall, late, made
from syclspec.checks.check import Check, Expect
from syclspec.checks.derived.sample_types import OURS, is_number, is_vector, type_node
from syclspec.checks.derived.uses import directives
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Binding, Sample, is_template, is_type
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, is_open
from syclspec.core import CORE_CLASSES
from syclspec.cpp import identifiers, split_template, substitute
from syclspec.model import Declaration
from syclspec.model.facts import Condition, FactKind, all_of
from syclspec.render.conditions import spell_condition


def not_viable(check: Check, call: WrittenCall, setting: Setting) -> Check:
    """The check, with this call as what must fail softly. Some part of it must depend on `Z`."""
    check = replace(check, expect=Expect.NOT_VIABLE)
    keyword = "template " if split_template(call.callee)[1] is not None else ""
    if call.constructs or call.syntax == "operator":
        pass
    elif call.syntax == "member":
        is_conversion = call.callee.startswith("operator ")
        call = call if is_conversion else replace(call, callee=keyword + call.callee)
    elif setting.owner and call.callee.startswith(f"{setting.owner}::"):
        member = call.callee.removeprefix(f"{setting.owner}::")
        call = replace(call, callee=f"{late(setting.owner)}::{keyword}{member}")
    elif not call.argument_types:
        nothing = call.expression([f"{made('None')}..."])
        attempt = f"template <typename, typename... None> auto attempt() -> decltype({nothing});"
        return replace(check, code="attempt<Z>()", setup=(*check.setup, attempt))
    return replace(check, code=call.unevaluated(delayed=True))


class RivalOverloads:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self._named: dict[tuple[object, ...], list[Declaration]] = {}
        for each in prober.extension.declarations:
            self._named.setdefault(_key(each), []).append(each)
        self._constraints: dict[str, list[Condition]] = {}
        for fact in prober.extension.facts:
            if fact.kind is FactKind.CONSTRAINT and fact.condition:
                self._constraints.setdefault(fact.declaration, []).append(fact.condition)
        self._declared: dict[tuple[str, int], str | None] = {}

    def none_takes(
        self,
        setting: Setting,
        call: WrittenCall,
        among: Callable[[Declaration], bool] = bool,
    ) -> Iterator[Check]:
        """Checks that hold if the spec gives this call to none of the function's other overloads.

        Each overload is declared as the spec declares it, and never more strictly.
        """
        own = setting.declaration
        outer = setting.sample.bindings[: len(setting.sample.bindings) - len(setting.own_bindings)]
        explicit = "" if call.constructs else call.callee.partition(own.name)[2]
        plain = replace(call, object_type=None, syntax="function", constructs=False)
        plain = replace(plain, callee=f"other{explicit * explicit.startswith('<')}")
        for other in self._named.get(_key(own), ()):
            if other.id == own.id or not among(other) or not _fits(other, call):
                continue
            if _cannot_deduce(other, call, setting.sample):
                continue
            if (other.id, len(outer)) not in self._declared:
                self._declared[other.id, len(outer)] = self._declaration(other, outer)
            declared = self._declared[other.id, len(outer)]
            if declared is None:
                yield Check("other", "static_assert(false);", subject=own.id)
                continue
            code = plain.unevaluated(["Z*", *call.argument_types], delayed=True)
            setup = (*call.setup, directives(setting), declared)
            yield Check("other", code, expect=Expect.NOT_VIABLE, subject=own.id, setup=setup)

    def _declaration(self, other: Declaration, outer: Sequence[Binding]) -> str | None:
        """The overload as a free function named `other`, whose first parameter is a `void*`."""
        own = other.template_parameters or ()
        packs = {each.name or "" for each in own if each.pack}
        expanded = {n for each in other.parameters if each.pack for n in identifiers(each.type)}
        if not packs <= expanded or any(is_template(each) for each in own):
            return None
        bindings = tuple(Binding(each, "int") for each in own)
        setting = self._prober.setting(other, Sample((*outer, *bindings)))
        try:
            head = [
                f"{'typename' if is_type(each) else setting.written(each.type)}"
                f"{'...' * each.pack} {each.name or ''}{_default(each.default, setting)}"
                for each in own
                if each.name or each.default is None
            ]
            parameters = [
                f"{setting.written(each.type)}{'...' * each.pack}"
                + (f" = {made(setting.written(each.type))}" if each.default else "")
                for each in other.parameters
                if each.type != "void"
            ]
            stated = self._constraints.get(other.id)
            spelt = stated and spell_condition(all_of(stated), setting.written, packs=packs)
        except Unwritable:
            return None
        support = " ".join(spelt.support) if spelt else ""
        condition = (spelt.expression if spelt else None) or "true"
        head.append("typename Delay = void")
        result = f"std::enable_if_t<std::is_void_v<Delay> && ({condition})>"
        listed = ", ".join(["void*", *parameters])
        return f"{support} template <{', '.join(head)}> {result} other({listed});"


def _key(declaration: Declaration) -> tuple[object, ...]:
    return declaration.qualified_name, declaration.parent, declaration.kind


def _fits(other: Declaration, call: WrittenCall) -> bool:
    parameters = [each for each in other.parameters if each.type != "void"]
    is_open_ended = [each.pack or each.type == "..." for each in parameters]
    least = sum(each.default is None for each in parameters) - sum(is_open_ended)
    count = len(call.argument_types)
    return least <= count and (count <= len(parameters) or any(is_open_ended))


def _cannot_deduce(other: Declaration, call: WrittenCall, sample: Sample) -> bool:
    """`span<T>` takes no `int` and no `vec`, whatever else the spec says of that overload."""
    own = {each.name for each in other.template_parameters or ()}
    for parameter, given in zip(other.parameters, call.argument_types, strict=False):
        wanted, node = type_node(parameter.type), type_node(substitute(given, sample.arguments))
        if not (wanted and node):
            continue
        wanted, node = wanted.referred, node.referred
        name = wanted.name.rpartition("::")[2]
        is_deduced = name in CORE_CLASSES and any(e.name in own for e in wanted.arguments or ())
        is_plain = is_number(node) or is_vector(node) or node.name.startswith(OURS)
        if is_deduced and is_plain and node.name.rpartition("::")[2] not in {name, "swizzle_of"}:
            return True
    return False


def _default(default: str | None, setting: Setting) -> str:
    if default is None:
        return ""
    if is_open(default):
        raise Unwritable("the spec leaves a default open")
    return f" = {setting.written(default)}"
