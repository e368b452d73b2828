"""Slips that leave no doubt about what was meant. Each is mended, and reported."""

import re
from collections.abc import Mapping, Sequence

from syclspec.cpp.entities import CodeFault, UnreadableError
from syclspec.cpp.grammar import SPECIFIERS
from syclspec.cpp.tokens import Token, is_word, match_brackets, spell
from syclspec.cpp.type_tree import DeclaratorParser, is_name
from syclspec.cpp.types import KEYWORDS
from syclspec.model.declarations import Qualifier

_MACRO_NAME = re.compile(r"_*[A-Z][A-Z0-9]*_[A-Z_0-9]+\Z")
_ATTRIBUTE = re.compile(r"[A-Z_]*SYCL\d*_[A-Z_0-9]+\Z|(__attribute__|__declspec|alignas)\Z")
_IGNORED = frozenset(
    {"__restrict__", "__restrict", "mutable", "thread_local", "constinit"}
    | {"__cdecl", "__stdcall", "__fastcall", "__vectorcall", "__regcall"}
)


def decoration_end(tokens: Sequence[Token], closers: Mapping[int, int], index: int) -> int | None:
    """If a macro or keyword that stands for an attribute starts here, the index of its end.

    A name in capitals can also be a result's type, so a whole type and a name must follow it.
    """
    text = tokens[index].text
    if not (_ATTRIBUTE.match(text) or _MACRO_NAME.match(text)):
        return None
    has_arguments = index + 1 in closers and tokens[index + 1].text == "("
    end = closers[index + 1] if has_arguments else index
    if _ATTRIBUTE.match(text):
        return end
    following = [token.text for token in tokens[end + 1 : end + 40]]
    if following[:1] and following[0] in {*SPECIFIERS, "template", "struct", "class"}:
        return end
    parser = DeclaratorParser(following)
    try:
        parser.pointers(parser.base_type())
    except UnreadableError:
        return None
    return end if is_name(parser.peek()) or parser.peek().startswith("operator") else None


def without_decorations(tokens: list[Token]) -> tuple[list[Token], tuple[Qualifier, ...]]:
    """The statement without attributes and their macros, and what those said."""
    texts = [token.text for token in tokens]
    closers = match_brackets(texts)
    kept: list[Token] = []
    said = ""
    index = 0
    while index < len(texts):
        end = None
        if texts[index : index + 2] == ["[", "["]:
            end = closers.get(index)
        elif texts[index] in _IGNORED:
            end = index
        elif not kept or kept[-1].text in {">", "struct", "class", '"C"', *SPECIFIERS}:
            end = decoration_end(tokens, closers, index)
        if end is None:
            kept.append(tokens[index])
            end = index
        else:
            said += "".join(texts[index : end + 1]).lower()
        index = end + 1
    return kept, tuple(each for each in (Qualifier.DEPRECATED, Qualifier.NODISCARD) if each in said)


def _with_comparisons_bracketed(tokens: list[Token]) -> list[Token]:
    """`enable_if_t<(N < 4)>` for `enable_if_t<N < 4>`, whose brackets do not pair up."""
    texts = [token.text for token in tokens]
    if texts.count("<") <= texts.count(">"):
        return tokens
    result: list[Token] = []
    is_open = False
    for index, token in enumerate(tokens):
        if is_open and token.text in {",", ">"}:
            result.append(token.becoming(")"))
            is_open = False
        elif token.text == "<" and not is_open and _is_comparison(tokens, index):
            result.insert(-1, token.becoming("("))
            is_open = True
        result.append(token)
    return tokens if is_open else result


def _is_comparison(tokens: list[Token], index: int) -> bool:
    """Whether this `<` has a space on each side, and a template argument's one word before it."""
    if not 2 <= index < len(tokens) - 1 or tokens[index - 2].text not in {"<", ",", "&&", "||"}:
        return False
    left, sign, right = tokens[index - 1 : index + 2]
    is_spaced = left.column + len(left.text) < sign.column < right.column - 1
    ends = (token.text for token in tokens[index : index + 16] if token.text in {",", ">", ")"})
    return (
        next(ends, "") != ")" and is_spaced and left.text != "template" and left.line == right.line
    )


def repaired(tokens: list[Token], faults: list[CodeFault]) -> list[Token]:
    result: list[Token] = []
    tokens = _with_comparisons_bracketed(tokens)
    texts = ["", "", *(token.text for token in tokens), ""]

    has_stray = texts.count(">") > texts.count("<")
    closed = {index - 2 for index in match_brackets(texts).values()} if has_stray else set()

    depth = 0

    def report(at: Token, first: int, last: int, meant: str, message: str) -> None:
        found = tokens[max(first, 0) : last + 1]
        written = spell(token.text for token in found)
        remedy = f"Write `{meant}`." if meant else "Remove it."
        faults.append(
            CodeFault(
                at=at,
                start=found[0].start,
                end=found[-1].end,
                lost=False,
                message=message,
                remedy=remedy,
                subject=written,
                certain=True,
            )
        )

    for index, token in enumerate(tokens):
        earlier, before, text, after = texts[index : index + 4]
        depth += (before == "(") - (before == ")")
        if text == "..." and after in {",", ")", ">"} and _is_pack_name(earlier, before):
            message = f"The dots of the pack `{before}` must come before its name."
            report(token, index - 1, index, f"{earlier}... {before}", message)
            result.insert(-1, token)
        elif text in {"&", "&&"} and before in {"&", "&&"}:
            report(token, index - 1, index, before, "A reference to a reference is not valid C++.")
        elif text == "," and after in {")", ">", ","}:
            report(token, index, index + 1, "", "No parameter follows this comma.")
        elif (
            has_stray
            and text == ">"
            and (
                after in {")", "&"}
                or (before == ">" and index - 1 in closed and tokens[index - 1].end == token.start)
            )
            and index not in closed
        ):
            report(token, index - 1, index, "", "This `>` closes nothing.")
        elif depth == 1 and _follows_whole_parameter(tokens, index):
            message = f"A comma is missing after `{before}`."
            report(tokens[index - 1], index - 1, index - 1, f"{before},", message)
            result += [token.becoming(","), token]
        elif text == ":" and _is_half_a_scope(tokens, index):
            message = f"`{before}:{after}` has a single colon."
            report(token, index - 1, index + 1, f"{before}::{after}", message)
            result.append(token.becoming("::"))
        else:
            result.append(token)
    return result


def _follows_whole_parameter(tokens: list[Token], index: int) -> bool:
    """Whether a line starts with a type here, and the one before ended in a type and a name."""
    if not 2 <= index < len(tokens) - 1 or tokens[index - 1].line == tokens[index].line:
        return False
    earlier, name, text, after = (token.text for token in tokens[index - 2 : index + 2])
    starts_parameter = is_word(text) and after not in {",", ")", "="}
    return (
        starts_parameter
        and (_is_pack_name(earlier, name) or (earlier in "*>" and _is_pack_name("&", name)))
        and earlier != "typename"
    )


def _is_pack_name(earlier: str, name: str) -> bool:
    after_type = earlier in {"typename", "class", "&", "&&"} or (
        is_word(earlier) and earlier not in {"const", "volatile"}
    )
    return after_type and is_word(name) and name not in KEYWORDS


def _is_half_a_scope(tokens: list[Token], index: int) -> bool:
    if not 0 < index < len(tokens) - 1 or any(
        t.text in {"class", "struct", "enum"} for t in tokens[max(index - 3, 0) : index]
    ):
        return False
    before, colon, after = tokens[index - 1 : index + 2]
    touching = before.column + len(before.text) == colon.column == after.column - 1
    return touching and is_word(before.text) and is_word(after.text)
