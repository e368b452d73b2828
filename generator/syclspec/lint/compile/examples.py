"""The rule `example-compile`. In a fragment, only what no context could mend is a fault."""

from collections.abc import Iterator

from syclspec.core import STANDARD_HEADERS
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.example_errors import ExampleErrors, TokenAdvice
from syclspec.lint.compile.example_unit import ExampleUnit
from syclspec.lint.compile.implied_names import namespace_aliases
from syclspec.lint.compile.messages import NotCompiled, crashed
from syclspec.lint.compile.prelude import make_prelude
from syclspec.lint.compile.preprocessor import ELIDED, MAX_TOKENS, Preprocessed, preprocess
from syclspec.lint.rule import Violation
from syclspec.toolchain.clang import ClangCrash

_LIBRARY_HEADERS = STANDARD_HEADERS | frozenset(
    """
    algorithm assert.h cassert cmath cstdio cstdlib cstring fstream iomanip iostream math.h numeric
    random sstream stdexcept stdint.h stdio.h stdlib.h string.h
    """.split()  # noqa: SIM905
)


def example_violations(context: CompileContext) -> Iterator[Violation]:
    macro = context.extension.feature_macro
    examples = [
        preprocess(listing.lines, macro.name if macro else None)
        for listing in context.view.spec.listings
        if listing.role == "example"
    ]
    aliases = namespace_aliases(each.tokens for each in examples)
    for code in examples:
        if len(code.tokens) > MAX_TOKENS:
            message = f"The example was not compiled: the limit is {MAX_TOKENS:,} tokens."
            yield NotCompiled(code.lines[0], message, "Split it.")
            continue
        try:
            for token, advice in _faults(code, aliases, context):
                if token.line not in code.faulty_on_purpose:
                    yield advice.at(code.place(token), token.text)
        except ClangCrash as crash:
            yield crashed(code.lines[0], crash)


def _faults(
    code: Preprocessed, aliases: dict[str, str], context: CompileContext
) -> Iterator[TokenAdvice]:
    words = {token.text for token in code.tokens}
    if words.isdisjoint({";", "{", "::"}) or code.tokens[0].text == ELIDED:
        return  # a command line, or a program's output
    known = [
        name for name in code.includes if name in _LIBRARY_HEADERS or _is_sycl_header(name, context)
    ]
    includes = "".join(f"#include <{name}>\n" for name in known if not name.endswith("/sycl.hpp"))
    words |= {word for alias in aliases.values() for word in alias.split()}
    prelude = make_prelude(context.all_parts, words, includes, context.probe)
    unit = ExampleUnit(code, len(known) == len(code.includes), aliases, prelude, context)
    yield from unit.mended
    # The rest may follow from the first. A fragment may begin and end within brackets.
    for each in unit.mismatches[:1]:
        if each.found or unit.is_program:
            yield each.bracket, each.advice(code)
    if unit.tokens:
        yield from ExampleErrors(unit, prelude, context).faults(unit.compile())


def _is_sycl_header(name: str, context: CompileContext) -> bool:
    """A header of the implementation's own, which is all that an example may include."""
    path = context.probe.implementation.header_dir / name
    return (
        name.startswith(("sycl/", "CL/"))
        and name.endswith(".hpp")
        and len(name) < 200
        and path.is_file()
    )
