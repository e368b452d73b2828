"""Brings new skeletons into a test module that a person has worked on."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from syclspec.generate.python_text import Names
from syclspec.generate.records import SkeletonRecord, checksum
from syclspec.model import Extension, OutdatedTest

_REQUIREMENT_ID = re.compile(r"/[a-z][\w -]*\Z")


@dataclass(frozen=True)
class _Test:
    name: str
    first: int  # of its lines, from 0, with its decorators
    end: int
    code: str
    requirements: tuple[str, ...]  # the ids that it covers, without the extension
    docstring: str


@dataclass
class Merged:
    text: str
    records: dict[str, SkeletonRecord] = field(default_factory=dict)
    outdated: list[OutdatedTest] = field(default_factory=list)
    newly_outdated: bool = False  # since the last run


def merge(
    extension: Extension,
    generated: str,
    existing: str | None,
    records: Mapping[str, SkeletonRecord],
    path: str,
) -> Merged:
    """Untouched skeletons are renewed or removed, and missing ones added. Nothing else changes.

    Raises `SyntaxError` if `existing` is not Python.
    """
    return _Merger(extension, generated, records, path).into(existing)


class _Merger:
    """A test's key is the requirement that it covers or, if there is none, its name."""

    def __init__(
        self, extension: Extension, generated: str, records: Mapping[str, SkeletonRecord], path: str
    ) -> None:
        self._prefix = f"{extension.name}/"
        self._generated = generated
        self._records = records
        self._path = path
        self._texts = {r.id.removeprefix(self._prefix): r.text for r in extension.requirements}
        fresh = self._tests(generated)
        self._fresh = {(*test.requirements, test.name)[0]: test for test in fresh}
        self._key_of_name = {test.name: key for key, test in self._fresh.items()}
        self._result = Merged(generated)

    def into(self, existing: str | None) -> Merged:
        if existing is None:
            for key, test in self._fresh.items():
                self._record(key, test.code)
            return self._result
        untouched: list[tuple[str, _Test]] = []
        filled: list[tuple[str, _Test]] = []
        for test in self._tests(existing):
            for key in self._keys(test):
                (untouched if self._is_untouched(key, test) else filled).append((key, test))
        missing = self._fresh.keys() - {key for key, _ in filled}
        defined = (n.name for n in ast.parse(existing).body if isinstance(n, ast.FunctionDef))
        names = Names(set(defined) - {test.name for _, test in untouched})

        def skeleton(key: str) -> str:
            missing.remove(key)
            test = self._fresh[key]
            code = test.code.replace(f"def {test.name}(", f"def {names.claim(test.name)}(", 1)
            self._record(key, code)
            return code

        lines = existing.split("\n")
        renewed = [(test, skeleton(key) if key in missing else None) for key, test in untouched]
        for test, code in reversed(renewed):
            first = test.first
            while code is None and first > 0 and not lines[first - 1].strip():
                first -= 1
            lines[first : test.end] = [code] if code else []
        text = "\n".join(lines)
        if added := [skeleton(key) for key in self._fresh if key in missing]:
            text = "\n\n\n".join([text.rstrip("\n"), *added]) + "\n"
        self._result.text = _with_imports(text, self._generated) if text != existing else text
        to_review = {(key, test.name) for key, test in filled}
        for test in self._tests(self._result.text):  # read again, for the lines that they now have
            for key in self._keys(test):
                if (key, test.name) in to_review:
                    self._review(key, test)
        return self._result

    def _keys(self, test: _Test) -> tuple[str, ...]:
        if test.requirements:
            return test.requirements
        key = self._key_of_name.get(test.name, test.name)
        return (key,) if key in self._fresh or key in self._records else ()

    def _is_untouched(self, key: str, test: _Test) -> bool:
        ours = [self._records[key].code] if key in self._records else []
        ours += [checksum(self._fresh[key].code)] if key in self._fresh else []
        return checksum(test.code) in ours

    def _subject(self, key: str) -> str:
        """The checksum of what the test is about; empty if that is gone."""
        if key in self._texts:
            return checksum(_squeezed(self._texts[key]))
        return checksum(self._fresh[key].code) if key in self._fresh else ""

    def _record(self, key: str, code: str) -> None:
        subject = self._subject(key)
        record = SkeletonRecord(code=checksum(code), written_for=subject, latest=subject)
        self._result.records[key] = record

    def _review(self, key: str, test: _Test) -> None:
        """Report a filled-in test until its docstring quotes the requirement as it now is."""
        subject, before = self._subject(key), self._records.get(key)
        quotes = key in self._texts and _squeezed(self._texts[key]) in _squeezed(test.docstring)
        unknown = before is None and not test.docstring
        written_for = subject if quotes or unknown else before.written_for if before else ""
        code = before.code if before else ""
        self._result.records[key] = SkeletonRecord(
            code=code, written_for=written_for, latest=subject
        )
        if subject and subject == written_for:
            return
        self._result.newly_outdated |= before is not None and before.latest != subject
        kind: Literal["changed", "gone"] = "changed" if subject else "gone"
        if not subject:
            message = (
                f"is for {key}, which is gone from the spec. Delete it, or change what it covers."
            )
        elif key in self._texts:
            message = (
                f'is for {key}, which has changed to: "{_squeezed(self._texts[key])}" '
                "Review the test, then quote the new text in its docstring."
            )
        else:
            message = "was edited, and the spec has changed since. Delete it to get the new one."
        self._result.outdated.append(
            OutdatedTest(
                path=self._path,
                line=test.first + 1,
                name=test.name,
                requirement=self._prefix + key if test.requirements or key in self._texts else "",
                kind=kind,
                message=f"{test.name} {message}",
            )
        )

    def _tests(self, text: str) -> list[_Test]:
        lines = text.split("\n")
        tests = []
        for node in _functions(ast.parse(text).body):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
            end = node.end_lineno or node.lineno
            covered = (claim.removeprefix(self._prefix) for claim in _claims(node))
            requirements = tuple(filter(_REQUIREMENT_ID.search, covered))
            code, docstring = "\n".join(lines[first:end]), ast.get_docstring(node) or ""
            tests.append(_Test(node.name, first, end, code, requirements, docstring))
        return tests


def _functions(statements: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _functions(statement.body)


def _claims(function: ast.FunctionDef) -> Iterator[str]:
    for decorator in function.decorator_list:
        match decorator:
            case ast.Call(func=ast.Name(id="covers") | ast.Attribute(attr="covers")):
                constants = (each for each in decorator.args if isinstance(each, ast.Constant))
                yield from (each.value for each in constants if isinstance(each.value, str))


def _with_imports(text: str, generated: str) -> str:
    """`text`, with each import of `generated` that it uses and lacks."""
    tree = ast.parse(text)
    present = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    lacking = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    lacking -= {alias.asname or alias.name for node in present for alias in node.names}
    added = []
    for node in ast.parse(generated).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in lacking]
            added += [ast.unparse(node)] if node.names else []
    lines = text.split("\n")
    after = (present[-1].end_lineno or 0) if present else 0
    return "\n".join([*lines[:after], *added, *lines[after:]])


def _squeezed(text: str) -> str:
    return " ".join(text.split())
