"""Taking apart, comparing and rewriting types that are held as text."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from syclspec.core import C_TYPE
from syclspec.cpp.tokens import is_word, match_brackets, spell, split_at_commas, tokenize

_NO_RENAMES: Mapping[str, str] = MappingProxyType({})
_CV = ("const", "volatile")
_INTEGER_WORDS = ("signed", "unsigned", "short", "long", "int", "char", "double")
_SYCL_NAMESPACES = frozenset({"cl", "sycl", "khr", "oneapi", "intel", "experimental"})
# Those that occur in types and their arguments.
KEYWORDS = frozenset(
    {*_CV, *_INTEGER_WORDS, "void", "bool", "float", "auto", "typename", "template", "class"}
    | {"struct", "enum", "union", "decltype", "sizeof", "noexcept", "true", "false", "nullptr"}
)
ALL_KEYWORDS = KEYWORDS | frozenset(
    """
    alignas alignof and and_eq asm bitand bitor break case catch char8_t char16_t char32_t co_await
    co_return co_yield compl concept const_cast consteval constexpr constinit continue default
    delete do dynamic_cast else explicit export extern for friend goto if inline mutable namespace
    new not not_eq operator or or_eq private protected public register reinterpret_cast requires
    return static static_assert static_cast switch this thread_local throw try typedef typeid using
    virtual wchar_t while xor xor_eq
    """.split()  # noqa: SIM905
)


def identifiers(text: str) -> list[str]:
    """The names that lookup starts from: `std` and `T` in `const std::vector<T>&`."""
    tokens = tokenize(text)
    return [
        token
        for index, token in enumerate(tokens)
        if is_word(token) and token not in KEYWORDS and not _is_member(tokens, index)
    ]


def substitute(text: str, replacements: Mapping[str, str]) -> str:
    """The text with its unqualified names replaced, all at once."""
    tokens = tokenize(text)
    if replacements.keys().isdisjoint(tokens):
        return text
    return spell(_substituted(tokens, replacements))


def _substituted(tokens: Sequence[str], replacements: Mapping[str, str]) -> list[str]:
    result = []
    for index, token in enumerate(tokens):
        if token in replacements and not _is_member(tokens, index):
            result += tokenize(replacements[token])
        else:
            result.append(token)
    return result


def _is_member(tokens: Sequence[str], index: int) -> bool:
    before = tokens[max(index - 2, 0) : index]
    if before[-1:] == ["template"]:
        before = before[:-1]
    return bool(before) and before[-1] in {"::", ".", "->"}


def split_arguments(text: str) -> list[str]:
    """`["pair<A, B>", "3"]` for `pair<A, B>, 3`."""
    tokens = tokenize(text)
    return [spell(tokens[part]) for part in split_at_commas(tokens)]


def split_template(text: str) -> tuple[str, list[str] | None]:
    """`("sycl::vec", ["T", "4"])` for `sycl::vec<T, 4>`; None unless it ends in arguments."""
    tokens = tokenize(text)
    for start, end in match_brackets(tokens).items():
        if end == len(tokens) - 1 and tokens[start] == "<":
            return spell(tokens[:start]), split_arguments(spell(tokens[start + 1 : end]))
    return spell(tokens), None


def strip_qualifiers(text: str) -> str:
    """A type without its reference and its own `const`; `const T*` stays as it is."""
    tokens = _west_const(tokenize(text))
    if tokens[-1:] in (["&"], ["&&"]):
        tokens.pop()
    return spell(_without_own_const(tokens))


def declare(type_: str, name: str) -> str:
    """A declarator: `int (&data)[4]` for `int(&)[4]` and `data`."""
    if not name or not type_.endswith((")", "]", "noexcept", ") const")):
        return f"{type_} {name}".rstrip()
    tokens = tokenize(type_)
    closers = match_brackets(tokens)
    index = 0
    while index < len(tokens):
        if tokens[index] == "[":
            return f"{spell(tokens[:index])} {name}{spell(tokens[index:])}"
        end = closers.get(index, index)
        if tokens[index] == "(" and tokens[index - 1] != "decltype":
            if tokens[end - 1] not in {"*", "&", "&&", "const"}:
                return f"{spell(tokens[:index])} {name}{spell(tokens[index:])}"
            inner = spell([*tokens[index:end], name])
            return f"{spell(tokens[:index])} {inner}{spell(tokens[end:])}"
        index = end + 1
    return f"{type_} {name}"


def canonical_type(text: str, renames: Mapping[str, str] = _NO_RENAMES) -> str:
    """One spelling for all the ways to write a type. It is for comparing, not for compiling.

    Names keep the namespaces that they are written with, so qualify them first.
    """
    return _compact(_substituted(_normal_tokens(text, False), renames))


def canonical_parameter(text: str, renames: Mapping[str, str] = _NO_RENAMES) -> str:
    """As `canonical_type`, and without the `const` that makes no difference to a caller."""
    return _compact(_substituted(_without_own_const(list(_normal_tokens(text, False))), renames))


def short_type(text: str, renames: Mapping[str, str] = _NO_RENAMES) -> str:
    """As `canonical_type`, without SYCL's namespaces: the spelling in ids, and a key for indexes.

    Two types can have one short spelling. `namespaces_agree` tells them apart.
    """
    return _compact(_substituted(_normal_tokens(text, True), renames))


def short_parameter(text: str, renames: Mapping[str, str] = _NO_RENAMES) -> str:
    return _compact(_substituted(_without_own_const(list(_normal_tokens(text, True))), renames))


def namespaces_agree(left: str, right: str) -> bool:
    """Whether two types with one short spelling can be the same, where lookup is not possible.

    `khr::sub_group` agrees with `sub_group` and `sycl::khr::sub_group`, not `sycl::sub_group`.
    """
    lefts, rights = (name_paths(_normal_tokens(text, False)) for text in (left, right))
    return all(
        all(a == b for a, b in zip(reversed(one), reversed(other), strict=False))
        for (_, one), (_, other) in zip(lefts, rights, strict=False)
    )


def name_paths(tokens: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each name that lookup starts from, by index, with the names that `::` joins to it."""
    for index, token in enumerate(tokens):
        if is_word(token) and not _is_member(tokens, index):
            path = [token]
            following = index + 2
            while following < len(tokens) and tokens[following - 1] == "::":
                path.append(tokens[following])
                following += 2
            yield index, path


@lru_cache(maxsize=8192)
def _normal_tokens(text: str, short: bool) -> tuple[str, ...]:
    noise = {"typename", "template", "struct", "class", "enum"}
    tokens = [token for token in tokenize(text) if token not in noise]
    return tuple(_west_const(plain_integers(_without_namespaces(tokens, short))))


def _compact(tokens: Sequence[str]) -> str:
    parts = [""]
    for token in tokens:
        if is_word(parts[-1]) and is_word(token):
            parts.append(" ")
        parts.append(token)
    return "".join(parts)


def _without_namespaces(tokens: list[str], short: bool) -> list[str]:
    """Without the prefixes that never change what is meant; if `short`, without SYCL's too."""
    dropped = _SYCL_NAMESPACES if short else {"cl"}
    result: list[str] = []
    index = 0
    while index < len(tokens):
        token, following = tokens[index], [*tokens[index + 1 : index + 4], "", "", ""]
        previous = result[-1] if result else ""
        if token == "::" and previous != ">" and (previous in KEYWORDS or not is_word(previous)):
            index += 1
        elif following[0] != "::" or previous == "::":
            result.append(token)
            index += 1
        elif short and token == "ext" and following[2] == "::":
            index += 4  # whoever the vendor is
        elif token in dropped or (token == "std" and _is_c_type(following[1])):
            index += 2
        else:
            result.append(token)
            index += 1
    return result


def plain_integers(tokens: list[str]) -> list[str]:
    """`unsigned long` for `long unsigned int`, and `unsigned int` for `unsigned`."""
    result: list[str] = []
    run: list[str] = []
    for token in [*tokens, ""]:
        if token in _INTEGER_WORDS:
            run.append(token)
            continue
        if run:
            size = [word for word in run if word not in {"signed", "unsigned", "int"}] or ["int"]
            sign = [w for w in run if w == "unsigned" or (w == "signed" and "char" in run)]
            result += sorted(sign + size, key=_INTEGER_WORDS.index)
            run = []
        result.append(token)
    return result[:-1]


def _west_const(tokens: list[str]) -> list[str]:
    """`const T&` for `T const&`, at every depth."""
    result: list[str] = []
    starts = [0]  # where the type that is being read begins, at each depth
    for token in tokens:
        if token in _CV and result[-1:] != ["*"] and result[-2:-1] != ["*"]:
            after_const = token == "volatile" and result[starts[-1] : starts[-1] + 1] == ["const"]
            result.insert(starts[-1] + after_const, token)
            continue
        result.append(token)
        if token in {"<", "("}:
            starts.append(len(result))
        elif token == ",":
            starts[-1] = len(result)
        elif token in {">", ")"} and len(starts) > 1:
            starts.pop()
    return result


def _without_own_const(tokens: list[str]) -> list[str]:
    while tokens and tokens[-1] in _CV:
        tokens = tokens[:-1]
    while tokens and tokens[0] in _CV and tokens[-1] not in {"*", "&", "&&", "]", ")"}:
        tokens = tokens[1:]
    return tokens


def _is_c_type(name: str) -> bool:
    return name == "nullptr_t" or C_TYPE.fullmatch(name) is not None
