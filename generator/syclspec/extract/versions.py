"""`since`, where prose gives it and no `#if` does."""

import re
from collections import defaultdict
from dataclasses import replace

from syclspec.extract.clauses import cited_overloads
from syclspec.extract.items import Boundary, Item, Prose, Snippet
from syclspec.extract.registry import Appearance, Record, Registry
from syclspec.extract.sections import Place
from syclspec.extract.spec import Version

_NUMBER = r"(?:version|revision) `?(\d{1,3})`?(?![.\d]\d)"
_SINCE = re.compile(
    r"\b(?:since|starting (?:in|with|from|at)|as of|(?:added|introduced|new) in|available from)"
    rf":? (?:extension )?{_NUMBER}"
    rf"|\b{_NUMBER}(?: of th\w+ \w+)? (?:and|or) (?:later|above|higher|newer)",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(r"\b(SYCL 2020|core SYCL|OpenCL|CUDA|Level Zero|driver|SPIR-V)\b")
_ABOVE_NAMESPACE = re.compile(r"\s*//([^\n]*)\n\s*namespace ")
_ADDITION = re.compile(r"\b(adds?|added|introduces?|introduced|new)\b", re.IGNORECASE)


def apply_versions(items: list[Item], registry: Registry, versions: tuple[Version, ...]) -> None:
    values = {version.value for version in versions}
    if len(values) < 2:
        return
    sections: dict[Place, int] = {}
    above: list[Appearance] = []
    waiting, table = 1, None  # a version that was announced for the next synopsis or table
    for item in items:
        if isinstance(item, Boundary):
            above = []
            if item.kind == "section" or (item.kind == "table" and table is not None):
                waiting, table = 1, None
        elif isinstance(item, Prose) and (value := _stated(item.text, values)):
            if re.fullmatch(r"versions?\W*", item.place.heading, re.IGNORECASE):
                sections[item.place.parent or item.place] = value
            elif subjects := subjects_of_remark(item, above, registry):
                _raise(subjects, value)
            else:
                waiting = value
        elif mentions := registry.mentions.get(item):
            above = mentions
            heading = _stated(_opening_comment(item), values) or 1
            for mention in mentions:
                own = _stated(mention.comment, values) or 1
                _raise([mention.record], max(waiting, heading, own))
            waiting, table = (waiting, item.table) if item.table is not None else (1, None)
    _from_table(registry, versions)
    for record in registry.records:
        _raise([record], max(sections.get(place, 1) for place in record.item.place.outwards()))


def _opening_comment(item: Item) -> str:
    """One above a synopsis's first namespace, which is about all of it."""
    match = isinstance(item, Snippet) and _ABOVE_NAMESPACE.match(item.code)
    return match[1] if match else ""


def subjects_of_remark(prose: Prose, above: list[Appearance], registry: Registry) -> list[Record]:
    """What a remark on versions or standards is about, unless that is still to come."""
    if numbers := set(cited_overloads(prose.text) or prose.overloads):
        return [mention.record for mention in above if numbers.intersection(mention.callouts)]
    if re.search(r"\b(below|following)\b", prose.text):
        return []
    names = [] if prose.describes or prose.label else re.findall(r"`(?:\w+::)*(\w+)", prose.text)
    named = [record for name in names for record in registry.named(name, prose.position)]
    return named or [mention.record for mention in above]


def _stated(text: str, values: set[str]) -> int | None:
    match = _SINCE.search(text)
    if not match or _OF_SOMETHING_ELSE.search(text[max(match.start() - 30, 0) : match.end() + 30]):
        return None
    number = match[1] or match[2]
    return int(number) if number in values else None


def _from_table(registry: Registry, versions: tuple[Version, ...]) -> None:
    """A row such as "Adds `lane_count`" dates a name that has only one declaration."""
    named = defaultdict(list)
    for record in registry.records:
        named[record.declaration.name].append(record)
    for version in versions:
        addition = _ADDITION.search(version.description)
        if addition and version.value.isdecimal():
            added = re.split(r" (?:to|of|for|in|on) (?:the )?`", version.description)[0]
            for name in re.findall(r"`(?:\w+::)*(\w+)(?:\(\))?`", added):
                scopes = {record.declaration.scope for record in named[name]}
                if len(named[name]) == 1 or (len(scopes) == 1 and "overload" not in added):
                    _raise(named[name], int(version.value))


def _raise(records: list[Record], value: int) -> None:
    for record in records:
        if record.declaration.since < value:
            record.declaration = replace(record.declaration, since=value)
