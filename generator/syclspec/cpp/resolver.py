"""Finding what a name in a spec's C++ stands for."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from syclspec.core import C_TYPE, CORE_NAMES, CORE_NAMESPACES, LONG_FORMS
from syclspec.cpp.signatures import CLASSES, FUNCTIONS, template_renames
from syclspec.cpp.tokens import is_word, spell, tokenize
from syclspec.cpp.types import canonical_parameter, canonical_type, name_paths
from syclspec.model import Declaration, Extension, Kind


class LookupContext(NamedTuple):
    """All of a declaration that bears on what a name in it stands for."""

    scope: str
    template_parameters: frozenset[str]
    parameters: frozenset[str]
    specialised: frozenset[str]  # others' templates, whose bare names are the classes themselves


class Resolver:
    """Looks names up among an extension's own, core SYCL's, and other extensions'.

    `known` holds the qualified names of further types and variables, such as an implementation's.
    """

    def __init__(
        self, extension: Extension, others: Iterable[Extension] = (), known: Iterable[str] = ()
    ) -> None:
        self._vendor_namespace = extension.namespace
        self._by_id = {each.id: each for each in extension.declarations}
        self.own = _entities(extension)
        self._providers = {
            name: other
            for other in sorted(others, key=lambda other: other.name, reverse=True)
            if other.name != extension.name
            for name, declaration in _entities(other).items()
            if declaration.parent is None and not declaration.extends_core
        }
        self._foreign = {*known, *self._providers}
        self._own_by_name = _by_last_name(n for n, each in self.own.items() if not each.parent)
        self._foreign_by_name = _by_last_name(self._foreign)
        # By identity, since a declaration is slow to hash. Holding it keeps its address its own.
        self._contexts: dict[int, tuple[Declaration, LookupContext]] = {}
        self._rewritten: dict[tuple[str, LookupContext, bool, bool], str] = {}

    def qualify(self, text: str, declaration: Declaration) -> str:
        """A type or expression of the declaration, so that it means the same in any scope."""
        return self._rewrite(text, declaration, fully=True, guess=True)

    def for_header(self, text: str, declaration: Declaration, *, guess: bool = True) -> str:
        """The same, for the declaration's own scope. `guess` also finds names out of sight."""
        return self._rewrite(text, declaration, fully=False, guess=guess)

    def canonical(self, text: str, declaration: Declaration, *, parameter: bool = False) -> str:
        """A spelling that is equal for equal types: qualified, template parameters by position."""
        renames = template_renames(declaration, self._by_id.get(declaration.parent or ""))
        spelling = canonical_parameter if parameter else canonical_type
        return spelling(self.qualify(text, declaration), renames)

    def enclosing(self, declaration: Declaration) -> Iterator[Declaration]:
        """The declaration, then the classes around it."""
        current: Declaration | None = declaration
        while current:
            yield current
            current = self._by_id.get(current.parent) if current.parent else None

    def template_parameters(self, declaration: Declaration) -> set[str]:
        return {
            parameter.name
            for each in self.enclosing(declaration)
            for parameter in (*(each.template_parameters or ()), *each.scope_template_parameters)
            if parameter.name
        }

    def find_own(self, path: Sequence[str], scope: str) -> tuple[Declaration, int] | None:
        """The own declaration that a path begins with, and how many of its parts name it."""
        found = lookup(path, scope, self.own)
        return found and (self.own[found[0]], found[1])

    def providers(self, text: str, declaration: Declaration) -> Iterator[tuple[str, Extension]]:
        """Each name in the text that another given extension declares, with that extension."""
        for _, path in name_paths(tokenize(self.qualify(text, declaration))):
            found = lookup(path, "", self._providers)
            if found and found[0] not in self.own:
                yield found[0], self._providers[found[0]]

    def context(self, declaration: Declaration) -> LookupContext:
        if id(declaration) not in self._contexts:
            classes = list(self.enclosing(declaration))[1:]
            specialised = (each for each in classes if each.specialization is not None)
            context = LookupContext(
                declaration.qualified_name if declaration.kind in CLASSES else declaration.scope,
                frozenset(self.template_parameters(declaration)),
                frozenset(each.name for each in declaration.parameters if each.name),
                frozenset(each.name for each in specialised if each.qualified_name not in self.own),
            )
            self._contexts[id(declaration)] = declaration, context
        return self._contexts[id(declaration)][1]

    def _rewrite(self, text: str, declaration: Declaration, *, fully: bool, guess: bool) -> str:
        key = text, self.context(declaration), fully, guess
        if key not in self._rewritten:
            self._rewritten[key] = self._with_prefixes(*key)
        return self._rewritten[key]

    def _with_prefixes(self, text: str, context: LookupContext, fully: bool, guess: bool) -> str:
        tokens = _without_global_prefix(tokenize(text))
        scope, local, parameters, specialised = context
        if "decltype" in tokens:  # elsewhere, as in `range<1> range`, the name is a type's
            local |= parameters
        for index, path in reversed(list(name_paths(tokens))):
            if path[0] in specialised and tokens[index + 1 : index + 2] != ["<"]:
                continue
            if path[0] not in local and path[0] not in {"sycl", "std"}:
                prefix = self._prefix(path, scope, fully=fully, guess=guess)
                if guess and path[0] in LONG_FORMS and path[0] not in self._own_by_name:
                    *prefix, tokens[index] = LONG_FORMS[path[0]].split("::")
                tokens[index:index] = [token for part in prefix for token in (part, "::")]
        return spell(tokens)

    def _prefix(self, path: list[str], scope: str, *, fully: bool, guess: bool) -> list[str]:
        """What must stand before the path."""
        if found := lookup(path, scope, self.own):
            name, length = found
            is_member = self.own[name].parent is not None
            if is_member and (not fully or self._in_template(self.own[name])):
                return []
            return name.split("::")[:-length] if fully or length > 1 else []
        if C_TYPE.fullmatch(path[0]):
            return ["std"]
        if path[0] in CORE_NAMES:
            return ["sycl"]
        if found := lookup(path, scope, self._foreign):
            return found[0].split("::")[: -found[1]] if fully or found[1] > 1 else []
        if path[0] in CORE_NAMESPACES and len(path) > 1:
            return self._guessed(path, self._own_by_name, least=2) or ["sycl"]
        if not guess:
            return []
        return self._guessed(path, self._own_by_name) or self._guessed(path, self._foreign_by_name)

    def _in_template(self, member: Declaration) -> bool:
        return any(each.template_parameters for each in list(self.enclosing(member))[1:])

    def _guessed(self, path: list[str], known: dict[str, list[str]], least: int = 1) -> list[str]:
        """The missing start of a name that is known in only one place."""
        for length in range(least, len(path) + 1):
            ending = "::" + "::".join(path[:length])
            found = [name for name in known.get(path[length - 1], ()) if name.endswith(ending)]
            found = [name for name in found if name.startswith(self._vendor_namespace)] or found
            if len(found) == 1:
                return found[0].split("::")[:-length]
        return []


def lookup(path: Sequence[str], scope: str, known: Container[str]) -> tuple[str, int] | None:
    """The known qualified name that a path begins with, seen from a scope, and its length there."""
    parts = scope.split("::") if scope else []
    for depth in range(len(parts), -1, -1):
        for length in range(1, len(path) + 1):
            if (name := "::".join((*parts[:depth], *path[:length]))) in known:
                return name, length
    return None


def _entities(extension: Extension) -> dict[str, Declaration]:
    """The types and constants that the extension brings, by qualified name."""
    unnamed = FUNCTIONS | {Kind.MACRO, Kind.FIELD}
    return {
        each.qualified_name: each
        for each in reversed(extension.declarations)
        if each.kind not in unnamed and each.specialization is None
    }


def _by_last_name(names: Iterable[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for name in names:
        grouped.setdefault(name.rpartition("::")[2], []).append(name)
    return grouped


def _without_global_prefix(tokens: list[str]) -> list[str]:
    """`sycl::x` for `::sycl::x` and for SYCL 1.2.1's `cl::sycl::x`."""
    kept: list[str] = []
    for token in tokens:
        if token == "sycl" and kept[-1:] == ["::"]:
            before = kept[-2] if len(kept) > 1 else ""
            if before == "cl":
                del kept[-2:]
            elif before in {"const", "typename"} or not (is_word(before) or before == ">"):
                del kept[-1]
        kept.append(token)
    return kept
