"""The conventions by which a synopsis departs from C++: placeholders, ellipses and callouts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from syclspec.cpp.tokens import Token, is_word, match_brackets, scan
from syclspec.model.declarations import UNSPECIFIED

_OPEN = r"unspecified|implementation[-_ ]?defined|impl[-_]defined|see[-_ ](?:below|above)"
_OPEN_WORDS = re.compile(
    r"(?P<kept>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\"[^\"\n]*\")"
    rf"|(?P<line>^[ \t]*\[(?:{_OPEN}|\.\.\.)[^\[\]\n]*\][ \t]*$)"
    rf"|(?<![\w>])(?:<(?:{_OPEN})(?:[- ]type)?>|\[(?:{_OPEN})[^\[\]\n]*\])"
    rf"|\b_{{0,3}}(?:{_OPEN})(?:[-_ ](?:type|value))?_{{0,3}}\b(?!\s*::)"
    r"|(?P<hyphenated>(?<![\w-])[a-z]{2,}(?:-[a-z]{2,})+\b)",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_BE_OPEN = re.compile(r"unspecified|defined|see[-_ ]|-[a-z]|\[\.")
_OPEN_COMMENT = re.compile(rf"{_OPEN}|\.\.\.|\btype\b|\bsee\b|\bdepend", re.IGNORECASE)
_CALLOUT = re.compile(
    r"(?<=[\s;,])(?:\(\d{1,2}[a-z]?\)|<\d{1,2}>)(?=[ \t]*+(?:$|//|/\*[^\n]{0,200}\*/[ \t]*$))"
)
_LEADING_CALLOUT = re.compile(r"([ \t]*)\((\d{1,2}[a-z]?)\)(?=[ \t]+[A-Za-z_\[])")
_TYPOGRAPHY = str.maketrans({"\u00a0": " ", "\u200b": " ", "\u201c": '"', "\u201d": '"'})
_SPECIFIERS = frozenset({"static", "inline", "constexpr", "const", "friend", "extern", "virtual"})
_BOUNDARIES = frozenset({"", ";", "{", "}", ":"})


class Tokens(NamedTuple):
    code: list[Token]
    comments: list[Token]
    directives: list[Token]


def read_pseudo_code(text: str) -> Tokens:
    """Tokens in which every placeholder is `UNSPECIFIED` and every callout a comment."""
    result = Tokens([], [], [])
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY).replace("\u2026", "...")
    tokens = scan(_with_callouts_as_comments(text))
    code: list[Token] = []
    for token in tokens:
        (result.directives if token.text[0] == "#" else code).append(token)
    has_marks = "$" in text or "..." in text or "/*" in text or _MAY_BE_OPEN.search(text.lower())
    for token in _with_placeholders(code) if has_marks else code:
        (result.comments if token.is_comment else result.code).append(token)
    return result._replace(code=_without_open_arguments(result.code))


def _without_open_arguments(tokens: list[Token]) -> list[Token]:
    """An unspecified template is as unspecified with arguments as without."""
    texts = [token.text for token in tokens]
    if UNSPECIFIED not in texts:
        return tokens
    closers = match_brackets(texts)
    kept = []
    index = 0
    while index < len(tokens):
        kept.append(tokens[index])
        has_arguments = texts[index : index + 2] == [UNSPECIFIED, "<"]
        index = (closers.get(index + 1, index) if has_arguments else index) + 1
    return kept


def _with_callouts_as_comments(text: str) -> str:
    lines = []
    if _MAY_BE_OPEN.search(text.lower()):
        text = _OPEN_WORDS.sub(_open_word, text)
    for line in text.split("\n"):
        callout = _CALLOUT.search(line)
        before = line[: callout.start()] if callout else ""
        if callout and "//" not in before and not before.rstrip().endswith("="):
            mark, after = f"//({callout[0][1:-1]})", line[callout.end() :]
            if after.lstrip().startswith("/*"):
                line = f"{before.ljust(callout.end())}{after} {mark}"
            else:
                line = f"{before}{mark}{after.replace('//', '', 1)}"
        elif (callout := _LEADING_CALLOUT.match(line)) and "//" not in line:
            line = f"{callout[1].ljust(callout.end())}{line[callout.end() :]} //({callout[2]})"
        lines.append(line)
    return "\n".join(lines)


def _open_word(match: re.Match[str]) -> str:
    """`$` for a placeholder, at the same length so that columns stay true."""
    if match["kept"]:
        return match[0]
    if match["line"]:
        return ""
    before = match.string[max(match.start() - 80, 0) : match.start()].rstrip()
    after = match.string[match.end() : match.end() + 80].lstrip()[:1]
    if match["hyphenated"] and after == "(":
        return match[
            0
        ]  # a function's name, which is reported unless it is said to be for exposition
    is_enumerator = before.endswith(("{", ",")) and after in {",", "}", "=", "/"}
    is_name = is_word(match[0]) and not match[0].startswith("_")
    if (is_name and is_enumerator) or before.endswith("::"):
        return match[0]
    return "$".ljust(len(match[0]))


def _with_placeholders(tokens: list[Token]) -> Iterator[Token]:
    code = [token for token in tokens if not token.is_comment]
    passed = 0
    previous = Token("", -1, 0)
    end = Token("", tokens[-1].line + 1 if tokens else 0, 0)
    for token in tokens:
        passed += not token.is_comment
        if token.text in {"$", "..."} or token.text.startswith("/*"):
            following = [*code[passed : passed + 2], end, end]
            if token.text == "$" or _stands_in(token, previous, following[0], following[1]):
                token = token.becoming(UNSPECIFIED)
            elif token.text == "..." and _is_elision(token, previous, following[0]):
                continue
        yield token
        if not token.is_comment:
            previous = token


def _stands_in(token: Token, previous: Token, following: Token, second: Token) -> bool:
    """Whether this comment or ellipsis is where C++ needs a type or a value."""
    if "/*" in token.text[2:]:
        return False  # its own end is missing
    ends = following.text in {";", ",", ")", ">", "}", ""}
    if previous.text in {"=", "->"}:
        return ends or (following.line > token.line == previous.line and _is_open(token))
    if previous.text == ":" and following.text in {"{", ";", ">", ",", ")"}:
        return True
    if following.text == "<" and following.line == token.line and token.text != "...":
        return previous.text in _SPECIFIERS
    if previous.text == "<" or (previous.text == "," and following.text == ">"):
        return ends
    if token.text == "..." or not _is_open(token):
        return False
    if previous.text in {"(", ","}:
        named = is_word(following.text) and second.text in {",", ")", "="}
        same_line = previous.line == token.line == following.line or previous.line < token.line
        return same_line and following.line == token.line and (named or following.text in ",)&*")
    starts = previous.text in _BOUNDARIES | _SPECIFIERS or previous.text in {">", "]", ")"}
    if not starts or (previous.line == token.line and previous.text in {";", ")"}):
        return False
    if token.text.strip("/* ") == "..." and following.line > token.line:
        return False
    is_name = is_word(following.text) or following.text.startswith("operator")
    return (is_name and second.text in {"(", ";", "="}) or following.text in {"&", "*"}


def _is_open(comment: Token) -> bool:
    return len(comment.text) < 200 and _OPEN_COMMENT.search(comment.text) is not None


def _is_elision(token: Token, previous: Token, following: Token) -> bool:
    """Whether these dots stand for code that is not shown, as opposed to being a pack's."""
    if following.text in {")", ">"}:
        return False
    alone = previous.line < token.line and (token.line < following.line or following.text == ",")
    return alone or previous.text in _BOUNDARIES or previous.text == ","
