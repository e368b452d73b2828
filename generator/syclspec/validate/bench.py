"""Compiling one extension's probes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from syclspec.checks import PRELUDE, Depth, Probe, Prober
from syclspec.implementations.implementation import Implementation
from syclspec.toolchain.clang import Diagnostic, Parsed, parse
from syclspec.toolchain.clang_snippets import compile_snippets, concerns_snippets, snippet_file
from syclspec.validate import cursors
from syclspec.validate.prose import Prose
from syclspec.validate.reading import Reading
from syclspec.validate.trials import Trial

DEVICE_BRANCH = "/syclspec-device-branch.hpp"


def parse_after(
    implementation: Implementation, headers: Sequence[str], source: str, **options: Any
) -> Parsed:
    flags = ["-Wno-everything", *(flag for header in headers for flag in ("-include", header))]
    return parse(implementation, source, flags=flags, whole=False, **options)


@dataclass(frozen=True)
class Bench:
    """Probes come after <sycl/sycl.hpp> and some further headers."""

    implementation: Implementation
    prober: Prober
    prose: Prose
    may_be_friend: Callable[[str], bool]  # whether it is worth looking for a hidden friend
    headers: tuple[str, ...] = ()  # absolute paths
    device_branch: str = ""  # C++ that only device compilation would see

    @property
    def depth(self) -> Depth:
        """Bodies that are meant for a device do not compile here."""
        return Depth.DECLARATION if self.device_branch else Depth.DEFINITION

    def parse(self, source: str) -> Parsed:
        if not self.device_branch:
            return parse_after(self.implementation, self.headers, source)
        headers, files = (*self.headers, DEVICE_BRANCH), {DEVICE_BRANCH: self.device_branch}
        parsed = parse_after(self.implementation, headers, source, files=files, skip_bodies=True)
        return Parsed(parsed.unit, tuple(filter(concerns_snippets, parsed.errors)))

    def including(self, header: str) -> "Bench":
        return replace(self, headers=(*self.headers, header))

    @cached_property
    def prologue(self) -> str:
        return "".join(f"#include <{name}>\n" for name in self.prober.includes) + PRELUDE

    @cached_property
    def _spec_words(self) -> frozenset[str]:
        signatures = " ".join(each.signature for each in self.prober.extension.declarations)
        return frozenset(re.findall(r"\w+", signatures))

    def run(self, probes: Sequence[Probe], *, friends_only: bool = False) -> list[Trial]:
        if not probes:
            return []
        snippets = [probe.lines(f"probe_{index}") for index, probe in enumerate(probes)]
        # No verdict of `pass` rests on a brief probe.
        unsure = {index for index, probe in enumerate(probes) if probe.depth is Depth.BRIEF}
        compiled = compile_snippets(self.parse, self.prologue, snippets, unsure=unsure)
        trials = []
        namespaces: dict[int, dict[str, Any]] = {}
        for index, (probe, errors) in enumerate(zip(probes, compiled.errors, strict=True)):
            own: Mapping[str, Any] = {}
            if parsed := compiled.parses[index]:
                if id(parsed) not in namespaces:
                    namespaces[id(parsed)] = cursors.children_by_name(parsed.unit.cursor)
                if (namespace := namespaces[id(parsed)].get(f"probe_{index}")) is not None:
                    own = cursors.children_by_name(namespace)
            by_line: dict[int, Diagnostic] = {}
            for error in errors:
                by_line.setdefault((error.line_in(snippet_file(index)) or 0) - 2, error)
            trials.append(Reading(probe, by_line, own, self._spec_words, friends_only).trial())
        return trials
