"""The steps from a file to a `Spec`."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from syclspec.asciidoc import Document, read_document
from syclspec.config import Config
from syclspec.extract import front_matter
from syclspec.extract.core_spec import checkout
from syclspec.extract.draft import Draft
from syclspec.extract.errata import Errata
from syclspec.extract.extension_api import read_extension_api
from syclspec.extract.flow import flatten
from syclspec.extract.spec import Spec, Version
from syclspec.extract.standards import apply_standards
from syclspec.extract.versions import apply_versions
from syclspec.model.extensions import CORE, Extension, Status
from syclspec.source import Sources


def read_spec(
    path: Path, config: Config | None = None, sources: Sources | None = None, *, facts: bool = True
) -> Spec:
    """Read one spec. A file that cannot be read, or is no spec, is a `SyclspecError`.

    Without `facts`, reading is quicker and sentences give no facts.
    """
    sources = sources or Sources()
    config = checkout.configured(path, config or Config(), sources)
    read = partial(
        read_document, path, root=config.root, attributes=config.attributes, sources=sources
    )
    document = read()
    extension, versions = _front_matter(document, path, sources)
    errata = Errata(config.errata, extension.name)
    if errata and document.problems:
        document = read(correct=partial(errata.corrected_markup, document.problems))
        extension, versions = _front_matter(document, path, sources)
    # What is imported here is left out of `lint`'s start.
    if extension.is_core:
        from syclspec.extract.core_spec.api import read_core_api

        draft = read_core_api(document, extension, errata)
    else:
        draft = Draft(document, flatten(document), extension, errata)
        read_extension_api(draft)
        apply_versions(draft.items, draft.registry, versions)
    apply_standards(draft.items, draft.registry)
    extension, listings, passages = draft.finish()
    if facts:
        from syclspec.extract.facts import read_facts

        said = read_facts(extension, passages, draft.items)
        known = {(fact.declaration, fact.kind) for fact in said}
        others = (fact for fact in extension.facts if (fact.declaration, fact.kind) not in known)
        extension = replace(extension, facts=(*said, *others))
    stated_status, status_line = front_matter.read_status(document)
    return Spec(
        document=document,
        extension=extension,
        style="core" if extension.is_core else "khronos" if extension.vendor == "khr" else "oneapi",
        stated_status=stated_status,
        status_line=status_line,
        folder_status=front_matter.folder_status(path),
        versions=versions,
        listings=listings,
        passages=passages,
    )


def _front_matter(
    document: Document, path: Path, sources: Sources
) -> tuple[Extension, tuple[Version, ...]]:
    if checkout.is_core(path):
        revision = checkout.revision(path, sources)
        return Extension(
            name=CORE,
            file=document.file,
            status=Status.SUPPORTED,
            feature_macro=None,
            revision=revision,
            summary=f"The core specification, {revision}.",
        ), ()
    macro, versions = front_matter.read_macro(document)
    name = front_matter.read_name(document, path, macro)
    return Extension(
        name=name,
        file=document.file,
        status=front_matter.folder_status(path) or front_matter.read_status(document)[0],
        feature_macro=macro,
        summary=front_matter.read_summary(document),
        dependencies=front_matter.read_dependencies(document, name),
    ), versions
