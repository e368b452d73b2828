"""How two revisions of one declaration differ, and which differences break a program."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from syclspec.cpp import CLASSES, FUNCTIONS
from syclspec.diff.shapes import Shape, Slot, bare
from syclspec.model import Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED

OF_THE_OBJECT = frozenset({Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE})
# Whether a program can break when a declaration gains, and when it loses, each qualifier.
_BREAKS_WHEN_GAINED_AND_LOST = {
    Qualifier.CONST: (False, True),
    Qualifier.VOLATILE: (False, True),
    Qualifier.NOEXCEPT: (False, True),
    Qualifier.CONSTEXPR: (False, True),
    Qualifier.CONSTEVAL: (True, True),
    Qualifier.FRIEND: (True, False),
    Qualifier.STATIC: (False, True),
    Qualifier.VIRTUAL: (False, True),
    Qualifier.PURE: (True, False),
    Qualifier.EXPLICIT: (True, False),
    Qualifier.DELETED: (True, False),
    Qualifier.LVALUE: (True, False),
    Qualifier.RVALUE: (True, False),
    Qualifier.FINAL: (True, False),
    Qualifier.NODISCARD: (False, False),
    Qualifier.SCOPED: (True, True),
    Qualifier.DEPRECATED: (False, False),
}
# What serves every use that a lost qualifier served.
_SUCCESSORS = {Qualifier.CONST: Qualifier.STATIC, Qualifier.CONSTEVAL: Qualifier.CONSTEXPR}
_QUALIFIER_WORDS = {
    Qualifier.FRIEND: "a hidden friend",
    Qualifier.LVALUE: "only for lvalues",
    Qualifier.RVALUE: "only for rvalues",
}


class Difference(NamedTuple):
    text: str
    breaking: bool


def differences(old: Shape, new: Shape, ancestors: Container[str] = ()) -> Iterator[Difference]:
    """`ancestors` are the new class's bases at any depth."""
    before, after = old.declaration, new.declaration
    if before.kind is not after.kind and not {before.kind, after.kind} <= CLASSES:
        yield Difference(f"its kind was {before.kind} and is {after.kind}", True)
        return
    deduced = _deduced(old, new)
    templates = new.template_parameters[: len(new.template_parameters) - len(deduced)]
    yield from _slots(old.template_parameters, templates, "template parameter", ())
    yield from (
        Difference(f"template parameter {n[1:]} is new and deduced", False) for n in deduced
    )
    yield from _slots(old.parameters, new.parameters, "parameter", deduced)
    yield from _type(old, new)
    if before.template_parameters is None and templates and before.kind not in FUNCTIONS:
        yield Difference("it is now a template, so its name alone no longer serves", True)
    if Qualifier.VIRTUAL in before.qualifiers and not _keeps_overrides(old, new):
        yield Difference("what overrode it no longer does", True)
    if old.value != new.value:
        promised = old.value is not None and UNSPECIFIED not in old.value
        text = f"its value was {old.value or 'not stated'} and is {new.value or 'not stated'}"
        yield Difference(text, promised)
    for base in sorted(old.bases - new.bases):
        yield Difference(f"it loses the direct base {base}", base not in ancestors)
    yield from (Difference(f"it gains the base {b}", False) for b in sorted(new.bases - old.bases))
    if before.queried_class != after.queried_class:
        text = f"it queries {after.queried_class}, not {before.queried_class}"
        yield Difference(text, None not in (before.queried_class, after.queried_class))
    if before.since != after.since:
        text = f"it belongs to version {after.since}, not {before.since}"
        yield Difference(text, after.since > before.since)
    if before.standard != after.standard:
        text = f"it needs C++{after.standard}, not C++{before.standard}"
        yield Difference(text, after.standard > before.standard)
    if before.device_only != after.device_only:
        text = f"it is {'now' if after.device_only else 'no longer'} only for device code"
        yield Difference(text, after.device_only)
    yield from _qualifiers(old, new)
    yield from _conditions(old, new)


def takes_arguments_of(old: Shape, new: Shape) -> bool:
    found = _slots(old.parameters, new.parameters, "", _deduced(old, new))
    return not any(each.breaking for each in found)


def _keeps_overrides(old: Shape, new: Shape) -> bool:
    before, after = set(old.declaration.qualifiers), set(new.declaration.qualifiers)
    return (
        [slot.type for slot in old.parameters] == [slot.type for slot in new.parameters]
        and old.type == new.type
        and OF_THE_OBJECT.isdisjoint(before ^ after)
        and (Qualifier.NOEXCEPT not in after - before or old.declaration.kind is Kind.DESTRUCTOR)
    )


def _deduced(old: Shape, new: Shape) -> list[str]:
    """The last template parameters, if they are new and each is the whole type of one argument.

    Two arguments could disagree on it, and nothing is deduced from a default argument.
    """
    uses = Counter(bare(slot.type) for slot in new.parameters)
    given = (bare(slot.type) for slot in new.parameters if not slot.default)
    types = {type_ for type_ in given if uses[type_] == 1}
    count = len(new.template_parameters)
    added = [f"T{number}" for number in range(len(old.template_parameters) + 1, count + 1)]
    return added if types.issuperset(added) else []


def _conditions(old: Shape, new: Shape) -> Iterator[Difference]:
    """Whether another condition holds in fewer cases cannot be told, so it is only listed."""
    qualifiers = (Qualifier.NOEXCEPT, Qualifier.EXPLICIT)
    for qualifier, was, now in zip(qualifiers, old.conditions, new.conditions, strict=True):
        gain_breaks, loss_breaks = _BREAKS_WHEN_GAINED_AND_LOST[qualifier]
        if was and now and was != now:
            yield Difference(f"it is {qualifier} if {now}, not if {was}", False)
        elif now and not was:
            gains = qualifier not in old.declaration.qualifiers
            yield Difference(f"it is {qualifier} if {now}", gain_breaks and gains)
        elif was and not now and qualifier not in new.declaration.qualifiers:
            yield Difference(f"it is no longer {qualifier} if {was}", loss_breaks)


def _slots(
    old: Sequence[Slot], new: Sequence[Slot], noun: str, deduced: Sequence[str]
) -> Iterator[Difference]:
    for number, (was, now) in enumerate(zip(old, new, strict=False), 1):
        if (was.type, was.pack) != (now.type, now.pack):
            takes_any = bare(now.type) in deduced and _takes_any(now.type, was.type)
            accepted = (takes_any or _accepts(now.type, was.type)) and now.pack >= was.pack
            yield Difference(
                f"{noun} {number} was {_spelt(was)} and is {_spelt(now)}", not accepted
            )
        elif was.default != now.default:
            text = f"the default of {noun} {number} was {was.default} and is {now.default}"
            if None in (was.default, now.default):
                text = f"{noun} {number} {'gains a' if now.default else 'loses its'} default"
            yield Difference(text, was.default is not None)
        if was.type != now.type and was.default and not now.default:
            yield Difference(f"{noun} {number} loses its default", True)
    for number in range(len(new) + 1, len(old) + 1):
        yield Difference(f"{noun} {number} is gone", True)
    for number, added in enumerate(new[len(old) :], len(old) + 1):
        optional = added.default is not None or added.pack
        yield Difference(f"{noun} {number} is new{' and optional' * optional}", not optional)


def _spelt(slot: Slot) -> str:
    return (slot.written or slot.type or "a type") + "..." * slot.pack


def _takes_any(now: str, was: str) -> bool:
    """`T&` alone takes no temporary, and `T` would copy what was written to."""
    writes = [each.endswith("&") and not each.startswith("const ") for each in (was, now)]
    return now.endswith("&&") or writes[0] == writes[1]


def _accepts(now: str, was: str) -> bool:
    """Whether every argument for a parameter of the old type suits one of the new."""
    if was.endswith(("*", "&")) and not was.endswith("&&") and was.count("*") <= 1:
        return now in (was, f"const {was}") or was == f"const {now}&"
    if was.endswith("&&") and not re.fullmatch(r"T\d+&&", was):  # that one also takes lvalues
        return now in (was, was.rstrip("&")) or (now == f"const {bare(was)}&" and "*" not in was)
    return now in (was, f"const {was}&")


def _type(old: Shape, new: Shape) -> Iterator[Difference]:
    if old.type == new.type:
        return
    before, after = old.declaration, new.declaration
    if Qualifier.SCOPED in before.qualifiers and {old.type, new.type} == {None, "int"}:
        return
    gives = before.kind in FUNCTIONS or before.kind is Kind.INFO_DESCRIPTOR
    # Nobody can depend on a result that was void, or on a type that was left open.
    free = old.type is None or UNSPECIFIED in old.type or (gives and old.type == "void")
    noun = "result" if gives else "type"
    yield Difference(
        f"its {noun} was {before.type or 'not stated'} and is {after.type or 'not stated'}",
        not free,
    )


def _qualifiers(old: Shape, new: Shape) -> Iterator[Difference]:
    before, after = old.declaration.qualifiers, new.declaration.qualifiers
    for qualifier, (gain_breaks, loss_breaks) in _BREAKS_WHEN_GAINED_AND_LOST.items():
        word = _QUALIFIER_WORDS.get(qualifier, qualifier.value)
        if qualifier in after and qualifier not in before:
            takes_temporaries = qualifier is Qualifier.LVALUE and Qualifier.CONST in after
            yield Difference(f"it is now {word}", gain_breaks and not takes_temporaries)
        elif qualifier in before and qualifier not in after:
            still_callable = _SUCCESSORS.get(qualifier) in after
            yield Difference(f"it is no longer {word}", loss_breaks and not still_callable)
