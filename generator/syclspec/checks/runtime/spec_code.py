"""Which of a spec's C++ may be run, and how it is written outside its declaration's scope.

No name is passed on as the spec spells it. Each is written in full, from `::sycl` or `::std`, or
gets a prefix if it is a variable. So a name that is misjudged here fails to compile, and cannot
reach a namesake in the C library.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, checked, is_name
from syclspec.core import ALL_CORE_NAMES, C_TYPE, CORE_DECLARATIONS, has_vendor_prefix
from syclspec.cpp import ALL_KEYWORDS, is_word, lookup, name_paths, scan, tokenize
from syclspec.model import Extension, Kind, Qualifier
from syclspec.model.facts import THIS
from syclspec.render.statements import code_tokens, local_names

PREFIX = "spec_"  # of every variable that a spec names

_PURE = re.compile(
    # Types and traits.
    r"array|byte|complex|initializer_list|nullopt|nullptr_t|numeric_limits|optional|pair|span"
    r"|string|string_view|tuple|vector|allocator|dynamic_extent|plus|minus|multiplies|less|greater"
    r"|(is|add|remove|make)_(?!shared|unique)\w+|(true|false)_type|(integral|bool)_constant"
    r"|(enable_if|conditional|decay|common_type|underlying_type|iterator_traits)(_t)?"
    # Functions of their arguments alone.
    r"|move|forward|declval|as_const|addressof|swap|exchange|get|size|data|begin|end|distance"
    r"|min|max|clamp|accumulate|count|find|equal|(copy|fill)(_n)?|mem(cpy|set|cmp)|gcd|lcm"
    r"|f?abs|f(min|max|ma|mod)|floor|ceil|trunc|round|sqrt|exp2?|log2?|pow|sin|cos|is(nan|inf)"
)
# `a<b>::c` can also be two comparisons with the global `c`, so only these may follow `>::`.
_TRAIT_MEMBERS = frozenset(
    {"value", "type", "value_type", "return_type", "dimensions", "size"}
    | {"min", "max", "lowest", "epsilon", "digits", "infinity"}
)
_STANDARD_MEMBERS = _TRAIT_MEMBERS | {
    *("at", "back", "begin", "data", "empty", "end", "first", "front", "has_value", "imag"),
    *("push_back", "real", "second", "value_or"),
}
_KEYWORDS = frozenset(
    {"auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned"}
    | {"void", "const", "constexpr", "typename", "template", "true", "false", "nullptr"}
    | {"sizeof", "alignof", "decltype", "static_cast", "const_cast", "reinterpret_cast"}
    | {"return", "if", "else", "for", "while", "break", "continue", "and", "or", "not"}
)
_INTERNAL = frozenset({"detail", "details", "impl", "internal"})
_NUMBER = re.compile(r"(0[xXbB][\da-fA-F]+|[\d.]+([eE][-+]?\d+)?)[uUlLfF]*", re.ASCII)
_CORE_KINDS = {each.qualified_name: each.kind for each in CORE_DECLARATIONS}
_OF_AN_OBJECT = (Kind.METHOD, Kind.FIELD)


class Forbidden(Exception):
    """The spec's code may not be run. The message says why."""


class SpecCode:
    def __init__(self, extensions: Iterable[Extension]) -> None:
        self._kinds: dict[str, str] = dict(_CORE_KINDS)
        self._members = {*ALL_CORE_NAMES, *_STANDARD_MEMBERS}
        for extension in extensions:
            for each in extension.declarations:
                if each.kind is not Kind.MACRO and each.qualified_name.startswith("sycl::"):
                    self._members.add(each.name)
                    if Qualifier.FRIEND not in each.qualifiers:
                        is_static = Qualifier.STATIC in each.qualifiers
                        self._kinds[each.qualified_name] = "static" if is_static else each.kind

    def rewritten(self, code: str, setting: Setting, variables: Mapping[str, str]) -> str:
        """Statements or an expression, on one line.

        `variables` has the C++ for each parameter, and for `THIS` if there is an object.
        """
        tokens = [token for token in scan(code) if not token.is_comment]
        gaps = [
            " " * (token.offset > before.offset + before.length)
            for before, token in zip([*tokens[:1], *tokens], tokens, strict=False)
        ]
        texts = [token.text for token in tokens]
        _require_plain(_joined(gaps, texts).replace(";", ","))
        for token in tokens:
            is_number = token.kind == "number" and _NUMBER.fullmatch(token.text)
            if token.kind not in {None, "word"} and not is_number:
                raise Forbidden(f"it holds `{token.text}`")
        declared = local_names(code_tokens(_joined(gaps, texts)), variables)
        written = list(texts)
        index = 0
        while index < len(texts):
            start, index = index, index + 1
            before = _before(texts, start)
            if texts[start] == "...":
                if not _ends_expansion(texts, start):
                    raise Forbidden("it holds `...`")
                written[start] = ""  # a sample gives each pack one element
            elif not is_word(texts[start]) or texts[start] in _KEYWORDS:
                continue
            elif texts[start] == "this" and THIS in variables:
                written[start] = f"(::std::addressof({variables[THIS]}))"
            elif before in {".", "->"}:
                self._require_members([texts[start]])
            elif before == "::" and _before(texts, start - 1) in {">", ")"}:
                if texts[start] not in _TRAIT_MEMBERS:
                    raise _unresolved([texts[start]])
            else:
                path = [texts[start]]
                while texts[index : index + 1] == ["::"] and index + 1 < len(texts):
                    path.append(texts[index + 1])
                    index += 2
                is_local = start >= declared.get(path[0], len(texts))
                if before == "::":
                    start -= 1
                    name = self._global(path, "")
                elif len(path) == 1 and is_name(path[0]) and (is_local or path[0] in variables):
                    name = PREFIX + path[0] if is_local else variables[path[0]]
                else:
                    opens = texts[index : index + 1] == ["<"]
                    name = self._name(path, setting, variables.get(THIS), is_template_id=opens)
                written[start:index] = [f" {name}", *[""] * (index - start - 1)]
        return _tidied(_joined(gaps, written))

    def _name(
        self, path: list[str], setting: Setting, object_: str | None, *, is_template_id: bool
    ) -> str:
        if path[0] in ALL_KEYWORDS or not all(map(is_name, path)):
            raise Forbidden(f"it holds `{'::'.join(path)}`")
        if setting.sample.arguments.get(path[0]):
            self._require_members(path[1:])
            return "::".join(path)
        declaration = setting.declaration
        if setting.owner and path[0] == declaration.scope.rpartition("::")[2] and not path[1:]:
            return f"::{declaration.scope}" if is_template_id else setting.owner
        if setting.owner and (kind := self._kinds.get(f"{declaration.scope}::{path[0]}")):
            self._require_members(path[1:])
            on = f"{object_}." if kind in _OF_AN_OBJECT and object_ else f"{setting.owner}::"
            return on + "::".join(path)
        if len(path) == 1 and C_TYPE.fullmatch(path[0]):
            return f"::std::{path[0]}"
        if not lookup(path, declaration.scope, self._kinds):
            path = setting.names.qualify("::".join(path), declaration).split("::")
        return self._global(path, declaration.scope)

    def _global(self, path: list[str], scope: str) -> str:
        if not all(map(is_name, path)):
            raise _unresolved(path)
        if _is_pure(path):
            return "::" + "::".join(path)
        found = lookup(path, scope, self._kinds)
        if not found or not is_public(found[0]):
            raise _unresolved(path)
        name, length = found
        self._require_members(path[length:])
        return "::".join(["", name, *path[length:]])

    def _require_members(self, names: Sequence[str]) -> None:
        for name in names:
            if not is_name(name) or not (name in self._members or has_vendor_prefix(name)):
                raise _unresolved([name])


def is_public(qualified_name: str) -> bool:
    """Whether a name is within SYCL's namespace, and no part of an implementation's insides."""
    first, *rest = qualified_name.removeprefix("::").split("::")
    return first == "sycl" and bool(rest) and _INTERNAL.isdisjoint(rest)


def require_harmless(type_: str, template_parameters: Iterable[str]) -> None:
    """For a type or a template's argument, as a `Setting` writes it, that objects are made of."""
    tokens = tokenize(type_)
    if "[" in tokens:  # compilers take a bound that is computed when the code runs
        raise Forbidden(f"it needs the array `{type_}`")
    known = {*template_parameters, *_KEYWORDS, "volatile"}
    for index, token in enumerate(tokens):
        is_global = token == "::" and not _ends_name(tokens[max(index - 1, 0) : index])
        if is_global and tokens[index + 1 : index + 2] not in (["sycl"], ["std"]):
            raise _unresolved(tokens[index + 1 : index + 2])
        if is_global:
            tokens[index] = ","
    for _, path in name_paths(tokens):
        is_alias = not path[1:] and path[0].endswith("_t")  # no function is named so
        if not (path[0] in known or is_alias or _is_pure(path) or is_public("::".join(path))):
            raise _unresolved(path)


def _ends_name(tokens: Sequence[str]) -> bool:
    return any(
        each in {">", ")"} or (is_word(each) and each not in ALL_KEYWORDS) for each in tokens
    )


def _is_pure(path: Sequence[str]) -> bool:
    is_listed = len(path) > 1 and (_PURE.fullmatch(path[1]) or C_TYPE.fullmatch(path[1]))
    return path[0] == "std" and bool(is_listed) and _TRAIT_MEMBERS.issuperset(path[2:])


def _unresolved(path: Sequence[str]) -> Forbidden:
    name = "::".join(path)
    return Forbidden(f"`{name}` is not SYCL's, a given spec's or a pure standard facility")


def _require_plain(text: str) -> None:
    try:
        checked(text)
    except Unwritable:
        raise Forbidden("it is not plain C++") from None
    if found := re.search(r"\?\?|\[ ?\[|\( ?[*&] ?\)", text):
        raise Forbidden(f"it holds `{found[0]}`")


def _before(texts: Sequence[str], index: int) -> str:
    earlier = [each for each in texts[max(index - 2, 0) : index] if each != "template"]
    return earlier[-1] if earlier else ""


def _ends_expansion(texts: Sequence[str], index: int) -> bool:
    before = _before(texts, index)
    return (before == ")" or is_word(before)) and texts[index + 1 : index + 2] in ([")"], [","])


def _joined(gaps: Sequence[str], texts: Sequence[str]) -> str:
    return "".join(gap + text for gap, text in zip(gaps, texts, strict=True))


def _tidied(text: str) -> str:
    return re.sub(r"(?<=[(\[ ]) +", "", text).strip()
