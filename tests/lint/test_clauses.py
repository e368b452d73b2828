"""Clauses against their declarations, without the compiler."""

import pytest

import syclspec
from support import source_block, write_spec

COUNT = "int lane_count(const device& dev);"
FILL = "template <typename T> void fill(T* dest, T value);"
ENUM = "enum class tier { low, mid, high };"
RETURNS = "_Returns:_ The lanes."


def table(*names):
    rows = "".join(f"\n|`{name}`\n|A `tier`.\n" for name in names)
    return f"[%header]\n|===\n|Value |Meaning\n{rows}|==="


def findings(folder, code, prose, **rules):
    path = write_spec(
        folder, source_block(f"namespace sycl::ext::acme {{\n{code}\n}}") + f"\n{prose}"
    )
    config = syclspec.Config(lint=syclspec.LintConfig(ignore=("description-missing",), **rules))
    return syclspec.lint_specs(path, config).findings


@pytest.mark.parametrize(
    ("rule", "code", "prose", "marked"),
    [
        ("label-misspelt", COUNT, "_Retruns:_ The lanes.", "Retruns"),
        ("label-misspelt", COUNT, "*Efects*: Counts.", "Efects"),
        ("label-misspelt", COUNT, "Constriants: None.", "Constriants"),
        ("label-misspelt", COUNT, "_Returns_ The lanes.", "Returns"),
        ("label-misspelt", COUNT, f"{RETURNS}\n_Thorws (1):_ Never.", "Thorws"),
        (
            "throws-noexcept",
            COUNT.replace(";", " noexcept;"),
            "_Throws:_ `errc::invalid`.",
            "_Throws",
        ),
        ("label-misspelt", COUNT, "_Efefcts_ (1-3): Counts.", "Efefcts"),
        ("parameter-unknown", FILL, "_Effects:_ If `dst` is a null pointer, none.", "dst"),
        ("throws-noexcept", COUNT.replace(";", " noexcept(true);"), "Throws: On error.", "Throws"),
        ("returns-mismatch", FILL, "_Returns:_ The last value.", "_Returns"),
        ("returns-mismatch", COUNT, "_Returns:_ A pointer to the lanes.", "_Returns"),
        ("returns-mismatch", COUNT, "_Returns:_ An `event` that waits.", "_Returns"),
        ("returns-mismatch", "event go();", "_Returns:_ `true` if it went.", "_Returns"),
        ("returns-mismatch", "bool go();", "_Returns:_ A `std::vector` of lanes.", "_Returns"),
        ("parameter-unknown", FILL, "_Effects:_ Fills a run of `dst` of memory.", "dst"),
        ("parameter-unknown", FILL, "_Constraints:_ `U` is an integral type.", "U"),
        ("parameter-unknown", FILL, "_Mandates:_ `sizeof(Elem) <= 8` is `true`.", "Elem"),
        ("parameter-unknown", "void go(int count);", "_Preconditions:_ `cnt > 0`.", "cnt"),
        ("parameter-unknown", "void go(int count);", "_Throws:_ An error if `len == 0`.", "len"),
        ("parameter-unknown", "void go(int count);", "_Preconditions:_ `size` is even.", "size"),
        ("returns-mismatch", COUNT, "_Returns:_ `nullptr` if there are none.", "_Returns"),
        ("returns-mismatch", FILL, "_Returns:_ When `value` is odd, the count.", "_Returns"),
        ("cpp-invalid", "virtual int go();", "", "go"),
        ("cpp-invalid", "explicit int go();", "", "go"),
        ("cpp-invalid", "struct a { static int go() const; };", "", "go"),
        ("cpp-invalid", "template <class T, class T> void go(T);", "", "T"),
        ("trait-unknown", FILL, "_Constraints:_ `std::is_integer_v<T>` is `true`.", "is_integer_v"),
        ("trait-unknown", FILL, "_Constraints:_ `is_lane<T>::value` is `true`.", "is_lane"),
        ("cpp-invalid", "template <int Count> void go(vec<int, Size> v);", "", "Size"),
        ("overload-repeated", f"{COUNT}\nint lane_count(const sycl::device& d);", "", "lane_count"),
        ("overload-repeated", f"{FILL}\n{FILL.replace('T', 'U')}", "", "fill"),
        ("overload-ambiguous", "void go(int n = 0);\nvoid go(float x = 0);", "", "go"),
        ("overload-ambiguous", "void go(queue q);\nvoid go(const queue& q);", "", "go"),
        ("overload-ambiguous", f"{FILL}\n{FILL.replace(');', ', int n = 1);')}", "", "fill"),
        ("enumerator-mismatch", ENUM, table("low", "mid", "high", "top"), "top"),
        ("enumerator-mismatch", ENUM, table("tier::low", "tier::mid", "tier::hihg"), "hihg"),
        ("enumerator-mismatch", ENUM, "* `low`: a.\n* `mid`: b.\n* `high`: c.\n* `off`: d.", "off"),
    ],
)
def test_fault(tmp_path, rule, code, prose, marked):
    found = findings(tmp_path, code, prose)
    assert rule in [each.rule for each in found]
    for each in found:
        assert (
            each.excerpt[each.column - 1 :][: each.length].removeprefix("tier::").startswith(marked)
        )


@pytest.mark.parametrize(
    ("code", "prose"),
    [
        (COUNT, f"{RETURNS}\n\n_Note:_ Cheap.\n\nRequired: a device.\n\n_Remark:_ Fine."),
        (COUNT.replace(";", " noexcept;"), "_Throws:_ Nothing."),
        (FILL.replace(";", " noexcept(sizeof(T) < 8);"), "_Throws:_ What `T` throws."),
        (FILL, "_Returns:_ Nothing."),
        (FILL, "_Preconditions:_ `dest[i] != value` throughout."),
        (FILL, "_Constraints:_ `T` is `[code]#half#`."),
        (FILL, "_Returns:_ Only after every element is written."),
        (COUNT.replace(";", " noexcept;"), "_Throws:_ This function never throws."),
        (FILL, "_Preconditions:_ For each `i`, `dest[i] != value && sizeof(T) < SIZE_MAX`."),
        (FILL, "_Preconditions:_ `value.size() > 0` and `dest != nullptr`."),
        ("template <class T> struct a { ~a() requires b<T>; ~a(); };", ""),
        ("template <typename T> T first(T* data);", "_Returns:_ A pointer to the lanes."),
        ("uintptr_t base();", "_Returns:_ A pointer to the lanes."),
        (FILL, "_Effects:_ For each `i`, sets `dest[i]` to `value`."),
        (FILL, "_Constraints:_ `std::is_integral_v<T> && !is_group_v<T>` is `true`."),
        ("void go(int n);\nvoid go(long n);\nvoid go(int n, int m, int k = 0);", ""),
        ("void go(queue& q);\nvoid go(const queue& q);\nvoid go(queue&& q);", ""),
        ("struct a { int at() const; int at(); };", ""),
        ("void go(sycl::group<1> g);\nnamespace x { struct group; }\nvoid go(x::group g);", ""),
        (
            f"{FILL} // (1)\n{FILL} // (2)",
            "_Constraints (1):_ `T` is `int`.\n\n_Constraints (2):_ `T` is `long`.",
        ),
        (ENUM, table("low", "mid", "high")),
    ],
)
def test_sound_text(tmp_path, code, prose):
    assert [each.message for each in findings(tmp_path, code, prose)] == []


def test_a_clause_that_gives_no_check_is_reported_only_on_request(tmp_path):
    vague = "_Constraints:_ `T` is small enough for the hardware."
    assert findings(tmp_path, FILL, vague) == ()
    [finding] = findings(tmp_path, FILL, vague, extend_select=("clause-unchecked",))
    assert "small enough" in finding.message and "would do: _Constraints:_" in finding.remedy


@pytest.mark.parametrize("label", ["Constraints", "Mandates", "Effects", "Returns", "Throws"])
def test_the_offered_wording_would_do(tmp_path, label):
    other = (
        "template <typename E> int other_function(E seed, std::size_t lanes);\n}\n----\n\nA helper."
    )
    opening = "=== More\n\n[source,c++]\n----\nnamespace sycl::ext::acme {"
    code = (
        f"{other}\n\n{opening}\ntemplate <typename Elem> int twice(Elem seed, std::size_t lanes);"
    )
    rules = {"extend_select": ("clause-unchecked",)}
    [finding] = findings(tmp_path, code, f"_{label}:_ As the vendor sees fit.", **rules)
    assert findings(tmp_path, code, finding.remedy.partition("would do: ")[2], **rules) == ()
