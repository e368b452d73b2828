"""One example, made into a translation unit and compiled."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from syclspec.core import CORE_NAMES
from syclspec.cpp import CLOSERS, Token
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.header_probe import Meaning
from syclspec.lint.compile.implied_names import declarations_for, guessed_objects
from syclspec.lint.compile.messages import Advice, missing_name
from syclspec.lint.compile.prelude import ShadowPrelude
from syclspec.lint.compile.preprocessor import ELIDED, Preprocessed
from syclspec.lint.compile.rewrites import (
    balanced,
    split_by_scope,
    with_objects_extended,
)
from syclspec.model import Severity
from syclspec.render.shadow import SHADOW
from syclspec.toolchain.clang import Diagnostic

_FILE = "example"
_SYCL_HEADERS = frozenset({"sycl/sycl.hpp", "CL/sycl.hpp"})


@dataclass(frozen=True, slots=True)
class PlacedError:
    error: Diagnostic
    token: Token
    before: str
    after: Token | None
    statement: int  # the same for all errors about one statement
    in_template: bool  # whether that statement begins with `template`


class ExampleUnit:
    def __init__(
        self,
        code: Preprocessed,
        has_every_include: bool,
        aliases: dict[str, str],
        prelude: ShadowPrelude,
        context: CompileContext,
    ) -> None:
        self.code = code
        self._has_every_include = has_every_include
        self._aliases = aliases
        self._prelude = prelude
        self._context = context
        self.mended: list[tuple[Token, Advice]] = []  # faults put right, so as to check the rest
        self.tokens, mismatches = balanced(self._mended(code.tokens))
        # A stray closer may close something that the fragment does not show.
        self.mismatches = [each for each in mismatches if each.bracket.text in CLOSERS]
        self.guesses: dict[str, str] = {}

    @cached_property
    def is_program(self) -> bool:
        """Whether it claims to be whole, so that nothing in it can be put down to context."""
        text = " ".join(token.text for token in self.tokens)
        includes_sycl = not _SYCL_HEADERS.isdisjoint(self.code.includes)
        is_whole = self._has_every_include and not self.code.gaps
        # The spec's macros are defined empty here, which a program may not survive.
        macros = (node.declaration for parts in self._context.all_parts for node in parts.macros)
        is_whole &= {each.name for each in macros}.isdisjoint(text.split())
        return is_whole and includes_sycl and " main ( " in text

    def compile(self) -> list[PlacedError]:
        """The errors that lie in the example, after supplying what a fragment leaves out."""
        errors = self._compile([])
        missing = (missing_name(each.error.message) for each in errors)
        names = {each.name for each in missing if each and each.scope is None}
        if self.is_program or not names:
            return errors
        self.guesses = guessed_objects(sorted(names), self.tokens)
        # The compiler skips what follows an unknown name, so more may be missing than it said.
        names |= {token.text for token in self.tokens} & (self._aliases.keys() | CORE_NAMES)
        wanted = sorted(names - self.guesses.keys())
        supplied = [*declarations_for(wanted, self._aliases, self._prelude, self._context)]
        supplied += [f"extern ::sycl::{type_}& {name};" for name, type_ in self.guesses.items()]
        return self._compile(supplied) if supplied else errors

    def _compile(self, supplied: Sequence[str]) -> list[PlacedError]:
        members = self._context.added_members
        outer, inner = split_by_scope(with_objects_extended(self.tokens, members))
        glue = self.tokens[-1].becoming
        tokens = [*outer, glue("void syclspec_example() {"), *inner, glue("}")]
        opening = (
            f"namespace {SHADOW} {{",
            *supplied,
            f'#line 1 "{_FILE}"',
        )
        source = self._prelude.text + "\n".join((*opening, *(t.text for t in tokens), "}\n"))
        ends = [index for index, token in enumerate(tokens) if token.text == ";"]
        return [
            PlacedError(
                error,
                tokens[index],
                tokens[index - 1].text,
                tokens[index + 1] if tokens[index + 1].text != tokens[len(outer)].text else None,
                statement := bisect_left(ends, index),
                tokens[ends[statement - 1] + 1 if statement else 0].text == "template",
            )
            for error in self._context.errors_in(source)
            if error.file == _FILE and (index := error.line - 1) < len(tokens) - 1
        ]

    def _mended(self, tokens: Sequence[Token]) -> list[Token]:
        """With `::sycl` in the shadow, and with each misuse of a namespace's name put right."""
        result: list[Token] = []
        start = 0
        for token in tokens:
            if token.text == "sycl" and _ends_in_global_prefix(result):
                result.pop()
            elif token.text == ":" and self._ends_in_namespace(result):
                message = f"`{result[-1].text}` is a namespace, and one colon follows it."
                self.mended.append((token, Advice(Severity.ERROR, message, "Write `::`.")))
                token = token.becoming("::")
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
            message = "A plain `using` cannot name a namespace."
            advice = Advice(Severity.ERROR, message, f"Write `{mended} {text};`")
            self.mended.append((tokens[start], advice))
            tokens[start] = tokens[start].becoming(mended)

    def _ends_in_namespace(self, tokens: Sequence[Token]) -> bool:
        start = len(tokens) - 1
        while start >= max(2, len(tokens) - 20) and tokens[start - 1].text == "::":
            start -= 2
        head, *rest = [token.text for token in tokens[start::2]] or [""]
        name = "::".join((self._aliases.get(head, head).replace(" ", ""), *rest))
        return (
            name == "std"
            or name in self._prelude.namespaces
            or (not rest and head in self._aliases)
        )

    def _is_namespace(self, name: str) -> bool:
        prelude = self._prelude
        return (
            name in prelude.namespaces
            or self._context.probe.meanings([name])[name] is Meaning.NAMESPACE
        )


def _ends_in_global_prefix(tokens: Sequence[Token]) -> bool:
    before, last = ["", "", *(token.text for token in tokens[-2:])][-2:]
    return last == "::" and (
        not before.isidentifier() or before in {"const", "namespace", "return"}
    )
