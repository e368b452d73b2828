"""Where and when a header defines a function as its "Equivalent to".

A body follows all declarations if it can, since every name is in sight there.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby

from syclspec.core import PLAIN_CORE_CLASSES, core_members
from syclspec.cpp import Resolver, identifiers, is_conversion, tokenize
from syclspec.generate.headers.contents import Equivalent
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.render.layout import (
    OutputLine,
    all_of,
    function_lines,
    template_lines,
    with_arguments,
)
from syclspec.render.parts import Parts
from syclspec.render.statements import with_body

_WANTED = "!defined(SYCLSPEC_NO_EQUIVALENTS)"
_IN_REAL_TYPE = "!defined(SYCLSPEC_STAND_IN)"
_ONLY_IN_DECLARATIONS = frozenset(
    Qualifier(word)
    for word in ("static", "virtual", "explicit", "friend", "deprecated", "nodiscard", "inline")
)


def marker(extension: Extension, scope: str) -> str:
    """The macro that a fragment defines when the real type includes it."""
    return f"SYCLSPEC_{extension.name}_IN_{scope.removeprefix('sycl::').replace('::', '_')}".upper()


class Definitions:
    """`conditions` gives those of the preprocessor under which something is declared."""

    def __init__(
        self,
        parts: Parts,
        equivalents: Mapping[str, Equivalent],
        conditions: Callable[[Declaration], Sequence[str]],
    ) -> None:
        self._parts, self._equivalents, self._conditions = parts, equivalents, conditions
        self._code = {
            key: parts.repairer.code(each.code, each.source, _called(each))
            for key, each in equivalents.items()
        }
        self._by_id = {each.id: each for each in parts.declarations}
        # The core types to which something must have been added before a body can use it.
        self.awaited = {scope for each in equivalents.values() for scope in _awaited(each)}

    def code(self, function: Declaration) -> str:
        return self._code.get(function.id, "")

    def in_place(self, function: Declaration) -> tuple[Sequence[str], str] | None:
        if function.id not in self._code or _can_follow(function, self._parts.names):
            return None
        return self._needed(function), self._code[function.id]

    def lines(self) -> list[OutputLine]:
        """The definitions that follow the declarations."""
        functions = (self._by_id[key] for key in self._code)
        later = [each for each in functions if _can_follow(each, self._parts.names)]
        lines = []
        for namespace, run in groupby(later, self._namespace):
            lines += [OutputLine(f"namespace {namespace} {{")]
            for needed, alike in groupby(sorted(run, key=self._needed), self._needed):
                blocks = ([OutputLine(""), *self._definition(each)] for each in alike)
                lines += [
                    OutputLine(""),
                    OutputLine(f"#if {all_of(needed)}"),
                    *[*chain(*blocks)][1:],
                    OutputLine("#endif"),
                ]
            lines += [OutputLine(""), OutputLine(f"}} // namespace {namespace}")]
        return lines

    def _definition(self, function: Declaration) -> list[OutputLine]:
        classes = self._classes(function) if function.kind is Kind.METHOD else []
        return _definition(function, classes, self._code[function.id])

    def _classes(self, function: Declaration) -> list[Declaration]:
        """Those around it, the outermost first."""
        around = list(self._parts.names.enclosing(function))[:0:-1]
        return [self._by_id[each.id] for each in around]

    def _namespace(self, function: Declaration) -> str:
        return (*self._classes(function), function)[0].scope

    def _needed(self, function: Declaration) -> list[str]:
        equivalent = self._equivalents[function.id]
        used = [function, *self._classes(function), *equivalent.needs]
        needed = [_WANTED, *(text for each in used for text in self._conditions(each))]
        needed += [f"defined({marker(self._parts.extension, s)})" for s in _awaited(equivalent)]
        if function.extends_core and not _suits_stand_in(function, equivalent):
            needed.append(_IN_REAL_TYPE)
        return list(dict.fromkeys(needed))


def _called(equivalent: Equivalent) -> list[str]:
    """The spec's free functions. In the shadow, the arguments would find their twins as well."""
    free = (each for each in equivalent.needs if each.kind is Kind.FUNCTION and not each.parent)
    return [each.qualified_name for each in free if each.name not in core_members("sycl")]


def _awaited(equivalent: Equivalent) -> list[str]:
    added = (each.scope for each in equivalent.needs if each.extends_core)
    return sorted({*added} - {equivalent.source.scope})


def _suits_stand_in(function: Declaration, equivalent: Equivalent) -> bool:
    """There the real class is a base, whose members a template or a namesake would hide."""
    is_plain = function.scope.removeprefix("sycl::") in PLAIN_CORE_CLASSES
    hides = any(each.name in core_members(function.scope) for each in equivalent.needs)
    return is_plain and not hides and "this" not in tokenize(equivalent.code)


def _can_follow(function: Declaration, resolver: Resolver) -> bool:
    """A template's head is read before its class is named, so it must not use the members."""
    classes = list(resolver.enclosing(function))[1:]
    parameters = [each for owner in classes for each in owner.template_parameters or ()]
    is_elsewhere = any(each.extends_core or each.scope == "std" for each in (function, *classes))
    if is_elsewhere or not all(each.name for each in parameters):
        return False
    head = [function.requires or "", *(each.type for each in function.template_parameters or ())]
    names = (resolver.find_own([name], function.scope) for name in identifiers(" ".join(head)))
    return not any(found and found[0].parent for found in names)


def _definition(function: Declaration, classes: list[Declaration], body: str) -> list[OutputLine]:
    """`classes` are those of which it is a member, the outermost first."""
    owner = "".join(f"{_with_own_arguments(each)}::" for each in classes)
    heads = [line for each in classes if each.template_parameters for line in _head(each)]
    heads += _head(function)
    qualifiers = [each for each in function.qualifiers if each not in _ONLY_IN_DECLARATIONS]
    needs_inline = not (function.template_parameters or _is_constant(function))
    defined = replace(
        function,
        parameters=tuple(replace(each, default=None) for each in function.parameters),
        qualifiers=(*[Qualifier.INLINE] * needs_inline, *qualifiers),
        explicit_condition=None,
        value=with_body("", body.split("\n")),
    )
    # Only after the class's name can the result be one of its members.
    trailing = bool(owner) and function.type != "void" and not is_conversion(function)
    return [
        OutputLine(text) for text in (*heads, *function_lines(defined, owner, trailing=trailing))
    ]


def _head(declaration: Declaration) -> list[str]:
    parameters = declaration.template_parameters
    plain = parameters and tuple(replace(each, default=None) for each in parameters)
    return template_lines(replace(declaration, template_parameters=plain))


def _with_own_arguments(owner: Declaration) -> str:
    if owner.specialization is not None:
        return f"{owner.name}<{', '.join(owner.specialization)}>"
    return with_arguments(owner.name, owner)


def _is_constant(function: Declaration) -> bool:
    return not {Qualifier.CONSTEXPR, Qualifier.CONSTEVAL}.isdisjoint(function.qualifiers)
