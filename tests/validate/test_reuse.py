"""Verdicts are reused for the same question, and for no other."""

import os

import pytest

import syclspec
from support import source_block, write_spec
from syclspec.implementations.header_index import HeaderIndex
from syclspec.implementations.implementation import find_implementation

INTERFACE = "namespace sycl::ext::acme {\ntemplate <typename Lane> int width(Lane lane);\n}"
HEADER = """#include <type_traits>
namespace sycl::ext::acme {
template <typename L, typename = std::enable_if_t<!std::is_same_v<L, char16_t>>> int width(L);
}
"""


@pytest.fixture
def check(tmp_path):
    """The declaration is two includes away from `--include`, and outside the include path."""
    write_spec(tmp_path, source_block(INTERFACE))
    (tmp_path / "impl/include/sycl").mkdir(parents=True)
    (tmp_path / "impl/include/sycl/sycl.hpp").write_text("#define SYCL_EXT_ACME_LANES 1\n")
    (tmp_path / "outer.hpp").write_text('#include "inner.hpp"\n')
    (tmp_path / "inner.hpp").write_text(HEADER)

    def outcomes(steps=None, **settings):
        includes = [tmp_path / "outer.hpp"]
        config = syclspec.Config(sycl_root=tmp_path / "impl", includes=includes, **settings)
        progress = (steps if steps is not None else []).append
        return [
            r.outcome for r in syclspec.validate_specs(tmp_path, config, progress=progress).results
        ]

    assert outcomes() == ["pass", "pass"]
    return outcomes


def test_the_same_question_compiles_no_probe(check):
    steps = []
    assert (check(steps), steps) == (["pass", "pass"], [])


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("inner.hpp", "int width", "int wodth", ["pass", "fail"]),
        ("impl/include/sycl/sycl.hpp", "1", "7", ["fail", "pass"]),
        ("sycl_ext_acme_lanes.asciidoc", "int width", "int depth", ["pass", "fail"]),
    ],
)
def test_an_edit_that_keeps_size_and_time_is_seen(check, tmp_path, file, old, new, expected):
    path = tmp_path / file
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check() == expected


def test_other_samples_are_another_question(check):
    assert check(samples={"Lane": ("char16_t",)}) == ["pass", "fail"]


def test_what_a_found_header_includes_from_elsewhere_is_watched(check, tmp_path):
    (tmp_path / "impl/include/sycl/lanes.hpp").write_text(
        '#include "../../../result.hpp"\n'
        "namespace sycl::ext::acme { template <typename L> result width(L); }\n"
    )
    for result, outcome in (("int", "pass"), ("long", "fail")):
        (tmp_path / "result.hpp").write_text(f"using result = {result};\n")
        run = syclspec.validate_specs(tmp_path, syclspec.Config(sycl_root=tmp_path / "impl"))
        assert run.results[1].outcome == outcome


def test_a_damaged_index_of_the_headers_is_made_again(check, tmp_path):
    header = tmp_path / "impl/include/sycl/lanes.hpp"
    header.write_text("namespace sycl::ext::acme { template <typename L> int width(L); }\n")
    implementation = find_implementation(syclspec.Config(sycl_root=tmp_path / "impl"))
    (HeaderIndex(implementation).prepare() / "table").write_bytes(b"\x81")
    assert [each.file for each in HeaderIndex(implementation).mentions("width")] == [str(header)]
