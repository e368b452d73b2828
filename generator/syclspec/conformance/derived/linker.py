"""Linking many calls at once, and telling which of them needs each symbol that is missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from syclspec.checks import PRELUDE
from syclspec.checks.runtime import LINK_PRELUDE
from syclspec.toolchain import host
from syclspec.toolchain.cache import digest
from syclspec.toolchain.target import Target

_UNIT = re.compile(r"syclspec_link_\d+_")
_LABEL = re.compile(r'"?([A-Za-z_][\w.$]*)"?:|\s*\.set\s+([\w.$]+),')
_SYMBOL = re.compile(r"[A-Za-z_][\w.$]*")
# As GNU ld and gold word them, and as lld and mold do.
_UNDEFINED = re.compile(r"undefined (?:reference to [`']([^'\n]+)'|symbol: ([^\n]+))")
_DUPLICATE = re.compile(r"multiple definition of [`']([^'\n]+)'|duplicate symbol: ([^\n]+)")


@dataclass
class Linked:
    """By the name of each unit: the compiler's complaint, or the symbols that it lacks."""

    refused: dict[str, str] = field(default_factory=dict)
    undefined: dict[str, list[str]] = field(default_factory=dict)
    duplicates: list[str] = field(default_factory=list)  # symbols that each source file defines
    trouble: str = ""  # what stopped everything


def link_twice(target: Target, headers: Sequence[str], units: Sequence[Sequence[str]]) -> Linked:
    """Links two copies of one file, which has a function for each unit's statements.

    A unit's name is its place in `units`.
    """
    opening = f"{host.include_lines(headers)}{PRELUDE}{LINK_PRELUDE}"
    functions = {
        f"syclspec_link_{place}_": " ".join(statements) for place, statements in enumerate(units)
    }

    def build(folder: Path) -> None:
        (folder / "linked.json").write_bytes(
            msgspec.json.encode(_link(target, folder, opening, functions))
        )
        for each in folder.glob("source*"):
            each.unlink()

    key = digest(host.toolchain_key(target), opening, host.local_headers(opening, ()), functions)
    folder = host.cached_build("links", key, build)
    return msgspec.json.decode((folder / "linked.json").read_bytes(), type=Linked)


def _link(target: Target, folder: Path, opening: str, functions: Mapping[str, str]) -> Linked:
    linked = Linked()
    try:
        _compile(target, folder, opening, dict(functions), linked)
        host.run_compiler(target, folder, "-c", "source.s", "-o", "source.o")
    except host.BuildError as error:
        linked.trouble = error.log
        return linked
    runtime = target.runtime
    command = (
        *("source.o", "source.o", "-o", "source.so", "-shared", "-Wl,-z,defs"),
        *(*map(str, runtime.archives), *runtime.link_flags, "-Wl,--allow-shlib-undefined"),
    )
    if log := _log_of(target, folder, *command):
        linked.duplicates = _matches(_DUPLICATE, log)
        again = (*command, "-Wl,--allow-multiple-definition")
        log = _log_of(target, folder, *again) if linked.duplicates else log
        # The same symbols in the same order, as people and as the assembly spell them.
        readable = _matches(_UNDEFINED, log, unique=False)
        spelt = _matches(
            _UNDEFINED, _log_of(target, folder, *again, "-Wl,--no-demangle"), unique=False
        )
        if log and not spelt:
            linked.trouble = log
        users = _users(folder / "source.s") if spelt else {}
        for symbol, name in dict(zip(spelt, readable, strict=False)).items():
            for unit in _units_reaching(symbol, users):
                linked.undefined.setdefault(_place(unit), []).append(name)
    return linked


def _compile(
    target: Target, folder: Path, opening: str, functions: dict[str, str], linked: Linked
) -> None:
    """Leaves out the functions that errors lead back to, until the rest compile."""
    header = str(host.precompiled_header(target))
    while True:
        parts = (
            f'#line 1 "{name}"\n__attribute__((used)) static void {name}() {{ {body} }}\n'
            for name, body in functions.items()
        )
        (folder / "source.cpp").write_text(opening + "".join(parts), encoding="utf-8")
        log = _log_of(target, folder, "-include", header, "-O0", "-S", "source.cpp")
        if not log:
            return
        blamed = {
            name: log[found.start() :][:1000]
            for found in reversed(list(_UNIT.finditer(log)))
            if (name := found[0]) in functions
        }
        if not blamed:
            raise host.BuildError(log)
        for name, complaint in blamed.items():
            del functions[name]
            linked.refused[_place(name)] = complaint.replace(name, "call")


def _log_of(target: Target, folder: Path, *arguments: str) -> str:
    try:
        host.run_compiler(target, folder, *arguments)
    except host.BuildError as error:
        return error.log
    return ""


def _matches(pattern: re.Pattern[str], log: str, *, unique: bool = True) -> list[str]:
    found = [first or second for first, second in pattern.findall(log)]
    return list(dict.fromkeys(found)) if unique else found


def _users(assembly: Path) -> dict[str, set[str]]:
    """For each symbol, the functions and tables that mention it."""
    users = defaultdict(set)
    current = ""
    with assembly.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            label = _LABEL.match(line)
            current = label[1] if label and label[1] else current
            is_directive = line.lstrip().startswith(".") and not re.match(
                r"\s*\.(quad|xword)", line
            )
            if (label and label[2]) or not (is_directive or label):
                for symbol in _SYMBOL.findall(line):
                    users[symbol].add((label and label[2]) or current)
    return users


def _units_reaching(symbol: str, users: Mapping[str, set[str]]) -> Iterable[str]:
    reached, pending = {symbol}, [symbol]
    while pending:
        found = users.get(pending.pop(), set()) - reached
        reached |= found
        pending += found
    return sorted({unit[0] for each in reached if (unit := _UNIT.search(each))})


def _place(unit: str) -> str:
    return unit.split("_")[2]
