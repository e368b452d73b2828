"""Running code on DPC++: its run-time compiler, and the trace of its Unified Runtime."""

import re
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from syclspec.implementations.running import Running, RuntimeCall, RuntimeCompiler

_EXPERIMENTAL = "::sycl::ext::oneapi::experimental"
_DIAGNOSTICS = "-w", "-ferror-limit=0"  # so that one compile shows every kernel that is at fault
_NO_DEVICE_LIBRARIES = "-fno-sycl-device-lib=all", "-fno-sycl-instrument-device-code"
_TRACED_CALL = re.compile(r"<--- (ur\w+)\((.*)\) -> (\w+)")
_TRACED_PART = re.compile(r"[(){}]|(?:^|, )\.(\w+) = ")


class DpcppRuntimeCompiler(RuntimeCompiler):
    """sycl_ext_oneapi_kernel_compiler, with kernels written as free functions."""

    # It leaves out sycl.hpp, which is what takes the time.
    probe = (
        'extern "C" SYCL_EXTERNAL\n'
        '[[__sycl_detail__::add_ir_attributes_function("sycl-nd-range-kernel", 1)]]\n'
        "void syclspec_probe(int* out) { *out = 1; }\n"
    )
    # The runner enters a batch's folder to build it, so the runtime's own cache lands there.
    environment = MappingProxyType(
        {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": "runtime-cache"}
    )
    # The runtime caches IR, and native code by its SPIR-V; but fresh IR and cached IR give
    # different SPIR-V. So a first build, which the driver refuses, only caches the IR.
    front_end_only = MappingProxyType(
        {"SYCL_DUMP_IMAGES": "1", "SYCL_PROGRAM_APPEND_COMPILE_OPTIONS": "-no-such-option"}
    )

    def __init__(self, runtime: Path) -> None:
        # The wheels of DPC++ 2025.3 lack the device libraries that its compiler links by default.
        library = runtime / "lib/libsycl-crt.bc"
        lacks_libraries = library.with_suffix(".spv").exists() and not library.exists()
        self._linking = _NO_DEVICE_LIBRARIES if lacks_libraries else ()

    def runner_source(self) -> str:
        return _source("running_kernels.hpp")

    def kernel_head(self, name: str, parameters: str, dimensions: int, size: int | None) -> str:
        properties = [f"nd_range_kernel<{dimensions}>"]
        attribute = ""
        if size:
            properties.append(f"sub_group_size<{size}>")
            attribute = f"[[sycl::reqd_sub_group_size({size})]] "  # for DPC++ 2025.3
        marks = "".join(
            f"SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(({_EXPERIMENTAL}::{each})) " for each in properties
        )
        return (
            f'extern "C" {attribute}SYCL_EXTERNAL {marks}void {name}({parameters}) {{ '
            f"auto item = ::sycl::ext::oneapi::this_work_item::get_nd_item<{dimensions}>();"
        )

    def support(self, code: str) -> str:
        return _source("running_bfloat16.hpp") if "bfloat16" in code else ""

    def options(self, flags: Sequence[str], standard: str) -> tuple[str, ...]:
        """An -I outranks the headers that are embedded in the compiler."""
        later = () if standard == "c++17" else (f"-std={standard}",)
        given = (flag for flag in flags if flag.startswith(("-I", "-D")))
        return (*given, *later, *self._linking, *_DIAGNOSTICS)

    def relabel(self, log: str, source: str) -> str:
        places, label, start = [""], "", 0
        for number, line in enumerate(source.split("\n"), 1):
            places.append(f"{label}:{number - start}")
            if line.startswith('#line 1 "'):
                label, start = line.split('"')[1], number
        last = len(places) - 1
        return re.sub(r"rtc_\d+\.cpp:(\d+)", lambda found: places[min(int(found[1]), last)], log)

    def has_images(self, folder: Path) -> bool:
        return any(folder.glob("sycl_*"))


class DpcppRunning(Running):
    tracing = MappingProxyType({"SYCL_UR_TRACE": "2"})

    def __init__(self) -> None:
        super().__init__(
            "[&] { std::ostringstream text; text << device.get_backend(); return text.str(); }()"
        )

    def runtime_compiler(self, runtime: Path) -> RuntimeCompiler | None:
        return DpcppRuntimeCompiler(runtime) if any(runtime.glob("lib/libsycl-jit.so*")) else None

    def host_support(self) -> str:
        return _source("running_without_kernels.hpp")

    def shows_missing_kernel(self, output: str) -> bool:
        return "Kernel must have a name" in output

    def read_trace(self, output: str) -> list[RuntimeCall]:
        calls = _TRACED_CALL.findall(output)
        return [RuntimeCall(name, _arguments(listed), result) for name, listed, result in calls]


def _source(name: str) -> str:
    return f'#line 1 "{name}"\n{Path(__file__).with_name(name).read_text()}'


def _arguments(listed: str) -> dict[str, int | str]:
    starts, depth = [], 0
    for part in _TRACED_PART.finditer(listed):
        if part[1] is None:
            depth += 1 if part[0] in "({" else -1
        elif depth == 0:
            starts.append(part)
    ends = [*(part.start() for part in starts[1:]), len(listed)]
    values = {part[1]: listed[part.end() : end] for part, end in zip(starts, ends, strict=False)}
    return {name: int(value) if value.isdecimal() else value for name, value in values.items()}
