"""Rewriting any mix of statements and definitions, so that the compiler can take it."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from syclspec.cpp import CLOSERS, Token, is_word, match_brackets
from syclspec.lint.compile.messages import Advice
from syclspec.lint.compile.preprocessor import ELIDED, Preprocessed
from syclspec.model import Severity

EXTEND = "syclspec_extend"  # gives an object of a core class the members that the spec adds

_CONTROL = frozenset({"if", "else", "for", "while", "do", "switch", "try", "catch", "{"})
_STATEMENT_WORDS = _CONTROL | {"return", "new", "delete", "throw", "case", "goto"}
_TYPE_KEYS = frozenset({"class", "struct", "enum", "union"})
_DECLARATION = re.compile(r"[\w:]+( :: \w+)*+( < .* >>?( :: \w+)*+)?( [*&]+)*+ \w")


class BracketMismatch(NamedTuple):
    bracket: Token
    found: Token | None  # what came in place of an opener's partner; None for the code's end

    def advice(self, code: Preprocessed) -> Advice:
        bracket, found = self
        lines = found.line - bracket.line if found else 0
        has_gap = any(bracket.line <= gap <= bracket.line + lines for gap in code.gaps)
        severity = Severity.WARNING if has_gap else Severity.ERROR
        if bracket.text not in CLOSERS:
            return Advice(severity, f"Nothing opens this `{bracket.text}`.", "Add its partner.")
        later = {0: "on this line", 1: "on the next line"}.get(lines, f"{lines} lines later")
        where = f"the `{found.text}` that comes {later}" if found else "the code ends"
        message = f"This `{bracket.text}` is not closed before {where}."
        return Advice(severity, message, f"Add the missing `{CLOSERS[bracket.text]}`.")


def bracket_pairs(texts: Sequence[str]) -> dict[int, int]:
    """As `match_brackets`, for the compiler's tokens, of which `>>` may close two lists."""
    places = [index for index, text in enumerate(texts) for _ in range(1 + (text == ">>"))]
    single = [">" if texts[index] == ">>" else texts[index] for index in places]
    return {places[opener]: places[closer] for opener, closer in match_brackets(single).items()}


def balanced(tokens: Sequence[Token]) -> tuple[list[Token], list[BracketMismatch]]:
    """The tokens with every bracket paired, and each bracket that was not."""
    texts = _texts(tokens)
    # The head of a `for` holds semicolons, so they must not end a bracket here.
    closers = match_brackets(["," if text in {";", "<"} else text for text in texts])
    openers = {closer: opener for opener, closer in closers.items()}
    result: list[Token] = []
    mismatches: list[BracketMismatch] = []
    pending: list[int] = []

    def close(found: Token | None) -> None:
        opener = tokens[pending.pop()]
        mismatches.append(BracketMismatch(opener, found))
        result.append((found or tokens[-1]).becoming(CLOSERS[opener.text]))

    for index, token in enumerate(tokens):
        if index in openers:
            while pending[-1] != openers[index]:
                close(token)
            pending.pop()
        elif token.text in CLOSERS.values():
            if pending and pending[-1] not in closers:
                close(token)
            else:
                mismatches.append(BracketMismatch(token, None))
            continue
        elif token.text in CLOSERS:
            pending.append(index)
        elif token.text == ";":
            while pending and pending[-1] not in closers and texts[pending[-1]] != "{":
                close(token)
        result.append(token)
    while pending:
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
    openers = {closer: opener for opener, closer in sorted(bracket_pairs(texts).items())[::-1]}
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
