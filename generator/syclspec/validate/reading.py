"""Reading from the compiler's errors and syntax tree what happened to a probe."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from syclspec.checks import Check, Probe, Role
from syclspec.cpp import FUNCTIONS
from syclspec.model import Kind, Qualifier
from syclspec.toolchain.clang import Diagnostic
from syclspec.validate import cursors
from syclspec.validate.cursors import Callee, tidy
from syclspec.validate.overloads import match, wrong_default
from syclspec.validate.trials import Place, State, Trial

MAX_NEIGHBOURS = 500
_NOT_FOUND = re.compile(
    r"(?:no (?:member|type|template|macro) named|use of undeclared identifier|unknown type name)"
    r" '([^']+)'"
)


@dataclass(frozen=True)
class Reading:
    probe: Probe
    errors: Mapping[int, Diagnostic]  # by the number of the check
    cursors: Mapping[str, Any]  # of what the probe declares, by name
    spec_words: frozenset[str]
    friends_only: bool

    def trial(self) -> Trial:
        probe = self.probe
        for number, stray in self.errors.items():
            if not 0 <= number < len(probe.checks):
                complaint = f"the probe does not compile: {tidy(stray.message)}"
                return Trial(probe, State.BLOCKED, "probe", complaint, stray)
        is_usable = False
        is_loose = False
        skipped = False
        for number, check in enumerate(probe.checks):
            error = self.errors.get(number)
            if check.name == "trait" or (skipped and check.name == "property"):
                skipped = error is not None  # this implementation has no such trait
            elif error and (failure := self._failure(check, error)):
                return replace(failure, is_usable=is_usable and failure.state is not State.REFUSED)
            elif check.name in {"call", "call_named"} or re.fullmatch(r"call_\d+", check.name):
                if check.name not in self.cursors:
                    return Trial(probe, State.BLOCKED, "probe", "libclang did not read the probe")
                if self._reaches_special_member():
                    return Trial(probe, State.UNSUITED, "sample", "it reaches another constructor")
                found = match(probe.declaration, self.cursors, check.name, self.spec_words)
                is_loose |= found.is_loose
                if found.loses_output:
                    return self._trial(State.FLAWED, "output", found.complaint, is_usable=True)
                if found.complaint or (check.name == "call" and not self._is_acceptable_friend()):
                    state = State.FLAWED if is_usable else State.REFUSED
                    places = self._places("call")
                    return Trial(probe, state, "overload", found.complaint, places=places)
                is_usable = True
                if check.name == "call" and (complaint := self._misdeclared()):
                    return self._trial(State.FLAWED, "specifier", complaint, is_usable=True)
            elif check.role is Role.USE:
                is_usable = True
        if probe.obstacle:
            return Trial(probe, State.BLOCKED, "probe", probe.obstacle, is_usable=is_usable)
        if not self._callee:
            return self._trial(State.HELD, is_usable=is_usable)
        anything = self._callee.takes_anything and any(
            not parameter.pack for parameter in probe.declaration.parameters
        )
        return self._trial(State.HELD, is_usable=True, is_loose=is_loose, takes_anything=anything)

    def _trial(self, state: State, check: str = "", complaint: str = "", **more: Any) -> Trial:
        return Trial(self.probe, state, check, complaint, places=self._places("call"), **more)

    @cached_property
    def _callee(self) -> Callee | None:
        is_function = self.probe.declaration.kind in FUNCTIONS
        return Callee.of(self.cursors["call"]) if is_function and "call" in self.cursors else None

    def _reaches_special_member(self) -> bool:
        """Whether the sample has turned a constructor template's call into a default or a copy."""
        if not self._callee or not self.probe.declaration.template_parameters:
            return False
        function = self._callee.function
        if cursors.kind(cursors.pattern(function)) == "FUNCTION_TEMPLATE":
            return False
        is_copy = function.is_copy_constructor() or function.is_move_constructor()
        return bool(is_copy or (function.is_default_constructor() and not self._callee.parameters))

    def _is_acceptable_friend(self) -> bool:
        return not self.friends_only or bool(self._callee and self._callee.is_hidden_friend)

    def _misdeclared(self) -> str:
        """What no use can show, for want of constant arguments or of a derived class."""
        qualifiers = self.probe.declaration.qualifiers
        if not (callee := self._callee):
            return ""
        if Qualifier.CONSTEXPR in qualifiers and not callee.is_constexpr:
            return "is not constexpr"
        if Qualifier.VIRTUAL in qualifiers and not callee.function.is_virtual_method():
            return "is not virtual"
        return wrong_default(self.cursors, callee)

    def _failure(self, check: Check, error: Diagnostic) -> Trial | None:
        """None if this error is no fault."""
        probe, declaration = self.probe, self.probe.declaration
        missing = found[1] if (found := _NOT_FOUND.match(error.message)) else ""
        if check.role is Role.CONTEXT or (check.name, check.role) == ("default", Role.LOOKUP):
            return None
        if self._is_excused(check, error):
            return None
        if missing and self._is_own_name(check, missing):
            return self._absent(missing, error)
        if check.role is Role.LOOKUP:
            return None
        is_spec_text = check.role is Role.SPEC or (
            check.name == "use" and declaration.specialization is not None and bool(missing)
        )
        if is_spec_text or check.role in {Role.SAMPLE, Role.OWNER}:
            state = State.BLOCKED if is_spec_text else State.UNSUITED
            complaint = tidy(error.message)
            return Trial(probe, state, check.name, complaint, error, missing)
        is_sample_refused = check.role is Role.USE and check.name != "enum"
        state = State.REFUSED if is_sample_refused else State.FLAWED
        complaint = check.complaint + self._difference(check)
        noted = [(n.file, n.line) for n in (error, *error.notes) if n.file.startswith("/")]
        noted = [each for each in noted if not each[0].startswith("/syclspec/")]
        own = self._places("call")
        is_about_call = declaration.kind in FUNCTIONS and check.name == "call"
        places = (tuple(noted) if is_about_call else ()) or own or tuple(noted)
        return Trial(probe, state, check.name, complaint, error, places=places)

    def _is_excused(self, check: Check, error: Diagnostic) -> bool:
        callee = self._callee
        if check.name == "deleted":
            return "static assertion" not in error.message  # it cannot be called at all
        if check.name == "noexcept":  # an argument's conversion or the result's destructor throws
            return bool(callee and callee.is_noexcept)
        if check.name in {"explicit", "implicit"}:  # another conversion takes part
            is_explicit = bool(callee and callee.function.is_explicit_method())
            return callee is not None and is_explicit == (check.name == "explicit")
        return False

    def _is_own_name(self, check: Check, missing: str) -> bool:
        declaration = self.probe.declaration
        if check.role in {Role.LOOKUP, Role.OWNER}:
            return missing in declaration.qualified_name.split("::")
        is_conversion = missing.startswith("operator ")
        is_own = is_conversion or missing in declaration.qualified_name.split("::")
        return check.role is Role.USE and is_own and check.name != "query"

    def _absent(self, missing: str, error: Diagnostic) -> Trial:
        neighbours: tuple[tuple[str, Place], ...] = ()
        places: tuple[Place, ...] = ()
        if "Owner" in self.cursors:
            owner = cursors.aliased(self.cursors["Owner"]).get_declaration()
            named = (
                (each.spelling, cursors.place(each))
                for each in islice(cursors.members(owner), MAX_NEIGHBOURS)
            )
            neighbours = tuple((name, place) for name, place in named if name and place)
            places = tuple(filter(None, [cursors.place(owner)]))
        return Trial(self.probe, State.ABSENT, "lookup", "", error, missing, places, neighbours)

    def _places(self, call: str) -> tuple[Place, ...]:
        found = None
        if self.probe.declaration.kind in FUNCTIONS:
            callee = Callee.of(self.cursors[call]) if call in self.cursors else None
            found = callee and cursors.place(callee.function)
        elif (alias := self.cursors.get("Itself", self.cursors.get("itself"))) is not None:
            name = self.probe.declaration.name
            named = (node.referenced for node in alias.walk_preorder() if node is not alias)
            own = [each for each in named if each is not None and each.spelling == name]
            found = cursors.place(own[-1]) if own else None
        if not found and "Owner" in self.cursors:
            found = cursors.place(cursors.aliased(self.cursors["Owner"]).get_declaration())
        return (found,) if found else ()

    def _difference(self, check: Check) -> str:
        """What was found in place of the specified type or value."""
        own = self.cursors
        if (
            check.name == "value"
            and (constant := own.get("itself", own.get("constant"))) is not None
        ):
            value = cursors.number(constant)
            return "" if value is None else f", but {value}"
        if check.name != "type" or "Specified" not in own:
            return ""
        actual = own.get("call", own.get("Itself"))
        if actual is None:
            return ""
        found, wanted = cursors.aliased(actual), cursors.aliased(own["Specified"])
        if self.probe.declaration.kind is Kind.ENUM:
            found = found.get_declaration().enum_type.get_canonical()
        return tidy(f": `{found.spelling}`, not `{wanted.spelling}`")
