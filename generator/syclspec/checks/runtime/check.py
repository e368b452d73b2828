"""A check that is run, and the C++ that runs it."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from syclspec.checks.check import Check, Expect
from syclspec.checks.runtime.sample_call import Inputs, NumberUse, SampleCall
from syclspec.checks.runtime.spec_code import PREFIX

TRIAL_HEADER = Path(__file__).with_name("trial.hpp")
TRIAL = "::syclspec_trial::"  # its namespace
# These agree with that header.
NOTES, BLOCK = 32, 4096
RETURNED, AFTERWARDS = 64, 128

ROUNDS = 12
_CONSTANTS = {NumberUse.FIRST: "0", NumberUse.ALIGNMENT: "16"}
# A kernel's work-groups, and the work-items in each, by its dimensions.
_GROUPS = {1: (12,), 2: (4, 3), 3: (2, 3, 2)}
_ITEMS = {1: (32,), 2: (4, 8), 3: (2, 4, 4)}


class Obstacle(StrEnum):
    """Why a clause gives no check. These are reason codes."""

    NOT_UNDERSTOOD = "not-understood"
    PRECONDITION = "precondition-not-understood"
    CODE_FORBIDDEN = "code-not-allowed"
    NO_SAMPLE = "no-sample"


@dataclass(frozen=True, slots=True)
class RuntimeCheck(Check):
    """`code` is the call, and `setup` declares its arguments.

    With `Expect.VALUE`, `expected` is the body of a function that must do the same; or else the
    call's value is held to `bound`. With `Expect.THROWS` and no `expected`, it must throw nothing.
    """

    call: SampleCall | None = None
    given: str = ""  # C++; inputs for which it is false are passed over
    situation: str = ""  # "`width` > `pitch`"
    bound: str = ""  # C++ that must be true of `result`
    compares_result: bool = True
    compares_identity: bool = False  # only which variable the result refers to
    compares_effects: bool = True  # on memory, and on what `observed` shows
    observed: tuple[tuple[int, str], ...] = ()  # expressions, by the place of their variable
    accessors: tuple[str, ...] = ()  # member calls that show what the result holds: ".size()"
    stated_codes: tuple[str, ...] = ()  # the errc values that the call has no ground to throw
    is_certain: bool = True  # that the arguments are valid, so that a crash is no fault of theirs
    pointers: tuple[str, ...] = ()  # what each block of memory is for

    @property
    def sample_call(self) -> SampleCall:
        assert self.call
        return self.call

    @property
    def bytes_in_a_round(self) -> int:
        return len(self.pointers) * BLOCK

    @property
    def rounds(self) -> int:
        varies = self.place == "device" or any("trial." in each for each in self.setup)
        return ROUNDS if varies else 1

    @property
    def work_group(self) -> tuple[int, ...]:
        """Work-items that are not in the call together would race for its memory."""
        call = self.sample_call
        return (
            _ITEMS[call.dimensions] if call.group or not self.pointers else (1,) * call.dimensions
        )

    @property
    def items(self) -> int:
        """The work-items in a round. The host has none."""
        return math.prod(self.work_group) if self.place == "device" else 0

    @property
    def global_range(self) -> tuple[int, ...]:
        groups = _GROUPS[self.sample_call.dimensions]
        return tuple(count * size for count, size in zip(groups, self.work_group, strict=True))

    def program(self) -> str:
        """A function's body, given `specified`, `log` and `memory`.

        A kernel's also has `item`. The host's has `q` and the pointer `sample_kernel`, and returns
        how each round ended.
        """
        size = self.bytes_in_a_round
        if self.place == "device":
            start = f"auto trial = {TRIAL}in_kernel(item, specified, log, memory, {size});"
            return "\n".join([start, *self._lines()])
        return "\n".join(
            [
                f"return {TRIAL}on_host(q, sample_kernel, specified, {self.rounds}, log, memory,",
                f"    {size}, []({TRIAL}host_trial& trial, ::sycl::queue& q) {{",
                *_indented(self._lines()),
                "});",
            ]
        )

    def _lines(self) -> Iterator[str]:
        call = self.sample_call
        yield from call.aliases
        if call.kernel_parameters is not None:
            yield "const ::sycl::kernel& kernel = *trial.kernel;"
        if call.group == "sycl::sub_group":
            yield f"trial.slice = item.get_sub_group().get_group_linear_id() % 8 * {BLOCK // 8};"
        if call.in_command_group:
            before, within = call.divided(self.setup)
            yield from before
            yield "trial.submit([&](::sycl::handler& cgh) {"
            yield from _indented([*within, *self._steps()])
            yield "});"
        else:
            yield from (*self.setup, *self._steps())

    def _steps(self) -> Iterator[str]:
        call = self.sample_call
        if self.given and call.group:  # a collective needs every work-item or none
            yield f"if (!::sycl::all_of_group(item.get_group(), bool({self.given}))) return;"
        elif self.given:
            yield f"if (!({self.given})) return;"
        for place, variable in enumerate(call.variables):
            if variable.kind == "number":
                yield f"trial.see({place}, {variable.name});"
        if self.expect is Expect.THROWS or self.bound:
            yield "if (trial.specified) return;"  # to tell a crash in the arguments from the call's
        yield "trial.calling();"
        if self.expect is Expect.THROWS:
            yield f"static_cast<void>({self.code});"
        elif self.bound:
            yield f"auto holds = [&](auto result) -> bool {{ return {self.bound}; }};"
            yield f"trial.bounded({self.code}, holds);"
        else:
            yield from self._both_sides()

    def _both_sides(self) -> Iterator[str]:
        result = f"decltype({self.code})"
        if self.compares_result:
            yield f"auto by_spec = [&]() -> {result} {{ {self.expected} }};"
            sides = f"[&]() -> {result} {{ return trial.specified ? by_spec() : {self.code}; }}"
            if self.accessors:
                yield f"auto value = {sides}();"
                yield from (f"trial.see({RETURNED}, value{each});" for each in self.accessors)
            else:
                names = (each.name for each in self.sample_call.variables)
                yield f"trial.result({', '.join([sides, *names])});"
        else:
            yield f"if (trial.specified) [&] {{ {self.expected} }}();"
            yield f"else static_cast<void>({self.code});"
        for place, expression in self.observed:
            yield f"trial.see({AFTERWARDS + place}, {expression});"


@dataclass(frozen=True, slots=True, kw_only=True)
class Derivation:
    """What follows from one requirement: checks that share a verdict, or why there are none."""

    name: str  # the last part of the result's id: "throws"
    subject: str  # a declaration's id
    requirements: tuple[str, ...]
    checks: tuple[RuntimeCheck, ...] = ()
    fallback: tuple[RuntimeCheck, ...] = ()  # the same on the host, if no kernel can call the API
    aspects: tuple[str, ...] = ()  # that the device must have
    obstacle: Obstacle | None = None
    message: str = ""  # the obstacle in words; or what the checks leave out


class TrialInputs(Inputs):
    """Inputs that `trial.hpp` generates, anew for each round."""

    def __init__(self) -> None:
        self.pointers: list[str] = []
        self._taken: set[str] = set()

    def variable(self, name: str) -> str:
        names = (f"{PREFIX}{name}{f'_{n}' if n else ''}" for n in itertools.count())
        self._taken.add(chosen := next(each for each in names if each not in self._taken))
        return chosen

    def number(self, type_: str, actual: str, use: NumberUse, *, uniform: bool) -> str:
        if use is NumberUse.DATA:
            return f"trial.number<{type_}>({'true' * uniform})"
        return _CONSTANTS.get(use) or f"trial.{use.name.lower()}<{type_}>()"

    def memory(self, name: str, type_: str, actual: str) -> str:
        self.pointers.append(f"`{name}`")
        return f"trial.memory<{type_}>()"

    def action(self, *, in_kernel: bool) -> tuple[str, str]:
        """It counts its calls."""
        captures = f"calls = {self.memory('calls', 'unsigned', 'unsigned')}"
        if not in_kernel:
            return captures, " ++*calls; "
        order = "::sycl::memory_order::relaxed, ::sycl::memory_scope::device"
        return captures, f" ++::sycl::atomic_ref<unsigned, {order}>(*calls); "


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
