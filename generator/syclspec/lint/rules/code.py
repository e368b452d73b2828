"""C++ that is invalid, or that could not be read or placed."""

import re
from collections.abc import Iterable, Iterator

from syclspec.asciidoc import Code, Line
from syclspec.lint.rule import Fault, Place, error, fixable, warning
from syclspec.lint.unit import Unit
from syclspec.model import Declaration, Finding, Kind, Qualifier

COMPILE_RULES = ("synopsis-compile", "example-compile")
_BRACE = re.compile(r"(?:\bnamespace\s++([\w:]++)\s*+)?\{|\}")
_CLOSING_COMMENT = re.compile(r"\s*+;?\s*+//\s*+namespace\s++([\w:]++)$")


@error
def cpp_invalid(unit: Unit) -> Iterator[Finding | Fault]:
    """A declaration is not valid C++.

    Examples are a bracket with no partner, the dots of a pack after its name, a reference to a
    reference, and two parameters or enumerators of one name. The customs of specs, such as
    `/* unspecified */` and `...`, are allowed. `--compile` finds much more.
    """
    invalid = list(_with_rule(unit.extension.findings, "cpp-invalid"))
    yield from invalid
    reported = {(finding.file, finding.line) for finding in invalid}
    for bracket, line, listing in unit.stray_brackets:
        if bracket not in "{}" and any((at.file, at.number) in reported for at in listing.lines):
            continue
        yield Fault(
            Place(line.file, line.number),
            f"This `{bracket}` is never closed."
            if bracket in "([{"
            else f"Nothing opens this `{bracket}`.",
            "Add its partner, or remove it.",
            f"{unit.section_at(line.file, line.number)}/{bracket}",
            bracket,
            line.column,
        )
    for declaration in unit.extension.declarations:
        yield from _parameter_faults(declaration)
        yield from _member_faults(unit, declaration)


def _member_faults(unit: Unit, declaration: Declaration) -> Iterator[Fault]:
    name, subject = declaration.name, declaration.id.partition("/")[2]
    is_free = declaration.kind is Kind.FUNCTION and declaration.scope_source == "code"
    if is_free and Qualifier.CONST in declaration.qualifiers:
        message = f"`{name}` is `const`, but it is not a member function."
        yield Fault(
            declaration, message, "Remove `const`, or move it into its class.", subject, name
        )
    parent = unit.by_id.get(declaration.parent or "")
    if declaration.kind not in {Kind.ENUMERATOR, Kind.FIELD} or not parent or parent.restatements:
        return
    for again in declaration.restatements:
        between = (
            unit.source_line(again.file, n).strip() for n in range(declaration.line, again.line)
        )
        is_alongside = again.scope_source == "code" and again.file == declaration.file
        if is_alongside and not any(line.startswith(("#", "}", "----")) for line in between):
            message = f"`{parent.name}` declares `{name}` twice."
            yield Fault(again, message, "Rename or remove one of them.", subject, name)


def _parameter_faults(declaration: Declaration) -> Iterator[Fault]:
    names: set[str] = set()
    defaulted = False
    for parameter in declaration.parameters:
        name = parameter.name or parameter.type
        subject = f"{declaration.id.partition('/')[2]}/{name}"
        if parameter.name in names:
            message = f"`{declaration.name}` has two parameters named `{name}`."
            yield Fault(declaration, message, "Rename one of them.", subject, name)
        if defaulted and parameter.default is None and not parameter.pack and name != "...":
            message = f"`{name}` has no default argument, but follows a parameter that has."
            yield Fault(declaration, message, "Give it one, or move it forward.", subject, name)
        defaulted = parameter.default is not None
        names.update(filter(None, [parameter.name]))


@warning
def cpp_unread(unit: Unit) -> Iterator[Finding]:
    """Code in the specification proper was not understood, so nothing is checked against it.

    Rewrite it as C++, or supply the declaration as an erratum in the configuration.
    """
    explained = {(stray.at.file, stray.at.number) for stray in unit.stray_brackets}
    unread = _with_rule(unit.extension.findings, "cpp-unread")
    return (finding for finding in unread if (finding.file, finding.line) not in explained)


@warning
def scope_assumed(unit: Unit) -> Iterator[Finding]:
    """The spec does not say which namespace or class a declaration belongs to.

    Show the namespace in the synopsis, or supply the scope as an erratum in the configuration.
    """
    return _with_rule(unit.extension.findings, "scope-assumed")


@warning
def clause_unplaced(unit: Unit) -> Iterator[Finding]:
    """A clause such as Effects or Returns follows no declaration, so no test can cover it."""
    return _with_rule(unit.extension.findings, "clause-unplaced")


@warning
def erratum_stale(unit: Unit) -> Iterator[Finding]:
    """An erratum in the configuration no longer applies to its spec."""
    return _with_rule(unit.extension.findings, "erratum-stale")


@error
def synopsis_compile(unit: Unit) -> Iterator[Finding]:
    """A synopsis does not compile. This needs `--compile`.

    The declarations are compiled after `<sycl/sycl.hpp>`, whether or not the implementation has the
    extension. Where the fault may lie outside the spec, the finding is a warning.
    """
    return _with_rule(unit.compiled, "synopsis-compile")


@error
def example_compile(unit: Unit) -> Iterator[Finding]:
    """An example does not compile against the spec's own declarations. This needs `--compile`.

    A fragment that leaves out its context is not a fault. Where the fault may lie outside the spec,
    the finding is a warning. So it is for an example of more than 10,000 tokens, or an expression
    of more than 500, which is not compiled. Only standard and `<sycl/...>` headers are included.
    A line whose comment calls it an error, illegal or incorrect is not reported.
    """
    return _with_rule(unit.compiled, "example-compile")


def _with_rule(findings: Iterable[Finding], rule: str) -> Iterator[Finding]:
    return (finding for finding in findings if finding.rule == rule)


@fixable
@warning
def namespace_comment(unit: Unit) -> Iterator[Fault]:
    """The comment after a namespace's closing brace names another namespace.

    One of the two is wrong. `--fix` corrects a comment that only has the names in another order.
    """
    for node in unit.nodes:
        for line, said, closed, whole in _closing_comments(node) if isinstance(node, Code) else ():
            if not f"::{whole}".endswith("::" + said.lstrip(":")):
                reordered = sorted(said.split("::")) == sorted(closed.split("::"))
                yield Fault(
                    Place(line.file, line.number),
                    f"This brace closes `{closed}`, but its comment says `{said}`.",
                    f"Write `// namespace {closed}`, or correct the namespace.",
                    said,
                    column=line.column + line.text.rindex(said),
                    correction=closed if reordered else None,
                )


def _closing_comments(block: Code) -> Iterator[tuple[Line, str, str, str]]:
    """Each comment's line and name, the namespace that closes there, and its full name."""
    scopes: list[str] = []
    for line in block.lines:
        code, closed = line.text.partition("//")[0], []
        for brace in _BRACE.finditer(code):
            if brace[0] != "}":
                scopes.append(brace[1] or "")
            elif scopes:
                closed.append(scopes.pop())
        comment = _CLOSING_COMMENT.match(line.text, code.rfind("}") + 1)
        if comment and len(closed) == 1 and closed[0]:
            yield line, comment[1], closed[0], "::".join([*scopes[-8:], closed[0]])
