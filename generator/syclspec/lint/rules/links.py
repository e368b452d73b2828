"""Links, cross-references and dependencies."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from syclspec.asciidoc import Block, BlockMacro, Document, Heading, Reference, Section
from syclspec.lint.neighbours import DOCUMENT_SUFFIXES
from syclspec.lint.rule import Violation, error, fixable, warning
from syclspec.lint.spec_view import SpecView
from syclspec.lint.spelling import nearest, squeezed
from syclspec.model import Status
from syclspec.source import Line

_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|/|.*\{")
_IMAGE_COLUMN = len("image::") + 1
_EXTENSION_NAME = re.compile(r"sycl_(?:ext|khr)_\w+")


class FileLink(NamedTuple):
    reference: Reference
    written: str  # the part before the `#`
    path: Path
    fragment: str

    @property
    def at(self) -> Line:
        return _place(self.reference, self.written)


@fixable
@error
def link_moved(view: SpecView) -> Iterator[Violation]:
    """A link names the old place of a file that has moved.

    Specs move between the status folders. `--fix` writes the new place, if there is only one.
    """
    for link in _dead_links(view):
        if places := new_places(view, link):
            new = Path(os.path.relpath(places[0], view.folder))
            if new.parent == Path() and link.written.startswith("../"):
                new = Path("..", places[0].parent.name, new)
            yield Violation(
                link.at,
                f"The link's target `{link.written}` has moved to `{_shown(view, places[0])}`.",
                f"Write `{new.as_posix()}`.",
                link.written,
                correction=new.as_posix().replace(" ", "%20") if len(places) == 1 else None,
            )


@error
def link_broken(view: SpecView) -> Iterator[Violation]:
    """A link or an image names a file that does not exist.

    URLs are never fetched. Where the file may only be missing from this copy, the finding is
    `link-unchecked` instead.
    """
    for link in _dead_links(view):
        if not new_places(view, link) and not _doubt(view, link):
            close = _likely_spec(view, link)
            remedy = f"Did you mean `{_shown(view, close)}`?" if close else "Correct or remove it."
            message = f"The link's target `{link.written}` does not exist."
            yield Violation(link.at, message, remedy, link.written)


@warning
def link_unchecked(view: SpecView) -> Iterator[Violation]:
    """A link's target is missing, but the specs here seem to be part of a larger tree.

    That is so when the link leaves the project, when a lone spec outside any project links into a
    folder that is not there, or when at least three of the specs that the tree links to, and a
    fifth of them, are absent.
    """
    for link in _dead_links(view):
        if not new_places(view, link) and (doubt := _doubt(view, link)):
            message = f"The link's target `{link.written}` is not here, but {doubt}."
            remedy = "Lint the whole tree to check it."
            yield Violation(link.at, message, remedy, link.written)


@warning
def link_label(view: SpecView) -> Iterator[Violation]:
    """A link's text names one extension, and its target another."""
    for reference in view.references:
        label = reference.label.strip("`").lower()
        target = Path(reference.target.partition("#")[0]).stem.lower()
        if label != target and all(map(_EXTENSION_NAME.fullmatch, (label, target))):
            message = f"The link says `{label}`, but leads to `{target}`."
            remedy = "Correct the text or the target."
            yield Violation(_place(reference), message, remedy, label)


@error
def xref_broken(view: SpecView) -> Iterator[Violation]:
    """A cross-reference names an anchor or a section that does not exist.

    This covers `<<id>>`, `xref:id[]`, and the part after `#` in a link to another spec. A Khronos
    spec is a chapter of a book whose other anchors cannot be seen, so there only a reference to
    the chapter's own anchors is checked.
    """
    own = None
    for reference in view.references:
        if reference.kind == "anchor" or _file_part(reference):
            continue
        name = reference.target.removeprefix("#")
        own = own or _Anchors(view.document)
        if own.resembles(name) if reference.kind == "link" else own.has(name):
            continue
        if view.spec.style != "khronos" or _belongs_to_chapter(view, name, own):
            yield _broken_xref(reference, name, "this spec", own)
    others: dict[Path, _Anchors | None] = {}
    for link in file_links(view):
        if link.fragment and link.path.suffix.lower() in DOCUMENT_SUFFIXES and _is_near(view, link):
            if link.path not in others:
                document = view.tree.document(link.path)
                others[link.path] = _Anchors(document) if document else None
            anchors = others[link.path]
            if anchors and not anchors.resembles(link.fragment):
                yield _broken_xref(link.reference, link.fragment, f"`{link.path.name}`", anchors)


@warning
def anchor_duplicate(view: SpecView) -> Iterator[Violation]:
    """Two anchors have the same id, so references reach only the first."""
    first: dict[str, Reference] = {}
    inline = (reference for reference in view.references if reference.kind == "anchor")
    for anchor in sorted((*view.document.anchors, *inline), key=lambda each: each.line):
        if first.setdefault(anchor.target, anchor) != anchor:
            message = f"The anchor `{anchor.target}` is on line {first[anchor.target].line} too."
            yield Violation(_place(anchor), message, "Rename one of them.", anchor.target)


@warning
def dependency_unavailable(view: SpecView) -> Iterator[Violation]:
    """A dependency has no spec among this one's neighbours, or has been removed."""
    extension, specs = view.extension, view.family.specs
    for dependency in extension.dependencies:
        name = dependency.name
        at = view.line(extension.file, dependency.line, name)
        if paths := specs.get(name):
            removed = all(path.parent.name.lower() == Status.REMOVED for path in paths)
            if removed and extension.status is not Status.REMOVED:
                message = f"The dependency `{name}` has been removed."
                yield Violation(at, message, "Depend on what replaced it.", name)
        elif dependency.target is None and name not in view.family.files_by_stem:
            close = nearest(name, (each for each in specs if each != extension.name))
            if close or (len(specs) > 1 and not view.family.is_excerpt):
                remedy = f"Did you mean `{close}`?" if close else "Correct it, or link to its spec."
                yield Violation(
                    at, f"No spec here describes the dependency `{name}`.", remedy, name
                )


class _Anchors:
    """What a reference into a document may name."""

    def __init__(self, document: Document) -> None:
        nodes = list(document.walk())
        inline = (each for node in nodes for text in node.texts for each in text.references)
        self.ids = dict.fromkeys(
            each.target for each in (*document.anchors, *inline) if each.kind == "anchor"
        )
        self._complete = not any(each.kind.startswith("include") for each in document.problems)
        self._titles: set[str] = set()
        for node in nodes:
            if isinstance(node, Section | Heading):
                self._titles |= {node.heading.raw, node.heading.plain}
                self.ids[_automatic_id(node.heading.plain, document)] = None
            elif isinstance(node, Block) and node.id and node.title:
                self._titles.add(node.title.raw)
        if document.title:
            self._titles.add(document.title.plain)
        # Hosts derive a section's id from its title in different ways, and number repeats.
        self._derived = {squeezed(title) for title in self._titles}

    def has(self, name: str) -> bool:
        if name in self.ids or name in self._titles or not (name and self._complete):
            return True
        return name.islower() and " " not in name and self._is_derived(name)

    def resembles(self, name: str) -> bool:
        return self.has(name) or self._is_derived(name.removeprefix("user-content-"))

    def _is_derived(self, name: str) -> bool:
        return not self._derived.isdisjoint((squeezed(name), squeezed(name).rstrip("0123456789")))


def _automatic_id(title: str, document: Document) -> str:
    separator = document.attributes.get("idseparator", "_")
    words = re.split(r"[ .-]+", re.sub(r"[^\w .-]", "", title.lower()).strip())
    return document.attributes.get("idprefix", "_") + separator.join(words)


def _place(reference: Reference, text: str = "") -> Line:
    return Line(text or reference.target, reference.file, reference.line, reference.column)


def _broken_xref(reference: Reference, name: str, where: str, anchors: _Anchors) -> Violation:
    close = nearest(name, anchors.ids)
    return Violation(
        _place(reference),
        f"The cross-reference `{name}` names no anchor or section of {where}.",
        f"Did you mean `{close}`?" if close else f"Correct it, or add the anchor `[[{name}]]`.",
        name,
    )


def _belongs_to_chapter(view: SpecView, name: str, own: _Anchors) -> bool:
    stem = f"khr-{view.extension.short_name.replace('_', '-')}"
    looks_own = re.search(rf"{re.escape(stem)}(?!\w)", name) or (
        "khr" in name and nearest(name, own.ids)
    )
    definition = re.compile(rf"(?:\[\[|#|id=\"?){re.escape(name)}[\],\"]")
    others = map(view.tree.text, view.family.spec_files)
    return bool(looks_own) and not any(map(definition.search, others))


def _file_part(reference: Reference) -> str:
    """Empty for a reference within the document."""
    written, mark, _ = reference.target.partition("#")
    if reference.kind == "link" or written.lower().endswith(DOCUMENT_SUFFIXES):
        return written
    return f"{written}.adoc" if written and mark and reference.kind == "xref" else ""


def file_links(view: SpecView) -> Iterator[FileLink]:
    references = list(view.references)
    if "imagesdir" not in view.document.attributes and view.spec.style != "khronos":
        references += (
            Reference(
                kind="link",
                target=node.target,
                file=node.file,
                line=node.line,
                column=_IMAGE_COLUMN,
            )
            for node in view.nodes
            if isinstance(node, BlockMacro) and node.name == "image"
        )
    for reference in references:
        written = _file_part(reference).partition("?")[0]
        if written and not _NOT_A_FILE.match(written):
            path = Path(os.path.normpath(view.folder / unquote(written).replace("\0", "?")))
            yield FileLink(reference, written, path, unquote(reference.target.partition("#")[2]))


def _dead_links(view: SpecView) -> Iterator[FileLink]:
    sources = view.tree.sources
    return (
        e for e in file_links(view) if not (sources.is_file(e.path) or sources.is_folder(e.path))
    )


def new_places(view: SpecView, link: FileLink) -> list[Path]:
    """A spec is known by its name in any format; any other file by its whole name."""
    stem = link.path.stem.lower()
    paths = view.family.files_by_stem.get(stem, [])
    same = [path for path in paths if path.name.lower() == link.path.name.lower()]
    if stem.startswith("sycl_"):
        is_text = link.path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".md", "")
        return same or (view.family.specs.get(stem, []) if is_text else [])
    return same if stem != "readme" and link.path.is_relative_to(view.family.folder) else []


def _shown(view: SpecView, path: Path) -> str:
    return path.relative_to(view.family.folder).as_posix()


def _likely_spec(view: SpecView, link: FileLink) -> Path | None:
    specs = view.family.specs
    label = link.reference.label.strip("`").lower()
    name = label if label in specs else nearest(link.path.stem, specs)
    return specs[name][0] if name else None


def _is_near(view: SpecView, link: FileLink) -> bool:
    folders = (view.family.folder, view.root)
    return any(view.tree.sources.real_path(link.path).is_relative_to(folder) for folder in folders)


def _doubt(view: SpecView, link: FileLink) -> str | None:
    """Why a missing target may exist in the tree that these specs came from."""
    if _likely_spec(view, link):
        return None
    if not _is_near(view, link):
        return "it lies outside the project"
    if view.family.is_excerpt:
        return "neither are many other specs that this tree links to"
    in_project = view.root != view.folder
    has_folder = view.tree.sources.is_folder(link.path.parent)
    if not in_project and len(view.family.specs) <= 1 and not has_folder:
        return "this spec seems to be a lone copy"
    return None
