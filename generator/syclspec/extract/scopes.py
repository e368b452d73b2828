"""Finding the scope of a declaration whose code does not give one."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from syclspec.core import (
    CORE_CLASSES,
    CORE_MEMBERS,
    core_type,
    has_vendor_prefix,
    is_core_type,
)
from syclspec.cpp import CLASSES, is_conversion
from syclspec.extract.items import Item, NameRow, Prose, Snippet
from syclspec.extract.registry import Record, Registry
from syclspec.extract.sections import Zone
from syclspec.model.declarations import Declaration, Kind, Qualifier

_TYPE = r"`?(?P<{}>(?:\w+::)*[\w-]+)(?:<[^`<>]*>)?`?"
_CLASS_MENTION = re.compile(
    r"\b(?:(?:functions?|methods?|members?|constructors?|shortcuts?) "
    r"(?:\w+ ){0,3}?(?:of|to|for|in|on)|added to) "
    rf"(?:the |a )?(?:new |SYCL |existing )?(?:class )?{_TYPE.format('of')}"
    rf"|(?<![\w:-]){_TYPE.format('before')} (?:class|struct|member|method|constructor|interface)"
    rf"|\b(?:class|struct)(?: template)? {_TYPE.format('after')}",
    re.IGNORECASE,
)
_ALL_MEMBERS = re.compile(
    r"(?:These|All)(?: \w+){0,5} (?:is|are)(?: \w+){0,2} (?:member functions|members|methods)"
    rf" of (?:the )?(?:class )?{_TYPE.format('of')}"
)
_QUOTED_CLASS = re.compile(r"`((?:\w+::)*[a-z]\w*)` (?:class|struct)\b[^.`]*[.:]\Z")
_MEMBER = re.compile(
    r"(?<!non-)(?<!non )\b(members?|methods?|constructors?|shortcuts?)\b", re.IGNORECASE
)
_ADDS = re.compile(r"\b(adds?|added|new|gains?|extend\w*)\b", re.IGNORECASE)
_NESTED = re.compile(r"\b(nested|inner|member (type|class|struct))", re.IGNORECASE)
_FREE = re.compile(
    r"\b(free|non-?\s?member|global|standalone)[- ](function|operator)", re.IGNORECASE
)
_NAMESPACE = re.compile(
    r"(?<![\w:])`?((?:::)?(?:cl|sycl|ext|khr)(?:::\w+)+)(?:::)?`? namespace"
    r"|\bnamespace `?((?:::)?(?:cl|sycl|ext|khr)(?:::\w+)+)"
)
_QUALIFIED = re.compile(r"(?<![\w:])(?:::)?((?:\w+::)+)(\w+)")
_ROOTED_IN_SYCL = frozenset({"ext", "khr", "info", "property", "access", "usm"})
_ONLY_MEMBERS_HAVE = {Qualifier.CONST, Qualifier.EXPLICIT, Qualifier.FRIEND, Qualifier.VIRTUAL}


class ClassHint(NamedTuple):
    scope: str
    certain: bool  # the text says that these are its members


class _Passage(NamedTuple):
    says_member: bool
    says_free: bool
    classes: tuple[str, ...]  # what might be their names, the last sentence's first


@lru_cache(maxsize=256)
def _read_passage(text: str) -> _Passage:
    sentences = reversed(re.split(r"(?<=[.:]) (?=[A-Z])", text))
    mentions = (
        match
        for sentence in sentences
        for match in sorted(_CLASS_MENTION.finditer(sentence), key=lambda each: not each["of"])
    )
    names = dict.fromkeys(
        (match["of"] or match["before"] or match["after"]).replace("-", "_") for match in mentions
    )
    return _Passage(bool(_MEMBER.search(text)), bool(_FREE.search(text)), tuple(names)[:16])


def is_member_operator(declaration: Declaration) -> bool:
    names = {"operator()", "operator[]", "operator=", "operator->"}
    return declaration.name in names or is_conversion(declaration)


def absolute(parts: Sequence[str]) -> tuple[str, ...]:
    """With the `sycl` that specs leave out, and without the `cl` of SYCL 1.2.1."""
    parts = tuple(parts[1:] if tuple(parts[:2]) == ("cl", "sycl") else parts)
    return ("sycl", *parts) if parts[:1] and parts[0] in _ROOTED_IN_SYCL else parts


class Scopes:
    def __init__(self, items: list[Item], registry: Registry, fallback: str) -> None:
        self._items = items
        self._registry = registry
        self._fallback = fallback
        self.foreign_classes: set[str] = set()
        self._hints: dict[Item, ClassHint | None] = {}

    def resolve(self, parts: Sequence[str], position: int) -> str | None:
        """The scope that a qualifier such as `handler` or `ext::oneapi` means, if it is known."""
        if own := self._own_type("::".join(parts), position):
            return own
        rooted = absolute(parts)
        if rooted[:2] == ("sycl", "khr") and len(rooted) == 3 and rooted[2] in CORE_CLASSES:
            return f"sycl::{rooted[2]}"
        if rooted[0] in {"sycl", "std"}:
            return "::".join(rooted)
        if len(parts) == 1:
            return core_type(parts[0])
        return "::".join(("sycl", "ext", *parts)) if self._is_vendor(parts[0]) else None

    def _is_vendor(self, name: str) -> bool:
        return self._fallback.split("::")[1:3] == ["ext", name]

    def _own_type(self, name: str, position: int) -> str | None:
        for record in self._registry.named(name.rpartition("::")[2], position):
            declaration = record.declaration
            is_type = declaration.kind in CLASSES or declaration.kind is Kind.ENUM
            if is_type and f"::{declaration.qualified_name}".endswith(f"::{name}"):
                return declaration.qualified_name
        return None

    def from_title(self, snippet: Snippet, name: str) -> str | None:
        """From a title such as `queue::khr_flush` or `khr::work_group constructor`."""
        match = _QUALIFIED.match(snippet.title.strip("`")) or _QUALIFIED.match(
            snippet.column_heading.strip("`")
        )
        if not match:
            return None
        parts = match[1].split("::")[:-1]
        if match[2] != name and not (match[2] == "operator" and name.startswith("operator")):
            return self._class(f"{match[1]}{match[2]}", snippet.position)
        is_constructor = self._own_type(f"{match[1]}{name}", snippet.position)
        return is_constructor or self.resolve(parts, snippet.position)

    def class_hint(self, item: Snippet | NameRow) -> ClassHint | None:
        """The class that the nearest text is about."""
        if item not in self._hints:
            self._hints[item] = self._class_hint(item)
        return self._hints[item]

    def _class_hint(self, item: Snippet | NameRow) -> ClassHint | None:
        says_member = False
        for text in _context(item):
            passage = _read_passage(text)
            if passage.says_free and not says_member and not passage.says_member:
                return None
            says_member |= passage.says_member
            for name in passage.classes:
                if scope := self._class(name, item.position):
                    only_compared = is_core_type(scope) and not _ADDS.search(text)
                    own = self._class_of_section(item) if only_compared else None
                    return ClassHint(own or scope, says_member)
        return None

    def _class_of_section(self, item: Snippet | NameRow) -> str | None:
        """The spec's own class that a heading such as "The Lane Set class" names."""
        if isinstance(item, Snippet) and re.search(r"\b(ext|khr)_", item.code):
            return None  # a prefix is for what is added to another's class
        words = re.findall(r"\w+", item.place.heading.lower())
        name = "_".join(word for word in words if word not in {"the", "new", "class"})
        scope = self._class(name, item.position) if name else None
        return scope if scope and not is_core_type(scope) else None

    def _class(self, name: str, position: int) -> str | None:
        own = self._own_type(name, position) or self._own_type(name.lower(), position)
        record = self._registry.find_type(own) if own else None
        if record and record.declaration.kind in CLASSES:
            return own
        simple = name.lower().removeprefix("cl::").removeprefix("sycl::")
        return f"sycl::{simple}" if simple in CORE_CLASSES else None

    def from_prose(self, snippet: Snippet, declaration: Declaration) -> str | None:
        hint = self.class_hint(snippet)
        spelt = self.spelt_scopes(declaration.name, snippet.position)
        if hint and declaration.kind in CLASSES and not any(map(_NESTED.search, _context(snippet))):
            hint = hint._replace(certain=False)  # the members that the text speaks of are its own
        if hint and (hint.scope in spelt or (hint.certain and not spelt)):
            return hint.scope
        must_be_member = (
            has_vendor_prefix(declaration.name)
            or is_member_operator(declaration)
            or bool(_ONLY_MEMBERS_HAVE.intersection(declaration.qualifiers))
        )
        if hint and hint.certain and (must_be_member or hint.scope in CORE_MEMBERS):
            has_it = declaration.name in CORE_MEMBERS.get(hint.scope, ())
            if has_it or len(spelt) != 1 or snippet.table is not None:
                return hint.scope
        if spelt:
            return spelt[0]
        if hint and must_be_member:
            return hint.scope
        if declaration.kind not in CLASSES and (above := self.class_above(snippet, declaration)):
            return above
        owners = [scope for scope, names in CORE_MEMBERS.items() if declaration.name in names]
        if len(owners) == 1 and any("overload" in prose.text for prose in snippet.lead):
            return owners[0]
        if declaration.kind is Kind.FUNCTION and not _is_said_to_be_free(snippet):
            index = bisect_right(self._stated_classes, snippet.position, key=lambda each: each[0])
            if index:
                return self._stated_classes[index - 1][1]
        return self.stated_namespace(snippet.position)

    @cached_property
    def _stated_classes(self) -> list[tuple[int, str]]:
        """From sentences such as "These functions are members of the `queue` class"."""
        return [
            (item.position, scope)
            for item in self._items
            if isinstance(item, Prose) and item.form != "note"
            if (match := _ALL_MEMBERS.match(item.text))
            if (scope := self._class(match["of"], item.position))
        ]

    def class_above(self, snippet: Snippet, declaration: Declaration) -> str | None:
        """For a member whose class goes unnamed: the last one shown in or above its section."""
        passages = [_read_passage(text) for text in (snippet.title, snippet.column_heading)]
        passages.append(_read_passage(snippet.place.heading))
        is_member = _ONLY_MEMBERS_HAVE.intersection(declaration.qualifiers) or is_member_operator(
            declaration
        )
        if not (is_member or any(each.says_member and not each.says_free for each in passages)):
            return None
        if _quoted_class(snippet):
            return None
        index = bisect_right(self._classes, snippet.position, key=lambda record: record.position)
        nearest = self._classes[index - 1] if index else None
        if nearest and nearest.item.place in (snippet.place, snippet.place.parent):
            return nearest.declaration.qualified_name
        return None

    @cached_property
    def _classes(self) -> list[Record]:
        records = self._registry.records
        classes = [r for r in records if r.declaration.kind in CLASSES and r.parent is None]
        return sorted(classes, key=lambda record: record.position)

    def foreign_class(self, snippet: Snippet) -> str | None:
        """Another extension's class, to which the text says that these members are added."""
        quoted = _quoted_class(snippet)
        if quoted is None:
            return None
        *qualifier, name = quoted.split("::")
        spelt = [self.resolve(qualifier, snippet.position)] if qualifier else []
        spelt += self.spelt_scopes(name, snippet.position)
        scope = f"{next(filter(None, spelt), self.assumed(snippet.position))}::{name}"
        self.foreign_classes.add(scope)
        return scope

    def spelt_scopes(self, name: str, position: int) -> list[str]:
        """Those with which the text writes this name anywhere, the extension's own first."""
        scopes = (self.resolve(parts, position) for parts in self._qualifiers.get(name, ()))
        known = [scope for scope in scopes if scope and scope not in {"std", "sycl"}]
        return sorted(dict.fromkeys(known), key=lambda scope: "::ext::" not in scope)

    @cached_property
    def _qualifiers(self) -> dict[str, dict[tuple[str, ...], None]]:
        found: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        for item in self._items:
            if isinstance(item, Snippet):
                text = item.code if item.place.zone is not Zone.INFORMATIVE else ""
            else:
                text = item.text if isinstance(item, Prose) else getattr(item, "heading", "")
            for qualifier, name in _QUALIFIED.findall(text) if "::" in text else ():
                if len(found[name]) < 8:
                    found[name][tuple(qualifier.split("::")[:-1])] = None
        return found

    def stated_namespace(self, position: int) -> str | None:
        """The namespace that the text last named, as in "in the `sycl::ext::acme` namespace"."""
        index = bisect_right(self._stated, position, key=lambda each: each[0])
        return self._stated[index - 1][1] if index else None

    @cached_property
    def _stated(self) -> list[tuple[int, str]]:
        return [
            (item.position, "::".join(absolute((match[1] or match[2]).lstrip(":").split("::"))))
            for item in self._items
            if isinstance(item, Prose) and "namespace" in item.text
            if item.form != "note" or re.match(r"(All|These|The following) ", item.text)
            for match in _NAMESPACE.finditer(item.text)
            if not re.search(r"::(info|property|detail)\b", match[0])
        ]

    def assumed(self, position: int) -> str:
        """The namespace of the nearest synopsis, else the vendor's."""
        index = bisect_right(self._namespaces, position, key=lambda each: each[0])
        return self._namespaces[max(index - 1, 0)][1] if self._namespaces else self._fallback

    @cached_property
    def _namespaces(self) -> list[tuple[int, str]]:
        return sorted(
            (record.position, re.sub(r"::(info|property)::.*", "", record.declaration.scope))
            for record in self._registry.records
            if record.parent is None and re.match(r"sycl::(ext::|khr\b)", record.declaration.scope)
        )


def _quoted_class(snippet: Snippet) -> str | None:
    """From a lead such as "The `lane_value` struct has these members:"."""
    text = snippet.lead[0].text if snippet.lead else ""
    match = _read_passage(text).says_member and _QUOTED_CLASS.search(text[-400:])
    return match[1] if match else None


def _is_said_to_be_free(snippet: Snippet) -> bool:
    return any(_read_passage(text).says_free for text in _context(snippet))


def _context(item: Snippet | NameRow) -> Iterator[str]:
    yield item.title
    yield item.column_heading
    yield from (prose.text for prose in item.lead if prose.label is None)
    yield from (place.heading for place in item.place.outwards())
