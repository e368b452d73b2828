"""The model's values in the protocol's terms."""

import re
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from syclspec.model import Edit, Finding, Kind, Severity
from syclspec.model.editor import Completion, Symbol
from syclspec.model.spans import Span

_SYMBOLS = {
    None: types.SymbolKind.Module,
    Kind.CLASS: types.SymbolKind.Class,
    Kind.CONSTRUCTOR: types.SymbolKind.Constructor,
    Kind.DESTRUCTOR: types.SymbolKind.Method,
    Kind.METHOD: types.SymbolKind.Method,
    Kind.FUNCTION: types.SymbolKind.Function,
    Kind.DEDUCTION_GUIDE: types.SymbolKind.Function,
    Kind.FIELD: types.SymbolKind.Field,
    Kind.VARIABLE: types.SymbolKind.Variable,
    Kind.ALIAS: types.SymbolKind.TypeParameter,
    Kind.CONCEPT: types.SymbolKind.Interface,
    Kind.ENUM: types.SymbolKind.Enum,
    Kind.ENUMERATOR: types.SymbolKind.EnumMember,
    Kind.ASPECT: types.SymbolKind.EnumMember,
    Kind.MACRO: types.SymbolKind.Constant,
}
_COMPLETIONS = {
    "label": types.CompletionItemKind.Keyword,
    "parameter": types.CompletionItemKind.Variable,
    "enumerator": types.CompletionItemKind.EnumMember,
}


class ProtocolConverter:
    """For one file, whose columns the editor may count in bytes or in UTF-16's units."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        # pygls also ends a line at a form feed or U+2028, which the protocol does not.
        self._lines = re.split(r"\r\n|\r|\n", text)
        self._has_bom = text.startswith("\ufeff")  # which the model's columns do not count
        self._codec = codec

    def place(self, position: types.Position) -> tuple[int, int]:
        """A line and a column."""
        line = min(position.line, len(self._lines) - 1)
        text = self._lines[line]
        inside = types.Position(0, min(position.character, self._codec.client_num_units(text)))
        index = self._codec.position_from_client_units([text], inside).character
        return line + 1, max(index + 1 - (self._has_bom and not line), 1)

    def range(self, span: Span | Finding) -> types.Range:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return types.Range(self._position(*start), self._position(*end))

    def diagnostic(self, finding: Finding, rule_file: Path | None) -> types.Diagnostic:
        severity = types.DiagnosticSeverity
        level = severity.Error if finding.severity is Severity.ERROR else severity.Warning
        return types.Diagnostic(
            range=self.range(finding),
            message=f"{finding.message} {finding.remedy}".strip(),
            severity=severity.Hint if finding.known else level,
            code=finding.rule,
            code_description=types.CodeDescription(rule_file.as_uri()) if rule_file else None,
            source="syclspec",
        )

    def edit(self, edit: Edit) -> types.TextEdit:
        start, end = (self._position(edit.line, edit.column + n) for n in (0, len(edit.old)))
        return types.TextEdit(types.Range(start, end), edit.new)

    def symbol(self, symbol: Symbol) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=symbol.name,
            kind=_SYMBOLS.get(symbol.kind, types.SymbolKind.Struct),
            detail=symbol.detail or None,
            range=self.range(symbol.span),
            selection_range=self.range(symbol.name_span),
            children=[self.symbol(each) for each in symbol.children],
        )

    def completion(self, completion: Completion) -> types.CompletionItem:
        span, text = completion.span, completion.text
        is_bare = not self._lines[span.line - 1].startswith("_", span.column - 1)
        return types.CompletionItem(
            label=text.strip(),
            kind=_COMPLETIONS[completion.kind],
            detail=completion.detail or None,
            filter_text=text.lstrip("_") if is_bare else text,
            text_edit=types.TextEdit(self.range(span), text),
        )

    def _position(self, line: int, column: int) -> types.Position:
        index = min(line, len(self._lines)) - 1
        before = self._lines[index][: column - 1 + (self._has_bom and not index)]
        return types.Position(index, self._codec.client_num_units(before))
