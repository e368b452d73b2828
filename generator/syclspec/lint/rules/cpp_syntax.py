"""C++ that is invalid, as far as that can be told without a compiler."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from syclspec.asciidoc import Code
from syclspec.cpp import (
    CLOSERS,
    FUNCTIONS,
    identifiers,
    match_brackets,
    scan,
    tokenize,
    unmatched_brackets,
)
from syclspec.extract.spec import Listing
from syclspec.lint.rule import Violation, error, fixable, warning
from syclspec.lint.spec_view import SpecView, subject_of
from syclspec.lint.spelling import nearest
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.source import Line

_ELLIPSIS = re.compile(r"[\s/*]*+(\.\.\.|\u2026)")
_STATEMENTS = FUNCTIONS | {Kind.FIELD, Kind.VARIABLE, Kind.ALIAS}
_OF_MEMBERS = (Qualifier.CONST, Qualifier.VIRTUAL, Qualifier.EXPLICIT)
_CAMEL_CASE = re.compile(r"[A-Z]|[A-Z]\w*[a-z]\w*")
_LOOK_AHEAD = 5  # lines
_CLOSING_COMMENT = re.compile(r"\}\s*+;?\s*+//\s*+namespace\s++([\w:]++)$")


@fixable
@error
def cpp_invalid(view: SpecView) -> Iterator[Violation]:
    """A declaration is not valid C++.

    Examples are a bracket with no partner, the dots of a pack after its name, a reference to a
    reference, two parameters or enumerators of one name, and a template parameter that was renamed
    in only one place. The customs of specs, such as `/* unspecified */` and `...`, are allowed.
    `--fix` corrects a misspelt `namespace`. `--compile` finds much more.
    """
    reported = {(f.file, f.line) for f in view.extension.findings if f.rule == "cpp-invalid"}
    for at, listing in _stray_brackets(view):
        if reported.isdisjoint((line.file, line.number) for line in listing.lines):
            reported.add((at.file, at.number))
            yield Violation(
                at,
                f"This `{at.text}` is never closed."
                if at.text in CLOSERS
                else f"Nothing opens this `{at.text}`.",
                "Add its partner, or remove it.",
                f"{view.section_at(at.file, at.number)}/{at.text}",
            )
    for declaration in view.extension.declarations:
        yield from _parameter_faults(view, declaration)
        yield from _member_faults(view, declaration)
        yield from _renamed_template_parameters(view, declaration)


def _stray_brackets(view: SpecView) -> Iterator[tuple[Line, Listing]]:
    """The synopses are matched as one, since a namespace may be closed in a later block."""
    brackets: list[tuple[Line, Listing]] = []
    for listing in view.spec.listings:
        texts = [line.text.lstrip() for line in listing.lines if line.text] or [""]
        code = "\n".join(line.text for line in listing.lines)
        uneven = {b for pair in CLOSERS.items() if len({*map(code.count, pair)}) > 1 for b in pair}
        is_excerpt = _ELLIPSIS.match(texts[0]) or _ELLIPSIS.match(texts[-1])
        has_branches = any(text.startswith(("#else", "#elif")) for text in texts)
        if listing.role == "synopsis" and uneven and not (is_excerpt or has_branches):
            brackets += (
                (listing.lines[token.line].after(token.column)._replace(text=token.text), listing)
                for token in scan(code, as_compiler=True)
                if token.text in uneven
            )
    return (brackets[index] for index in unmatched_brackets([at.text for at, _ in brackets]))


def _member_faults(view: SpecView, declaration: Declaration) -> Iterator[Violation]:
    name, subject = declaration.name, subject_of(declaration)
    is_free = declaration.kind is Kind.FUNCTION and declaration.scope_source == "code"
    qualifiers = declaration.qualifiers
    if is_free and (word := next((each for each in _OF_MEMBERS if each in qualifiers), None)):
        message = f"`{name}` is `{word}`, but it is not a member function."
        remedy = f"Remove `{word}`, or move it into its class."
        yield Violation(view.place(declaration), message, remedy, subject)
    elif declaration.kind is Kind.METHOD and Qualifier.STATIC in qualifiers:
        for word in [each for each in _OF_MEMBERS if each in qualifiers][:1]:
            message = f"`{name}` is `static`, so it cannot be `{word}`."
            yield Violation(view.place(declaration), message, "Remove one of the two.", subject)
    parent = view.by_id.get(declaration.parent or "")
    if declaration.kind not in {Kind.ENUMERATOR, Kind.FIELD} or not parent or parent.restatements:
        return
    for again in declaration.restatements:
        if again.scope_source == "code" and are_alongside(view, declaration, again):
            message = f"`{parent.name}` declares `{name}` twice."
            yield Violation(view.place(again), message, "Rename or remove one of them.", subject)


def _renamed_template_parameters(view: SpecView, function: Declaration) -> Iterator[Violation]:
    """A function never uses one of its template parameters, but uses a name that looks like one."""
    if function.kind not in FUNCTIONS or not function.template_parameters or function.extends_core:
        return
    own = function.template_parameters
    texts = [
        function.type,
        *(p.type for p in function.parameters),
        *(text for p in own for text in (p.type, p.default)),
    ]
    used = dict.fromkeys(identifiers(" , ".join(filter(None, texts))))
    unused = [each.name for each in own if each.name and each.name not in used]
    is_whole = function.parent or function.scope_source == "code"
    for name in used if unused and is_whole else ():
        if (
            _CAMEL_CASE.fullmatch(name)
            and name not in view.resolver.template_parameters(function)
            and not re.search(
                rf"\b(?:struct|class|using|enum|define) +{name}\b *[{{:=;(]", view.source
            )
            and name not in view.by_name
        ):
            yield Violation(
                view.place(function, name),
                f"`{name}` is not a template parameter of `{function.name}`, "
                f"which never uses its `{unused[-1]}`.",
                f"Write `{nearest(name, unused) or unused[-1]}`, or declare `{name}`.",
                f"{subject_of(function)}/{name}",
            )


def are_alongside(view: SpecView, first: Declaration, second: Declaration) -> bool:
    """Whether two declarations stand in one block and scope, with no `#if` between them."""
    listing = view.listing_at.get((first.file, first.line))
    if listing is None or listing is not view.listing_at.get((second.file, second.line)):
        return False
    between = (view.source_line(first.file, n).lstrip() for n in range(first.line, second.line))
    return not any(line.startswith(("#", "};")) for line in between)


def _parameter_faults(view: SpecView, declaration: Declaration) -> Iterator[Violation]:
    templates = Counter(each.name for each in declaration.template_parameters or ())
    for name in (name for name, count in templates.items() if name and count > 1):
        message = f"`{declaration.name}` has two template parameters named `{name}`."
        subject = f"{subject_of(declaration)}/{name}"
        yield Violation(view.place(declaration, name), message, "Rename one of them.", subject)
    names: set[str] = set()
    defaulted = False
    for parameter in declaration.parameters:
        name = parameter.name or parameter.type
        subject = f"{subject_of(declaration)}/{name}"
        if parameter.name in names:
            message = f"`{declaration.name}` has two parameters named `{name}`."
            yield Violation(view.place(declaration, name), message, "Rename one of them.", subject)
        if defaulted and parameter.default is None and not parameter.pack and name != "...":
            message = f"`{name}` has no default argument, but follows a parameter that has."
            remedy = "Give it one, or move it forward."
            yield Violation(view.place(declaration, name), message, remedy, subject)
        defaulted = parameter.default is not None
        names.update(filter(None, [parameter.name]))


@fixable
@warning
def semicolon_missing(view: SpecView) -> Iterator[Violation]:
    """A declaration within a class or a namespace does not end with a semicolon.

    A signature that stands alone, in a table or above its description, needs none.
    """
    for declaration in view.extension.declarations:
        for each in (declaration, *declaration.restatements):
            span, listing = each.span, view.listing_at.get((each.file, each.line))
            if not span or not listing or declaration.kind not in _STATEMENTS:
                continue
            last = view.source_line(span.file, span.end_line)[: span.end_column - 1]
            if last.endswith((";", "}", "*/", "...")) or not last.strip():
                continue
            start = bisect_right(listing.lines, span.end_line, key=lambda line: line.number)
            later = [line.text for line in listing.lines[start : start + _LOOK_AHEAD]]
            rest = view.source_line(span.file, span.end_line)[span.end_column - 1 :]
            following = tokenize("\n".join((rest, *later)))
            is_enclosed = any(
                line.text.lstrip().startswith("}")
                for line in listing.lines[max(start, len(listing.lines) - _LOOK_AHEAD) :]
            )
            if is_enclosed and following[:1] not in ([";"], ["{"], [","], [":"], ["="], ["("]):
                at = Line(last[-1], span.file, span.end_line, len(last))
                message = f"The declaration of `{declaration.name}` does not end with `;`."
                yield Violation(at, message, "Add it.", subject_of(declaration), f"{at.text};")


@fixable
@warning
def namespace_comment(view: SpecView) -> Iterator[Violation]:
    """The comment after a namespace's closing brace names another namespace.

    One of the two is wrong. `--fix` corrects a comment that only has the names in another order.
    """
    for node in view.nodes:
        for at, closed, whole in _closing_comments(node) if isinstance(node, Code) else ():
            if not f"::{whole}".endswith("::" + at.text.lstrip(":")):
                reordered = sorted(at.text.split("::")) == sorted(closed.split("::"))
                yield Violation(
                    at,
                    f"This brace closes `{closed}`, but its comment says `{at.text}`.",
                    f"Write `// namespace {closed}`, or correct the namespace.",
                    at.text,
                    closed if reordered else None,
                )


def _closing_comments(block: Code) -> Iterator[tuple[Line, str, str]]:
    """The name in each comment, the namespace that closes there, and that one's full name."""
    comments = {
        index: line.after(found.start(1))
        for index, line in enumerate(block.lines)
        if line.text.count("}") == 1 and (found := _CLOSING_COMMENT.search(line.text))
    }
    opened = (
        re.findall(r"^[^/\n]*?\bnamespace\s+([\w:]+)\s*\{", block.code, re.M) if comments else []
    )
    if len(opened) == 1 and all(each.text == opened[0] for each in comments.values()):
        return  # the usual case, which is not worth the lexer's time
    tokens = [each for each in scan(block.code) if not each.is_comment] if opened else []
    texts = [token.text for token in tokens]
    closers = match_brackets(texts)
    around: list[tuple[int, str]] = []
    for index, text in enumerate(texts):
        head = texts[index + 1 : index + 20] if text == "namespace" else []
        length = next((n for n, each in enumerate(head) if each in "{=;"), 0)
        if length and (end := closers.get(index + 1 + length)):
            name = "".join(head[:length])
            around = [*(each for each in around[-8:] if each[0] > index), (end, name)]
            if at := comments.get(tokens[end].line):
                yield at, name, "::".join(each for _, each in around)
