"""The requests and notifications that the server answers."""

import asyncio
import traceback
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.lsp.conversion import ProtocolConverter
from syclspec.model import Finding
from syclspec.model.spans import Span

if TYPE_CHECKING:
    from syclspec import Workspace

_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.syclspec"
_WATCHED = "**/*.{adoc,asciidoc,toml,json}"


class SpecServer(LanguageServer):
    def __init__(self, specs: "Workspace") -> None:
        whole = types.TextDocumentSyncKind.Full
        super().__init__("syclspec", version("syclspec"), text_document_sync_kind=whole)
        self.specs = specs
        self.paths: dict[str, Path] = {}  # of the open documents, by URI
        self._outdated: list[str] = []  # the most urgent first
        self._publisher: asyncio.Task[None] | None = None
        self.compiler = ThreadPoolExecutor(1)

    def converter(self, uri: str) -> ProtocolConverter:
        text = self.workspace.get_text_document(uri).source
        return ProtocolConverter(text, self.workspace.position_codec)

    def diagnostic(self, converter: ProtocolConverter, finding: Finding) -> types.Diagnostic:
        return converter.diagnostic(finding, self.specs.rule_file(finding.rule))

    def location(self, span: Span) -> types.Location:
        target = Path(span.file).resolve()
        for uri, path in self.paths.items():
            if path.resolve() == target:
                return types.Location(uri, self.converter(uri).range(span))
        text = read_text(target) if span.end_column > 1 or span.line > 1 else ""
        converter = ProtocolConverter(text, self.workspace.position_codec)
        return types.Location(target.as_uri(), converter.range(span))

    def refresh(self, first: str = "") -> None:
        """Publish the diagnostics of all open documents, since any may depend on the others."""
        self._outdated = sorted(self.paths, key=lambda uri: uri != first)
        if self._publisher is None or self._publisher.done():
            self._publisher = asyncio.create_task(self._publish())

    async def _publish(self) -> None:
        while self._outdated:
            uri = self._outdated.pop(0)
            try:
                findings = await asyncio.to_thread(self.specs.findings, self.paths[uri])
            except Exception:
                self.log(traceback.format_exc(), types.MessageType.Error)
                continue
            if uri in self.paths and uri not in self._outdated:
                converter = self.converter(uri)
                diagnostics = [self.diagnostic(converter, each) for each in findings]
                number = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=number)
                )

    def log(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_log_message(types.LogMessageParams(kind, message))


def serve(specs: "Workspace") -> None:
    """Returns when the editor says so, or closes standard input."""
    server = SpecServer(specs)
    feature = server.feature
    feature(types.INITIALIZED)(_watch_files)
    feature(types.TEXT_DOCUMENT_DID_OPEN)(_open)
    feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change)
    feature(types.TEXT_DOCUMENT_DID_SAVE)(_save)
    feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close)
    feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    triggers = types.CompletionOptions(trigger_characters=[*"_`#:"])
    feature(types.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    kinds = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix, _FIX_ALL])
    feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    try:
        server.start_io()
    finally:
        server.compiler.shutdown(wait=False, cancel_futures=True)


def _watch_files(ls: SpecServer, _: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if watching and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(_WATCHED)]
        )
        watcher = types.Registration("specs", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([watcher]))


def _open(ls: SpecServer, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if path := to_fs_path(document.uri):
        ls.paths[document.uri] = Path(path)
        ls.specs.update(path, document.text)
        ls.refresh(document.uri)


def _change(ls: SpecServer, params: types.DidChangeTextDocumentParams) -> None:
    if (uri := params.text_document.uri) in ls.paths:
        ls.specs.update(ls.paths[uri], ls.workspace.get_text_document(uri).source)
        ls.refresh(uri)


async def _save(ls: SpecServer, params: types.DidSaveTextDocumentParams) -> None:
    if (uri := params.text_document.uri) in ls.paths:
        try:
            await asyncio.wrap_future(ls.compiler.submit(ls.specs.compile, ls.paths[uri]))
        except SyclspecError as error:
            ls.log(f"Nothing was compiled. {error}")
        ls.refresh(uri)


def _close(ls: SpecServer, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if path := ls.paths.pop(uri, None):
        ls.specs.close(path)
        ls.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri=uri, diagnostics=[])
        )
        ls.refresh()


def _files_changed(ls: SpecServer, _: types.DidChangeWatchedFilesParams) -> None:
    ls.refresh()


def _hover(ls: SpecServer, params: types.HoverParams) -> types.Hover | None:
    if (uri := params.text_document.uri) not in ls.paths:
        return None
    converter = ls.converter(uri)
    if not (found := ls.specs.hover(ls.paths[uri], *converter.place(params.position))):
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, found.text)
    return types.Hover(content, converter.range(found.span))


def _definition(ls: SpecServer, params: types.DefinitionParams) -> list[types.Location]:
    if (uri := params.text_document.uri) not in ls.paths:
        return []
    spans = ls.specs.definitions(ls.paths[uri], *ls.converter(uri).place(params.position))
    return [ls.location(span) for span in spans]


def _outline(ls: SpecServer, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    if (uri := params.text_document.uri) not in ls.paths:
        return []
    return list(map(ls.converter(uri).symbol, ls.specs.outline(ls.paths[uri])))


def _complete(ls: SpecServer, params: types.CompletionParams) -> types.CompletionList | None:
    if (uri := params.text_document.uri) not in ls.paths:
        return None
    converter = ls.converter(uri)
    found = ls.specs.completions(ls.paths[uri], *converter.place(params.position))
    return types.CompletionList(is_incomplete=True, items=[*map(converter.completion, found)])


def _code_actions(ls: SpecServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    if (uri := params.text_document.uri) not in ls.paths:
        return []
    converter, asked = ls.converter(uri), params.range
    fixes = {each: each.fix for each in ls.specs.findings(ls.paths[uri]) if each.fix}
    here = {
        finding: fix
        for finding, fix in fixes.items()
        if asked.start.line < finding.end_line and finding.line <= asked.end.line + 1
    }
    actions = [
        types.CodeAction(
            title=f"Replace `{fix.old}` with `{fix.new}`",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[ls.diagnostic(converter, finding)],
            is_preferred=True,
            edit=types.WorkspaceEdit(changes={uri: [converter.edit(fix)]}),
        )
        for finding, fix in here.items()
    ]
    only = params.context.only
    if fixes and (only or len(fixes) > 1):
        edits = [converter.edit(fix) for fix in dict.fromkeys(fixes.values())]
        edit = types.WorkspaceEdit(changes={uri: edits})
        actions.append(types.CodeAction("Make all safe corrections", _FIX_ALL, edit=edit))
    return [each for each in actions if not only or (each.kind or "").startswith(tuple(only))]
