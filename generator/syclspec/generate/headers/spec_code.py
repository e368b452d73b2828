"""Whether a spec's statements or conditions can stand in a header, judged without a compiler."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from syclspec.core import (
    ALL_CORE_NAMES,
    CORE_CLASSES,
    CORE_DECLARATIONS,
    LATER_LIBRARY,
    STANDARD_CONCEPTS,
    STANDARD_TRAITS,
    core_members,
    function_headers,
    standard_headers,
)
from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    Resolver,
    TypeNode,
    identifiers,
    is_word,
    lookup,
    parse_type,
    scan,
    unmatched_brackets,
)
from syclspec.generate.headers.call_fit import (
    call_arguments,
    may_return,
    may_take,
    needs_mutable_object,
)
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render.repair import texts
from syclspec.render.statements import code_tokens, free_names, local_names

_CORE = frozenset(each.qualified_name for each in CORE_DECLARATIONS)
_PUNCTUATION = re.compile(r"[-+*/%^&|~!=<>?:;,.()\[\]{}]+")
# A compiler reads these in another way than our lexer: digraphs, trigraphs and joined lines.
_DISGUISES = re.compile(r"<%|%>|%:|<:(?!:)|:>|\?\?|\\\s*\n")
_NOT_IN_A_BODY = frozenset({"asm", "extern", "goto", "register", "namespace", "operator"})
_OF_CONTAINERS = frozenset({"begin", "end", "data", "size", "empty", "front", "back", "value"})
_OF_CONTAINERS |= {"push_back", "has_value", "value_or", "first", "second", "c_str", "count"}
_WITH_EFFECTS = frozenset({"filesystem", "thread", "future"})


class UnusableError(Exception):
    """Why the code is left out of the header."""


class HeaderCode:
    """Each check gives the extension's own declarations that the code needs, or raises."""

    def __init__(self, extension: Extension, others: Iterable[Extension]) -> None:
        self._extension = extension
        self.resolver = Resolver(extension, others, KNOWN.shipped_names())
        self._own: dict[str, list[Declaration]] = defaultdict(list)
        self._members: dict[str, list[Declaration]] = defaultdict(list)  # by their own names
        for each in extension.declarations:
            self._own[each.qualified_name].append(each)
            if each.parent or each.extends_core:
                self._members[each.name].append(each)
            if Qualifier.FRIEND in each.qualifiers or self._is_unscoped_enumerator(each):
                self._own[f"{each.scope.rpartition('::')[0]}::{each.name}"].append(each)

    def condition(self, code: str, user: Declaration) -> list[Declaration]:
        """Of an expression or a type on the declaration's template parameters."""
        tokens = _plain_tokens(code)
        if ";" in tokens or not {each.name for each in user.parameters}.isdisjoint(
            identifiers(code)
        ):
            raise UnusableError("it is not about the template's arguments alone")
        needed = self._names(tokens, user, set())
        for each in needed:
            if each.extends_core or self._is_open(each, set()):
                raise UnusableError(f"`{each.name}` is the implementation's to define")
        return needed

    def body(self, code: str, function: Declaration) -> list[Declaration]:
        tokens = _plain_tokens(code)
        if tokens[-1:] not in ([";"], ["}"]) or _has_ellipsis_for_words(tokens):
            raise UnusableError("it is not C++")
        if function.type not in ("void", "auto") and {"return", "throw"}.isdisjoint(tokens):
            raise UnusableError("it returns nothing")
        if not may_return(tokens, function):
            raise UnusableError("it returns a value of another type")
        if "this" in tokens and not _has_object(function):
            raise UnusableError("there is no `this`")
        for text in texts(function):
            found = (self._find([name], function) for name in identifiers(text))
            aliases = (each[0].type for each in found if each and each[0].kind is Kind.ALIAS)
            if any(UNSPECIFIED in (each or "") for each in (text, *aliases)):
                raise UnusableError("the spec leaves one of the function's types open")
        values = {each.name for each in function.parameters if each.name}
        for name, index in local_names(tokens, values).items():
            is_called = any(tokens[n : n + 2] == [name, "("] for n in range(index + 1, len(tokens)))
            if is_called and tokens[index + 1] == "(":
                raise UnusableError(f"it declares the function `{name}`")
        return self._names(tokens, function, values)

    def _names(self, tokens: list[str], user: Declaration, values: set[str]) -> list[Declaration]:
        needed = []
        parameters = self.resolver.template_parameters(user)
        for index, path in free_names(tokens, values):
            if path[0] in parameters:
                continue
            found = self._find(path, user)
            if found is None:
                raise UnusableError(f"nothing is known to declare `{'::'.join(path)}`")
            if found and found[0].kind in FUNCTIONS and not _has_core_namesake(found[0]):
                arguments = call_arguments(tokens, index + 2 * len(path) - 1)
                found = self._callable(found, arguments, user)
                if found[0].kind is Kind.METHOD and len(path) == 1:
                    self._check_const("this", found[0].name, found, user)
            needed += found[:1]
        for index, token in enumerate(tokens):
            is_result = token == "->" and tokens[index - 1] in (")", "]", "mutable")
            if token in (".", "->") and not is_result:
                needed += self._member(tokens, index, user)[:1]
        return needed

    def _find(self, path: list[str], user: Declaration) -> list[Declaration] | None:
        """Its own declarations. There are none for a name of core SYCL, C++ or another spec."""
        scope = user.qualified_name if user.kind in CLASSES else user.scope
        name = self.resolver.qualify("::".join(path), user)
        path = name.split("::")
        if path[0] == "std":
            return [] if path[1:] and _is_standard(path[1]) else None
        for length in range(len(path), 0, -1):
            found = lookup(["::".join(path[:length])], scope, self._own)
            if found and (length == len(path) or self._may_have_more(self._own[found[0]][0])):
                return self._own[found[0]]
        is_core = lookup([name], scope, _CORE) or (
            user.extends_core and name in core_members(scope)
        )
        is_shipped = lookup(path, "", KNOWN.shipped_names())
        # An implementation's names are of no use in the header of a Khronos extension.
        is_shipped = is_shipped if self._extension.vendor != "khr" else None
        return [] if is_core or is_shipped or any(self.resolver.providers(name, user)) else None

    def _callable(
        self,
        overloads: Sequence[Declaration],
        arguments: Sequence[Sequence[str]] | None,
        user: Declaration,
    ) -> list[Declaration]:
        name = overloads[0].name
        fitting = [d for d in overloads if arguments is None or may_take(d, arguments, user)]
        if not fitting:
            raise UnusableError(f"no `{name}` takes those arguments")
        if fitting == [user] and user.template_parameters is None:
            raise UnusableError("it calls only itself")
        is_template = self.resolver.template_parameters(user)
        if not is_template and all(map(_must_be_defined_first, fitting)):
            raise UnusableError(f"`{name}` must be defined before it is called")
        return fitting

    def _member(self, tokens: Sequence[str], dot: int, user: Declaration) -> list[Declaration]:
        at = dot + 1 + (tokens[dot + 1 : dot + 2] == ["template"])
        name = "".join(tokens[at : at + 1])
        receiver = "" if tokens[dot - 2 : dot - 1] in (["."], ["->"]) else tokens[dot - 1]
        owner = self._class_of(receiver, user)
        if not is_word(name) or owner in self.resolver.template_parameters(user):
            return []
        own = self._members.get(name, [])
        if owner.removeprefix("sycl::") in CORE_CLASSES:
            is_foreign = name in core_members(owner)
        elif owner in self.resolver.own and not self._may_have_more(self.resolver.own[owner]):
            is_foreign = False
        else:
            owner, is_foreign = "", name in ALL_CORE_NAMES or name in _OF_CONTAINERS
        own = [each for each in own if each.scope == owner or not (owner or is_foreign)]
        if not (own or is_foreign):
            raise UnusableError(f"nothing is known to declare the member `{name}`")
        if owner and not is_foreign and own[0].kind is Kind.METHOD:
            own = self._callable(own, call_arguments(tokens, at + 1), user)
        if owner and all(each.kind is Kind.METHOD for each in own):
            self._check_const(receiver, name, own, user)
        return own

    def _check_const(
        self, receiver: str, name: str, declared: Sequence[Declaration], user: Declaration
    ) -> None:
        node = self._type_of(receiver, user)
        is_const = node.referred.const if node else Qualifier.CONST in user.qualifiers
        if is_const and needs_mutable_object(self._class_of(receiver, user), name, declared):
            raise UnusableError(f"it calls `{name}` on a constant object")

    def _class_of(self, receiver: str, user: Declaration) -> str:
        """Of `this` or a parameter; else empty."""
        node = self._type_of(receiver, user)
        return node.referred.name if node else user.scope * (receiver == "this")

    def _type_of(self, parameter: str, user: Declaration) -> TypeNode | None:
        written = next((each.type for each in user.parameters if each.name == parameter), "")
        return parse_type(self.resolver.qualify(written, user)) if written else None

    def _may_have_more(self, owner: Declaration) -> bool:
        """Whether it may have members that the spec does not list in it."""
        return bool(owner.bases) or (
            owner.kind is Kind.ALIAS and UNSPECIFIED not in str(owner.type)
        )

    def _is_open(self, declaration: Declaration, seen: set[str]) -> bool:
        """Whether the header lacks its value, so that a condition on it would refuse everything."""
        seen.add(declaration.id)
        if declaration.kind in FUNCTIONS:
            return True
        if declaration.kind not in (Kind.VARIABLE, Kind.CONCEPT):
            is_trait = declaration.kind in CLASSES and declaration.name.startswith(("is_", "has_"))
            has_value = f"{declaration.qualified_name}::value" in self._own
            return (
                is_trait and not has_value and UNSPECIFIED in (*declaration.bases, UNSPECIFIED)[0]
            )
        value = declaration.value or UNSPECIFIED
        if UNSPECIFIED in value:
            return True
        found = (self._find([name], declaration) for name in identifiers(value))
        named = [each[0] for each in found if each and each[0].id not in seen]
        return any(self._is_open(each, seen) for each in named)

    def _is_unscoped_enumerator(self, declaration: Declaration) -> bool:
        enum = self.resolver.own.get(declaration.scope)
        return bool(enum and enum.kind is Kind.ENUM and Qualifier.SCOPED not in enum.qualifiers)


def _plain_tokens(code: str) -> list[str]:
    """The tokens, if no compiler could read more into them: no directive and no stray bracket."""
    tokens = code_tokens(code)
    for token in scan(code):
        is_stray = token.kind is None and not _PUNCTUATION.fullmatch(token.text)
        is_reserved = token.text in _NOT_IN_A_BODY or token.text.startswith(("__", "_Pragma"))
        is_readable = token.is_comment or (token.text.isprintable() and token.text.isascii())
        if is_stray or is_reserved or token.kind == "directive" or not is_readable:
            raise UnusableError("it is not plain C++")
    if not tokens or unmatched_brackets(tokens) or _DISGUISES.search(code):
        raise UnusableError("it is not plain C++")
    return tokens


def _has_ellipsis_for_words(tokens: Sequence[str]) -> bool:
    """`f(a, ...)` and `...;` leave something out, unlike a pack or a fold."""
    return any(
        token == "..."
        and before in ("", ";", "{", "}", ",", "(", "=", "return")
        and after in ";),}"
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ";"], strict=False)
    )


def _is_standard(name: str) -> bool:
    headers = set(standard_headers([name]))
    if headers == {"type_traits"}:
        return name in STANDARD_TRAITS or name[:-2] in STANDARD_TRAITS
    is_later = name in LATER_LIBRARY or name in STANDARD_CONCEPTS
    return is_later or bool(headers - _WITH_EFFECTS or function_headers([name]))


def _has_core_namesake(function: Declaration) -> bool:
    """A call may then be of that one."""
    if function.kind is Kind.FUNCTION:
        return function.name in core_members("sycl")
    return function.extends_core and function.name in core_members(function.scope)


def _must_be_defined_first(function: Declaration) -> bool:
    is_inline = not {"constexpr", "consteval", "inline"}.isdisjoint(function.qualifiers)
    return is_inline or function.type in ("auto", "decltype(auto)")


def _has_object(function: Declaration) -> bool:
    return function.kind is Kind.METHOD and Qualifier.STATIC not in function.qualifiers
