"""From a file to a document."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from syclspec.asciidoc.attributes import Attributes
from syclspec.asciidoc.blocks import BlockReader
from syclspec.asciidoc.context import Context
from syclspec.asciidoc.nodes import Document, Section
from syclspec.asciidoc.preprocess import Correction, Preprocessor
from syclspec.source import Sources


def read_document(
    path: Path,
    *,
    root: Path | None = None,
    attributes: Mapping[str, str] = MappingProxyType({}),
    sources: Sources | None = None,
    correct: Correction = lambda lines: lines,
) -> Document:
    """Read an AsciiDoc file. Includes stay within `root`; `attributes` override the file's own.

    `correct` may change the lines of each file before they are read.
    Faults in the markup become `Document.problems`. A file that cannot be read, or that is past
    one of the limits, raises `SyclspecError`.
    """
    sources = sources or Sources()
    file = sources.name(path)
    real = sources.real_path(path.parent) / path.name
    source = Preprocessor(path, root, Attributes(file, real, attributes), sources, correct)
    context = Context(Attributes(file, real, attributes), source.problems)
    blocks = BlockReader(context).read_sections(source.lines)
    head = None
    for index, block in enumerate(blocks):
        if isinstance(block, Section):
            if block.level == 0:
                head, blocks = block, (*blocks[:index], *block.blocks, *blocks[index + 1 :])
            break
    return Document(
        file=file,
        line=head.line if head else 1,
        title=head.heading if head else None,
        id=head.id if head else None,
        blocks=blocks,
        attributes=context.attributes.current(),
        comments=tuple(context.comments),
        problems=tuple(context.problems),
        anchors=tuple(context.anchors),
        sources=source.sources,
    )
