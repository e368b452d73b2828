"""Calling an entry point, and raising what it threw."""

import ctypes
import struct
from typing import Any

from syclspec.bindings.builder import Entry
from syclspec.bindings.converters import CallReply, CallRequest, String
from syclspec.bindings.exceptions import NotAvailableError, SyclError

SHORT_REPLY = ctypes.c_char * 64
_RETURNED_ELSEWHERE, _SYCL_EXCEPTION = 1, 2
_NEEDS_COMPILER = "needs a SYCL compiler"  # in what `Running.host_support` throws


def send(name: str, entry: Entry, request: CallRequest) -> CallReply:
    short = SHORT_REPLY()
    reply = reply_of(name, entry(bytes(request), short), short)
    if request.borrowed:
        reply.borrowed = request.borrowed
    return reply


def reply_of(name: str, status: int, short: Any) -> CallReply:
    reply = CallReply(ctypes.string_at(*struct.unpack_from("=QQ", short)) if status else short)
    if status <= _RETURNED_ELSEWHERE:
        return reply
    message = String().read(reply)
    if status == _SYCL_EXCEPTION:
        raise SyclError(String().read(reply), message)
    if _NEEDS_COMPILER in message:
        raise NotAvailableError(
            f"For these arguments {name} launches a kernel that is written in C++, and modules "
            "are built without a SYCL compiler. Host memory, such as MemoryUSMHost or a NumPy "
            "array, may do without the kernel."
        )
    raise RuntimeError(message)
