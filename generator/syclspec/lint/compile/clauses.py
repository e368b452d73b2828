"""The rule `clause-compile`.

Each piece of code becomes the body of a function with the parameters of its declaration, in a class
that derives from the declaration's class. Template parameters are given sample values, so only
errors that no other value would mend are reported.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from syclspec.core import COMMON_STANDARD_NAMES, PLAIN_CORE_CLASSES, STANDARD_TRAITS, core_members
from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    Token,
    declare,
    format_parameter,
    substitute,
    tokenize,
)
from syclspec.extract.wording import introduced_names, introduces_equivalent, stated_code
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.deduction import undeducible_calls
from syclspec.lint.compile.messages import (
    WRONG_COUNT,
    Advice,
    MissingName,
    confuses_twins,
    crashed,
    leaves_out_kernel_name,
    missing_name,
    rejection,
)
from syclspec.lint.compile.missing_names import missing_member, resembling
from syclspec.lint.compile.prelude import ShadowPrelude, make_prelude
from syclspec.lint.compile.preprocessor import ELIDED, Preprocessed, preprocess
from syclspec.lint.compile.rewrites import balanced, with_objects_extended
from syclspec.lint.rule import Violation
from syclspec.lint.spec_view import SharedClause, lines_of, subject_of
from syclspec.model import Declaration, Kind, Severity, TemplateParameter
from syclspec.render.repair import PLACEHOLDER
from syclspec.render.shadow import SHADOW, stand_in_name
from syclspec.toolchain.clang import MAIN_FILE, ClangCrash, Diagnostic

_SYNTAX = re.compile(r"expected (?!a class|a type|class name|'\(' for)|unexpected (?!type name)")
_WRONG_ANYWHERE = re.compile(
    r"requires template arguments|should (not )?return a value|called object type '(const )?sycl::"
)
_WRONG_TYPES = re.compile(r"no matching (member )?function|no viable conversion|cannot initialize")
_NAME = re.compile(r"[\w:]+|[\w:]+::\w+\(\)")  # which says nothing of how it is called
_SAMPLE = "int"


class _Body(NamedTuple):
    clause: SharedClause
    owner: Declaration  # repaired
    code: Preprocessed
    tokens: list[Token]


def clause_violations(context: CompileContext) -> Iterator[Violation]:
    bodies: list[_Body] = []
    for clause in context.view.clauses:
        owners = [context.repaired[e.id] for e in clause.owners if e.id in context.repaired]
        for code in _code_of(clause, owners) if owners else ():
            tokens, mismatches = balanced(code.tokens)
            for each in mismatches[:1]:
                yield each.advice(code).at(code.place(each.bracket), _subject(clause, each.bracket))
            if tokens and not mismatches:
                bodies += (_Body(clause, owner, code, tokens) for owner in owners)
    if not bodies:
        return
    words = {token.text for body in bodies for token in body.tokens}
    prelude = make_prelude(context.all_parts, words, "", context.probe)
    try:
        errors = _compile(bodies, prelude, context)
    except ClangCrash:
        errors = []
        for body in bodies:
            try:
                errors += _compile([body], prelude, context)
            except ClangCrash as crash:
                yield crashed(body.clause.span, crash)
                return
    # Code that several overloads share need fit only one of them.
    found: dict[int, list[list[tuple[Token, Advice]]]] = {}
    for body, own in zip(bodies, errors, strict=True):
        found.setdefault(id(body.code), []).append(list(_faults(body, own, prelude, context)))
    for body in bodies:
        for token, advice in min(found.pop(id(body.code), [[]]), key=len):
            yield advice.at(body.code.place(token), _subject(body.clause, token))


def _subject(clause: SharedClause, token: Token) -> str:
    return f"{subject_of(clause.owners[0])}/{clause.kind}/{token.text}"


def _code_of(clause: SharedClause, owners: list[Declaration]) -> Iterator[Preprocessed]:
    has_packs = any("..." in each.signature for each in owners)
    parts = clause.passages[0].parts
    stated = {code for part in parts for code in stated_code(part.text, clause.kind)}
    for span in clause.code:
        if " ".join(span.text.split()) in stated and not _NAME.fullmatch(span.text):
            yield preprocess(lines_of(span), has_packs=has_packs)
    for before, part in pairwise(parts):
        if part.form == "code" and before.form != "code" and introduces_equivalent(before.text):
            yield preprocess(part.lines, has_packs=has_packs)


def _compile(
    bodies: Sequence[_Body], prelude: ShadowPrelude, context: CompileContext
) -> list[list[tuple[Token, Diagnostic]]]:
    """The first error in each statement of each body."""
    source = [f"namespace {SHADOW} {{"]
    extended = [with_objects_extended(_on_object(e.tokens), context.added_members) for e in bodies]
    for number, (body, tokens) in enumerate(zip(bodies, extended, strict=True)):
        opening, closing = _function(number, body.owner, context)
        source += opening, f'#line 1 "{number}"', *(token.text for token in tokens)
        source += ";", f'#line 1 "{MAIN_FILE}.end"', closing
    found: list[dict[int, tuple[Token, Diagnostic]]] = [{} for _ in bodies]
    for error in context.errors_in(prelude.text + "\n".join((*source, "}\n"))):
        if error.file.isdecimal():
            tokens = extended[int(error.file)]
            index = min(error.line, len(tokens)) - 1
            statement = sum(token.text == ";" for token in tokens[:index])
            found[int(error.file)].setdefault(statement, (tokens[index], error))
    return [list(each.values()) for each in found]


def _on_object(tokens: list[Token]) -> list[Token]:
    """Prose writes `handler::fill(p, 0, n)` for a call on some `handler`."""
    start = 2 * ([token.text for token in tokens[:2]] == ["sycl", "::"])
    owner, join, _, bracket = [*(token.text for token in tokens[start:]), *[""] * 4][:4]
    if owner not in PLAIN_CORE_CLASSES or (join, bracket) != ("::", "("):
        return tokens
    made = tokenize(f"(*static_cast<::sycl::{owner}*>(nullptr)).")
    return [*map(tokens[start].becoming, made), *tokens[start + 2 :]]


def _function(number: int, owner: Declaration, context: CompileContext) -> tuple[str, str]:
    """What stands before and after a body."""
    chain = [context.repaired.get(e.id, e) for e in context.view.resolver.enclosing(owner)][::-1]
    addition = next((e for e in context.parts.additions if e.scope == chain[0].scope), None)
    parameters = [*(addition.template_parameters if addition else ())]
    classes = []
    if addition and not addition.is_enum:
        classes.append(stand_in_name(addition) + _arguments(parameters))
    for each in chain:
        parameters += each.template_parameters or ()
        if each.kind in CLASSES:
            shown = each.specialization and f"<{', '.join(each.specialization)}>"
            classes.append(each.name + (shown or _arguments(each.template_parameters or ())))
    named = {each.name: each for each in parameters if each.name}.values()
    left_open = [each for each in named if each.pack or each.type.startswith("template")]
    base = "::".join(classes).replace("...", "")
    base = substitute(base, {each.name or "": _sample(each) for each in left_open})
    is_function = owner.kind in FUNCTIONS - {Kind.DEDUCTION_GUIDE}
    is_known = is_function and owner.type and "auto" not in tokenize(owner.type)
    inputs = (
        declare(substitute(each.type, {"auto": _SAMPLE}) + "..." * each.pack, each.name or "")
        for each in (owner.parameters if is_function else ())
        if "auto" not in tokenize(each.type) or not each.pack
    )
    head = ", ".join(format_parameter(replace(e, default=None, constraint=None)) for e in left_open)
    namespace = addition.namespace if addition else chain[0].scope
    lines = [
        f"namespace {namespace}{'::' * bool(namespace)}syclspec_clause_{number} {{",
        *(_definition(each) for each in named if each not in left_open),
        f"struct syclspec_owner{f' : {base}' * bool(base)} {{",
        f"template <{head}>" * bool(head),
        f"auto syclspec_body({', '.join(inputs)}){f' -> {owner.type}' * bool(is_known)} {{",
    ]
    use = "auto syclspec_use = &syclspec_owner::syclspec_body<>;" * bool(head)  # with empty packs
    return "\n".join(lines), f"}}\n}};\n{use}\n}}"


def _arguments(parameters: Sequence[TemplateParameter]) -> str:
    names = ", ".join(each.name or _sample(each) for each in parameters)
    return names and f"<{names}>"


def _sample(parameter: TemplateParameter) -> str:
    return _SAMPLE if parameter.type in {"typename", "class"} else "1"


def _definition(parameter: TemplateParameter) -> str:
    name, type_ = parameter.name, parameter.type
    if type_ in {"typename", "class"}:
        return f"using {name} = {_SAMPLE};"
    value = parameter.default or ("1" if type_ == "auto" else f"static_cast<{type_}>(1)")
    return f"constexpr {type_} {name} = {value};"


def _faults(
    body: _Body,
    errors: list[tuple[Token, Diagnostic]],
    prelude: ShadowPrelude,
    context: CompileContext,
) -> Iterator[tuple[Token, Advice]]:
    undeducible = dict(undeducible_calls(body.tokens, (), context))
    yield from undeducible.items()
    near_gaps = {gap + by for gap in body.code.gaps for by in (-1, 0, 1)}
    for token, error in errors:
        missing = missing_name(error.message)
        if missing and missing.name != ELIDED:
            advice = _missing(missing, body, context)
        elif not missing and token not in undeducible and token.line not in near_gaps:
            advice = _other(error, body, prelude, context)
        else:
            continue
        if advice:
            yield token, advice


def _missing(missing: MissingName, body: _Body, context: CompileContext) -> Advice | None:
    name = missing.name
    if missing.scope == "std":
        hint = resembling(name, COMMON_STANDARD_NAMES)
        remedy = f"Write `{hint}`, if that is meant."
        return Advice(Severity.WARNING, f"C++17 has no `std::{name}`.", remedy) if hint else None
    if name in context.synopsis_words and name not in context.own:
        return None  # it is private, or for exposition only
    if missing.scope:
        # The implementation may have a namespace of the same name, nearer than the spec's.
        namesakes = (each.scope.rpartition("::")[2] for each in context.own.get(name, ()))
        if missing.scope.rpartition("::")[2] in namesakes:
            return None
        return missing_member(missing, context)
    is_standard = name in COMMON_STANDARD_NAMES or name.removesuffix("_v") in STANDARD_TRAITS
    introduced = introduced_names(body.clause.text, is_condition=False)
    # A member of a core class is in sight only within that class, whose base has it.
    is_core = name in core_members("sycl") or any(
        name in core_members(each.scope) for each in context.view.resolver.enclosing(body.owner)
    )
    if is_standard or is_core or name in introduced or name.startswith("__"):
        return None
    if name in context.own or name in context.theirs or context.provider(name):
        return None
    message = f"`{name}` is not declared."
    parameters = [each.name for each in body.owner.parameters if each.name]
    if hint := resembling(name, (*parameters, *context.own)):
        return Advice(Severity.ERROR, message, f"Write `{hint}`.")
    return Advice(Severity.WARNING, message, "Correct the name, or say what it is.")


def _other(
    error: Diagnostic, body: _Body, prelude: ShadowPrelude, context: CompileContext
) -> Advice | None:
    notes = [
        n for n in error.notes if n.message.startswith("candidate") and "implicit" not in n.message
    ]
    said = [each.message for each in (error, *notes)]
    if any(PLACEHOLDER in each or confuses_twins(each) for each in said):
        return None
    if any(map(leaves_out_kernel_name, said)) or context.mentions_open_alias(" ".join(said)):
        return None
    reasons = said[1:] if "no matching" in error.message else said[:1]
    has_pack = any(token.text == "..." for token in body.tokens)
    is_count = bool(reasons) and all(map(WRONG_COUNT.search, reasons)) and not has_pack
    is_template = bool(context.view.resolver.template_parameters(body.owner)) or any(
        "auto" in tokenize(each.type) for each in body.owner.parameters
    )
    is_sure = _SYNTAX.match(error.message) or _WRONG_ANYWHERE.search(error.message) or is_count
    if not is_sure and (is_template or not _WRONG_TYPES.match(error.message)):
        return None
    nearest = next((n for n in notes if not WRONG_COUNT.search(n.message)), (*notes, None)[0])
    called = prelude.origin(nearest.line) if nearest and nearest.file == MAIN_FILE else None
    # Where the candidates are the implementation's, it may lack the overload that is meant.
    is_error = is_sure and context.was_read_fully and (called or not notes)
    return Advice(
        Severity.ERROR if is_error else Severity.WARNING,
        rejection(error, nearest).replace("syclspec_body", body.owner.name),
        f"Use it as it is declared: `{called.signature}`." if called else "Correct the code.",
    )
