"""Applying safe corrections to files, byte for byte."""

import codecs
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.model import Edit, Finding


def apply_fixes(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Make the findings' corrections, and give the findings that were corrected."""
    by_file: dict[Path, list[tuple[Edit, Finding]]] = defaultdict(list)
    for finding in findings:
        if finding.fix:
            by_file[Path(finding.file).resolve()].append((finding.fix, finding))
    return tuple(fixed for path, edits in by_file.items() for fixed in _fix_file(path, edits))


def _fix_file(path: Path, edits: list[tuple[Edit, Finding]]) -> list[Finding]:
    try:
        content = path.read_bytes()
    except OSError as error:
        cause = f"Cannot read the file: {error.strerror}."
        raise SyclspecError(cause, "Check its permissions.", path) from None
    body = content.removeprefix(codecs.BOM_UTF8)
    lines = body.splitlines(keepends=True)
    fixed = []
    edited_from: dict[int, int] = {}  # by line; going backwards keeps the other columns true
    for edit, finding in sorted(edits, key=lambda pair: (-pair[0].line, -pair[0].column)):
        text = b"".join(lines[edit.line - 1 : edit.line]).decode(errors="surrogateescape")
        start, end = edit.column - 1, edit.column - 1 + len(edit.old)
        if text[start:end] == edit.old and end <= edited_from.get(edit.line, end):
            text = text[:start] + edit.new + text[end:]
            lines[edit.line - 1] = text.encode(errors="surrogateescape")
            edited_from[edit.line] = start
            fixed.append(finding)
    if fixed:
        write_atomically(path, content[: len(content) - len(body)] + b"".join(lines))
    return fixed[::-1]
