"""Markup, sections, title and status."""

import re
from collections.abc import Iterator
from dataclasses import replace

from syclspec.lint.rule import Fault, Place, error, fixable, warning
from syclspec.lint.unit import Unit
from syclspec.model import Edit, Finding, Severity, Status

_UNFINISHED = re.compile(
    r"\b(?:(?:working|is a) draft|is a preview|not (?:yet )?(?:been )?implemented yet"
    r"|not yet (?:been )?implemented)\b",
    re.IGNORECASE,
)
_SECTIONS = {
    "oneapi": ("Notice", "Contact", "Dependencies", "Status", "Overview", "Specification"),
    "khronos": ("Dependencies", "Feature test macro"),
}


@fixable
@error
def block_unclosed(unit: Unit) -> Iterator[Finding]:
    """A delimited block is never closed.

    The closing line must repeat the opening line exactly. Without it, Asciidoctor shows the prose
    that follows as code, and the next code as prose. syclspec ends the block where prose resumes,
    and reads on. `--fix` corrects a closing line of the wrong length.
    """
    return _problems(unit, "unclosed-block", "block-unclosed", Severity.ERROR)


@fixable
@error
def table_unclosed(unit: Unit) -> Iterator[Finding]:
    """A table is never closed.

    The closing line must have as many `=` as the opening line. `--fix` corrects one that has not.
    """
    return _problems(unit, "unclosed-table", "table-unclosed", Severity.ERROR)


@warning
def table_shape(unit: Unit) -> Iterator[Finding]:
    """A table's cells do not fill its rows.

    Asciidoctor drops a last row that is short. The usual cause is a bar in C++, as in an operator's
    name, which needs a backslash before it.
    """
    return _problems(unit, "table-shape", "table-shape", Severity.WARNING)


@error
def include_broken(unit: Unit) -> Iterator[Finding]:
    """An `include::` names a missing file or tag, a file outside the project, or itself."""
    return _problems(unit, "include", "include-broken", Severity.ERROR)


@warning
def include_skipped(unit: Unit) -> Iterator[Finding]:
    """An `include::` was not followed, so its text was not checked.

    Its target is a URL, or uses an attribute that only an enclosing book sets. Set such attributes
    under `attributes` in the configuration.
    """
    return _problems(unit, "include-skipped", "include-skipped", Severity.WARNING)


@error
def conditional_unbalanced(unit: Unit) -> Iterator[Finding]:
    """An `ifdef`, `ifndef` or `ifeval` is malformed, or does not pair with an `endif`."""
    return _problems(unit, "conditional", "conditional-unbalanced", Severity.ERROR)


def _problems(unit: Unit, kind: str, rule: str, severity: Severity) -> Iterator[Finding]:
    for problem in unit.document.problems:
        if problem.kind != kind:
            continue
        in_markup = kind.startswith(("unclosed", "table"))
        finding = Finding(
            rule=rule,
            severity=severity,
            file=problem.file,
            line=problem.line,
            column=problem.column,
            length=len(problem.subject),
            message=problem.message,
            remedy=problem.remedy,
            subject=unit.section_at(problem.file, problem.line) if in_markup else problem.subject,
        )
        if problem.correction and problem.correction[0].file == problem.file:
            line, meant = problem.correction
            fix = Edit(line=line.number, column=line.column, old=line.text, new=meant)
            finding = replace(finding, fix=fix)
        yield finding


@warning
def section_missing(unit: Unit) -> Iterator[Fault]:
    """A section that the house style requires is missing.

    The oneAPI style has Notice, Contact, Dependencies, Status, Overview and Specification. The
    Khronos style has Dependencies and Feature test macro.
    """
    titles = " | ".join(node.heading.plain for node in unit.headings).lower().replace("-", " ")
    for name in _SECTIONS[unit.spec.style]:
        if name.lower() not in titles:
            remedy = f"Add a section `== {name}`."
            yield Fault(unit.document, f"The spec has no {name} section.", remedy, name)


@warning
def title_mismatch(unit: Unit) -> Iterator[Fault]:
    """The title is not the file's name.

    Both are the extension's name, in any letter case.
    """
    name, title = unit.path.stem.lower(), unit.document.title
    if not title:
        message = "The spec has no title."
        yield Fault(unit.document, message, f"Start it with `= {unit.extension.name}`.")
    elif name.startswith("sycl_") and title.plain.strip("`").lower() != name:
        message = f"The title is `{title.plain.strip('`')}`, but the file is named `{name}`."
        yield Fault(title, message, f"Write `= {name}`, or rename the file.", mark=title.raw)


@warning
def extension_name(unit: Unit) -> Iterator[Fault]:
    """The extension's name is neither `sycl_ext_<vendor>_<name>` nor `sycl_khr_<name>`.

    The macro, the namespace and the prefix of members all follow from that name.
    """
    name = unit.extension.name
    if not unit.is_well_named:
        remedy = "Name it `sycl_ext_<vendor>_<name>` or `sycl_khr_<name>`."
        yield Fault(unit.document, f"`{name}` is not an extension's name.", remedy, mark=name)


@error
def status_mismatch(unit: Unit) -> Iterator[Fault]:
    """The Status section contradicts the folder that holds the file.

    The folders are `proposed`, `experimental`, `supported`, `deprecated` and `removed`. The text
    is often forgotten when a file moves.
    """
    stated, folder = unit.spec.stated_status, unit.spec.folder_status
    at = Place(unit.extension.file, unit.spec.status_line or unit.document.line)
    if folder is not None and stated not in (Status.UNKNOWN, folder):
        yield Fault(
            at,
            f"The text says that the extension is {stated}, but the file is in `{folder}/`.",
            f"Say that it is {folder}, or move the file to `{stated}/`.",
            mark=stated.value,
        )
    elif folder is Status.SUPPORTED and stated is Status.UNKNOWN and unit.spec.status_line:
        heading = unit.section_at(*at)
        section = (text for text in unit.texts if unit.section_at(text.file, text.line) == heading)
        if unfinished := _UNFINISHED.search(" ".join(text.plain for text in section)):
            yield Fault(
                at,
                f'The text says "{unfinished[0]}", as of a proposed or experimental extension, '
                "but the file is in `supported/`.",
                "Say that it is supported, or move the file.",
                mark=unfinished[0],
            )
