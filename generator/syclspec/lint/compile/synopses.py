"""The rule `synopsis-compile`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from syclspec.core import COMMON_STANDARD_NAMES, CORE_CLASSES, PLAIN_CORE_CLASSES, core_members
from syclspec.lint.compile.context import RESTATED, CompileContext
from syclspec.lint.compile.messages import Advice, MissingName, crashed, missing_name, rejection
from syclspec.lint.compile.missing_names import missing_in_synopsis, missing_member, resembling
from syclspec.lint.compile.prelude import ShadowPrelude, make_prelude
from syclspec.lint.rule import Violation
from syclspec.model import Declaration, Kind, Qualifier, Severity
from syclspec.model.spans import Span
from syclspec.render.repair import PLACEHOLDER, texts
from syclspec.toolchain.clang import MAIN_FILE, ClangCrash, Diagnostic

_SEARCH_SECONDS = 2.0  # for each step of the search for what crashed the compiler

# What is wrong however the spec was read, each with what to do about it.
_CERTAIN = {
    r"use of .*template .* requires template arguments|too (few|many) template arguments"
    r"|template argument for .* must be|argument deduction not allowed"
    r"|expected '\(' for function-style cast": "Give the template the arguments that it declares.",
    r"missing default argument|template parameter missing a default": (
        "Give a default to each later parameter too, or move this one to the end."
    ),
    r"redefinition of parameter|shadows template parameter": "Give each parameter its own name.",
    r"unexpanded parameter pack|pack expansion does not contain": (
        "Write `...` after each use of a parameter pack, and nowhere else."
    ),
    r"cannot form a reference to|declared as a (pointer|reference) to a reference"
    r"|argument may not have 'void' type": "Correct the type.",
    r"overloaded 'operator.*' must|static member function cannot have": "Correct the declaration.",
    r"no viable conversion|cannot initialize a|cannot be narrowed|cannot bind to": (
        "Write a value of the declared type."
    ),
    r"as different kind of symbol|differ only in their return type": "Rename one of the two.",
}


def synopsis_violations(context: CompileContext) -> Iterator[Violation]:
    if not context.extension.declarations:
        return
    yield from _missing_typenames(context)
    yield from _uncallable(context)
    prelude = make_prelude(context.all_parts, (), "", context.probe)
    try:
        errors = context.errors_in(prelude.text)
    except ClangCrash as crash:
        yield crashed(_place_of_crash(prelude, context), crash)
        return
    own = {each.id: each for each in context.parts.extension.declarations}
    explained: set[str] = set()
    # An unknown name makes the compiler misread what follows, so it goes first and alone.
    for error in sorted(errors, key=lambda error: missing_name(error.message) is None):
        line = error.line_in(MAIN_FILE) or 0
        origin = prelude.origin(line)
        if origin is None or origin.id not in own:
            continue
        declaration = own[origin.id]
        missing = missing_name(error.message)
        if error.message == "expected class name":  # all that Clang says of an unknown base
            missing = MissingName(_word_at(prelude, error))
        names = {each.name for each in declaration.parameters}
        names |= {each.name for each in declaration.template_parameters or ()}
        if missing and missing.name in names and declaration.id in explained:
            continue
        if missing and error.file == MAIN_FILE:
            word, advice = missing.name, _lookup_advice(missing, declaration, context)
        elif declaration.name.startswith(RESTATED) and "shadows" in error.message:
            continue  # it repeats its class's template head
        elif declaration.id not in explained:
            word, advice = _word_at(prelude, error), _other_advice(error)
        else:
            continue
        explained.add(declaration.id)
        if advice:
            yield _violation(advice, word, declaration, context)
            # Beside its description, a declaration is usually repeated without qualifiers.
            for again in (
                () if missing and missing.name in context.own else declaration.restatements
            ):
                if list(texts(again)) == list(texts(declaration)):
                    moved = replace(declaration, span=again.span, name_span=again.name_span)
                    yield _violation(advice, word, moved, context)


def _place_of_crash(prelude: ShadowPrelude, context: CompileContext) -> Span:
    ends = [n for n, line in enumerate(prelude.lines, 1) if line.origin]
    index = bisect_left(ends, True, key=partial(_crashes, prelude, context))
    origin = prelude.origin(ends[index]) if ends[index:] else None
    own = context.view.by_id.get(origin.id) if origin else None
    return context.view.place(own) if own else context.view.title


def _crashes(prelude: ShadowPrelude, context: CompileContext, lines: int) -> bool:
    try:
        context.errors_in(replace(prelude, lines=prelude.lines[:lines]).text, _SEARCH_SECONDS)
    except ClangCrash:
        return True
    return False


def _lookup_advice(
    missing: MissingName, user: Declaration, context: CompileContext
) -> Advice | None:
    if missing.scope == "std":
        message = f"C++17 has no `std::{missing.name}`."
        if hint := resembling(missing.name, COMMON_STANDARD_NAMES):
            return Advice(Severity.ERROR, message, f"Write `{hint}`.")
        return Advice(Severity.WARNING, message, "Correct the name, or say which C++ it needs.")
    if missing.scope:
        return missing_member(missing, context)
    is_plain = user.scope.removeprefix("sycl::") in PLAIN_CORE_CLASSES
    is_shown = any(each.name for each in user.scope_template_parameters)
    if user.extends_core and not is_plain and not is_shown:
        return None  # it may be a parameter or a member of the class, which the spec does not show
    for owner in list(context.parts.names.enclosing(user))[1:]:
        is_core = owner.specialization is not None and owner.name in CORE_CLASSES
        if is_core and missing.name.islower():
            return None  # it may be one of the template's members, which the spec does not repeat
    return missing_in_synopsis(missing.name, user, context)


def _other_advice(error: Diagnostic) -> Advice | None:
    # What fails inside the implementation's templates may be down to a placeholder's value.
    if PLACEHOLDER in error.message or error.file != MAIN_FILE:
        return None
    message = rejection(error)
    for pattern, remedy in _CERTAIN.items():
        if re.search(pattern, error.message):
            return Advice(Severity.ERROR, message, remedy)
    return Advice(Severity.WARNING, message, "Correct it, or give an erratum if it is pseudo-code.")


def _missing_typenames(context: CompileContext) -> Iterator[Violation]:
    for each in context.extension.declarations:
        # C++20 does without the word, except in the parameters of a free function.
        is_free = each.kind is Kind.FUNCTION and Qualifier.FRIEND not in each.qualifiers
        uses = [(parameter.type, is_free) for parameter in each.parameters]
        for text, is_always_needed in (*uses, (each.type or "", False)):
            for name in context.parts.repairer.missing_typename(text, each):
                if is_always_needed or not context.parts.later_library(each):
                    advice = Advice(
                        Severity.ERROR if is_always_needed else Severity.WARNING,
                        f"`{name}` depends on a template parameter, so C++17 takes it for a value.",
                        f"Write `typename {name}`.",
                    )
                    yield _violation(advice, name, each, context)


def _uncallable(context: CompileContext) -> Iterator[Violation]:
    """Functions that compile as declarations, but that no program could call."""
    for each in context.extension.declarations:
        for parameter in each.parameters:
            if (
                context.parts.names.qualify(parameter.type, each).removeprefix("const ")
                == "sycl::handler"
            ):
                message = (
                    "A `handler` can be neither copied nor moved, so it cannot be passed by value."
                )
                advice = Advice(Severity.WARNING, message, "Write `handler&`.")
                yield _violation(advice, "handler", each, context)
        if "Group" not in context.parts.names.template_parameters(each):
            continue
        for member in re.findall(r"(?<![\w:])Group::(?!template\b)(\w+)", " ".join(texts(each))):
            is_declared = any(
                other.parent or other.extends_core
                for other in (*context.own.get(member, ()), *context.theirs.get(member, ()))
            )
            if not is_declared and member not in core_members("group") | core_members("sub_group"):
                message = f"No group of core SYCL, nor any in this spec, has a member `{member}`."
                remedy = "Name the type or value itself, or add the member to the groups."
                yield _violation(Advice(Severity.WARNING, message, remedy), member, each, context)


def _word_at(prelude: ShadowPrelude, error: Diagnostic) -> str:
    if error.file != MAIN_FILE:
        return ""
    rest = prelude.lines[error.line - 1].text[error.column - 1 :]
    found = re.match(r"(?:\w+::)*(\w+)", rest)
    return found[1] if found else ""


def _violation(
    advice: Advice, word: str, declaration: Declaration, context: CompileContext
) -> Violation:
    named = declaration.restatements[0] if declaration.name.startswith(RESTATED) else declaration
    advice = advice._replace(message=advice.message.replace(declaration.name, named.name))
    subject = f"{named.qualified_name}/{word}" if word else named.qualified_name
    return advice.at(context.view.place(declaration, word), subject)
