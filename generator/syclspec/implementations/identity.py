"""The name and version of an installed or built SYCL implementation."""

import re
from pathlib import Path

# A folder under include/ that only this implementation has.
_OWN_FOLDERS = {
    "AdaptiveCpp": "AdaptiveCpp",
    "hipSYCL": "AdaptiveCpp",
    "simsycl": "SimSYCL",
    "triSYCL": "triSYCL",
}
# Where pip and conda record the package that holds DPC++'s headers.
_PACKAGE_RECORDS = (
    "lib*/python*/site-packages/intel_sycl_rt-*.dist-info",
    "conda-meta/intel-sycl-rt-*.json",
)
_RELEASE = re.compile(r"\d{4}(\.\d+)+")


def identify(root: Path) -> tuple[str, str]:
    """An implementation that we do not know is named after its folder."""
    macros = _version_macros(root / "include/sycl/version.hpp")
    if "__LIBSYCL_MAJOR_VERSION" in macros:
        return "DPC++", _release(root) or _build(macros)
    for folder, name in _OWN_FOLDERS.items():
        if (root / "include" / folder).is_dir():
            return name, "unknown"
    return root.name or str(root), "unknown"


def _version_macros(header: Path) -> dict[str, str]:
    try:
        return dict(re.findall(r"#define +(\w+) +(\d+)", header.read_text(errors="replace")))
    except OSError:
        return {}


def _release(root: Path) -> str | None:
    records = [path.name for pattern in _PACKAGE_RECORDS for path in root.glob(pattern)]
    # The oneAPI toolkit installs into compiler/<release>/.
    names = [*records, root.name] if root.parent.name == "compiler" else records
    return next((found[0] for found in map(_RELEASE.search, names) if found), None)


def _build(macros: dict[str, str]) -> str:
    """A build tree has no release: "9.0.0+20261118" is libsycl's version and the build's date."""
    parts = (macros.get(f"__LIBSYCL_{part}_VERSION", "0") for part in ("MAJOR", "MINOR", "PATCH"))
    date = macros.get("__SYCL_COMPILER_VERSION")
    return ".".join(parts) + (f"+{date}" if date else "")
