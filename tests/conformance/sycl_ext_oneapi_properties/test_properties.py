"""Property values and lists. Users cannot define properties, so other extensions' are borrowed."""

from statements import each_group

from syclspec.testing import Suite, covers

suite = Suite(
    "sycl_ext_oneapi_properties",
    host="""
    using namespace sycl::ext::oneapi::experimental;
    using sycl::ext::intel::experimental::cache_config;

    // Constant properties with no parameter, with one, and with several.
    constexpr auto flag = use_root_sync;
    template <uint32_t N> constexpr auto number = sub_group_size<N>;
    template <size_t... N> constexpr auto numbers = work_group_size<N...>;
    using FlagKey = use_root_sync_key;
    using NumberKey = sub_group_size_key;
    using NumbersKey = work_group_size_key;
    // Run-time properties.
    using Bytes = work_group_scratch_size;
    const cache_config slm{sycl::ext::intel::experimental::large_slm};
    const cache_config data{sycl::ext::intel::experimental::large_data};

    template <typename A, typename B> constexpr bool same_type(const A&, const B&) {
      return std::is_same_v<A, B>;
    }
    template <typename A> constexpr bool is_value(const A&) { return is_property_value<A>::value; }
    template <typename A> constexpr bool is_list(const A&) {
      return std::is_base_of_v<std::true_type, is_property_list<A>>;
    }
    template <typename A> constexpr bool is_no_list(const A&) {
      return std::is_base_of_v<std::false_type, is_property_list<A>>;
    }
    template <typename A> constexpr bool is_copyable(const A&) {
      return sycl::is_device_copyable_v<A>;
    }
    template <typename F, typename... A> constexpr bool accepts(F, const A&...) {
      return std::is_invocable_v<F, A...>;
    }
    template <typename A> using Plain = std::decay_t<A>;
    """,
)


def valid(expression, *values):
    """C++ for whether the expression compiles, when `a` and `b` are these values."""
    parameters = ", ".join(f"auto {name}" for name, _ in zip("ab", values, strict=False))
    return f"accepts([]({parameters}) -> decltype(void({expression})) {{}}, {', '.join(values)})"


HAS_VALUE_T = "static_cast<typename decltype(a)::value_t*>(nullptr)"
CONSTANT_EQUAL, CONSTANT_UNEQUAL = (f"operator{s}(property_value, _)" for s in ("==", "!="))
RUN_TIME_EQUAL, RUN_TIME_UNEQUAL = (f"operator{s}(Prop, Prop)" for s in ("==", "!="))

VALUES = [
    (
        "is_value",
        "is_property_value",
        "description",
        ["is_value(flag)", "is_value(number<8>)", "is_value(slm)", "is_value(Bytes{1})"],
    ),
    (
        "is_no_value",
        "is_property_value",
        "description",
        ["!is_value(8)", "!is_value(std::true_type{})", "!is_value(properties{flag})"],
    ),
    (
        "parameters_make_the_type",
        "property_value",
        "description",
        [
            "same_type(number<8>, NumberKey::value_t<8>{})",
            "!same_type(number<8>, number<16>)",
            "!same_type(numbers<2, 3>, numbers<3, 2>)",
            "same_type(flag, property_value<FlagKey>{})",
            "is_copyable(number<8>)",
        ],
    ),
    (
        "key",
        "property_value::key_t",
        "description",
        [
            "std::is_same_v<Plain<decltype(flag)>::key_t, FlagKey>",
            "std::is_same_v<Plain<decltype(number<8>)>::key_t, NumberKey>",
            "std::is_same_v<Plain<decltype(numbers<2, 3>)>::key_t, NumbersKey>",
        ],
    ),
    (
        "value",
        "property_value::value",
        "description",
        ["number<8>.value == 8", "number<32>.value == 32", "alignment<4096>.value == 4096"],
    ),
    (
        "value_needs_one_number",
        "property_value::value",
        "constraints",
        [
            valid("a.value", "number<8>"),
            "!" + valid("a.value", "flag"),
            "!" + valid("a.value", "numbers<2, 3>"),
        ],
    ),
    (
        "value_t",
        "property_value::value_t",
        "description",
        ["Plain<decltype(number<8>)>::value_t::value == 8"],
    ),
    (
        "value_t_needs_one_parameter",
        "property_value::value_t",
        "constraints",
        [
            valid(HAS_VALUE_T, "number<8>"),
            "!" + valid(HAS_VALUE_T, "flag"),
            "!" + valid(HAS_VALUE_T, "numbers<2, 3>"),
        ],
    ),
]


@each_group(suite, VALUES)
def test_values(device, statements):
    statements.check(device)


def comparisons(name, sign, constant, run_time):
    alike, unlike = ("", "!") if sign == "==" else ("!", "")
    return [
        (
            f"{name}-constant",
            constant,
            "description",
            [
                f"{alike}(flag {sign} flag)",
                f"{alike}(number<8> {sign} number<8>)",
                f"{alike}(numbers<2, 3> {sign} numbers<2, 3>)",
                f"{unlike}(number<8> {sign} number<16>)",
                f"{unlike}(numbers<2, 3> {sign} numbers<2, 4>)",
                f"{unlike}(numbers<2, 3> {sign} numbers<1, 3>)",
            ],
        ),
        (
            f"{name}-constants_of_one_key",
            constant,
            "constraints",
            [
                valid(f"a {sign} b", "number<8>", "number<16>"),
                "!" + valid(f"a {sign} b", "number<8>", "numbers<8>"),
                "!" + valid(f"a {sign} b", "number<8>", "slm"),
            ],
        ),
        (
            f"{name}-run_time",
            run_time,
            "description",
            [
                f"{alike}(slm {sign} cache_config(slm))",
                f"{unlike}(slm {sign} data)",
                f"{unlike}(data {sign} slm)",
            ],
        ),
        (
            f"{name}-each_run_time_property",
            run_time,
            "constraints",
            [
                valid(f"a {sign} b", "slm", "data"),
                valid(f"a {sign} b", "Bytes{1}", "Bytes{2}"),
                "!" + valid(f"a {sign} b", "std::less<int>{}", "std::less<int>{}"),
            ],
        ),
    ]


@each_group(
    suite,
    comparisons("equal", "==", CONSTANT_EQUAL, RUN_TIME_EQUAL)
    + comparisons("unequal", "!=", CONSTANT_UNEQUAL, RUN_TIME_UNEQUAL),
)
def test_comparisons(device, statements):
    statements.check(device)


MIXED = "properties{number<8>, data, flag}"
LISTS = [
    (
        "the_set_makes_the_type",
        "experimental::properties",
        "description",
        [
            "same_type(properties{flag, number<8>}, properties{number<8>, flag})",
            f"same_type({MIXED}, properties{{flag, slm, number<8>}})",
            f"same_type({MIXED}, properties{{slm, number<8>, flag}})",
            "!same_type(properties{number<8>}, properties{number<16>})",
            "!same_type(properties{flag}, properties{flag, slm})",
            "!same_type(properties{flag}, properties{})",
            f"is_copyable({MIXED})",
        ],
    ),
    (
        "construction",
        "properties::properties",
        "description",
        [
            f"{MIXED}.get_property<cache_config>().value == data.value",
            f"decltype({MIXED})(slm).get_property<cache_config>().value == slm.value",
            f"decltype({MIXED})(flag, data).get_property<cache_config>().value == data.value",
            f"!std::is_default_constructible_v<decltype({MIXED})>",
            "std::is_default_constructible_v<decltype(properties{flag, number<8>})>",
        ],
    ),
    (
        "construction_needs_values",
        "properties::properties",
        "constraints",
        [
            valid("decltype(a)(b)", "properties{slm}", "data"),
            "!" + valid("decltype(a)(b)", "properties{flag}", "8"),
            "!" + valid("decltype(a)(b)", "properties{flag}", "number<8>"),
        ],
    ),
    (
        "has_property",
        "properties::has_property",
        "description",
        [
            f"{MIXED}.has_property<FlagKey>()",
            f"{MIXED}.has_property<NumberKey>()",
            f"decltype({MIXED})::has_property<cache_config>()",
            f"!{MIXED}.has_property<NumbersKey>()",
            f"!{MIXED}.has_property<Bytes>()",
            "!properties{}.has_property<FlagKey>()",
        ],
    ),
    (
        "get_run_time",
        "properties::get_property() const",
        "description",
        [
            "properties{Bytes{1}, slm}.get_property<cache_config>().value == slm.value",
            "properties{data, Bytes{1}}.get_property<cache_config>().value == data.value",
            "std::is_same_v<decltype(properties{slm}.get_property<cache_config>()), cache_config>",
            "!" + valid("a.template get_property<Bytes>()", MIXED),
        ],
    ),
    (
        "get_run_time_needs_a_property",
        "properties::get_property() const",
        "constraints",
        [
            valid("a.template get_property<cache_config>()", MIXED),
            "!" + valid("a.template get_property<int>()", MIXED),
        ],
    ),
    (
        "get_constant",
        "properties::get_property()",
        "description",
        [
            f"same_type(decltype({MIXED})::get_property<NumberKey>(), number<8>)",
            f"same_type({MIXED}.get_property<FlagKey>(), flag)",
            "!" + valid("a.template get_property<NumbersKey>()", MIXED),
            "!" + valid("a.template get_property<FlagKey>()", "properties{}"),
        ],
    ),
    (
        "is_list",
        "is_property_list",
        "description",
        [
            "is_list(properties{})",
            f"is_list({MIXED})",
            "is_no_list(flag)",
            "is_no_list(sycl::property_list{})",
            "is_no_list(8)",
        ],
    ),
    (
        "is_list_v",
        "is_property_list_v",
        "description",
        [
            "is_property_list_v<decltype(properties{})>",
            f"is_property_list_v<decltype({MIXED})>",
            "!is_property_list_v<cache_config>",
            "!is_property_list_v<int>",
        ],
    ),
]


@each_group(suite, LISTS)
def test_lists(device, statements):
    statements.check(device)


static_get_of_run_time = suite.ill_formed(
    "decltype(properties{slm, flag})::get_property<cache_config>();",
    control="decltype(properties{slm, flag})::get_property<FlagKey>();",
)
one_key_twice = suite.ill_formed(
    "properties list{number<8>, number<16>};", control="properties list{number<8>, flag};"
)


@covers("properties::get_property()", kind="constraints")
def test_a_run_time_value_needs_an_object(device):
    static_get_of_run_time(device)


@covers("experimental::properties")
def test_a_key_stands_once_in_a_list(device):
    one_key_twice(device)
