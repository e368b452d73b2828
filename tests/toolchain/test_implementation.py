import re

import pytest

from made_up import write_implementation
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.clang import parse

VERSION = """#define __SYCL_COMPILER_VERSION 20250102
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 1
"""


def test_the_installed_one_has_its_release():
    info = find_implementation(Config()).info
    assert info.name == "DPC++"
    assert re.fullmatch(r"20\d\d\.\d+\.\d+", info.version)


@pytest.mark.parametrize(
    ("folder", "files", "expected"),
    [
        ("mine", {}, ("mine", "unknown")),
        ("acpp", {"include/hipSYCL/x.hpp": ""}, ("AdaptiveCpp", "unknown")),
        ("build", {"include/sycl/version.hpp": VERSION}, ("DPC++", "8.1.0+20250102")),
        ("compiler/2025.1", {"include/sycl/version.hpp": VERSION}, ("DPC++", "2025.1")),
        (
            "env",
            {
                "include/sycl/version.hpp": VERSION,
                "conda-meta/intel-sycl-rt-2025.3.2-h1_8.json": "",
            },
            ("DPC++", "2025.3.2"),
        ),
    ],
)
def test_name_and_version(tmp_path, folder, files, expected):
    root = write_implementation(tmp_path / folder, "")
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    info = find_implementation(Config(sycl_root=root)).info
    assert (info.name, info.version) == expected


def test_a_build_tree_has_its_opencl_headers_under_sycl(tmp_path):
    root = write_implementation(tmp_path / "build", "")
    (root / "include/sycl/version.hpp").write_text(VERSION)
    (root / "include/sycl/CL").mkdir()
    (root / "include/sycl/CL/only_here.h").write_text("int found;")
    implementation = find_implementation(Config(sycl_root=root))
    assert not parse(implementation, "#include <CL/only_here.h>").errors


@pytest.mark.parametrize("given", [".", "build/include", "build/include/sycl"])
def test_a_near_miss_is_corrected(tmp_path, given):
    write_implementation(tmp_path / "build", "")
    with pytest.raises(SyclspecError, match=r"Did you mean --sycl-root .*build\?"):
        find_implementation(Config(sycl_root=tmp_path / given))


def test_bad_flags_are_refused(tmp_path):
    with pytest.raises(SyclspecError, match="does not exist"):
        find_implementation(Config(include_dirs=(tmp_path / "none",)))
    with pytest.raises(SyclspecError, match="-DNAME"):
        find_implementation(Config(defines=("1 2",)))
