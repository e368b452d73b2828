"""The rule `example-compile`. In a fragment, only what no context could mend is a fault."""

import re
from collections.abc import Iterator

from syclspec.cpp.tokens import CLOSERS
from syclspec.lint.compile.context import Context
from syclspec.lint.compile.lexing import ELIDED, Lexed, Token, lex
from syclspec.lint.compile.lookups import (
    Missing,
    Verdict,
    judge_qualified,
    missing_name,
    plain,
    resembling,
)
from syclspec.lint.compile.prelude import Prelude, make_prelude
from syclspec.lint.compile.supplying import namespace_aliases
from syclspec.lint.compile.units import Complaint, Unit
from syclspec.lint.core_names import core_members
from syclspec.model import Example, Finding, Kind, Severity
from syclspec.render.core import STANDARD_HEADERS
from syclspec.render.repair import PLACEHOLDER
from syclspec.render.shadow import SHADOW
from syclspec.toolchain.clang import MAIN_FILE, Diagnostic

RULE = "example-compile"
MAX_TOKENS = 20_000

_LIBRARY_HEADERS = STANDARD_HEADERS | frozenset(
    """
    algorithm assert.h cassert cmath cstdio cstdlib cstring fstream iomanip iostream math.h numeric
    random sstream stdexcept stdint.h stdio.h stdlib.h string.h
    """.split()  # noqa: SIM905
)
# These come from how we compile, and not from the example.
_OURS = re.compile(
    rf"{PLACEHOLDER}|ambiguous|deduced return type|not in a namespace enclosing|undefined"
    r"|conflicts with|constant expression|syclspec_(example|extend|elided)|incomplete type"
)
_WRONG_ANYWHERE = re.compile(
    r"unexpected namespace name|unexpected ':' in nested name"
    r"|requires template arguments; argument deduction not allowed in (lambda|function)"
)
_WRONG_IN_A_PROGRAM = re.compile(
    r"expected |should return a value|should not return|reference to .*function|redefinition of"
    r"|requires template arguments|cannot initialize|no viable conversion|too (few|many) "
    r"|member reference|called object type|invalid operands|cannot assign"
)
_WRONG_COUNT = re.compile(r"requires .*arguments?.*, but|too (few|many) (template )?arguments")

Fault = tuple[Token, Verdict]


def example_findings(context: Context) -> Iterator[Finding]:
    extension = context.extension
    macro = extension.feature_macro.name if extension.feature_macro else None
    lexed = [(example, lex(example.code, macro)) for example in extension.examples]
    aliases = namespace_aliases(each.tokens for _, each in lexed)
    for example, each in lexed:
        for token, verdict in _faults(each, aliases, context):
            if token.line not in each.faulty_on_purpose:
                yield _finding(example, token, verdict, context)


def _faults(lexed: Lexed, aliases: dict[str, str], context: Context) -> Iterator[Fault]:
    yield from _misspelt_macros(lexed, context)
    words = {token.text for token in lexed.tokens}
    if len(lexed.tokens) > MAX_TOKENS:
        message = f"The example has more than {MAX_TOKENS:,} tokens, so it was not compiled."
        yield lexed.tokens[0], Verdict(Severity.WARNING, message, "Split it.")
        return
    if words.isdisjoint({";", "{", "::"}) or lexed.tokens[0].text == ELIDED:
        return  # a command line, or a program's output
    known = [
        name
        for name in lexed.includes
        if name in _LIBRARY_HEADERS or _is_sycl_header(name, context)
    ]
    includes = "".join(f"#include <{name}>\n" for name in known if not name.endswith("/sycl.hpp"))
    words |= {word for alias in aliases.values() for word in alias.split()}
    prelude = make_prelude(context.all_parts, words, includes, context.prober)
    unit = Unit(lexed, len(known) == len(lexed.includes), prelude, context)
    for token, mended in unit.misused_namespaces:
        message = "A plain `using` cannot name a namespace."
        yield token, Verdict(Severity.ERROR, message, f"Write `{mended}`")
    yield from _brackets(unit)
    if unit.tokens:
        yield from _Judge(unit, prelude, context).faults(unit.compile(aliases))


def _is_sycl_header(name: str, context: Context) -> bool:
    """A header of the implementation's own, which is all that an example may include."""
    path = context.prober.implementation.header_dir / name
    return (
        name.startswith(("sycl/", "CL/"))
        and name.endswith(".hpp")
        and len(name) < 200
        and path.is_file()
    )


def _misspelt_macros(lexed: Lexed, context: Context) -> Iterator[Fault]:
    macro = context.extension.feature_macro
    others = {other.feature_macro.name for other in context.others if other.feature_macro}
    for token in lexed.tested_macros:
        is_near = macro and token.text not in others and resembling(token.text, [macro.name])
        if is_near and not context.prober.claims(token.text):
            message = f"`{token.text}` is not the extension's macro, so this test never holds."
            yield token, Verdict(Severity.ERROR, message, f"Write `{is_near}`.")


def _brackets(unit: Unit) -> Iterator[Fault]:
    """The first bracket that is not closed; the rest may follow from it."""
    for mismatch in unit.mismatches[:1]:
        opener, found = mismatch.opener, mismatch.found
        if found or unit.is_program:
            closer = CLOSERS[opener.text]
            where = f"before the `{found.text}` that comes" if found else "before the example ends"
            lines = found.line - opener.line if found else 0
            later = {0: " on this line", 1: " on the next line"}.get(lines, f" {lines} lines later")
            message = f"This `{opener.text}` is not closed {where}{later if found else ''}."
            severity = Severity.WARNING if unit.lexed.has_gaps else Severity.ERROR
            yield opener, Verdict(severity, message, f"Add the missing `{closer}`.")


class _Judge:
    def __init__(self, unit: Unit, prelude: Prelude, context: Context) -> None:
        self._unit = unit
        self._prelude = prelude
        self._context = context
        self._texts = [token.text for token in unit.tokens]

    def faults(self, complaints: list[Complaint]) -> Iterator[Fault]:
        # After one error the compiler may misread the rest of the statement.
        spoilt = {each.statement for each in complaints if missing_name(each.error.message)}
        for complaint in complaints:
            message = complaint.error.message
            if missing := missing_name(message):
                verdict = self._lookup(missing, complaint)
            elif _WRONG_ANYWHERE.search(message):
                verdict = _rejected(Severity.ERROR, complaint)
            elif complaint.statement not in spoilt and not self._unit.mismatches:
                verdict = self._other(complaint)
            else:
                continue
            spoilt.add(complaint.statement)
            if verdict:
                yield complaint.token, verdict

    def _lookup(self, missing: Missing, complaint: Complaint) -> Verdict | None:
        name, context = missing.name, self._context
        if name == ELIDED:
            return None
        if missing.scope is None:
            return self._undeclared(name, complaint)
        verdict = judge_qualified(missing, context)
        is_guess = complaint.before == "." and self._unit.guesses
        if verdict and is_guess and not name.startswith(("ext_", "khr_")):
            added = (each.name for each in context.extension.declarations if each.extends_core)
            return verdict if resembling(name, added) else None
        return verdict

    def _undeclared(self, name: str, complaint: Complaint) -> Verdict | None:
        context, message = self._context, f"`{name}` is not declared."
        after = complaint.after.text if complaint.after else ""
        free = {
            each.name: each
            for each in context.extension.declarations
            if not each.parent and not each.extends_core
        }
        if name in free and free[name].kind is Kind.MACRO:
            return None
        if not self._unit.is_program:
            # An object that the fragment does not declare may have any name at all.
            is_object = after not in {"(", "<", "::", "{"} and not after.isidentifier()
            is_known = name in free or name in context.theirs or name in core_members("sycl")
            hint = None if is_object or is_known or len(name) < 6 else resembling(name, free)
            return Verdict(Severity.ERROR, message, f"Write `{hint}`.") if hint else None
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
        if candidates := [note for note in error.notes if self._is_at_declaration(note)]:
            return self._misuse(complaint, candidates)
        if self._unit.is_program and SHADOW not in said:
            is_certain = _WRONG_IN_A_PROGRAM.search(error.message)
            return _rejected(Severity.ERROR if is_certain else Severity.WARNING, complaint)
        after = complaint.after
        ends_line = after is not None and after.line > complaint.token.line
        if (
            error.message.startswith("expected ';' a")
            and ends_line
            and not self._unit.lexed.has_gaps
        ):
            return _rejected(Severity.ERROR, complaint)
        return None

    def _is_at_declaration(self, note: Diagnostic) -> bool:
        return note.file == MAIN_FILE and self._prelude.origin(note.line) is not None

    def _misuse(self, complaint: Complaint, notes: list[Diagnostic]) -> Verdict | None:
        """A use that does not fit the spec's own declaration."""
        reasons = [note.message for note in notes if "implicit" not in note.message]
        # SYCL's specs show a kernel's name as a template parameter that callers may leave out.
        if any(re.search(r"infer template argument '\w*Name\w*'", each) for each in reasons):
            return None
        if any(map(_confuses_twins, (complaint.error.message, *reasons))):
            return None
        said = reasons if "no matching" in complaint.error.message else [complaint.error.message]
        is_count = bool(said) and all(map(_WRONG_COUNT.search, said))
        is_certain = is_count or not self._unit.guesses
        nearest = next((n for n in notes if not _WRONG_COUNT.search(n.message)), notes[0])
        declaration = self._prelude.origin(nearest.line)
        why = nearest.message.partition(": ")[2] if "no matching" in complaint.error.message else ""
        return Verdict(
            Severity.ERROR if is_certain else Severity.WARNING,
            f"This does not compile: {plain(complaint.error.message)}{why and f' ({plain(why)})'}.",
            f"Use it as it is declared: `{declaration and declaration.signature}`.",
        )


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
    return Verdict(severity, f"This does not compile: {plain(message)}.", remedy)


def _finding(example: Example, token: Token, verdict: Verdict, context: Context) -> Finding:
    code, lines = example.code.split("\n"), context.lines(example.file)
    # The spec may have lines between the code's, such as comments and `ifdef`, and text before it.
    number, offset = example.line - 1, 0
    for text in code[: token.line + 1]:
        window = range(number, min(number + 50, len(lines)))
        found = next((n for n in window if text.strip() in lines[n]), None)
        offset = 0 if found is None else lines[found].find(text.strip()) - text.find(text.strip())
        number = (number if found is None else found) + 1
    return Finding(
        rule=RULE,
        severity=verdict.severity,
        file=example.file,
        line=number,
        column=token.column + offset + 1,
        length=len(token.text) if code[token.line].startswith(token.text, token.column) else 1,
        message=verdict.message,
        remedy=verdict.remedy,
        subject=token.text,
    )
