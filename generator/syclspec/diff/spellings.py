"""One spelling for each type in two revisions: qualified, and with the spec's aliases expanded."""

from collections.abc import Mapping
from dataclasses import replace

from syclspec.cpp import (
    CLASSES,
    Form,
    Resolver,
    TypeNode,
    name_paths,
    parse_type,
    split_template,
    substitute,
    tokenize,
)
from syclspec.model import Declaration, Extension, Kind
from syclspec.model.declarations import UNSPECIFIED

_MAX_ALIASES = 16  # one within another
_MAX_LENGTH = 2000  # of an alias's expansion, since each can double the one before


class Speller:
    """`moved` has the new names of classes and enums whose old ones are now aliases."""

    def __init__(self, extension: Extension, known: set[str]) -> None:
        self.resolver = Resolver(extension, known=known)
        self.aliases = {
            name: each
            for name, each in self.resolver.own.items()
            if each.kind in {Kind.ALIAS, Kind.CONCEPT}
            if UNSPECIFIED not in (_definition(each) or UNSPECIFIED)
        }
        self.moved: Mapping[str, str] = {}
        self._targets: dict[str, str | None] = {}

    def name(self, qualified_name: str) -> str:
        parts = qualified_name.split("::")
        for length in range(len(parts) if self.moved else 0, 0, -1):
            if moved := self.moved.get("::".join(parts[:length])):
                return "::".join([moved, *parts[length:]])
        return qualified_name

    def spell(self, text: str, user: Declaration, depth: int = 0) -> str:
        node = parse_type(text) if self.aliases or self.moved or "(" in text else None
        expanded = str(self._expanded(node, user, depth)) if node else text
        return self.resolver.qualify(expanded, user)

    def concept(self, test: str, user: Declaration) -> str | None:
        """What a test such as `lane<T>` demands, if the spec defines that concept."""
        name, arguments = split_template(test)
        concept = self.aliases.get(self._own_name(name, user)) if arguments else None
        if not (arguments and concept and concept.kind is Kind.CONCEPT and concept.value):
            return None
        parameters = [
            each.name or "" for each in concept.template_parameters or () if not each.pack
        ]
        if len(parameters) != len(arguments):
            return None
        text = self.resolver.qualify(concept.value, concept)
        text = substitute(text, dict(zip(parameters, arguments, strict=True)))
        return text if len(text) <= _MAX_LENGTH else None

    def keep_as_written(self, names: set[str]) -> None:
        self.aliases = {name: each for name, each in self.aliases.items() if name not in names}
        self._targets.clear()

    def _expanded(self, node: TypeNode, user: Declaration, depth: int) -> TypeNode:
        node = replace(
            node,
            inner=node.inner and self._expanded(node.inner, user, depth),
            arguments=node.arguments
            and tuple(self._expanded(a, user, depth) for a in node.arguments),
        )
        name = self._own_name(node.name, user) if node.form is Form.NAME and not node.inner else ""
        if self.name(name) != name:
            return replace(node, name=self.name(name))
        target = self._target(name, node, depth) if name in self.aliases else None
        if target is None:
            return node
        return replace(target, const=target.const or node.const)

    def _own_name(self, written: str, user: Declaration) -> str:
        path = written.split("::")
        if path[0] in self.resolver.template_parameters(user):
            return ""
        scope = user.qualified_name if user.kind in CLASSES else user.scope
        found = self.resolver.find_own(path, scope)
        return "::".join([found[0].qualified_name, *path[found[1] :]]) if found else ""

    def _target(self, name: str, use: TypeNode, depth: int) -> TypeNode | None:
        alias = self.aliases[name]
        if name not in self._targets and depth < _MAX_ALIASES:
            self._targets[name] = None  # an alias may be defined by itself
            self._targets[name] = self.spell(alias.type or "", alias, depth + 1)
        text = self._targets.get(name)
        parameters = [each.name or "" for each in alias.template_parameters or ()]
        if not text or len(parameters) != len(use.arguments or ()):
            return None
        text = substitute(text, dict(zip(parameters, map(str, use.arguments or ()), strict=True)))
        return parse_type(text) if len(text) <= _MAX_LENGTH else None


def spellers(old: Extension, new: Extension) -> tuple[Speller, Speller]:
    known = _qualified_names(old) | _qualified_names(new)
    before, after = Speller(old, known), Speller(new, known)
    before.moved = {
        name: target
        for name, alias in after.aliases.items()
        if name in before.resolver.own and before.resolver.own[name].kind in {*CLASSES, Kind.ENUM}
        if (node := parse_type(after.spell(alias.type or "", alias)))
        if (target := node.name) in after.resolver.own and target not in before.resolver.own
    }
    # An alias that means something else is one change, and not one for each of its uses.
    changed = {
        name
        for name in before.resolver.own.keys() & after.resolver.own.keys() - before.moved.keys()
        if _meaning(before, name) != _meaning(after, name)
    }
    before.keep_as_written(changed)
    after.keep_as_written(changed)
    return before, after


def _meaning(speller: Speller, name: str) -> str | None:
    alias = speller.aliases.get(name)
    if alias is None:
        return None
    return speller.resolver.canonical(speller.spell(_definition(alias), alias), alias)


def _definition(alias: Declaration) -> str:
    return (alias.value if alias.kind is Kind.CONCEPT else alias.type) or ""


def _qualified_names(extension: Extension) -> set[str]:
    """Those that it spells in full, from which a shorter spelling elsewhere can be resolved."""
    signatures = (each.signature for each in extension.declarations if "::" in each.signature)
    return {
        "::".join(path)
        for signature in signatures
        for _, path in name_paths(tokenize(signature))
        if path[0] in {"sycl", "std"} and len(path) > 1
    }
