"""Building native/runner.cpp for an implementation."""

from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.implementations.running import RuntimeCompiler
from syclspec.toolchain import host

NATIVE = Path(__file__).with_name("native")
_LOG_CHARACTERS = 1500


def runtime_compiler(implementation: Implementation) -> RuntimeCompiler | None:
    return implementation.running.runtime_compiler(implementation.runtime.root)


def build_runner(implementation: Implementation) -> Path:
    # It is built for the runtime, so that copies of only the headers share one.
    implementation = implementation.runtime_owner
    source = f"#define SYCLSPEC_BACKEND {implementation.running.backend}\n"
    if compiler := runtime_compiler(implementation):
        source += "#define SYCLSPEC_RUNTIME_COMPILER\n"
    source += f'#include "runner.cpp"\n{compiler.runner_source() if compiler else ""}'
    try:
        return host.build_program(implementation, source, include_dirs=[NATIVE])
    except host.BuildError as error:
        raise SyclspecError(
            f"The program that runs tests does not build here:\n{error.log[:_LOG_CHARACTERS]}\n",
            "`syclspec doctor` shows the compiler and flags. `syclspec validate` needs neither.",
            implementation.root,
        ) from None
