"""Each profile, on a small made-up tree of its layout."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from syclspec.config import Config, ImplementationConfig
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain import host
from syclspec.toolchain.clang import parse

HEADER = "include/sycl/sycl.hpp"
ANSWER = "namespace sycl { int answer(); }\n"
DPCPP = {
    HEADER: ANSWER,
    "include/sycl/version.hpp": "#define __SYCL_COMPILER_VERSION 20250102\n"
    "#define __LIBSYCL_MAJOR_VERSION 8\n#define __LIBSYCL_MINOR_VERSION 1\n",
}
SYCL_COMPILER = '#!/bin/bash\nexec g++ "${@/#-fsycl/-DOFFLOAD}"\n'
ACPP = {
    "include/AdaptiveCpp/sycl/sycl.hpp": f"static_assert(FROM_DRIVER == 3);\n{ANSWER}",
    "include/AdaptiveCpp/hipSYCL/common/config.hpp": "#define ACPP_VERSION_MAJOR 24\n"
    '#define ACPP_VERSION_MINOR 06\n#define ACPP_VERSION_PATCH 0\n#define ACPP_VERSION_SUFFIX ""\n',
    "bin/acpp": """import os, sys
here, given = os.path.dirname(__file__), sys.argv[2:]
if "-c" in given:
    print("g++ -isystem", here + "/../include/AdaptiveCpp -DFROM_DRIVER=3 -std=c++20", *given)
else:
    print("g++", *given, f"-L{here}/../lib -lacpp-rt -Wl,-rpath={here}/../lib")
""",
}
SIMSYCL = {HEADER: ANSWER, "include/simsycl/config.hh": '#define SIMSYCL_VERSION "0.1"\n'}


def tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).chmod(0o755)
    return root


def library(path, code="namespace sycl { int answer() { return 42; } }"):
    path.parent.mkdir(exist_ok=True)
    shared = path.suffix == ".so"
    made = path if shared else path.with_suffix(".o")
    command = ["g++", "-fPIC", "-shared" if shared else "-c", "-xc++", "-", "-o", made]
    subprocess.run(command, input=code, text=True, check=True)
    if not shared:
        subprocess.run(["ar", "rc", path, made], check=True)


def found(root, **settings):
    return find_implementation(Config(sycl_root=root, **settings))


def status(implementation, expression="sycl::answer()", *arguments, **options):
    source = f"#include <dlfcn.h>\nint main(int, char** argv) {{ return {expression}; }}"
    program = host.build_program(implementation, source, **options)
    environment = os.environ | implementation.environment()
    return subprocess.run([program, *arguments], env=environment).returncode


@pytest.fixture(autouse=True)
def small_precompiled_header(monkeypatch):
    monkeypatch.setattr(host, "_PRECOMPILED", "#include <sycl/sycl.hpp>\n")


def test_the_installed_one():
    installed = find_implementation(Config())
    assert installed.info.name == "DPC++"
    assert re.fullmatch(r"20\d\d\.\d+\.\d+", installed.info.version)
    assert not installed.compiles_kernels
    assert "--sycl-root" in installed.how_to_get_a_compiler


@pytest.mark.parametrize(
    ("folder", "files", "expected"),
    [
        ("mine", {HEADER: ""}, ("mine", "unknown", "c++17")),
        ("old", {HEADER: "", "include/hipSYCL/x.hpp": ""}, ("AdaptiveCpp", "unknown", "c++17")),
        ("my acpp", ACPP, ("AdaptiveCpp", "24.06.0", "c++20")),
        ("sim", SIMSYCL, ("SimSYCL", "0.1", "c++20")),
        ("build", DPCPP, ("DPC++", "8.1.0+20250102", "c++17")),
        ("compiler/2025.1", DPCPP, ("DPC++", "2025.1", "c++17")),
        (
            "env",
            DPCPP | {"conda-meta/intel-sycl-rt-2025.3.2-h1_8.json": ""},
            ("DPC++", "2025.3.2", "c++17"),
        ),
    ],
)
def test_each_is_recognised_and_travels_whole(tmp_path, folder, files, expected):
    original = found(tree(tmp_path / folder, files), defines=["MINE"])
    assert (original.info.name, original.info.version, original.standard) == expected
    copy = pickle.loads(pickle.dumps(original))
    assert (type(copy), copy, copy.flags) == (type(original), original, original.flags)


def test_a_build_tree_runs_kernels_with_its_own_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    files = {"bin/clang++": SYCL_COMPILER, "bin/sycl-post-link": "", "include/sycl/CL/cl.h": ""}
    root = tree(tmp_path, DPCPP | files)
    library(root / "lib/libsycl.so")
    assert status(found(root), "sycl::answer() + OFFLOAD", kernels=True) == 43
    assert not parse(found(root), "#include <CL/cl.h>").errors
    assert found(root).list_devices() is None
    assert not found(root, cxx="g++").compiles_kernels
    assert "Leave out --cxx" in found(root, cxx="g++").how_to_get_a_compiler


def test_a_plain_clang_beside_the_runtime_is_no_sycl_compiler(tmp_path):
    root = tree(tmp_path, DPCPP | {"bin/clang++": SYCL_COMPILER, "lib/libsycl.so": ""})
    assert not found(root).compiles_kernels


def test_the_top_of_a_oneapi_installation(tmp_path):
    files = {"bin/icpx": SYCL_COMPILER, "lib/libsycl.so": "", "lib/libintelocl.so": ""}
    root = tree(tmp_path / "compiler/2025.1", DPCPP | files)
    (tmp_path / "compiler/latest").symlink_to("2025.1")
    (tmp_path / "umf/latest/lib").mkdir(parents=True)
    oneapi = found(tmp_path)
    assert (oneapi.info.version, oneapi.compiles_kernels) == ("2025.1", True)
    assert oneapi.environment()["OCL_ICD_FILENAMES"].endswith(f"{root}/lib/libintelocl.so")
    assert f"{tmp_path}/umf/latest/lib" in oneapi.environment()["LD_LIBRARY_PATH"]


def test_adaptivecpp_gets_its_drivers_flags(tmp_path):
    root = tree(tmp_path / "my acpp", ACPP)
    library(root / "lib/libacpp-rt.so")
    assert not parse(found(root), "static_assert(__cplusplus == 202002);").errors
    assert status(found(root), kernels=True) == 42


def test_a_static_runtime_is_shared_with_the_libraries_that_a_program_loads(tmp_path):
    root = tree(tmp_path, SIMSYCL)
    counting = "namespace sycl { int answer() { static int calls; return ++calls; } }"
    library(root / "lib/libsimsycl.a", counting)
    for name in ("envpp", "fmt", "boost_context"):
        library(root / f"lib/lib{name}.a", "")
    loaded = host.build_library(found(root), 'extern "C" int f() { return sycl::answer(); }')
    call = 'sycl::answer(), ((int (*)())dlsym(dlopen(argv[1], RTLD_NOW), "f"))()'
    assert status(found(root), call, loaded) == 2


def test_any_other_is_described(tmp_path):
    root = tree(tmp_path, {"api/sycl/sycl.hpp": f"#include <extra.h>\n{ANSWER}", "x/extra.h": ""})
    library(root / "lib/libacme.so")
    described = ImplementationConfig(
        name="Acme",
        version="2",
        header_dir="api",
        flags=("-I", "{root}/x", "-std=c++20", "-fopenmp"),
        kernel_flags=("-DOFFLOAD=5",),
        libraries=("acme", "m"),
        environment={"ACME_HOME": "{root}"},
    )
    acme = found(root, implementation=described)
    assert (acme.info.name, acme.info.version, acme.standard) == ("Acme", "2", "c++20")
    assert acme.environment()["ACME_HOME"] == str(root)
    assert not parse(acme, "").errors
    assert status(acme, "sycl::answer() + OFFLOAD + (_OPENMP > 0)", kernels=True) == 48


@pytest.mark.parametrize("files", [ACPP, SIMSYCL, DPCPP])
def test_none_borrows_the_installed_runtime(tmp_path, files):
    with pytest.raises(SyclspecError, match=r"no code can run|wrong version"):
        _ = found(tree(tmp_path, files)).runtime


def test_an_unknown_one_links_nothing_of_the_installed_one(tmp_path):
    assert not found(tree(tmp_path, {HEADER: ""})).runtime.link_flags


def test_a_copy_of_the_installed_headers_runs_on_their_runtime(tmp_path):
    (tmp_path / "include").symlink_to(Path(sys.prefix, "include"))
    assert found(tmp_path).runtime_owner == find_implementation(Config())
    assert "has no runtime" in found(tmp_path).runtime_note


CONCEPT = "template <class T> concept any = true;\n"


@pytest.mark.parametrize(
    ("header", "settings", "expected"),
    [
        (CONCEPT, {}, "c++20"),
        ("static_assert(__cplusplus > 202002);", {}, "c++23"),
        (f"{CONCEPT}int broken = nothing;", {}, "c++20"),
        ("", {"std": "C++2b"}, "c++23"),
        ("", {"std": "20"}, "c++20"),
        ("", {"cxx": "g++ -std=gnu++20"}, "gnu++20"),
        (CONCEPT, {"std": "c++17"}, "c++17"),
        ("", {"includes": ["later.hpp"]}, "c++20"),
    ],
)
def test_the_standard(tmp_path, header, settings, expected):
    root = tree(tmp_path, {HEADER: header, "include/later.hpp": CONCEPT})
    assert found(root, **settings).standard == expected


def test_a_compiler_with_arguments(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "g++ -m64 -DGIVEN=7")
    root = tree(tmp_path, {HEADER: "static_assert(GIVEN == 7);"})
    assert not parse(found(root), "").errors
    assert status(found(root), "GIVEN") == 7
    with pytest.raises(SyclspecError, match=r"does not run: .*-mnonsense"):
        parse(found(root, cxx="g++ -mnonsense"), "")


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_the_environment_supplies_libraries_but_no_sycl(tmp_path, monkeypatch, variable):
    named = tree(tmp_path / "named", {HEADER: "#include <helper.h>\nconstexpr int n = 1;"})
    other = tree(tmp_path / "other", {HEADER: "constexpr int n = 2;", "include/sycl/more.hpp": ""})
    helpers = tree(tmp_path / "helpers", {"helper.h": ""})
    monkeypatch.setenv(variable, f"{other}/include:{named}/include:{helpers}")
    leaks = "#if __has_include(<sycl/more.hpp>)\n#error\n#endif\n"
    assert not parse(found(named), f"{leaks}static_assert(n == 1);").errors
    host.build_program(found(named), f"{leaks}static_assert(n == 1); int main() {{}}")


@pytest.mark.parametrize("given", [".", "build/include", "build/include/sycl"])
def test_a_near_miss_is_corrected(tmp_path, given):
    tree(tmp_path / "build", {HEADER: ""})
    with pytest.raises(SyclspecError, match=r"Did you mean --sycl-root .*build\?"):
        found(tmp_path / given)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"include_dirs": ["none"]}, "does not exist"),
        ({"defines": ["1 2"]}, "-DNAME"),
        ({"std": "c++14"}, "Give --std one of"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(SyclspecError, match=words):
        find_implementation(Config(**settings))
