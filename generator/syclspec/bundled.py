"""Where the project's own specs, headers and conformance suites are."""

from pathlib import Path

from syclspec.model import Extension

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its top.
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]

SPECS = ROOT / "specs"
REFERENCE_INCLUDE = ROOT / "headers" / "reference"
SUITES = ROOT / "tests" / "conformance"
BASELINE = SUITES / "baseline.json"


def is_bundled(extension: Extension) -> bool:
    return Path(extension.file).resolve().is_relative_to(SPECS)


def reference_header(extension: Extension) -> Path | None:
    """Our own implementation of one of our own specs, if there is one."""
    if not is_bundled(extension):
        return None
    return next(REFERENCE_INCLUDE.rglob(f"{extension.short_name}.hpp"), None)
