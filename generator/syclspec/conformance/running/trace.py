"""Reading what `SYCL_UR_TRACE=2` prints."""

import re
from dataclasses import dataclass

_CALL = re.compile(r"<--- (ur\w+)\((.*)\) -> (\w+)")
_TOKEN = re.compile(r"[(){}]|(?:^|, )\.(\w+) = ")


@dataclass(frozen=True)
class Call:
    """One call to the Unified Runtime."""

    name: str  # "urEnqueueEventsWaitWithBarrier"
    arguments: dict[str, int | str]  # {"numEventsInWaitList": 3, "hQueue": "0x55d0"}
    result: str  # "UR_RESULT_SUCCESS"


def read_trace(printed: str) -> list[Call]:
    return [Call(name, _arguments(listed), end) for name, listed, end in _CALL.findall(printed)]


def _arguments(listed: str) -> dict[str, int | str]:
    starts, depth = [], 0
    for token in _TOKEN.finditer(listed):
        if token[1] is None:
            depth += 1 if token[0] in "({" else -1
        elif depth == 0:
            starts.append(token)
    ends = [*(token.start() for token in starts[1:]), len(listed)]
    values = {token[1]: listed[token.end() : end] for token, end in zip(starts, ends, strict=False)}
    return {name: int(value) if value.isdecimal() else value for name, value in values.items()}
