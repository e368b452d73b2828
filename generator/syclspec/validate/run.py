"""A run over several extensions."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import CheckedExtension, Extension, Result, Run
from syclspec.progress import Progress, Step, silent
from syclspec.toolchain.clang import precompile
from syclspec.toolchain.host_processes import core_count
from syclspec.validate.compilation import Compilation
from syclspec.validate.derived import derived_results
from syclspec.validate.device_header import DeviceCode, precompile_device_code
from syclspec.validate.extension_trials import ExtensionTrials, RunContext
from syclspec.validate.header_search import HeaderSearch
from syclspec.validate.macros import Macro, conventional_name, macro_names, read_macros
from syclspec.validate.observations import Validated
from syclspec.validate.results import ExtensionResults
from syclspec.validate.verdict_cache import cached_run

MAX_THREADS = 10


class PreparedHeaders(NamedTuple):
    search: HeaderSearch
    precompiled: Path
    device: DeviceCode


def prepare_headers(implementation: Implementation, progress: Progress = silent) -> PreparedHeaders:
    """The part of a run that needs no spec, and so can be done while those are read."""
    headers = HeaderSearch(implementation)
    standard = implementation.standard  # finding it may take libclang, so not in both threads
    with ThreadPoolExecutor(2) as aside:
        indexed = aside.submit(headers.index.prepare)
        on_device = aside.submit(precompile_device_code, implementation, standard, progress)
        precompiled = precompile(implementation, progress, standard)
        device = on_device.result()
        indexed.result()
    return PreparedHeaders(headers, precompiled, device)


def validate(
    extensions: Iterable[Extension],
    implementation: Implementation,
    config: Config,
    *,
    references: Mapping[str, Path] = MappingProxyType({}),
    prepared: PreparedHeaders | None = None,
    progress: Progress = silent,
) -> Run:
    """A result for each feature-test macro, each declaration and each derived check.

    `references` maps an extension's name to a header that is included when it alone is checked.
    """
    extensions = tuple(extensions)
    headers, precompiled, device = prepared or prepare_headers(implementation, progress)
    named = {name: str(path) for name, path in references.items()}
    judge = partial(
        _judge, extensions, implementation, headers, device, config, references, progress
    )
    # A precompiled header's path stands for every header, flag, the compiler and libclang.
    given = extensions, dict(config.samples), named, str(precompiled), str(device.precompiled)
    compilations = [Compilation(implementation)]
    compilations += [Compilation(implementation, device=True)] * bool(device.precompiled)
    run = cached_run(judge, compilations, [*implementation.includes, *named.values()], given)
    return replace(
        run,
        implementation=implementation.info,
        notes=(*run.notes, *device.notes),
        incomplete=(*run.incomplete, *device.incomplete),
    )


class _Counter:
    """Counts declarations, whose work is done in parts and in several threads."""

    def __init__(self, total: int, progress: Progress) -> None:
        self._total, self._progress = total, progress
        self._done, self._shown = 0.0, -1
        self._lock = threading.Lock()

    def advance(self, declarations: float) -> None:
        with self._lock:
            self._done += declarations
            if (done := min(round(self._done), self._total)) > self._shown:
                self._shown = done
                self._progress(Step("Checking declarations", done, self._total))


def _judge(
    extensions: Sequence[Extension],
    implementation: Implementation,
    headers: HeaderSearch,
    device: DeviceCode,
    config: Config,
    references: Mapping[str, Path],
    progress: Progress,
) -> Run:
    counter = _Counter(sum(len(each.declarations) for each in extensions), progress)
    counter.advance(0)
    named = {name for each in extensions for name in macro_names(each)}
    on_command_line = (define.partition("=")[0] for define in implementation.defines)
    known = {*headers.index.extension_macros, *filter(_is_extension_macro, on_command_line)}
    pool = ThreadPoolExecutor(min(core_count() + 2, MAX_THREADS))
    try:
        read = partial(_read_macros, implementation, named | known)
        on_device = pool.submit(read, device=True) if device.precompiled else None
        macros = read(device=False)
        device_macros = on_device.result() if on_device else {}
        context = RunContext(
            implementation,
            extensions,
            config.samples,
            headers,
            macros,
            device_macros,
            counter.advance,
        )
        # What a claimed extension declares does not show that another, which has it too, is there.
        claimed = (each for each in extensions if macros[conventional_name(each)].claims)
        names = frozenset(d.qualified_name for each in claimed for d in each.declarations)
        # The largest start first, so that no core is left idle at the end.
        futures = {
            at: pool.submit(_check, each, context, references.get(each.name), names)
            for at, each in sorted(enumerate(extensions), key=lambda e: -len(e[1].declarations))
        }
        done = [futures[at].result() for at in range(len(extensions))]
    finally:
        pool.shutdown(cancel_futures=True)
    described = named | {each.name for extension in extensions for each in extension.declarations}
    undescribed = [name for name in sorted(known - described) if macros[name].value]
    return Run(
        implementation=implementation.info,
        extensions=tuple(checked for checked, _, _ in done),
        results=tuple(result for _, results, _ in done for result in results),
        incomplete=tuple(finding for *_, unread in done for finding in unread.incomplete),
        undescribed_macros=tuple(undescribed) * (not all(each.is_core for each in extensions)),
        notes=tuple(
            f"{each.name} was checked with syclspec's own reference header, "
            f"{references[each.name].name}, not with the implementation alone."
            for each in extensions
            if each.name in references
        )
        + tuple(note for *_, unread in done for note in unread.notes),
    )


def _read_macros(implementation: Implementation, names: set[str], device: bool) -> dict[str, Macro]:
    compilation = Compilation(implementation, implementation.includes, device=device)
    if implementation.includes and not device and (errors := compilation.parse("").errors):
        raise SyclspecError(
            f"A header named with --include does not compile: {errors[0].message}.",
            "Mend it, or give the -I and -D options that it needs.",
            errors[0].file,
            errors[0].line,
        )
    return read_macros(compilation, names)


def _check(
    extension: Extension, context: RunContext, reference: Path | None, claimed: frozenset[str]
) -> tuple[CheckedExtension, list[Result], DeviceCode]:
    trials = ExtensionTrials(extension, context)
    trials.gather(reference)
    declared = ExtensionResults(trials, claimed)
    results = list(declared)
    if declared.is_implemented:
        validated = Validated(trials, declared.judge, results)
        results += map(validated.completed, derived_results(validated))
    if reference:
        results = [replace(each, reference=reference.name) for each in results]
    context.advance(len(extension.declarations) - trials.advanced)
    checked = CheckedExtension(
        name=extension.name,
        file=extension.file,
        status=extension.status,
        requirements=extension.requirements,
        headers=tuple(trials.own_headers),
    )
    return checked, results, trials.unread if declared.is_implemented else DeviceCode()


def _is_extension_macro(name: str) -> bool:
    return name.startswith(("SYCL_EXT_", "SYCL_KHR_"))
