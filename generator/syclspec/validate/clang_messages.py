"""What Clang's messages say about a refused use."""

import re
from collections.abc import Collection

from syclspec.checks import ReasonCode as Code
from syclspec.cpp import FUNCTIONS, identifiers, split_template, strip_qualifiers
from syclspec.model import Declaration
from syclspec.toolchain.clang import SHIM_FILE, Diagnostic
from syclspec.toolchain.clang_cursors import Place

_NOT_FOUND = re.compile(
    r"(?:no (?:member|type|template) named|use of undeclared identifier|unknown type name)"
    r" '([^']+)'(?: in (?:namespace )?'([\w:]+))?"
)
_WRONG_COUNT = r"requires (?:at (?:least|most) |single )?(?:\d+ )?arguments?|allows at most"
_WRONG_COUNT += r"|too (?:many|few) arguments"
_WRONG_TEMPLATE = r"too (?:many|few) template arguments|couldn't infer template|invalid explicitly"
_WRONG_TEMPLATE += r"|does not name a template|non-template|must be (?:a type|an expression)"
_WRONG_TEMPLATE += r"|requires template arguments"
# No other template arguments would mend any of these.
_WRONG_SHAPE = re.compile(
    rf"{_WRONG_COUNT}|{_WRONG_TEMPLATE}|'this' argument|object argument|without an object"
    r"|(?:private|protected) member|calling a (?:private|protected)|^expected"
)
_WRONG_ARGUMENT = re.compile(r"(\d+)(?:st|nd|rd|th) argument")
_LOSES_CONST = re.compile(
    r"(\d+)\w\w argument .*would lose const"
    r"|deduced type '(?!const )[^']*' of (\d+)\w\w parameter does not match adjusted type 'const "
)
_INSTANTIATED = re.compile(r"in instantiation of template class '(?:\w+::)*(\w+)")
_CODES = {
    r"'this' argument.*not marked const": Code.NOT_CONST,
    r"parameter of type '(?!const )[^']*' with an .value of type 'const": Code.PARAMETER_NOT_CONST,
    r"without an object": Code.NOT_STATIC,
    r"lose const|drops 'const'|expects an lvalue|non-const lvalue": Code.PARAMETER_NOT_CONST,
    _LOSES_CONST.pattern: Code.PARAMETER_NOT_CONST,
    _WRONG_TEMPLATE: Code.WRONG_TEMPLATE_PARAMETERS,
}
_OWN_NAMES = re.compile(r"\b(?:_V\d+|__cxx11|__1|syclspec_probe|(?:probe|check)_\d+)::")
_OWN_ALIASES = re.compile(
    r"'(?:(?:::)?(?:named|temporary|delayed)<[^']*"
    r"|(?:const )?(?:Parameter\d+|Owner|Itself|value)[ &]*)' \(aka ('[^']*')\)"
)


def tidy(text: str) -> str:
    """Without inline namespaces and the probes' own names."""
    return _OWN_ALIASES.sub(r"\1", _OWN_NAMES.sub("", text))


def missing_name(error: Diagnostic) -> str:
    return found[1] if (found := _NOT_FOUND.match(error.message)) else ""


def searched_scope(error: Diagnostic) -> tuple[str, ...]:
    """Where the missing name was looked for, if it was qualified."""
    found = _NOT_FOUND.match(tidy(error.message))
    return tuple(found[2].split("::")) if found and found[2] else ()


def is_assertion(error: Diagnostic | None) -> bool:
    return error is not None and error.message.startswith("static assertion failed")


def is_disabled(error: Diagnostic) -> bool:
    """Whether a type does not exist because of its `enable_if`."""
    return "enable_if" in error.message and "no member named 'enable_if" not in error.message


def is_about_abstract_class(error: Diagnostic | None) -> bool:
    return error is not None and "abstract class" in error.message


def is_about_shim(error: Diagnostic) -> bool:
    """Whether it concerns what only a real device compiler declares."""
    related = (error, *(e for e in error.notes if not e.message.startswith("in file included")))
    is_ours = any(each.file == SHIM_FILE or "syclspec_shim" in each.message for each in related)
    return is_ours or missing_name(error).startswith("__") or "unknown builtin" in error.message


def instantiated_classes(error: Diagnostic) -> set[str]:
    """The unqualified names of those whose instantiation led to the error."""
    return {found[1] for note in error.notes if (found := _INSTANTIATED.match(note.message))}


def header_places(error: Diagnostic) -> tuple[Place, ...]:
    """Those that the error and its notes point to, outside our own sources."""
    notes = (each for each in error.notes if not each.message.startswith("in file included"))
    places = ((each.file, each.line) for each in (error, *notes))
    return tuple(each for each in places if each[0][:1] == "/" and each[0][:10] != "/syclspec/")


def reason_for(error: Diagnostic, candidate: Place | None) -> str:
    """The error's words; for a call, why this candidate was refused."""
    notes = _candidates(error)
    if not notes or "ambiguous" in error.message:
        return tidy(error.message)
    note = next((each for each in notes if (each.file, each.line) == candidate), notes[0])
    return tidy(note.message.partition(": ")[2] or error.message)


def code_for(reason: str, otherwise: Code) -> Code:
    return next((code for words, code in _CODES.items() if re.search(words, reason)), otherwise)


def is_about_count(error: Diagnostic | None) -> bool:
    """Whether every candidate was refused for the number of the arguments alone."""
    return error is not None and all(re.search(_WRONG_COUNT, each) for each in _reasons(error))


def refused_for_const(
    error: Diagnostic | None, declaration: Declaration, names: Collection[str]
) -> list[Place]:
    """The candidates that took the named template arguments, and then refused the spec's const."""
    types = [parameter.type for parameter in declaration.parameters]
    fixed = {
        number
        for number, each in enumerate(types, 1)
        if each.startswith("const ") or set(identifiers(each)).isdisjoint(names)
    }
    notes = _candidates(error) if error and not declaration.name.startswith("operator") else ()
    found = ((each, _LOSES_CONST.search(each.message)) for each in notes)
    return [(note.file, note.line) for note, at in found if at and int(at[1] or at[2]) in fixed]


def is_firm(error: Diagnostic | None, declaration: Declaration, names: Collection[str]) -> bool:
    """Whether no other arguments for the named template parameters would mend a refusal.

    Without an error, another overload was reached.
    """
    types = [parameter.type for parameter in declaration.parameters]
    if error is None or "deleted" in error.message:  # which a constraint may be written as
        return not any(strip_qualifiers(type_) in names for type_ in types)
    if declaration.kind not in FUNCTIONS:
        # A pack without a name is how a spec leaves further parameters to the implementation.
        is_open = any(each.pack and not each.name for each in declaration.template_parameters or ())
        return not is_open and bool(_WRONG_SHAPE.search(error.message))

    def is_firm_reason(reason: str) -> bool:
        if "substitution failure" in reason or "requirement" in reason:
            return False
        if _WRONG_SHAPE.search(reason):
            return True
        if found := _WRONG_ARGUMENT.search(reason):
            # The compiler counts an operator's operands, which may include the object.
            first = max(int(found[1]) - 1 - declaration.name.startswith("operator"), 0)
            target = reason.rpartition(" to '")[2]
            return not any(
                _may_become(each, names, target) for each in types[first : int(found[1])]
            )
        is_bare = any(strip_qualifiers(type_).rstrip("*") in names for type_ in types)
        return "could not match" in reason and not is_bare

    return all(map(is_firm_reason, _reasons(error)))


def _candidates(error: Diagnostic) -> list[Diagnostic]:
    return [note for note in error.notes if note.message.startswith("candidate")]


def _reasons(error: Diagnostic) -> list[str]:
    return [note.message for note in _candidates(error)] or [error.message]


def _may_become(type_: str, names: Collection[str], target: str) -> bool:
    """Whether other arguments for these template parameters could make it the target type."""
    if not any(name in names for name in identifiers(type_)):
        return False
    template, arguments = split_template(strip_qualifiers(type_))
    return arguments is None or template.rpartition("::")[2] in target
