"""A quicker way to repeat a call whose arguments are numbers, enumerators and handles."""

import struct
from collections.abc import Callable
from typing import Any

from syclspec.bindings.builder import Entry
from syclspec.bindings.converters import Chosen, Instance, Number
from syclspec.bindings.instantiation import SELF
from syclspec.bindings.overloads import OverloadMatch
from syclspec.bindings.replies import SHORT_REPLY, reply_of

ShortCall = Callable[[tuple[Any, ...]], Any]


def short_call(name: str, match: OverloadMatch, entry: Entry) -> ShortCall | None:
    """For arguments of the very types that gave the match. It returns `NotImplemented`, with
    nothing called, if their values do not fit."""
    result = match.instantiation.result
    chosen = [(at, each.value) for each, at in match.steps if isinstance(each, Chosen)]
    passed = [(at, each.as_word()) for each, at in match.steps if not isinstance(each, Chosen)]
    words = [(at, *word) for at, word in passed if word]
    # An object that is returned must keep alive those from which it was made.
    lends = any(isinstance(each, Instance) for each, _ in match.steps)
    is_plain = result is None or isinstance(result, Number) or not lends
    if len(words) < len(passed) or not is_plain or match.instantiation.call.returns == SELF:
        return None
    pack = struct.Struct("=" + "".join(code for _, code, _ in words)).pack
    getters = [(at, get) for at, _, get in words]
    defaults = match.defaults
    unpack, convert = result.unpacking() if isinstance(result, Number) else (None, int)

    def call(arguments: tuple[Any, ...]) -> Any:
        values = arguments + defaults
        for at, value in chosen:
            if values[at] != value:
                return NotImplemented
        numbers = []
        for at, get in getters:
            numbers.append(get(values[at]) if get else values[at])
        try:
            request = pack(*numbers)
        except (struct.error, OverflowError):
            return NotImplemented
        short = SHORT_REPLY()
        status = entry(request, short)
        if unpack and not status:
            return convert(unpack(short)[0])
        reply = reply_of(name, status, short)
        return result.read(reply) if result else None

    return call
