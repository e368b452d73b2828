"""Asking the implementation which names and extensions it has."""

from collections.abc import Iterable
from enum import Enum, auto

from syclspec.implementations.implementation import Implementation
from syclspec.toolchain.clang import MAIN_FILE, Parsed, parse

# Clang's own corrections would go on as if the right name had been written. Its usual limits on
# recursion let an endless template overflow the stack.
_FLAGS = ("-fno-spell-checking", "-w", "-ftemplate-depth=100", "-fconstexpr-depth=16")


class Meaning(Enum):
    NOTHING = auto()
    NAMESPACE = auto()
    ENTITY = auto()


class HeaderProbe:
    def __init__(self, implementation: Implementation) -> None:
        self.implementation = implementation
        self._meanings: dict[tuple[str, str], Meaning] = {}
        self._macros: dict[str, bool] = {}

    def parse(
        self, source: str, standard: str | None = None, seconds: float | None = None
    ) -> Parsed:
        return parse(
            self.implementation,
            source,
            flags=_FLAGS,
            whole=False,
            standard=standard,
            seconds=seconds,
        )

    def meanings(self, names: Iterable[str], includes: str = "") -> dict[str, Meaning]:
        """What each qualified name is, after <sycl/sycl.hpp> and these `#include` lines."""
        wanted = list(names)
        new = [name for name in wanted if (includes, name) not in self._meanings]
        probes = (
            f"namespace syclspec_{n} {{ {use}; }}"
            for n, name in enumerate(new)
            for use in (f"using ::{name}", f"namespace syclspec_alias = ::{name}")
        )
        failed = self._failing(probes, includes) if new else set()
        for n, name in enumerate(new):
            meaning = Meaning.NOTHING if 2 * n + 1 in failed else Meaning.NAMESPACE
            self._meanings[includes, name] = meaning if 2 * n in failed else Meaning.ENTITY
        return {name: self._meanings[includes, name] for name in wanted}

    def claims(self, macro: str) -> bool:
        """Whether the implementation defines a feature-test macro, and not as 0."""
        if macro not in self._macros:
            self._macros[macro] = not self._failing([f"#if !({macro} + 0)", "#error", "#endif"])
        return self._macros[macro]

    def _failing(self, probes: Iterable[str], includes: str = "") -> set[int]:
        source = "\n".join((includes, "#line 1", *probes, ""))
        return {error.line - 1 for error in self.parse(source).errors if error.file == MAIN_FILE}
