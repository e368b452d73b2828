"""A run over several extensions."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import MappingProxyType

from syclspec.checks import Prober
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import CheckedExtension, Extension, Result, Run
from syclspec.progress import Progress, silent
from syclspec.toolchain.clang import precompile
from syclspec.validate.bench import Bench, parse_after
from syclspec.validate.elsewhere import Headers
from syclspec.validate.evidence import Evidence
from syclspec.validate.macros import conventional_name, read_macros
from syclspec.validate.prose import Prose
from syclspec.validate.results import results_of
from syclspec.validate.reuse import reusing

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
    headers = Headers(implementation)
    with ThreadPoolExecutor(1) as aside:  # libclang works with the GIL released
        aside.submit(headers.index.prepare)
        precompile(implementation, progress)
    judge = partial(_judge, extensions, implementation, headers, config, references, progress)
    further = [*implementation.includes, *map(str, references.values())]
    given = extensions, config.samples, dict(references)
    return reusing(judge, implementation, further, given)


def _judge(
    extensions: tuple[Extension, ...],
    implementation: Implementation,
    headers: Headers,
    config: Config,
    references: Mapping[str, Path],
    progress: Progress,
) -> Run:
    named = {conventional_name(each) for each in extensions}
    named |= {each.feature_macro.name for each in extensions if each.feature_macro}
    on_command_line = (define.partition("=")[0] for define in implementation.defines)
    known = {*headers.index.extension_macros, *filter(_is_extension_macro, on_command_line)}
    parse_with = partial(parse_after, implementation, implementation.includes)
    if implementation.includes and (errors := parse_with("").errors):
        raise SyclspecError(
            f"A header named with --include does not compile: {errors[0].message}.",
            "Mend it, or give the -I and -D options that it needs.",
            errors[0].file,
            errors[0].line,
        )
    macros = read_macros(parse_with, sorted(named | known))
    described = named | {each.name for extension in extensions for each in extension.declarations}
    # What a claimed extension declares does not show that another, which has it too, is present.
    claimed = frozenset(
        each.qualified_name
        for extension in extensions
        if macros[conventional_name(extension)].claims
        for each in extension.declarations
    )

    def check(extension: Extension) -> tuple[CheckedExtension, list[Result]]:
        # The index does not read a header that was named from outside the include path.
        is_named = extension.name in references or bool(implementation.includes)
        may_be_friend = bool if is_named else headers.index.may_be_friend
        prober = Prober(extension, extensions, config.samples)
        bench = Bench(implementation, prober, Prose(prober), may_be_friend, implementation.includes)
        evidence = Evidence(bench, headers, macros)
        evidence.gather(references.get(extension.name))
        checked = CheckedExtension(
            name=extension.name,
            file=extension.file,
            status=extension.status,
            requirements=extension.requirements,
            headers=tuple(evidence.own_headers),
        )
        results = list(results_of(evidence, claimed))
        return checked, results

    done = []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
    try:
        # The largest start first, so that no core is left idle at the end.
        order = sorted(range(len(extensions)), key=lambda at: -len(extensions[at].declarations))
        futures = {at: pool.submit(check, extensions[at]) for at in order}
        for at, extension in enumerate(extensions):
            progress(f"Checking the headers against {extension.name}")
            done.append(futures[at].result())
    finally:
        pool.shutdown(cancel_futures=True)
    return Run(
        implementation=implementation.info,
        extensions=tuple(checked for checked, _ in done),
        results=tuple(result for _, results in done for result in results),
        undescribed_macros=tuple(name for name in sorted(known - described) if macros[name].value),
        notes=tuple(
            f"{each.name} was checked with syclspec's own reference header, "
            f"{references[each.name].name}, not with the implementation alone."
            for each in extensions
            if each.name in references
        ),
    )


def _is_extension_macro(name: str) -> bool:
    return name.startswith(("SYCL_EXT_", "SYCL_KHR_"))
