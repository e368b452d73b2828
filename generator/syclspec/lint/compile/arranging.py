"""Making a translation unit of an example, which may be any mix of statements and definitions."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from syclspec.cpp.tokens import CLOSERS, Token, is_word
from syclspec.lint.compile.lexing import ELIDED

EXTEND = "syclspec_extend"  # gives an object of a core class the members that the spec adds

_CONTROL = frozenset({"if", "else", "for", "while", "do", "switch", "try", "catch", "{"})
_STATEMENT_WORDS = _CONTROL | {"return", "new", "delete", "throw", "case", "goto"}
_TYPE_KEYS = frozenset({"class", "struct", "enum", "union"})
_DECLARATION = re.compile(r"[\w:]+( :: \w+)*+( < .* >>?( :: \w+)*+)?( [*&]+)*+ \w")


@dataclass(frozen=True, slots=True)
class Mismatch:
    opener: Token
    found: Token | None  # what came in place of its closer; None for the example's end


def balanced(tokens: Sequence[Token]) -> tuple[list[Token], list[Mismatch]]:
    """The tokens with every bracket closed, and each bracket that was not."""
    result: list[Token] = []
    mismatches = []
    open_brackets: list[tuple[Token, bool]] = []  # each with whether `;` may stand in it
    counts = dict.fromkeys(CLOSERS.values(), 0)

    def close(found: Token | None) -> None:
        opener, _ = open_brackets.pop()
        counts[CLOSERS[opener.text]] -= 1
        if found is None or CLOSERS[opener.text] != found.text:
            mismatches.append(Mismatch(opener, found))
            result.append((found or tokens[-1]).becoming(CLOSERS[opener.text]))

    for token in tokens:
        if token.text in CLOSERS:
            is_head = bool(result) and result[-1].text in _CONTROL | {"constexpr"}
            open_brackets.append((token, token.text == "{" or is_head))
            counts[CLOSERS[token.text]] += 1
        elif token.text in counts:
            if not counts[token.text]:
                if open_brackets:
                    close(token)
                continue  # it closes something that the fragment does not show
            while CLOSERS[open_brackets[-1][0].text] != token.text:
                close(token)
            close(token)
        elif token.text == ";":
            while open_brackets and not open_brackets[-1][1]:
                close(token)
        result.append(token)
    while open_brackets:
        close(None)
    return result, mismatches


def split_by_scope(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """What must stand in a namespace, and what can stand in a function. Brackets must balance."""
    chunks = [chunk for chunk in _chunks(tokens) if _texts(chunk[:2]) != ["namespace", "std"]]
    last = max((index for index, chunk in enumerate(chunks) if _needs_namespace(chunk)), default=-1)
    outer: list[Token] = []
    inner: list[Token] = []
    for index, chunk in enumerate(chunks):
        is_outer = index <= last and (_needs_namespace(chunk) or _is_declaration(chunk))
        (outer if is_outer else inner).extend(chunk)
    return outer, inner


def classes_and_members(tokens: Sequence[Token]) -> tuple[set[str], dict[str, bool]]:
    """The classes that the code defines; and their aliases and data, each with whether static."""
    classes, members, is_static = set(), {}, False
    in_class: list[bool] = []  # for each open bracket
    pending = None
    texts = ["", *_texts(tokens), ""]
    for before, text, after in zip(texts, texts[1:], texts[2:], strict=False):
        if before in {"class", "struct"} and after in {"{", ":", "final"}:
            pending = text
        elif text in CLOSERS:
            in_class.append(text == "{" and pending is not None)
            classes |= {pending} if pending else set()
            pending = None
        elif text in CLOSERS.values():
            del in_class[-1:]
        elif in_class[-1:] == [True] and is_word(text) and after in {";", "="} and before != "=":
            members[text] = is_static
        is_static = text == "static" or (is_static and text not in {";", "{"})
    return classes, members


def with_objects_extended(tokens: Sequence[Token], members: Collection[str]) -> list[Token]:
    """`syclspec_extend(q).member` for each `q.member`."""
    texts = _texts(tokens)
    openers = _openers(texts)
    starts: dict[int, int] = {}
    dots = set()
    for index, text in enumerate(texts):
        dot = index - 1 - (texts[index - 1 : index] == ["template"])
        if text in members and dot > 0 and texts[dot] == ".":
            start = _expression_start(texts, openers, dot)
            starts[start] = starts.get(start, 0) + 1
            dots.add(dot)
    result = []
    for index, token in enumerate(tokens):
        result += [token.becoming(EXTEND), token.becoming("(")] * starts.get(index, 0)
        result += [token.becoming(")"), token] if index in dots else [token]
    return result


def _expression_start(texts: Sequence[str], openers: dict[int, int], end: int) -> int:
    """Where the postfix expression that stops before `end` begins."""
    start = end
    while start > 0:
        before, first = texts[start - 1], texts[start]
        is_name = is_word(before) and before not in _STATEMENT_WORDS
        if before in {".", "->", "::"} or (before == "template" and is_word(first)):
            start -= 1
        elif is_word(first):
            break
        elif start - 1 in openers and not (before == "}" and first == "::"):
            start = openers[start - 1]
        elif is_name:
            start -= 1
        else:
            break
    return start


def _openers(texts: Sequence[str]) -> dict[int, int]:
    """The opener of each closing bracket, and of each `>` that seems to end template arguments."""
    openers = {}
    stack: list[int] = []
    for index, text in enumerate(texts):
        if text in CLOSERS or (text == "<" and index and is_word(texts[index - 1])):
            stack.append(index)
        elif text in {">", ">>"}:
            for _ in text:
                if stack and texts[stack[-1]] == "<":
                    openers[index] = stack.pop()
        elif text in {")", "]", "}", ";"}:
            while stack and texts[stack[-1]] == "<":
                stack.pop()
            if stack and text != ";":
                openers[index] = stack.pop()
    return openers


def _chunks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The statements and declarations that lie outside all brackets."""
    start = depth = 0
    ends_with_semicolon = False
    for index, token in enumerate(tokens):
        depth += (token.text in CLOSERS) - (token.text in CLOSERS.values())
        if depth:
            continue
        before = tokens[index - 1].text if index > start else ""
        after = tokens[index + 1].text if index + 1 < len(tokens) else ""
        ends_with_semicolon |= token.text in _TYPE_KEYS and before not in {"<", ","}
        goes_on = ends_with_semicolon or after in {";", ",", ".", "(", "{", "else", "catch"}
        if (token.text == ";" and after != "else") or (token.text == "}" and not goes_on):
            yield tokens[start : index + 1]
            start, ends_with_semicolon = index + 1, False
    if start < len(tokens):
        yield [*tokens[start:], tokens[-1].becoming(";")]


def _needs_namespace(chunk: Sequence[Token]) -> bool:
    texts = _texts(chunk)
    if texts[0] in {"template", "extern", "SYCL_EXTERNAL", "inline"}:
        return True
    if texts[0] == "namespace":
        return "{" in texts
    if "{" not in texts or texts[0] in _STATEMENT_WORDS | _TYPE_KEYS:
        return False
    head = texts[: texts.index("{")]
    is_function = "(" in head and head.count("(") == head.count(")")
    return is_function and not {"=", "."} & set(head[: head.index("(")]) and head[-1] != ELIDED


def _is_declaration(chunk: Sequence[Token]) -> bool:
    texts = _texts(chunk[:40])
    if texts[0] in _STATEMENT_WORDS:
        return False
    return texts[0] == "static_assert" or _DECLARATION.match(" ".join(texts)) is not None


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]
