"""The rule `clause-compile`. All the cases are compiled in one run."""

import pytest

import syclspec
from support import source_block, write_spec

COMMON = source_block("""
namespace sycl::ext::acme {
int lane_count(const device& dev);
template <int Width> int lane_mask(const device& dev);
template <typename T> class ring {
 public:
  std::size_t size() const;
  void push(const T& value);
};
}
""")
PLAIN = "bool has_lanes(const device& dev);"
GENERIC = "template <typename T, int N, typename... Rest> void feed(ring<T> r, T v, Rest... rest);"
MEMBER = "template <typename T> struct gauge { int low() const;\nint high(int by) const; };"
ADDED = "}\nnamespace sycl {\nclass queue { event ext_acme_nap(int time); };"
SUBMITTING = "_Effects:_ Equivalent to submitting a command group that calls"


def effects(code):
    return f"_Effects:_ Equivalent to `{code}`."


def block(code):
    return f"_Effects:_ Equivalent to:\n\n{source_block(code)}"


def constraint(code):
    return f"_Constraints:_ `N > 0` is `true` and\n`{code}` is `true`."


# The declaration, its clause, and the text that must be marked, if any.
CASES = [
    (PLAIN, effects("return lane_count(dev, 0) > 0;"), "lane_count"),
    (PLAIN, effects("lanes_count(dev) > 0"), "lanes_count"),
    (PLAIN, effects("return lane_mask(dev);"), "lane_mask"),
    (PLAIN, effects("return lane_count(4);"), "lane_count"),
    (PLAIN, effects("return dev.is_cpus();"), "is_cpus"),
    (PLAIN, effects("return;"), "return"),
    (PLAIN, "_Returns:_ `lane_count() > 0`.", "lane_count"),
    (PLAIN, block("int n = lane_count(dev)\nreturn n > 0;"), ")"),
    (PLAIN, block("if (lane_count(dev) {\n  return true;\n}"), "("),
    (GENERIC, effects("r.pop(v)"), "pop"),
    (GENERIC, effects("r.push(v, v)"), "v"),
    (GENERIC, constraint("std::is_same_v<T>"), "is_same_v"),
    (GENERIC, constraint("sizeof(T) <= 4)"), ")"),
    (GENERIC, constraint("N >= 1 && < 4"), "<"),
    (GENERIC, effects("feed_all(r, rest...)"), "feed_all"),
    (ADDED, f"{SUBMITTING} `handler::depends_on(time, time)`.", "depends_on"),
    (ADDED, f"{SUBMITTING} `handler::memset(nullptr, 0, time)`.", None),
    (GENERIC, effects("r.push(rest...)"), None),
    (MEMBER, effects("return low(by);"), "by"),
    (ADDED, effects("return submit([&](handler& h) { h.depend_on(event{}); });"), "depend_on"),
    (PLAIN, effects("return lane_count(dev) + lane_mask<4>(dev) > 0;"), None),
    (PLAIN, block("for (int i = 0; i < 4; ++i) {\n  warm-up(dev);\n  ...\n}\nreturn true;"), None),
    (PLAIN, "_Effects:_ The same effect as `lane_count(dev, all)` except that it is quick.", None),
    (GENERIC, block("typename T::part p = v.first();\nr.push(p);\n(r.push(rest), ...);"), None),
    (GENERIC, effects("feed<T, N>(r, v[0](1), std::forward<Rest>(rest)...)"), None),
    (GENERIC, constraint("T::dimensions == N && (std::is_same_v<Rest, T> && ...)"), None),
    (MEMBER, effects("return this->low() + high(by - 1);"), None),
    (ADDED, effects("return submit([&](handler& h) { get_device(); ext_acme_nap(time); });"), None),
]


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clauses")
    for number, (code, clause, _) in enumerate(CASES):
        own = source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")
        if code == MEMBER:
            own += "\nThe members of `gauge`:\n\n" + source_block("int high(int by) const;")
        write_spec(folder / f"case-{number}", f"{COMMON}\n=== More\n\n{own}\n{clause}")
    config = syclspec.Config(lint=syclspec.LintConfig(select=("clause-compile",)))
    report = syclspec.lint_specs(folder, config, compile=True)
    assert not report.incomplete
    return report.findings


@pytest.mark.parametrize("number", range(len(CASES)))
def test_clause(findings, number):
    own = [each for each in findings if f"/case-{number}/" in each.file]
    marked = [each.excerpt[each.column - 1 :][: each.length] for each in own]
    assert marked == list(filter(None, CASES[number][2:])), [each.message for each in own]
    assert not any("syclspec" in each.message for each in own)
