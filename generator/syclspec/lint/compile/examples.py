"""The rule `example-compile`. In a fragment, only what no context could mend is a fault."""

from collections.abc import Iterator

from syclspec.cpp.tokens import CLOSERS, Token
from syclspec.lint.compile.context import Context
from syclspec.lint.compile.judging import Fault, Judge
from syclspec.lint.compile.lexing import (
    ELIDED,
    MAX_EXPRESSION,
    MAX_TOKENS,
    Lexed,
    is_too_large,
    lex,
)
from syclspec.lint.compile.lookups import (
    Verdict,
    resembling,
)
from syclspec.lint.compile.prelude import make_prelude
from syclspec.lint.compile.supplying import namespace_aliases
from syclspec.lint.compile.units import Unit
from syclspec.model import Example, Finding, Severity
from syclspec.render.core import STANDARD_HEADERS

RULE = "example-compile"

_LIBRARY_HEADERS = STANDARD_HEADERS | frozenset(
    """
    algorithm assert.h cassert cmath cstdio cstdlib cstring fstream iomanip iostream math.h numeric
    random sstream stdexcept stdint.h stdio.h stdlib.h string.h
    """.split()  # noqa: SIM905
)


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
    if is_too_large([token.text for token in lexed.tokens]):
        message = (
            f"The example was not compiled: the limits are {MAX_TOKENS:,} tokens in all, "
            f"and {MAX_EXPRESSION} in one expression."
        )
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
    unit = Unit(lexed, len(known) == len(lexed.includes), aliases, prelude, context)
    yield from unit.mended
    yield from _brackets(unit)
    if unit.tokens:
        yield from Judge(unit, prelude, context).faults(unit.compile())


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
            has_gap = any(opener.line <= gap <= opener.line + lines for gap in unit.lexed.gaps)
            severity = Severity.WARNING if has_gap else Severity.ERROR
            yield opener, Verdict(severity, message, f"Add the missing `{closer}`.")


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
