"""C++ that declares names of its own: a function's body, a lambda or a requires-expression."""

from collections.abc import Callable, Collection, Iterator, Sequence

from syclspec.cpp import (
    ALL_KEYWORDS,
    CLOSERS,
    KEYWORDS,
    is_word,
    match_brackets,
    name_paths,
    scan,
    tokenize,
)

_BEFORE_A_NAME = frozenset({">", "&", "&&", "*", "..."})
_AFTER_A_NAME = frozenset({"=", ";", ",", ")", "(", "{", "[", ":"})
_BEFORE_A_TYPE = frozenset(
    {"", ";", "{", "}", "(", ",", "const", "constexpr", "static", "typename"}
)


def with_body(initialisers: str, lines: Sequence[str]) -> str:
    """The `value` of a function that a header defines: a first line, and then the body's."""
    return "\n".join([initialisers, *lines])


def has_statements(text: str) -> bool:
    """Whether an expression holds a lambda or a requires-expression."""
    tokens = tokenize(text)
    return "{" in tokens and not {"requires", "["}.isdisjoint(tokens)


def code_tokens(code: str) -> list[str]:
    """With commas for the semicolons in `for (a; b; c)`, which would end the parenthesis."""
    return _with_commas(tokenize(code))


def local_names(tokens: Sequence[str], values: Collection[str] = ()) -> dict[str, int]:
    """Each name that the code declares, with the index of its first declaration.

    `values` are known not to be types, so that `(a * b)` declares no `b`.
    """
    closers = match_brackets(tokens)
    openers = {end: start for start, end in closers.items()}
    found: dict[str, int] = {}
    for index, token in enumerate(tokens):
        before, after = _at(tokens, index - 1), _at(tokens, index + 1)
        if token == "[" and before in {"auto", "&", "&&"} and "auto" in tokens[index - 2 : index]:
            bound = range(index + 1, closers.get(index, index), 2)
            found |= {tokens[at]: at for at in bound if tokens[at] not in found}
        elif _is_name(token) and token not in found and after in _AFTER_A_NAME:
            is_capture = after == "=" and before == "["
            start = _start_of_type(tokens, index - 1, openers)
            is_typed = start is not None and tokens[start] not in {*values, *found}
            if is_capture or before == "using" or is_typed:
                found[token] = index
    return found


def free_names(
    tokens: Sequence[str], values: Collection[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """The names that must be declared outside the code, as `name_paths` gives them."""
    declared = local_names(tokens, values)
    for index, path in name_paths(tokens):
        is_local = index >= declared.get(path[0], len(tokens)) or path[0] in values
        if _is_name(path[0]) and not is_local:
            yield index, path


def with_names_rewritten(code: str, rewrite: Callable[[str], str], values: Collection[str]) -> str:
    """The code on its own lines, without comments, and with each free name rewritten."""
    scanned = [token for token in scan(code) if not token.is_comment]
    texts = [token.text for token in scanned]
    tokens = _with_commas(texts)
    for index, path in free_names(tokens, values):
        end = index + 2 * len(path) - 1
        texts[index:end] = [rewrite("::".join(path)), *[""] * (end - index - 1)]
    closers = match_brackets(tokens)
    for index, end in closers.items():
        # `object.get<T>()` needs the keyword if the object's type depends on a template parameter.
        is_call = tokens[index] == "<" and _at(tokens, end + 1) == "("
        if is_call and _at(tokens, index - 2) in {".", "->"}:
            texts[index - 1] = f"template {texts[index - 1]}"
    parts: list[str] = []
    line = column = 0
    for token, text in zip(scanned, texts, strict=True):
        is_first = token.line > line or not parts
        parts += ["\n" + " " * token.column if is_first else " " * (token.column > column), text]
        line, column = token.end
    return "".join(parts).lstrip("\n")


def _with_commas(tokens: Sequence[str]) -> list[str]:
    result, opened = [], []
    for token in tokens:
        if token in CLOSERS:
            opened.append(token)
        elif opened and token == CLOSERS[opened[-1]]:
            opened.pop()
        result.append("," if token == ";" and opened[-1:] == ["("] else token)
    return result


def _start_of_type(tokens: Sequence[str], end: int, openers: dict[int, int]) -> int | None:
    """Of the type that ends at this index, if one does and it begins a declaration."""
    while _at(tokens, end) in _BEFORE_A_NAME - {">"} or _at(tokens, end) == "const":
        end -= 1
    while True:
        if _at(tokens, end) == ">" or _at(tokens, openers.get(end, 0) - 1) == "decltype":
            end = openers.get(end, 0) - 1
        word = _at(tokens, end)
        if word in KEYWORDS - {"sizeof", "true", "false", "nullptr", "typename", "template"}:
            return end
        if not _is_name(word):
            return None
        if _at(tokens, end - 1) != "::":
            return end if _at(tokens, end - 1) in _BEFORE_A_TYPE else None
        end -= 2


def _is_name(token: str) -> bool:
    return is_word(token) and token not in ALL_KEYWORDS


def _at(tokens: Sequence[str], index: int) -> str:
    return tokens[index] if 0 <= index < len(tokens) else ""
