"""Making a call. The work of choosing and compiling is done once for each set of types."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from syclspec.bindings.builder import Entry
from syclspec.bindings.calls import Call, Object, ParameterRole
from syclspec.bindings.converters import CallRequest, Instance
from syclspec.bindings.deduction import plain_scalar
from syclspec.bindings.dpctl_objects import CLASSES
from syclspec.bindings.instantiation import SELF, Instantiation, takes_kernel
from syclspec.bindings.memory import Memory, keep_until
from syclspec.bindings.overloads import OverloadMatch, best_match
from syclspec.bindings.replies import send
from syclspec.bindings.short_calls import ShortCall, short_call
from syclspec.bindings.types import ModuleTypes, element_size
from syclspec.render.python_types import EVENT, KERNEL, QUEUE


class Prepared(NamedTuple):
    match: OverloadMatch
    entry: Entry
    values: tuple[Any, ...]
    request: CallRequest


class OverloadSet:
    """The overloads of one name. `compiled` gives the entry point of an instantiation.

    It adds to `short_calls`, under its name and the arguments' types.
    """

    def __init__(
        self,
        name: str,
        calls: Sequence[Call],
        types: ModuleTypes,
        compiled: Callable[[str, Instantiation], Entry],
        short_calls: dict[Hashable, list[ShortCall]],
    ) -> None:
        self._short_calls = short_calls
        self._name, self._calls, self._types, self._compiled = name, calls, types, compiled
        self._takes_kernel = any(map(takes_kernel, calls))
        self._known: dict[Hashable, list[tuple[OverloadMatch, Entry]]] = {}

    def prepare(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Prepared:
        """Raises `TypeError` or `OverflowError` if no overload takes the arguments."""
        if self._takes_kernel:
            args = tuple(map(plain_scalar, args))
        given = (*args, *kwargs.values()) if kwargs else args
        key = (*map(_shape, given), *kwargs)
        for match, entry in self._known.get(key, ()):
            values, request = given + match.defaults, CallRequest()
            try:
                for converter, place in match.steps:
                    converter.write(values[place], request)
            except (TypeError, OverflowError):
                continue
            return Prepared(match, entry, values, request)
        match, by_type = best_match(self._name, self._calls, self._types, args, kwargs)
        entry = self._compiled(self._name, match.instantiation)
        if by_type:
            self._known.setdefault(key, []).append((match, entry))
            if not (kwargs or self._takes_kernel) and (
                short := short_call(self._name, match, entry)
            ):
                self._short_calls.setdefault((self._name, *map(type, args)), []).append(short)
        values, request = given + match.defaults, CallRequest()
        for converter, place in match.steps:
            converter.write(values[place], request)
        return Prepared(match, entry, values, request)

    def run(self, prepared: Prepared, target: Object | None = None) -> Any:
        """The result, which `target` comes to own if it is given."""
        match, entry, values, request = prepared
        instantiation = match.instantiation
        if self._takes_kernel and ParameterRole.PACK in instantiation.call.roles.values():
            self._check_kernel(values, len(instantiation.pack))
        memory = _memory_in(request.borrowed) if request.borrowed else ()
        if memory:
            queue = next((each for each in values if isinstance(each, CLASSES[QUEUE])), None)
            self._check(match, values, memory, queue)
        reply = send(self._name, entry, request)
        if instantiation.result is None:
            result = values[0] if instantiation.call.returns == SELF else None
        elif target is not None and isinstance(instantiation.result, Instance):
            return instantiation.result.adopt(target, reply)
        else:
            result = instantiation.result.read(reply)
        if memory and isinstance(result, CLASSES[EVENT]):
            keep_until(result, request.borrowed)
        elif memory and queue is not None:
            keep_until(queue.submit_barrier(), request.borrowed)  # type: ignore[attr-defined]
        return result

    def _check_kernel(self, values: Sequence[Any], given: int) -> None:
        """An argument that is not given would keep its value from an earlier launch."""
        kernel: Any = next((each for each in values if isinstance(each, CLASSES[KERNEL])), None)
        if kernel is not None and kernel.num_args != given:
            raise TypeError(
                f"{self._name}(): the kernel takes {kernel.num_args} arguments, not {given}"
            )

    def _check(
        self, match: OverloadMatch, values: Sequence[Any], memory: Sequence[Memory], queue: Any
    ) -> None:
        """What would otherwise end in a fault, or in another object's memory."""
        context = queue and queue.sycl_context
        for each in memory:
            if context and isinstance(each.context, type(context)) and each.context != context:
                raise ValueError(f"{self._name}(): the USM memory is not of the queue's context")
        for name, (element, *sizes) in match.instantiation.call.extents.items():
            count, *rows = (int(values[match.places[size]]) for size in sizes)
            if rows:
                width, height = rows
                count = count * (height - 1) + width if width and height else 0
            needed = count * element_size(match.instantiation.type(element))
            for each in memory:
                if each.owner is values[match.places[name]] and each.size < needed:
                    raise ValueError(
                        f"{self._name}(): argument {name!r}: the call needs {needed} bytes, "
                        f"and the memory has {each.size}"
                    )


def _shape(value: object) -> object:
    """As much of a value's type as the choice of an overload can depend on."""
    if isinstance(value, _COMPOUND):
        if isinstance(value, Object):
            return value._type
        return type(value), frozenset(map(_shape, value))
    return type(value)


_COMPOUND = (Object, tuple, list)


def _memory_in(borrowed: Sequence[object]) -> list[Memory]:
    """The memory among these, and that to which the objects among them refer."""
    found = [each for each in borrowed if isinstance(each, Memory)]
    for each in borrowed:
        if isinstance(each, Object) and each._owners:
            found += _memory_in(each._owners)
    return found
