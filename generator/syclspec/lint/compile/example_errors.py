"""Which of the compiler's errors in an example are the spec's fault."""

import re
from collections.abc import Iterator
from itertools import pairwise

from syclspec.core import ALL_CORE_NAMES, core_members
from syclspec.cpp import Token
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.deduction import undeducible_calls
from syclspec.lint.compile.example_unit import ExampleUnit, PlacedError
from syclspec.lint.compile.messages import (
    WRONG_COUNT,
    Advice,
    MissingName,
    confuses_twins,
    leaves_out_kernel_name,
    missing_name,
    quoted_names,
    rejection,
)
from syclspec.lint.compile.missing_names import missing_member, resembling
from syclspec.lint.compile.prelude import ShadowPrelude
from syclspec.lint.compile.preprocessor import ELIDED
from syclspec.lint.compile.rewrites import classes_and_members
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
_SHORTEST_TELLING = 8  # shorter names are alike by chance

TokenAdvice = tuple[Token, Advice]


class ExampleErrors:
    def __init__(self, unit: ExampleUnit, prelude: ShadowPrelude, context: CompileContext) -> None:
        self._unit = unit
        self._prelude = prelude
        self._context = context
        self._texts = [token.text for token in unit.tokens]
        declarations = context.extension.declarations
        self._free = {
            each.name: each for each in declarations if not each.parent and not each.extends_core
        }
        self._declared = {text for before, text in pairwise(self._texts) if _ends_type(before)}
        self._redeclared = {
            text for key, text in pairwise(self._texts) if key in {"struct", "class"}
        }
        self._classes, self._members = classes_and_members(unit.tokens)

    def faults(self, errors: list[PlacedError]) -> Iterator[TokenAdvice]:
        found = dict(undeducible_calls(self._unit.tokens, self._declared, self._context))
        lines = {token.line for token in found}
        for token, advice in self._compiled(errors):
            if token.line not in lines or "no matching" not in advice.message:
                found.setdefault(token, advice)
        for token, advice in () if self._unit.is_program else self._near_misses():
            found.setdefault(token, advice)
        return iter(found.items())

    def _compiled(self, errors: list[PlacedError]) -> Iterator[TokenAdvice]:
        # After one error the compiler may misread the rest of the statement.
        spoilt = {each.statement for each in errors if missing_name(each.error.message)}
        undeclared: set[MissingName] = set()
        for placed in errors:
            message = placed.error.message
            if missing := missing_name(message):
                advice = None if missing in undeclared else self._lookup(missing, placed)
                if advice and self._unit.is_program and missing.scope is None:
                    undeclared.add(missing)  # one declaration mends every use
            elif _WRONG_ANYWHERE.search(message):
                advice = _rejected(Severity.ERROR, placed)
            elif placed.statement not in spoilt and not self._unit.mismatches:
                advice = self._other(placed)
            else:
                continue
            spoilt.add(placed.statement)
            if advice:
                yield placed.token, advice

    def _near_misses(self) -> Iterator[TokenAdvice]:
        """Names that are almost the spec's. The compiler does not look for a function whose
        arguments it does not know, nor for a member of an unknown object."""
        context = self._context
        known = {name.rpartition("::")[2] for name in self._prelude.imported}
        known |= {*self._declared, *context.own, *ALL_CORE_NAMES}
        known |= context.theirs.keys()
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
            # `LaneCount` is a user's own name.
            if hint and name.islower() == hint.islower() and not context.provider(name):
                if is_object or before in {"::", ".", "->", "*", "&", ">"}:
                    message = f"`{name}` is not in the spec, but `{hint}` is."
                    yield (
                        token,
                        Advice(Severity.WARNING, message, f"Write `{hint}`, if that is meant."),
                    )
                else:
                    yield (
                        token,
                        Advice(Severity.ERROR, f"`{name}` is not declared.", f"Write `{hint}`."),
                    )

    def _lookup(self, missing: MissingName, placed: PlacedError) -> Advice | None:
        name, context = missing.name, self._context
        if name == ELIDED:
            return None
        if missing.scope is None:
            return self._undeclared(name, placed)
        if missing.scope.rpartition("::")[2] in self._classes and name in self._members:
            return None  # the example declares it, and that declaration failed
        advice = missing_member(missing, context)
        is_guess = placed.before == "." and self._unit.guesses
        if advice and is_guess and not name.startswith(("ext_", "khr_")):
            added = (each.name for each in context.extension.declarations if each.extends_core)
            return advice if resembling(name, added) else None
        return advice

    def _undeclared(self, name: str, placed: PlacedError) -> Advice | None:
        context, message = self._context, f"`{name}` is not declared."
        after = placed.after.text if placed.after else ""
        free = self._free
        if name in free and free[name].kind is Kind.MACRO:
            return None
        if not self._unit.is_program:
            if self._members.get(name):
                remedy = "If it is the member of that name, name its class too."
                return Advice(Severity.WARNING, f"`{name}` is not in scope here.", remedy)
            if placed.in_template and name in context.template_parameters and len(name) > 1:
                return Advice(Severity.WARNING, message, "Use this template's own parameter.")
            return None
        if name in self._declared:
            return None  # it has a declaration, which failed for a reason of its own
        if name in free or name in core_members("sycl"):
            full = free[name].qualified_name if name in free else f"sycl::{name}"
            return Advice(Severity.ERROR, f"`{name}` is not in scope here.", f"Write `{full}`.")
        if hint := resembling(name, dict.fromkeys((*free, *filter(str.isidentifier, self._texts)))):
            return Advice(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
        # Even a whole program often calls a `do_work()` that it does not show.
        severity = Severity.WARNING if after in {"(", "<"} or name.isupper() else Severity.ERROR
        return Advice(severity, message, "Declare it, or correct the name.")

    def _other(self, placed: PlacedError) -> Advice | None:
        error = placed.error
        said = " ".join(each.message for each in (error, *error.notes))
        if _OURS.search(error.message) or PLACEHOLDER in said:
            return None
        if self._context.mentions_open_alias(said):
            return None
        if candidates := [note for note in error.notes if self._is_at_declaration(note)]:
            return self._misuse(placed, candidates)
        if self._unit.is_program and SHADOW not in said:
            is_certain = _WRONG_IN_A_PROGRAM.search(error.message)
            if not is_certain and not self._free.keys().isdisjoint(quoted_names(said)):
                return None  # prose may give the spec's class more, such as comparison
            return _rejected(Severity.ERROR if is_certain else Severity.WARNING, placed)
        after = placed.after
        ends_line = after is not None and after.line > placed.token.line
        if error.message.startswith("expected ';' a") and ends_line and not self._near_gap(placed):
            return _rejected(Severity.ERROR, placed)
        return None

    def _near_gap(self, placed: PlacedError) -> bool:
        last = placed.after.line if placed.after else placed.token.line
        return any(placed.token.line - 1 <= gap <= last for gap in self._unit.code.gaps)

    def _is_at_declaration(self, note: Diagnostic) -> bool:
        return note.file == MAIN_FILE and self._prelude.origin(note.line) is not None

    def _misuse(self, placed: PlacedError, notes: list[Diagnostic]) -> Advice | None:
        """A use that does not fit the spec's own declaration."""
        reasons = [note.message for note in notes if "implicit" not in note.message]
        if any(map(leaves_out_kernel_name, reasons)):
            return None
        declaration = self._prelude.origin(notes[0].line)
        if "redefinition" in placed.error.message:
            return None  # it shows how the declaration might be implemented
        if "redeclaration" in placed.error.message:
            return _rejected(Severity.WARNING, placed)
        if declaration and declaration.name in self._redeclared:
            return None  # the use may fit the example's own declaration
        if any(map(confuses_twins, (placed.error.message, *reasons))):
            return None
        said = reasons if "no matching" in placed.error.message else [placed.error.message]
        is_count = bool(said) and all(map(WRONG_COUNT.search, said))
        is_certain = (is_count or not self._unit.guesses) and self._context.was_read_fully
        nearest = next((n for n in notes if not WRONG_COUNT.search(n.message)), notes[0])
        declaration = self._prelude.origin(nearest.line)
        return Advice(
            Severity.ERROR if is_certain else Severity.WARNING,
            rejection(placed.error, nearest),
            f"Use it as it is declared: `{declaration and declaration.signature}`.",
        )


def _ends_type(text: str) -> bool:
    return text.isidentifier() and text not in {"return", "else", "case", "new", "delete", "throw"}


def _rejected(severity: Severity, placed: PlacedError) -> Advice:
    message = placed.error.message
    remedy = "Correct the example."
    if placed.token.text == ":" or (placed.after and placed.after.text == ":"):
        remedy = "Write `::`."
    elif message.startswith("expected ';'"):
        remedy = "Add the `;`."
    elif "should return a value" in message:
        remedy = "Return a value, such as 0."
    elif "reference to" in message:
        remedy = "Call it: add `()`."
    elif "requires template arguments" in message:
        remedy = "Give the template its arguments."
    return Advice(severity, rejection(placed.error), remedy)
