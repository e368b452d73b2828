"""Which SPIR-V instructions a kernel can reach."""

import array
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

_MAGIC = 0x07230203
_HEADER_WORDS = 5
_ENTRY_POINT, _FUNCTION, _FUNCTION_END, _FUNCTION_CALL = 15, 54, 56, 57
OPCODES = {
    "OpLoad": 61,
    "OpStore": 62,
    "OpControlBarrier": 224,
    "OpMemoryBarrier": 225,
    "OpGroupAll": 261,
    "OpGroupAny": 262,
    "OpGroupBroadcast": 263,
    "OpGroupNonUniformElect": 333,
    "OpGroupNonUniformBroadcast": 337,
    "OpGroupNonUniformBallot": 339,
    "OpGroupNonUniformBallotBitCount": 342,
    "OpGroupNonUniformShuffle": 345,
    "OpSubgroupShuffleINTEL": 5571,
    "OpSubgroupShuffleDownINTEL": 5572,
    "OpSubgroupShuffleUpINTEL": 5573,
    "OpSubgroupShuffleXorINTEL": 5574,
    "OpSubgroupBlockReadINTEL": 5575,
    "OpSubgroupBlockWriteINTEL": 5576,
}
Instruction = tuple[int, tuple[int, ...]]  # an opcode and its operands


class Instructions:
    """How often each instruction occurs, by opcode or by name."""

    def __init__(self, reached: list[Instruction], declarations: list[Instruction]) -> None:
        self.reached = reached  # of the functions that the kernel can reach, in the module's order
        self.declarations = declarations  # what stands outside functions: types and constants
        self._counts = Counter(opcode for opcode, _ in reached)

    def __getitem__(self, instruction: int | str) -> int:
        # An unknown name must not read as "absent", or `not in` could never fail.
        if isinstance(instruction, str) and instruction not in OPCODES:
            raise ValueError(f"Give {instruction}'s opcode; the known names are {list(OPCODES)}.")
        return self._counts[OPCODES[instruction] if isinstance(instruction, str) else instruction]

    def __contains__(self, instruction: int | str) -> bool:
        return self[instruction] > 0

    def __repr__(self) -> str:
        named = {name: self[name] for name in OPCODES if name in self}
        return f"<SPIR-V of {self._counts.total()} instructions, among them {named}>"


class _Module(NamedTuple):
    entry_points: dict[bytes, int]  # their functions, by name
    bodies: dict[int | None, list[Instruction]]  # None for what stands outside functions
    callees: dict[int | None, list[int]]


def reachable_instructions(image: bytes, kernel: str) -> Instructions | None:
    """None if the module has no entry point whose name ends in `kernel`."""
    entry_points, bodies, callees = _read(image)
    pending = [each for name, each in entry_points.items() if name.endswith(kernel.encode())]
    reached = set()
    while pending:
        if (each := pending.pop()) not in reached:
            reached.add(each)
            pending += callees[each]
    instructions = [each for name, body in bodies.items() if name in reached for each in body]
    return Instructions(instructions, [*bodies[None]]) if reached else None


@lru_cache(maxsize=4)  # a module holds the kernels of many tests
def _read(image: bytes) -> _Module:
    module = _Module({}, defaultdict(list), defaultdict(list))
    words = array.array("I", image[: len(image) // 4 * 4])
    function, place = None, _HEADER_WORDS
    while place < len(words) and words[0] == _MAGIC:
        opcode, length = words[place] & 0xFFFF, max(words[place] >> 16, 1)
        operands = words[place + 1 : place + length]
        place += length
        if opcode == _ENTRY_POINT:
            module.entry_points[operands[2:].tobytes().partition(b"\0")[0]] = operands[1]
        elif opcode in (_FUNCTION, _FUNCTION_END):
            function = operands[1] if len(operands) > 1 else None
        else:
            module.bodies[function].append((opcode, tuple(operands)))
            if opcode == _FUNCTION_CALL:
                module.callees[function] += operands[2:3]
    return module
