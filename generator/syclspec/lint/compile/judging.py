"""Which of the compiler's complaints about an example are the spec's fault."""

import re
from collections.abc import Iterator
from itertools import pairwise

from syclspec.cpp.tokens import Token
from syclspec.lint.compile.arranging import classes_and_members
from syclspec.lint.compile.context import Context
from syclspec.lint.compile.lexing import ELIDED
from syclspec.lint.compile.lookups import (
    Missing,
    Verdict,
    judge_qualified,
    missing_name,
    plain,
    resembling,
)
from syclspec.lint.compile.prelude import Prelude
from syclspec.lint.compile.units import Complaint, Unit
from syclspec.lint.core_names import all_core_names, core_members
from syclspec.model import Kind, Severity
from syclspec.render.repair import PLACEHOLDER
from syclspec.render.shadow import SHADOW
from syclspec.toolchain.clang import MAIN_FILE, Diagnostic

# These come from how we compile, and not from the example.
_OURS = re.compile(
    rf"{PLACEHOLDER}|ambiguous|deduced return type|not in a namespace enclosing|undefined"
    r"|conflicts with|constant expression|syclspec_(example|extend|elided)|incomplete type"
    r"|deduction guide"
)
_WRONG_ANYWHERE = re.compile(
    r"unexpected namespace name|unexpected ':' in nested name"
    r"|requires template arguments; argument deduction not allowed in (lambda|function proto)"
)
_WRONG_IN_A_PROGRAM = re.compile(
    r"expected |should return a value|should not return|reference to .*function|redefinition of"
    r"|requires template arguments|cannot initialize|no viable conversion|too (few|many) "
    r"|member reference|called object type|cannot assign"
)
_WRONG_COUNT = re.compile(r"requires .*arguments?.*, but|too (few|many) (template )?arguments")
_SHORTEST_TELLING = 8  # shorter names are alike by chance

Fault = tuple[Token, Verdict]


class Judge:
    def __init__(self, unit: Unit, prelude: Prelude, context: Context) -> None:
        self._unit = unit
        self._prelude = prelude
        self._context = context
        self._texts = [token.text for token in unit.tokens]
        declarations = context.extension.declarations
        self._free = {
            each.name: each for each in declarations if not each.parent and not each.extends_core
        }
        self._declared = {text for before, text in pairwise(self._texts) if _ends_type(before)}
        self._classes, self._members = classes_and_members(unit.tokens)

    def faults(self, complaints: list[Complaint]) -> Iterator[Fault]:
        compiled = list(self._compiled(complaints))
        yield from compiled
        if not self._unit.is_program:
            reported = {token for token, _ in compiled}
            yield from (fault for fault in self._near_misses() if fault[0] not in reported)

    def _compiled(self, complaints: list[Complaint]) -> Iterator[Fault]:
        # After one error the compiler may misread the rest of the statement.
        spoilt = {each.statement for each in complaints if missing_name(each.error.message)}
        undeclared: set[Missing] = set()
        for complaint in complaints:
            message = complaint.error.message
            if missing := missing_name(message):
                verdict = None if missing in undeclared else self._lookup(missing, complaint)
                if verdict and self._unit.is_program and missing.scope is None:
                    undeclared.add(missing)  # one declaration mends every use
            elif _WRONG_ANYWHERE.search(message):
                verdict = _rejected(Severity.ERROR, complaint)
            elif complaint.statement not in spoilt and not self._unit.mismatches:
                verdict = self._other(complaint)
            else:
                continue
            spoilt.add(complaint.statement)
            if verdict:
                yield complaint.token, verdict

    def _near_misses(self) -> Iterator[Fault]:
        """Names that are almost the spec's. The compiler does not look for a function whose
        arguments it does not know, nor for a member of an unknown object."""
        context = self._context
        known = {name.rpartition("::")[2] for name in self._prelude.imported}
        known |= {*self._declared, *context.own, *all_core_names()}
        known |= {each.name for other in context.others for each in other.declarations}
        members = [each.name for each in context.extension.declarations if each.kind is Kind.METHOD]
        constants = [name for name, each in self._free.items() if each.kind is Kind.VARIABLE]
        texts = ["", *self._texts, ""]
        for before, token, after in zip(texts, self._unit.tokens, texts[2:], strict=False):
            name = token.text
            if len(name) < _SHORTEST_TELLING or name in known or not name.isidentifier():
                continue
            # An object that the fragment does not declare may have any name at all.
            is_object = after not in {"(", "<", "::", "{"} and not after.isidentifier()
            is_member = before in {".", "->"}
            hint = resembling(
                name, members if is_member else constants if is_object else self._free
            )
            if hint and name.islower() == hint.islower():  # `LaneCount` is a user's own name
                if is_object or before in {"::", ".", "->", "*", "&", ">"}:
                    message = f"`{name}` is not in the spec, but `{hint}` is."
                    yield (
                        token,
                        Verdict(Severity.WARNING, message, f"Write `{hint}`, if that is meant."),
                    )
                else:
                    yield (
                        token,
                        Verdict(Severity.ERROR, f"`{name}` is not declared.", f"Write `{hint}`."),
                    )

    def _lookup(self, missing: Missing, complaint: Complaint) -> Verdict | None:
        name, context = missing.name, self._context
        if name == ELIDED:
            return None
        if missing.scope is None:
            return self._undeclared(name, complaint)
        if missing.scope.rpartition("::")[2] in self._classes and name in self._members:
            return None  # the example declares it, and that declaration failed
        verdict = judge_qualified(missing, context)
        is_guess = complaint.before == "." and self._unit.guesses
        if verdict and is_guess and not name.startswith(("ext_", "khr_")):
            added = (each.name for each in context.extension.declarations if each.extends_core)
            return verdict if resembling(name, added) else None
        return verdict

    def _undeclared(self, name: str, complaint: Complaint) -> Verdict | None:
        context, message = self._context, f"`{name}` is not declared."
        after = complaint.after.text if complaint.after else ""
        free = self._free
        if name in free and free[name].kind is Kind.MACRO:
            return None
        if not self._unit.is_program:
            if self._members.get(name):
                remedy = "If it is the member of that name, name its class too."
                return Verdict(Severity.WARNING, f"`{name}` is not in scope here.", remedy)
            if complaint.in_template and name in context.template_parameters and len(name) > 1:
                return Verdict(Severity.WARNING, message, "Use this template's own parameter.")
            return None
        if name in self._declared:
            return None  # it has a declaration, which failed for a reason of its own
        if name in free or name in core_members("sycl"):
            full = free[name].qualified_name if name in free else f"sycl::{name}"
            return Verdict(Severity.ERROR, f"`{name}` is not in scope here.", f"Write `{full}`.")
        if hint := resembling(name, dict.fromkeys((*free, *filter(str.isidentifier, self._texts)))):
            return Verdict(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
        # Even a whole program often calls a `do_work()` that it does not show.
        severity = Severity.WARNING if after in {"(", "<"} or name.isupper() else Severity.ERROR
        return Verdict(severity, message, "Declare it, or correct the name.")

    def _other(self, complaint: Complaint) -> Verdict | None:
        error = complaint.error
        said = " ".join(each.message for each in (error, *error.notes))
        if _OURS.search(error.message) or PLACEHOLDER in said:
            return None
        quoted = re.findall(r"\b(\w+)(?:<[^']*)?[ &*]*'", said)
        if not self._context.open_aliases.isdisjoint(quoted):
            return None
        if candidates := [note for note in error.notes if self._is_at_declaration(note)]:
            return self._misuse(complaint, candidates)
        if self._unit.is_program and SHADOW not in said:
            is_certain = _WRONG_IN_A_PROGRAM.search(error.message)
            if not is_certain and not self._free.keys().isdisjoint(quoted):
                return None  # prose may give the spec's class more, such as comparison
            return _rejected(Severity.ERROR if is_certain else Severity.WARNING, complaint)
        after = complaint.after
        ends_line = after is not None and after.line > complaint.token.line
        if (
            error.message.startswith("expected ';' a")
            and ends_line
            and not self._near_gap(complaint)
        ):
            return _rejected(Severity.ERROR, complaint)
        return None

    def _near_gap(self, complaint: Complaint) -> bool:
        last = complaint.after.line if complaint.after else complaint.token.line
        return any(complaint.token.line - 1 <= gap <= last for gap in self._unit.lexed.gaps)

    def _is_at_declaration(self, note: Diagnostic) -> bool:
        return note.file == MAIN_FILE and self._prelude.origin(note.line) is not None

    def _misuse(self, complaint: Complaint, notes: list[Diagnostic]) -> Verdict | None:
        """A use that does not fit the spec's own declaration."""
        reasons = [note.message for note in notes if "implicit" not in note.message]
        # SYCL's specs show a kernel's name as a template parameter that callers may leave out.
        if any(re.search(r"infer template argument '\w*Name\w*'", each) for each in reasons):
            return None
        if "redefinition" in complaint.error.message:
            return None  # it shows how the declaration might be implemented
        if any(map(_confuses_twins, (complaint.error.message, *reasons))):
            return None
        said = reasons if "no matching" in complaint.error.message else [complaint.error.message]
        is_count = bool(said) and all(map(_WRONG_COUNT.search, said))
        is_certain = (is_count or not self._unit.guesses) and self._context.was_read_fully
        nearest = next((n for n in notes if not _WRONG_COUNT.search(n.message)), notes[0])
        declaration = self._prelude.origin(nearest.line)
        why = nearest.message.partition(": ")[2] if "no matching" in complaint.error.message else ""
        return Verdict(
            Severity.ERROR if is_certain else Severity.WARNING,
            f"This does not compile: {plain(complaint.error.message)}{why and f' ({plain(why)})'}.",
            f"Use it as it is declared: `{declaration and declaration.signature}`.",
        )


def _ends_type(text: str) -> bool:
    return text.isidentifier() and text not in {"return", "else", "case", "new", "delete", "throw"}


def _confuses_twins(message: str) -> bool:
    """Whether the implementation's type met the spec's type of the same name."""
    types = re.findall(r"'([^']*)'", message.partition(":")[2] or message)
    names = [re.sub(r"<.*|[&*]|\bconst\b|\s", "", each).rpartition("::")[2] for each in types]
    return len(names) > 1 and len(set(names)) == 1


def _rejected(severity: Severity, complaint: Complaint) -> Verdict:
    message = complaint.error.message
    remedy = "Correct the example."
    if complaint.token.text == ":" or (complaint.after and complaint.after.text == ":"):
        remedy = "Write `::`."
    elif message.startswith("expected ';'"):
        remedy = "Add the `;`."
    elif "should return a value" in message:
        remedy = "Return a value, such as 0."
    elif "reference to" in message:
        remedy = "Call it: add `()`."
    elif "requires template arguments" in message:
        remedy = "Give the template its arguments."
    return Verdict(
        severity, f"This does not compile: {plain(message).partition('; did you')[0]}.", remedy
    )
