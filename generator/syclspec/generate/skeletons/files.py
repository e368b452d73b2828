"""The file of the target `tests`."""

import ast
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from jinja2 import Environment

from syclspec.checks import Prober
from syclspec.checks.runtime import Deriver, NoSample
from syclspec.config import Config
from syclspec.generate.python_text import LINE_LENGTH, Names, block_string, docstring, string
from syclspec.generate.skeletons.coverage import derived_requirements
from syclspec.generate.skeletons.declarations import assertion_about
from syclspec.generate.skeletons.snippets import KernelArray, snippet_for
from syclspec.generate.stems import stems_of
from syclspec.generate.template_files import TemplateError, render
from syclspec.model import Declaration, Extension, Kind, Requirement

_TEMPLATE = "tests.py.j2"
_RANGES = {
    1: "size=64, group=32",
    2: "size=(8, 8), group=(4, 8)",
    3: "size=(4, 4, 4), group=(2, 4, 4)",
}


@dataclass(frozen=True, kw_only=True)
class Skeleton:
    """Every text is Python source."""

    name: str
    covers: str
    docstring: str
    needs: str = ""  # the arguments of that marker
    snippet: str = ""  # empty if no use can be written
    obstacle: str = ""  # a comment that says why not
    options: tuple[str, ...] = ()  # the snippet's keyword arguments
    in_kernel: bool = False
    arrays: tuple[KernelArray, ...] = ()  # a kernel's
    ranges: str = ""  # a kernel's `size` and `group`
    kernel_parameters: str | None = None  # of the kernel that host code is given, if it is
    gives_value: bool = False


@dataclass(frozen=True, kw_only=True)
class DeclarationCase:
    """Every text is Python source."""

    name: str
    covers: str
    claim: str
    snippet: str
    since: int


def skeleton_files(
    extension: Extension, others: Sequence[Extension], environment: Environment, config: Config
) -> dict[str, str]:
    prober = Prober(extension, others, config.samples)
    stems = stems_of(extension)
    paragraphs = [
        f"Conformance tests of {extension.name}, begun by syclspec from "
        f"{PurePath(extension.file).name}.",
        "To fill in a test, delete its `untested()`, choose the inputs and check the result with "
        "`expect` or `assert`. Generating again keeps every test that you have changed.",
    ]
    text = render(
        environment,
        _TEMPLATE,
        extension=extension,
        docstring=docstring(paragraphs),
        checks=list(_checks(prober, stems)),
        skeletons=list(_skeletons(Deriver(prober, others), stems)),
        string=string,
    )
    try:
        ast.parse(text)  # merging reads it
    except SyntaxError as error:
        raise TemplateError(
            f"For {extension.name}, line {error.lineno} of the template's output is not valid "
            f"Python: {error.msg}.",
            "Correct the template, or remove it to use the built-in one.",
            environment.get_template(_TEMPLATE).filename,
        ) from None
    return {f"tests/test_{extension.name}.py": text}


def _checks(prober: Prober, stems: dict[str, str]) -> Iterable[DeclarationCase]:
    for declaration in prober.extension.declarations:
        if assertion := assertion_about(declaration, prober):
            yield DeclarationCase(
                name=string(stems[declaration.id]),
                covers=_claim(prober.extension, declaration.id),
                claim=string(assertion.claim),
                snippet=_snippet(assertion.statements, 16),
                since=declaration.since,
            )


def _skeletons(deriver: Deriver, stems: dict[str, str]) -> Iterable[Skeleton]:
    extension = deriver.prober.extension
    declarations = {declaration.id: declaration for declaration in extension.declarations}
    names = Names(["test_feature_test_macro", "test_declaration"])
    checked = derived_requirements(deriver)
    for requirement in extension.requirements:
        # A precondition binds the caller, and asks nothing of an implementation.
        if requirement.id in checked or requirement.kind == "preconditions":
            continue
        declaration = declarations.get(requirement.declaration)
        stem = stems.get(requirement.declaration, requirement.subject)
        skeleton = Skeleton(
            name=names.claim(f"test_{stem}_{requirement.id.rpartition('/')[2]}"),
            covers=_claim(extension, requirement.id),
            docstring=docstring(_quotation(requirement, declaration), 4),
        )
        yield _with_use(skeleton, deriver, declaration) if declaration else skeleton


def _with_use(skeleton: Skeleton, deriver: Deriver, declaration: Declaration) -> Skeleton:
    try:
        snippet = snippet_for(deriver, declaration)
    except NoSample as error:
        said = ascii(f"No call is written here, since {error}.")[1:-1]
        comment = textwrap.fill(
            said, LINE_LENGTH, initial_indent="    # ", subsequent_indent="    # "
        )
        return replace(skeleton, obstacle=comment)
    call = snippet.call
    # What one constructor of a class cannot do without, the others are unlikely to.
    makers = deriver.calls.makers.get(declaration.scope, ())
    used = (*call.declarations, *(each for each in makers if each.kind is Kind.CONSTRUCTOR))
    aspects = dict.fromkeys(name for each in used for name in deriver.aspects(each))
    needs = [f"aspect=[{', '.join(map(string, aspects))}]"] * bool(aspects)
    if declaration.since > 1 and deriver.prober.extension.feature_macro:
        needs.append(f"version={declaration.since}")
    standard = max(each.standard for each in call.declarations)
    options = [
        *[f"dimensions={call.dimensions}"] * (call.dimensions > 1),
        *["kernels=True"] * call.has_kernel_lambda,
        *[f"standard={standard}"] * (standard > 17),
    ]
    return replace(
        skeleton,
        needs=", ".join(needs),
        snippet=_snippet(snippet.statements, 8),
        options=tuple(options),
        in_kernel=call.place == "device",
        arrays=snippet.arrays,
        ranges=_RANGES[call.dimensions],
        kernel_parameters=call.kernel_parameters,
        gives_value=snippet.gives_value,
    )


def _quotation(requirement: Requirement, declaration: Declaration | None) -> list[str]:
    label = "" if requirement.kind == "description" else f"{requirement.kind.capitalize()}: "
    is_function = declaration and (declaration.parameters or "(" in declaration.signature)
    subject = declaration.signature if declaration and is_function else requirement.subject
    return [f"`{subject}`", label + requirement.text]


def _claim(extension: Extension, identifier: str) -> str:
    return string(identifier.removeprefix(f"{extension.name}/"))


def _snippet(statements: Sequence[str], indent: int) -> str:
    margin = " " * indent
    code = textwrap.indent("\n".join(statements), margin)
    return margin + block_string(f"\n{code}\n{margin}")
