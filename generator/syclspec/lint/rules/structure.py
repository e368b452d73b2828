"""Sections, title, status and attributes."""

import re
from collections.abc import Iterator
from itertools import islice

from syclspec.extract.wording import words_of_a_draft
from syclspec.lint.rule import Violation, error, warning
from syclspec.lint.spec_view import SpecView
from syclspec.lint.spelling import nearest
from syclspec.model import Status
from syclspec.source import Line

# Those whose values depend on the conversion, so that the reader leaves them alone.
_SET_BY_ASCIIDOCTOR = re.compile(
    r"(doc|local)(date|time|datetime|year)|rev(number|date|remark)|(author|email)\w*"
    r"|(first|middle|last)name\w*|doctitle|out(file|dir)\w*|asciidoctor[\w-]*"
    r"|(base)?backend|filetype|user-home|[\w-]+-(caption|label|refsig)|toc-title",
    re.IGNORECASE,
)
_SECTIONS = {
    "oneapi": ("Notice", "Contact", "Dependencies", "Status", "Overview", "Specification"),
    "khronos": ("Dependencies", "Feature test macro"),
}


@warning
def section_missing(view: SpecView) -> Iterator[Violation]:
    """A section that the house style requires is missing.

    The oneAPI style has Notice, Contact, Dependencies, Status, Overview and Specification. The
    Khronos style has Dependencies and Feature test macro.
    """
    titles = " | ".join(node.heading.plain for node in view.headings).lower().replace("-", " ")
    for name in _SECTIONS[view.spec.style]:
        if name.lower() not in titles:
            remedy = f"Add a section `== {name}`."
            yield Violation(view.title, f"The spec has no {name} section.", remedy, name)


@warning
def title_mismatch(view: SpecView) -> Iterator[Violation]:
    """The title is not the file's name.

    Both are the extension's name, in any letter case.
    """
    name, title = view.path.stem.lower(), view.document.title
    if not title:
        message = "The spec has no title."
        yield Violation(view.title, message, f"Start it with `= {view.extension.name}`.")
    elif name.startswith("sycl_") and title.plain.strip("`").lower() != name:
        message = f"The title is `{title.plain.strip('`')}`, but the file is named `{name}`."
        yield Violation(view.title, message, f"Write `= {name}`, or rename the file.")


@warning
def extension_name(view: SpecView) -> Iterator[Violation]:
    """The extension's name is neither `sycl_ext_<vendor>_<name>` nor `sycl_khr_<name>`.

    The macro, the namespace and the prefix of members all follow from that name.
    """
    name = view.extension.name
    if not view.is_well_named:
        remedy = "Name it `sycl_ext_<vendor>_<name>` or `sycl_khr_<name>`."
        yield Violation(view.title, f"`{name}` is not an extension's name.", remedy)


@error
def status_mismatch(view: SpecView) -> Iterator[Violation]:
    """The Status section contradicts the folder that holds the file.

    The folders are `proposed`, `experimental`, `supported`, `deprecated` and `removed`. The text
    is often forgotten when a file moves.
    """
    stated, folder = view.spec.stated_status, view.spec.folder_status
    file, number = view.extension.file, view.spec.status_line or view.document.line
    if folder is not None and stated not in (Status.UNKNOWN, folder):
        yield Violation(
            view.line(file, number, stated.value),
            f"The text says that the extension is {stated}, but the file is in `{folder}/`.",
            f"Say that it is {folder}, or move the file to `{stated}/`.",
        )
    elif folder is Status.SUPPORTED and stated is Status.UNKNOWN and view.spec.status_line:
        heading = view.section_at(file, number)
        section = (text for text in view.texts if view.section_at(text.file, text.line) == heading)
        drafts = ((text, words) for text in section if (words := words_of_a_draft(text.plain)))
        for text, unfinished in islice(drafts, 1):
            at = next((each for each in text.lines if unfinished in each.text), text.lines[0])
            yield Violation(
                view.line(at.file, at.number, unfinished),
                f'The text says "{unfinished}", as of a proposed or experimental extension, '
                "but the file is in `supported/`.",
                "Say that it is supported, or move the file.",
            )


@warning
def attribute_undefined(view: SpecView) -> Iterator[Violation]:
    """The prose refers to an attribute that is not defined, so readers see `{name}` itself.

    Define it with `:name: value` above its first use, or under `attributes` in the configuration.
    Write `\\{name}` for braces that are meant literally.

    Braces in code font are not reported, unless the name has a hyphen or is close to a defined
    one. The same holds for all braces in a Khronos spec outside a checkout of SYCL-Docs, because it
    takes attributes from the book that includes it.
    """
    defined = view.document.attributes
    for text in view.texts:
        for at in text.undefined_attributes if "{" in text.raw else ():
            name = at.text[1:-1]
            if _SET_BY_ASCIIDOCTOR.fullmatch(name):
                continue
            close = nearest(name, defined)
            before = view.source_line(at.file, at.number)[: at.column - 1]
            in_code = before[-1:].isalnum() or any(_holds(code, at) for code in text.code_spans)
            is_literal = (in_code and "-" not in name) or len(name) < 3 or name[0].isdigit()
            if close or not (is_literal or _book_may_define(view, name)):
                remedy = f"Did you mean `{{{close}}}`?" if close else f"Define `:{name}:` above."
                yield Violation(at, f"The attribute `{name}` is not defined here.", remedy, name)


def _holds(code: Line, at: Line) -> bool:
    return at.text in code.text and code.number <= at.number <= code.number + code.text.count("\n")


def _book_may_define(view: SpecView, name: str) -> bool:
    if view.spec.style != "khronos":
        return False
    book = view.family.book_attributes
    return "-" not in name if book is None else name.lower() in book
