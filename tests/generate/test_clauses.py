"""Headers carry what a spec's clauses say: each test compiles code against one."""

import re
import subprocess
import sys

import pytest

import syclspec
from generate.lanes_with_clauses import AWKWARD, INTERFACE, entry
from support import REPOSITORY, source_block, write_spec
from syclspec.generate.headers import header_path
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.toolchain.host import build_program

sys.path.insert(0, str(REPOSITORY))
from benchmarks.round_trip import RoundTrip

PRELUDE = """
using namespace sycl::ext::acme;
template <typename F, typename T> constexpr bool takes(F, T*) { return std::is_invocable_v<F, T>; }
#define VIABLE(Type, ...) takes([](auto x) -> decltype((__VA_ARGS__), void()) {}, (Type*)nullptr)
using one_bin = histogram<int, 1>;
using floats = sycl::vec<float, 2>;
"""
# Each holds only if a refusal is no hard error.
VIABILITY = """
static_assert(VIABLE(int, widest(x, x)) && VIABLE(float, widest(x, x)));
static_assert(!VIABLE(bool, widest(x, x)) && !VIABLE(int*, widest(x, x)));
static_assert(VIABLE(floats, lanes_of(x)) && !VIABLE(float, lanes_of(x)));
static_assert(VIABLE(int, count_all(x, 1.0)));
static_assert(VIABLE(one_bin, x.only()) && !VIABLE(histogram<int>, x.only()));
static_assert(VIABLE(short, one_bin().add(x)) && !VIABLE(int*, one_bin().add(x)));
static_assert(VIABLE(int, one_bin() * x) && !VIABLE(float, one_bin() * x));
static_assert(VIABLE(int, rotate<0>(x)), "a Mandate does not take part in overload resolution");
static_assert(VIABLE(lane_pool, x == x, x != x, std::hash<decltype(x)>()(x)));
static_assert(!std::is_copy_constructible_v<lane_lock> && std::is_move_constructible_v<lane_lock>);
static_assert(!VIABLE(lane_token, decltype(x){}) && sizeof(lane_token) == 16);
"""
REFUSED = {
    "rotate<0>(1);": "Width is greater than 0",
    "doubled((int*)nullptr);": "T is an arithmetic type.",
    "histogram<char>('a');": "T is not char",
    "histogram<int, 3>().halve();": "Bins is a multiple of 2",
    "count_all(1, 2, 3);": "no matching function for call to 'count_all'",
    "histogram<bool, 2> h;": "static assertion|constraints not satisfied",
    "histogram<long, 0> h;": "static assertion|constraints not satisfied",
}
MODERN = """
namespace sycl::ext::acme {
template <lane_like T> requires (sizeof(T) <= 4) int widest(T a) noexcept(sizeof(T) < 4);
template <typename T> double widest(T a) requires (!lane_like<T>);
template <typename T>
concept lane_like = std::integral<T> || requires(T group, size_t n) {
  { group.range(n) } -> std::convertible_to<size_t>;
  typename T::id_type;
};
template <typename T> concept open = /* see below */;
template <std::floating_point T, std::convertible_to<T>... Rest> struct blend { T value; };
void paint(blend<float> b);
void touch(auto value, std::integral auto count, const lane_like auto& lane);
struct version {
  int major;
  auto operator<=>(const version&) const = default;
  friend std::strong_ordering operator<=>(const version& a, int b);
  template <typename T> explicit(sizeof(T) > 4) version(T t) noexcept(/* see below */);
};
consteval int lane_bits(int n);
void each(std::function<int(int)> f = [](int range) { int id = range >> 1; id <<= 2; id &= 7; return id - -1; });
void on_error(async_handler h = [](exception_list errors) { for (auto& e : errors) std::rethrow_exception(e); });
template <typename F = decltype([](size_t n) { return n; })> int apply(F f = {});
inline constexpr auto twice = [](auto x) { return 2 * x; };
}
"""  # noqa: E501


def generated(folder, interface, standard=17):
    write_spec(folder, interface)
    trip = RoundTrip(syclspec.load_specs([folder]).extensions, folder / "out", standard)
    return trip, trip.source(trip.extensions[0]) + PRELUDE * (interface == INTERFACE)


@pytest.fixture(scope="module")
def lanes(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("clauses"), INTERFACE)


@pytest.fixture(scope="module")
def lanes20(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("clauses"), INTERFACE, 20)


@pytest.fixture(params=["lanes", "lanes20"])
def either(request):
    return request.getfixturevalue(request.param)


def text_of(trip):
    return (trip.folder / header_path(trip.extensions[0])).read_text()


def test_constraints_and_guarantees_decide_what_is_viable(either):
    trip, source = either
    assert trip.libclang(source + VIABILITY) == []


def test_gcc_agrees(lanes):
    trip, source = lanes
    assert trip.gcc(source + VIABILITY) == []


def test_what_the_clauses_forbid_does_not_compile(either):
    trip, source = either
    for statement, message in REFUSED.items():
        errors = trip.libclang(f"{source}void use() {{ {statement} }}")
        assert any(re.search(message, each) for each in errors), statement


def test_packs_alignment_and_denied_traits(tmp_path):
    entries = (
        entry(
            "template <typename... Ts> void mix(Ts... all);",
            "_Constraints:_ Each type in `Ts` is integral or a pointer.",
        ),
        entry(
            "template <typename T> void take(T&& x);",
            "_Constraints:_ `std::remove_cvref_t<T>` is `float`.",
        ),
        entry("class line {};", "A `line` has a size of 64 bytes and an alignment of 32 bytes."),
        entry("class owner {};", "The `owner` class is not trivially copyable."),
    )
    trip, source = generated(tmp_path, "\n".join(entries))
    uses = """
        static_assert(VIABLE(int, mix(x, &x)) && !VIABLE(float, mix(1, x)));
        static_assert(VIABLE(float, take(x)) && !VIABLE(int, take(x)));
        static_assert(sizeof(line) == 64 && alignof(line) == 32);
        static_assert(!std::is_trivially_copyable_v<owner>);
    """
    assert trip.gcc(source + PRELUDE.partition("using one_bin")[0] + uses) == []


def test_the_standard_chooses_the_form(lanes, lanes20):
    old, new = text_of(lanes[0]), text_of(lanes20[0])
    assert ("enable_if" in old, " requires " in old) == (True, False)
    assert ("enable_if" in new, " requires " in new) == (False, True)


def test_the_round_trip_holds(lanes):
    trip, _ = lanes
    assert trip.complaints(trip.extensions[0]) == []


def test_what_is_left_to_the_implementer_is_marked_with_its_reason(lanes):
    text = " ".join(text_of(lanes[0]).replace("\n//", "").split())
    for reason in (
        "enforce this Constraint, since it was not understood: `T` is agreeable",
        "nothing is known to declare `lane_total`",
        "no `lane_count` takes those arguments",
        "no `touch` takes those arguments",
        "it calls `wait` on a constant object",
        "it returns a value of another type",
        "nothing is known to declare the member `is_wide`",
        "nothing is known to declare `std::system`",
        "it is not plain C++",
    ):
        assert reason in text
    assert '\n#include "/etc' not in text_of(lanes[0])


def test_an_implementer_defines_the_rest_and_it_links(lanes):
    trip, source = lanes
    program = """
        #include <iostream>
        namespace sycl::ext::acme {
        int lane_count(int width, int depth) { return width * depth; }
        template <int Width, typename T> T rotate_impl(T value, int by) { return value + Width * by; }
        template <typename T, int N> histogram<T, N>::histogram(std::in_place_t, T) {}
        template <typename T, int N> size_t histogram<T, N>::total() const { return 20; }
        template <typename T, int N>
        bool operator==(const histogram<T, N>&, const histogram<T, N>&) { return N == 4; }
        }
        int main() {
          histogram<int> wide(1);
          histogram<float, 2> narrow(1);
          std::cout << lane_count() << ' ' << doubled(21) << ' ' << rotate<2>(5) << ' ' << wide.mean()
                    << ' ' << (wide == 1) << (1 == wide) << (narrow == narrow) << (narrow != 1.f);
        }"""  # noqa: E501
    built = build_program(trip.implementation, source + program)
    run = subprocess.run([built], env=driver_environment(), capture_output=True, text=True)
    assert run.stdout == "6 42 7 5 1101", run.stderr


def test_an_implementer_may_write_the_equivalent_functions_too(lanes):
    trip, source = lanes
    own = "int sycl::ext::acme::lane_count(int) { return 1; }"
    assert "redefinition" in trip.libclang(source + own)[0]
    assert trip.libclang(f"#define SYCLSPEC_NO_EQUIVALENTS\n{source}{own}") == []


def test_cpp20_compiles_and_is_hidden_from_cpp17(tmp_path, lanes20):
    trip, source = generated(tmp_path, source_block(MODERN))
    use = "void use() { sycl::ext::acme::each(); static_assert(sycl::ext::acme::twice(2) == 4); }"
    assert trip.libclang(source + use) == []
    use += """
        using namespace sycl::ext::acme;
        static_assert(std::is_same_v<decltype(widest('a')), int> && noexcept(widest('a')));
        static_assert(std::is_same_v<decltype(widest(1.0)), double> && !noexcept(widest(1)));
        template <typename T> concept fits = requires(T x) { widest(x); touch(1.0, x, x); };
        static_assert(fits<int> && !fits<long> && !fits<float>);
        static_assert(std::totally_ordered<version> && !std::is_convertible_v<double, version>);
        int applied = apply();"""
    assert lanes20[0].libclang(source + use) == []


def test_each_kind_of_declaration_can_carry_its_clauses(tmp_path):
    trip, source = generated(tmp_path, AWKWARD)
    use = """
        using namespace sycl::ext::acme;
        static_assert(twice(2) == 4 && bits<4> == 32);
        void use(grid<int, 1> g, grid<int>::iterator i, box<int*> b, sycl::sub_group s) {
          int values[2];
          g.front() = int(-g << grid<int, 1>::side::left) + *data(g) + corners(g)[0] + from(s);
          swap(g, g), same(g.zero(), g), g.row<0>(), i + 1, void(b == b), plain() + 1 - 1;
          visit(1, pack<int, char>()), each(values, nullptr);
        }"""
    assert not re.search("TODO.*(enforce|left out)", text_of(trip))
    assert trip.gcc(source + use) + trip.libclang(source + use) == []
    assert trip.unseen(trip.extensions[0]) + trip.invalid(trip.extensions[0]) == []
