"""Telling a synopsis from an example, and from code that is neither."""

import re
from collections.abc import Container

from syclspec.core import core_type, has_vendor_prefix
from syclspec.cpp import FUNCTIONS
from syclspec.cpp.entities import Entity, Synopsis
from syclspec.extract.items import Snippet
from syclspec.extract.rows import API_HEADING
from syclspec.extract.sections import Zone
from syclspec.extract.spec import Role
from syclspec.model.declarations import UNSPECIFIED, Kind, Qualifier

_CPP = re.compile(r"(dp)?c(\+\+|pp|xx)\d*|cc?|h|hpp|sycl|linenums|")
_OPENS_SYCL = re.compile(r"^[ \t]*namespace (cl::)?sycl[\w: ]*\{", re.MULTILINE)
_LOOKS_LIKE_CODE = re.compile(
    r"[;{]|\)[ \t]*(const|noexcept|\(\d+\))?$|^[ \t]*#\s*[a-z]", re.MULTILINE
)
_RUNS = re.compile(r"\[[=&]\] ?[({]|^[ \t]*(for|while|if) ?\(|\bmain ?\(", re.MULTILINE)
_OPENS_SCOPE = re.compile(r"\b(namespace [\w: ]+|class [a-z_]+\s*)\{")
_NEARBY = 800  # characters of the paragraph before some code
_SHELL = re.compile(r"\s*(\$|>|clang\+\+|icpx|dpcpp|export)\s")
_ANNOUNCES_EXAMPLE = re.compile(
    r"\bexamples?\b|\be\.g\.[,:]?$|\bfor instance\b|\bsnippet\b|\billustrat|\bdemonstrat"
    r"|\bconsider\b|\bsuppose\b|\bsample (code|usage)|\busage:|\b(can|could|might|may) be "
    r"(used|written|created|called|implemented|expressed|rewritten)\b[^.]*:$",
    re.IGNORECASE,
)
_ANNOUNCES_API = re.compile(
    r"\b(adds?|added|introduces?|defines?|provides?|gains?|new|synopsis|declared|defined)\b",
    re.IGNORECASE,
)
_ANNOUNCES_BODY = re.compile(
    r"\b(equivalent to|as if|same as|same effect as)\b[^.]*$", re.IGNORECASE
)
_REPLACED_TEXT = re.compile(
    r"^(change\b.{0,80}\bfrom|from|replace|remove|delete)\b[^.]*$", re.IGNORECASE
)
_EXPOSITION = re.compile(r"This (member )?\w+ is (for )?exposition[- ]only")
_LOOKS_AHEAD = re.compile(r"\b(following|below)\b")
_LOOKS_BACK = re.compile(r"\b(above|for example)\b", re.IGNORECASE)
_ADDS_TO = re.compile(r"\b(adds|added)\b[^.]{0,100} to the\b")
_MADE_UP = re.compile(r"(foo|bar|baz|boo|qux)\d*(_|$)|my_|My[A-Z]|main$")
_MADE_UP_NAMESPACE = re.compile(r"(example|sample|some|user|app|foo|bar)s?(_|$)|my|ns\d*$")


def is_cpp(snippet: Snippet) -> bool:
    if not _CPP.fullmatch((snippet.language or "").lower()):
        return _OPENS_SYCL.search(snippet.code) is not None  # whatever it is highlighted as
    if _SHELL.match(snippet.code):
        return False
    return snippet.marked or _LOOKS_LIKE_CODE.search(snippet.code) is not None


def role_from_text(snippet: Snippet) -> Role | None:
    """The role that the text around the code settles, before the code is parsed."""
    zone = snippet.place.zone
    if zone is Zone.INFORMATIVE or not is_cpp(snippet):
        return "other"
    if zone is Zone.EXAMPLES:
        return "other" if snippet.inline else "example"
    is_exposition = any(_EXPOSITION.match(prose.text) for prose in snippet.following[:1])
    if is_exposition or is_replaced_text(snippet):
        return "other"
    code = snippet.code
    if not snippet.marked and _RUNS.search(code) and not _OPENS_SCOPE.search(code):
        return _role_of_other_code(snippet, _introduction(snippet))
    return None


def _role_of_other_code(snippet: Snippet, introduction: str) -> Role:
    """An example, unless the code is part of a sentence that specifies something."""
    is_body = _in_clause(snippet) or _ANNOUNCES_BODY.search(introduction)
    is_example = not is_body or _ANNOUNCES_EXAMPLE.search(introduction)
    return "example" if is_example and not snippet.inline else "other"


def _in_clause(snippet: Snippet) -> bool:
    return any(prose.label and prose.text.endswith(":") for prose in snippet.lead[:1])


def is_replaced_text(snippet: Snippet) -> bool:
    """Whether this is the core specification's old text, in a list of edits to it."""
    introduction = snippet.lead[0].text if snippet.lead else snippet.place.heading
    return _REPLACED_TEXT.match(introduction[:_NEARBY]) is not None and " with" not in introduction


def role_from_code(snippet: Snippet, synopsis: Synopsis, declared: Container[str]) -> Role:
    """`declared` holds the names that the spec declares within namespaces."""
    entities = synopsis.entities
    introduction = _introduction(snippet)
    is_example = _ANNOUNCES_EXAMPLE.search(introduction) is not None
    announces_api = _ANNOUNCES_API.search(introduction) is not None and not is_example
    not_api = _role_of_other_code(snippet, introduction)
    if 2 * sum(map(is_made_up, entities)) > len(entities) or snippet.in_note:
        return not_api
    if synopsis.namespaces:
        return not_api if _uses_namespaces_only(snippet, synopsis, introduction) else "synopsis"
    if not snippet.marked and _ANNOUNCES_BODY.search(introduction):
        return "other"
    if snippet.place.zone is Zone.OVERVIEW and not _specifies(snippet, synopsis):
        return not_api if synopsis.statements or is_example else "other"
    if snippet.marked:
        return "synopsis" if entities or synopsis.faults or not snippet.inline else "other"
    if synopsis.statements or any(map(_is_definition, entities)):
        return not_api
    if snippet.is_described and not _in_clause(snippet) and any(map(_could_be_api, entities)):
        return "synopsis"
    only_calls = all(entity.declaration.kind is Kind.CONSTRUCTOR for entity in entities)
    if is_example or (only_calls and _in_clause(snippet)):
        return not_api
    api = sum(_could_be_api(entity) or entity.declaration.name in declared for entity in entities)
    if api and 2 * api >= len(entities):
        return "synopsis"
    is_unread = (
        synopsis.faults
        and all(e.is_partial for e in entities)
        and (snippet.is_described or announces_api)
    )
    is_constant = announces_api and entities and all(map(_is_constant_or_alias, entities))
    return "synopsis" if is_unread or is_constant else not_api


def _uses_namespaces_only(snippet: Snippet, synopsis: Synopsis, introduction: str) -> bool:
    """Whether code that opens a namespace is an application's all the same."""
    entities = synopsis.entities
    outside = [entity for entity in entities if not entity.namespace]
    uses_it = bool(synopsis.statements) or any(
        _is_definition(entity) or not _could_be_api(entity) for entity in outside
    )
    if snippet.marked or (snippet.is_described and not uses_it):
        return False
    if all(map(_MADE_UP_NAMESPACE.match, synopsis.namespaces)):
        return True
    inside = [entity.declaration for entity in entities if entity.namespace]
    only_specializes = bool(inside) and all(each.specialization is not None for each in inside)
    is_foreign = only_specializes or not synopsis.namespaces & {"sycl", "cl", "ext", "khr"}
    if _ANNOUNCES_EXAMPLE.search(introduction):
        return uses_it or is_foreign or not _ANNOUNCES_API.search(introduction)
    return uses_it and (is_foreign or snippet.place.zone is Zone.OVERVIEW)


def _specifies(snippet: Snippet, synopsis: Synopsis) -> bool:
    """Whether bare code in an overview is more than an illustration."""
    has_clause = any(prose.label for prose in snippet.following)
    in_api_table = snippet.is_described and API_HEADING.search(snippet.column_heading)
    shows_core = any(
        each.members and core_type(each.declaration.name) for each in synopsis.entities
    )
    adds_to_core = shows_core and _ADDS_TO.search(" ".join(p.text[:_NEARBY] for p in snippet.lead))
    return (
        has_clause
        or bool(in_api_table or adds_to_core)
        or any(map(_extends_core, synopsis.entities))
    )


def is_made_up(entity: Entity) -> bool:
    """Whether this has a name like `foo`, or specialises a template for one."""
    names = (entity.declaration.name, *(entity.declaration.specialization or ()))
    return any(_MADE_UP.match(name) for name in names)


def _is_constant_or_alias(entity: Entity) -> bool:
    declaration = entity.declaration
    return declaration.kind is Kind.ALIAS or Qualifier.CONSTEXPR in declaration.qualifiers


def _introduction(snippet: Snippet) -> str:
    """The title, and the sentence that leads up to the code."""
    if not snippet.lead or snippet.marked:
        return snippet.title
    prose = snippet.lead[0]
    if prose.position < snippet.position - 1:
        return snippet.title
    sentences = re.split(r"(?<!e\.g\.)(?<=[.!?]) (?=[A-Z])", prose.text[-_NEARBY:])
    chosen = [s for s in sentences[:-1] if _LOOKS_AHEAD.search(s)] + sentences[-1:]
    if not prose.text.endswith(":"):
        chosen = [s for s in chosen if _LOOKS_AHEAD.search(s) or not _LOOKS_BACK.search(s)]
    return " ".join([snippet.title, *chosen]).strip()


def _extends_core(entity: Entity) -> bool:
    return core_type(entity.declaration.name) is not None and any(
        has_vendor_prefix(member.declaration.name) for member in entity.members
    )


def _is_definition(entity: Entity) -> bool:
    """Code that an application would hold: a function's body, or a class in another style."""
    if entity.namespace or _extends_core(entity):
        return False
    is_users_class = entity.declaration.kind is Kind.CLASS and entity.declaration.name[0].isupper()
    return is_users_class or any(inner.has_statements for inner in entity.walk())


def _could_be_api(entity: Entity) -> bool:
    declaration = entity.declaration
    is_template = declaration.template_parameters is not None
    if entity.is_partial:
        return False  # most likely an object with a constructor's arguments
    if declaration.kind in FUNCTIONS:
        # `queue q(dev);` and `wait(e);` parse as functions too.
        unnamed = [each for each in declaration.parameters if not each.name]
        plain = [each for each in unnamed if re.fullmatch(r"[a-z]\w*(?<!_t)", each.type)]
        has_result = declaration.kind is not Kind.CONSTRUCTOR
        suspicious = len(plain) == len(declaration.parameters) and (plain or not has_result)
        return is_template or not suspicious or bool(declaration.qualifiers)
    if declaration.kind is Kind.VARIABLE:
        qualifiers = declaration.qualifiers
        return is_template or (Qualifier.INLINE in qualifiers and Qualifier.CONSTEXPR in qualifiers)
    if declaration.kind is Kind.ALIAS:
        return is_template or UNSPECIFIED in (declaration.type or "")
    return True
