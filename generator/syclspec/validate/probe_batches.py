"""Compiling one extension's probes, many at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from syclspec.checks import PRELUDE, Depth, Probe, Prober, ReasonCode
from syclspec.toolchain.clang import Diagnostic, Parsed
from syclspec.toolchain.clang_aliases import Aliases, read_aliases
from syclspec.toolchain.clang_snippets import compile_snippets, snippet_file
from syclspec.toolchain.host_processes import core_count
from syclspec.validate.compilation import Compilation
from syclspec.validate.overloads import CalleeMatcher
from syclspec.validate.trial_reader import TrialReader, question_about
from syclspec.validate.trials import Fault, State, Trial

# A larger batch needs more memory, and more of it is compiled again after an error in a template.
MAX_BATCH = 400
_MIN_BATCH = 50  # with fewer, loading the precompiled header takes most of the time

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_batches(
    work: Callable[[Sequence[Item]], list[Answer]], items: Sequence[Item]
) -> Iterator[Answer]:
    """An answer for each item, in their order, with every core at work.

    The batches do not depend on the machine, so that no verdict can.
    """
    count = max(-(-len(items) // MAX_BATCH), min(len(items) // _MIN_BATCH, 2))
    if count < 2:
        yield from work(items) if items else ()
        return
    size = -(-len(items) // count)
    pool = ThreadPoolExecutor(core_count() + 1)
    try:
        for answers in pool.map(work, (items[at : at + size] for at in range(0, len(items), size))):
            yield from answers
    finally:
        pool.shutdown(cancel_futures=True)


class ProbeCompiler:
    def __init__(self, prober: Prober) -> None:
        self.prober = prober
        includes = (f"#if __has_include(<{n}>)\n#include <{n}>\n#endif\n" for n in prober.includes)
        self.prologue = "".join(includes) + PRELUDE
        self._overloads = CalleeMatcher(prober)

    def trials(self, compilation: Compilation, probes: Sequence[Probe]) -> Iterator[Trial]:
        """One for each probe."""
        return in_batches(partial(self._batch, compilation), probes)

    def _batch(self, compilation: Compilation, probes: Sequence[Probe]) -> list[Trial]:
        named = {f"probe_{index}": probe for index, probe in enumerate(probes)}
        questions = {name: question_about(probe) for name, probe in named.items()}
        aliases: dict[str, Aliases] = {}

        def parse(source: str, seconds: float | None = None) -> Parsed:
            parsed = compilation.parse(source, partial(read_aliases, questions), seconds)
            aliases.update(parsed.data)
            for name, found in parsed.data.items():
                if found.place:  # compiling it again, for its errors, would find the same
                    del questions[name]
            return parsed

        snippets = [probe.lines(name) for name, probe in named.items()]
        # No pass rests on a brief probe.
        unsure = {index for index, probe in enumerate(probes) if probe.depth is Depth.BRIEF}
        compiled = compile_snippets(parse, self.prologue, snippets, unsure=unsure)
        trials = []
        for index, (name, probe) in enumerate(named.items()):
            if cause := compiled.crashes.get(index):
                fault = Fault(ReasonCode.COMPILER_LIMIT, cause.removesuffix("."))
                trials.append(Trial(probe, compilation, State.STOPPED, (fault,)))
                continue
            errors: dict[int, Diagnostic] = {}
            for error in compiled.errors[index]:
                errors.setdefault((error.line_in(snippet_file(index)) or 0) - 2, error)
            found = aliases.get(name) or Aliases()
            trials.append(TrialReader(probe, compilation, errors, found, self._overloads).trial())
        return trials
