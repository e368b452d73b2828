import os
import shutil
import sys
from functools import partial

import pytest

from made_up import write_implementation
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain import clang, libclang
from syclspec.toolchain.clang import parse, precompile
from syclspec.toolchain.clang_snippets import compile_snippets


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCLSPEC_CACHE_DIR", str(tmp_path / "my cache"))
    code = """constexpr int n = 1;
template <class T> void helper(T x) { x.member(); }
#ifdef EXTRA
constexpr int extra = EXTRA;
#endif"""
    return write_implementation(tmp_path / "my sycl", code)


def found(root, **settings):
    return find_implementation(Config(sycl_root=root, **settings))


def holds(implementation, condition):
    return not parse(implementation, f"static_assert({condition});").errors


def edit_unseen(path, old, new):
    """An edit that keeps the file's size and time."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_edited_header_is_noticed(root):
    assert holds(found(root), "sycl::n == 1")
    assert precompile(found(root)) == precompile(found(root))
    edit_unseen(root / "include/sycl/sycl.hpp", "n = 1;", "n = 2;")
    assert holds(found(root), "sycl::n == 2")


def test_an_edited_header_outside_the_include_path_is_noticed(root):
    outside = root / "outside.txt"
    outside.write_text("constexpr int m = 1;")
    with (root / "include/sycl/sycl.hpp").open("a") as header:
        header.write(f'#include "{outside}"\n')
    assert holds(found(root), "m == 1")
    edit_unseen(outside, "1", "2")
    assert holds(found(root), "m == 2")


def test_flags_and_the_compiler_are_part_of_the_key(root, tmp_path):
    assert holds(found(root, defines=("EXTRA=3",)), "sycl::extra == 3")
    assert not holds(found(root), "sycl::extra == 3")
    wrapper = tmp_path / "c++"
    wrapper.write_text('#!/bin/sh\nexec g++ "$@"\n')
    wrapper.chmod(0o755)
    assert precompile(found(root, cxx=str(wrapper))) != precompile(found(root))


@pytest.mark.parametrize("damage", ["truncate", "delete"])
def test_a_damaged_cache_mends_itself(root, damage):
    implementation = found(root)
    header = precompile(implementation)
    if damage == "truncate":
        header.write_bytes(header.read_bytes()[:100])
    else:
        shutil.rmtree(header.parents[2])
    assert holds(implementation, "sycl::n == 1")


def test_headers_that_do_not_compile_are_placed(root):
    (root / "include/sycl/sycl.hpp").write_text("\n#include <missing.hpp>\n")
    with pytest.raises(SyclspecError, match=r"sycl\.hpp:2: .*missing\.hpp.*-I"):
        precompile(found(root))


def test_missing_builtin_headers_are_named(root, monkeypatch):
    monkeypatch.setattr(clang, "find_libclang", lambda _: libclang.Libclang(None, 18, None))
    assert holds(found(root), "sycl::n == 1")  # g++'s own serve for simple headers
    (root / "include/sycl/sycl.hpp").write_text("#include <immintrin.h>\n")
    with pytest.raises(SyclspecError, match="Clang's own headers"):
        precompile(found(root))


def test_missing_libclang_is_named(root, monkeypatch):
    monkeypatch.setitem(sys.modules, "clang", None)
    with pytest.raises(SyclspecError, match="needs libclang"):
        precompile(found(root))


def test_no_snippet_hides_another(root):
    snippets = [
        *(f"void f{n}() {{ sycl::helper(1); }}" for n in range(3)),
        *(f"int wrong{n} = nothing;" for n in range(30)),
        "int fine;",
        '#include "no such file"',
        "int after = nothing;",
        "int deep = " + "(" * 300 + "1" + ")" * 300 + ";",
        "int last = nothing;",
        "int also_fine;",
    ]
    errors = compile_snippets(partial(parse, found(root)), "", snippets).errors
    assert [text for text, own in zip(snippets, errors, strict=True) if not own] == [
        "int fine;",
        "int also_fine;",
    ]
    assert errors[1][0].line_in("snippet-1") == 1
