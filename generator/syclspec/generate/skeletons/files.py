"""The file of the target `tests`."""

import ast
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from jinja2 import Environment

from syclspec.checks import Prober
from syclspec.config import Config
from syclspec.generate.python_text import Names as Identifiers
from syclspec.generate.python_text import block_string, docstring, string
from syclspec.generate.skeletons.facts import fact_about
from syclspec.generate.skeletons.uses import Use, Uses
from syclspec.generate.stems import stems_of
from syclspec.generate.templating import TemplateError, render
from syclspec.model import Declaration, Extension, Requirement
from syclspec.render import Names

_TEMPLATE = "tests.py.j2"


@dataclass(frozen=True, kw_only=True)
class Skeleton:
    """Every text is Python source."""

    name: str
    covers: str
    docstring: str
    snippet: str  # empty if no use can be written
    in_kernel: bool
    gives_value: bool


@dataclass(frozen=True, kw_only=True)
class Check:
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
        skeletons=list(_skeletons(prober, Names(extension, others), stems)),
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


def _checks(prober: Prober, stems: dict[str, str]) -> Iterable[Check]:
    for declaration in prober.extension.declarations:
        if fact := fact_about(declaration, prober):
            yield Check(
                name=string(stems[declaration.id]),
                covers=_claim(prober.extension, declaration.id),
                claim=string(fact.claim),
                snippet=_snippet(fact.statements, 16),
                since=declaration.since,
            )


def _skeletons(prober: Prober, names: Names, stems: dict[str, str]) -> Iterable[Skeleton]:
    extension = prober.extension
    declarations = {declaration.id: declaration for declaration in extension.declarations}
    identifiers = Identifiers(["test_feature_test_macro", "test_declaration"])
    uses = Uses(prober, names)
    for requirement in extension.requirements:
        declaration = declarations.get(requirement.declaration)
        use = uses.of(declaration) if declaration else Use()
        stem = stems.get(requirement.declaration, requirement.subject)
        yield Skeleton(
            name=identifiers.claim(f"test_{stem}_{requirement.id.rpartition('/')[2]}"),
            covers=_claim(extension, requirement.id),
            docstring=docstring(_quotation(requirement, declaration), 4),
            snippet=_snippet(use.statements, 8) if use.statements else "",
            in_kernel=use.in_kernel,
            gives_value=use.gives_value,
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
