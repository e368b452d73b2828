"""The feature-test macro."""

import re
from collections.abc import Iterator

from syclspec.lint.rule import Violation, error, warning
from syclspec.lint.spec_view import SpecView
from syclspec.lint.spelling import nearest
from syclspec.model import Status
from syclspec.source import Line, span_of

_MACRO = re.compile(r"SYCL_(?<!\wSYCL_)\w+")
_VALUE = re.compile(r"(0|[1-9][0-9]{0,17})[lL]?")
_FIRST_DATE = 2000  # values from here up are dates, which leave gaps


@error
def macro_missing(view: SpecView) -> Iterator[Violation]:
    """The spec defines no feature-test macro.

    Programs have no other way to learn at compile time that the extension is there. A removed
    extension needs none.
    """
    if view.extension.feature_macro or view.extension.status is Status.REMOVED:
        return
    sections = (
        span_of(each.heading.lines)
        for each in view.headings
        if "macro" in each.heading.plain.lower()
    )
    yield Violation(
        next(sections, view.title),
        "The spec defines no feature-test macro.",
        f"Define `{view.extension.name.upper()}` in a section `Feature test macro`.",
    )


@error
def macro_name(view: SpecView) -> Iterator[Violation]:
    """The feature-test macro is not the extension's name in upper case.

    This covers its definition, and a misspelling of it in an `#if` or elsewhere. `--fix` leaves it
    alone, since an implementation may already ship the other name.
    """
    macro, expected = view.extension.feature_macro, view.extension.name.upper()
    if macro is None or not view.is_well_named:
        return
    if macro.name not in (expected, view.path.stem.upper()):
        yield Violation(
            view.line(view.extension.file, macro.line, macro.name),
            f"The macro is `{macro.name}`, but the extension's name calls for `{expected}`.",
            f"Write `{expected}`, or rename the extension.",
            macro.name,
        )
    slips = {
        word
        for word in set(_MACRO.findall(view.source)) - {macro.name, expected}
        if _is_slip(view, word, expected)
    }
    for file, lines in view.document.sources.items() if slips else ():
        for number, line in enumerate(lines, 1):
            for found in () if line.startswith("//") else _MACRO.finditer(line):
                if (word := found[0]) in slips and not view.is_aside(file, number):
                    at = Line(word, file, number, found.start() + 1)
                    message = f"`{word}` is a misspelling of the macro `{expected}`."
                    yield Violation(at, message, f"Write `{macro.name}`.", word)


def _is_slip(view: SpecView, word: str, expected: str) -> bool:
    """Whether a word is close to the macro, and is not the name of anything else."""
    if word in view.by_name or not word.isupper():
        return False
    without_digits = re.sub(r"\d", "", word), re.sub(r"\d", "", expected)
    return (
        without_digits[0] != without_digits[1]
        and nearest(word, [expected]) is not None
        and word.lower() not in view.words
        and word.lower() not in view.family.specs
    )


@error
def macro_values(view: SpecView) -> Iterator[Violation]:
    """The table of the macro's values is wrong.

    Each value must be a whole number above 0, and stand in one row only. A synopsis must not
    depend on a value above the table's highest.
    """
    seen: set[int] = set()
    for version in view.spec.versions:
        at, text = view.line(view.extension.file, version.line, version.value), version.value
        value = _number(text)
        if not value:
            message = f"The macro's value `{text}` is not a whole number above 0."
            yield Violation(at, message, f"Write `{max(seen, default=0) + 1}`.", text)
        elif value in seen:
            message = f"The macro's value {value} has two rows."
            yield Violation(at, message, f"Write `{max(seen) + 1}`, or merge the rows.", text)
        seen.add(value)
    highest = max(seen, default=0)
    later = {each.since: each for each in reversed(view.extension.declarations)}
    for since, declaration in later.items():
        if 0 < highest < since:
            yield Violation(
                view.place(declaration),
                f"`{declaration.name}` needs the macro's value {since}, which the table lacks.",
                f"Add a row for {since}.",
                str(since),
            )


@warning
def macro_table(view: SpecView) -> Iterator[Violation]:
    """The table of the macro's values is missing, or has gaps.

    Values start at 1 and rise by 1, unless they are dates. Each has a description.
    """
    macro = view.extension.feature_macro
    if macro and not macro.values and not view.spec.versions:
        at = view.line(view.extension.file, macro.line, macro.name)
        remedy = "Add a table with the columns Value and Description."
        yield Violation(at, f"The spec gives `{macro.name}` no value.", remedy)
    previous = 0
    for version in view.spec.versions:
        at, value = (
            view.line(view.extension.file, version.line, version.value),
            _number(version.value),
        )
        if value and value != previous and value != previous + 1 and value < _FIRST_DATE:
            message = f"The macro's value {value} stands where {previous + 1} belongs."
            yield Violation(at, message, "Number the rows from 1, without gaps.", version.value)
        elif not version.description.strip():
            message = f"The macro's value {version.value} has no description."
            yield Violation(at, message, "Say what this version adds.", version.value)
        previous = value or previous + 1


def _number(text: str) -> int:
    value = _VALUE.fullmatch(text.strip("` "))
    return int(value[1]) if value else 0
