"""A misspelt `namespace`, which would make a whole synopsis pass for an example."""

import re
from difflib import SequenceMatcher

from syclspec.extract.findings import Findings
from syclspec.extract.items import Snippet
from syclspec.model.findings import Edit
from syclspec.source import span_of

_OPENING = re.compile(
    r"\s*(?:inline )?(?!namespace\b)([Nn]\w{3,11}|name space|\w{7,10}) +[\w:]+ *\{?$"
)
_LIKENESS = 0.75


def report_misspelt_namespaces(snippet: Snippet, findings: Findings) -> None:
    for line in snippet.lines:
        match = _OPENING.match(line.text.partition("//")[0].rstrip())
        if match and SequenceMatcher(None, match[1].lower(), "namespace").ratio() >= _LIKENESS:
            word = line.after(match.start(1))._replace(text=match[1])
            findings.add(
                "cpp-invalid",
                span_of([word]),
                word.text,
                f"`{word.text}` is not `namespace`, so what it encloses was not read.",
                "Write `namespace`.",
                loses_api=True,
                fix=Edit(line=word.number, column=word.column, old=word.text, new="namespace"),
            )
