"""The probes and sample calls of one extension."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from syclspec.checks.calls import Call, is_operator, write_call
from syclspec.checks.check import Check, Role
from syclspec.checks.entities import entity_checks, macro_checks
from syclspec.checks.functions import function_checks
from syclspec.checks.probe import Depth, Probe
from syclspec.checks.samples import (
    MAX_SAMPLES,
    Binding,
    Sample,
    Sampler,
    is_type,
    likely_samples,
    wider_samples,
)
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, is_name, is_open
from syclspec.cpp import CLASSES, FUNCTIONS, is_conversion, strip_qualifiers
from syclspec.model import Declaration, Extension, Kind, Qualifier, TemplateParameter
from syclspec.render.core import standard_headers, standard_names
from syclspec.render.names import Names


class Prober:
    def __init__(
        self,
        extension: Extension,
        others: Iterable[Extension] = (),
        samples: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`others` may declare names that the extension uses; `samples` are the user's own."""
        others = [other for other in others if other.name != extension.name]
        self.extension = extension
        self._others = others
        self._own_samples = samples
        self._names = Names(extension, others)
        self._sampler = Sampler([extension, *others], samples or {})
        self._by_id = {each.id: each for each in extension.declarations}
        nested: dict[str, set[str]] = {}
        for each in extension.declarations:
            if each.parent and each.kind not in FUNCTIONS and each.kind is not Kind.FIELD:
                nested.setdefault(each.parent, set()).add(each.name)
        self._nested = {parent: frozenset(names) for parent, names in nested.items()}
        self._memo: dict[object, str] = {}
        self._constraints: dict[str, str] = {}
        for clause in extension.requirements:
            if clause.kind in {"constraints", "mandates"}:
                earlier = self._constraints.get(clause.declaration, "")
                self._constraints[clause.declaration] = f"{earlier} {clause.text}".strip()
        self._own_queries = {each.scope for each in self._by_id.values() if "get_info" in each.name}

    def with_declarations(self, declarations: tuple[Declaration, ...]) -> "Prober":
        extension = replace(self.extension, declarations=declarations)
        return Prober(extension, self._others, self._own_samples)

    @property
    def includes(self) -> tuple[str, ...]:
        """The standard headers that the probes need besides `PRELUDE`, such as "vector"."""
        text = " ".join(f"{each.signature} {each.type}" for each in self.extension.declarations)
        return tuple(standard_headers(standard_names(text)))

    def constraints(self, declaration: Declaration) -> str:
        """The text of its Constraints and Mandates clauses."""
        return self._constraints.get(declaration.id, "")

    def enclosing(self, declaration: Declaration) -> tuple[Declaration, ...]:
        """The spec's own classes and enum around a declaration, outermost first."""
        parent = self._by_id.get(declaration.parent or "")
        return (*self.enclosing(parent), parent) if parent and parent is not declaration else ()

    def samples(self, declaration: Declaration, outer: Sequence[Sample] = ()) -> list[Sample]:
        """The likely template arguments, best first; `outer` are some that suit its class."""
        outer = outer or self._outer_samples(declaration)
        candidates = self._candidates(declaration, wide=False)
        # A class's members are checked with each of its samples; for a function, few are enough.
        is_guess = any(len(each) > 1 and not each[0].typical for each in candidates)
        is_guess |= any(each[0].parameter.pack for each in candidates)  # an empty one shows little
        most = 1 + is_guess if declaration.kind in FUNCTIONS else MAX_SAMPLES
        own = list(likely_samples(candidates, most))
        combined = [
            *(outer[0].bindings + bindings for bindings in own),
            *(each.bindings + own[0] for each in outer[1:]),
        ]
        return list(map(Sample, islice(dict.fromkeys(combined), MAX_SAMPLES)))

    def wider_samples(self, declaration: Declaration, outer: Sequence[Sample] = ()) -> list[Sample]:
        """Further ones, to try when none of the likely ones works."""
        first = (outer or self._outer_samples(declaration))[0].bindings
        tried = set(self.samples(declaration, outer))
        candidates = self._candidates(declaration, wide=True)
        enclosing = self.enclosing(declaration)
        if not candidates and len(enclosing) == 1:  # a member that only some classes have
            first, candidates = (), self._candidates(enclosing[0], wide=True)
        likely = likely_samples(self._candidates(declaration, wide=False), MAX_SAMPLES)
        own = chain(likely if declaration.template_parameters else (), wider_samples(candidates))
        fresh = (sample for each in own if (sample := Sample(first + each)) not in tried)
        return list(dict.fromkeys(fresh))[:MAX_SAMPLES]

    def probe(
        self,
        declaration: Declaration,
        sample: Sample | None = None,
        *,
        unqualified: bool = False,
        depth: Depth = Depth.DEFINITION,
    ) -> Probe:
        """`unqualified` also finds a hidden friend."""
        setting = self.setting(declaration, sample)
        checks: list[Check] = []
        obstacle = ""
        try:
            for check in self._checks(setting, unqualified, depth):
                checks.append(check)  # those before an obstacle are kept
        except Unwritable as error:
            obstacle = str(error)
        return Probe(declaration, setting.sample, tuple(checks), depth, obstacle)

    def call(self, declaration: Declaration, sample: Sample | None = None) -> Call | None:
        """None for what is not a function, or is one whose call cannot be written."""
        if declaration.kind not in FUNCTIONS or declaration.kind is Kind.DESTRUCTOR:
            return None
        setting = self.setting(declaration, sample)
        try:
            return replace(write_call(setting), setup=self.setup(declaration, setting.sample))
        except Unwritable:
            return None

    def setup(self, declaration: Declaration, sample: Sample | None = None) -> tuple[str, ...]:
        """Statements after which each template parameter's name means the sample's argument."""
        setting = self.setting(declaration, sample)
        return tuple(check.code for check in (*self._context(setting), *setting.aliases()))

    def setting(self, declaration: Declaration, sample: Sample | None = None) -> Setting:
        """How the declaration, its class and its types are written with this sample."""
        sample = sample or self.samples(declaration)[0]
        return Setting(
            declaration, self.enclosing(declaration), self._nested, sample, self._names, self._memo
        )

    def _outer_samples(self, declaration: Declaration) -> list[Sample]:
        if enclosing := self.enclosing(declaration):
            return self.samples(enclosing[-1])
        parameters = _named(declaration.scope_template_parameters, "Outer")
        candidates = [self._sampler.candidates(each, "") or _none(each) for each in parameters]
        return list(map(Sample, dict.fromkeys(likely_samples(candidates, MAX_SAMPLES))))

    def _candidates(self, declaration: Declaration, *, wide: bool) -> list[list[Binding]]:
        choose = self._sampler.wider if wide else self._sampler.candidates
        parameters = _named(declaration.template_parameters or (), len(self.enclosing(declaration)))
        found = []
        for parameter in parameters:
            bindings = choose(_as_used(parameter, declaration), self.constraints(declaration))
            bindings = [replace(each, parameter=parameter) for each in bindings]
            # With no arguments, a call tends to reach some other overload.
            is_guide = declaration.kind is Kind.DEDUCTION_GUIDE
            if parameter.pack and (is_guide or not is_type(parameter)):
                bindings = [each for each in bindings if each.argument]
            found.append(bindings or _none(parameter))
        return found

    def _checks(self, setting: Setting, unqualified: bool, depth: Depth) -> Iterator[Check]:
        declaration = setting.declaration
        if declaration.kind is Kind.MACRO:
            yield from macro_checks(declaration)
            return
        yield from _lookup(setting, unqualified)
        yield from self._context(setting)
        yield from setting.aliases()
        if setting.owner:
            complete = (
                "" if declaration.kind in _ENUMERATORS else " static_assert(sizeof(Owner) > 0);"
            )
            yield Check("owner", f"using Owner = {setting.owner};{complete}", role=Role.OWNER)
            if _is_plain_member(declaration):
                code = f"using member = decltype(&Owner::{declaration.name});"
                yield Check("member", code, role=Role.LOOKUP)
        if declaration.kind in FUNCTIONS:
            yield from function_checks(setting, unqualified=unqualified, depth=depth)
        else:
            own_query = declaration.queried_class in self._own_queries
            yield from entity_checks(setting, has_own_query=own_query)

    def _context(self, setting: Setting) -> Iterator[Check]:
        declaration = setting.declaration
        texts = [
            *(each.type for each in declaration.parameters),
            *(declaration.type, declaration.value, *declaration.bases),
            *(t for each in (*setting.enclosing, declaration) for t in each.specialization or ()),
            *(t for each in setting.sample.bindings for t in (each.argument, each.parameter.type)),
        ]
        written = []
        for text in texts:
            if text and not is_open(text):
                try:
                    written.append(setting.written(text))
                except Unwritable:
                    continue  # reported by the check that needs it
        return setting.context(setting.has_unknown_names(written))


_CALLABLE = re.compile(r"cgf|fn|func\w*|kernel\w*|callable|callback|lambda", re.IGNORECASE)
_ENUMERATORS = frozenset({Kind.ENUMERATOR, Kind.ASPECT})


def _lookup(setting: Setting, unqualified: bool) -> Iterator[Check]:
    """Finds out whether the outermost name exists, before anything else can go wrong."""
    top = setting.outermost
    is_function = top.kind in FUNCTIONS and top.kind is not Kind.DEDUCTION_GUIDE
    if setting.in_core_type or not is_name(top.name) or (is_function and unqualified):
        return
    scope = f"::{setting.namespace}" if setting.namespace else ""
    yield Check("lookup", f"namespace lookup {{ using {scope}::{top.name}; }}", role=Role.LOOKUP)


def _is_plain_member(declaration: Declaration) -> bool:
    return (
        (declaration.kind in {Kind.METHOD, Kind.ALIAS, Kind.VARIABLE, Kind.FIELD, *CLASSES})
        and is_name(declaration.name)
        and not (is_operator(declaration.name) or is_conversion(declaration))
        and Qualifier.DELETED not in declaration.qualifiers
    )


def _named(parameters: Sequence[TemplateParameter], level: object) -> list[TemplateParameter]:
    return [
        each if each.name else replace(each, name=f"Unnamed{level}_{position}")
        for position, each in enumerate(parameters, 1)
    ]


def _as_used(parameter: TemplateParameter, declaration: Declaration) -> TemplateParameter:
    """In `add(T cgf)`, the function's parameter tells more about `T` than its own name does."""
    for each in declaration.parameters:
        if f"properties<{parameter.name}>" in each.type:
            return replace(parameter, name="PropertyValues")
        is_callable = _CALLABLE.fullmatch(each.name or "") and len(parameter.name or "") <= 2
        if is_callable and strip_qualifiers(each.type) == parameter.name:
            return replace(parameter, name="Function")
    return parameter


def _none(parameter: TemplateParameter) -> list[Binding]:
    return [Binding(parameter, "0")]
