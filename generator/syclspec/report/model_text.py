"""The model as a tree: scopes, their declarations, and the requirements and facts of each."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from syclspec.model import Declaration, Extension, Model, Requirement
from syclspec.model.fact_text import describe_fact
from syclspec.model.facts import Fact, FactKind
from syclspec.report.terminal import Style, counted, joined


def render(model: Model, style: Style, verbose: bool) -> str:
    trees = (_Tree(extension, style, verbose) for extension in model.extensions)
    return "\n".join(joined(tree.lines()) for tree in trees)


class _Tree:
    def __init__(self, extension: Extension, style: Style, verbose: bool) -> None:
        self.extension, self.style, self.verbose = extension, style, verbose
        self.scopes: dict[str, list[Declaration]] = defaultdict(list)
        self.members: dict[str, list[Declaration]] = defaultdict(list)
        self.requirements: dict[str, list[Requirement]] = defaultdict(list)
        for declaration in extension.declarations:
            if declaration.parent:
                self.members[declaration.parent].append(declaration)
            else:
                self.scopes[declaration.scope].append(declaration)
        for requirement in extension.requirements:
            self.requirements[requirement.declaration].append(requirement)
        self.facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in extension.facts:
            self.facts[fact.requirement or fact.declaration].append(fact)

    def lines(self) -> Iterator[str]:
        extension, style = self.extension, self.style
        yield f"{style(extension.name, 'bold')}  {extension.status}  {style(extension.file, 'dim')}"
        macro = extension.feature_macro
        values = ", ".join(map(str, macro.values)) if macro else ""
        without = extension.revision or "no feature-test macro"
        yield style(f"  macro {macro.name}: {values}" if macro else f"  {without}")
        for dependency in extension.dependencies:
            yield style(f"  depends on {dependency.name}")
        yield from self._facts("", "  ")
        for scope, declarations in self.scopes.items():
            yield style(f"  {scope or '(global)'}", "note")
            for declaration in declarations:
                yield from self._declaration(declaration, "    ")
        for finding in extension.findings:
            label = style(finding.severity.value, finding.severity.value)
            yield f"  {label} {style(f'{finding.file}:{finding.line}: {finding.message}')}"
        yield (
            f"  {counted(len(extension.declarations), 'declaration')}, "
            f"{counted(len(extension.requirements), 'requirement')}, "
            f"{counted(len(extension.examples), 'example')}"
        )

    def _declaration(self, declaration: Declaration, indent: str) -> Iterator[str]:
        facts = [declaration.kind.value, f"line {declaration.line}"]
        if declaration.queried_class:
            facts.append(f"{declaration.queried_class} gives {declaration.type}")
        if declaration.since > 1:
            facts.append(f"since {declaration.since}")
        if declaration.availability != "required":
            facts.append(": ".join(filter(None, [declaration.availability, declaration.condition])))
        if declaration.scope_source != "code":
            facts.append(f"scope: {declaration.scope_source}")
        remark = self.style(f"[{', '.join(facts)}]", "dim")
        yield f"{indent}{self.style(declaration.signature)}  {remark}"
        yield from self._facts(declaration.id, indent + "  ")
        for requirement in self.requirements[declaration.id]:
            text = " ".join(requirement.text.split())
            if self.verbose:
                text += f"  [{requirement.id}]"
            else:
                text = textwrap.shorten(text[:200], 80, placeholder=" ...")
            yield self.style(f"{indent}  - {requirement.kind}: {text}", "dim")
            yield from self._facts(requirement.id, indent + "    ")
        for member in self.members[declaration.id]:
            yield from self._declaration(member, indent + "  ")

    def _facts(self, owner: str, indent: str) -> Iterator[str]:
        """Sentences that gave no fact are only counted, unless the output is verbose."""
        facts = self.facts[owner]
        shown = [each for each in facts if self.verbose or each.kind is not FactKind.NOT_UNDERSTOOD]
        for fact in shown:
            first, *rest = describe_fact(fact).split("\n")
            yield self.style(f"{indent}= {first}", "warning" if fact.unknown_words else "note")
            yield from (self.style(f"{indent}    {line}", "note") for line in rest)
        if unread := len(facts) - len(shown):
            yield self.style(f"{indent}= {counted(unread, 'sentence')} not understood", "dim")
