"""Pairing two revisions' declarations, and judging how a pair differs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from syclspec.cpp import CLASSES, FUNCTIONS, identifiers
from syclspec.diff.shapes import Shape, Slot
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED

# Whether a program can break when a declaration gains, and when it loses, each qualifier.
_BREAKS_WHEN_GAINED_AND_LOST = {
    Qualifier.CONST: (False, True),
    Qualifier.VOLATILE: (False, True),
    Qualifier.NOEXCEPT: (False, True),
    Qualifier.CONSTEXPR: (False, True),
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
_OVERLOADING = frozenset({Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE})
_QUALIFIER_WORDS = {Qualifier.LVALUE: "only for lvalues", Qualifier.RVALUE: "only for rvalues"}


class Difference(NamedTuple):
    text: str
    breaking: bool


def pair(old: Sequence[Shape], new: Sequence[Shape]) -> list[tuple[Shape | None, Shape | None]]:
    """Each declaration with its counterpart, or with None; removed ones come first."""
    # From the closest likeness to the loosest. The loosest pairs only where there is no choice.
    keys: list[Callable[[Shape], Hashable]] = [
        lambda shape: (shape, frozenset(shape.declaration.qualifiers)),
        lambda shape: (*_overload(shape), _OVERLOADING.intersection(shape.declaration.qualifiers)),
        _overload,
    ]
    left, right = dict(enumerate(old)), dict(enumerate(new))
    counterparts: dict[int, Shape] = {}
    for key in keys:
        waiting = _grouped(left, key)
        for index, shape in list(right.items()):
            if candidates := waiting.get(key(shape)):
                counterparts[index] = left.pop(candidates.pop())
                del right[index]
    waiting = _grouped(left, lambda shape: shape.family)
    for family, indexes in _grouped(right, lambda shape: shape.family).items():
        candidates = waiting.get(family, [])
        only_choice = len(candidates) == len(indexes) == 1
        for index in indexes:
            fitting = (c for c in candidates if only_choice or _serves(left[c], right[index]))
            if (found := next(fitting, None)) is not None:
                candidates.remove(found)
                counterparts[index] = left.pop(found)
    removed: list[tuple[Shape | None, Shape | None]] = [(shape, None) for shape in left.values()]
    return removed + [(counterparts.get(index), shape) for index, shape in enumerate(new)]


def differences(old: Shape, new: Shape) -> Iterator[Difference]:
    before, after = old.declaration, new.declaration
    if before.kind is not after.kind and not {before.kind, after.kind} <= CLASSES:
        yield Difference(f"its kind was {before.kind} and is {after.kind}", True)
        return
    yield from _slots(old.template_parameters, new.template_parameters, "template parameter")
    yield from _slots(old.parameters, new.parameters, "parameter")
    yield from _type(old, new)
    if old.value != new.value:
        promised = old.value is not None and UNSPECIFIED not in old.value
        text = f"its value was {old.value or 'not stated'} and is {new.value or 'not stated'}"
        yield Difference(text, promised)
    yield from (Difference(f"it loses the base {b}", True) for b in sorted(old.bases - new.bases))
    yield from (Difference(f"it gains the base {b}", False) for b in sorted(new.bases - old.bases))
    if before.queried_class != after.queried_class:
        text = f"it queries {after.queried_class}, not {before.queried_class}"
        yield Difference(text, None not in (before.queried_class, after.queried_class))
    if before.since != after.since:
        text = f"it belongs to version {after.since}, not {before.since}"
        yield Difference(text, after.since > before.since)
    yield from _qualifiers(old, new)


def calls_still_compile(old: Shape, new: Shape | None, overloads: Sequence[Shape]) -> bool:
    """Whether some overload serves each call, with and without the default arguments."""
    # One with the very same parameters is there for other objects, or other template arguments.
    overloads = [each for each in overloads if each is new or _overload(each) != _overload(old)]
    slots = old.parameters
    counts = [n for n in range(len(slots) + 1) if all(slot.default for slot in slots[n:])]
    calls = (
        replace(old, parameters=tuple(replace(slot, default=None) for slot in slots[:count]))
        for count in counts
    )
    return old.declaration.kind in FUNCTIONS and all(
        any(_serves_call(call, slots, each) for each in overloads) for call in calls
    )


def _serves_call(call: Shape, slots: Sequence[Slot], overload: Shape) -> bool:
    omitted = zip(
        slots[len(call.parameters) :], overload.parameters[len(call.parameters) :], strict=False
    )
    same_defaults = all(was.default == now.default for was, now in omitted)
    return same_defaults and not any(found.breaking for found in differences(call, overload))


def restricts_its_class(added: Declaration) -> bool:
    """Whether a new member takes something from the users of a class that had none like it."""
    is_special = added.kind is Kind.CONSTRUCTOR or added.name == "operator="
    own_name = added.scope.rpartition("::")[2]
    is_implicit = is_special and all(own_name in identifiers(p.type) for p in added.parameters)
    return Qualifier.PURE in added.qualifiers or (
        is_implicit and Qualifier.DELETED in added.qualifiers
    )


def _overload(shape: Shape) -> tuple[Hashable, ...]:
    return shape.family, tuple((slot.type, slot.pack) for slot in shape.parameters)


def _grouped(
    shapes: dict[int, Shape], key: Callable[[Shape], Hashable]
) -> dict[Hashable, list[int]]:
    """Indexes by key, last first, so that `pop` gives them in the spec's order."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, shape in reversed(shapes.items()):
        groups[key(shape)].append(index)
    return groups


def _serves(old: Shape, new: Shape) -> bool:
    return not any(found.breaking for found in _slots(old.parameters, new.parameters, ""))


def _slots(old: Sequence[Slot], new: Sequence[Slot], noun: str) -> Iterator[Difference]:
    for number, (was, now) in enumerate(zip(old, new, strict=False), 1):
        if (was.type, was.pack) != (now.type, now.pack):
            accepted = _accepts(now.type, was.type) and now.pack >= was.pack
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
    return (slot.type or "a type") + "..." * slot.pack


def _accepts(now: str, was: str) -> bool:
    """Whether every argument for a parameter of the old type suits one of the new."""
    if was.endswith(("*", "&")) and not was.endswith("&&") and was.count("*") <= 1:
        return now in (was, f"const {was}") or was == f"const {now}&"
    return now in (was, f"const {was}&")


def _type(old: Shape, new: Shape) -> Iterator[Difference]:
    if old.type == new.type:
        return
    before, after = old.declaration, new.declaration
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
            yield Difference(f"it is now {word}", gain_breaks)
        elif qualifier in before and qualifier not in after:
            still_callable = qualifier is Qualifier.CONST and Qualifier.STATIC in after
            yield Difference(f"it is no longer {word}", loss_breaks and not still_callable)
