"""One declaration that stands for several: `operatorOP`, or `T` for each class of a kind."""

import re
from collections.abc import Sequence
from dataclasses import replace

from syclspec.core import PLAIN_CORE_CLASSES, REFERENCE_CLASSES
from syclspec.cpp import identifiers, with_names_replaced
from syclspec.cpp.entities import Entity
from syclspec.extract.findings import Findings
from syclspec.extract.items import Snippet
from syclspec.extract.locations import name_span
from syclspec.extract.passages import Part

_PLACEHOLDER = re.compile(r"operator ?([A-Z][A-Z_]+)(=?)\Z")
_SYMBOL = re.compile(r"<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|~")
_CASE = re.compile(
    r"(?:If `?OP`? is (not )?|\boperator(?=\W{1,3} is ))([^\w,]{1,20})(?:,| is) ([^.]+\.?)"
)
_STANDS_FOR = re.compile(
    r"\b([A-Z]\w*)`? (?:is|can be|may be|stands for|represents|denotes) ([^.]+)"
)


def is_operator_family(entity: Entity) -> bool:
    return _PLACEHOLDER.match(entity.declaration.name) is not None


def report_unlisted(snippet: Snippet, entity: Entity, findings: Findings) -> None:
    name = entity.declaration.name
    message = f"Nothing says which operators `{name}` stands for."
    remedy = "List them in a comment above it, as in `// OP is +, -`."
    findings.unread(name_span(snippet, entity), name, message, remedy)


def expand_operators(entities: list[Entity], snippet: Snippet) -> list[Entity]:
    """A comment's list of operators holds until the next; else the description gives it."""
    result = []
    comment = ""
    for entity in entities:
        entity.members = expand_operators(entity.members, snippet)
        match = _PLACEHOLDER.match(entity.declaration.name)
        if match and _symbols(match[1], entity.comment):
            comment = entity.comment
            entity.comment = _listing(match[1]).sub("", comment).strip(" .:")
        symbols = match and (
            _symbols(match[1], comment) or _symbols(match[1], _description(snippet))
        )
        if match and symbols:
            result += [_for_operator(entity, match[1], each, match[2]) for each in symbols]
        else:
            result.append(entity)
    return result


def _description(snippet: Snippet) -> str:
    return " ".join(prose.text for prose in (*snippet.following, *snippet.lead[:1]))


def _for_operator(entity: Entity, placeholder: str, symbol: str, suffix: str) -> Entity:
    declaration = with_names_replaced(entity.declaration, {placeholder: symbol})
    name = f"operator{symbol}{suffix}"
    comment = _as_applied(entity.comment, name)
    return replace(entity, declaration=replace(declaration, name=name), comment=comment)


def parts_for_operator(parts: Sequence[Part], name: str) -> tuple[Part, ...]:
    """Without the entries of a list that are about the family's other operators."""
    kept: list[Part] = []
    for part in parts:
        text = _as_applied(part.text, name) if "OP" in part.text else part.text
        if text or not part.text:
            kept.append(part if text == part.text else replace(part, text=text))
        elif kept and part is parts[-1]:
            kept[-1] = replace(kept[-1], text=re.sub(r"[,;]? (and|or)$", ".", kept[-1].text))
    return tuple(kept)


def _as_applied(text: str, name: str) -> str:
    """A family's text as it applies to one operator: "If OP is %, ..." holds for `%` alone."""

    def applied(case: re.Match[str]) -> str:
        is_listed = name.removeprefix("operator") in _SYMBOL.findall(case[2])
        return case[3][0].upper() + case[3][1:] if is_listed != bool(case[1]) else ""

    return _CASE.sub(applied, text).strip() if name.startswith("operator") else text


def _listing(placeholder: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:\b[Ww]here )?(?<!If )(?<!If `)\b{placeholder}`? ?(?:is|are|can be|may be|in|:|= )"
        r"(?: one of| any of)?:?"
        r"((?:[-+*/%^&|!=<>~`,{} ]|\b(?:and|or|prefix|postfix|unary|binary)\b)+)"
    )


def _symbols(placeholder: str, text: str) -> list[str]:
    listed = max(_listing(placeholder).findall(text), key=len, default="")
    words = re.split(r"[`,{} ]+", listed)
    return list(dict.fromkeys(word for word in words if _SYMBOL.fullmatch(word)))


def class_placeholders(entities: list[Entity]) -> dict[str, list[str]]:
    """The core classes for `T`, from a comment such as "T is one of queue and device"."""
    found = {}
    for entity in entities:
        for name, meaning in _STANDS_FOR.findall(entity.comment):
            declaration = entity.declaration
            is_a_class = name in (declaration.name, *(declaration.specialization or ()))
            if is_a_class and _uses(entity, name) and (classes := classes_described(meaning)):
                found[name] = classes
    return found


def classes_described(words: str) -> list[str]:
    """The core classes that some words list, or that have the semantics which they name."""
    listed = [word for word in re.findall(r"\w+", words) if word in PLAIN_CORE_CLASSES]
    return listed or [*REFERENCE_CLASSES] * ("reference semantics" in words)


def expand_classes(entities: list[Entity], placeholders: dict[str, list[str]]) -> list[Entity]:
    result = []
    for entity in entities:
        name = next((name for name in sorted(placeholders) if _uses(entity, name)), None)
        if name is None:
            result.append(entity)
        else:
            result += [_for_class(entity, name, each) for each in placeholders[name]]
    return result


def _uses(entity: Entity, name: str) -> bool:
    declaration = entity.declaration
    if any(parameter.name == name for parameter in declaration.template_parameters or ()):
        return False
    types = [*(declaration.specialization or ()), *(each.type for each in declaration.parameters)]
    return declaration.name == name or any(name in identifiers(each) for each in types)


def _for_class(entity: Entity, placeholder: str, name: str) -> Entity:
    declaration = with_names_replaced(entity.declaration, {placeholder: f"sycl::{name}"})
    if declaration.name == placeholder:
        declaration = replace(declaration, name=name)
    return replace(
        entity,
        declaration=declaration,
        members=[_for_class(member, placeholder, name) for member in entity.members],
        comment="" if _STANDS_FOR.search(entity.comment) else entity.comment,
    )
