"""What the synopses, clauses and examples of one spec are compiled against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from syclspec.cpp import FUNCTIONS
from syclspec.cpp.signatures import standard_of_syntax
from syclspec.extract.wording import is_for_older_sycl
from syclspec.lint.compile.header_probe import HeaderProbe, Meaning
from syclspec.lint.compile.messages import quoted_names
from syclspec.lint.compile.prelude import is_shipped
from syclspec.lint.spec_view import WORD, SpecView, grouped
from syclspec.model import Declaration, Extension, Kind
from syclspec.render.parts import Parts
from syclspec.render.repair import PLACEHOLDER, texts
from syclspec.toolchain.clang import Diagnostic

RESTATED = "syclspec_restated_"


class CompileContext:
    def __init__(self, view: SpecView, given: Sequence[Extension], probe: HeaderProbe) -> None:
        self.view = view
        self.extension = view.extension
        self.probe = probe
        self._given = {other.name: other for other in given if other.name != view.extension.name}

    @cached_property
    def dependencies(self) -> list[Extension]:
        """The specs in sight that it needs, directly or not, each after those that it needs."""
        ordered, visited = [], set()
        steps = [(self.extension, False)]
        while steps:
            current, is_done = steps.pop()
            if is_done:
                ordered.append(current)
            elif current.name not in visited:
                visited.add(current.name)
                steps.append((current, True))
                needed = (self._named(each.name) for each in current.dependencies)
                steps += [(each, False) for each in needed if each]
        return ordered[:-1]

    @cached_property
    def parts(self) -> Parts:
        declarations = (*self.extension.declarations, *_restatements(self.extension))
        with_restatements = replace(self.extension, declarations=declarations)
        return Parts(with_restatements, self.dependencies, guess=self.is_loosely_written)

    @cached_property
    def all_parts(self) -> list[Parts]:
        """The dependencies that the implementation lacks, then the spec itself."""
        needed = (each for each in self.dependencies if not is_shipped(each, self.probe))
        return [*(Parts(each, self.dependencies) for each in needed), self.parts]

    @cached_property
    def repaired(self) -> dict[str, Declaration]:
        """The spec's declarations as they are compiled, by id."""
        return {each.id: each for each in self.parts.declarations}

    @cached_property
    def added_members(self) -> set[str]:
        """The names that the specs add to core classes."""
        additions = (each for parts in self.all_parts for each in parts.additions)
        return {node.declaration.name for each in additions for node in each.nodes}

    @cached_property
    def unseen_dependencies(self) -> list[str]:
        """Those whose specs are not in sight, so that any unknown name could be theirs."""
        return [each.name for each in self.extension.dependencies if not self._named(each.name)]

    def errors_in(self, source: str, seconds: float | None = None) -> tuple[Diagnostic, ...]:
        return self.probe.parse(source, self._standard, seconds).errors

    @cached_property
    def _standard(self) -> str:
        """Another standard costs another precompiled header, so only syntax calls for one."""
        declarations = (each for parts in self.all_parts for each in parts.declarations)
        needed = "c++20" if 20 in map(standard_of_syntax, declarations) else "c++17"
        return max(self.probe.implementation.standard, needed, key=lambda name: name[-2:])

    def provider(self, name: str, scope: str | None = None) -> str | None:
        """Another extension in sight that declares a name, in this scope if one is given."""
        neighbours = (each.extension for each in self.view.neighbours_with(name))
        for other in (*self._given.values(), *neighbours):
            for each in other.declarations:
                if each.name == name and (is_in(each, scope) if scope else each.parent is None):
                    return other.name
        return None

    def _named(self, name: str) -> Extension | None:
        if name in self._given:
            return self._given[name]
        specs = (self.view.tree.spec(path) for path in self.view.family.specs.get(name, ()))
        return next((each.extension for each in specs if each), None)

    @cached_property
    def shares_namespace(self) -> bool:
        """Whether the vendor has other extensions, which the spec may use without saying so."""
        namespace = self.extension.namespace
        return self.probe.meanings([namespace])[namespace] is Meaning.NAMESPACE

    @cached_property
    def own(self) -> dict[str, list[Declaration]]:
        """The spec's declarations, by their unqualified names."""
        return _by_name([self.extension])

    @cached_property
    def theirs(self) -> dict[str, list[Declaration]]:
        return _by_name(self.dependencies)

    @cached_property
    def is_for_older_sycl(self) -> bool:
        return is_for_older_sycl(self.view.source)

    @property
    def was_read_fully(self) -> bool:
        return all(
            each.rule != "cpp-unread" and not each.loses_api for each in self.extension.findings
        )

    def mentions_open_alias(self, message: str) -> bool:
        """Whether a compiler speaks of a type that the specs leave open, so that any use may do."""
        return not self._open_aliases.isdisjoint(quoted_names(message))

    @cached_property
    def _open_aliases(self) -> set[str]:
        declarations = (each for parts in self.all_parts for each in parts.declarations)
        return {
            d.name for d in declarations if d.kind is Kind.ALIAS and PLACEHOLDER in (d.type or "")
        }

    @cached_property
    def template_parameters(self) -> set[str | None]:
        declarations = self.extension.declarations
        return {each.name for owner in declarations for each in owner.template_parameters or ()}

    @cached_property
    def shown_only(self) -> set[str]:
        """The types that the spec defines but not as its API: exposition only, or made up."""
        text = self.view.source
        found = re.findall(r"(?<![<,] )(?<!<)\b(?:struct|class|enum|using) +(\w+)\s*[{:=;]", text)
        return set(found) - self.own.keys()

    @cached_property
    def synopsis_words(self) -> frozenset[str]:
        """Those of private members and comments too."""
        listings = (each for each in self.view.spec.listings if each.role == "synopsis")
        words = WORD.findall(" ".join(line.text for each in listings for line in each.lines))
        return self.view.private_words.intersection(words) | self.shown_only

    def is_loosely_written(self, declaration: Declaration) -> bool:
        """Outside a synopsis with its namespaces, authors leave qualifiers out."""
        is_bare = declaration.scope_source != "code" or declaration.name.startswith(RESTATED)
        return is_bare or declaration.kind is Kind.INFO_DESCRIPTOR or self._has_using_directive

    @cached_property
    def _has_using_directive(self) -> bool:
        """Whether a synopsis has one; the model does not keep them."""
        listings = (each for each in self.view.spec.listings if each.role != "example")
        return any("using namespace" in line.text for each in listings for line in each.lines)


def is_in(declaration: Declaration, scope: str) -> bool:
    """Clang gives a class's name as it was written, so perhaps without its namespaces."""
    return f"::{declaration.scope}".endswith(f"::{scope}")


def _by_name(extensions: Sequence[Extension]) -> dict[str, list[Declaration]]:
    declarations = (each for extension in extensions for each in extension.declarations)
    return grouped((e for e in declarations if e.kind is not Kind.CONSTRUCTOR), lambda e: e.name)


def _restatements(extension: Extension) -> Iterator[Declaration]:
    """Each further spelling of a function or alias that differs, under a name of its own."""
    for number, declaration in enumerate(extension.declarations):
        for index, again in enumerate(declaration.restatements):
            is_function = again.kind in FUNCTIONS - {Kind.DEDUCTION_GUIDE}
            differs = list(texts(again)) != list(texts(declaration))
            if differs and (is_function or again.kind is Kind.ALIAS):
                name = f"{RESTATED}{number}_{index}"
                yield replace(
                    declaration,
                    id=name,
                    name=name,
                    qualified_name=f"{declaration.scope}::{name}",
                    kind=Kind.FUNCTION if is_function else Kind.ALIAS,
                    file=again.file,
                    line=again.line,
                    span=again.span,
                    name_span=again.name_span,
                    type=again.type or "void",
                    parameters=again.parameters,
                    template_parameters=again.template_parameters
                    or declaration.template_parameters,
                    specialization=None,
                    qualifiers=(),
                    restatements=(declaration,),
                )
