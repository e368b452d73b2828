"""What `report` wrote."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    schema_version: Literal[1] = 1
    file: str
    columns: tuple[str, ...]  # one for each implementation's headers, and each of its devices
    extensions: tuple[str, ...]
