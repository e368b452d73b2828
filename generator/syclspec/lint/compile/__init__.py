"""`lint --compile`: synopses and examples through libclang. Nothing is ever run."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from syclspec.config import Config
from syclspec.implementations.implementation import Implementation
from syclspec.lint.compile.context import Context
from syclspec.lint.compile.examples import example_findings
from syclspec.lint.compile.probing import Prober
from syclspec.lint.compile.synopses import synopsis_findings
from syclspec.model import Extension, Finding
from syclspec.progress import Progress, silent
from syclspec.toolchain.clang import precompile

__all__ = ["compile_findings"]


def compile_findings(
    extensions: Sequence[Extension],
    implementation: Implementation,
    config: Config,
    progress: Progress = silent,
) -> Iterator[Finding]:
    """The findings of the rules `synopsis-compile` and `example-compile`, spec by spec."""
    precompile(implementation, progress)
    prober = Prober(implementation)

    def check(extension: Extension) -> list[Finding]:
        context = Context(extension, extensions, prober)
        found = [*synopsis_findings(context), *example_findings(context)]
        # A declaration that stands for several, such as `operatorOP`, has its fault once.
        return list({(f.file, f.line, f.column, f.message): f for f in found}.values())

    progress("Compiling synopses and examples")
    with ThreadPoolExecutor(max_workers=4) as pool:
        for findings in pool.map(check, extensions):
            yield from findings
