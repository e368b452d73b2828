"""The code of an example or a clause, without its directives and with its gaps filled.

Nothing but these tokens reaches libclang, one on each line. So whatever way a spec finds to spell
a directive, it cannot make the compiler open a file of its choice.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from syclspec.cpp import Token, scan, split_directive
from syclspec.extract.wording import calls_code_wrong
from syclspec.source import Line

ELIDED = "syclspec_elided"  # an expression that the example leaves out
MAX_TOKENS = 10_000

_MAX_MACRO = 50  # tokens; macros that use each other can grow without bound
_HARMLESS = re.compile(r"[\w.'+-]+|[-+*/%^&|<>=!~?:;,.(){}\[\]]+", re.ASCII)
_READS_FILES = re.compile(r"_+[pP]ragma|__has_(include|embed)\w*|_*asm_*")
_INCLUDE = re.compile(r'[<"]((?:[\w-]+/)*[\w-]+(?:\.hpp|\.h)?)[>"]')
# The C++ standard writes `wait-for-events(h)` for a function that only explains.
_EXPOSITION_NAME = re.compile(r"(?<![\w-])[a-z]{2,}+(?:-[a-z]{2,}+)++(?=[(<])")
_CALLOUT = re.compile(r"(?<=[;{}])[ \t]*+(?:\(\d+\)|<\d+>)[ \t]*$", re.MULTILINE)


@dataclass
class Preprocessed:
    lines: Sequence[Line]
    tokens: list[Token] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    faulty_on_purpose: set[int] = field(default_factory=set)  # lines that a comment calls wrong
    gaps: set[int] = field(default_factory=set)  # lines where the author, or we, left code out

    def place(self, token: Token) -> Line:
        line = self.lines[token.line].after(token.column)
        return line._replace(text=line.text[: token.length])


def preprocess(
    lines: Sequence[Line], feature_macro: str | None = None, *, has_packs: bool = False
) -> Preprocessed:
    """Of conditional code, only what is for an implementation with `feature_macro` is kept."""
    code = Preprocessed(lines)
    branches: list[bool | None] = []  # whether each open #if is taken; None if none of it is
    macros: dict[str, list[str]] = {}  # those without parameters, which we expand ourselves
    skipped = 0  # how many of them are not taken
    text = _CALLOUT.sub("", "\n".join(line.text for line in lines))
    text = re.sub(r"\.{4,}", lambda dots: "...".ljust(len(dots[0])), text)
    text = _EXPOSITION_NAME.sub(lambda name: "$".ljust(len(name[0])), text)
    for token in scan(text, as_compiler=True):
        if token.kind == "directive":
            name, rest = split_directive(token.text)
            if name.startswith(("if", "el", "endif")):
                skipped += _branch(name, rest, token, branches, feature_macro, code)
            elif not skipped:
                _directive(name, rest, token.line, code, macros)
        elif skipped:
            continue
        elif token.is_comment:
            _comment(token, code)
        elif len(code.tokens) <= 2 * MAX_TOKENS:
            word = _harmless(token)
            code.tokens += map(token.becoming, macros.get(word, [word]))
    code.tokens = _with_gaps_filled(code, has_packs)
    return code


def _harmless(token: Token) -> str:
    text = token.text
    if token.kind == "string":
        return text if text in {'"C"', '"C++"'} else '""'
    if token.kind == "character":
        return "'c'"
    if text == "…":
        return "..."
    is_safe = _HARMLESS.fullmatch(text) and text != "'" and not _READS_FILES.fullmatch(text)
    return text if is_safe else ELIDED


def _branch(
    name: str,
    rest: str,
    token: Token,
    branches: list[bool | None],
    macro: str | None,
    code: Preprocessed,
) -> int:
    """Follows one conditional directive, and gives the change in the count of skipped ones."""
    if name.startswith("if"):
        words = set(re.findall(r"[A-Za-z_]\w*", re.split(r"/[/*]", rest)[0])) - {"defined"}
        is_negated = name == "ifndef" or re.match(r"\W*!|.*<", rest) is not None
        branches.append(not is_negated if words == {macro} else None)
        if branches[-1] is None:
            code.gaps.add(token.line)
        return not branches[-1]
    if not branches:
        return 0
    was = branches.pop()
    if name == "endif":
        return -(not was)
    branches.append(True if name == "else" and was is False else None)
    return (not branches[-1]) - (not was)


def _directive(
    name: str, rest: str, line: int, code: Preprocessed, macros: dict[str, list[str]]
) -> None:
    if name == "include" and (header := _INCLUDE.match(rest)):
        code.includes.append(header[1])
    elif name == "define" and (head := re.match(r"\w++(?!\()", rest)):
        body = (
            _harmless(t) for t in scan(rest[head.end() :], as_compiler=True) if not t.is_comment
        )
        words = list(islice((w for word in body for w in macros.get(word, [word])), _MAX_MACRO + 1))
        macros[head[0]] = words if len(words) <= _MAX_MACRO else [ELIDED]
    elif name not in {"pragma", "error", "warning"}:
        code.gaps.add(line)


def _comment(token: Token, code: Preprocessed) -> None:
    if calls_code_wrong(token.text):
        is_after_code = bool(code.tokens) and code.tokens[-1].line == token.line
        last = token.line + token.text.count("\n")
        code.faulty_on_purpose |= {token.line} if is_after_code else {last + 1, last + 2}
    if token.text.startswith("/*") or re.match(r"//\s*(\.\.\.|…)", token.text):
        code.tokens.append(token.becoming("/**/" if token.text.startswith("/*") else "//..."))


def _with_gaps_filled(code: Preprocessed, has_packs: bool) -> list[Token]:
    """Without `...` and comments, and with a stand-in where one of them is an expression."""
    tokens: list[Token] = []
    has_packs = has_packs or any(token.text in {"template", "auto"} for token in code.tokens)
    for token, following in zip(code.tokens, [*code.tokens[1:], None], strict=False):
        before = tokens[-1].text if tokens else ";"
        after = following.text if following else ";"
        if token.text == "//...":
            if before in {";", "{", "}"} and token.line != _last_line(tokens):
                code.gaps.add(token.line)
        elif token.text == "/**/":
            if before in {"=", ",", "(", "<", "[", "return"} and after in {";", ",", ")", ">", "]"}:
                tokens.append(token.becoming(ELIDED))
        elif token.text != "..." or _is_real_ellipsis(tokens, token, after, has_packs):
            tokens.append(token)
        elif before in {";", "{", "}"}:
            code.gaps.add(token.line)
        else:
            tokens.append(token.becoming(ELIDED))
    code.gaps |= {token.line for token in tokens if token.text == ELIDED}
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
