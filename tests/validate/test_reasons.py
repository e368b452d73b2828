"""A result names the real difference, in its message and in its codes."""
# ruff: noqa: E501

import re

import pytest

from made_up import Case, declared, run_cases
from support import REPOSITORY
from syclspec.checks import ReasonCode

T = "template <typename T>"
SPECIAL = "template <int N = 0> struct c { void f(); }; template <> struct c<0> { void g(); };"

# The last result that is no pass has these faults, or this reason.
# fmt: off
CASES = {
    "missing": Case("gone", "void g(); void f();", "void g();"),
    "missing-overload": Case("overload", "void f(int); void f(int, int);", "void f(int);"),
    "wrong-parameter": Case("narrow", "void f(long);", "void f(int);"),
    "parameter-not-const": Case("mutable_pointer", "void f(const int* p);", "void f(int* p);"),
    "parameter-not-const ": Case(
        "mutable_among_others", "template <typename Thing> void f(const context& c);",
        "template <class U> void f(context&); template <class U> std::enable_if_t<std::is_void_v<U>> f(int, int);"),
    "not-const": Case("mutable_member", "struct c { void f() const; };", "struct c { void f(); };"),
    "not-static": Case("instance", "struct c { static void f(); };", "struct c { void f(); };"),
    "not-noexcept wrong-type": Case("two", "int f() noexcept;", "long f();", says="It also returns another type"),
    "wrong-namespace": Case("nested", "float exp9(float);", "namespace fast { float exp9(float); } int exp9(int*);", says="n_nested::fast` has it"),
    "wrong-template-parameters": Case(
        "extra_name", "template <typename KernelName, typename... Args> void f(context c, Args... args);",
        "template <class... A> void f(context, A...) = delete; void f(context); void f(context, int);", says="no template parameter `KernelName`"),
    "consequence": Case("member", "void g(); struct lost { void f(); };", "void g();"),
    "spec-does-not-compile": Case("unknown", "void f(no_such_type x);", "void f(int);"),
    "no-sample": Case("vague", f"{T} void f(T x);", f"{T} auto f(T x) -> decltype(x.rare());", prose="_Constraints:_ `T` is rare."),
}
SOUND = [
    Case("primary_avoids_specialisation", "enum class e { a, b };" + SPECIAL.replace("int N = 0", "e E = e::a").replace("<0>", "<e::a>"),
         "enum class e { a, b };" + SPECIAL.replace("int N = 0", "e E = e::a").replace("<0>", "<e::a>")),
    Case("mode_that_the_class_may_lack", "enum class e { a, b }; template <e Mode> struct c { using t = const int; };",
         "enum class e { a, b }; template <e M> struct c { using t = std::conditional_t<M == e::b, const int, int>; };",
         prose="_Constraints:_ `Mode` is one that only reads."),
    Case("widest_integer", f"{T} void f(const T& x);", "void f(const unsigned long&);", prose="_Constraints:_ `T` is an integral type."),
    Case("converted_by_its_target", f"{T} struct d {{}}; struct c {{ operator d<int>() const; }};", f"struct c {{}}; {T} struct d {{ d(const c&); }};"),
    Case("inherited_swap", "struct b {}; struct c { void swap(c& other); };", "struct b { void swap(b&); }; struct c : b {};"),
    Case("body_for_some_types", f"{T} struct c {{ T f(T x); }};", f"{T} struct c {{ T f(T x) {{ return ~x; }} }};"),
    Case("argument_behind_an_alias", f"{T} using in_t = typename T::type; template <int N> void f(std::conditional_t<N == 1, int, long> x);",
         f"{T} using in_t = typename T::type; template <int N> void f(std::conditional_t<N == 1, int, long>);"),
]
STRAY = Case("stray", f"{T} void f(T* x);", "void f(int*);", prose="== Issues\n\nShould `T` be renamed? It must be short.")
# fmt: on


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_cases(tmp_path_factory.mktemp("reasons"), [*CASES.values(), *SOUND, STRAY])


@pytest.mark.parametrize("codes", CASES)
def test_the_codes(codes, results):
    case = CASES[codes]
    last = [each for each in declared(results[case.name]) if each.outcome != "pass"][-1]
    assert " ".join(last.faults or [last.reason]) == codes.strip(), last.message
    assert last.reason == codes.split()[0]
    assert case.says in last.message


def test_a_member_of_a_missing_class_points_to_that_failure(results):
    lost, member = declared(results["member"])[-2:]
    assert (lost.outcome, member.outcome) == ("fail", "inconclusive")
    assert member.consequence_of == lost.id


@pytest.mark.parametrize("case", SOUND, ids=lambda case: case.name)
def test_a_sample_is_not_blamed_on_the_implementation(case, results):
    last = declared(results[case.name])
    assert not [each.message for each in last if each.outcome == "fail"]
    assert last[-1].outcome == "pass", last[-1].message


def test_words_elsewhere_in_the_spec_excuse_nothing(results):
    assert results["stray"][1].outcome == "fail"


def test_the_manual_explains_every_code():
    table = (REPOSITORY / "docs/validate.md").read_text().partition("## Reason codes")[2]
    assert set(ReasonCode) <= set(re.findall(r"`([a-z-]+)`", table))
