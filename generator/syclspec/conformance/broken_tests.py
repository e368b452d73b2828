"""Telling a broken test from one that the implementation's lack of a declaration stopped."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from syclspec.conformance.judgement import Judgement
from syclspec.core import core_members
from syclspec.files import display_path
from syclspec.model import Finding, Outcome, Result, Severity

# Faults of a declaration that stop no ordinary use of it from compiling.
_HARMLESS = {
    "not-noexcept",
    "not-explicit",
    "not-deleted",
    "not-inline",
    "macro-missing",
    "macro-value",
}
_ABSENT = {"missing", "missing-overload", "wrong-namespace", "consequence"}
_UNUSABLE = {"wrong-kind", "wrong-template-parameters", "not-callable", "broken-body"}
# g++ may name the function only in a note to its error.
_TELLING = re.compile(
    r"(?:\berror:|undefined reference|note: +(?:in call to|in passing|initializing)) .*"
)
_NO_MEMBER = (
    r"'(?:\w+ )?(?P<scope>[\w:]+)[^']*'(?: \{aka [^}]*\})? has no member named '(?P<name>\w+)'",
    r"'(?P<name>\w+)' is not a member of '(?P<scope>[\w:]+)",
    r"no (?:member|type|template) named '(?P<name>\w+)' in (?:namespace )?'(?P<scope>[\w:]+)",
)


def broken_test(file: str | Path, line: int, message: str, remedy: str = "") -> Finding:
    return Finding(
        rule="broken-test",
        severity=Severity.ERROR,
        file=display_path(Path(file)),
        line=line,
        message=message,
        remedy=remedy,
    )


def may_stop_code(result: Result) -> bool:
    """Whether code that uses the result's declaration may fail to build."""
    if result.outcome is Outcome.FAIL:
        return not result.device and not _HARMLESS.issuperset(result.faults or [result.reason])
    is_absent = result.outcome in (Outcome.UNSUPPORTED, Outcome.NOT_IMPLEMENTED)
    return (is_absent and not result.device) or bool(result.consequence_of)


def is_likely_to_stop_code(result: Result) -> bool:
    return may_stop_code(result) and (_is_absent(result) or result.reason in _UNUSABLE)


def as_consequence(
    log: str, extension: str, covered: Collection[str], results: Iterable[Result]
) -> Judgement | None:
    """If what `results` found in the implementation explains why a snippet did not build."""
    errors = "\n".join(_TELLING.findall(log))
    lacks = sorted(filter(may_stop_code, results), key=lambda each: each.id not in covered)
    named = (each for each in lacks if _is_named(each, extension, errors))
    absent = (each for each in lacks if each.id in covered and _is_absent(each))
    first_error = errors.partition("\n")[0]
    if cause := next(named, None) or next(absent, None):
        if cause.outcome in (Outcome.UNSUPPORTED, Outcome.NOT_IMPLEMENTED):
            message = f"The test needs `{cause.subject}`. {cause.message}"
            return Judgement(Outcome.UNSUPPORTED, "lacks-declaration", message)
        message = f"The test does not build, since `{cause.subject}` is not as specified."
        root = cause.consequence_of or cause.id
        return Judgement(Outcome.INCONCLUSIVE, "consequence", f"{message}\n{first_error}", "", root)
    for found in filter(None, (re.search(pattern, first_error) for pattern in _NO_MEMBER)):
        scope = re.sub(r"::_\w+", "", found["scope"])  # inline namespaces
        if "sycl" in scope and found["name"] in core_members(scope):
            message = f"The test needs core SYCL's `{scope}::{found['name']}`, which is missing."
            return Judgement(Outcome.INCONCLUSIVE, "consequence", message)
    return None


def _is_absent(result: Result) -> bool:
    return result.outcome is not Outcome.FAIL or result.reason in _ABSENT


def _is_named(result: Result, extension: str, errors: str) -> bool:
    name = re.escape(result.subject.rpartition("::")[2])
    if result.extension == extension:
        return bool(re.search(rf"(?:['`.]|::){name}(?!\w)", errors))
    return _is_absent(result) and bool(re.search(rf"'{name}'", errors))
