"""One example, made into a translation unit and compiled."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from syclspec.lint.compile.arranging import (
    Mismatch,
    balanced,
    split_by_scope,
    with_objects_extended,
)
from syclspec.lint.compile.context import Context
from syclspec.lint.compile.lexing import ELIDED, Lexed, Token
from syclspec.lint.compile.lookups import missing_name
from syclspec.lint.compile.prelude import Prelude
from syclspec.lint.compile.probing import Meaning
from syclspec.lint.compile.supplying import declarations_for, guessed_objects
from syclspec.render.shadow import SHADOW
from syclspec.toolchain.clang import Diagnostic

_FILE = "example"
_SYCL_HEADERS = frozenset({"sycl/sycl.hpp", "CL/sycl.hpp"})


@dataclass(frozen=True, slots=True)
class Complaint:
    error: Diagnostic
    token: Token
    before: str
    after: Token | None
    statement: int  # the same for all complaints about one statement


class Unit:
    def __init__(
        self, lexed: Lexed, has_every_include: bool, prelude: Prelude, context: Context
    ) -> None:
        self.lexed = lexed
        self._has_every_include = has_every_include
        self._prelude = prelude
        self._context = context
        self.misused_namespaces: list[tuple[Token, str]] = []  # each with what to write instead
        self.mismatches: list[Mismatch]
        self.tokens, self.mismatches = balanced(self._mended(lexed.tokens))
        self.guesses: dict[str, str] = {}

    @cached_property
    def is_program(self) -> bool:
        """Whether it claims to be whole, so that nothing in it can be put down to context."""
        code = " ".join(token.text for token in self.tokens)
        includes_sycl = not _SYCL_HEADERS.isdisjoint(self.lexed.includes)
        is_whole = self._has_every_include and not self.lexed.has_gaps
        return is_whole and includes_sycl and " main ( " in code

    def compile(self, aliases: dict[str, str]) -> list[Complaint]:
        """The errors that lie in the example, after supplying what a fragment leaves out."""
        complaints = self._compile([])
        if self.is_program:
            return complaints
        missing = (missing_name(each.error.message) for each in complaints)
        names = sorted({each.name for each in missing if each and each.scope is None})
        # A name that the compiler did not reach may be left out too.
        reachable = sorted({token.text for token in self.tokens} & aliases.keys())
        supplied = [*declarations_for({*names, *reachable}, aliases, self._prelude, self._context)]
        self.guesses = guessed_objects(names, self.tokens)
        supplied += [f"extern ::sycl::{type_}& {name};" for name, type_ in self.guesses.items()]
        return self._compile(sorted(supplied)) if names and supplied else complaints

    def _compile(self, supplied: Sequence[str]) -> list[Complaint]:
        members = {
            node.declaration.name
            for parts in self._context.all_parts
            for addition in parts.additions
            for node in addition.nodes
        }
        outer, inner = split_by_scope(with_objects_extended(self.tokens, members))
        glue = self.tokens[-1].becoming
        tokens = [*outer, glue("void syclspec_example() {"), *inner, glue("}")]
        opening = (
            *self.lexed.definitions,
            f"namespace {SHADOW} {{",
            *supplied,
            f'#line 1 "{_FILE}"',
        )
        source = self._prelude.text + "\n".join((*opening, *(t.text for t in tokens), "}\n"))
        ends = [index for index, token in enumerate(tokens) if token.text == ";"]
        return [
            Complaint(
                error,
                tokens[index],
                tokens[index - 1].text,
                tokens[index + 1] if tokens[index + 1].text != tokens[len(outer)].text else None,
                bisect_left(ends, index),
            )
            for error in self._context.prober.parse(source).errors
            if error.file == _FILE and (index := error.line - 1) < len(tokens) - 1
        ]

    def _mended(self, tokens: Sequence[Token]) -> list[Token]:
        """With `::sycl` in the shadow, and with each `using` of a namespace put right."""
        result: list[Token] = []
        start = 0
        for token in tokens:
            if token.text == "sycl" and _ends_in_global_prefix(result):
                result.pop()
            elif token.text == "using":
                start = len(result)
            elif token.text == ";" and result[start : start + 1] and result[start].text == "using":
                self._mend_using(result, start)
                start = len(result)
            result.append(token)
        return result

    def _mend_using(self, tokens: list[Token], start: int) -> None:
        text = " ".join(token.text for token in tokens[start + 1 :]).replace(" :: ", "::")
        found = re.fullmatch(r"(\w+ = )?(sycl(?:::\w+)*)", text)
        if found and ELIDED not in text and self._is_namespace(found[2]):
            mended = "namespace" if found[1] else "using namespace"
            self.misused_namespaces.append((tokens[start], f"{mended} {text};"))
            tokens[start] = tokens[start].becoming(mended)

    def _is_namespace(self, name: str) -> bool:
        prelude = self._prelude
        return (
            name in prelude.namespaces
            or self._context.prober.meanings([name])[name] is Meaning.NAMESPACE
        )


def _ends_in_global_prefix(tokens: Sequence[Token]) -> bool:
    before, last = ["", "", *(token.text for token in tokens[-2:])][-2:]
    return last == "::" and (
        not before.isidentifier() or before in {"const", "namespace", "return"}
    )
