"""The entry points of one module, and which of them are compiled together."""

import enum
import re
from functools import cached_property
from typing import TYPE_CHECKING

from syclspec.bindings.builder import Entry, builder_for
from syclspec.bindings.calls import ParameterRole
from syclspec.bindings.converters import CallRequest
from syclspec.bindings.exceptions import NotAvailableError
from syclspec.bindings.functions import OverloadSet
from syclspec.bindings.instantiation import Instantiation, foreseen
from syclspec.bindings.replies import send
from syclspec.bindings.source import enumerators_body, macro_body
from syclspec.bindings.types import ModuleTypes
from syclspec.toolchain.host import BuildError

if TYPE_CHECKING:
    from syclspec.bindings.library import Library

_CAUSE = re.compile(r"(?:error: |(?=undefined reference))(.*)")


class CompiledModule:
    def __init__(self, library: "Library") -> None:
        self._library = library
        self.builder = builder_for(library.reference)
        self.types = ModuleTypes(
            library.types, library.enumerators, self._enumerator_values, self._not_available
        )
        self.functions = {
            name: OverloadSet(name, calls, self.types, self._instantiated, library.short_calls)
            for name, calls in library.calls.items()
        }

    @cached_property
    def plain_bodies(self) -> list[str]:
        """All that can be compiled before any argument is seen."""
        enums = (name for name in self.types.classes if self.types.members(name))
        return [*map(self._enumerators_body, enums), *self.bodies_for(None)]

    def bodies_for(self, cpp_type: str | None) -> list[str]:
        calls = (call for calls in self._library.calls.values() for call in calls)
        return [each.source() for call in calls for each in foreseen(call, self.types, cpp_type)]

    def macro_value(self, macro: str) -> int:
        return send(macro, self._entry(macro, macro_body(macro), []), CallRequest()).word()

    def _instantiated(self, name: str, instantiation: Instantiation) -> Entry:
        """Who calls one template with a type is likely to call the module's others with it."""
        body = instantiation.source()
        if entry := self.builder.entries.get(body):
            return entry
        if body in self.plain_bodies:
            return self._entry(name, body, self.plain_bodies)
        roles, chosen = instantiation.call.roles, instantiation.chosen
        types = {
            cpp for each, cpp in chosen.items() if roles.get(each) is not ParameterRole.CONSTANT
        }
        related = self.bodies_for(types.pop()) if len(types) == 1 else []
        if chosen:
            name += f"<{', '.join(chosen.values())}>"
        return self._entry(name, body, related)

    def _entry(self, name: str, body: str, related: list[str]) -> Entry:
        try:
            return self.builder.entry(body, related)
        except BuildError as error:
            cause = _CAUSE.search(error.log)
            said = cause[1] if cause else error.log.partition("\n")[0]
            raise self._not_available(name, said, error.log) from None

    def _enumerators_body(self, name: str) -> str:
        return enumerators_body(name, self.types.members(name).values())

    def _enumerator_values(self, name: str) -> dict[enum.Enum, int]:
        entry = self._entry(name, self._enumerators_body(name), self.plain_bodies)
        reply = send(name, entry, CallRequest())
        return {member: reply.word() for member in self.types.members(name) if reply.word()}

    def _not_available(self, name: str, cause: str, log: str = "") -> NotAvailableError:
        info = self.builder.implementation.info
        return NotAvailableError(
            f"{info.name} {info.version} does not provide {name} as {self._library.extension} "
            f"specifies it ({cause}). `syclspec validate` shows what it does provide.",
            log,
        )
