"""The C++ of snippets, and of the files that they are compiled in."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from syclspec import bundled
from syclspec.conformance.building.parameters import SnippetParameter, parse_parameters
from syclspec.implementations.running import RuntimeCompiler
from syclspec.model import DeviceInfo
from syclspec.toolchain.cache import digest
from syclspec.toolchain.host import include_lines, local_headers

Headers = tuple[str, ...]

_ENTRY = "::sycl::queue& q, const ::syclspec::Value* values, ::syclspec::Emit emit"
_INDEX = "const size_t i = item.get_global_linear_id();"
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<[^>\n]+>)', re.MULTILINE)
_DEFINES = re.compile(r"^[ \t]*#[ \t]*(?:define|undef)\b", re.MULTILINE)
_NEEDS_GLOBAL_SCOPE = re.compile(
    r"\bnamespace\s+(?:sycl|std)\s*(?:::[\w:]+\s*)?\{|#\s*if.*#\s*include", re.DOTALL
)


@dataclass(frozen=True)
class Prelude:
    """What precedes a snippet."""

    text: str = ""
    extension: str = ""
    shared: bool = True  # it may stand in a namespace, in one file with other preludes


@dataclass(frozen=True, kw_only=True)
class Code:
    prelude: Prelude
    signature: str
    body: str
    origin: str  # "/suites/test_mask.py:12"
    dimensions: int = 0  # 0 for host code
    per_sub_group_size: bool = False
    kernels: bool = False  # it is host code that holds kernel lambdas
    standard: int = 0  # the earliest C++ standard in which it compiles, such as 23
    library: str = ""  # a macro of <version> that it needs, such as "__cpp_lib_mdspan"
    ill_formed: bool = False  # it is meant not to compile, so it is kept apart from the others

    @cached_property
    def parameters(self) -> tuple[SnippetParameter, ...]:
        return parse_parameters(self.signature)

    @cached_property
    def label(self) -> str:
        """What compilers call it. It does not depend on where in the file the snippet stands."""
        return f"snippet_{digest(self.prelude.text, self.signature, self.body, self.dimensions)}"

    def sizes_on(self, device: DeviceInfo | None) -> tuple[int | None, ...]:
        """The sub-group sizes that it is compiled for, unless a call asks for another."""
        return (device.sub_group_sizes if device and self.per_sub_group_size else ()) or (None,)

    def name(self, size: int | None = None) -> str:
        return f"{self.label}_{size or 0}_"

    def source(self, size: int | None, compiler: RuntimeCompiler | None) -> str:
        """A kernel is the run-time compiler's if there is one, and else becomes a lambda."""
        name = self.name(size)
        line = f'#line 1 "{name}"\n'
        body = f"{{\n{line}{textwrap.dedent(self.body).strip()}\n}}"
        if not self.dimensions:
            return (
                f"{line}static auto {name}body({self._after('::sycl::queue& q')}) {body}\n"
                f'extern "C" void {name}({_ENTRY}) '
                f"{{ ::syclspec::call({name}body, q, values, emit); }}\n"
            )
        if compiler:
            head = compiler.kernel_head(name, self.signature, self.dimensions, size)
            return f"{line}{head} {_INDEX} {body}}}\n"
        parameters = self._after(f"::sycl::nd_item<{self.dimensions}> item")
        return (
            f"{line}struct {name}body {{ void operator()({parameters}) const "
            f"{{ {_INDEX} {body}}} }};\n"
            f'extern "C" void {name}({_ENTRY}) '
            f"{{ ::syclspec::launch<{size or 0}>(&{name}body::operator(), q, values); }}\n"
        )

    def _after(self, first: str) -> str:
        return ", ".join(filter(None, [first, self.signature.strip()]))


@dataclass(frozen=True)
class Opening:
    """All that precedes a snippet in its file. Snippets with equal openings can share one."""

    headers: Headers  # the extension's, read after <sycl/sycl.hpp>
    text: str
    shared: bool

    @cached_property
    def label(self) -> str:
        return f"prelude_{digest(self.text)}"

    @cached_property
    def can_share(self) -> bool:
        """Whether it means the same in a namespace, and leaves what follows it alone."""
        if not self.shared or _NEEDS_GLOBAL_SCOPE.search(self.text):
            return False
        if any(Path(header).is_relative_to(bundled.REFERENCE_INCLUDE) for header in self.headers):
            return False
        return not any(map(_DEFINES.search, self._texts))

    @property
    def size(self) -> int:
        return sum(map(len, self._texts))

    @cached_property
    def _texts(self) -> tuple[str, ...]:
        return self.text, *local_headers(self.text, ()).values()


@dataclass(frozen=True)
class Unit:
    """A snippet as it is compiled."""

    opening: Opening
    name: str  # which errors in it will mention
    source: str

    @cached_property
    def key(self) -> str:
        return digest(self.opening.headers, self.source)


def by_opening(units: Iterable[Unit]) -> dict[Opening, list[Unit]]:
    groups: dict[Opening, list[Unit]] = {}
    for unit in units:
        groups.setdefault(unit.opening, []).append(unit)
    return groups


def file_of(units: Sequence[Unit]) -> str:
    """What follows `<sycl/sycl.hpp>`. Of several preludes, each stands in a namespace."""
    openings = by_opening(units)
    headers = dict.fromkeys(header for opening in openings for header in opening.headers)
    preludes = {opening.text: opening.label for opening in openings}
    includes: list[str] = []
    parts: list[str] = []
    for text, label in preludes.items():
        sources = {unit.name: unit.source for unit in units if unit.opening.text == text}
        part = f'#line 1 "{label}"\n{{}}\n'
        if len(preludes) == 1:
            parts += part.format(text), *sources.values()
            continue
        includes += [f"{found[0]}\n" for found in _INCLUDE.finditer(text)]
        prelude = part.format(_INCLUDE.sub("", text))
        parts += f"namespace {label} {{\n", prelude, *sources.values(), "}\n"
    return "".join([include_lines([*headers]), *dict.fromkeys(includes), *parts])


def with_includes_from(folder: Path, code: str) -> str:
    """With the whole path of each quoted header that the folder holds."""

    def whole(found: re.Match[str]) -> str:
        is_there = found[1] and (folder / found[1]).is_file()
        return f'#include "{(folder / found[1]).resolve()}"' if is_there else found[0]

    return _INCLUDE.sub(whole, code)
