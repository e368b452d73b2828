"""The model's documents as JSON, and back."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from syclspec.errors import SyclspecError
from syclspec.files import read_text

MAX_DOCUMENT_BYTES = 256 * 2**20

_Document = TypeVar("_Document")


def to_json(document: object) -> str:
    try:
        encoded = msgspec.json.encode(document)
    except UnicodeEncodeError as error:
        text = error.object.encode(errors="backslashreplace").decode()
        cause = f"A file name is not UTF-8, so JSON cannot hold it: {text[:200]}."
        raise SyclspecError(cause, "Rename the file or folder.") from None
    return msgspec.json.format(encoded, indent=2).decode() + "\n"


def read_json(path: Path, kind: type[_Document], what: str, remedy: str) -> _Document:
    """Read a stored document; `what` ("a baseline") and `remedy` go into any error."""
    text = read_text(path, MAX_DOCUMENT_BYTES)
    try:
        return msgspec.json.decode(text, type=kind)
    except RecursionError:
        raise SyclspecError(f"This is not {what}: it is nested too deeply.", remedy, path) from None
    except msgspec.DecodeError as error:
        if "$.schema_version" in str(error):
            raise SyclspecError(
                "This file has a schema_version that this release does not know.",
                "Upgrade syclspec.",
                path,
            ) from None
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(offset[1])) + 1 if offset else None
        raise SyclspecError(f"This is not {what}: {error}.", remedy, path, line) from None
