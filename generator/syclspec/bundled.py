"""Where the project's own specs, headers and conformance suites are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its top.
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]

SPECS = ROOT / "specs"
GENERATED = ROOT / "headers"
REFERENCE_INCLUDE = ROOT / "headers" / "reference"
SUITES = ROOT / "tests" / "conformance"
BASELINE = SUITES / "baseline.json"
