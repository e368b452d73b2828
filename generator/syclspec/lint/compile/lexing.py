"""An example's text as tokens that are safe to give to a compiler.

Nothing but these tokens reaches libclang, one on each line. So whatever way a spec finds to spell
a directive, it cannot make the compiler open a file of its choice.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from syclspec.cpp.tokens import Token, located

ELIDED = "syclspec_elided"  # an expression that the example leaves out
MAX_TOKENS = 10_000
MAX_EXPRESSION = 500  # tokens, with those of the expressions around it

_MAX_MACRO = 50  # tokens; macros that use each other can grow without bound
_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<directive>\#(?:[^\n\\]|\\(?s:.))*)
    |(?P<raw>(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=delimiter)"|\Z))
    |(?P<string>(?:u8|[uUL])?"(?:[^"\\\n]|\\.)*+"?)
    |(?P<character>'(?:[^'\\\n]|\\[^\n][^'\n]{0,7})')
    |\.?\d(?:[eEpP][-+]|'\w|\.(?!\.)|\w)*|\w+
    |\.\.\.+|::|->\*?|<<=?|>>=?|<=>|&&|\|\||\+\+|--|[-+*/%^&|<>=!]=|\S""",
    re.VERBOSE,
)
_HARMLESS = re.compile(r"[\w.'+-]+|[-+*/%^&|<>=!~?:;,.(){}\[\]]+", re.ASCII)
_READS_FILES = re.compile(r"_+[pP]ragma|__has_(include|embed)\w*|_*asm_*")
_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(.*)", re.DOTALL)
_INCLUDE = re.compile(r'[<"]((?:[\w-]+/)*[\w-]+(?:\.hpp|\.h)?)[>"]')
_CALLOUT = re.compile(r"(?<=[;{}])[ \t]*(?:\(\d+\)|<\d+>)[ \t]*$", re.MULTILINE)
_EXPECTS_ERROR = re.compile(
    r"error|illegal|incorrect|ill.formed|invalid|not (?:ok|allowed|legal|valid|compile)|wrong"
    r"|(?:fails? to|n.t) compile",
    re.IGNORECASE,
)


@dataclass
class Lexed:
    tokens: list[Token] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    tested_macros: list[Token] = field(default_factory=list)
    faulty_on_purpose: set[int] = field(default_factory=set)  # lines that a comment calls wrong
    gaps: set[int] = field(default_factory=set)  # lines where the author, or we, left code out


def lex(code: str, feature_macro: str | None = None) -> Lexed:
    """Of conditional code, only what is for an implementation with `feature_macro` is kept."""
    lexed = Lexed()
    branches: list[bool | None] = []  # whether each open #if is taken; None if none of it is
    macros: dict[str, list[str]] = {}  # those without parameters, which we expand ourselves
    skipped = 0  # how many of them are not taken
    for kind, token in _scan(_CALLOUT.sub("", code)):
        if kind == "directive":
            name, rest = _split_directive(token.text)
            if name.startswith(("if", "el", "endif")):
                skipped += _branch(name, rest, token, branches, feature_macro, lexed)
            elif not skipped:
                _directive(name, rest, token.line, lexed, macros)
        elif skipped:
            continue
        elif kind == "comment":
            _comment(token, lexed)
        elif len(lexed.tokens) <= 2 * MAX_TOKENS:
            text = _harmless(kind, token.text)
            lexed.tokens += map(token.becoming, macros.get(text, [text]))
    lexed.tokens = _with_gaps_filled(lexed)
    return lexed


def _scan(code: str) -> list[tuple[str | None, Token]]:
    return [(match.lastgroup, Token(match[0], *place)) for match, place in located(_TOKEN, code)]


def _harmless(kind: str | None, text: str) -> str:
    if kind in {"raw", "string"}:
        return text if text in {'"C"', '"C++"'} else '""'
    if kind == "character":
        return "'c'"
    if text == "…" or text.startswith("..."):
        return "..."
    is_safe = _HARMLESS.fullmatch(text) and text != "'" and not _READS_FILES.fullmatch(text)
    return text if is_safe else ELIDED


def _split_directive(text: str) -> tuple[str, str]:
    match = _DIRECTIVE.match(text.replace("\\\n", " "))
    return (match[1], match[2]) if match else ("", "")


def _branch(
    name: str, rest: str, token: Token, branches: list[bool | None], macro: str | None, lexed: Lexed
) -> int:
    """Follows one conditional directive, and gives the change in the count of skipped ones."""
    for word in re.finditer(r"\bSYCL_\w+", token.text.partition("\n")[0]):
        lexed.tested_macros.append(Token(word[0], token.line, token.column + word.start()))
    if name.startswith("if"):
        words = set(re.findall(r"[A-Za-z_]\w*", re.split(r"/[/*]", rest)[0])) - {"defined"}
        is_negated = name == "ifndef" or re.match(r"\W*!|.*<", rest) is not None
        branches.append(not is_negated if words == {macro} else None)
        if branches[-1] is None:
            lexed.gaps.add(token.line)
        return not branches[-1]
    if not branches:
        return 0
    was = branches.pop()
    if name == "endif":
        return -(not was)
    branches.append(True if name == "else" and was is False else None)
    return (not branches[-1]) - (not was)


def _directive(name: str, rest: str, line: int, lexed: Lexed, macros: dict[str, list[str]]) -> None:
    if name == "include" and (header := _INCLUDE.match(rest)):
        lexed.includes.append(header[1])
    elif name == "define" and (head := re.match(r"\w++(?!\()", rest)):
        body = (
            _harmless(kind, t.text) for kind, t in _scan(rest[head.end() :]) if kind != "comment"
        )
        words = list(islice((w for word in body for w in macros.get(word, [word])), _MAX_MACRO + 1))
        macros[head[0]] = words if len(words) <= _MAX_MACRO else [ELIDED]
    elif name not in {"pragma", "error", "warning"}:
        lexed.gaps.add(line)


def is_too_large(texts: Sequence[str]) -> bool:
    """Clang parses by recursion, and a stack that overflows there ends this process."""
    depth, outer = 0, []
    for text in texts:
        depth += 1
        if text in {"(", "[", "{"}:
            outer.append(depth)
        elif text in {")", "]", "}"} and outer:
            depth = outer.pop()
        elif text in {";", ","}:
            depth = outer[-1] if outer else 0
        if depth > MAX_EXPRESSION:
            return True
    return len(texts) > MAX_TOKENS


def _comment(token: Token, lexed: Lexed) -> None:
    if _EXPECTS_ERROR.search(token.text):
        is_after_code = bool(lexed.tokens) and lexed.tokens[-1].line == token.line
        last = token.line + token.text.count("\n")
        lexed.faulty_on_purpose |= {token.line} if is_after_code else {last + 1, last + 2}
    if token.text.startswith("/*") or re.match(r"//\s*(\.\.\.|…)", token.text):
        lexed.tokens.append(token.becoming("/**/" if token.text.startswith("/*") else "//..."))


def _with_gaps_filled(lexed: Lexed) -> list[Token]:
    """Without `...` and comments, and with a stand-in where one of them is an expression."""
    tokens: list[Token] = []
    has_packs = any(token.text in {"template", "auto"} for token in lexed.tokens)
    for token, following in zip(lexed.tokens, [*lexed.tokens[1:], None], strict=False):
        before = tokens[-1].text if tokens else ";"
        after = following.text if following else ";"
        if token.text == "//...":
            if before in {";", "{", "}"} and token.line != _last_line(tokens):
                lexed.gaps.add(token.line)
        elif token.text == "/**/":
            if before in {"=", ",", "(", "<", "[", "return"} and after in {";", ",", ")", ">", "]"}:
                tokens.append(token.becoming(ELIDED))
        elif token.text != "..." or _is_real_ellipsis(tokens, token, after, has_packs):
            tokens.append(token)
        elif before in {";", "{", "}"}:
            lexed.gaps.add(token.line)
        else:
            tokens.append(token.becoming(ELIDED))
    lexed.gaps |= {token.line for token in tokens if token.text == ELIDED}
    return tokens


def _last_line(tokens: list[Token]) -> int | None:
    return tokens[-1].line if tokens else None


def _is_real_ellipsis(earlier: list[Token], token: Token, after: str, has_packs: bool) -> bool:
    before = [each.text for each in earlier[-2:]]
    if before == ["catch", "("]:
        return True
    if not has_packs or _last_line(earlier) != token.line:
        return False
    is_fold = before[-1] == "(" and after not in {",", ")"}
    return is_fold or before[-1] not in {";", "{", "}", ",", "(", "=", "<", "[", "return"}
