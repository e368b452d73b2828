"""A spec's declarations, and those of its dependencies, as C++ that can follow any implementation.

Unlike a generated header's, this shadow namespace imports real names one by one. A `using
namespace` in an example then finds the spec's declaration alone, and not the shipped one as well.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from syclspec.core import standard_headers, standard_names
from syclspec.cpp import ALL_KEYWORDS, FUNCTIONS, is_word, tokenize
from syclspec.cpp.signatures import standard_of_syntax
from syclspec.lint.compile.header_probe import HeaderProbe, Meaning
from syclspec.lint.compile.rewrites import EXTEND
from syclspec.lint.neighbours import claims_name
from syclspec.model import Declaration, Extension, Kind, Status
from syclspec.render.layout import Layout, OutputLine, template_head
from syclspec.render.parts import Addition, Parts
from syclspec.render.repair import PLACEHOLDER_DEFINITION, texts
from syclspec.render.shadow import SHADOW, mirrored, stand_in, stand_in_base, stand_in_name
from syclspec.render.traits import traits

_ROOT = f"::{SHADOW}::sycl"


@dataclass(frozen=True)
class ShadowPrelude:
    lines: Sequence[OutputLine]
    imported: Mapping[str, Meaning]  # the real names in the mirror
    namespaces: Sequence[str]  # those that are mirrored

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    def origin(self, line: int) -> Declaration | None:
        return self.lines[line - 1].origin if 0 < line <= len(self.lines) else None


def make_prelude(
    all_parts: Sequence[Parts], words: Iterable[str], includes: str, probe: HeaderProbe
) -> ShadowPrelude:
    """`all_parts` has dependencies first; `words` are the further names that will be used."""
    namespaces = mirrored(all_parts)
    own = {
        node.declaration.qualified_name: (node.declaration, parts)
        for parts in all_parts
        for node in parts.inside
    }
    used = {*words, *(word for parts in all_parts for word in _words(parts))}
    used = {word for word in used if is_word(word) and word.isascii()} - ALL_KEYWORDS
    wanted = sorted(f"{namespace}::{word}" for namespace in namespaces for word in used)
    meanings = probe.meanings(sorted({*wanted, *namespaces}), includes)
    imported = {
        name: meaning for name, meaning in meanings.items() if meaning is not Meaning.NOTHING
    }
    plain = [name for name in imported if name not in own and name not in namespaces]
    overloaded = [name for name in imported if name in own and _joins_others(*own[name], probe)]

    library = standard_headers(standard_names(" ".join(_all_texts(all_parts))))
    lines = [*_lines(includes), *(OutputLine(f"#include <{name}>") for name in library)]
    lines += _lines(PLACEHOLDER_DEFINITION)
    enumerators = (text for parts in all_parts for text in parts.repairer.enumerator_definitions())
    lines += _lines("\n".join(("namespace syclspec {", *enumerators, "}")))
    lines += [line for parts in all_parts for line in _macros(parts)]
    lines += map(
        OutputLine, (f"namespace {SHADOW} {{", *(f"namespace {n} {{}}" for n in namespaces))
    )
    lines += [_import(name, imported[name]) for name in plain]
    lines += _lines("namespace cl { namespace sycl = sycl; }")
    for parts in all_parts:
        lines += _layout(parts).namespaces(parts.inside)
    lines += [_import(name, Meaning.ENTITY) for name in overloaded]
    lines += _stand_ins(all_parts)
    lines.append(OutputLine("}"))
    for parts in all_parts:
        lines += _layout(parts).namespaces(parts.outside_nodes(_ROOT))
        registered = (node.declaration for node in parts.inside if not node.forward)
        registrations = (text for each in registered for text in traits(parts, each, _ROOT))
        lines += map(OutputLine, registrations)  # an implementation without the traits rejects them
    return ShadowPrelude(lines, imported, namespaces)


def is_shipped(extension: Extension, probe: HeaderProbe) -> bool:
    """Some extensions come without their macro, so most of their names will do."""
    if extension.feature_macro and probe.claims(extension.feature_macro.name):
        return True
    kinds = {
        each.qualified_name: each.kind
        for each in extension.declarations
        if claims_name(each) and not each.extends_core and each.kind is not Kind.MACRO
        if is_word(each.name) and each.qualified_name.isascii()
    }
    meanings = probe.meanings(kinds)
    present = [kind for name, kind in kinds.items() if meanings[name] is Meaning.ENTITY]
    # A function of a proposal may be a further overload.
    no_proof = {Kind.ENUM, *(FUNCTIONS if extension.status is Status.PROPOSED else ())}
    return 2 * len(present) > len(kinds) and not no_proof.issuperset(present)


def _joins_others(declaration: Declaration, parts: Parts, probe: HeaderProbe) -> bool:
    """Whether the implementation's functions of this name belong to someone else."""
    return declaration.kind in FUNCTIONS and (
        declaration.scope == "sycl" or not is_shipped(parts.extension, probe)
    )


def _all_texts(all_parts: Sequence[Parts]) -> Iterator[str]:
    return (text for parts in all_parts for each in parts.declarations for text in texts(each))


def _words(parts: Parts) -> Iterator[str]:
    for declaration in parts.declarations:
        yield declaration.name
        for text in texts(declaration):
            yield from tokenize(parts.names.qualify(text, declaration))


def _layout(parts: Parts) -> Layout:
    """Whatever standard the prose asks for, a declaration is compiled if its syntax allows."""
    return Layout(
        lambda each: ["0"] if standard_of_syntax(each) > 20 else parts.conditions(each, least=99)
    )


def _lines(text: str) -> list[OutputLine]:
    return [OutputLine(line) for line in text.splitlines()]


def _import(name: str, meaning: Meaning) -> OutputLine:
    namespace, _, last = name.rpartition("::")
    how = f"namespace {last} =" if meaning is Meaning.NAMESPACE else "using"
    return OutputLine(f"namespace {namespace} {{ {how} ::{name}; }}")


def _macros(parts: Parts) -> Iterator[OutputLine]:
    if macro := parts.extension.feature_macro:
        yield OutputLine(f"#undef {macro.name}")
        yield OutputLine(f"#define {macro.name} {max(macro.values, default=1)}")
    for node in parts.macros:
        # Their bodies are the implementation's business, and could hold a pragma.
        name, is_function = node.declaration.name, bool(node.declaration.parameters)
        value = node.declaration.value or ""
        body = value if value.isdecimal() else ""
        yield from _lines(f"#ifndef {name}\n#define {name}{'(...)' * is_function} {body}\n#endif")


def _stand_ins(all_parts: Sequence[Parts]) -> Iterator[OutputLine]:
    bodies: dict[str, tuple[Addition, list[OutputLine]]] = {}
    for parts in all_parts:
        for addition in parts.additions:
            _, body = bodies.setdefault(addition.scope, (addition, []))
            body += _layout(parts).sequence(addition.nodes)
            if base := stand_in_base(addition):
                # A member without the vendor's prefix is a further overload of a core one.
                methods = (
                    n.declaration for n in addition.nodes if n.declaration.kind is Kind.METHOD
                )
                names = {
                    each.name for each in methods if not each.name.startswith(("ext_", "khr_"))
                }
                body += [OutputLine(f"using {base}::{name};") for name in sorted(names)]
    yield OutputLine(f"template <typename T> T&& {EXTEND}(T&&);")
    for addition, body in bodies.values():
        yield from stand_in(addition, body)
        if base := stand_in_base(addition):
            parameters = addition.template_parameters
            extended = stand_in_name(addition) + base.removeprefix(f"::{addition.scope}")
            for const, reference in (("const ", "&"), ("", "&"), ("", "&&")):
                yield from map(OutputLine, template_head(parameters or None))
                yield OutputLine(f"{const}{extended}& {EXTEND}({const}{base}{reference});")
