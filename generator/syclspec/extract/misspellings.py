"""A misspelt or missing `namespace`, which would hide a synopsis or move what it declares."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import pairwise

from syclspec.cpp import scan
from syclspec.extract.findings import Findings
from syclspec.extract.items import Snippet
from syclspec.extract.registry import Registry
from syclspec.model.findings import Edit
from syclspec.source import Line, span_of

_KEYWORD = re.compile(r"(?<![\w:])(?!namespace\b)(name space|\w{7,11}) +[\w:]+ *(?:\{|$)")
_NO_KEYWORD = re.compile(r"\s*((?:namespace)?sycl(?:::\w+)*) *\{$")
_NO_BRACE = re.compile(r"\s*(namespace [\w:]+)$")
_CLOSES = re.compile(r"\s*\}\s*;?\s*//\s*(namespace )?([\w:]+)$")
_OPENS = re.compile(r"\bnamespace [\w:]+\s*\{")
_LIKENESS = 0.75


def report_misspelt_namespaces(snippet: Snippet, findings: Findings) -> None:
    code = [
        line._replace(text=line.text.partition("//")[0].rstrip()) if "//" in line.text else line
        for line in snippet.lines
    ]
    code = [line for line in code if line.text]
    for line, below in pairwise(code):
        for match in _KEYWORD.finditer(line.text) if "sp" in line.text or "{" in line.text else ():
            if SequenceMatcher(None, match[1].lower(), "namespace").ratio() >= _LIKENESS:
                _report(line, match, "namespace", findings)
        if bare := _NO_KEYWORD.match(line.text):
            _report(line, bare, f"namespace {bare[1].removeprefix('namespace')}", findings)
        elif (unopened := _NO_BRACE.match(line.text)) and not below.text.lstrip().startswith("{"):
            _report(line, unopened, f"{unopened[1]} {{", findings)


def report_unopened_namespaces(
    synopses: Iterable[Snippet], registry: Registry, findings: Findings
) -> None:
    """A `}` is left over, and a closing comment names a namespace that nothing was put in."""
    depth = 0  # a namespace may be closed in a later block
    for snippet in synopses:
        code = snippet.code
        if code.count("{") != code.count("}"):
            depth += sum((each.text == "{") - (each.text == "}") for each in scan(code))
        if depth >= 0:
            continue
        depth = 0
        placed = [each.record.declaration for each in registry.mentions.get(snippet, ())]
        known = {"cl", *(part for each in placed for part in each.qualified_name.split("::"))}
        comments = ((line, _CLOSES.match(line.text)) for line in snippet.lines if placed)
        names = [(line, m[2]) for line, m in comments if m and (m[1] or _is_ours(m[2]))]
        # Where the block opens none, the first that it closes must hold its declarations.
        is_astray = bool(names) and not (
            _OPENS.search(code) or any(each.scope.endswith(names[0][1]) for each in placed)
        )
        for line, name in names:
            if is_astray or not known.issuperset(name.split("::")):
                findings.add(
                    "cpp-invalid",
                    span_of([line]),
                    name,
                    f"Nothing opens `{name}`, so the declarations above were put elsewhere.",
                    "Add the line that opens it, or remove this one.",
                    loses_api=True,
                )
                break


def _is_ours(name: str) -> bool:
    """Without the word `namespace`, a comment could name anything."""
    return name.partition("::")[0] in {"sycl", "ext", "khr", "oneapi", "intel", "experimental"}


def _report(line: Line, match: re.Match[str], meant: str, findings: Findings) -> None:
    wrong = line.after(match.start(1))._replace(text=match[1])
    findings.add(
        "cpp-invalid",
        span_of([wrong]),
        wrong.text,
        f"`{wrong.text}` opens no namespace, so what follows it was not read as declared there.",
        f"Write `{meant}`.",
        loses_api=True,
        fix=Edit(line=wrong.number, column=wrong.column, old=wrong.text, new=meant),
    )
