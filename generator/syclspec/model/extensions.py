"""An extension, as read from its spec."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from syclspec.model.declarations import Declaration
from syclspec.model.facts import Fact
from syclspec.model.findings import Finding

CORE = "sycl_core"  # the name of the core specification, which is modelled as an extension is


class Status(StrEnum):
    PROPOSED = "proposed"
    EXPERIMENTAL = "experimental"
    SUPPORTED = "supported"
    DEPRECATED = "deprecated"
    REMOVED = "removed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True, kw_only=True)
class FeatureMacro:
    name: str  # "SYCL_EXT_ACME_LANES"
    values: tuple[int, ...]  # (1, 2)
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Requirement:
    """One clause or description of one declaration."""

    id: str  # the declaration's id, then "/returns"; a second such clause has "/returns-2"
    subject: str  # the declaration's qualified name
    declaration: str  # the declaration's id
    kind: str  # the clause's label in lower case, or "description"
    text: str  # plain text, with code in backticks
    file: str
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Dependency:
    name: str  # "sycl_ext_oneapi_properties"
    target: str | None  # the link as written, if there is one
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    code: str
    file: str
    line: int  # of the code's first line


@dataclass(frozen=True, slots=True, kw_only=True)
class Extension:
    name: str  # "sycl_ext_acme_lanes", always in lower case
    file: str
    status: Status
    feature_macro: FeatureMacro | None
    revision: str = ""  # of the core specification: "SYCL 2020 revision 11"
    summary: str = ""  # the overview's first paragraph
    declarations: tuple[Declaration, ...] = ()  # in the spec's order, a class before its members
    requirements: tuple[Requirement, ...] = ()
    facts: tuple[Fact, ...] = ()  # what the requirements and comments mean
    dependencies: tuple[Dependency, ...] = ()
    examples: tuple[Example, ...] = ()
    findings: tuple[Finding, ...] = ()  # what could not be read or placed

    @property
    def is_core(self) -> bool:
        return self.name == CORE

    @property
    def vendor(self) -> str:
        """ "acme" for sycl_ext_acme_lanes, "khr" for sycl_khr_lanes."""
        return self._name_parts()[0]

    @property
    def short_name(self) -> str:
        """ "lanes" for sycl_ext_acme_lanes."""
        return self._name_parts()[2] or self._name_parts()[0]

    @property
    def namespace(self) -> str:
        """The namespace that SYCL reserves for this vendor."""
        if self.is_core:
            return "sycl"
        return "sycl::khr" if self.vendor == "khr" else f"sycl::ext::{self.vendor}"

    def _name_parts(self) -> tuple[str, str, str]:
        return self.name.removeprefix("sycl_").removeprefix("ext_").partition("_")


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    schema_version: Literal[1] = 1
    extensions: tuple[Extension, ...]
    unreadable: tuple[Finding, ...] = ()  # one for each file that could not be read at all
