"""Running one side of a check, and reading the log that `trial.hpp` keeps."""

import math
import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from syclspec.checks.runtime import TRIAL_HEADER, RuntimeCheck
from syclspec.checks.runtime.check import NOTES
from syclspec.conformance.building.sources import Code, Prelude
from syclspec.conformance.device import Device
from syclspec.conformance.verdicts import Unsupported

_PARAMETERS = "int specified, uint64_t* log, unsigned char* memory"
# How far apart two results may be, as a share of the larger or of 1. A formula in a spec says what
# is computed, and not how exactly: SYCL allows some functions of a float an error of 2**-10.
TOLERANCE = {"d": 2.0**-40, "f": 2.0**-9, "h": 2.0**-6}


class Note(NamedTuple):
    kind: str
    label: int
    bits: int

    @property
    def number(self) -> float:
        if self.kind in TOLERANCE:
            form = "d" if self.kind == "d" else "f"
            return float(struct.unpack_from(form, struct.pack("Q", self.bits))[0])
        return self.bits - 2**64 if self.kind == "i" and self.bits >= 2**63 else self.bits

    def agrees_with(self, other: "Note") -> bool:
        if self == other or self.kind not in TOLERANCE or self[:2] != other[:2]:
            return self == other
        ours, theirs, room = self.number, other.number, TOLERANCE[self.kind]
        both_nan = math.isnan(ours) and math.isnan(theirs)
        return both_nan or math.isclose(ours, theirs, rel_tol=room, abs_tol=room)

    def __str__(self) -> str:
        match self.kind:
            case "b":
                return "true" if self.bits else "false"
            case "p":
                return f"a pointer to byte {self.bits} of its memory"
            case "n":
                return "another pointer" if self.bits else "nullptr"
            case "s":
                return "the queue's own" if self.bits else "another object"
            case "x":
                return f"elements that come to {self.bits:#x}"
            case "z":
                return f"{self.bits} elements"
        return str(self.number)


class Ending(NamedTuple):
    """How a call threw."""

    kind: str = ""  # "errc", "tolerated", "asynchronous" or "other"; "" if it did not
    code: str = ""
    what: str = ""

    def __str__(self) -> str:
        thrown = "an exception" if self.code == "-" else f"errc::{self.code}"
        return f'{thrown} ("{self.what.strip()[:200]}")'


@dataclass(frozen=True)
class LoggedCall:
    """That of one work-item, or of the host, in one round."""

    round: int
    item: int
    notes: tuple[Note, ...]
    ending: Ending

    @property
    def was_made(self) -> bool:
        """Otherwise its inputs did not suit, or could not be made."""
        return any(note.kind == "c" for note in self.notes)


@dataclass(frozen=True)
class TrialLog:
    calls: tuple[LoggedCall, ...]
    memory: Any  # a row of bytes for each round


def codes_of(check: RuntimeCheck, extension: str, standard: int, origin: str) -> tuple[Code, ...]:
    """The check's own, and then the kernel that it takes, if it takes one."""
    call = check.sample_call
    prelude = Prelude(f'#include "{TRIAL_HEADER}"\n', extension)

    def code(signature: str, body: str, dimensions: int = 0) -> Code:
        return Code(
            prelude=prelude,
            signature=signature,
            body=body,
            origin=origin,
            dimensions=dimensions,
            kernels=call.has_kernel_lambda and not dimensions,
            standard=standard,
        )

    if check.place == "device":
        return (code(_PARAMETERS, check.program(), call.dimensions),)
    if call.kernel_parameters is None:
        return (code(_PARAMETERS, f"const ::sycl::kernel* sample_kernel{{}};\n{check.program()}"),)
    body = f"const ::sycl::kernel* sample_kernel = &given;\n{check.program()}"
    kernel = code(call.kernel_parameters, "out[i] = i;" if call.kernel_parameters else "", 1)
    return code(f"{_PARAMETERS}, ::sycl::kernel given", body), kernel


@lru_cache
def initial_memory(rounds: int, size: int) -> Any:
    """Bytes that make an ordinary number of any type."""
    return np.random.default_rng(0).integers(0x3C, 0x42, (rounds, size), np.uint8)


def observe(
    device: Device, check: RuntimeCheck, codes: tuple[Code, ...], *, specified: bool = False
) -> TrialLog:
    items = check.items or 1
    log = np.zeros((check.rounds * items, NOTES, 2), np.uint64)
    memory = initial_memory(check.rounds, check.bytes_in_a_round).copy()
    arguments = [int(specified), log, memory, *codes[1:]]
    endings = [Ending()] * check.rounds
    if check.place == "device":
        device._launch(codes[0], arguments, check.global_range, check.work_group)
    elif lines := device._call(codes[0], arguments):
        endings = [Ending(*line.split(" ", 2)) for line in lines.split("\n")]
    else:
        raise Unsupported("The device has no host USM for the call's pointers.")
    used = int(np.count_nonzero(log[:, :, 0].any(axis=0)))
    calls = (
        LoggedCall(*divmod(place, items), _notes(words), endings[place // items])
        for place, words in enumerate(log[:, :used].tolist())
    )
    return TrialLog(tuple(calls), memory)


def _notes(words: list[list[int]]) -> tuple[Note, ...]:
    return tuple(Note(chr(head & 0xFF), head >> 8, bits) for head, bits in words if head)
