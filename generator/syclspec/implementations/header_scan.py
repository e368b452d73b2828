"""What one header's text declares, with no compiler and whichever branch of an `#if` it is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from syclspec.core import FEATURE_STANDARDS
from syclspec.cpp import next_brace, next_token, split_directive

_FRIEND = re.compile(r"friend\b[^;{]{0,600}")
_MACRO_ARGUMENTS = re.compile(r"\((?<=[A-Z_]\()[^()\n]{0,200}")
_MACRO = re.compile(r"#[ \t]*define[ \t]+(SYCL_(?:EXT|KHR)_\w+)(?![\w(])")
_DEVICE = re.compile(
    r"\w*(?:DEVICE_ONLY|DEVICE_COMPILE|CUDA_ARCH)\w*|__(?:SPIRV?|NVPTX|AMDGCN)__"
    r"|SYCL_LANGUAGE_VERSION|__SYCL_SINGLE_SOURCE__|__has_builtin"
)
_LATER_CPP = re.compile(
    r"__cplusplus\s*(?:>=?\s*202|>\s*201703)|__has_include\s*\(\s*<\w+>"
    rf"|__cpp_(?:lib_\w+|{'|'.join(FEATURE_STANDARDS)})"
)
_NEGATION = re.compile(r"!\s*(?:defined)?[\s(]*$")
_SYMBOLIC = re.compile(r"operator\W")
_STRUCTURE = {"{", "}", "(", ")", ";", "=", "::"}
_CLASS_KEYS = {"class", "struct", "union", "enum"}
ON_DEVICE = "only in device compilation"
IN_LATER_CPP = "only for a later C++ standard or library than the one in use"


@dataclass(slots=True)
class Branch:
    """The lines between two directives of one `#if`."""

    only: str  # ON_DEVICE, IN_LATER_CPP or ""
    later: str  # the same for the branches after it
    blocks: list[tuple[str, ...] | None]  # those that are open at its start
    is_alternative: bool  # it is compiled just when another branch, limited by `only`, is not


# Of a name: its line and scope, the outermost branch around it that host code in C++17 does not
# see, and whether it is in the host's twin of such a branch.
Spot = tuple[int, tuple[str, ...], Branch | None, bool]


def names(text: str) -> dict[str, list[Spot]]:
    """Those outside any function's body, parameters or initialiser: most often, declared."""
    return _Scanner().scan(text)


def extension_macros(text: str) -> Iterator[tuple[str, int]]:
    """Each SYCL_EXT_* or SYCL_KHR_* macro that may be defined, with its line."""
    for match in _MACRO.finditer(text):
        yield match[1], text.count("\n", 0, match.start()) + 1


def tests_for_device(text: str) -> bool:
    conditions = (line for line in text.split("\n") if line.lstrip()[:1] == "#" and "if" in line)
    return any(map(_DEVICE.search, conditions))


def possible_friends(text: str) -> set[str]:
    """The words of friend declarations, and those handed to a macro, which may declare one."""
    pieces = (*_FRIEND.findall(text), *_MACRO_ARGUMENTS.findall(text))
    return set(re.findall(r"\w+", " ".join(pieces)))


class _Scanner:
    def __init__(self) -> None:
        self._found: dict[str, list[Spot]] = {}
        self._blocks: list[tuple[str, ...] | None] = []  # None for a body
        self._branches: list[Branch] = []
        self._context: tuple[tuple[str, ...], Branch | None, bool] | None = None  # of a mention
        self._text = ""
        self._position = self._counted = 0  # of the token, and as far as lines are counted
        self._lines = 1

    def scan(self, text: str) -> dict[str, list[Spot]]:
        head: list[str] = []  # the statement so far
        depth = 0  # of parentheses
        for token in self._tokens(text):
            first = token[0]
            if first in "#{}":
                self._context = None
            if first == "#":
                self._directive(token)
            elif first == "{":
                self._blocks.append(None if None in self._blocks or depth else _opened(head))
                head = []
            elif first in "};":
                if first == "}" and self._blocks:
                    self._blocks.pop()
                head, depth = [], depth if first == "}" else 0
            elif first in "()":
                depth = max(depth + (1 if first == "(" else -1), 0)
                head.append(token)
            elif not depth and None not in self._blocks:
                if first not in "=:" and head[-1:] not in (["="], ["::"]):
                    self._note(token)
                head.append(token)
            elif depth == 1 and first.isalpha() and None not in self._blocks and _is_macro(head):
                self._note(token)  # a macro may declare its argument
        return self._found

    def _tokens(self, text: str) -> Iterator[str]:
        """Inside a body, which is most of a header, only braces and directives matter."""
        self._text, self._counted, position = text, 0, 0
        while found := (next_brace if None in self._blocks else next_token)(text, position):
            token, position = found
            if token[0].isalpha() or token[0] in "_#" or token in _STRUCTURE:
                self._position = position - len(token)
                yield "operator" if _SYMBOLIC.match(token) else token

    @property
    def _line(self) -> int:
        self._lines += self._text.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._lines

    def _note(self, name: str) -> None:
        if self._context is None:
            scope = tuple(part for block in self._blocks for part in block or ())
            branch = next((each for each in self._branches if each.only), None)
            is_alternative = not branch and any(each.is_alternative for each in self._branches)
            self._context = scope, branch, is_alternative
        self._found.setdefault(name, []).append((self._line, *self._context))

    def _directive(self, text: str) -> None:
        word, rest = split_directive(text)
        if word in {"if", "ifdef", "ifndef"}:
            only, later = _limits("!" * (word == "ifndef") + rest)
            self._branches.append(Branch(only, later, list(self._blocks), bool(later)))
        elif word in {"elif", "else", "endif"} and self._branches:
            last = self._branches.pop()
            if word != "endif":
                only, later = _limits(rest) if word == "elif" else ("", "")
                self._branches.append(
                    Branch(last.later or only, last.later or later, last.blocks, bool(last.only))
                )
                self._blocks = list(last.blocks)  # both branches may open the same block
        elif word == "define" and (name := re.match(r"\w+", rest)):
            self._note(name[0])


def _is_macro(head: list[str]) -> bool:
    return len(head) > 1 and head[-2].isupper()


def _limits(condition: str) -> tuple[str, str]:
    """What limits the branch of a condition, and the branches after it."""
    for pattern, limit in ((_DEVICE, ON_DEVICE), (_LATER_CPP, IN_LATER_CPP)):
        if found := pattern.search(condition):
            is_negated = _NEGATION.search(condition[max(found.start() - 20, 0) : found.start()])
            return ("", limit) if is_negated else (limit, "")
    return "", ""


def _opened(head: list[str]) -> tuple[str, ...] | None:
    """The scope that a brace opens, or None if it opens a body or an initialiser."""
    if "namespace" in head:
        start = head.index("namespace")
        words = [word for word in head[start + 1 :] if word not in {"::", "(", ")"}]
        words = [word for word in words if not word.isupper()] or words  # an attribute's macro
        return () if "inline" in head[:start] else tuple(words)
    if head == ["extern"] or (head and head[0].isupper() and "NAMESPACE" in head[0]):
        return ()
    keys = [index for index, word in enumerate(head) if word in _CLASS_KEYS]
    if not keys or head[-1] in {")", "=", "const", "noexcept", "override"}:
        return None
    words = [word for word in head[keys[-1] + 1 :] if word not in {"(", ")", "::", "="}]
    plain = [word for word in words if not (word.isupper() or word.startswith("__"))]
    return tuple((plain or words)[:1])
