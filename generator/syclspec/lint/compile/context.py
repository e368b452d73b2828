"""What the synopses and examples of one spec are compiled against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from syclspec.cpp import FUNCTIONS, tokenize
from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.lint.compile.lexing import MAX_EXPRESSION
from syclspec.lint.compile.prelude import is_shipped
from syclspec.lint.compile.probing import Meaning, Prober
from syclspec.model import Declaration, Extension, Kind
from syclspec.render.parts import Parts
from syclspec.render.repair import PLACEHOLDER, texts

RESTATED = "syclspec_restated_"


class Context:
    def __init__(self, extension: Extension, given: Sequence[Extension], prober: Prober) -> None:
        self.extension = extension
        self.prober = prober
        self.others = [other for other in given if other.name != extension.name]
        self.dependencies = _dependencies(extension, self.others)
        self._sources: dict[str, list[str]] = {}

    @cached_property
    def parts(self) -> Parts:
        declarations = (*self.extension.declarations, *_restatements(self.extension))
        with_restatements = replace(self.extension, declarations=declarations)
        return Parts(
            _compilable(with_restatements), self.dependencies, guess=self.is_loosely_written
        )

    @cached_property
    def all_parts(self) -> list[Parts]:
        """The dependencies that the implementation lacks, then the spec itself."""
        needed = (Parts(_compilable(each), self.dependencies) for each in self.dependencies)
        return [*(each for each in needed if not is_shipped(each, self.prober)), self.parts]

    @cached_property
    def unseen_dependencies(self) -> list[str]:
        """Those whose specs were not given, so that any unknown name could be theirs."""
        given = {other.name for other in self.others}
        return [each.name for each in self.extension.dependencies if each.name not in given]

    @cached_property
    def shares_namespace(self) -> bool:
        """Whether the vendor has other extensions, which the spec may use without saying so."""
        namespace = self.extension.namespace
        return self.prober.meanings([namespace])[namespace] is Meaning.NAMESPACE

    @cached_property
    def own(self) -> dict[str, list[Declaration]]:
        """The spec's declarations, by their unqualified names."""
        return _by_name([self.extension])

    @cached_property
    def theirs(self) -> dict[str, list[Declaration]]:
        return _by_name(self.dependencies)

    @cached_property
    def is_for_older_sycl(self) -> bool:
        """Whether it says that it builds on a SYCL whose names are partly gone."""
        text = " ".join(self.lines(self.extension.file))
        older = r"written against[^.]{0,40}(1\.2\.1|provisional|2020[^.]{0,30}rev\w* [12]\b)"
        return re.search(older, text, re.IGNORECASE) is not None

    @property
    def was_read_fully(self) -> bool:
        return all(each.rule != "cpp-unread" for each in self.extension.findings)

    @cached_property
    def open_aliases(self) -> set[str]:
        """Those whose types the specs leave open, so that any use of them may be right."""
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
        files = {self.extension.file, *(each.file for each in self.extension.declarations)}
        text = "\n".join(line for file in files for line in self.lines(file))
        found = re.findall(r"(?<![<,] )(?<!<)\b(?:struct|class|enum|using) +(\w+)\s*[{:=;]", text)
        return set(found) - self.own.keys()

    def is_loosely_written(self, declaration: Declaration) -> bool:
        """Outside a synopsis with its namespaces, authors leave qualifiers out."""
        is_bare = declaration.scope_source != "code" or declaration.name.startswith(RESTATED)
        return is_bare or declaration.kind is Kind.INFO_DESCRIPTOR or self._has_using_directive

    @cached_property
    def _has_using_directive(self) -> bool:
        """Whether a synopsis has one; the model does not keep them."""
        in_spec = sum("using namespace" in line for line in self.lines(self.extension.file))
        return in_spec > sum(each.code.count("using namespace") for each in self.extension.examples)

    def lines(self, file: str) -> list[str]:
        """A spec's own text, to find the column of a fault."""
        if file not in self._sources:
            try:
                self._sources[file] = read_text(Path(file)).split("\n")
            except SyclspecError:
                self._sources[file] = []  # a model that was built in memory
        return self._sources[file]

    def locate(self, word: str, declaration: Declaration) -> tuple[int, int] | None:
        """The line and column of a word in a declaration's text."""
        lines = self.lines(declaration.file)
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        first = declaration.line
        # A template's head may come before the line that counts as the declaration's.
        for number in (*range(first, first + 12), *range(first - 1, max(first - 5, 0), -1)):
            if number <= len(lines) and (found := pattern.search(lines[number - 1])):
                return number, found.start() + 1
        return None


def is_too_long(declaration: Declaration) -> bool:
    return any(
        len(text) > MAX_EXPRESSION and len(tokenize(text)) > MAX_EXPRESSION
        for text in texts(declaration)
    )


def _compilable(extension: Extension) -> Extension:
    return replace(extension, declarations=tuple(filterfalse(is_too_long, extension.declarations)))


def _by_name(extensions: Sequence[Extension]) -> dict[str, list[Declaration]]:
    grouped: dict[str, list[Declaration]] = {}
    for extension in extensions:
        for declaration in extension.declarations:
            if declaration.kind is not Kind.CONSTRUCTOR:
                grouped.setdefault(declaration.name, []).append(declaration)
    return grouped


def _dependencies(extension: Extension, others: Sequence[Extension]) -> list[Extension]:
    """The given specs that it needs, directly or not, each after those that it needs in turn."""
    unvisited = {other.name: other for other in others}
    ordered = []
    steps = [(extension, False)]
    while steps:
        current, is_done = steps.pop()
        if is_done:
            ordered.append(current)
        elif current is extension or current.name in unvisited:
            unvisited.pop(current.name, None)
            steps.append((current, True))
            steps += [
                (unvisited[d.name], False) for d in current.dependencies if d.name in unvisited
            ]
    return ordered[:-1]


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
                    type=again.type or "void",
                    parameters=again.parameters,
                    template_parameters=again.template_parameters
                    or declaration.template_parameters,
                    specialization=None,
                    qualifiers=(),
                    restatements=(declaration,),
                )
