"""Answers about specs while they are being edited."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from syclspec import baseline as baselines
from syclspec.api.loading import StrPath, is_spec_name
from syclspec.config import Config
from syclspec.config_file import load_config
from syclspec.errors import SyclspecError
from syclspec.lint import SpecCache, SpecTree, editor, lint, rule_file
from syclspec.lint.rules.compiled import COMPILE_RULES
from syclspec.lint.spec_view import SpecView
from syclspec.model import Finding, LintReport
from syclspec.model.editor import Completion, Hover, Symbol
from syclspec.model.findings import unreadable_file
from syclspec.model.spans import Span
from syclspec.source import Sources

_COMPILE_IDS = frozenset(rule.id for rule in COMPILE_RULES)


class Workspace:
    """The files that an editor has open, which stand in for those on the disk.

    Lines and columns count from 1, and columns count code points. Without a `config`, each file
    has the settings that are nearest to it. One thread may call `update` and `close` while others
    ask questions.
    """

    def __init__(self, config: Config | None = None) -> None:
        self._config = config
        self._buffers: dict[Path, str] = {}
        self._caches: dict[Path | None, tuple[Config, SpecCache]] = {}  # by the settings' file
        # By file: the lines that were compiled, and what was found in them.
        self._compiled: dict[Path, tuple[tuple[str, ...], list[Finding]]] = {}

    def update(self, path: StrPath, text: str) -> None:
        """Open a file, which need not exist, or replace its text."""
        self._buffers = {**self._buffers, _real(path): text}

    def close(self, path: StrPath) -> None:
        real = _real(path)
        self._buffers = {each: text for each, text in self._buffers.items() if each != real}
        self._compiled.pop(real, None)

    def findings(self, path: StrPath) -> list[Finding]:
        """Those of `lint` in a spec, or in a file that a spec includes.

        What `compile` last found is among them, as long as its lines have not changed.
        """
        try:
            tree = self._tree(path)
            report = self._lint(path, tree, compile=False)
            # No compiler runs here, but that is no fault of the spec's.
            problems = [each for each in report.incomplete if each.subject not in _COMPILE_IDS]
            found = [*_within(path, report.findings), *self._still_true(path, tree)]
            return [*(_shown_in(path, each) for each in (*report.unreadable, *problems)), *found]
        except SyclspecError as error:
            return [_shown_in(path, unreadable_file(error, os.fspath(path)))]

    def compile(self, path: StrPath) -> None:
        """Run the rules of `lint --compile`, for `findings` to give.

        Raises `SyclspecError` if they cannot run, as when there are no headers.
        """
        tree = self._tree(path)
        report = self._lint(path, tree, compile=True)
        for each in report.incomplete:
            if each.rule == "rule-not-run":
                raise SyclspecError(each.message, each.remedy, each.file)
        found = _within(path, (*report.findings, *report.incomplete))
        lines = tree.sources.read(Path(path)).texts
        self._compiled[_real(path)] = lines, [each for each in found if each.rule in _COMPILE_IDS]

    def hover(self, path: StrPath, line: int, column: int) -> Hover | None:
        """What was understood of the declaration or clause here, and the checks that follow."""
        cursor = self._cursor(path, line, column, facts=True)
        return editor.hover(cursor) if cursor else None

    def definitions(self, path: StrPath, line: int, column: int) -> list[Span]:
        """Where the name, link or cross-reference here leads, in any neighbouring spec."""
        cursor = self._cursor(path, line, column)
        return editor.definitions(cursor) if cursor else []

    def completions(self, path: StrPath, line: int, column: int) -> list[Completion]:
        cursor = self._cursor(path, line, column)
        return editor.completions(cursor) if cursor else []

    def outline(self, path: StrPath) -> list[Symbol]:
        cursor = self._cursor(path, 1, 1)
        return editor.outline(cursor.view, cursor.file) if cursor else []

    def rule_file(self, rule: str) -> Path | None:
        """A Markdown file in the cache that explains a rule, for an editor to link to."""
        with suppress(SyclspecError):
            return rule_file(rule)
        return None

    def _tree(self, path: StrPath) -> SpecTree:
        folder = next(each for each in _real(path).parents if each.is_dir())
        config = self._config or load_config(folder)
        if config.file not in self._caches or self._caches[config.file][0] != config:
            self._caches[config.file] = config, SpecCache()
        return SpecTree(config, Sources(self._buffers), self._caches[config.file][1])

    def _lint(self, path: StrPath, tree: SpecTree, *, compile: bool) -> LintReport:
        report = lint(_specs_of(Path(path), tree), tree, compile=compile)
        baseline = baselines.open_baseline(tree.config.baseline, False)
        return baselines.mark_findings(report, baseline) if baseline else report

    def _still_true(self, path: StrPath, tree: SpecTree) -> Iterator[Finding]:
        old, findings = self._compiled.get(_real(path), ((), []))
        new = tree.sources.read(Path(path)).texts if findings else ()
        for start, moved, length in SequenceMatcher(None, old, new).get_matching_blocks():
            for each in findings:
                if start < each.line and each.end_line <= start + length:
                    by = moved - start
                    yield replace(each, line=each.line + by, end_line=each.end_line + by)

    def _cursor(
        self, path: StrPath, line: int, column: int, *, facts: bool = False
    ) -> editor.Cursor | None:
        with suppress(SyclspecError):
            tree = self._tree(path)
            for spec in _specs_of(Path(path), tree):
                view = SpecView(tree.read(spec, facts=facts), tree)
                for file in view.document.sources:
                    if _real(file) == _real(path):
                        return editor.Cursor(view, file, line, column)
        return None


def _specs_of(path: Path, tree: SpecTree) -> list[Path]:
    """The file if it is a spec; otherwise the first spec nearby that includes it."""
    if is_spec_name(path.name):
        return [path]
    for near in (path, path.parent):
        for other in tree.family(near).specs_with(f"{path.name}["):
            spec = tree.spec(other)
            if spec and _real(path) in map(_real, spec.document.sources):
                return [other]
    return []


def _within(path: StrPath, findings: tuple[Finding, ...]) -> list[Finding]:
    files = {each.file for each in findings}
    same = {file for file in files if _real(file) == _real(path)}
    return [each for each in findings if each.file in same]


def _shown_in(path: StrPath, finding: Finding) -> Finding:
    """A fault elsewhere, such as in the settings, stops this file from being checked."""
    if _real(finding.file) == _real(path):
        return finding
    message = f"{finding.file}:{finding.line}: {finding.message}"
    return replace(finding, file=os.fspath(path), line=1, end_line=0, message=message)


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(path))
