"""The C++ of snippets, and of the files that they are compiled in."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from syclspec.conformance.building.arguments import Parameter, parse_parameters
from syclspec.conformance.running.process import NATIVE
from syclspec.model import DeviceInfo
from syclspec.toolchain.cache import digest
from syclspec.toolchain.host import include_lines, local_headers

_EXPERIMENTAL = "::sycl::ext::oneapi::experimental"
# Without sycl.hpp this builds in a moment, and shows whether a device can run any kernel at all.
PROBE_KERNEL = (
    'extern "C" SYCL_EXTERNAL\n'
    '[[__sycl_detail__::add_ir_attributes_function("sycl-nd-range-kernel", 1)]]\n'
    "void syclspec_probe(int* out) { *out = 1; }\n"
)


@dataclass(frozen=True)
class Prelude:
    """What precedes a snippet. Snippets with equal preludes can be compiled together."""

    text: str = ""
    folder: Path | None = None  # where its quoted includes are
    extension: str = field(default="", compare=False)

    @property
    def include_dirs(self) -> tuple[Path, ...]:
        return (self.folder,) if self.folder else ()

    @cached_property
    def headers(self) -> dict[Path, str]:
        return local_headers(self.text, self.include_dirs)


@dataclass(frozen=True, kw_only=True)
class Code:
    prelude: Prelude
    signature: str
    body: str
    origin: str  # "test_mask.py:12"
    dimensions: int = 0  # 0 for host code
    per_sub_group_size: bool = False

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return parse_parameters(self.signature)

    @cached_property
    def label(self) -> str:
        """What compilers call it. It does not depend on where in the file the snippet stands."""
        return f"snippet_{digest(self.prelude.text, self.signature, self.body, self.dimensions)}"

    def sizes_on(self, device: DeviceInfo | None) -> tuple[int | None, ...]:
        """The sub-group sizes that it is compiled for, unless a call asks for another."""
        return (device.sub_group_sizes if device and self.per_sub_group_size else ()) or (None,)

    def name(self, sub_group_size: int | None = None) -> str:
        return f"{self.label}_{sub_group_size or 0}_"

    def source(self, sub_group_size: int | None = None) -> str:
        name = self.name(sub_group_size)
        line = f'#line 1 "{name}"\n'
        body = f"{line}{textwrap.dedent(self.body).strip()}\n}}\n"
        if not self.dimensions:
            parameters = ", ".join(filter(None, ["::sycl::queue& q", self.signature.strip()]))
            return (
                f"{line}static auto {name}body({parameters}) {{\n{body}"
                f'extern "C" void {name}(::sycl::queue& q, const ::syclspec::Value* values, '
                f"::syclspec::Emit emit) {{ ::syclspec::call({name}body, q, values, emit); }}\n"
            )
        properties = [f"nd_range_kernel<{self.dimensions}>"]
        attribute = ""
        if sub_group_size:
            properties.append(f"sub_group_size<{sub_group_size}>")
            attribute = f"[[sycl::reqd_sub_group_size({sub_group_size})]] "  # for DPC++ 2025.3
        marks = "".join(
            f"SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(({_EXPERIMENTAL}::{each})) " for each in properties
        )
        return (
            f'{line}extern "C" {attribute}SYCL_EXTERNAL {marks}void {name}({self.signature}) {{ '
            f"auto item = ::sycl::ext::oneapi::this_work_item::get_nd_item<{self.dimensions}>(); "
            f"const size_t i = item.get_global_linear_id(); {{\n{body}}}\n"
        )


def host_file(prelude: Prelude, headers: Sequence[str], units: str) -> str:
    return f'#include "{NATIVE / "call.hpp"}"\n{_opening(prelude, headers)}{units}'


def kernel_file(prelude: Prelude, headers: Sequence[str], units: str) -> str:
    return f"#include <sycl/sycl.hpp>\n{_opening(prelude, headers)}{units}"


def relabel(log: str, source: str) -> str:
    """Apply the source's `#line` directives to a log, which the run-time compiler does not do."""
    places, label, start = [""], "", 0
    for number, line in enumerate(source.split("\n"), 1):
        places.append(f"{label}:{number - start}")
        if line.startswith('#line 1 "'):
            label, start = line.split('"')[1], number
    return re.sub(r"rtc_\d+\.cpp:(\d+)", lambda m: places[min(int(m[1]), len(places) - 1)], log)


def _opening(prelude: Prelude, headers: Sequence[str]) -> str:
    return f'{include_lines(headers)}#line 1 "prelude"\n{prelude.text}\n'
