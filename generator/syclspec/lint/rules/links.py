"""Links, cross-references and dependencies."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from syclspec.asciidoc import Block, BlockMacro, Document, Heading, Reference, Section
from syclspec.lint.neighbours import DOCUMENT_SUFFIXES
from syclspec.lint.rule import Fault, Place, error, fixable, warning
from syclspec.lint.spelling import nearest, squeezed
from syclspec.lint.unit import Unit
from syclspec.model import Status

_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|/|.*\{")
_EXTENSION_NAME = re.compile(r"sycl_(?:ext|khr)_\w+")


class _Link(NamedTuple):
    reference: Reference
    written: str  # the part before the `#`
    path: Path
    fragment: str


@fixable
@error
def link_moved(unit: Unit) -> Iterator[Fault]:
    """A link names the old place of a file that has moved.

    Specs move between the status folders. `--fix` writes the new place, if there is only one.
    """
    for link in _dead_links(unit):
        if places := _new_places(unit, link):
            new = Path(os.path.relpath(places[0], unit.folder))
            if new.parent == Path() and link.written.startswith("../"):
                new = Path("..", places[0].parent.name, new)
            yield Fault(
                link.reference,
                f"The link's target `{link.written}` has moved to `{_shown(unit, places[0])}`.",
                f"Write `{new.as_posix()}`.",
                link.written,
                column=link.reference.column,
                correction=new.as_posix().replace(" ", "%20") if len(places) == 1 else None,
            )


@error
def link_broken(unit: Unit) -> Iterator[Fault]:
    """A link or an image names a file that does not exist.

    URLs are never fetched. Where the file may only be missing from this copy, the finding is
    `link-unchecked` instead.
    """
    for link in _dead_links(unit):
        if not _new_places(unit, link) and not _doubt(unit, link):
            close = _likely_spec(unit, link)
            remedy = f"Did you mean `{_shown(unit, close)}`?" if close else "Correct or remove it."
            message = f"The link's target `{link.written}` does not exist."
            yield Fault(link.reference, message, remedy, link.written, column=link.reference.column)


@warning
def link_unchecked(unit: Unit) -> Iterator[Fault]:
    """A link's target is missing, but the specs here seem to be part of a larger tree.

    That is so when the link leaves the project, when a lone spec outside any project links into a
    folder that is not there, or when at least three of the specs that the tree links to, and a
    fifth of them, are absent.
    """
    for link in _dead_links(unit):
        if not _new_places(unit, link) and (doubt := _doubt(unit, link)):
            message = f"The link's target `{link.written}` is not here, but {doubt}."
            remedy = "Lint the whole tree to check it."
            yield Fault(link.reference, message, remedy, link.written, column=link.reference.column)


@warning
def link_label(unit: Unit) -> Iterator[Fault]:
    """A link's text names one extension, and its target another."""
    for reference in unit.references:
        label = reference.label.strip("`").lower()
        target = Path(reference.target.partition("#")[0]).stem.lower()
        if label != target and all(map(_EXTENSION_NAME.fullmatch, (label, target))):
            message = f"The link says `{label}`, but leads to `{target}`."
            remedy = "Correct the text or the target."
            yield Fault(reference, message, remedy, label, reference.target, reference.column)


@error
def xref_broken(unit: Unit) -> Iterator[Fault]:
    """A cross-reference names an anchor or a section that does not exist.

    This covers `<<id>>`, `xref:id[]`, and the part after `#` in a link to another spec. A Khronos
    spec is a chapter of a book whose other anchors cannot be seen, so there only a reference to
    the chapter's own anchors is checked.
    """
    own = None
    for reference in unit.references:
        if reference.kind == "anchor" or _file_part(reference):
            continue
        name = reference.target.removeprefix("#")
        own = own or _Anchors(unit.document)
        if own.resembles(name) if reference.kind == "link" else own.has(name):
            continue
        if unit.spec.style != "khronos" or _belongs_to_chapter(unit, name, own):
            yield _broken_xref(reference, name, "this spec", own)
    others: dict[Path, _Anchors | None] = {}
    for link in _links(unit):
        if link.fragment and link.path.suffix.lower() in DOCUMENT_SUFFIXES and _is_near(unit, link):
            if link.path not in others:
                document = unit.library.document(link.path)
                others[link.path] = _Anchors(document) if document else None
            anchors = others[link.path]
            if anchors and not anchors.resembles(link.fragment):
                yield _broken_xref(link.reference, link.fragment, f"`{link.path.name}`", anchors)


@warning
def anchor_duplicate(unit: Unit) -> Iterator[Fault]:
    """Two anchors have the same id, so references reach only the first."""
    first: dict[str, Reference] = {}
    inline = (reference for reference in unit.references if reference.kind == "anchor")
    for anchor in sorted((*unit.document.anchors, *inline), key=lambda each: each.line):
        if first.setdefault(anchor.target, anchor) != anchor:
            message = f"The anchor `{anchor.target}` is on line {first[anchor.target].line} too."
            yield Fault(anchor, message, "Rename one of them.", anchor.target)


@warning
def dependency_unavailable(unit: Unit) -> Iterator[Fault]:
    """A dependency has no spec among this one's neighbours, or has been removed."""
    extension, specs = unit.extension, unit.family.specs
    for dependency in extension.dependencies:
        at, name = Place(extension.file, dependency.line), dependency.name
        if paths := specs.get(name):
            removed = all(path.parent.name.lower() == Status.REMOVED for path in paths)
            if removed and extension.status is not Status.REMOVED:
                message = f"The dependency `{name}` has been removed."
                yield Fault(at, message, "Depend on what replaced it.", name)
        elif dependency.target is None and name not in unit.family.files_by_stem:
            close = nearest(name, (each for each in specs if each != extension.name))
            if close or (len(specs) > 1 and not unit.family.is_excerpt):
                remedy = f"Did you mean `{close}`?" if close else "Correct it, or link to its spec."
                yield Fault(at, f"No spec here describes the dependency `{name}`.", remedy, name)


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


def _broken_xref(reference: Reference, name: str, where: str, anchors: _Anchors) -> Fault:
    close = nearest(name, anchors.ids)
    return Fault(
        reference,
        f"The cross-reference `{name}` names no anchor or section of {where}.",
        f"Did you mean `{close}`?" if close else f"Correct it, or add the anchor `[[{name}]]`.",
        name,
        column=reference.column,
    )


def _belongs_to_chapter(unit: Unit, name: str, own: _Anchors) -> bool:
    stem = f"khr-{unit.extension.short_name.replace('_', '-')}"
    looks_own = re.search(rf"{re.escape(stem)}(?!\w)", name) or (
        "khr" in name and nearest(name, own.ids)
    )
    definition = re.compile(rf"(?:\[\[|#|id=\"?){re.escape(name)}[\],\"]")
    return bool(looks_own) and not unit.family.has_text(definition)


def _file_part(reference: Reference) -> str:
    """Empty for a reference within the document."""
    written, mark, _ = reference.target.partition("#")
    if reference.kind == "link" or written.lower().endswith(DOCUMENT_SUFFIXES):
        return written
    return f"{written}.adoc" if written and mark and reference.kind == "xref" else ""


def _links(unit: Unit) -> Iterator[_Link]:
    references = list(unit.references)
    if "imagesdir" not in unit.document.attributes and unit.spec.style != "khronos":
        references += (
            Reference(kind="link", target=node.target, file=node.file, line=node.line, column=1)
            for node in unit.nodes
            if isinstance(node, BlockMacro) and node.name == "image"
        )
    for reference in references:
        written = _file_part(reference).partition("?")[0]
        if written and not _NOT_A_FILE.match(written):
            path = Path(os.path.normpath(unit.folder / unquote(written).replace("\0", "?")))
            yield _Link(reference, written, path, unquote(reference.target.partition("#")[2]))


def _dead_links(unit: Unit) -> Iterator[_Link]:
    # Unlike Path.exists, this takes an impossible name for a missing one.
    return (link for link in _links(unit) if not os.path.exists(link.path))  # noqa: PTH110


def _new_places(unit: Unit, link: _Link) -> list[Path]:
    """A spec is known by its name in any format; any other file by its whole name."""
    stem = link.path.stem.lower()
    paths = unit.family.files_by_stem.get(stem, [])
    same = [path for path in paths if path.name.lower() == link.path.name.lower()]
    if stem.startswith("sycl_"):
        is_text = link.path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".md", "")
        return same or (unit.family.specs.get(stem, []) if is_text else [])
    return same if stem != "readme" and link.path.is_relative_to(unit.family.folder) else []


def _shown(unit: Unit, path: Path) -> str:
    return path.relative_to(unit.family.folder).as_posix()


def _likely_spec(unit: Unit, link: _Link) -> Path | None:
    specs = unit.family.specs
    label = link.reference.label.strip("`").lower()
    name = label if label in specs else nearest(link.path.stem, specs)
    return specs[name][0] if name else None


def _is_near(unit: Unit, link: _Link) -> bool:
    folders = (unit.family.folder, unit.root)
    return any(Path(os.path.realpath(link.path)).is_relative_to(folder) for folder in folders)


def _doubt(unit: Unit, link: _Link) -> str | None:
    """Why a missing target may exist in the tree that these specs came from."""
    if _likely_spec(unit, link):
        return None
    if not _is_near(unit, link):
        return "it lies outside the project"
    if unit.family.is_excerpt:
        return "neither are many other specs that this tree links to"
    in_project = unit.root != unit.folder
    if not in_project and len(unit.family.specs) <= 1 and not os.path.isdir(link.path.parent):  # noqa: PTH112
        return "this spec seems to be a lone copy"
    return None
