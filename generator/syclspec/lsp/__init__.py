"""The language server. It only translates between the protocol and `syclspec.Workspace`."""

from syclspec.lsp.server import serve

__all__ = ["serve"]
