"""The feature-test macro."""

import re
from collections.abc import Iterator

from syclspec.lint.rule import Fault, Place, error, warning
from syclspec.lint.spelling import nearest
from syclspec.lint.unit import Unit
from syclspec.model import Status

_MACRO = re.compile(r"SYCL_(?<!\wSYCL_)\w+")
_VALUE = re.compile(r"(0|[1-9][0-9]{0,17})[lL]?")
_FIRST_DATE = 2000  # values from here up are dates, which leave gaps


@error
def macro_missing(unit: Unit) -> Iterator[Fault]:
    """The spec defines no feature-test macro.

    Programs have no other way to learn at compile time that the extension is there. A removed
    extension needs none.
    """
    if unit.extension.feature_macro or unit.extension.status is Status.REMOVED:
        return
    sections = (each for each in unit.headings if "macro" in each.heading.plain.lower())
    yield Fault(
        next(sections, unit.document),
        "The spec defines no feature-test macro.",
        f"Define `{unit.extension.name.upper()}` in a section `Feature test macro`.",
    )


@error
def macro_name(unit: Unit) -> Iterator[Fault]:
    """The feature-test macro is not the extension's name in upper case.

    This covers its definition, and a misspelling of it in an `#if` or elsewhere. `--fix` leaves it
    alone, since an implementation may already ship the other name.
    """
    macro, expected = unit.extension.feature_macro, unit.extension.name.upper()
    if macro is None or not unit.is_well_named:
        return
    if macro.name not in (expected, unit.path.stem.upper()):
        yield Fault(
            Place(unit.extension.file, macro.line),
            f"The macro is `{macro.name}`, but the extension's name calls for `{expected}`.",
            f"Write `{expected}`, or rename the extension.",
            macro.name,
        )
    slips = {
        word
        for word in set(_MACRO.findall(unit.source)) - {macro.name, expected}
        if _is_slip(unit, word, expected)
    }
    for file, lines in unit.document.sources.items() if slips else ():
        for number, line in enumerate(lines, 1):
            for word in sorted(slips.intersection(_MACRO.findall(line))):
                if not unit.is_aside(file, number) and not line.startswith("//"):
                    message = f"`{word}` is a misspelling of the macro `{expected}`."
                    yield Fault(Place(file, number), message, f"Write `{macro.name}`.", word)


def _is_slip(unit: Unit, word: str, expected: str) -> bool:
    """Whether a word is close to the macro, and is not the name of anything else."""
    if word in unit.by_name or not word.isupper():
        return False
    without_digits = re.sub(r"\d", "", word), re.sub(r"\d", "", expected)
    return (
        without_digits[0] != without_digits[1]
        and nearest(word, [expected]) is not None
        and word.lower() not in unit.words
        and word.lower() not in unit.family.specs
    )


@error
def macro_values(unit: Unit) -> Iterator[Fault]:
    """The table of the macro's values is wrong.

    Each value must be a whole number above 0, and stand in one row only. A synopsis must not
    depend on a value above the table's highest.
    """
    seen: set[int] = set()
    for version in unit.spec.versions:
        at, text = Place(unit.extension.file, version.line), version.value
        value = _number(text)
        if not value:
            message = f"The macro's value `{text}` is not a whole number above 0."
            yield Fault(at, message, f"Write `{max(seen, default=0) + 1}`.", text)
        elif value in seen:
            message = f"The macro's value {value} has two rows."
            yield Fault(at, message, f"Write `{max(seen) + 1}`, or merge the rows.", text)
        seen.add(value)
    highest = max(seen, default=0)
    later = {each.since: each for each in reversed(unit.extension.declarations)}
    for since, declaration in later.items():
        if 0 < highest < since:
            yield Fault(
                declaration,
                f"`{declaration.name}` needs the macro's value {since}, which the table lacks.",
                f"Add a row for {since}.",
                str(since),
                declaration.name,
            )


@warning
def macro_table(unit: Unit) -> Iterator[Fault]:
    """The table of the macro's values is missing, or has gaps.

    Values start at 1 and rise by 1, unless they are dates. Each has a description.
    """
    macro = unit.extension.feature_macro
    if macro and not macro.values and not unit.spec.versions:
        at = Place(unit.extension.file, macro.line)
        remedy = "Add a table with the columns Value and Description."
        yield Fault(at, f"The spec gives `{macro.name}` no value.", remedy, mark=macro.name)
    previous = 0
    for version in unit.spec.versions:
        at, value = Place(unit.extension.file, version.line), _number(version.value)
        if value and value != previous and value != previous + 1 and value < _FIRST_DATE:
            message = f"The macro's value {value} stands where {previous + 1} belongs."
            yield Fault(at, message, "Number the rows from 1, without gaps.", version.value)
        elif not version.description.strip():
            message = f"The macro's value {version.value} has no description."
            yield Fault(at, message, "Say what this version adds.", version.value)
        previous = value or previous + 1


def _number(text: str) -> int:
    value = _VALUE.fullmatch(text.strip("` "))
    return int(value[1]) if value else 0
