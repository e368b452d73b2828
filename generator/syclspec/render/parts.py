"""An extension's declarations, repaired and sorted by where C++ lets each of them stand."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.core import (
    CORE_CLASSES,
    CORE_NAMES,
    CORE_TEMPLATE_PARAMETERS,
    LATER_LIBRARY,
    STANDARD_CONCEPTS,
    standard_names,
)
from syclspec.cpp import (
    CLASSES,
    Resolver,
    constraints,
    identifiers,
    name_paths,
    short_parameter,
    short_type,
    template_renames,
    tokenize,
)
from syclspec.cpp.signatures import standard_of_syntax
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Extension, Kind, Qualifier, TemplateParameter
from syclspec.render.order import DeclarationNode, as_tree, in_order
from syclspec.render.repair import PLACEHOLDER, Repairer, texts
from syclspec.render.statements import has_statements

# What tells that a standard is in use. g++ 12 gives C++23 a provisional number.
_STANDARDS = {
    20: "__cplusplus >= 202002L",
    23: "__cplusplus > 202002L",
    26: "__cplusplus > 202302L",
}


@dataclass(frozen=True, slots=True)
class Addition:
    """What an extension adds to one class or enum that it does not own."""

    scope: str  # "sycl::queue"
    nodes: tuple[DeclarationNode, ...]

    @property
    def name(self) -> str:
        return self.scope.rpartition("::")[2]

    @property
    def namespace(self) -> str:
        return self.scope.rpartition("::")[0] or "sycl"

    @property
    def is_enum(self) -> bool:
        return self.nodes[0].declaration.kind in {Kind.ENUMERATOR, Kind.ASPECT}

    @property
    def template_parameters(self) -> tuple[TemplateParameter, ...]:
        shown = max((node.declaration.scope_template_parameters for node in self.nodes), key=len)
        usual = CORE_TEMPLATE_PARAMETERS.get(self.scope.removeprefix("sycl::"))
        if not all(each.name for each in shown):  # `template </* ... */>`
            shown = ()
        if not usual:
            return shown
        members = [each for node in self.nodes for each in node.walk()]
        taken = {each.name for member in members for each in member.template_parameters or ()}
        taken |= {each.name for each in shown}
        # Earlier revisions of SYCL wrote `dataT` and `dimensions`.
        used = {name for each in members for text in texts(each) for name in identifiers(text)}
        spelt = {name.lower().rstrip("s"): name for name in sorted(used - taken)}
        pairs = [each.split() for each in usual.split(", ")][len(shown) :]
        rest = [(type_, spelt.get(name.lower().rstrip("s"), name)) for type_, name in pairs]
        added = (
            TemplateParameter(type=type_, name=name + "_" * (name in taken)) for type_, name in rest
        )
        return (*(replace(each, default=None) for each in shown), *added)


class Parts:
    def __init__(
        self,
        extension: Extension,
        others: Iterable[Extension] = (),
        *,
        guess: Callable[[Declaration], bool] = lambda declaration: True,
    ) -> None:
        self.extension = extension
        self.names = Resolver(extension, others, KNOWN.shipped_names())
        self.repairer = Repairer(extension.declarations, self.names, guess)
        self.declarations = [
            *self._told_apart([*map(self.repairer.repaired, extension.declarations)])
        ]
        self._named: dict[tuple[str, ...], list[Declaration]] = {}
        self.macros: list[DeclarationNode] = []
        # Specialisations of others' templates, and whatever else a shadow namespace cannot hold.
        self.outside: list[DeclarationNode] = []
        inside: list[DeclarationNode] = []
        added: dict[str, list[DeclarationNode]] = {}
        for node in as_tree(self.declarations):
            top = node.declaration
            if top.kind is Kind.MACRO:
                self.macros.append(node)
            elif top.extends_core:
                added.setdefault(top.scope, []).append(node)
            elif self._belongs_outside(top):
                self.outside.append(node)
            else:
                inside.append(node)
        self.inside = in_order([*self._missing_primaries(inside), *inside])
        self.additions = [Addition(scope, tuple(in_order(nodes))) for scope, nodes in added.items()]

    def conditions(self, declaration: Declaration, least: int = 17) -> list[str]:
        """What the compiler and its library must offer for it, beyond the `least` standard."""
        # g++ takes no explicit specialisation inside a class.
        is_in_class = declaration.parent is not None or declaration.extends_core
        needs_clang = is_in_class and declaration.template_parameters == ()
        standard = self.standard(declaration)
        return [
            *([_STANDARDS[standard]] if standard > least else []),
            *self.later_library(declaration),
            *["defined(__clang__)"] * needs_clang,
        ]

    def standard(self, declaration: Declaration) -> int:
        """The first C++ standard in which it can be declared, with all that it names."""
        return max(map(_own_standard, self._with_what_it_names(declaration)))

    def later_library(self, declaration: Declaration) -> list[str]:
        """The feature macros of what it uses from after C++17, or what it names does."""
        used = (text for each in self._with_what_it_names(declaration) for text in texts(each))
        names = standard_names(" ".join(used)) & LATER_LIBRARY.keys()
        return sorted({f"defined({LATER_LIBRARY[name][1]})" for name in names})

    def _with_what_it_names(self, declaration: Declaration) -> list[Declaration]:
        found = {declaration.id: declaration}
        pending = [declaration]
        while pending:
            for each in self._named_by(pending.pop()):
                if each.id not in found:
                    found[each.id] = each
                    pending.append(each)
        return list(found.values())

    def _named_by(self, declaration: Declaration) -> list[Declaration]:
        key = declaration.scope, declaration.name, *texts(declaration)
        if key not in self._named:
            paths = [path for text in key[2:] for _, path in name_paths(tokenize(text))]
            if declaration.specialization is not None or declaration.kind is Kind.DEDUCTION_GUIDE:
                paths.append([declaration.name])
            found = (self.names.find_own(path, declaration.scope) for path in paths)
            self._named[key] = [each[0] for each in found if each]
        return self._named[key]

    def from_outside(self, text: str, declaration: Declaration, root: str) -> str:
        """A text of the declaration for use anywhere, where `root` stands for `sycl`."""
        return rooted(self.names.qualify(text, declaration), root)

    def outside_nodes(self, root: str) -> list[DeclarationNode]:
        """`outside`, naming the extension's declarations through `root`."""

        def moved(node: DeclarationNode) -> DeclarationNode:
            each = node.declaration

            def outer(text: str) -> str:
                return self.from_outside(text, each, root)

            changed = replace(
                each,
                type=each.type and outer(each.type),
                parameters=tuple(replace(one, type=outer(one.type)) for one in each.parameters),
                template_parameters=each.template_parameters
                and tuple(replace(one, type=outer(one.type)) for one in each.template_parameters),
                specialization=each.specialization and tuple(map(outer, each.specialization)),
                bases=tuple(map(outer, each.bases)),
            )
            return replace(node, declaration=changed, members=tuple(map(moved, node.members)))

        return [moved(node) for node in in_order(self.outside)]

    def _told_apart(self, declarations: Sequence[Declaration]) -> Iterator[Declaration]:
        """Templates that differ only in constraints given in prose get a parameter for those."""
        seen: Counter[object] = Counter()
        static = {
            _overload_key(each) for each in declarations if Qualifier.STATIC in each.qualifiers
        }
        for each in declarations:
            is_special = not {Qualifier.DEFAULTED, Qualifier.DELETED}.isdisjoint(each.qualifiers)
            is_plain = each.kind in {Kind.METHOD, Kind.FUNCTION} and each.specialization is None
            if is_plain and not is_special and self.names.template_parameters(each):
                key = _overload_key(each)
                if key not in static:  # `const` does not tell a function from a static one
                    key = key, *(word in each.qualifiers for word in ("const", "&", "&&"))
                if seen[key]:
                    default = "nullptr /* its constraints */"
                    type_ = f"{PLACEHOLDER}<{seen[key]}>*"
                    extra = TemplateParameter(name=None, type=type_, default=default)
                    each = replace(
                        each, template_parameters=(*(each.template_parameters or ()), extra)
                    )
                seen[key] += 1
            yield each

    def _belongs_outside(self, declaration: Declaration) -> bool:
        if declaration.scope.partition("::")[0] == "std":
            return True
        name = declaration.qualified_name
        is_known = name in KNOWN.shipped_names() or name.removeprefix("sycl::") in CORE_NAMES
        return declaration.specialization is not None and name not in self.names.own and is_known

    def _parameter_for(self, argument: str, specialisation: Declaration) -> TemplateParameter:
        *outer, last = argument.split("::")
        is_core_enum = "".join(outer[-1:]) in CORE_NAMES - CORE_CLASSES
        own = (each for each in self.declarations if each.name == last)
        is_value = is_core_enum or any(each.kind is Kind.ENUMERATOR for each in own)
        is_value |= re.fullmatch(r"-?\d\w*|true|false", argument) is not None
        is_value |= any(
            each.name == argument and not each.type.startswith(("typename", "template"))
            for each in specialisation.template_parameters or ()
        )
        return TemplateParameter(name=None, type="auto" if is_value else "typename")

    def _missing_primaries(self, nodes: Sequence[DeclarationNode]) -> list[DeclarationNode]:
        """A class template for each one that the spec specialises and nobody is known to have."""
        primaries = {
            each.qualified_name: replace(
                each,
                id="",
                kind=Kind.CLASS,
                template_parameters=tuple(
                    self._parameter_for(one, each) for one in each.specialization
                ),
                specialization=None,
                bases=(),
                qualifiers=(*each.qualifiers, Qualifier.INCOMPLETE),
            )
            for each in (node.declaration for node in nodes)
            if each.kind in CLASSES and each.specialization is not None
            if each.qualified_name not in self.names.own
        }
        return [DeclarationNode(primary) for primary in primaries.values()]


def rooted(code: str, root: str) -> str:
    return re.sub(r"(?<![\w:])sycl(?=::)", root, code)


def _own_standard(declaration: Declaration) -> int:
    written = " ".join(texts(declaration))
    # Before C++20 a lambda stands in no template argument and no `decltype`.
    is_lambda_type = any(map(has_statements, _types_and_template_defaults(declaration)))
    is_cpp20 = is_lambda_type or not STANDARD_CONCEPTS.isdisjoint(standard_names(written))
    return max(declaration.standard, standard_of_syntax(declaration), 20 * is_cpp20)


def _types_and_template_defaults(declaration: Declaration) -> list[str]:
    defaults = (each.default or "" for each in declaration.template_parameters or ())
    return [declaration.type or "", *defaults]


def _overload_key(function: Declaration) -> object:
    """What tells overloads apart, other than the qualifiers of a member function."""
    renames, templates = template_renames(function), function.template_parameters
    return (
        function.parent or function.scope,
        function.name,
        tuple((short_parameter(each.type, renames), each.pack) for each in function.parameters),
        tuple((each.type, each.pack) for each in templates or ()),
        tuple(short_type(each, renames) for each in constraints(function)),
        templates and short_type(function.type or "", renames),
    )
