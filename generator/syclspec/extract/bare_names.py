"""Aspects, descriptors, properties and enumerators that only a table or a sentence declares."""

import re
from bisect import bisect_right
from dataclasses import replace

from syclspec.core import (
    CORE_ENUMERATORS,
    CORE_ENUMS,
    CORE_PROPERTIES,
    has_vendor_prefix,
    is_core_type,
    queried_class,
)
from syclspec.cpp import CLASSES, respell
from syclspec.cpp.synopsis import read_synopsis
from syclspec.extract.errata import Errata
from syclspec.extract.findings import Findings
from syclspec.extract.items import Item, Name, NameRow, Prose, Snippet
from syclspec.extract.lists import RESULT_TYPE, listed_names
from syclspec.extract.locations import declared_in_words
from syclspec.extract.registry import Appearance, Record, Registry
from syclspec.extract.scopes import Scopes, absolute
from syclspec.extract.sections import Zone
from syclspec.model.declarations import Declaration, Kind, Qualifier, ScopeSource, TemplateParameter

_ADDS = re.compile(
    r"\b(new|adds?|added|adding|introduces?|introduced)\b|\bextension defines\b", re.IGNORECASE
)
_NAME = re.compile(r"(?<![\w:/.])(?:(?:\w+::)+\w+|[^\W_]+_\w+)(?![\w:(]|\.\w|` namespace)")
_ASPECTS = re.compile(r"(new |device )?aspects?( names?)?\Z")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])")
_NAMED_ENUM = re.compile(r"\benum\w* (?:class )?`((?:\w+::)+\w+)`|`((?:\w+::)+\w+)` enum")
_OBSOLETE = re.compile(r"deprecated|removed|old\b|replace", re.IGNORECASE)


class BareNames:
    def __init__(
        self, registry: Registry, scopes: Scopes, errata: Errata, findings: Findings, name: str
    ) -> None:
        self.registry = registry
        self.scopes = scopes
        self.errata = errata
        self.findings = findings
        self.extension = name
        self.enums: list[Record] = []

    def read(self, items: list[Item]) -> None:
        readable = [item for item in items if item.place.zone in {Zone.NORMATIVE, Zone.OVERVIEW}]
        normative = [item for item in readable if item.place.zone is Zone.NORMATIVE]
        rows = [
            item
            for item in (*readable, *listed_names(normative))
            if isinstance(item, NameRow) and not _OBSOLETE.match(item.column_heading)
        ]
        enums = [record for record in self.registry.records if record.declaration.kind is Kind.ENUM]
        self.enums = sorted(enums, key=lambda record: record.position)
        unknown = [(row, name) for row in rows for name in row.names if not self._row(row, name)]
        for item in readable:
            if isinstance(item, Prose) and item.form in {"paragraph", "item"}:
                self._prose(item)
            elif isinstance(item, Snippet):
                self._return_type(item)
        for row, name in unknown:
            if not self._row(row, name):
                self._unscoped_property(row, name)

    def _row(self, row: NameRow, name: Name) -> bool:
        record = self._enumerator(row, name) or self._declared(name.text, row)
        if record is None and (record := self._from_row(row, name.text)):
            record.declaration = _with_arguments(record.declaration, name, row.type)
        if record is None:
            return False
        self.registry.mentions[row].append(Appearance(record))
        declaration = replace(record.declaration, since=max(row.since, record.declaration.since))
        if row.type and declaration.type is None and queried_class(declaration.scope):
            declaration = replace(declaration, type=respell(row.type))
        record.declaration = declaration
        return True

    def _enumerator(self, row: NameRow, name: Name) -> Record | None:
        """A table of enumerators lists those of the enum that the same section shows."""
        index = bisect_right(self.enums, row.position, key=lambda record: record.position)
        before = self.enums[max(index - 1, 0) : index]
        shown = [each for each in before if each.item.place is row.place]
        enum = shown[0] if shown else self._announced_enum(row)
        qualifier, _, last = name.text.rpartition("::")
        if enum is None or qualifier not in ("", enum.declaration.name):
            return None
        scope = enum.declaration.qualified_name
        if found := self.registry.find(f"{scope}::{last}"):
            return found[0]
        is_listed_here = not enum.members or enum.members[0].item is not enum.item
        heading = row.column_heading.lower()
        if not is_listed_here or not re.search(r"enum|value|name|^$", heading):
            return None
        span = self.findings.span_on_line(row.file, name.line, last)
        declaration = replace(
            declared_in_words(row, scope, last, Kind.ENUMERATOR, span), value=name.value
        )
        return self.registry.add(declaration, row, enum)

    def _announced_enum(self, row: NameRow) -> Record | None:
        """One of the extension's own that only the sentence above its enumerators names."""
        named = _NAMED_ENUM.search(row.lead[0].text) if row.lead else None
        *qualifier, name = absolute((named[1] or named[2]).split("::")) if named else ("",)
        scope = "::".join(qualifier)
        if row.column_heading != "enumerators" or not re.match(r"sycl::(ext|khr)\b", scope):
            return None
        if known := self.registry.find_type(f"{scope}::{name}"):
            return known
        record = self._add(scope, name, row.lead[0], kind=Kind.ENUM)
        record.declaration = replace(record.declaration, qualifiers=(Qualifier.SCOPED,))
        return record

    def _unscoped_property(self, row: NameRow, name: Name) -> None:
        is_new = _is_new_property(row, name.text)
        is_property = re.fullmatch(r"(\w+ )?propert(y|ies)", row.column_heading, re.IGNORECASE)
        if is_new and is_property and re.fullmatch(r"[a-z]\w*_\w+", name.text):
            spelt = self.scopes.spelt_scopes(name.text, row.position)
            scope = spelt[0] if spelt else self.scopes.assumed(row.position)
            record = self._add(scope, name.text, row, "prose" if spelt else "assumed")
            record.declaration = replace(record.declaration, kind=Kind.PROPERTY)
            self.registry.mentions[row].append(Appearance(record))

    def _declared(self, written: str, item: Item) -> Record | None:
        *qualifier, name = written.split("::")
        suffix = "::" + "::".join(
            absolute((*qualifier, name)) if qualifier[:1] == ["cl"] else (*qualifier, name)
        )
        named = self.registry.named(name, item.position)
        found = [each for each in named if f"::{each.declaration.qualified_name}".endswith(suffix)]
        if not found and has_vendor_prefix(name):
            found = named
        found = found or [
            each for each in named if qualifier[-2:] == each.declaration.scope.split("::")[-2:]
        ]
        functions = {Kind.CONSTRUCTOR, Kind.DEDUCTION_GUIDE}
        return next((each for each in found if each.declaration.kind not in functions), None)

    def _from_row(self, row: NameRow, written: str) -> Record | None:
        heading = row.column_heading.lower()
        *qualifier, name = written.split("::")
        if heading in {"macro", "macros"}:
            is_new = re.match(r"_*SYCL_(EXT|KHR)_", written) and written.lower() != self.extension
            return self._add("", written, row, kind=Kind.MACRO) if is_new else None
        if "aspect" in heading and qualifier[-1:] in ([], ["aspect"]):
            return (
                self._aspect(name, row)
                if has_vendor_prefix(name) or _ASPECTS.match(heading)
                else None
            )
        if record := self._qualified(qualifier, name, row):
            return record
        if _is_new_property(row, name) and "propert" in heading and "property" in qualifier:
            scope = self.scopes.resolve(qualifier, row.position)
            return self._add(scope, name, row) if scope else None
        if "descriptor" in heading or ("quer" in heading and row.type):
            return self._descriptor(row, qualifier, name)
        if qualifier or not has_vendor_prefix(name):
            return None
        context = " ".join([heading, *(prose.text for prose in row.lead[:1]), row.place.heading])
        enum = _core_enum(context)
        return self._add(enum, name, row) if enum else None

    def _aspect(self, name: str, item: Item) -> Record | None:
        """Also one that lacks the vendor's prefix, which `lint` will want to report."""
        is_new = name not in CORE_ENUMERATORS and not name[0].isupper()
        return self._add("sycl::aspect", name, item) if is_new else None

    def _descriptor(self, row: NameRow, qualifier: list[str], name: str) -> Record | None:
        if qualifier and not has_vendor_prefix(name) and "ext" not in qualifier:
            stated = self.scopes.stated_namespace(row.position)
            introduced = row.lead and _ADDS.search(row.lead[0].text)
            if not (stated or introduced):
                return None  # one of core SYCL's, whose meaning the extension refines
            if introduced and f"{'::'.join(qualifier)}` enum" in row.lead[0].text:
                return self._add("::".join(absolute(qualifier)), name, row)  # as in SYCL 1.2.1
        elif spelt := [s for s in self.scopes.spelt_scopes(name, row.position) if "::info::" in s]:
            return self._add(spelt[0], name, row)
        context = f"{row.column_heading} {row.place.heading}".lower()
        queried = re.search(r"\b(device|platform|context|queue|kernel|event)\b", context)
        if len(qualifier) < 2 and not queried:
            return None
        tail = qualifier[-1] if len(qualifier) >= 2 or not queried else queried[1]
        if has_vendor_prefix(name):
            return self._add(f"sycl::info::{tail}", name, row)
        stated = self.scopes.stated_namespace(row.position)
        scope = f"{stated or self.scopes.assumed(row.position)}::info::{tail}"
        return self._add(scope, name, row, "prose" if stated else "assumed")

    def _qualified(self, qualifier: list[str], name: str, item: Item) -> Record | None:
        """A name whose qualifier tells both what it is and that it is an extension's."""
        scope = self.scopes.resolve(qualifier, item.position) if qualifier else None
        if scope is None:
            return None
        is_extensions = has_vendor_prefix(name) or re.match(
            r"sycl::(ext|khr|INTEL|ONEAPI)::", scope
        )
        is_enum = scope in CORE_ENUMS.values()
        if is_extensions and (is_enum or queried_class(scope) or "::property::" in f"{scope}::"):
            return self._add(scope, name, item)
        return None

    def _prose(self, prose: Prose) -> None:
        has_names = "::" in prose.text or "ext_" in prose.text or "khr_" in prose.text
        if not has_names or not ("aspect" in prose.text or _ADDS.search(prose.text)):
            return
        for sentence in _SENTENCE_END.split(prose.text):
            adds = _ADDS.search(sentence) and not self._credits_another(sentence)
            for written in _NAME.findall(sentence):
                *qualifier, name = written.split("::")
                # An aspect that bears the extension's name can be no other extension's.
                is_own = f"sycl_{name}" == self.extension and "aspect" in sentence
                if not (is_own or (adds and not prose.label)) or name.startswith("sycl_"):
                    continue
                if self._declared(written, prose):
                    continue
                if qualifier[-1:] == ["aspect"] and re.search(r"\bnew (device )?aspect", sentence):
                    self._aspect(name, prose)
                elif qualifier:
                    self._qualified(qualifier, name, prose)
                elif has_vendor_prefix(name) and (enum := _core_enum(sentence)):
                    self._add(enum, name, prose)

    def _credits_another(self, sentence: str) -> bool:
        others = re.findall(r"\bsycl_(?:ext|khr)_\w+", sentence)
        return any(name != self.extension for name in others)

    def lone_name(self, snippet: Snippet) -> None:
        """A block that holds nothing but a name such as `image_format::ext_acme_srgb`."""
        *qualifier, name = snippet.code.strip().rstrip(";").split("::")
        record = self._declared("::".join([*qualifier, name]), snippet)
        if record := record or self._qualified(qualifier, name, snippet):
            self.registry.mentions[snippet].append(Appearance(record))

    def _return_type(self, snippet: Snippet) -> None:
        for mention in self.registry.mentions.get(snippet, ()):
            declaration = mention.record.declaration
            untyped = declaration.kind in CLASSES and declaration.type is None
            if untyped and queried_class(declaration.scope) and not mention.record.members:
                texts = (prose.text for prose in (*snippet.following[:3], *snippet.lead[:1]))
                if stated := RESULT_TYPE.search(" ".join(texts)):
                    result = respell(stated[1] or stated[2])
                    mention.record.declaration = replace(declaration, type=result)

    def _add(
        self,
        scope: str,
        name: str,
        item: Item,
        source: ScopeSource = "prose",
        kind: Kind = Kind.CLASS,
    ) -> Record:
        if corrected := self.errata.scope_of(name):
            scope, source = corrected, "erratum"
        span = self.findings.span_on_line(item.file, item.line, name)
        if source == "assumed":
            self.findings.scope_assumed(span, name, scope)
        is_enumerator = is_core_type(scope)
        kind = Kind.ENUMERATOR if is_enumerator else kind
        declaration = replace(
            declared_in_words(item, scope, name, kind, span),
            scope_source=source,
            extends_core=is_enumerator,
            qualifiers=(Qualifier.STRUCT, Qualifier.INCOMPLETE) if kind is Kind.CLASS else (),
        )
        return self.registry.add(declaration, item)


def _is_new_property(row: NameRow, name: str) -> bool:
    introduction = " ".join([row.title, *(prose.text for prose in row.lead[:1])])
    return name not in CORE_PROPERTIES and _ADDS.search(introduction) is not None


def _core_enum(text: str) -> str | None:
    """The core enum that the text is about."""
    if re.search(r"\baspects?\b", text, re.IGNORECASE):
        return "sycl::aspect"
    if "enum" not in text.lower():
        return None
    return next((CORE_ENUMS[word] for word in re.findall(r"\w+", text) if word in CORE_ENUMS), None)


def _with_arguments(declaration: Declaration, name: Name, result: str | None) -> Declaration:
    """Rows for `sizes<1>`, `sizes<2>` and `sizes<3>` are rows for one template."""
    for entity in read_synopsis(f"{name.template} struct s;").entities if name.template else ():
        declaration = replace(
            declaration, template_parameters=entity.declaration.template_parameters
        )
    argument = (name.arguments or "").strip()
    if name.template or not re.fullmatch(r"\d|(int )?(N|[Dd]im\w*)", argument):
        return replace(declaration, line=name.line)
    argument = argument.removeprefix("int ")
    return replace(
        declaration,
        line=name.line,
        template_parameters=(TemplateParameter(name="Dimensions", type="int"),),
        type=result and respell(re.sub(rf"\b{argument}\b", "Dimensions", result)),
    )
