"""The settings of a job. `syclspec.config_file` reads them from TOML."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import force_setattr


class _Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class Erratum(_Section, frozen=True, kw_only=True):
    """A correction to one spec, kept outside it."""

    extension: str
    name: str | None = None  # the declaration that `scope` places, such as "group_ballot"
    scope: str | None = None  # "sycl::ext::oneapi"
    replace: str | None = None  # C++ as the spec has it; white space does not count
    declaration: str | None = None  # the C++ to read instead
    reason: str = ""

    def __post_init__(self) -> None:
        given = [
            part is not None for part in (self.name, self.scope, self.replace, self.declaration)
        ]
        if given[0] != given[1] or given[2] != given[3] or not any(given):
            raise ValueError("Give `name` with `scope`, or `replace` with `declaration`")


class LintConfig(_Section, frozen=True, kw_only=True):
    select: tuple[str, ...] = ()  # empty means every rule that is on by default
    extend_select: tuple[str, ...] = ()  # rules to run as well
    ignore: tuple[str, ...] = ()


class ImplementationConfig(_Section, frozen=True, kw_only=True):
    """What `sycl_root` does not tell. With a `name`, no built-in profile is tried."""

    name: str | None = None
    version: str | None = None
    header_dir: str = "include"  # which holds sycl/sycl.hpp; relative to the root
    # In each of these, {root} stands for the root.
    flags: tuple[str, ...] = ()  # for every compilation
    kernel_flags: tuple[str, ...] = ()  # to compile and link code that holds kernels
    libraries: tuple[str, ...] = ()  # names as for -l, or paths relative to the root
    link_flags: tuple[str, ...] = ()
    environment: dict[str, str] = {}  # of the processes that run its code


class Config(_Section, frozen=True, kw_only=True):
    """Every setting. `Config()` is the defaults; a command's options override its fields."""

    file: Path | None = None  # where the settings were read from
    root: Path | None = None  # the project's tree, which confines `include::`
    paths: tuple[Path, ...] = ()
    attributes: dict[str, str] = {}  # AsciiDoc attributes set outside the specs
    errata: tuple[Erratum, ...] = ()
    lint: LintConfig = LintConfig()
    templates: Path | None = None
    sycl_root: Path | None = None
    cxx: str | None = None
    std: str | None = None  # "c++20"
    libclang: Path | None = None  # the shared library
    implementation: ImplementationConfig = ImplementationConfig()
    include_dirs: tuple[Path, ...] = ()
    includes: tuple[str, ...] = ()  # headers to read after <sycl/sycl.hpp>
    defines: tuple[str, ...] = ()
    samples: dict[str, tuple[str, ...]] = {}  # template parameter name to sample arguments
    device: str | None = None  # backend:type:number, or a part of that
    tests: tuple[Path, ...] = ()  # folders of conformance suites
    baseline: Path | None = None

    def __post_init__(self) -> None:
        """Programs may give paths as strings, and lists for tuples."""
        for name in ("file", "root", "templates", "sycl_root", "libclang", "baseline"):
            if (path := getattr(self, name)) is not None:
                force_setattr(self, name, Path(path))
        for name in ("paths", "include_dirs", "tests", "includes", "defines"):
            given = getattr(self, name)
            items = [given] if isinstance(given, str | Path) else given
            kind = str if name in ("includes", "defines") else Path
            force_setattr(self, name, tuple(map(kind, items)))
