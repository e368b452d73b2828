"""Where headers declare a name, read as text: also in branches and files that were not compiled."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from syclspec.model import Excerpt
from syclspec.toolchain.implementation import Implementation

_OPAQUE = (
    r"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'"""
    r"|\#(?:[^\n\\]++|\\(?s:.))*+"
)
# Each first runs over what cannot start a token, which is much quicker than a search for one.
_TOKEN = re.compile(rf"""[^/"'\#{{}}();=:A-Za-z_]*+(?:({_OPAQUE}|[A-Za-z_]\w*|[{{}}();=]|::)|.)""")
_IN_BODY = re.compile(rf"""[^/"'\#{{}}]*+(?:({_OPAQUE}|[{{}}])|.)""")
_FRIEND = re.compile(r"friend\b[^;{]{0,600}")
_MACRO_CALL = re.compile(r"[A-Z_]\((?:[^()\n]{0,80}[ ,])?\Z")
_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(.*)", re.S)
_MACRO = re.compile(r"#[ \t]*define[ \t]+(SYCL_(?:EXT|KHR)_\w+)(?![\w(])")
_DEVICE = re.compile(
    r"\w*(?:DEVICE_ONLY|DEVICE_COMPILE|CUDA_ARCH)\w*|__(?:SPIRV?|NVPTX|AMDGCN)__"
    r"|SYCL_LANGUAGE_VERSION|__SYCL_SINGLE_SOURCE__|__has_builtin"
)
_LATER_CPP = re.compile(
    r"__cplusplus\s*(?:>=?\s*202|>\s*201703)|__cpp_\w+|__has_include\s*\(\s*<\w+>"
)
_NEGATION = re.compile(r"!\s*(?:defined)?[\s(]*$")
_CLASS_KEYS = {"class", "struct", "union", "enum"}
ON_DEVICE = "only in device compilation"
IN_LATER_CPP = "only for a later C++ standard or library than the one in use"


@dataclass(slots=True)
class Branch:
    """The lines between two directives of one `#if`."""

    only: str  # ON_DEVICE, IN_LATER_CPP or ""
    later: str  # the same for the branches after it
    blocks: list[tuple[str, ...] | None]  # those that are open at its start
    start: int
    is_alternative: bool  # it is compiled just when another branch, limited by `only`, is not
    end: int = 0


class Mention(NamedTuple):
    """A name outside any function's body, parameters or initialiser: most often, declared."""

    file: str
    line: int
    scope: tuple[str, ...]
    branch: Branch | None  # the outermost one that host code in C++17 does not see
    is_alternative: bool  # it is in the host's twin of such a branch

    @property
    def only(self) -> str:
        return self.branch.only if self.branch else ""


class HeaderIndex:
    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self._lines: dict[str, list[str]] = {}
        self._scanned: dict[str, dict[str, list[Mention]]] = {}
        self._scanning = threading.Lock()
        self._may_be_friend: dict[str, bool] = {}

    @cached_property
    def _texts(self) -> dict[str, str]:
        """A root such as /usr holds many headers that have nothing to do with SYCL."""
        texts = {str(path): _read(path) for path in self._implementation.headers}
        own = tuple(f"{folder}/" for folder in self._implementation.include_dirs)
        own += (f"{self._implementation.header_dir}/sycl/",)
        return {
            file: text
            for file, text in texts.items()
            if file.startswith(own) or "sycl" in text or "SYCL" in text
        }

    @cached_property
    def extension_macros(self) -> dict[str, tuple[str, int]]:
        """Each SYCL_EXT_* or SYCL_KHR_* macro that some header may define, and where."""
        found: dict[str, tuple[str, int]] = {}
        for file, text in self._texts.items():
            if "SYCL_EXT_" in text or "SYCL_KHR_" in text:
                for match in _MACRO.finditer(text):
                    found.setdefault(match[1], (file, text.count("\n", 0, match.start()) + 1))
        return found

    def mentions(
        self, name: str, near: str = "", skip: frozenset[str] = frozenset()
    ) -> list[Mention]:
        """In the files that also have the word `near`, other than those to `skip`."""
        word = re.compile(rf"{re.escape(name)}\b(?<![\w.]{re.escape(name)})")
        found: list[Mention] = []
        for file, text in self._texts.items():
            if file in skip or not (near in text or near in file):
                continue
            if file not in self._scanned and name in text and word.search(text):
                self._scan(file)
            found += self._scanned.get(file, {}).get(name, ())
        return found

    def names_in(self, scope: tuple[str, ...], like: str) -> Iterator[tuple[str, Mention]]:
        """What is mentioned directly in a namespace, in files that have much of `like`."""
        parts = {like[: len(like) * 2 // 3], like[len(like) // 3 :]}
        opening = re.compile(rf"namespace\s+(?:\w+::)*{re.escape(scope[-1])}\b")
        for file, text in self._texts.items():
            if any(part in text for part in parts) and opening.search(text):
                for name, mentions in self._scan(file).items():
                    yield from ((name, each) for each in mentions[:4] if each.scope == scope)

    def _scan(self, file: str) -> dict[str, list[Mention]]:
        with self._scanning:  # or several threads would scan one large header at once
            if file not in self._scanned:
                self._scanned[file] = _Scanner(file).scan(self._texts[file])
            return self._scanned[file]

    def may_be_friend(self, name: str) -> bool:
        """Whether a header has a friend of this name, or hands the name to a macro."""
        if name not in self._may_be_friend:
            # A pattern that starts with the name is found far quicker than one that ends in it.
            argument = re.compile(rf"{re.escape(name)}[,)]")
            self._may_be_friend[name] = name in self._friends or any(
                _MACRO_CALL.search(text, max(found.start() - 83, 0), found.start())
                for text in self._texts.values()
                for found in argument.finditer(text)
            )
        return self._may_be_friend[name]

    @cached_property
    def _friends(self) -> str:
        return "\n".join(found for text in self._texts.values() for found in _FRIEND.findall(text))

    def is_generated(self, file: str) -> bool:
        return self._texts[file].startswith("// Generated by syclspec")

    def includers(self, file: str) -> list[str]:
        """The headers that include this one, other than generated ones."""
        directive = re.compile(rf'#\s*include\s*[<"](?:[^\n]*/)?{re.escape(Path(file).name)}[>"]')
        found = (each for each, text in self._texts.items() if directive.search(text))
        return [each for each in found if not self.is_generated(each)]

    def branch_text(self, mention: Mention) -> str:
        """The unseen branch around a mention, in its namespaces and at its own line numbers."""
        assert mention.branch
        branch = mention.branch
        names = [name for block in branch.blocks for name in block or ()]
        lines = self._texts[mention.file].split("\n")[branch.start - 1 : branch.end - 1]
        opening = "".join(f"namespace {name} {{ " for name in names) + "\n" * (branch.start - 1)
        return opening + "\n".join((*lines, "}" * len(names)))

    def excerpt(self, file: str, line: int) -> Excerpt:
        """The declaration whose name is on this line, without its body."""
        if file not in self._lines:
            self._lines[file] = (self._texts.get(file) or _read(Path(file))).split("\n")
        lines = self._lines[file]
        first = last = min(line, len(lines)) - 1
        if not lines[first].lstrip().startswith("#"):
            while first > max(line - 5, 0) and not _ENDS.search(lines[first - 1]):
                first -= 1
            while last < min(line + 6, len(lines) - 1) and not _is_complete(
                lines[first : last + 1]
            ):
                last += 1
        text = " ".join(
            " ".join(each.partition("//")[0] for each in lines[first : last + 1]).split()
        )
        return Excerpt(file=file, line=line, text=text.removesuffix("{").strip()[:900])


_ENDS = re.compile(r"^\s*(?:$|//|/?\*|#)|(?:[;{}:,)]|\*/)\s*(?://.*)?$")


def _is_complete(lines: list[str]) -> bool:
    text = " ".join(line.partition("//")[0] for line in lines).rstrip()
    is_closed = text.count("(") <= text.count(")")
    return is_closed and (text.endswith((",", ")")) or any(mark in text for mark in ";{}"))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


class _Scanner:
    def __init__(self, file: str) -> None:
        self._file = file
        self._found: dict[str, list[Mention]] = {}
        self._blocks: list[tuple[str, ...] | None] = []  # None for a body
        self._branches: list[Branch] = []
        self._context: tuple[tuple[str, ...], Branch | None, bool] | None = None  # of a mention
        self._text = ""
        self._position = self._counted = 0  # of the token, and as far as lines are counted
        self._lines = 1

    def scan(self, text: str) -> dict[str, list[Mention]]:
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
            elif first not in "/\"'" and not depth and None not in self._blocks:
                if first not in "=:" and head[-1:] not in (["="], ["::"]):
                    self._note(token)
                head.append(token)
            elif depth == 1 and first.isalpha() and None not in self._blocks and _is_macro(head):
                self._note(token)  # a macro may declare its argument
        return self._found

    def _tokens(self, text: str) -> Iterator[str]:
        """Inside a body, which is most of a header, only braces and directives matter."""
        self._text, self._counted, position = text, 0, 0
        while found := (_IN_BODY if None in self._blocks else _TOKEN).match(text, position):
            position = found.end()
            if found[1]:
                self._position = found.start(1)
                yield found[1]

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
        self._found.setdefault(name, []).append(Mention(self._file, self._line, *self._context))

    def _directive(self, text: str) -> None:
        match = _DIRECTIVE.match(text)
        word, rest = match.groups() if match else ("", "")
        start = self._line + text.count("\n") + 1
        if word in {"if", "ifdef", "ifndef"}:
            only, later = _limits("!" * (word == "ifndef") + rest)
            self._branches.append(Branch(only, later, list(self._blocks), start, bool(later)))
        elif word in {"elif", "else", "endif"} and self._branches:
            last = self._branches.pop()
            last.end = self._line
            if word != "endif":
                only, later = _limits(rest) if word == "elif" else ("", "")
                self._branches.append(
                    Branch(
                        last.later or only, last.later or later, last.blocks, start, bool(last.only)
                    )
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
        names = [word for word in head[start + 1 :] if word not in {"::", "(", ")"}]
        names = [word for word in names if not word.isupper()] or names  # an attribute's macro
        return () if "inline" in head[:start] else tuple(names)
    if head == ["extern"] or (head and head[0].isupper() and "NAMESPACE" in head[0]):
        return ()
    keys = [index for index, word in enumerate(head) if word in _CLASS_KEYS]
    if not keys or head[-1] in {")", "=", "const", "noexcept", "override"}:
        return None
    words = [word for word in head[keys[-1] + 1 :] if word not in {"(", ")", "::", "="}]
    names = [word for word in words if not (word.isupper() or word.startswith("__"))]
    return tuple((names or words)[:1])
