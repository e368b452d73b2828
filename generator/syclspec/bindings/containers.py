"""The converters of values that hold others."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from syclspec.bindings.converters import (
    WORD,
    CallReply,
    CallRequest,
    Converter,
    Number,
    Word,
    refusal,
)
from syclspec.bindings.exceptions import MisfitError


class Optional(Converter):
    def __init__(self, element: Converter) -> None:
        self.tag = f"Optional<{element.tag}>"
        self._element = element

    def write(self, value: Any, request: CallRequest) -> None:
        request += WORD.pack(value is not None)
        if value is not None:
            self._element.write(value, request)

    def read(self, reply: CallReply) -> Any:
        return self._element.read(reply) if reply.word() else None

    def cost(self, value: Any) -> int:
        return 0 if value is None else self._element.cost(value)


def _is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return isinstance(value, list | tuple | Sequence) and not isinstance(value, str)


class Vector(Converter):
    def __init__(self, element: Converter) -> None:
        self.tag = f"Vector<{element.tag}>"
        self._element = element

    def write(self, value: Any, request: CallRequest) -> None:
        if not _is_sequence(value):
            raise refusal("a sequence", value)
        request += WORD.pack(len(value))
        for each in value:
            self._element.write(each, request)

    def read(self, reply: CallReply) -> list[Any]:
        return [self._element.read(reply) for _ in range(reply.word())]

    def cost(self, value: Any) -> int:
        return max(map(self._element.cost, value), default=0)


class Braced(Converter):
    """A fixed number of parts, of which `make` builds the result."""

    def __init__(
        self, cpp: str, parts: Sequence[Converter], make: Callable[[list[Any]], Any] = list
    ) -> None:
        self.tag = f"Braced<{', '.join([cpp, *(part.tag for part in parts)])}>"
        self._parts, self._make = parts, make

    def write(self, value: Any, request: CallRequest) -> None:
        if not _is_sequence(value):
            raise refusal("a sequence", value)
        if len(value) != len(self._parts):
            raise MisfitError(f"expected {len(self._parts)} values, not {len(value)}")
        for part, each in zip(self._parts, value, strict=True):
            part.write(each, request)

    def read(self, reply: CallReply) -> Any:
        return self._make([part.read(reply) for part in self._parts])


class Index(Braced):
    """A range or an id: a tuple or, in one dimension, an int."""

    def __init__(self, cpp: str, dimensions: int, *, as_tuple: bool = False) -> None:
        make = tuple if as_tuple or dimensions > 1 else (lambda values: values[0])
        super().__init__(cpp, [Number("size_t")] * dimensions, make)

    def write(self, value: Any, request: CallRequest) -> None:
        super().write((value,) if isinstance(value, int | np.integer) else value, request)

    def as_word(self) -> Word | None:
        return None if self._parts[1:] else ("Q", None)


class Array(Braced):
    """A vec or an marray."""

    def __init__(self, cpp: str, element: Number, count: int) -> None:
        super().__init__(cpp, [element] * count, lambda values: np.array(values, element.dtype))
        self.dtype, self.count = element.dtype, count

    def write(self, value: Any, request: CallRequest) -> None:
        if isinstance(value, np.ndarray) and value.dtype != self.dtype:
            raise MisfitError(f"expected an array of {self.dtype}, not of {value.dtype}")
        super().write(value, request)
