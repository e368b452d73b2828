"""Faults that only a clause or a signature's fine print reveals, planted in small headers."""

from dataclasses import dataclass

import pytest

from made_up import Case, run, run_cases, write_implementation
from support import source_block, write_spec

IF = "typename = std::enable_if_t"
OR = "template <typename T> T lane_or(T bits);"
INTEGRAL = "_Constraints:_ `T` is an integral type other than `bool`."
GOOD_OR = (
    f"template <class T, {IF}<std::is_integral_v<T> && !std::is_same_v<T, bool>>> T lane_or(T);"
)
SEND = "template <typename T> void send(const T& value);"
BITWISE = "_Mandates:_ `T` is trivially copyable."
TILE = "template <int N> class tile { public:\n// Available only when N == 2\nint area() const; };"
ID = "class id { public: id(int); friend id operator+(const id& a, const id& b); };"
TWICE = "template <typename T> constexpr T twice(T value);"
TRAIT = (
    "template <typename T> struct is_lane;\n"
    "template <typename T> inline constexpr bool is_lane_v = is_lane<T>::value;"
)
IS_LANE = (
    "template <class T> struct is_lane : std::false_type {}; template <class T> constexpr bool"
)
LANE = "class lane { public: int get() const; };"
EQUAL = "".join(f"friend bool operator{op}(const lane&, const lane&);" for op in ("==", "!="))


def lane(members):
    return f"class lane {{ public: int get() const; {members} }};"


@dataclass(frozen=True)
class Row:
    expected: str  # the last part of the result's id, its outcome, and its faults or its reason
    spec: str
    prose: str
    implementation: str
    says: str = ""


ROWS = {
    "enforced": Row("constraints pass as-stated", OR, INTEGRAL, GOOD_OR),
    "char_is_no_signed_integer": Row(
        "constraints pass as-stated",
        OR,
        "_Constraints:_ `T` is a signed integer type or a floating-point type.",
        f"template <class T, {IF}<std::is_signed_v<T> && !std::is_same_v<T, char>>> T lane_or(T);",
    ),
    "number_too_large_for_its_parameter": Row(
        "constraints untested no-counterexample",
        "template <unsigned char N> void skip();",
        "_Constraints:_ `N` is at most 255.",
        "template <unsigned char N> void skip();",
    ),
    "empty_pack": Row(
        "constraints fail constraint-not-enforced",
        "template <typename... Ts> void join(Ts... all);",
        "_Constraints:_ `Ts` is not empty.",
        "template <class... Ts> void join(Ts...);",
    ),
    "sizes_hide_no_other_condition": Row(
        "constraints fail constraint-not-enforced",
        "template <typename To, typename From> To cast(From x);",
        "_Constraints:_ `To` and `From` have the same size, and `To` is trivially copyable.",
        f"template <class To, class From, {IF}<sizeof(To) == sizeof(From)>> To cast(From);",
    ),
    "asserted_in_an_initialiser": Row(
        "mandates pass as-stated",
        "template <typename T> inline constexpr int width = 1;",
        "_Mandates:_ `T` is an arithmetic type.",
        "template <class T> inline constexpr int width ="
        " [] { static_assert(std::is_arithmetic_v<T>); return 1; }();",
    ),
    "unconstrained": Row(
        "constraints fail constraint-not-enforced",
        OR,
        INTEGRAL,
        "template <class T> T lane_or(T);",
        "accepts `T = float`",
    ),
    "one_condition_lost": Row(
        "constraints fail constraint-not-enforced",
        OR,
        INTEGRAL,
        f"template <class T, {IF}<std::is_integral_v<T>>> T lane_or(T);",
        "accepts `T = bool`",
    ),
    "only_asserted": Row(
        "constraints fail constraint-not-enforced",
        OR,
        INTEGRAL,
        "template <class T> T lane_or(T b) { static_assert(std::is_integral_v<T>); return b; }",
    ),
    "fallback_overload": Row(
        "constraints fail constraint-not-enforced",
        OR,
        INTEGRAL,
        f"{GOOD_OR}\nfloat lane_or(float);",
    ),
    "hard_error": Row(
        "constraints fail constraint-hard-error",
        OR,
        INTEGRAL,
        "template <class T> auto lane_or(T b) {"
        " static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool>); return b; }",
    ),
    "too_strict": Row(
        "constraints fail constraint-too-strict",
        OR,
        INTEGRAL,
        f"template <class T, {IF}<std::is_integral_v<T> && (sizeof(T) == 4)>> T lane_or(T);",
        "which its Constraints allow",
    ),
    "merged_overloads": Row(
        "constraints pass partly-checked",
        f"float lane_or(float bits);\n// Available only when T is float or double, and T is not"
        f" float\n{OR}",
        "",
        f"template <class T, {IF}<std::is_floating_point_v<T>>> T lane_or(T);",
    ),
    "no_arguments": Row(
        "constraints pass as-stated",
        "template <int N> int width();",
        "_Constraints:_ `N` is at least 1 and at most 4.",
        f"template <int N, {IF}<(N >= 1 && N <= 4)>> int width();",
    ),
    "off_by_one": Row(
        "constraints fail constraint-not-enforced",
        "template <int N> int width();",
        "_Constraints:_ `N` is at least 1 and at most 4.",
        f"template <int N, {IF}<(N >= 1 && N <= 5)>> int width();",
        "`N = 5`",
    ),
    "expression": Row(
        "constraints fail constraint-not-enforced",
        SEND,
        "_Constraints:_ `sizeof(T) <= 4` is `true`.",
        f"template <class T, {IF}<(sizeof(T) <= 8)>> void send(const T&);",
        "`T = double`",
    ),
    "member_template": Row(
        "constraints pass as-stated",
        "class box { public: template <typename T> T as() const; };",
        "_Constraints:_ `T` is an arithmetic type.",
        f"struct box {{ template <class T, {IF}<std::is_arithmetic_v<T>>> T as() const; }};",
    ),
    "member_of_some": Row(
        "constraints pass as-stated",
        TILE,
        "",
        f"template <int N> struct tile {{ template <int M = N, {IF}<M == 2>> int area() const; }};",
    ),
    "member_of_all": Row(
        "constraints fail constraint-not-enforced",
        TILE,
        "",
        "template <int N> struct tile { int area() const; };",
    ),
    "constructor_of_all": Row(
        "constraints fail constraint-not-enforced",
        TILE.replace("int area() const", "tile(int, int)"),
        "",
        "template <int N> struct tile { tile(int, int); };",
    ),
    "class_asserts": Row(
        "constraints pass as-stated",
        "template <typename T> class cell {};",
        "_Constraints:_ `T` is an integral type.",
        "template <class T> class cell { static_assert(std::is_integral_v<T>); };",
    ),
    "deleted_fallback": Row(
        "constraints pass as-stated", OR, INTEGRAL, f"{GOOD_OR} void lane_or(...) = delete;"
    ),
    "function_object": Row(
        "constraints fail constraint-not-enforced",
        OR,
        INTEGRAL,
        "inline constexpr struct { template <class T> T operator()(T) const; } lane_or;",
    ),
    "enumerator": Row(
        "constraints fail constraint-not-enforced",
        "enum class side { left, right, both };\ntemplate <side Side> int edge(int x);",
        "_Constraints:_ `Side` is not `side::both`.",
        "enum class side { left, right, both }; template <side Side> int edge(int);",
        "side::both",
    ),
    "flag": Row(
        "constraints pass as-stated",
        "template <bool Sorted> int find(int x);",
        "_Constraints:_ `Sorted` is `true`.",
        f"template <bool Sorted, {IF}<Sorted>> int find(int);",
    ),
    "group_kind": Row(
        "constraints fail constraint-not-enforced",
        "template <typename Group> int vote(Group g);",
        "_Constraints:_ `Group` is a sub-group.",
        "template <class Group> int vote(Group);",
        "sycl::group<1>",
    ),
    "one_group_lost": Row(
        "constraints fail constraint-too-strict",
        "template <typename Group> int vote(Group g);",
        "_Constraints:_ `Group` is `sycl::group` or `sycl::sub_group`.",
        f"template <class G, {IF}<std::is_same_v<G, sub_group>>> int vote(G);",
    ),
    "pack": Row(
        "constraints fail constraint-not-enforced",
        "template <typename... Ts> void all(Ts... values);",
        "_Constraints:_ Each type in `Ts` is arithmetic.",
        "template <class... Ts> void all(Ts...);",
    ),
    "pack_not_empty": Row(
        "constraints pass as-stated",
        "template <typename... Ts> int count(Ts... values);",
        "_Constraints:_ `sizeof...(Ts) > 0` is `true`.",
        "template <class... Ts, std::enable_if_t<(sizeof...(Ts) > 0), int> = 0> int count(Ts...);",
    ),
    "static_member": Row(
        "constraints pass as-stated",
        "class box { public: template <typename T> static T zero(); };",
        "_Constraints:_ `T` is an arithmetic type.",
        f"struct box {{ template <class T, {IF}<std::is_arithmetic_v<T>>> static T zero(); }};",
    ),
    "second_parameter": Row(
        "constraints fail constraint-not-enforced",
        "template <typename To, typename From> To cast(From x);",
        "_Constraints:_ `To` and `From` are trivially copyable, and `sizeof(To) == sizeof(From)`.",
        f"template <class A, class B, {IF}<std::is_trivially_copyable_v<A>"
        " && sizeof(A) == sizeof(B)>> A cast(B);",
        "From = copied_by_code`",
    ),
    "comment_disagrees": Row(
        "constraints pass partly-checked",
        "// Available only when N > 0\ntemplate <int N> int width();",
        "_Constraints:_ `N` is 1.",
        f"template <int N, {IF}<(N > 0)>> int width();",
    ),
    "selector": Row(
        "constraints pass as-stated",
        "template <typename Pred> int pick(const Pred& chooser);",
        "_Constraints:_ `Pred` is a device selector.",
        f"template <class P, {IF}<std::is_invocable_r_v<int, P, event>>> int pick(const P&);",
    ),
    "contradiction": Row(
        "constraints untested no-counterexample",
        "template <int N> int width();",
        "_Constraints:_ `N` is 1. `N` is 2.",
        "template <int N> int width();",
    ),
    "not_understood": Row(
        "constraints untested not-understood",
        OR,
        "_Constraints:_ `T` is blessed by the device.",
        "template <class T> T lane_or(T);",
        '"`T` is blessed by the device"',
    ),
    "half_understood": Row(
        "constraints pass partly-checked",
        OR,
        "_Constraints:_ `T` is integral and `T` is blessed.",
        f"template <class T, {IF}<std::is_same_v<T, int>>> T lane_or(T);",
        '"`T` is blessed"',
    ),
    "function_missing": Row("constraints inconclusive consequence", OR, INTEGRAL, ""),
    "mandated": Row(
        "mandates pass as-stated",
        SEND,
        BITWISE,
        "template <class T> void send(T) { static_assert(std::is_trivially_copyable_v<T>); }",
    ),
    "not_diagnosed": Row(
        "mandates fail mandate-not-diagnosed",
        SEND,
        BITWISE,
        "template <class T> void send(const T&) {}",
    ),
    "mandate_too_strict": Row(
        "mandates fail mandate-too-strict",
        SEND,
        BITWISE,
        "template <class T> void send(const T&) { static_assert(std::is_arithmetic_v<T>); }",
    ),
    "by_value": Row(
        "value-semantics pass as-stated",
        LANE,
        "`lane` has the common by-value semantics.",
        lane(EQUAL),
    ),
    "no_equality": Row(
        "value-semantics fail not-copyable not-movable not-comparable",
        LANE,
        "`lane` has the common by-value semantics.",
        lane("const int fixed;"),
    ),
    "no_hash": Row(
        "reference-semantics fail not-hashable",
        LANE,
        "`lane` has the common reference semantics.",
        lane(EQUAL),
    ),
    "pinned": Row(
        "traits pass as-stated",
        LANE,
        "A `lane` cannot be copied or moved.",
        lane("lane(lane&&) = delete;"),
    ),
    "movable": Row(
        "traits fail wrong-trait",
        LANE,
        "A `lane` cannot be copied or moved.",
        lane("lane(lane&&);"),
        "lane is move-constructible",
    ),
    "unconstructible": Row(
        "not-constructible pass as-stated",
        LANE,
        "`lane` is not user-constructible.",
        lane("private: lane();"),
    ),
    "aggregate": Row(
        "not-constructible fail constructible",
        LANE,
        "`lane` is not user-constructible.",
        lane("lane() = delete;"),
        "`lane{}`",
    ),
    "size": Row("layout pass as-stated", LANE, "The size of `lane` is 4 bytes.", lane("int a;")),
    "wrong_size": Row(
        "layout fail wrong-layout", LANE, "The size of `lane` is 4 bytes.", lane("long a;")
    ),
    "friend": Row(
        "hidden-friend pass as-stated",
        ID,
        "",
        "struct id { id(int); friend id operator+(const id&, const id&); };",
    ),
    "friend_made_member": Row(
        "hidden-friend fail operand-not-converted",
        ID,
        "",
        "struct id { id(int); id operator+(const id&) const; };",
        "convert `a`",
    ),
    "constant": Row(
        "constexpr pass as-stated",
        TWICE,
        "",
        "template <class T> constexpr T twice(T v) { return 2 / v; }",
    ),
    "constexpr_in_name": Row(
        "constexpr fail not-constant",
        TWICE,
        "",
        "template <class T> T same(T v) { return v; }"
        " template <class T> constexpr T twice(T v) { return same(v); }",
        "non-constexpr function 'same",
    ),
    "constexpr_member": Row(
        "constexpr fail not-constant",
        "class id { public: id(int); constexpr int get() const; };",
        "",
        "template <class T> T same(T v) { return v; } template <class T> struct base { T v;"
        " constexpr int get() const { return same(v); } };"
        " struct id : base<int> { constexpr id(int v) : base{v} {} };",
    ),
    "silent_enumerator": Row(
        "deprecated fail not-deprecated",
        "enum class side { left, both [[deprecated]] };",
        "",
        "enum class side { left, both };",
    ),
    "enumerator_warns": Row(
        "deprecated pass as-stated",
        "enum class side { left, both [[deprecated]] };",
        "",
        "enum class side { left, both [[deprecated]] };",
    ),
    "warns": Row(
        "deprecated pass as-stated", "[[deprecated]] int old();", "", "[[deprecated]] int old();"
    ),
    "silent": Row("deprecated fail not-deprecated", "[[deprecated]] int old();", "", "int old();"),
    "silent_class": Row(
        "deprecated fail deprecated-in-words", LANE, "The `lane` class is deprecated.", lane("")
    ),
    "shorthand": Row(
        "trait pass as-stated", TRAIT, "", f"{IS_LANE} is_lane_v = is_lane<T>::value;"
    ),
    "detached": Row("trait fail trait-not-followed", TRAIT, "", f"{IS_LANE} is_lane_v = false;"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = [Case(name, r.spec, r.implementation, prose=r.prose) for name, r in ROWS.items()]
    return run_cases(tmp_path_factory.mktemp("derived"), cases)


@pytest.mark.parametrize("name", ROWS)
def test_a_derived_verdict(results, name):
    row = ROWS[name]
    check, _, expected = row.expected.partition(" ")
    (result,) = (each for each in results[name] if each.id.endswith(f"/{check}"))
    found = " ".join([result.outcome, *(result.faults or [result.reason])])
    assert found == expected, result.message
    assert row.says in result.message
    if row.prose.startswith("_"):
        assert result.requirements == (result.id,)
    if result.outcome == "fail":
        assert result.spec.text and result.implementation.text


def test_what_the_compiler_cannot_warn_of_is_no_failure(tmp_path):
    alias = "template <typename T> using old [[deprecated]] = T*;"
    results = run_cases(tmp_path, [Case("alias", alias, alias)])["alias"]
    assert {each.outcome for each in results} == {"pass"}


def test_each_alternative_is_broken_and_a_miswritten_overload_excuses_nothing(tmp_path):
    code = (
        "namespace sycl::ext::acme {\n"
        "template <typename T, size_t N> int least(span<T, Misspelt> a, span<T, N> b);\n}"
    )
    both = "namespace sycl::ext::acme { template <typename A, typename B> int least(A a, B b); }"
    spec = write_spec(
        tmp_path,
        f"{source_block(code)}\n=== Vectors\n\n{source_block(both)}\n"
        "_Constraints:_ Available only if all of the following are true:\n\n"
        "* `A` and `B` are both `marray`, or `A` and `B` are both `vec`; and\n"
        "* `A` and `B` have the same number of elements.\n",
    )
    implementation = (
        "template <class T, int N> struct vec {}; template <class T, int N> struct marray {};\n"
        "namespace ext::acme {\n"
        "template <class T, class U, int N> int least(marray<T, N>, marray<U, N>);\n"
        f"template <class T, class U, int N, int M, {IF}<(N <= M)>>"
        " int least(vec<T, N>, vec<U, M>);\n}"
    )
    results = run([spec], write_implementation(tmp_path / "impl", implementation)).results
    (result,) = (each for each in results if each.id.endswith("/constraints"))
    assert result.faults == ("constraint-not-enforced",), result.message
    assert "sycl::vec<" in result.message


def test_a_property_and_the_headers_that_a_spec_names(tmp_path):
    code = "namespace sycl::ext::acme::property::queue { class wide {}; class narrow {}; }"
    headers = " ".join(f"`<sycl/ext/acme/{each}.hpp>`," for each in ("alone", "needy", "absent"))
    spec = write_spec(
        tmp_path,
        f"{source_block(code)}\n=== Headers\n\nThe headers are {headers} and no others.\n"
        "If the moon is full, there is also the header `<sycl/ext/acme/moon.hpp>`.\n",
    )
    implementation = (
        "class queue {}; template <class, class> struct is_property_of : std::false_type {};\n"
        "namespace ext::acme::property::queue { class wide {}; class narrow {}; }\n"
        "namespace ours = ext::acme::property::queue;\n"
        "template <> struct is_property<ours::wide> : std::true_type {};\n"
        "template <> struct is_property<ours::narrow> : std::true_type {};\n"
        "template <> struct is_property_of<ours::wide, queue> : std::true_type {};"
    )
    root = write_implementation(
        tmp_path / "impl", implementation, alone="", needy="inline void last() { event{}; }"
    )
    results = run([spec], root).results
    reasons = {each.id.rpartition("::")[2].rpartition("acme/")[2]: each.reason for each in results}
    assert reasons["wide/property-of"] == reasons["alone.hpp"] == "as-stated"
    assert reasons["narrow/property-of"] == "not-property-of"
    assert reasons["needy.hpp"] == "header-not-self-contained"
    assert reasons["absent.hpp"] == "header-missing"
    assert "moon.hpp" not in reasons
