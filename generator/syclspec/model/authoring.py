"""What `new` and `lint --explain` have to say."""

from dataclasses import dataclass
from typing import Literal

from syclspec.model.findings import Severity


@dataclass(frozen=True, slots=True, kw_only=True)
class NewSpec:
    schema_version: Literal[1] = 1
    extension: str
    file: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleDescription:
    schema_version: Literal[1] = 1
    id: str  # "macro-name"
    severity: Severity
    fixable: bool  # whether `--fix` can correct some of its findings
    text: str  # Markdown; the first paragraph is a summary
    default: bool = True  # whether it runs without being selected

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())
