"""Pairing two revisions' declarations, and finding the overloads that serve an old call."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from syclspec.core import C_TYPE
from syclspec.cpp import FUNCTIONS
from syclspec.diff.declarations import OF_THE_OBJECT, differences, takes_arguments_of
from syclspec.diff.shapes import Family, Shape, Slot, bare
from syclspec.model import Kind, Qualifier

Pair = tuple[Shape | None, Shape | None]

_NUMBER = re.compile(r"((un)?signed |long )*(bool|char|short|int|long|float|double)")
_MAX_TRIED = 32  # templates that may have taken the place of one function
_ONLY_MEMBERS = frozenset({"operator()", "operator[]", "operator=", "operator->"})


class Overloads:
    """Shapes by the types that their parameters begin with, which keeps each search short."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._by_start: dict[Hashable, list[Shape]] = defaultdict(list)
        for shape in shapes:
            types = _bare_types(shape)
            for count in range(len(types) + 1):
                self._by_start[shape.family, types[:count]].append(shape)

    def has(self, family: Family) -> bool:
        return (family, ()) in self._by_start

    def starting_like(self, shape: Shape) -> list[Shape]:
        return self._by_start.get((shape.family, _bare_types(shape)), [])

    def serve_calls(self, old: Shape, new: Shape | None) -> bool:
        """Whether some overload serves each call, with and without the default arguments."""
        is_for_same_objects = new is not None and _object(new) == _object(old)
        return old.declaration.kind in FUNCTIONS and all(
            any(
                _serves_call(call, old.parameters, each)
                for each in self.starting_like(call)
                # One with the very same parameters is for other objects or template arguments.
                if each is new
                or _overload(each) != _overload(old)
                or not (is_for_same_objects or _object(each) == _object(old))
            )
            for on_object in _by_value_category(old)
            for call in _calls(on_object)
        )

    def ambiguous_with(self, shape: Shape) -> Iterator[Shape]:
        """The others that take the same arguments, thanks to default ones or to references."""
        is_plain = shape.declaration.kind in FUNCTIONS and not shape.template_parameters
        for call in _calls(shape) if is_plain else ():
            for each in self.starting_like(call):
                if (
                    _overload(each) != _overload(shape)
                    and (each.template_parameters, _object(each)) == ((), _object(shape))
                    and all(map(_ties, call.parameters, each.parameters))
                    and all(slot.default for slot in each.parameters[len(call.parameters) :])
                ):
                    yield each

    def losing_calls_to(self, deleted: Shape) -> Iterator[Shape]:
        """The others that could take the arguments which this deleted overload now refuses."""
        for each in self._by_start[deleted.family, ()]:
            if Qualifier.DELETED not in each.declaration.qualifiers and any(
                len(call.parameters) == len(deleted.parameters)
                and all(map(_converts, _bare_types(deleted), _bare_types(call)))
                for call in _calls(each)
            ):
                yield each


def pair(old: Sequence[Shape], new: Sequence[Shape]) -> list[Pair]:
    """Each declaration with its counterpart, or with None; removed ones come first."""
    # From the closest likeness to the loosest.
    keys: list[Callable[[Shape], Hashable]] = [
        lambda shape: (shape, frozenset(shape.declaration.qualifiers)),
        lambda shape: (*_overload(shape), _object(shape), shape.template_parameters, shape.type),
        lambda shape: (*_overload(shape), _object(shape)),
        _overload,
        _operands,
    ]
    left, right = {id(shape): shape for shape in old}, {id(shape): shape for shape in new}
    counterparts: dict[int, Shape] = {}

    def join(before: Shape, after: Shape) -> None:
        counterparts[id(right.pop(id(after)))] = left.pop(id(before))

    for key in keys:
        waiting = _grouped(left.values(), key)
        for shape in list(right.values()):
            if candidates := waiting.get(key(shape)):
                join(candidates.pop(), shape)
    waiting = _grouped(left.values(), lambda shape: shape.family)
    for family, shapes in _grouped(right.values(), lambda shape: shape.family).items():
        if len(shapes) == len(waiting.get(family, ())) == 1:
            join(waiting[family][0], shapes[0])
    unpaired = Overloads(right.values())
    for shape in list(left.values()):
        fitting = (e for e in unpaired.starting_like(shape) if id(e) in right)
        if found := next((each for each in fitting if takes_arguments_of(shape, each)), None):
            join(shape, found)
    templates = _grouped((e for e in right.values() if e.template_parameters), _arity)
    for shape in list(left.values()):
        fitting = (e for e in templates.get(_arity(shape), [])[-_MAX_TRIED:] if id(e) in right)
        if found := next((each for each in fitting if takes_arguments_of(shape, each)), None):
            join(shape, found)
    removed: list[Pair] = [(shape, None) for shape in left.values()]
    return removed + [(counterparts.get(id(shape)), shape) for shape in new]


def is_operator(shape: Shape) -> bool:
    """Whether programs call it by its symbol, and so do not mind if it is a member."""
    declaration = shape.declaration
    name = declaration.name
    is_symbol = name.startswith("operator") and not (name.isidentifier() or " " in name)
    return is_symbol and name not in _ONLY_MEMBERS


def as_free_operator(shape: Shape) -> Shape:
    """With a member's object as its first parameter."""
    declaration, parameters = shape.declaration, shape.parameters
    if declaration.kind is Kind.METHOD:
        const = "const " * (Qualifier.CONST in declaration.qualifiers)
        type_ = f"{const}{shape.family[0].rpartition('::')[0]}&"
        parameters = (Slot(type_, None, False), *parameters)
    dropped = OF_THE_OBJECT | {Qualifier.FRIEND}
    qualifiers = tuple(each for each in declaration.qualifiers if each not in dropped)
    free = replace(declaration, kind=Kind.FUNCTION, qualifiers=qualifiers)
    return replace(shape, declaration=free, parameters=parameters)


def _operands(shape: Shape) -> Hashable:
    """Equal for one function as a hidden friend, as a free one and, if an operator, as a member."""
    if is_operator(shape):
        return shape.declaration.name, _bare_types(as_free_operator(shape))
    if shape.declaration.kind is not Kind.FUNCTION:
        return id(shape)
    scope = shape.family[0].rpartition("::")[0]
    if Qualifier.FRIEND in shape.declaration.qualifiers:
        scope = scope.rpartition("::")[0]
    return scope, shape.declaration.name, _bare_types(shape)


def _calls(shape: Shape) -> Iterator[Shape]:
    """With each number of arguments that its defaults allow."""
    slots = shape.parameters
    for count in range(len(slots) + 1):
        if all(slot.default for slot in slots[count:]):
            given = tuple(replace(slot, default=None) for slot in slots[:count])
            yield replace(shape, parameters=given)


def _by_value_category(shape: Shape) -> list[Shape]:
    """A member without `&` or `&&` is called on lvalues and on rvalues."""
    declaration, both = shape.declaration, (Qualifier.LVALUE, Qualifier.RVALUE)
    is_virtual = Qualifier.VIRTUAL in declaration.qualifiers
    if declaration.kind is not Kind.METHOD or is_virtual or _object(shape).intersection(both):
        return [shape]
    qualified = (replace(declaration, qualifiers=(*declaration.qualifiers, each)) for each in both)
    return [replace(shape, declaration=each) for each in qualified]


def _ties(left: Slot, right: Slot) -> bool:
    """Neither a copy nor a reference is the better match."""
    value, other = sorted((left.type, right.type), key=len)
    is_reference = other.endswith("&") and not value.endswith("&")
    is_same = other.rstrip("&") == value or (bare(other) == value and "*" not in value)
    return left.pack == right.pack and (value == other or (is_reference and is_same))


def _converts(argument: str, parameter: str) -> bool:
    """Only where that is plain. A template's own parameter can be any type."""
    both = (argument, parameter)
    return (
        argument == parameter
        or any(re.fullmatch(r"T\d+", each) for each in both)
        or all(_NUMBER.fullmatch(each) or C_TYPE.fullmatch(each) for each in both)
    )


def _serves_call(call: Shape, slots: Sequence[Slot], overload: Shape) -> bool:
    count = len(call.parameters)
    omitted = zip(slots[count:], overload.parameters[count:], strict=False)
    return (
        all(was.default == now.default for was, now in omitted)
        and overload.constraints <= call.constraints
        and not any(found.breaking for found in differences(call, overload))
    )


def _bare_types(shape: Shape) -> tuple[str, ...]:
    return tuple(bare(slot.type) for slot in shape.parameters)


def _arity(shape: Shape) -> Hashable:
    return shape.family, len(shape.parameters)


def _object(shape: Shape) -> frozenset[Qualifier]:
    return OF_THE_OBJECT.intersection(shape.declaration.qualifiers)


def _overload(shape: Shape) -> tuple[Hashable, ...]:
    return shape.family, tuple((slot.type, slot.pack) for slot in shape.parameters)


def _grouped(
    shapes: Iterable[Shape], key: Callable[[Shape], Hashable]
) -> dict[Hashable, list[Shape]]:
    """Last first, so that `pop` gives them in the spec's order."""
    groups: dict[Hashable, list[Shape]] = defaultdict(list)
    for shape in reversed(list(shapes)):
        groups[key(shape)].append(shape)
    return groups
