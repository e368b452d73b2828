"""The calls of one generated module: choosing an overload, compiling it, and making the call."""

import contextlib
import ctypes
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from syclspec.bindings.building import Builder
from syclspec.bindings.calls import Call, Object, Types
from syclspec.bindings.exceptions import NotAvailableError, SyclError
from syclspec.bindings.source import Instance, entry_name, library_source, macro_source
from syclspec.bindings.wire import SIZE, STRING, Reply, Request
from syclspec.generate.python.cpp_types import CppType
from syclspec.toolchain.host import BuildError

_RECEIVER = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)
_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_char_p, _RECEIVER)
_RETURNED, _SYCL_EXCEPTION, _OTHER_EXCEPTION, _NOT_AVAILABLE = range(4)
_MAX_INSTANCES_AHEAD = 32  # of one template; further ones are compiled when they are called
_CAUSE = re.compile(r"(?:error: |(?=undefined reference))(.*)")

_Entry = Callable[[bytes, Any], None]


class Library:
    """`calls` has the overloads of each function, or of each `Class.method`, in the order to try.

    `types` has the module's enums and classes by their C++ names, `enumerators` the C++ names that
    Python cannot spell, and `reference` the path of one of syclspec's reference headers.
    """

    def __init__(
        self,
        extension: str,
        *,
        calls: Mapping[str, Sequence[Call]] = {},
        types: Mapping[str, type] = {},
        enumerators: Mapping[str, str] = {},
        reference: str | None = None,
    ) -> None:
        self._extension = extension
        self._calls = calls
        self._types = Types(types, enumerators)
        self._reference = reference

    def call(self, name: str, /, *args: object, **kwargs: object) -> Any:
        instance, request = self._choose(name, args, kwargs)
        return self._send(name, instance, request).read(instance.call.result)

    def construct(self, name: str, target: Object, /, *args: object, **kwargs: object) -> None:
        self._send(name, *self._choose(name, args, kwargs)).adopt(target)

    def operate(self, name: str, /, *operands: object) -> Any:
        """Like `call`, under Python's rules for operators. One with no result works in place."""
        try:
            instance, request = self._choose(name, operands, {})
        except TypeError:
            return NotImplemented
        result = self._send(name, instance, request).read(instance.call.result)
        return operands[0] if result is None else result

    def macro_value(self, macro: str) -> int:
        return int(self._builder.load(macro_source(macro))[entry_name(0)]())

    def _choose(
        self, name: str, args: Sequence[object], kwargs: Mapping[str, object]
    ) -> tuple[Instance, Request]:
        refusals: list[TypeError | OverflowError] = []
        for call in self._calls[name]:
            try:
                bound = call.signature.bind(*args, **kwargs)
                bound.apply_defaults()
                return self._encode(call, bound.arguments)
            except (TypeError, OverflowError) as refusal:
                refusals.append(refusal)
        for overflow in (each for each in refusals if isinstance(each, OverflowError)):
            raise OverflowError(f"{name}(): {overflow}")
        if len(refusals) == 1:
            raise TypeError(f"{name}(): {refusals[0]}")
        tried = "".join(
            f"\n  {name}({', '.join(call.parameters)}): {refusal}"
            for call, refusal in zip(self._calls[name], refusals, strict=True)
        )
        raise TypeError(f"No overload of {name} takes these arguments:{tried}")

    def _encode(self, call: Call, values: Mapping[str, Any]) -> tuple[Instance, Request]:
        constants: dict[str, str] = {}
        request = Request(self._types, constants)
        for name, cpp in (*call.constants.items(), *call.variables.items()):
            try:
                if name in call.constants:
                    constants[name] = self._literal(cpp, values[name])
                else:
                    request.write(cpp, values[name])
            except (TypeError, OverflowError) as refusal:
                raise type(refusal)(f"argument {name!r}: {refusal}") from None
        return Instance(call, tuple(constants.items())), request

    def _literal(self, cpp: CppType, value: Any) -> str:
        Request(self._types, {}).write(cpp, value)  # raises unless the value is of the type
        if members := self._types.members(cpp.name):
            return f"{cpp.name}::{members[value]}"
        return str(value).lower() if cpp.name == "bool" else str(int(value))

    def _send(self, name: str, instance: Instance, request: Request) -> Reply:
        received: list[bytes] = []
        receiver = _RECEIVER(lambda address, size: received.append(ctypes.string_at(address, size)))
        self._entry(name, instance)(bytes(request.data), receiver)
        reply = Reply(received[0], self._types, dict(instance.constants), request.borrowed)
        status = reply.read(SIZE)
        if status == _RETURNED:
            return reply
        message = reply.read(STRING)
        if status == _SYCL_EXCEPTION:
            raise SyclError(reply.read(STRING), message)
        if status == _NOT_AVAILABLE:
            raise self._not_available(name, message)
        raise RuntimeError(message)

    def _entry(self, name: str, instance: Instance) -> _Entry:
        if instance not in self._entries:
            try:
                self._entries.update(self._compile_alone(instance))
            except BuildError as error:
                cause = _CAUSE.search(error.log)
                said = cause[1] if cause else error.log.partition("\n")[0]
                raise self._not_available(name, said, error.log) from None
        return self._entries[instance]

    @cached_property
    def _entries(self) -> dict[Instance, _Entry]:
        """One compile usually serves the whole module. If it fails, each call gets its own."""
        with contextlib.suppress(BuildError):
            return self._compile(list(self._foreseen()))
        return {}

    def _foreseen(self) -> Iterator[Instance]:
        for call in itertools.chain.from_iterable(self._calls.values()):
            choices = [
                [(name, self._literal(cpp, value)) for value in self._types.members(cpp.name) or ()]
                for name, cpp in call.constants.items()
            ]
            for constants in itertools.islice(itertools.product(*choices), _MAX_INSTANCES_AHEAD):
                yield Instance(call, constants)

    def _compile_alone(self, instance: Instance) -> dict[Instance, _Entry]:
        try:
            return self._compile([instance])
        except BuildError:
            call = instance.call
            code = " ".join([call.expression, call.returns, *call.parameters.values()])
            if includes := self._builder.further_includes(code):
                with contextlib.suppress(BuildError):
                    return self._compile([instance], includes)
            raise

    def _compile(self, instances: Sequence[Instance], includes: str = "") -> dict[Instance, _Entry]:
        if not instances:
            return {}
        library = self._builder.load(includes + library_source(instances, self._types))
        return {each: _ENTRY((entry_name(n), library)) for n, each in enumerate(instances)}

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self._reference)

    def _not_available(self, name: str, cause: str, log: str = "") -> NotAvailableError:
        info = self._builder.implementation.info
        return NotAvailableError(
            f"{info.name} {info.version} does not provide {name} as {self._extension} specifies "
            f"it ({cause}). `syclspec validate` shows what it does provide.",
            log,
        )
