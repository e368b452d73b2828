"""The checks that need no test, on a made-up extension with planted faults."""

import syclspec
from support import source_block, write_spec
from syclspec.config import Config
from syclspec.conformance import ConformOptions, conform
from syclspec.implementations.implementation import find_implementation

THROWS = "\n_Throws:_ `errc::invalid` if the device does not have `aspect::{}`.\n"
# Each descriptor's clauses, what its query does, and the outcome. The CPU is no GPU.
DESCRIPTORS = {
    "plain": ("", "return 1", "pass"),
    "throws_unasked": ("", 'throw exception(errc::runtime, "")', "fail"),
    "is_not_defined": ("", "int nowhere(); return nowhere()", "fail"),
    "crashes": ("", "abort()", "fail"),
    "refuses_rightly": (THROWS.format("gpu"), 'throw exception(errc::invalid, "")', "pass"),
    "does_not_refuse": (THROWS.format("gpu"), "return 1", "fail"),
    "refuses_wrongly": (THROWS.format("gpu"), 'throw exception(errc::platform, "")', "fail"),
    "refuses_needlessly": (THROWS.format("cpu"), 'throw exception(errc::invalid, "")', "fail"),
    "needs_a_gpu": ("\n_Remarks:_ Only with `aspect::gpu`.\n", "abort()", "unsupported"),
    "may_refuse": (
        "\n_Throws:_ `errc::invalid` on some backends.\n",
        'throw exception(errc::invalid, "")',
        "unsupported",
    ),
}
FUNCTIONS = "namespace sycl::ext::acme {\nvoid defined(queue q);\nvoid undefined(queue q);\n}"
LATER = "#if SYCL_EXT_ACME_LANES >= 2\nnamespace sycl::ext::acme { void later(); }\n#endif"
SUITE = """
from syclspec.testing import *
suite = Suite("sycl_ext_acme_lanes")

@covers("later")
def test_later(device):
    expect(1, 2)

@covers("misspelt")
def test_misspelt(device):
    expect(1, 1)
"""


def descriptor(name, outer="sycl::"):
    members = "using return_type = int;"
    return f"namespace {outer}ext::acme::info::device {{ struct {name} {{ {members} }}; }}\n"


def test_links_queries_and_versions(tmp_path, cpu):
    blocks = [source_block(descriptor(name)) + row[0] for name, row in DESCRIPTORS.items()]
    blocks += [source_block(FUNCTIONS), source_block(LATER) + "\n_Effects:_ None.\n"]
    blocks.append(source_block("namespace sycl { enum class aspect { ext_oneapi_srgb }; }"))
    extension = syclspec.load(write_spec(tmp_path, "\n'''\n".join(blocks), versions=(1, 2)))
    header = tmp_path / "lanes.hpp"
    header.write_text(
        "#define SYCL_EXT_ACME_LANES 1\nnamespace sycl { inline namespace _V1 {\n"
        "namespace ext::acme { inline void defined(queue) {} void undefined(queue); }\n"
        + "".join(
            descriptor(name, "")
            + f"template <> struct detail::is_device_info_desc<ext::acme::info::device::{name}>"
            " : std::true_type { using return_type = int; };\n"
            f"template <> inline int device::get_info<ext::acme::info::device::{name}>() const"
            f" {{ {body}; }}\n"
            for name, (_, body, _) in DESCRIPTORS.items()
        )
        + "}}\n"
    )
    (tmp_path / "test_lanes.py").write_text(SUITE)
    config = Config(device=cpu.filter, tests=(tmp_path,))
    references = {extension.name: header}
    run = conform(
        [extension], find_implementation(config), config, ConformOptions(), references=references
    )
    results = {result.id.rpartition("::")[2]: result for result in run.results}
    outcomes = {name: results[f"{name}/query"].outcome for name in DESCRIPTORS}
    assert outcomes == {name: row[2] for name, row in DESCRIPTORS.items()}
    assert results["refuses_rightly/query"].requirements[0].endswith("/throws")
    assert results["ext_oneapi_srgb/query"].outcome == "pass"
    assert results["defined(queue)/links"].outcome == "pass"
    assert results["undefined(queue)/links"].outcome == "fail"
    assert "acme::undefined(" in results["undefined(queue)/links"].message
    assert results["later()/test_later"].outcome == "unsupported"
    assert results["sycl_ext_acme_lanes/misspelt/test_misspelt"].outcome == "inconclusive"
