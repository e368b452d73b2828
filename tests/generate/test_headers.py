"""Generated headers, compiled after DPC++'s real ones."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import syclspec
from support import REPOSITORY, source_block, write_spec
from syclspec.generate.headers import header_path
from syclspec.generate.headers.comments import doxygen
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.model import Outcome
from syclspec.toolchain import clang
from syclspec.toolchain.host import build_program
from syclspec.validate import validate

sys.path.insert(0, str(REPOSITORY))
from benchmarks.round_trip import RoundTrip, faulty

# In no order that would compile as it stands.
LANES = source_block("""
namespace sycl::ext::acme {

lane_set make_lanes(const device& dev, lane_kind kind = lane_kind::wide);

template <typename Group> Group::id_type first_lane(Group g);

class lane_set {
public:
  using token = /* unspecified */;
  using other_token = /* unspecified */;
  static constexpr size_t max_width = /* implementation-defined */;
  range<1> range() const;
  lane_view<> view() const;
  void wait(token t);
  void wait(other_token t);
#if SYCL_EXT_ACME_LANES >= 2
  void widen(int by = 1);
#endif
};

template <int N = 4> struct lane_view {
  lane_set all;
  friend bool operator==(const lane_view& a, const lane_view& b);
};

enum class lane_kind : /* unspecified */ { narrow = 1, wide };

[[deprecated]] void old_lanes();
extern "C" int acme_lane_total();
struct lane_visitor { virtual void visit(int lane) = 0; };
class lane_id { public: lane_id(int n) : n_(n) {} private: int n_; };
template <aspect A = aspect::ext_acme_lanes> struct needs {};
struct sealed final { [[nodiscard]] int peek() const; };

struct width_key {
  template <int K>
  using value_t = oneapi::experimental::property_value<width_key, std::integral_constant<int, K>>;
};
template <int K> inline constexpr width_key::value_t<K> width;

struct stride { constexpr stride(int v) : value(v) {} int value; };
using stride_key = stride;

namespace info::device { struct peers { using return_type = std::vector<device>; }; }
namespace property::queue { class eager { public: eager() = default; }; }

}

namespace std { template <> struct hash<sycl::ext::acme::lane_set> {
  size_t operator()(const sycl::ext::acme::lane_set& lanes) const;
}; }

namespace sycl {
enum class aspect : /* unspecified */ { ext_acme_lanes };
class queue { ext::acme::lane_set ext_acme_lanes() const; };
}
""")


def generated(folder):
    trip = RoundTrip(syclspec.load_specs([folder]).extensions, folder / "out put")
    return trip, trip.extensions[0]


@pytest.fixture(scope="module")
def lanes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lanes")
    write_spec(folder, LANES, versions=(1, 2))
    return generated(folder)


def test_there_is_one_header_with_its_fragments_beside_it(lanes):
    trip, _ = lanes
    assert sorted(path.name for path in (trip.folder / "include/sycl/ext/acme").iterdir()) == [
        "lanes_api.aspect.inc",
        "lanes_api.hpp",
        "lanes_api.queue.inc",
    ]


def test_round_trip(lanes):
    trip, extension = lanes
    assert trip.complaints(extension) == []


def test_round_trip_notices_a_lost_declaration_and_a_changed_one(tmp_path):
    write_spec(tmp_path, source_block("namespace sycl::ext::acme { int lane(); void rest(); }"))
    trip, extension = generated(tmp_path)
    header = trip.folder / header_path(extension)
    text = header.read_text()
    header.write_text(text.replace("void rest();", ""))
    assert trip.complaints(extension) == ["rest is not seen"]
    header.write_text(text.replace("int lane();", "long lane();"))
    assert [each.partition(":")[0] for each in trip.complaints(extension)] == ["fail"]


def test_a_program_can_use_an_extension_that_the_implementation_lacks(lanes):
    trip, extension = lanes
    program = (
        trip.source(extension)
        + """
        #include <iostream>
        namespace acme = sycl::ext::acme;
        using sycl::ext::oneapi::experimental::properties;
        static_assert(SYCL_EXT_ACME_LANES == 2);

        namespace sycl::ext::acme {
        lane_set make_lanes(const sycl::device&, lane_kind) { return {}; }
        }
        void acme::lane_set::widen(int by) { std::cout << by; }
        template <>
        std::vector<sycl::device> sycl::device::get_info<acme::info::device::peers>() const {
          return {*this, *this};
        }

        int main() {
          sycl::queue q{sycl::cpu_selector_v, acme::property::queue::eager{}};
          acme::make_lanes(q.get_device()).widen();
          std::cout << q.get_device().get_info<acme::info::device::peers>().size();
          properties list{acme::stride{4}, acme::width<3>};
          std::cout << list.get_property<acme::width_key>().value;
          std::cout << list.get_property<acme::stride_key>().value;
        }"""
    )
    assert trip.gcc(program) == []
    built = build_program(trip.implementation, program)
    run = subprocess.run(
        [built], env=os.environ | driver_environment(), capture_output=True, text=True
    )
    assert run.stdout == "1234"


def test_an_earlier_version_leaves_out_later_declarations(lanes):
    trip, extension = lanes
    source = "#define SYCL_EXT_ACME_LANES 1\n" + trip.source(extension, shadow=0)
    [error] = trip.libclang(
        source + "void use(sycl::ext::acme::lane_set s) { s.view(); s.widen(); }"
    )
    assert "no member named 'widen'" in error


def test_fragments_fit_where_they_say_in_the_real_headers(lanes):
    trip, extension = lanes
    real, ours = trip.implementation.header_dir / "sycl", trip.folder / "include/sycl/ext/acme"

    def patched(name, old, new):
        text = (real / name).read_text()
        assert old in text
        return str(real / name), text.replace(old, new, 1)

    member = f'public:\n#include "{ours}/lanes_api.queue.inc"\n'
    queue = patched("queue.hpp", "\npublic:\n  /// Constructs a SYCL queue", f"\n{member}/// ")
    aspect = patched("aspects.hpp", "\n};", f'\n#include "{ours}/lanes_api.aspect.inc"\n}};')
    source = f"""namespace sycl {{ inline namespace _V1 {{
        namespace ext::acme {{ class lane_set; }}
        }} }}
        {trip.source(extension)}
        bool use(const sycl::queue& q) {{
          q.ext_acme_lanes().widen();
          sycl::ext::acme::needs<sycl::aspect::ext_acme_lanes> same = sycl::ext::acme::needs<>{{}};
          return q.get_device().has(sycl::aspect::ext_acme_lanes);
        }}"""
    files = dict((queue, aspect))
    assert not clang.parse(trip.implementation, source, files=files, precompiled=False).errors


def test_the_header_of_a_dependency_is_included(tmp_path):
    write_spec(tmp_path, source_block("namespace sycl::ext::acme { class lane_set {}; }"))
    code = "namespace sycl::ext::other { void join(acme::lane_set lanes); }"
    write_spec(tmp_path, source_block(code), "sycl_ext_other_join")
    trip, _ = generated(tmp_path)
    assert trip.libclang(trip.source(trip.extensions[1]) + "sycl::ext::acme::lane_set s;") == []


def test_names_that_dpcpp_has_for_something_else_do_not_collide(tmp_path):
    opening = "namespace sycl::ext::oneapi::experimental {"
    enum = "enum class cache_level { L1 = 1 }; template <cache_level L> struct tile {};"
    write_spec(tmp_path, source_block(f"{opening} {enum} }}"), "sycl_ext_oneapi_a")
    write_spec(tmp_path, source_block(f"{opening} class prefetch {{}}; }}"), "sycl_ext_oneapi_b")
    trip, _ = generated(tmp_path)
    use = """namespace syclex = sycl::ext::oneapi::experimental;
        syclex::tile<syclex::cache_level::L1> shared;
        syclspec_shadow::sycl_ext_oneapi_b::sycl::ext::oneapi::experimental::prefetch moved;"""
    assert trip.gcc("".join(map(trip.source, trip.extensions)) + use) == []


@pytest.mark.parametrize("value", ["", "0"])
def test_a_macro_that_is_empty_or_zero_claims_nothing(lanes, value):
    trip, extension = lanes
    source = f"#define SYCL_EXT_ACME_LANES {value}\n{trip.source(extension)}"
    assert trip.libclang(source + "void use(sycl::ext::acme::lane_set s) { s.widen(); }") == []


def test_a_member_may_use_the_unshown_parameters_of_a_core_template(tmp_path):
    member = source_block("template <int Space> ElementType* ext_acme_raw() const;")
    write_spec(
        tmp_path, f"This extension adds a member function to the `multi_ptr` class.\n\n{member}"
    )
    trip, extension = generated(tmp_path)
    assert extension.declarations[0].scope == "sycl::multi_ptr"
    assert trip.gcc(trip.source(extension, shadow=1)) == []


def test_overloads_that_differ_only_in_their_constraints_compile(tmp_path):
    code = """namespace sycl::ext::acme { struct list {
        template <typename P> bool has() const;  // only for run-time properties
        template <typename P> static bool has();  // only for the others
        template <> bool has<int>() const;
    }; }"""
    write_spec(tmp_path, source_block(code))
    trip, extension = generated(tmp_path)
    assert trip.gcc(trip.source(extension)) + trip.unseen(extension) == []


def test_prose_stays_in_its_comment(tmp_path):
    prose = [
        "*/ int leak; /*",
        "ends in \\",
        "ends in ??/",
        "turns \u202e round",
        "@endcode \\file <b>",
    ]
    clauses = (
        f"{source_block(f'namespace sycl::ext::acme {{ int f{n}(); }}')}\n_Returns:_ {text}\n\n"
        for n, text in enumerate(prose)
    )
    write_spec(tmp_path, "".join(clauses))
    trip, extension = generated(tmp_path)
    assert len(extension.requirements) == len(prose)
    assert trip.complaints(extension) == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("@file \\brief <b> `a<b>`", ["/// \\@file \\\\brief \\<b\\> `a<b>`"]),
        ("`@a */` ![b](c)", ["/// <tt>\\@a *&zwj;/</tt> !&zwj;[b](c)"]),
        ("Either: - `a - b`; or - c", ["/// Either:", "/// - `a - b`; or", "/// - c"]),
    ],
)
def test_doxygen_sees_text_and_lists(text, lines):
    assert doxygen(text, 100) == lines


def test_validate_passes_a_header_that_is_in_place(tmp_path):
    without_fragments = LANES.partition("namespace std")[0].replace("ext_acme_lanes", "gpu")
    write_spec(tmp_path, without_fragments + "----\n", versions=(1, 2))
    trip, extension = generated(tmp_path)
    references = {extension.name: trip.folder / header_path(extension)}
    run = validate([extension], trip.implementation, syclspec.Config(), references=references)
    assert len(run.results) > 20
    assert [each for each in run.results if each.outcome is not Outcome.PASS] == []


def test_the_round_trip_holds_for_each_real_spec_in_which_lint_finds_no_error(shared, tmp_path):
    extensions = syclspec.load_specs([shared / "corpus/specs"]).extensions
    failed = RoundTrip(extensions, tmp_path).failures()
    excused = faulty(extensions, failed)
    assert {name: found for name, found in failed.items() if name not in excused} == {}
    assert len(extensions) - len(failed) >= 45


def test_the_reference_reads_what_the_system_lists(lanes, tmp_path):
    def machine(name, *caches):
        for index, cache in enumerate(caches):
            folder = tmp_path / name / f"index{index}"
            folder.mkdir(parents=True)
            for file, text in zip(("level", "type", "size"), cache.split(), strict=False):
                (folder / file).write_text(f"{text}\n")
        return tmp_path / name

    header = REPOSITORY / "headers/reference/sycl/ext/oneapi/cache_size.hpp"
    source = f"""#include "{header}"
        #include <iostream>
        int main(int, char** arguments) {{
          for (int level = 1; level <= 3; ++level) {{
            auto bytes = syclspec::reference::listed_cache_size(arguments[1], level);
            std::cout << (bytes ? std::to_string(*bytes) : "unknown") << ' ';
          }}
        }}"""
    assert lanes[0].gcc(source) == []
    program = build_program(lanes[0].implementation, source)

    def sizes(folder: Path):
        return subprocess.run([program, folder], capture_output=True, text=True).stdout.split()

    gap = machine("gap", "1 Instruction 64K", "1 Data 32K", "3 Unified 8388608K")
    assert sizes(gap) == ["32768", "0", str(8 * 2**30)]
    assert sizes(machine("no size", "1 Data", "2 Unified 1K")) == ["unknown", "1024", "0"]
    assert sizes(machine("silent")) == ["unknown"] * 3
