"""`lint --compile`, against DPC++'s real headers."""

import json
from pathlib import Path

import pytest

import syclspec
from support import run_syclspec, source_block, write_spec

RULES = ("synopsis-compile", "clause-compile", "example-compile")

SYNOPSIS = source_block("""
namespace sycl {
enum class aspect : /* unspecified */ { ext_acme_lanes };
class queue { bool ext_acme_idle(int lane = 0) const; };
class platform { int ext_acme_rank(); };
template <int Dimensions> class nd_item { ext::acme::lane_set ext_acme_lanes() const; };
}
namespace sycl::ext::acme {
enum class lane_kind { narrow, wide };
class lane_set {
public:
  using token = /* unspecified */;
  explicit lane_set(lane_kind kind);
  token first() const;
  std::size_t width() const;
};
std::size_t lane_count(const device& dev);
template <int Width> int lane_mask(const device& dev);
template <typename To, typename From> To lane_cast(From value);
template <typename T> void lane_swap(T a, T b);
template <typename KernelName, typename F> void launch_lanes(queue q, F f);
namespace info::device { struct max_lanes { using return_type = int; }; }
}
""")


def compiled(paths):
    config = syclspec.Config(lint=syclspec.LintConfig(select=RULES))
    report = syclspec.lint_specs(paths, config, compile=True)
    return [each for each in (*report.findings, *report.incomplete) if each.rule in RULES]


@pytest.fixture
def findings(tmp_path):
    return lambda interface, name="sycl_ext_acme_lanes": compiled(
        write_spec(tmp_path, interface, name)
    )


def example(code):
    return f"\n== Example\n\n{source_block(code)}"


def program(body):
    return f"#include <sycl/sycl.hpp>\nint main() {{\nsycl::device dev;\nsycl::queue q;\n{body}\n}}"


def marked(finding):
    """The text of the spec that the finding points at."""
    line = Path(finding.file).read_text().split("\n")[finding.line - 1]
    return line[finding.column - 1 : finding.column - 1 + finding.length]


@pytest.mark.parametrize(
    ("code", "word", "remedy"),
    [
        ("template <int Count> void fill(std::array<int, Size>& a);", "Size", "`Count`"),
        ("template <typename T>\nvoid fill(T* data,\n          const U& value);", "U", "`T`"),
        ("template <typename T> Result fill(T* data);", "Result", "template parameter"),
        ("template <int N> struct box { using type = vec<float, M>; };", "M", "`N`"),
        ("template <int N, int Half = Count / 2> struct box {};", "Count", "`N`"),
        ("template <int N> vec<int, seq::size()> cut(const vec<int, N>& v);", "seq", "Correct"),
        ("void drain(qeue& q);", "qeue", "`queue`"),
        ("void drain(sycl::qeue& q);", "qeue", "`queue`"),
        ("struct lane_set {};\nlane_sets all_lanes();", "lane_sets", "`lane_set`"),
        ("enum class mode { fast };\nvoid run(mode m = mode::quick);", "quick", "Correct"),
        ("struct box : base_box {};", "base_box", "Correct"),
        ("void run(std::vectr<int> v);", "vectr", "`vector`"),
        ("void run(memory_scope s = memory_scope::workgroup);", "workgroup", "`work_group`"),
        ("template <typename T> struct box {};\nvoid open(box b);", "box", "arguments"),
        ("void run(int a = 0, int b);", "b", "default"),
        ("template <typename G> void run(G g, G::id_type i);", "G::id_type", "typename"),
        ("namespace inner { struct box {}; }\nbox make();", "box", "sycl::ext::acme::inner::box"),
    ],
)
def test_a_fault_in_a_synopsis_is_an_error_at_its_word(findings, code, word, remedy):
    [finding] = findings(source_block(f"namespace sycl::ext::acme {{\n{code}\n}}"))
    assert (finding.rule, finding.severity, marked(finding)) == ("synopsis-compile", "error", word)
    assert remedy in finding.remedy


@pytest.mark.parametrize(
    ("code", "warning"),
    [
        ("void run(handler h);", "by value"),
        ("template <typename Group> typename Group::lane_type lane(Group g);", "`lane_type`"),
    ],
)
def test_a_function_that_nobody_could_call_is_a_warning(findings, code, warning):
    [finding] = findings(source_block(f"namespace sycl::ext::acme {{\n{code}\n}}"))
    assert finding.severity == "warning"
    assert warning in finding.message


def test_a_synopsis_may_rely_on_a_using_directive(findings):
    code = (
        "namespace sycl {\nusing namespace ext::acme;\nclass queue { lane_set ext_acme_all(); };\n}"
    )
    assert findings(SYNOPSIS + source_block(code)) == []


def test_a_specialisation_of_a_core_template_may_use_its_own_name_and_members(findings):
    assert not findings(
        source_block("""
namespace sycl::ext::acme {
struct pixel {};
template <int Count> struct tiles<pixel, Count>;
}
namespace sycl {
template <std::size_t N> class marray<ext::acme::pixel, N> {
public:
  friend marray operator%(const marray& a, const marray& b) = delete;
  friend marray<bool, N> operator<(const marray& a, const value_type& b) = delete;
};
}
""")
    )


def test_a_spec_for_a_later_standard_is_compiled_too(findings):
    synopsis = source_block("""
namespace sycl::ext::acme {
template <typename T> concept lane = sizeof(T) == 4;
template <lane T> requires std::integral<T> T widen(T value, qeue q);
template <lane T> T narrow(T value);
}
""")
    clause = "\n_Minimum C++ Version:_ C++20\n"
    use = example(program("sycl::ext::acme::narrow(1);\nsycl::ext::acme::narrow(1.0);"))
    found = findings(synopsis + clause + use)
    assert [marked(each) for each in found] == ["qeue", "sycl"] and "1.0" in found[1].excerpt


def test_pseudo_code_in_a_synopsis_is_no_fault(findings):
    assert not findings(
        SYNOPSIS
        + source_block("""
namespace sycl::ext::acme {
later make_later(mode m = mode::fast);
struct later : detail::base { __hidden__ peek(); static constexpr int size = /* see below */; };
enum class mode : /* unspecified */ { fast };
template <typename T> struct maybe {
  T get() const;      // only when T is small
  const T& get() const; // otherwise
};
void take(std::span<int> values);
genfloat mix(genfloat a, geninteger b = 0);
geninteger mix(geninteger a, genfloat b);
/* unspecified */ anything(/* unspecified */ value, int n = /* implementation-defined */);
}
namespace sycl::ext::acme::info::device {
struct peers { using return_type = std::vector<device>; };
}
""")
    )


@pytest.mark.parametrize(
    ("code", "word", "remedy"),
    [
        (program("sycl::ext::acme::lanes_count(dev);"), "lanes_count", "`lane_count`"),
        (program("sycl::ext::acme::how_many(dev);"), "how_many", "declare"),
        (program("sycl::ext::acne::lane_count(dev);"), "acne", "`acme`"),
        (program("sycl::lane_count(dev);"), "lane_count", "sycl::ext::acme::lane_count"),
        (program("lane_count(dev);"), "lane_count", "sycl::ext::acme::lane_count"),
        (program("using namespace sycl::ext::acme; count_lane(dev);"), "count_lane", "lane_count"),
        (program("sycl::ext::acme::lane_count(dve);"), "dve", "eclare"),
        (program("sycl::ext::acme::lane_count(dev, 2);"), "2", "const device& dev"),
        (program("sycl::ext::acme::lane_count(q);"), "q", "const device& dev"),
        (program("q.ext_acme_idel();"), "ext_acme_idel", "`ext_acme_idle`"),
        (program("q.idle();"), "idle", "`ext_acme_idle`"),
        (program("dev.ext_acme_idle();"), "ext_acme_idle", "sycl::queue::ext_acme_idle"),
        (program("dev.get_platform().ext_acme_rank(1);"), "1", "ext_acme_rank()"),
        (program("dev.has(sycl::aspect::ext_acme_lane);"), "ext_acme_lane", "`ext_acme_lanes`"),
        (program("dev.get_info<sycl::ext::acme::info::device::max_lane>();"), "max_lane", "lanes"),
        (program("auto k = sycl::ext::acme::lane_kind::broad;"), "broad", "declare"),
        (program("return;"), "return", "value"),
        ("auto n = sycl::ext::acme::lanes_count(some_device);", "lanes_count", "`lane_count`"),
        ("auto n = ext::acme::lanes_count(d);", "lanes_count", "`lane_count`"),
        ("auto n = lanes_count(d);", "lanes_count", "`lane_count`"),
        ("namespace x = sycl::ext::acme;\n...\nx::lane_sett s;", "lane_sett", "`lane_set`"),
        ("lane_set s{lane_kind::wide};\ns.widht();", "widht", "`width`"),
        ("if (myQueue.ext_acme_idel()) { ... }", "ext_acme_idel", "`ext_acme_idle`"),
        (
            "q.parallel_for(r, [=](auto i) {\n  sycl::ext::acme::lanes_count(x);\n});",
            "lanes_count",
            "lane_count",
        ),
        ("namespace x = sycl::ext::acme;\nauto k{x:lane_count(d)};", ":", "`::`"),
        ("using x = sycl::ext::acme;\nx::lane_count(d);", "using", "namespace x ="),
        ("q.submit([&](sycl::handler& h) {\n  run(h, 1;\n});", "(", "`)`"),
        ("sycl::queue q\nq.wait();", "q", "`;`"),
        (program("sycl::ext::acme::lane_mask(dev);"), "lane_mask", "int Width"),
        ("auto m = lane_mask(unknown);", "lane_mask", "int Width"),
        ("auto m = acme::lane_cast<>(unknown);", "lane_cast", "typename To"),
        (
            program("q.parallel_for(4, [=](auto i) { sycl::ext::acme::lane_cast(i); });"),
            "lane_cast",
            "typename To",
        ),
        (
            "q.parallel_for(r, [=](nd_item<1> it) {\n  lane_cast(it.get_local_id(0));\n});",
            "lane_cast",
            "typename To",
        ),
        (
            program("q.single_task([=] { sycl::ext::acme::lane_swap(1, 2.0); });"),
            "sycl",
            "T a, T b",
        ),
        (
            program("q.parallel_for(4, [=](auto i) { sycl::ext::acme::lane_swap(i, 2.0); });"),
            "sycl",
            "T a, T b",
        ),
        (
            "#ifdef SYCL_EXT_ACME_LANES\nsycl::ext::acme::lanes_count(d);\n#endif",
            "lanes_count",
            "lane_count",
        ),
    ],
)
def test_a_fault_in_an_example_is_an_error_at_its_word(findings, code, word, remedy):
    [finding] = findings(SYNOPSIS + example(code))
    assert (finding.rule, finding.severity, marked(finding)) == ("example-compile", "error", word)
    assert remedy in finding.remedy
    assert "syclspec" not in finding.message


@pytest.mark.parametrize(
    "code",
    [
        program("""namespace acme = ::sycl::ext::acme;
  int n = dev.get_info<acme::info::device::max_lanes>();
  n += q.get_device().get_platform().ext_acme_rank();
  if (dev.has(sycl::aspect::ext_acme_lanes) && q.ext_acme_idle(n >> 1)) return 1;
  int bit = acme::lane_set{acme::lane_kind::wide}.first();
  acme::launch_lanes(q, [] {});
  auto body = [](sycl::nd_item<1> it) { return it.ext_acme_lanes().width(); };
  (&q)->ext_acme_idle();"""),
        "auto n = lane_count(dev) + lane_counts + helper(x, y);",
        "...\nq.submit([&](handler& h) {\n  ...\n  h.parallel_for(..., kernel);\n  // ...\n",
        "int index = /* the lane */;\nT data[N];\nfoo<T>(data, /* size */);",
        "struct functor {\n  void operator()() const { *a = *b; }\n};\nq.single_task(functor{});",
        "void operator()(nd_item<1> it) const {\n  it.ext_acme_lanes();\n}\n};",
        "template <typename... Ts> void all(Ts... ts) { (use(ts), ...); }\nall(1, 2);",
        "sycl::ext::acme::lane_count(1, 2); // Error: too many arguments",
        "#ifdef __SYCL_DEVICE_ONLY__\nsycl::device_only();\n#else\nhost();\n#endif",
        "#define N 4\nstd::span<int, N> s{data};\ncl::sycl::queue q;\nq.ext_acme_idle(); (1)",
        'sycl::atomic_ref counter(total);\nauto text = R"x( ) } sycl::nothing ")x";',
        'std::string source = R"""(\n  kernel void f() { }\n)""";',
        "sycl::ext::acme::lane_set{kind}.first().anything();\nlane_set s{lane_kind::wide};\n"
        "s.first().anything();",
        "$ clang++ -fsycl lanes.cpp -o lanes; ./lanes",
        "auto k = wide ? sycl::ext::acme::lane_kind::wide : lane_kind::narrow;",
        "auto m = lane_mask<4>(d) + lane_cast<std::vector<int>>(x)[0] + thing.lane_mask(d);",
        "template <typename T> int lane_mask(T);\nint m = lane_mask(1);",
        "for (int i = 0; i < n; ++i) { use(i); }",
        "",
    ],
)
def test_a_sound_example_or_a_fragment_has_no_finding(findings, code):
    assert findings(SYNOPSIS + example(code)) == []


def test_a_near_miss_on_an_object_of_unknown_type_is_a_warning(findings):
    [finding] = findings(SYNOPSIS + example("workers[0]->ext_acme_idel();"))
    assert (finding.severity, marked(finding)) == ("warning", "ext_acme_idel")


def test_the_spec_outranks_an_implementation_that_ships_the_extension(findings):
    synopsis = source_block("""
namespace sycl::ext::oneapi { struct sub_group_mask { int tally() const; }; }
namespace sycl { class queue { bool ext_oneapi_empty(int depth) const; }; }
""")
    body = """using namespace sycl::ext::oneapi;
  sub_group_mask m;
  m.tally();
  q.ext_oneapi_empty(1);
  m.count();
  q.ext_oneapi_empty();"""
    found = findings(synopsis + example(program(body)), "sycl_ext_oneapi_sub_group_mask")
    assert [(each.severity, marked(each)) for each in found] == [("error", "count"), ("error", ")")]


def test_a_dependency_is_compiled_too_and_an_absent_one_leaves_doubt(tmp_path):
    code = "namespace sycl::ext::acme { void join(lane_set lanes); }"
    use = "sycl::ext::acme::lane_set s{sycl::ext::acme::lane_kind::wide};\ns.widht();"
    path = write_spec(tmp_path, source_block(code) + example(use), "sycl_ext_acme_join")
    dependency = "revision 9. It depends on sycl_ext_acme_lanes."
    path.write_text(path.read_text().replace("revision 9.", dependency))

    def check():
        return [(f.severity, marked(f)) for f in compiled(path)]

    assert {severity for severity, _ in check()} == {"warning"}
    write_spec(tmp_path, SYNOPSIS)
    assert check() == [("error", "widht")]


@pytest.mark.parametrize(
    "directive",
    [
        '#include "{path}"',
        "#include <{path}>",
        "#include <sycl/../../../../../../..{path}>",
        '# /**/ include "{path}"',
        '%:include "{path}"',
        '#inc\\\nlude "{path}"',
        '#define FILE "{path}"\n#include FILE',
        'auto s = R"(\n)";\n#import "{path}"',
        '#define P(x) _Pragma(#x)\nP(GCC dependency "{path}")',
        '\x0c#include_next "{path}"',
    ],
)
def test_an_example_cannot_make_the_compiler_read_a_file(findings, tmp_path, directive):
    private = tmp_path / "private.hpp"
    private.write_text("int leaked = sycl::private_text;\n#define lanes_count lane_count\n")
    code = directive.format(path=private) + "\n;\nauto n = sycl::ext::acme::lanes_count(d);"
    messages = [each.message for each in findings(SYNOPSIS + example(code))]
    assert messages == ["`sycl::ext::acme` has no `lanes_count`."]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (example("f(1);\n" * 5000), "f(1);"),
        (example(f"int x = {'!' * 9900}1;"), "int x"),
        (
            source_block(f"namespace sycl::ext::acme {{\nvoid f(int x = {'!' * 30000}1);\n}}"),
            "void f",
        ),
    ],
    ids=["long", "deep", "deep in a synopsis"],
)
def test_what_the_compiler_cannot_take_is_named_as_not_done(tmp_path, text, line):
    report = syclspec.lint_specs(write_spec(tmp_path, SYNOPSIS + text), compile=True)
    [finding] = report.incomplete
    assert "compiled" in finding.message and finding.excerpt.startswith(line)
    assert syclspec.exit_status(report) == 2


def test_the_command_points_into_a_table_cell_of_a_file_with_crlf(tmp_path):
    code = source_block("int n;\n// dropped\n\tn = sycl::ext::acme::lanes_count(d);")
    cell = f"\n== Example\n\n|===\na|\n{code}|===\n"
    path = write_spec(tmp_path, SYNOPSIS + cell)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    run = run_syclspec("lint", path, "--compile", "--format", "json")
    [finding] = [f for f in json.loads(run.stdout)["findings"] if f["rule"].endswith("-compile")]
    assert run.returncode == 1
    assert finding["excerpt"][finding["column"] - 1 :].startswith("lanes_count")


def test_real_specs_have_these_errors_and_no_others(corpus_spec):
    expected = {
        "sycl_ext_intel_grf_size": [169],
        "sycl_ext_oneapi_barrier": [246, 272, 280, 315, 321, 360, 363, 385, 408],
        "sycl_ext_oneapi_group_load_store": [277],
        "sycl_ext_oneapi_memcpy2d": [],
        "sycl_ext_oneapi_prefetch": [],
        "sycl_ext_oneapi_root_group": [],
        "sycl_ext_oneapi_srgb": [115],
        "sycl_ext_oneapi_weak_object": [],
        "sycl_khr_prefetch_host": [99, 100],
        "sycl_khr_queue_empty_query": [],
    }
    errors = [f for f in compiled([*map(corpus_spec, expected)]) if f.severity == "error"]
    assert expected == {name: [f.line for f in errors if name in f.file] for name in expected}
