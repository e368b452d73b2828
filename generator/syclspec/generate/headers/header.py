"""The values from which the templates make a header and its fragments."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment

from syclspec.core import (
    LATER_LIBRARY,
    STANDARD_CONCEPTS,
    function_headers,
    standard_headers,
    standard_names,
)
from syclspec.cpp import name_paths, tokenize
from syclspec.generate.headers.comments import documentation, doxygen, note, one_line
from syclspec.generate.headers.contents import HeaderContents
from syclspec.generate.headers.definitions import Definitions, marker
from syclspec.generate.template_files import render
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Extension, Qualifier, Requirement, Status
from syclspec.render.layout import WIDTH, Layout, OutputLine, all_of, as_text
from syclspec.render.order import with_hoisted
from syclspec.render.parts import Addition, Parts, rooted
from syclspec.render.repair import PLACEHOLDER, texts
from syclspec.render.shadow import mirrored, shadow_namespace, stand_in
from syclspec.render.traits import traits

_ROOT = "SYCLSPEC_SYCL"  # the macro for `::sycl`, or for its shadow


@dataclass(frozen=True, slots=True)
class Fragment:
    file: str  # "lanes_api.queue.inc"
    scope: str  # "sycl::queue"
    is_enum: bool
    declarations: str
    stand_in: str
    marker: str  # the macro that tells that the real type has included it, if a body must know


def header_path(extension: Extension) -> str:
    """The suffix keeps it from taking the place of an implementation's own header."""
    return f"include/{extension.namespace.replace('::', '/')}/{extension.short_name}_api.hpp"


def shadow_macro(extension: Extension) -> str:
    return f"SYCLSPEC_SHADOW_{extension.name.upper()}"


def header_files(
    extension: Extension, others: Iterable[Extension], environment: Environment, standard: int = 17
) -> dict[str, str]:
    """The text of the header and of each fragment, by relative path."""
    header = _Header(extension, list(others), standard)
    path = header_path(extension)
    fragments = header.fragments()
    common = {"extension": extension, "source": one_line(Path(extension.file).name)}
    files = {
        path: render(environment, "header.hpp.j2", **common, **header.values(), fragments=fragments)
    }
    for fragment in fragments:
        text = render(
            environment, "fragment.inc.j2", **common, fragment=fragment, header=Path(path).name
        )
        files[posixpath.join(posixpath.dirname(path), fragment.file)] = text
    return files


def _mirror(namespace: str) -> str:
    parts = (f"namespace {namespace} {{", f"using namespace ::{namespace};", "}")
    return (" " if len(" ".join(parts)) <= WIDTH else "\n").join(parts)


class _Header:
    def __init__(self, extension: Extension, others: Sequence[Extension], standard: int) -> None:
        self.extension, self.standard = extension, standard
        self.contents = HeaderContents(extension, others, standard)
        self.parts = Parts(self.contents.extension, others)
        # An implementation must not claim an extension that was removed.
        self.macro = extension.feature_macro if extension.status is not Status.REMOVED else None
        self.shipped = KNOWN.has_extension(extension) or KNOWN.has_clash(extension)
        self.requirements: dict[str, list[Requirement]] = {}
        for requirement in extension.requirements:
            self.requirements.setdefault(requirement.declaration, []).append(requirement)
        self.definitions = Definitions(self.parts, self.contents.equivalents, self._conditions)
        self.layout = Layout(self._conditions, self._comment, self.definitions.in_place)

    def values(self) -> dict[str, object]:
        extension, parts, layout = self.extension, self.parts, self.layout
        declarations = as_text(
            layout.namespaces(with_hoisted(parts.inside, self.contents.friend_templates))
        )
        outside = as_text(layout.namespaces(parts.outside_nodes(_ROOT)))
        registrations = self._registrations()
        condition_traits, own_traits = self._condition_traits()
        code = "\n".join([*(text for text, _ in self._texts()), condition_traits])
        used = standard_names(
            "\n".join((code, registrations, *parts.repairer.enumerator_definitions()))
        )
        claimed = self.macro and f"defined({self.macro.name}) && {self.macro.name} + 0 > 0"
        reasons = [reason for reason in (claimed, self.shipped) if reason]
        namespaces = mirrored([parts])
        return {
            "summary": "\n".join(doxygen(extension.summary, WIDTH)),
            "guard": f"SYCLSPEC_{extension.name.upper()}_HPP",
            "standard": self.standard,
            "includes": sorted({*standard_headers(used), *function_headers(used)}),
            "later_includes": self._later_includes(used),
            "dependencies": self._dependencies(),
            "macro": self.macro and self.macro.name,
            "version": max(self.macro.values, default=1) if self.macro else None,
            "shadow_macro": shadow_macro(extension),
            "shadow_namespace": shadow_namespace(extension),
            "shadow_when": " || \\\n    ".join(
                f"({r})" if reasons[1:] and "&&" in r else r for r in reasons
            ),
            "mirror": "\n".join(map(_mirror, namespaces)),
            "innermost": [
                n for n in namespaces if not any(o.startswith(n + "::") for o in namespaces)
            ],
            "has_placeholders": PLACEHOLDER in code,
            "has_deprecated": any(Qualifier.DEPRECATED in d.qualifiers for d in parts.declarations),
            "has_bodies": bool(self.contents.equivalents),
            "traits_namespace": self.contents.conditions.namespace,
            "traits": condition_traits,
            "own_traits": own_traits,
            "definitions": as_text(self.definitions.lines()),
            "enumerators": "\n\n".join(parts.repairer.enumerator_definitions()),
            "macros": as_text(layout.sequence(parts.macros)),
            "declarations": declarations,
            "root": _ROOT,
            "outside": outside,
            "known_name": KNOWN.NAME,
            "is_known": KNOWN.CONDITION,
            "registrations": registrations,
        }

    def _later_includes(self, used: set[str]) -> list[str]:
        """The headers that came after C++17."""
        headers = {LATER_LIBRARY[name][0] for name in used & LATER_LIBRARY.keys()}
        if any(each.name == "operator<=>" for each in self.parts.declarations):
            headers.add("compare")
        if used & STANDARD_CONCEPTS:
            headers |= {"concepts", "iterator"}
        return sorted(headers | (used & {"ranges"}))

    def fragments(self) -> list[Fragment]:
        return [self._fragment(addition) for addition in self.parts.additions]

    def _fragment(self, addition: Addition) -> Fragment:
        place = addition.scope.removeprefix("sycl::").replace("::", ".")
        file = f"{self.extension.short_name}_api.{place}.inc"
        return Fragment(
            file=file,
            scope=addition.scope,
            is_enum=addition.is_enum,
            declarations=as_text(self.layout.sequence(addition.nodes)),
            stand_in=as_text(stand_in(addition, [OutputLine(f'#include "{file}"')])),
            marker=marker(self.extension, addition.scope)
            * (addition.scope in self.definitions.awaited),
        )

    def _conditions(self, declaration: Declaration) -> list[str]:
        conditions = self.parts.conditions(declaration, self.standard)
        if self.macro and declaration.since > min(self.macro.values, default=1):
            conditions.append(f"{self.macro.name} >= {declaration.since}")
        if taken := self._taken_when(declaration):
            conditions.append(
                f"{shadow_macro(self.extension)} || !{f'({taken})' if '&&' in taken else taken}"
            )
        return conditions

    def _taken_when(self, declaration: Declaration) -> str | None:
        """When the known implementation has this one name, though not the extension."""
        is_own = self.parts.names.own.get(declaration.qualified_name)
        taken = is_own and KNOWN.has_name(declaration.qualified_name)
        covered = self.shipped in {taken, KNOWN.CONDITION}
        return taken if taken and not covered else None

    def _comment(self, declaration: Declaration, width: int) -> Sequence[str]:
        lines = documentation(self.requirements.get(declaration.id, ()), width)
        notes = self.contents.notes.get(declaration.id, ())
        lines = [*(line for each in notes for line in note(each, width)), *lines]
        if self._taken_when(declaration):
            return [
                f"// Where {KNOWN.NAME} already has this name, its declaration is used instead.",
                *lines,
            ]
        return lines

    def _registrations(self) -> str:
        blocks = []
        for node in self.parts.inside:
            lines = [] if node.forward else traits(self.parts, node.declaration, _ROOT)
            if lines and (conditions := self._conditions(node.declaration)):
                lines = [f"#if {all_of(conditions)}", *lines, "#endif"]
            blocks += ["\n".join(lines)] if lines else []
        return "\n\n".join(blocks)

    def _dependencies(self) -> list[str]:
        """The headers of the other given extensions whose types this one needs."""
        here = posixpath.dirname(header_path(self.extension))
        return sorted(
            {
                posixpath.relpath(header_path(other), here)
                for text, declaration in self._texts()
                for name, other in self.parts.names.providers(text, declaration)
                if name not in KNOWN.shipped_names()
            }
        )

    def _texts(self) -> Iterator[tuple[str, Declaration]]:
        """All C++ in the header, with the declaration that each piece belongs to."""
        for each in self.parts.declarations:
            yield from ((text, each) for text in (*texts(each), self.definitions.code(each)))

    def _condition_traits(self) -> tuple[str, str]:
        """The traits that conditions use, and their specialisations for the extension's types."""
        early, late = [], []
        for line in self.contents.conditions.support:
            paths = (path for _, path in name_paths(tokenize(line)))
            if any(self.parts.names.find_own(path, "") for path in paths):
                late.append(rooted(line, _ROOT))
            else:
                early.append(line)
        return "\n".join(early), "\n".join(late)
