"""One run of `generate`: render every spec, then update the output folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.generate.cts import cts_files
from syclspec.generate.folder import OutputFolder
from syclspec.generate.headers import header_files
from syclspec.generate.python.files import python_files, shared_python_files
from syclspec.generate.records import SHARED, is_safe, read_record, recorded_owners
from syclspec.generate.skeletons.files import skeleton_files
from syclspec.generate.template_files import TemplateError, make_environment
from syclspec.model import Extension, Finding, GenerateReport, Model, Severity, Target
from syclspec.toolchain.compiler import standard_named

_SAFE_NAME = re.compile(r"sycl_[a-z0-9][a-z0-9_]{0,120}")


@dataclass(frozen=True, kw_only=True)
class Options:
    targets: Collection[Target]
    check: bool
    force: bool
    prune: bool
    complete: bool  # the specs are meant to be all that the folder is generated from
    incomplete: tuple[Finding, ...]  # where a spec lost API in reading


def generate(model: Model, output: Path, config: Config, options: Options) -> GenerateReport:
    if output.exists() and not output.is_dir():
        raise SyclspecError("This is a file, not a folder.", "Give -o a folder.", output)
    _standard(config)  # a wrong one is no fault of each spec's
    environment = make_environment(config.templates)
    faults = list(model.unreadable)
    rendered: list[tuple[Extension, dict[str, str]]] = []
    extensions = [extension for extension in model.extensions if not extension.is_core]
    for extension in model.extensions:
        with _collecting(faults, extension.file):
            others = [other for other in extensions if other.name != extension.name]
            files = _render(extension, others, options.targets, environment, config)
            rendered.append((extension, files))
    shared = shared_python_files(environment) if Target.PYTHON in options.targets else {}

    folder = OutputFolder(output, options.targets, options.check, options.force)
    lost = set(options.incomplete)
    rendered = [
        (extension, files)
        for extension, files in _without_collisions(rendered, faults)
        if lost.isdisjoint(extension.findings)  # else its earlier output is the better one
    ]
    if not faults and not lost:  # else a spec that could not be read would seem to be gone
        _retire_absent(folder, model.extensions, options, faults)
    for extension, files in rendered:
        with _collecting(faults, extension.file):
            folder.update(extension, files)
    if rendered and shared:
        with _collecting(faults, str(output)):
            folder.update(None, shared)
    return GenerateReport(
        output=output.as_posix(),
        check=options.check,
        files=tuple(sorted(folder.files, key=lambda file: file.path)),
        outdated_tests=tuple(folder.outdated_tests),
        unreadable=tuple(faults),
        incomplete=options.incomplete,
    )


def _render(
    extension: Extension,
    others: Sequence[Extension],
    targets: Collection[Target],
    environment: Environment,
    config: Config,
) -> dict[str, str]:
    if extension.is_core:
        raise SyclspecError(
            "generate does not support the core specification.",
            "Give it extensions. validate, conform, model and diff take the core.",
        )
    if not _SAFE_NAME.fullmatch(extension.name):
        raise SyclspecError(
            f"Files cannot be named after the extension {extension.name[:150]!r}.",
            "Title the spec sycl_ext_<vendor>_<name> or sycl_khr_<name>, in at most 120 letters, "
            "digits and underscores.",
        )
    files: dict[str, str] = {}
    if Target.CPP in targets:
        files |= header_files(extension, others, environment, _standard(config))
    if Target.PYTHON in targets:
        files |= python_files(extension, others, environment)
    if Target.TESTS in targets:
        files |= skeleton_files(extension, others, environment, config)
    if Target.CTS in targets:
        files |= cts_files(extension, others, environment, config)
    for path in files:
        if not is_safe(path):
            raise SyclspecError(f"{path!r} is no safe name for a file.", "Rename what it is for.")
    return files


def _standard(config: Config) -> int:
    return int(standard_named(config.std)[-2:]) if config.std else 17


def _without_collisions(
    rendered: list[tuple[Extension, dict[str, str]]], faults: list[Finding]
) -> list[tuple[Extension, dict[str, str]]]:
    """Neither of two specs that claim one file is generated, since either may be the right one."""
    claims: dict[str, list[str]] = defaultdict(list)
    for extension, files in rendered:
        for path in files:
            claims[path.lower()].append(extension.file)
    kept = []
    for extension, files in rendered:
        contested = next((path for path in files if len(claims[path.lower()]) > 1), None)
        if contested is None:
            kept.append((extension, files))
            continue
        rivals = claims[contested.lower()]
        rival = rivals[1] if rivals[0] == extension.file else rivals[0]
        cause = f"This spec and {rival} would both write {contested}."
        remedy = "Give only one of them, or correct the extension's name in one's title."
        faults.append(_fault(SyclspecError(cause, remedy), extension.file))
    return kept


def _retire_absent(
    folder: OutputFolder, given: Sequence[Extension], options: Options, faults: list[Finding]
) -> None:
    names = {SHARED, *(extension.name for extension in given)}
    spec_files = {Path(extension.file).name for extension in given}
    for owner in recorded_owners(folder.root):
        if owner not in names:
            with _collecting(faults, str(folder.root)):
                retitled = read_record(folder.root, owner).spec in spec_files
                if options.complete or options.prune or retitled:
                    folder.retire(owner, remove=options.prune)


@contextmanager
def _collecting(faults: list[Finding], file: str) -> Iterator[None]:
    """One spec's fault must not stop the others. A template's is every spec's, so it does."""
    try:
        yield
    except TemplateError:
        raise
    except SyclspecError as error:
        faults.append(_fault(error, file))


def _fault(error: SyclspecError, file: str) -> Finding:
    return Finding(
        rule="not-generated",
        severity=Severity.ERROR,
        file=error.file or file,
        line=error.line or 1,
        message=error.cause,
        remedy=error.remedy,
    )
