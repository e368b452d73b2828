"""The values of which the runner's requests and answers are made."""

import os
import struct
from pathlib import Path
from typing import NamedTuple


class WireValue(NamedTuple):
    """See native/values.hpp for the kinds."""

    kind: str
    width: int
    data: bytes

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")


def text(content: str | Path) -> WireValue:
    return WireValue("s", 1, os.fsencode(content))


def integers(*numbers: int) -> WireValue:
    return WireValue("I", 8, struct.pack(f"={len(numbers)}q", *numbers))
