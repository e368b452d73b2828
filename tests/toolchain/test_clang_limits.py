"""libclang's child processes, and the choice of a libclang."""

import os
from functools import partial

import pytest

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain import clang, clang_snippets
from syclspec.toolchain.clang import ClangCrash, included_files, parse
from syclspec.toolchain.libclang import find_libclang

RUNAWAY = """template <int N, class T> struct F {
  static constexpr long v = F<N - 1, T*>::v + F<N - 1, T (*)()>::v; };
template <class T> struct F<0, T> { static constexpr long v = 1; };
long value = F<40, int>::v;"""
GREEDY = "template <class T, T...> struct S {}; __make_integer_seq<S, long, 2000000000> s;"
CRASH = "#pragma clang __debug crash"


@pytest.fixture
def implementation(tmp_path):
    (tmp_path / "include/sycl").mkdir(parents=True)
    (tmp_path / "include/sycl/sycl.hpp").write_text(
        "#ifdef __SYCL_DEVICE_ONLY__\nint on_device;\n#endif\n"
    )
    return find_implementation(Config(sycl_root=tmp_path))


def test_what_is_read_in_the_child_comes_back(implementation):
    files = {"/made/up.hpp": ""}
    parsed = parse(implementation, '#include "/made/up.hpp"', files=files, read=included_files)
    assert "/made/up.hpp" in parsed.data
    with pytest.raises(TypeError, match="has no len"):
        parse(implementation, "", read=len)


def test_device_code_is_read_apart(implementation):
    assert parse(implementation, "int n = on_device;").errors
    assert not parse(implementation, "int n = on_device;", device=True).errors


def test_a_crash_or_runaway_costs_its_own_snippet(implementation, monkeypatch):
    monkeypatch.setattr(clang, "SOURCE_SECONDS", 0.6)
    monkeypatch.setattr(clang_snippets, "_SEARCH_SECONDS", 0.2)
    snippets = ["int a;", RUNAWAY, "int b = nothing;", "int c;", CRASH, "int d;"]
    compiled = clang_snippets.compile_snippets(partial(parse, implementation), "", snippets)
    assert [bool(errors) for errors in compiled.errors] == [False, True, True, False, True, False]
    assert sorted(compiled.crashes) == [1, 4]
    assert "passed its limit" in compiled.crashes[1]
    assert "was killed by" in compiled.crashes[4]


def test_memory_is_bounded(implementation):
    with pytest.raises(ClangCrash, match="3 GiB"):
        parse(implementation, GREEDY)


def test_waiting_is_bounded(implementation, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ClangCrash, match="no answer"):
        parse(implementation, f'#include "{tmp_path}/pipe"', seconds=0.05, precompiled=False)


def test_the_newest_installed_libclang_is_chosen(implementation, monkeypatch):
    monkeypatch.delenv("SYCLSPEC_LIBCLANG", raising=False)
    lib = implementation.root / "lib"
    (lib / "clang/99/include").mkdir(parents=True)
    (lib / "clang/99/include/stddef.h").touch()
    (lib / "libclang.so.13").write_text("not a library")
    chosen = find_libclang(implementation)
    assert (chosen.library, chosen.version) == (lib / "libclang.so.13", 99)
    with pytest.raises(SyclspecError, match="libclang does not load"):
        clang.version(implementation)
    monkeypatch.setenv("SYCLSPEC_LIBCLANG", "packaged")
    assert clang.version(implementation).startswith("18.")
    monkeypatch.setenv("SYCLSPEC_LIBCLANG", str(lib / "none.so"))
    with pytest.raises(SyclspecError, match="no libclang here"):
        find_libclang(implementation)
