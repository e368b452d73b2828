"""The probes and sample calls of one extension."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from syclspec.checks.calls import WrittenCall, write_call
from syclspec.checks.check import Check, Role
from syclspec.checks.entities import entity_checks, macro_checks
from syclspec.checks.functions import function_checks, named_parameters
from syclspec.checks.implicit import spelt_out
from syclspec.checks.limits import Limit, Limits
from syclspec.checks.probe import Depth, Probe, Proviso
from syclspec.checks.sample_choice import SampleChoice
from syclspec.checks.sampler import Sampler
from syclspec.checks.samples import Sample
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, checked_body, is_name, is_open
from syclspec.core import standard_headers, standard_names
from syclspec.cpp import CLASSES, FUNCTIONS, Resolver
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.render.conditions import spell_condition

_ENUMERATORS = frozenset({Kind.ENUMERATOR, Kind.ASPECT})


class Prober:
    def __init__(
        self,
        extension: Extension,
        others: Iterable[Extension] = (),
        samples: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`others` may declare names that the extension uses; `samples` are the user's own."""
        others = [other for other in others if other.name != extension.name]
        self.extension = replace(extension, declarations=tuple(spelt_out(extension.declarations)))
        self.resolver = Resolver(self.extension, others)
        self.limits = Limits(self.extension, self.resolver)
        sampler = Sampler([extension, *others], samples or {})
        self._choice = SampleChoice(self.resolver, sampler, self.limits)
        pairs = zip(extension.declarations, self.extension.declarations, strict=True)
        self._spelt_out = {given: spelt for given, spelt in pairs if given is not spelt}
        nested: dict[str, set[str]] = {}
        for each in extension.declarations:
            if each.parent and each.kind not in FUNCTIONS and each.kind is not Kind.FIELD:
                nested.setdefault(each.parent, set()).add(each.name)
        classes = [each for each in extension.declarations if each.kind in CLASSES]
        primaries = {each.qualified_name: each.id for each in classes if not each.specialization}
        for each in classes:  # a spec leaves out of a specialisation what its primary has too
            if each.specialization and each.qualified_name in primaries:
                nested.setdefault(each.id, set()).update(
                    nested.get(primaries[each.qualified_name], ())
                )
        self._nested = {parent: frozenset(names) for parent, names in nested.items()}
        self._names = {d.qualified_name for each in (extension, *others) for d in each.declarations}
        specialised = (each for each in extension.declarations if each.specialization is not None)
        self._specialised = {each.qualified_name for each in specialised}
        self._memo: dict[object, str] = {}
        # Core SYCL's own `get_info` is the standard query; an extension's may be another.
        self._own_queries = {
            each.scope
            for each in extension.declarations
            if "get_info" in each.name and (each.extends_core or each.scope.count("::") > 1)
        }

    @cached_property
    def includes(self) -> tuple[str, ...]:
        """The standard headers that the probes need besides `PRELUDE`, such as "vector"."""
        text = " ".join(f"{each.signature} {each.type}" for each in self.extension.declarations)
        return tuple(standard_headers(standard_names(text)))

    def enclosing(self, declaration: Declaration) -> tuple[Declaration, ...]:
        """The spec's own classes and enum around a declaration, outermost first."""
        return tuple(self.resolver.enclosing(declaration))[:0:-1]

    def declares(self, qualified_name: str) -> bool:
        """Whether this or another given extension does."""
        return qualified_name in self._names

    def is_specialised(self, declaration: Declaration) -> bool:
        """Whether a sample may meet a specialisation, of which this declaration says nothing."""
        return declaration.qualified_name in self._specialised

    def samples(self, declaration: Declaration, outer: Sequence[Sample] = ()) -> list[Sample]:
        """The likely template arguments, best first; `outer` are some that suit its class."""
        return self._choice.likely(self._plain(declaration), outer)

    def wider_samples(self, declaration: Declaration, outer: Sequence[Sample] = ()) -> list[Sample]:
        """Further ones, to try when none of the likely ones works."""
        return self._choice.wider(self._plain(declaration), outer)

    def candidates(self, declaration: Declaration, name: str) -> list[str]:
        """Likely arguments for one of its or its classes' parameters, whatever the limits say."""
        return self._choice.unlimited(self._plain(declaration), name)

    def probe(
        self,
        declaration: Declaration,
        sample: Sample | None = None,
        *,
        unqualified: bool = False,
        depth: Depth = Depth.DEFINITION,
    ) -> Probe:
        """`unqualified` also finds a hidden friend, or a constructor that does for a conversion."""
        setting = self.setting(declaration, sample)
        checks: list[Check] = []
        obstacle = ""
        try:
            for check in self._checks(setting, unqualified, depth):
                checks.append(check)  # those before an obstacle are kept
        except Unwritable as error:
            obstacle = str(error)
        if not any(each.role is Role.USE for each in checks) and not unqualified:
            checks += list(_lookup_of_function(setting, checks))
        provisos = tuple(
            self._proviso(limit, setting)
            for limit in self.limits.own(declaration)
            if not self.limits.holds(limit, setting.sample.arguments)
        )
        plain, sample = setting.declaration, setting.sample
        # An implementation's class often takes modes that the spec does not give it.
        modes = (each.name for each in sample.bindings if each.is_chosen_value)
        if doubted := [n for n in modes if self.limits.class_may_exclude(plain, n, sample)]:
            provisos += (Proviso(tuple(doubted)),)
        return Probe(plain, sample, tuple(checks), depth, obstacle, provisos, unqualified)

    def call(self, declaration: Declaration, sample: Sample | None = None) -> WrittenCall | None:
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
        return tuple(check.code for check in (*_context(setting), *setting.aliases()))

    def setting(self, declaration: Declaration, sample: Sample | None = None) -> Setting:
        """How the declaration, its class and its types are written with this sample."""
        sample = sample or self.samples(declaration)[0]
        plain, enclosing = self._plain(declaration), self.enclosing(declaration)
        return Setting(plain, enclosing, self._nested, sample, self.resolver, self._memo)

    def _plain(self, declaration: Declaration) -> Declaration:
        return self._spelt_out.get(declaration, declaration) if self._spelt_out else declaration

    def _checks(self, setting: Setting, unqualified: bool, depth: Depth) -> Iterator[Check]:
        declaration = setting.declaration
        if declaration.kind is Kind.MACRO:
            yield from macro_checks(declaration)
            return
        # A using-declaration of a function costs as much as all its overloads, so a call finds it.
        if setting.outermost.kind not in FUNCTIONS - {Kind.DEDUCTION_GUIDE}:
            yield from _lookup(setting)
        yield from _context(setting)
        yield from setting.aliases()
        if setting.owner:
            complete = " static_assert(sizeof(Owner) > 0);" * (declaration.kind not in _ENUMERATORS)
            yield Check("owner", f"using Owner = {setting.owner};{complete}", role=Role.OWNER)
        if declaration.kind in FUNCTIONS:
            yield from function_checks(setting, unqualified=unqualified, depth=depth)
        else:
            own_query = declaration.queried_class in self._own_queries
            yield from entity_checks(setting, has_own_query=own_query)

    def _proviso(self, limit: Limit, setting: Setting) -> Proviso:
        try:
            if limit.condition:
                spelt = spell_condition(limit.condition, setting.written)
                if spelt.expression:
                    support = " ".join(" ".join(spelt.support).split())
                    code = f"{support} static_assert({spelt.expression});"
                    return Proviso(limit.parameters, code, not spelt.omitted)
            elif limit.code and setting.declaration.kind in FUNCTIONS:
                body = f"auto body({named_parameters(setting)}) {{ {checked_body(limit.code)} }}"
                directives = " ".join(each.code for each in setting.context(True))
                return Proviso(limit.parameters, f"{directives} {body}", True, True)
        except Unwritable:
            pass
        return Proviso(limit.parameters)


def _context(setting: Setting) -> Iterator[Check]:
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


def _lookup(setting: Setting) -> Iterator[Check]:
    """Finds out whether the outermost name exists, before anything else can go wrong."""
    top = setting.outermost
    if not setting.in_core_type and is_name(top.name):
        scope = f"::{setting.namespace}" if setting.namespace else ""
        code = f"namespace lookup {{ using {scope}::{top.name}; }}"
        yield Check("lookup", code, role=Role.LOOKUP)


def _lookup_of_function(setting: Setting, checks: Sequence[Check]) -> Iterator[Check]:
    """Where no call can be written, it can still be missing."""
    declaration = setting.declaration
    if Qualifier.DELETED in declaration.qualifiers or not is_name(declaration.name):
        return
    if declaration.kind is Kind.METHOD and any(each.role is Role.OWNER for each in checks):
        code = f"using member = decltype(&Owner::{declaration.name});"
        yield Check("member", code, role=Role.LOOKUP)
    elif declaration.kind is Kind.FUNCTION and not declaration.parent:
        with suppress(Unwritable):
            yield from _lookup(setting)
