"""`lint --compile`: synopses, clauses and examples through libclang. Nothing is ever run."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from syclspec.implementations.implementation import find_implementation
from syclspec.lint.compile.clauses import clause_violations
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.examples import example_violations
from syclspec.lint.compile.header_probe import HeaderProbe
from syclspec.lint.compile.messages import NotCompiled
from syclspec.lint.compile.synopses import synopsis_violations
from syclspec.lint.rule import Rule, Violation
from syclspec.lint.rules.compiled import clause_compile, example_compile, synopsis_compile
from syclspec.lint.spec_view import SpecView
from syclspec.progress import Progress, Step
from syclspec.toolchain.clang import precompile

__all__ = ["NotCompiled", "compile_specs"]

_CHECKS = {
    synopsis_compile: synopsis_violations,
    clause_compile: clause_violations,
    example_compile: example_violations,
}


def compile_specs(
    views: Sequence[SpecView], rules: Sequence[Rule], progress: Progress
) -> Iterator[list[tuple[Rule, Violation]]]:
    """What these rules find in each spec."""
    implementation = find_implementation(views[0].tree.config)
    precompile(implementation, progress)
    probe = HeaderProbe(implementation)
    given = [view.extension for view in views]

    def check(view: SpecView) -> list[tuple[Rule, Violation]]:
        context = CompileContext(view, given, probe)
        found: dict[object, tuple[Rule, Violation]] = {}
        for rule in rules:
            for each in _CHECKS[rule](context):
                # A declaration that stands for several, such as `operatorOP`, has its fault once.
                found[each.at, each.message] = rule, each
                if rule is synopsis_compile and isinstance(each, NotCompiled):
                    return list(found.values())  # the other rules compile the synopses too
        return list(found.values())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done, found in enumerate(pool.map(check, views), 1):
            progress(Step("Compiling specs", done, len(views)))
            yield found
