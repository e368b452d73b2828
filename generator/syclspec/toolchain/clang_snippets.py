"""Compiling many snippets in one source, so that none can hide or disturb another."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from syclspec.toolchain.clang import ClangCrash, Diagnostic, Parsed
from syclspec.toolchain.diagnostics import BACKTRACE

# While a crash is narrowed down, a group gets only this long. One snippet gets the full limit.
_SEARCH_SECONDS = 1.0
_FEW = 12  # snippets, which take about as long as loading the precompiled header
_FILE = re.compile(r"snippet-(\d+)")
_END_FILE = "end-of-snippets"
_END = f'#line 1 "{_END_FILE}"\nstatic_assert(false);\n'
_INSTANTIATING = re.compile("in instantiation of|in (defaulted|implicit|evaluation of exception)")


@dataclass(frozen=True, slots=True)
class Compiled:
    errors: tuple[tuple[Diagnostic, ...], ...]  # for each snippet; empty if it compiles
    parses: tuple[Parsed | None, ...]  # for each snippet, the one that decided; None after a crash
    # Why libclang crashed or was stopped, by the snippet that caused it. Its error says the same.
    crashes: dict[int, str]


def snippet_file(index: int) -> str:
    """The file in which diagnostics place a snippet's lines."""
    return f"snippet-{index}"


def compile_snippets(
    parse: Callable[..., Parsed],
    prologue: str,
    snippets: Sequence[str],
    *,
    unsure: Collection[int] = (),
) -> Compiled:
    """The errors of each snippet, as if it alone followed the prologue.

    Snippets must have balanced brackets and declare different names. An error in the prologue is
    an error of every snippet. Errors of the `unsure` snippets may go unreported, which saves time.
    `parse` takes a source and, after a crash, the keyword `seconds` of `clang.parse`.
    """
    errors: dict[int, tuple[Diagnostic, ...]] = {}
    parses: dict[int, Parsed | None] = {}
    crashes: dict[int, str] = {}
    batches = [list(range(len(snippets)))]
    suspects: set[int] = set()
    seen: set[tuple[str, int, str]] = set()
    repeated: set[tuple[str, int, str]] = set()
    while batches:
        if not (pending := batches.pop()):
            continue
        numbered = (f'#line 1 "{snippet_file(index)}"\n{snippets[index]}' for index in pending)
        limit = {"seconds": _SEARCH_SECONDS} if pending[1:] and pending[0] in suspects else {}
        try:
            parsed = parse("\n".join((prologue, *numbered, _END)), **limit)
        except ClangCrash as crash:
            if pending[1:] and (suspects or not _crashes(parse, prologue)):
                suspects.update(pending)
                batches += _halves(pending)
            else:
                crashes.update(dict.fromkeys(pending, crash.cause))
            continue
        suspects.difference_update(pending)
        found = _without_end(parsed.errors)
        parses.update(dict.fromkeys(pending, parsed))
        owned: dict[int | None, list[Diagnostic]] = {}
        for error in found:
            owned.setdefault(_owner(error), []).append(error)
        orphans = tuple(owned.pop(None, ()))
        errors.update({index: tuple(own) for index, own in owned.items() if index is not None})
        pending = [index for index in pending if index not in owned]
        if not orphans:
            # A failed instantiation is reported once, so a second use of it passes falsely.
            causes = {(each.file, each.line, each.message) for each in found if _can_hide(each)}
            again = [index for index in pending if index not in unsure] if causes else []
            # One that many snippets share comes to light once a round, so rounds must be small.
            is_shared = again[_FEW:] and not causes.isdisjoint(repeated)
            repeated |= causes & seen
            seen |= causes
            batches += _halves(again) if is_shared else [again]
        elif owned:
            batches.append(pending)
        elif len(pending) == 1 or parse(prologue + "\n").errors:
            errors.update(dict.fromkeys(pending, orphans))
        else:
            batches += _halves(pending)
    for index, cause in crashes.items():
        errors[index], parses[index] = (Diagnostic(cause, "", 0, 0, is_error=True),), None
    indices = range(len(snippets))
    return Compiled(
        tuple(errors.get(i, ()) for i in indices), tuple(map(parses.get, indices)), crashes
    )


def _halves(indices: list[int]) -> tuple[list[int], list[int]]:
    return indices[len(indices) // 2 :], indices[: len(indices) // 2]


def _crashes(parse: Callable[..., Parsed], prologue: str) -> bool:
    try:
        parse(prologue + "\n")
    except ClangCrash:
        return True
    return False


def _without_end(errors: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Silence proves nothing if the parser gave up early, so the source ends with an error."""
    others = tuple(error for error in errors if error.file != _END_FILE)
    if len(errors) - len(others) == 1:
        return others
    return (*others, Diagnostic("the parser did not reach the end", "", 0, 0, is_error=True))


def _owner(error: Diagnostic) -> int | None:
    requests = [note for note in error.notes if note.message.startswith(BACKTRACE)]
    for place in (*reversed(requests), error, *error.notes):
        if found := _FILE.fullmatch(place.file):
            return int(found[1])
    return None


def _can_hide(error: Diagnostic) -> bool:
    """Whether the error lies in something that other snippets may share."""
    in_snippet = _FILE.fullmatch(error.file)
    return not in_snippet or any(_INSTANTIATING.match(note.message) for note in error.notes)
