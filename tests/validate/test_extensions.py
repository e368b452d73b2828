"""Macros, versions, presence, core classes, descriptors and headers of their own."""

import pytest

from made_up import outcomes, run, write_implementation
from support import source_block, write_spec
from syclspec.errors import SyclspecError

MACRO = "SYCL_EXT_ACME_LANES"
SPEC = "namespace sycl::ext::acme { void f(); }"
CODE = "namespace ext::acme { void f(); }"


def check(folder, spec, code, macros=(f"{MACRO} 1",), *, status="supported", versions=(1,), **more):
    headers = more.pop("headers", {})
    path = write_spec(
        folder / status, source_block(spec) + more.pop("prose", ""), versions=versions
    )
    return run([path], write_implementation(folder / "impl", code, macros, **headers), **more)


@pytest.mark.parametrize(
    ("definition", "outcome"),
    [
        ("1", "pass"),
        ("(1 + 1)", "pass"),
        ("2L", "pass"),
        ("3", "fail"),
        ("0", "fail"),
        ("-1", "fail"),
        ("", "fail"),
        ('"1"', "fail"),
        ("sycl::one", "fail"),
    ],
)
def test_macro_needs_a_value_from_the_table(tmp_path, definition, outcome):
    code = f"constexpr int one = 1; {CODE}"
    found = check(tmp_path, SPEC, code, [f"{MACRO} {definition}"], versions=(1, 2))
    assert outcomes(found.results) == {MACRO: outcome, "f": "pass"}
    assert found.results[0].id == f"sycl_ext_acme_lanes/{MACRO}"
    if outcome == "fail":
        assert found.results[0].implementation.text.startswith(f"#define {MACRO}")


def test_api_without_its_macro_is_still_judged(tmp_path):
    found = check(tmp_path, SPEC.replace("f();", "f(); void g();"), CODE, ())
    assert outcomes(found.results) == {MACRO: "fail", "f": "pass", "g": "fail"}
    assert "void f()" in found.results[0].implementation.text


@pytest.mark.parametrize("macros", [(), (f"{MACRO} 0",)])
def test_an_enum_of_the_same_name_is_no_implementation(tmp_path, macros):
    spec = "namespace sycl::ext::acme { enum class level { a = 1 }; void f(level); }"
    found = check(tmp_path, spec, "namespace ext::acme { enum class level { a }; }", macros)
    assert {result.outcome for result in found.results} == {"not-implemented"}


def test_a_proposed_overload_of_an_existing_name_is_no_implementation(tmp_path):
    found = check(tmp_path, SPEC.replace("f()", "f(int)"), CODE, (), status="proposed")
    assert {result.outcome for result in found.results} == {"not-implemented"}


def test_an_api_shipped_under_another_given_extension_is_that_ones(tmp_path):
    specs = [
        write_spec(tmp_path, source_block(SPEC), f"sycl_ext_acme_{n}") for n in ("lanes", "old")
    ]
    found = run(specs, write_implementation(tmp_path / "impl", CODE))
    assert [each.outcome for each in found.results] == ["pass"] * 2 + ["not-implemented"] * 2


@pytest.mark.parametrize(
    ("code", "macros", "expected"),
    [
        ("", [f"{MACRO} 1"], ("fail", "not-implemented")),
        (CODE, [f"{MACRO} 1"], ("fail", "pass")),
        (CODE, [], ("pass", "pass")),
        ("", [], ("pass", "not-implemented")),
    ],
)
def test_a_removed_extension_must_not_be_claimed(tmp_path, code, macros, expected):
    found = check(tmp_path, SPEC, code, macros, status="removed")
    assert tuple(result.outcome for result in found.results) == expected


@pytest.mark.parametrize(("value", "outcome"), [(1, "unsupported"), (2, "fail")])
def test_a_newer_declaration_is_unsupported(tmp_path, value, outcome):
    spec = f"namespace sycl::ext::acme {{\nvoid f();\n#if {MACRO} >= 2\nvoid g();\n#endif\n}}"
    found = check(tmp_path, spec, CODE, [f"{MACRO} {value}"], versions=(1, 2))
    assert outcomes(found.results) == {MACRO: "pass", "f": "pass", "g": outcome}


def test_a_misspelt_macro_is_the_specs_fault(tmp_path):
    path = write_spec(tmp_path, source_block(SPEC))
    path.write_text(path.read_text().replace(MACRO, "SYCL_EXT_ACME_LANE"))
    found = run([path], write_implementation(tmp_path / "impl", CODE))
    assert outcomes(found.results) == {"SYCL_EXT_ACME_LANE": "inconclusive", "f": "pass"}


def test_undescribed_macros_are_listed(tmp_path):
    macros = [f"{MACRO} 1", "SYCL_KHR_MORE 1", "SYCL_EXT_ACME_OFF 0", "SYCL_OTHER 1"]
    found = check(tmp_path, SPEC, CODE, macros, defines=("SYCL_EXT_ACME_FLAG",))
    assert found.undescribed_macros == ("SYCL_EXT_ACME_FLAG", "SYCL_KHR_MORE")
    assert [each.name for each in found.extensions] == ["sycl_ext_acme_lanes"]


def test_additions_to_core_types(tmp_path):
    spec = """
namespace sycl {
enum class aspect { ext_acme_a, ext_acme_b };
class queue { public: bool ext_acme_idle() const; void ext_acme_stop(); };
template <int Dimensions> class nd_item { public: range<Dimensions> ext_acme_span() const; };
}
namespace sycl::ext::acme::property::queue { struct fast {}; struct slow {}; }
"""
    code = """
enum class aspect { cpu, ext_acme_a, ext_acme_c };
class queue { public: bool ext_acme_idle() const; void ext_acme_halt(); };
template <int D = 1> class nd_item { public: range<1> ext_acme_span() const; };
namespace ext::acme::property::queue { struct fast {}; struct slow {}; }
template <> struct is_property<ext::acme::property::queue::fast> : std::true_type {};
template <class P, class C> struct is_property_of : is_property<P> {};
"""
    found = check(tmp_path, spec, code)
    assert outcomes(found.results) == {
        MACRO: "pass",
        "aspect::ext_acme_a": "pass",
        "aspect::ext_acme_b": "fail",
        "queue::ext_acme_idle": "pass",
        "queue::ext_acme_stop": "fail",
        "nd_item::ext_acme_span": "fail",
        "property::queue::fast": "pass pass",  # it is a property, and one of `queue`
        "property::queue::slow": "fail untested",
    }


def test_descriptors_are_queried(tmp_path):
    names = ("good", "narrow", "unregistered", "other_result")
    listed = "".join(f"struct {name} {{ using return_type = size_t; }};\n" for name in names)
    shipped = listed.replace(
        "narrow { using return_type = size_t", "narrow { using return_type = int"
    )
    code = f"""
namespace ext::acme::info::device {{ {shipped} }}
namespace acme = ext::acme::info::device;
template <class P> using result = std::conditional_t<
    std::is_same_v<P, acme::other_result>, bool, typename P::return_type>;
struct device {{
  template <class P>
  std::enable_if_t<!std::is_same_v<P, acme::unregistered>, result<P>> get_info() const;
}};
"""
    found = check(tmp_path, f"namespace sycl::ext::acme::info::device {{\n{listed}}}", code)
    assert [name for name, outcome in outcomes(found.results).items() if outcome != "pass"] == [
        "info::device::narrow",
        "info::device::narrow::return_type",
        "info::device::unregistered",
        "info::device::other_result",
    ]


def test_a_header_of_its_own_is_found(tmp_path):
    spec = "namespace sycl::ext::acme { struct c { int n() const; }; void f(c x); void g(); }"
    headers = {
        "types": f"#define {MACRO} 1\nnamespace ext::acme {{ struct c {{ int n(); }}; }}",
        "calls": "namespace ext::acme { struct c; void f(const c&); }",
        "device": "namespace ext::acme { void g(__device_type = {}); }",
    }
    found = check(tmp_path, spec, "", (), headers=headers)
    expected = {MACRO: "pass", "c": "pass", "c::n": "fail", "f": "pass", "g": "inconclusive"}
    assert outcomes(found.results) == expected
    assert "<sycl/ext/acme/calls.hpp>" in found.results[3].message


def test_without_a_stated_namespace_any_of_the_vendors_will_do(tmp_path):
    code = "namespace ext::acme::experimental { struct c { void f(); }; }"
    found = check(tmp_path, "struct c { void f(); void g(); };", code)
    assert outcomes(found.results) == {MACRO: "pass", "c": "pass", "c::f": "pass", "c::g": "fail"}


def test_a_spec_that_contradicts_itself_is_at_fault(tmp_path):
    spec = "namespace sycl::ext::acme { struct c { int f() const; }; }"
    again = "\n'''\n\n" + source_block("int f();") + "\n_Returns:_ A number.\n"
    found = check(tmp_path, spec, "namespace ext::acme { struct c { int f(); }; }", prose=again)
    assert outcomes(found.results)["c::f"] == "inconclusive"
    assert "The fault is the spec's" in found.results[-1].message


def test_both_sides_of_a_failure(tmp_path):
    spec = "namespace sycl::ext::acme {\nvoid f(const void* p, size_t n);\n}"
    code = "namespace ext::acme {\nvoid f();\nvoid f(void* p,\n       std::size_t n);\n}"
    failure = check(tmp_path, spec, code).results[1]
    for side in (failure.spec, failure.implementation):
        with open(side.file) as file:  # noqa: PTH123
            assert "void* p" in file.readlines()[side.line - 1]
    assert failure.spec.text == "void f(const void* p, size_t n)"
    assert failure.implementation.text == "void f(void* p, std::size_t n);"


@pytest.mark.parametrize(
    ("missing", "nearest"),
    [
        ("void enqueue_fill(int n);", "void fill(int n);"),
        ("void drain(int n);", "void drain(long n);"),  # in another namespace
        ("struct wait_token {};", "token kept();"),  # its neighbour: `token` is not declared there
        ("struct lane_pair {};", "template <typename A, typename B> struct lane_pairs;"),
    ],
)
def test_the_nearest_declaration_to_a_missing_one(tmp_path, missing, nearest):
    spec = f"namespace sycl::ext::acme {{\nint kept();\n{missing}\n}}"
    code = """using token = int;
namespace other {
void drain(long n);
template <typename A, typename B> struct lane_pairs;
}
namespace ext::acme {
token other_thing();
token kept();
void fill(int n);
}"""
    failure = check(tmp_path, spec, code).results[2]
    assert (failure.outcome, failure.implementation.text) == ("fail", nearest)


def test_samples_from_the_configuration(tmp_path):
    spec = "namespace sycl::ext::acme { template <typename Thing> int f(Thing x); }"
    code = """struct rare { int count(); };
namespace ext::acme { template <class T> auto f(T x) -> decltype(x.count()); }"""
    assert outcomes(check(tmp_path, spec, code).results)["f"] == "inconclusive"
    found = check(tmp_path, spec, code, samples={"Thing": ("sycl::rare",)})
    assert outcomes(found.results)["f"] == "pass"


def test_a_reference_header_serves_one_extension(tmp_path):
    reference = tmp_path / "my reference.hpp"
    reference.write_text(f"#define {MACRO} 1\n{SPEC}\n")
    found = check(tmp_path, SPEC, "", (), references={"sycl_ext_acme_lanes": reference})
    assert outcomes(found.results) == {MACRO: "pass", "f": "pass"}
    assert {each.reference for each in found.results} == {"my reference.hpp"}
    reference.write_text("not C++")
    with pytest.raises(SyclspecError, match="reference header does not compile"):
        check(tmp_path, SPEC, "", (), references={"sycl_ext_acme_lanes": reference})


def test_a_generated_header_counts_only_through_an_implementation(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "lanes_api.hpp").write_text(f"// Generated by syclspec\n#define {MACRO} 1\n{SPEC}\n")
    found = check(tmp_path, SPEC, "", (), include_dirs=(folder,))
    assert {result.outcome for result in found.results} == {"not-implemented"}
    found = check(tmp_path, SPEC, "", (), include_dirs=(folder,), includes=("lanes_api.hpp",))
    assert outcomes(found.results) == {MACRO: "pass", "f": "pass"}
    (folder / "lanes.hpp").write_text('#include "lanes_api.hpp"\n')
    found = check(tmp_path, SPEC, "", (), include_dirs=(folder,))
    assert outcomes(found.results) == {MACRO: "pass", "f": "pass"}
    assert found.extensions[0].headers == (str(folder / "lanes.hpp"),)
    with pytest.raises(SyclspecError, match="not found"):
        check(tmp_path, SPEC, "", (), includes=("nowhere.hpp",))


def test_a_declaration_that_a_macro_writes_in_a_private_header_is_found(tmp_path):
    root = write_implementation(tmp_path / "impl", "")
    (root / "include/sycl/detail").mkdir()
    (root / "include/sycl/detail/f.hpp").write_text("namespace sycl::ext::acme { DECLARE(f) }\n")
    public = "#define DECLARE(name) void name();\n#include <sycl/detail/f.hpp>\n"
    (root / "include/sycl/ext/acme/lanes.hpp").write_text(public)
    result = run([write_spec(tmp_path, source_block(SPEC))], root).results[1]
    assert result.outcome == "pass"
    assert result.message == "Checked with <sycl/ext/acme/lanes.hpp> included."


def test_without_a_stated_scope_a_private_one_is_no_failure(tmp_path):
    found = check(
        tmp_path, "void otherwise();", "namespace detail { struct h { void otherwise(); }; }"
    )
    assert found.results[1].outcome == "inconclusive"
