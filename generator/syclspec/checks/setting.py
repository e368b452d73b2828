"""How one declaration's names and types are written outside its scope."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from syclspec.checks.check import Check, Role
from syclspec.checks.samples import Binding, Sample, is_template, is_type
from syclspec.checks.text import Unwritable, checked, is_name
from syclspec.cpp import Resolver, identifiers, spell, tokenize
from syclspec.model import Declaration, Kind, TemplateParameter


@dataclass(frozen=True)
class Setting:
    declaration: Declaration
    enclosing: tuple[Declaration, ...]  # the spec's own classes and enum around it, outermost first
    nested: Mapping[str, frozenset[str]]  # by a class's id: the types and constants in it
    sample: Sample
    names: Resolver
    memo: dict[object, str]  # shared by the settings of one extension

    @cached_property
    def outermost(self) -> Declaration:
        return (*self.enclosing, self.declaration)[0]

    @cached_property
    def in_core_type(self) -> bool:
        """Whether the outermost declaration is added to a class or enum of somebody else's."""
        top = self.outermost
        members = {Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.FIELD, Kind.ENUMERATOR}
        return top.extends_core or top.kind in members or top.kind is Kind.ASPECT

    @cached_property
    def namespace(self) -> str:
        scope = self.outermost.scope
        return _checked_scope(scope.rpartition("::")[0] if self.in_core_type else scope)

    @cached_property
    def owner(self) -> str | None:
        """The class or enum that holds the declaration, with the sample's arguments."""
        if self.enclosing or self.in_core_type:
            return self._path(len(self.enclosing))
        return None

    @cached_property
    def own_bindings(self) -> tuple[Binding, ...]:
        count = len(self.declaration.template_parameters or ())
        return self.sample.bindings[len(self.sample.bindings) - count :]

    @cached_property
    def itself(self) -> str:
        """A type, variable or enumerator, with the sample's arguments."""
        return self._path(len(self.enclosing) + 1)

    def written(self, text: str) -> str:
        """A type or value from the spec, as it must be written in the probe."""
        return self._written(text, len(self.enclosing) + (self.declaration.kind in _SCOPES))

    def arguments(self, bindings: Sequence[Binding]) -> str:
        """`<T, Dimensions>`."""
        bindings = list(bindings)
        while bindings and bindings[-1].is_unnamed and bindings[-1].parameter.default:
            bindings.pop()  # `typename = void` only serves to constrain a template
        written = (self._textual.get(binding.name, binding.name) for binding in bindings)
        return f"<{', '.join(filter(None, written))}>"

    def context(self, needed: bool) -> Iterator[Check]:
        """Directives for the names that no given spec and no part of SYCL is known to declare."""
        parts = self.namespace.split("::") if needed and self.namespace else []
        for length in range(1, len(parts) + 1):
            yield Check(
                "context", f"using namespace ::{'::'.join(parts[:length])};", role=Role.CONTEXT
            )

    def has_unknown_names(self, texts: Sequence[str]) -> bool:
        known = {"sycl", "std", "syclspec_probe", *(each.name for each in self.sample.bindings)}
        return any(name not in known for text in texts for name in _identifiers(text))

    def aliases(self) -> Iterator[Check]:
        """Gives each template parameter's name the meaning of its argument."""
        for binding in self.sample.bindings:
            if binding.name in self._textual:
                continue
            name, argument = _checked_name(binding.name), self._argument(binding)
            if is_type(binding.parameter):
                code = f"using {name} [[maybe_unused]] = {argument};"
            else:
                type_ = self._written(binding.parameter.type, 0)
                code = f"[[maybe_unused]] constexpr {type_} {name} = {argument};"
            yield Check("sample", code, role=Role.SAMPLE)

    def _argument(self, binding: Binding) -> str:
        own = binding in self.own_bindings
        return self._written(binding.argument, len(self.enclosing) if own else 0)

    @cached_property
    def _textual(self) -> dict[str, str]:
        """What cannot have an alias: an empty pack, and a template."""
        return {
            each.name: self.names.qualify(checked(each.argument), self.declaration)
            for each in self.sample.bindings
            if not each.argument or is_template(each.parameter)
        }

    def is_empty_pack(self, text: str) -> bool:
        return any(self._textual.get(name) == "" for name in _identifiers(text))

    def _path(self, depth: int) -> str:
        """The qualified name of the first `depth` of the enclosing types and the declaration."""
        top = self.outermost
        path = f"::{_checked_scope(top.scope)}" if top.scope else ""
        bindings = list(self.sample.bindings)

        def taken(parameters: Sequence[TemplateParameter]) -> list[Binding]:
            return [bindings.pop(0) for _ in parameters]

        if top.scope_template_parameters:
            path += self.arguments(taken(top.scope_template_parameters))
        for level, each in enumerate((*self.enclosing, self.declaration)[:depth]):
            path += f"::{_checked_name(each.name)}"
            own = taken(each.template_parameters or ())
            if each.specialization is not None:
                listed = ", ".join(_without_hooks(each.specialization))
                path += f"<{self._written(listed, level, each.name)}>"
            elif each.template_parameters is not None:
                path += self.arguments(own)
        return path

    def _written(self, text: str, depth: int, hidden: str = "") -> str:
        key = (self._shape, text, depth, hidden)
        if key not in self.memo:
            self.memo[key] = self._rewritten(text, depth, hidden)
        return self.memo[key]

    @cached_property
    def _shape(self) -> object:
        """All that the writing of a type depends on. Overloads and samples share most of it."""
        scopes = tuple(each.id for each in self.enclosing)
        own = self.declaration.id if self.declaration.kind in _SCOPES else self.declaration.scope
        return scopes, own, *(each.name for each in self.sample.bindings), *self._textual.items()

    def _rewritten(self, text: str, depth: int, hidden: str) -> str:
        counted = _PACK_SIZE.sub(
            lambda pack: str(int(self._textual.get(pack[1]) != "")), checked(text)
        )
        tokens = [token for token in tokenize(counted) if token != "..."]
        if any(self._textual.get(token) == "" for token in tokens):
            tokens = _without(tokens, {name for name, text in self._textual.items() if not text})
        parameters = {binding.name for binding in self.sample.bindings}
        marks: dict[str, str] = {}
        for index, token in enumerate(tokens):
            if tokens[max(index - 1, 0) : index] in (["::"], ["."], ["->"]) or token == hidden:
                continue
            is_bare = tokens[index + 1 : index + 2] != ["<"]
            meaning = self._textual.get(token, token) if token in parameters else None
            if meaning := meaning or self._member(token, depth, is_bare):
                # Marked, so that qualifying the other names leaves these alone.
                tokens[index] = f"syclspec_mark{len(marks)}"
                marks[tokens[index]] = meaning
        qualified = tokenize(self.names.qualify(spell(tokens), self.declaration))
        return checked(spell(part for t in qualified for part in tokenize(marks.get(t, t))))

    def _member(self, name: str, depth: int, is_bare: bool) -> str | None:
        """The meaning, if any, that the classes around the declaration give to a name."""
        scopes = (*self.enclosing, self.declaration)[:depth]
        for level, each in reversed(list(enumerate(scopes, 1))):
            if name in self.nested.get(each.id, ()):
                return f"{self._path(level)}::{name}"
            if name == each.name and is_bare:
                return self._path(level)
        if self.in_core_type and is_bare and name == self.outermost.scope.rpartition("::")[2]:
            return self._path(0)
        return None


_identifiers = lru_cache(maxsize=4096)(identifiers)
_PACK_SIZE = re.compile(r"\bsizeof *\.\.\. *\( *(\w+) *\)")
_SCOPES = frozenset({Kind.CLASS, Kind.INFO_DESCRIPTOR, Kind.PROPERTY})


def _without_hooks(arguments: Sequence[str]) -> Sequence[str]:
    """A specialisation's arguments, less a last one that only decides when it applies."""
    is_hook = len(arguments) > 1 and re.match(
        r"(typename )?(std::)?(enable_if|void_t)", arguments[-1]
    )
    return arguments[:-1] if is_hook else arguments


def _without(tokens: Sequence[str], packs: set[str]) -> list[str]:
    """`tuple<int>` for `tuple<int, Rest...>`."""
    kept: list[str] = []
    for token in tokens:
        if token not in packs:
            kept.append(token)
        elif kept[-1:] == [","]:
            kept.pop()
    return kept


def _checked_name(name: str) -> str:
    if not is_name(name):
        raise Unwritable(f"the spec's {name[:80]!r} is a placeholder, or not a name")
    return name


def _checked_scope(scope: str) -> str:
    return "::".join(map(_checked_name, scope.split("::"))) if scope else ""
