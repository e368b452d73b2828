"""Slips that leave no doubt about what was meant. Each is mended, and reported."""

import re

from syclspec.cpp.entities import Fault
from syclspec.cpp.tokens import Token, is_word, match_brackets, spell
from syclspec.cpp.types import KEYWORDS
from syclspec.model.declarations import Qualifier

_DECORATION = re.compile(
    r"(__)?(SYCL|DPCPP|ESIMD)_[A-Z_0-9]+\Z|__(attribute__|declspec)\Z|alignas\Z"
)
_DECORATION_STARTS = ("[", "__", "SYCL_", "DPCPP_", "ESIMD_", "alignas")
_IGNORED = frozenset({"__restrict__", "__restrict", "mutable", "thread_local", "constinit"})


def without_decorations(tokens: list[Token]) -> tuple[list[Token], tuple[Qualifier, ...]]:
    """The statement without attributes and their macros, and what those said."""
    texts = [token.text for token in tokens]
    if not any(text in _IGNORED or text.startswith(_DECORATION_STARTS) for text in texts):
        return tokens, ()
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
        elif _DECORATION.match(texts[index]) and (not kept or kept[-1].text in {">", "struct"}):
            end = closers.get(index + 1, index) if texts[index + 1 : index + 2] == ["("] else index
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
    return is_spaced and left.text != "template" and left.line == right.line


def repaired(tokens: list[Token], faults: list[Fault]) -> list[Token]:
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
            Fault(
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
            and (before == ">" or after in {")", "&"})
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
