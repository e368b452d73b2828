"""Reading the compiler's messages, and putting them in the spec's terms."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from syclspec.lint.rule import Violation
from syclspec.model import Severity
from syclspec.model.spans import Span
from syclspec.render.shadow import SHADOW, STAND_INS
from syclspec.source import Line
from syclspec.toolchain.clang import ClangCrash, Diagnostic

WRONG_COUNT = re.compile(r"requires .*arguments?.*, but|too (few|many) (template )?arguments")
_UNQUALIFIED = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no template named|unknown template name"
    r"|explicit specialization of undeclared template \w+) '(\w+)'(?:$|;)"
)
_QUALIFIED = re.compile(
    r"no (?:member|type|template|struct|class|enum) named '(\w+)' in (namespace )?'([^']*)'"
)
_INTERNAL = re.compile(rf"(?:::)?\b{SHADOW}::|\b{STAND_INS}::|\b_V\d::|\bsyclspec_clause_\d+::")


class Advice(NamedTuple):
    """A violation that has no place yet."""

    severity: Severity
    message: str
    remedy: str

    def at(self, place: Span | Line, subject: str) -> Violation:
        return Violation(place, self.message, self.remedy, subject, severity=self.severity)


@dataclass(frozen=True)
class NotCompiled(Violation):
    """Code on which the compiler gave no verdict, so that part of the job was not done."""


class MissingName(NamedTuple):
    name: str
    scope: str | None = None  # where it was looked for, if the code says so
    in_namespace: bool = False


def crashed(place: Span | Line, crash: ClangCrash) -> NotCompiled:
    remedy = "Look for an endless template or a very long expression."
    return NotCompiled(place, f"This could not be compiled: {crash.cause.rstrip('.')}.", remedy)


def plain(message: str) -> str:
    """A compiler's message as it would read without the shadow namespace."""
    return re.sub(r" \(aka '[^']*'\)", "", _INTERNAL.sub("", message))


def rejection(error: Diagnostic, why: Diagnostic | None = None) -> str:
    """`why` is a note on the candidate that came closest."""
    reason = why.message.partition(": ")[2] if why and "no matching" in error.message else ""
    said = plain(error.message).partition("; did you")[0]
    return f"This does not compile: {said}{reason and f' ({plain(reason)})'}."


def missing_name(message: str) -> MissingName | None:
    if found := _QUALIFIED.match(message):
        spelt = re.search(r"\(aka '([^']*)'\)", message)
        scope = plain(spelt[1] if spelt else found[3]).partition("<")[0].removeprefix("const ")
        return MissingName(found[1], scope, in_namespace=bool(found[2]))
    found = _UNQUALIFIED.match(message)
    return MissingName(found[1]) if found else None


def quoted_names(message: str) -> list[str]:
    """`box` for `'const ns::box<int> &'`."""
    return re.findall(r"\b(\w+)(?:<[^']*)?[ &*]*'", message)


def confuses_twins(message: str) -> bool:
    """Whether the implementation's type met the spec's type of the same name."""
    types = re.findall(r"'([^']*)'", message.partition(":")[2] or message)
    names = [re.sub(r"<.*|[&*]|\bconst\b|\s", "", each).rpartition("::")[2] for each in types]
    return len(names) > 1 and len(set(names)) == 1


def leaves_out_kernel_name(message: str) -> bool:
    """SYCL's specs show a kernel's name as a template parameter that callers may leave out."""
    found = re.search(r"infer template argument '(\w*)'", message)
    return found is not None and is_kernel_name(found[1])


def is_kernel_name(template_parameter: str) -> bool:
    return "Name" in template_parameter
