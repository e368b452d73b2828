"""A run over several extensions."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import MappingProxyType

from syclspec.config import Config
from syclspec.model import CheckedExtension, Extension, Result, Run
from syclspec.progress import Progress, silent
from syclspec.render.probes import Prober
from syclspec.toolchain.clang import parse, precompile
from syclspec.toolchain.implementation import Implementation
from syclspec.validate.elsewhere import Headers
from syclspec.validate.extension import Validation
from syclspec.validate.macros import conventional_name, read_macros

MAX_THREADS = 8


def validate(
    extensions: Iterable[Extension],
    implementation: Implementation,
    config: Config,
    *,
    references: Mapping[str, Path] = MappingProxyType({}),
    progress: Progress = silent,
) -> Run:
    """A result for each feature-test macro and each declaration.

    `references` maps an extension's name to a header that is included when it alone is checked.
    """
    extensions = tuple(extensions)
    precompile(implementation, progress)
    headers = Headers(implementation)
    described = {conventional_name(each) for each in extensions}
    described |= {each.feature_macro.name for each in extensions if each.feature_macro}
    described |= {d.name for each in extensions for d in each.declarations}
    on_command_line = (define.partition("=")[0] for define in implementation.defines)
    candidates = {
        *headers.index.extension_macros,
        *(name for name in on_command_line if name.startswith(("SYCL_EXT_", "SYCL_KHR_"))),
    }
    wanted = {conventional_name(each) for each in extensions}
    wanted |= {each.feature_macro.name for each in extensions if each.feature_macro}
    macros = read_macros(partial(parse, implementation, flags=["-w"]), sorted(wanted | candidates))

    def check(extension: Extension) -> list[Result]:
        prober = Prober(extension, extensions, config.samples)
        reference = references.get(extension.name)
        return Validation(prober, implementation, headers, macros, reference).results()

    results: list[Result] = []
    # libclang works with the GIL released.
    pool = ThreadPoolExecutor(min(2 * (os.cpu_count() or 1), MAX_THREADS))
    try:
        # The largest start first, so that no core is left idle at the end.
        order = sorted(range(len(extensions)), key=lambda at: -len(extensions[at].declarations))
        futures = {at: pool.submit(check, extensions[at]) for at in order}
        for at, extension in enumerate(extensions):
            progress(f"Checking the headers against {extension.name}")
            results += futures[at].result()
    finally:
        pool.shutdown(cancel_futures=True)
    return Run(
        implementation=implementation.info,
        extensions=tuple(
            CheckedExtension(name=e.name, file=e.file, status=e.status, requirements=e.requirements)
            for e in extensions
        ),
        results=tuple(results),
        undescribed_macros=tuple(
            name
            for name in sorted(candidates - described)
            if macros[name].claims and macros[name].value
        ),
        notes=tuple(
            f"{each.name} was checked with syclspec's own reference header, "
            f"{references[each.name].name}, not with the implementation alone."
            for each in extensions
            if each.name in references
        ),
    )
