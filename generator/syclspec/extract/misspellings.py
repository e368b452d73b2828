"""A misspelt `namespace`, which would make a whole synopsis pass for an example."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from syclspec.extract.findings import Findings
from syclspec.extract.items import Snippet
from syclspec.model.findings import Edit
from syclspec.source import Line, span_of

_KEYWORD = re.compile(r"(?<![\w:])(?!namespace\b)(name space|\w{7,11}) +[\w:]+ *(?:\{|$)")
_NO_KEYWORD = re.compile(r"\s*((?:namespace)?sycl(?:::\w+)*) *\{$")
_NO_BRACE = re.compile(r"\s*(namespace [\w:]+)$")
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
