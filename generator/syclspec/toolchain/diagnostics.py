"""A compiler's errors and warnings, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from syclspec.toolchain.libclang import cindex

MAIN_FILE = "/syclspec/main.cpp"  # what `parse` calls its source; it is never on disk

BACKTRACE = ("in ", "while ")  # how the notes start that lead from a use to an error

_WARNING, _ERROR = 2, 3
_MAX_NOTES = 100


@dataclass(frozen=True, slots=True)
class Diagnostic:
    message: str
    file: str  # as a `#line` directive has it; "" for the command line
    line: int
    column: int
    is_error: bool = False
    option: str = ""  # "-Wunused-variable"
    notes: tuple["Diagnostic", ...] = ()

    def line_in(self, file: str = MAIN_FILE) -> int | None:
        """The line of `file` that led to this, also when the error is in a header's template."""
        requests = [note for note in self.notes if note.message.startswith(BACKTRACE)]
        places = (*reversed(requests), self, *self.notes)
        return next((place.line for place in places if place.file == file), None)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.file else self.message


def diagnostics_of(unit: Any) -> Iterator[Diagnostic]:
    # The binding's own iterators form cycles, which keep a unit of tens of megabytes alive.
    clang = cindex()
    library = clang.conf.lib
    for number in range(library.clang_getNumDiagnostics(unit)):
        diagnostic = clang.Diagnostic(library.clang_getDiagnostic(unit, number))
        if diagnostic.severity >= _WARNING:
            notes = tuple(_notes(diagnostic))
            is_error = diagnostic.severity >= _ERROR
            place = _place(diagnostic.location)
            yield Diagnostic(_text(diagnostic), *place, is_error, diagnostic.option, notes)


def _notes(diagnostic: Any) -> Iterator[Diagnostic]:
    """The whole backtrace of instantiations, which comes first, and the first candidates."""
    clang = cindex()
    library = clang.conf.lib
    listed = library.clang_getChildDiagnostics(diagnostic)
    for at in range(library.clang_getNumDiagnosticsInSet(listed)):
        note = clang.Diagnostic(library.clang_getDiagnosticInSet(listed, at))
        message = _text(note)
        if at >= _MAX_NOTES and not message.startswith(BACKTRACE):
            return
        yield Diagnostic(message, *_place(note.location))


def _text(diagnostic: Any) -> str:
    return str(diagnostic.spelling)


def _place(location: Any) -> tuple[str, int, int]:
    from ctypes import byref, c_uint

    clang = cindex()
    file, line, column = clang._CXString(), c_uint(), c_uint()
    clang.conf.lib.clang_getPresumedLocation(location, byref(file), byref(line), byref(column))
    return clang._CXString.from_result(file) or "", line.value, column.value
