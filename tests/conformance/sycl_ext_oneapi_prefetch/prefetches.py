"""The prefetches in a kernel's SPIR-V, for kernels that prefetch at constant offsets."""

from typing import NamedTuple

from syclspec.testing import unsupported

_EXTENDED, _PREFETCH = 12, 185  # OpExtInst, and prefetch in OpenCL.std
_INT, _ARRAY, _STRUCT, _POINTER, _CONSTANT, _DECORATE = 21, 28, 30, 32, 43, 71
_CACHE_CONTROL = 6442  # CacheControlLoadINTEL
_STEPS = (67, 70)  # OpPtrAccessChain, OpInBoundsPtrAccessChain
_CASTS = (121, 122, 123, 124)
_ORIGINS = (55, 61)  # OpFunctionParameter, OpLoad


class Prefetch(NamedTuple):
    start: int  # in bytes, from the pointer that the kernel was given
    end: int
    level: int | None  # 0 is L1
    policy: int | None


def prefetches(spirv):
    module = _Module(spirv)
    found = [
        module.prefetch(*operands[4:6])
        for opcode, operands in spirv.reached
        if opcode == _EXTENDED and operands[3] == _PREFETCH
    ]
    return sorted(found, key=lambda each: each.start)


class _Module:
    def __init__(self, spirv):
        self.types, self.constants, self.controls = {}, {}, {}
        for opcode, operands in spirv.declarations:
            if opcode in (_INT, _ARRAY, _STRUCT, _POINTER):
                self.types[operands[0]] = opcode, operands[1:]
            elif opcode == _CONSTANT:
                self.constants[operands[1]] = operands[2]
            elif opcode == _DECORATE and operands[1] == _CACHE_CONTROL:
                self.controls[operands[0]] = tuple(operands[2:4])
        self.pointers = {
            operands[1]: (opcode, operands[0], operands[2:])
            for opcode, operands in spirv.reached
            if opcode in _STEPS + _CASTS + _ORIGINS
        }

    def prefetch(self, pointer, count):
        """One that is worked out in a way that is not followed here ends the test."""
        try:
            length = self.constants[count] * self._step(pointer)
            start, control = 0, None
            while True:
                control = control or self.controls.get(pointer)
                opcode, _, operands = self.pointers[pointer]
                if opcode in _ORIGINS:
                    return Prefetch(start, start + length, *(control or (None, None)))
                pointer, *indices = operands
                if opcode in _STEPS:
                    start += self.constants[indices[0]] * self._step(pointer)
        except KeyError:
            unsupported("The compiler did not reduce a prefetch's address and size to constants.")

    def _step(self, pointer):
        _, (_, pointee) = self.types[self.pointers[pointer][1]]
        return self._size(pointee)

    def _size(self, type):
        opcode, operands = self.types[type]
        if opcode == _ARRAY:
            return self._size(operands[0]) * self.constants[operands[1]]
        if opcode == _STRUCT:
            return sum(map(self._size, operands))
        return operands[0] // 8 if opcode == _INT else 8
