"""The C++ types that cross into Python, as both the generator and its modules spell them."""

import re
from dataclasses import dataclass

MAX_NESTING = 32

_SIGNED = {"signed char": 8, "short": 16, "int": 32, "long": 64, "long long": 64}
_SIGNED |= {f"int{bits}_t": bits for bits in (8, 16, 32, 64)} | {"intptr_t": 64, "ptrdiff_t": 64}
_UNSIGNED = {"unsigned char": 8, "unsigned short": 16, "unsigned int": 32, "unsigned long": 64}
_UNSIGNED |= {f"uint{bits}_t": bits for bits in (8, 16, 32, 64)}
_UNSIGNED |= {"unsigned long long": 64, "uintptr_t": 64, "size_t": 64}

# The values of each integer type where dpctl runs.
INTEGERS = {name: range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for name, bits in _SIGNED.items()}
INTEGERS |= {name: range(2**bits) for name, bits in _UNSIGNED.items()}
FLOATS = ("float", "double")
POINTERS = ("void*", "const void*")
DPCTL_CLASSES = {
    "sycl::context": "SyclContext",
    "sycl::device": "SyclDevice",
    "sycl::event": "SyclEvent",
    "sycl::platform": "SyclPlatform",
    "sycl::queue": "SyclQueue",
}
INDEX_SPACES = ("sycl::range", "sycl::id")

_TOKEN = re.compile(r"[\w$]+|::|&&|\S")
_BUILT_IN_WORDS = {"signed", "unsigned", "short", "long", "int", "char", "double"}
_IGNORED = {"typename", "struct", "class", "enum"}


class UnmappedError(Exception):
    """Why a declaration has no form in Python."""


@dataclass(frozen=True, slots=True)
class CppType:
    name: str  # "std::vector"; a pointer's ends in "*"; a template's value argument is one too
    arguments: tuple["CppType", ...] = ()
    writable: bool = False  # a reference through which the callee may write

    def __str__(self) -> str:
        arguments = ", ".join(map(str, self.arguments))
        return f"{self.name}<{arguments}>" if self.arguments else self.name


def parse_type(text: str) -> CppType:
    """Read `name<arguments>`, with `const`, `&` and `*`. Anything more is unmapped."""
    tokens = [token for token in reversed(_TOKEN.findall(text)) if token not in _IGNORED]
    parsed = _parse(tokens) if text.count("<") <= MAX_NESTING else None
    if parsed is None or tokens:
        raise UnmappedError(f"`{text}` has no Python type")
    return parsed


def _parse(tokens: list[str]) -> CppType | None:
    def take(token: str) -> bool:
        return bool(tokens) and tokens[-1] == token and bool(tokens.pop())

    const = take("const")
    name = _parse_name(tokens)
    arguments = []
    if take("<") and not take(">"):
        while argument := _parse(tokens):
            arguments.append(argument)
            if not take(","):
                break
        if not take(">"):
            return None
    const |= take("const")
    if not name:
        return None
    if take("*"):
        name, const = f"{'const ' * const}{name}*", take("const")
    take("&&")
    return CppType(name, tuple(arguments), take("&") and not const)


def _parse_name(tokens: list[str]) -> str:
    words = []
    while tokens and tokens[-1] in _BUILT_IN_WORDS:
        words.append(tokens.pop())
    if words:
        return _built_in(words)
    name = ""
    while tokens and (
        tokens[-1] == "::" or (name[-1:] in ("", ":") and re.match(r"[\w$]", tokens[-1]))
    ):
        name += tokens.pop()
    return name


def _built_in(words: list[str]) -> str:
    """One spelling for `unsigned`, `long unsigned int` and their kind."""
    if "double" in words:
        return " ".join(words)
    size = " ".join(word for word in words if word in ("short", "long", "char")) or "int"
    if "unsigned" in words:
        return f"unsigned {size}"
    return "signed char" if size == "char" and "signed" in words else size
