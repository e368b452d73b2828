"""Faults in the headers of extensions that are used in kernels. See `behaviour_faults`."""

GROUPS = "khr/group_interface.hpp"
BFLOAT, MATH = "ext/oneapi/bfloat16.hpp", "ext/oneapi/experimental/bfloat16_math.hpp"
PREFETCH, ROOT = "ext/oneapi/experimental/prefetch.hpp", "ext/oneapi/experimental/root_group.hpp"
STATIC = "ext/oneapi/work_group_static.hpp"
NATIVE = "ext/oneapi/experimental/builtins.hpp"
STATIC_CAST, DYNAMIC_CAST = (f"khr/{kind}_addrspace_cast.hpp" for kind in ("static", "dynamic"))

BF = "const bfloat16&"
BY_ACCESSOR = "accessor<T1,T2,T3,target::device,T4>,id<T2>"
BY_MULTI_PTR = "(multi_ptr<T2,addrspace_generic,T3>)"

FAULTS = {
    "group_interface": [
        (GROUPS, "work_group::id()const", "legacy().get_group_id()", "legacy().get_local_id()"),
        (
            GROUPS,
            "work_group::linear_id()const",
            "legacy().get_group_linear_id()",
            "legacy().get_group_id()[Dimensions - 1]",
        ),
        (GROUPS, "work_group::range()const", "y().get_group_range()", "y().get_local_range()"),
        (GROUPS, "work_group::size()const", "get_local_range().size()", "get_local_range()[0]"),
        (
            GROUPS,
            "sub_group::size()const",
            "get_local_range().size(); }\n\n  size_type max_size",
            "get_max_local_range().size(); }\n\n  size_type max_size",
        ),
        (GROUPS, "sub_group::max_size()const", "get_max_local_range()", "get_local_range()"),
        (
            GROUPS,
            "sub_group::id()const",
            "sycl::sub_group() const noexcept { return legacy(); }\n\n"
            "  id_type id() const noexcept { return legacy().get_group_id()",
            "sycl::sub_group() const noexcept { return legacy(); }\n\n"
            "  id_type id() const noexcept { return legacy().get_group_id() % 16",
        ),
        (GROUPS, "member_item::id()const", "ParentGroup, sub_group>) {", "void, sub_group>) {"),
        (
            GROUPS,
            "member_item::linear_id()const",
            "legacy().get_local_linear_id()",
            "legacy().get_local_id()[0]",
        ),
        (
            GROUPS,
            "member_item::range()const",
            "y().get_local_range();\n  }",
            "y().get_max_local_range();}",
        ),
        (GROUPS, "member_item::size()const", "{ return 1; }", "{ return dimensions; }"),
        (GROUPS, "leader_of(const T1&)", "(g).linear_id() == 0", "(g).id()[0] == 0"),
        (GROUPS, "member_item::linear_id()const", "local_linear_id();", "local_linear_id() & 63;"),
    ],
    "bfloat16": [
        (BFLOAT, "bfloat16(const float&)", "((intStorage >> 16) & 0x1) + 0x00007FFF", "0x8000"),
        (BFLOAT, "operator=(const float&)", "if (a != a)", "if (false)"),
        (BFLOAT, "operator bool()", "to_float(value) != 0.0f", "value != 0"),
        (BFLOAT, "operator-(bfloat16&)", "{-to_float(lhs.value)}", "{0.0f - to_float(lhs.value)}"),
        (BFLOAT, "operator++(bfloat16&,int)", "return old;", "return lhs;"),
        (BFLOAT, f"operator/=(bfloat16&,{BF})", "f op static_cast<float>(rhs);", "f op (rhs + 0);"),
        (
            BFLOAT,
            f"operator<({BF},const T1&)",
            "const T &rhs) {                                     \\\n"
            "    return type{static_cast<float>(lhs) op static_cast<float>(rhs)};",
            "const T &rhs) { return type{float(lhs) op float(bfloat16(float(rhs)))};",
        ),
        (
            BFLOAT,
            f"operator-(const T1&,{BF})",
            "const T &lhs, const bfloat16 &rhs) {                                     \\\n"
            "    return type{static_cast<float>(lhs) op static_cast<float>(rhs)};",
            "const T &lhs, const bfloat16 &rhs) { return type{float(rhs) op float(lhs)};",
        ),
    ],
    "bfloat16_math_functions": [
        (MATH, "isnan(bfloat16)", "(XBits & 0x7F))", "(XBits & 0x40))"),
        (MATH, "isnan(T1)", "isnan(x[i]) ? -1 : 0", "isnan(x[i]) ? 1 : 0"),
        (MATH, "fabs(bfloat16)", "((XBits & SignMask) == SignMask)", "(XBits > SignMask)"),
        (MATH, "fmin(bfloat16,bfloat16)", "if (isnan(y))\n    return x;", ""),
        (MATH, "fmax(T1,T2)", "fmax(FVecX, FVecY)", "fmax(FVecX, FVecX)"),
        (
            MATH,
            "fma(bfloat16,bfloat16,bfloat16)",
            "sycl::fma(float{x}, float{y}, float{z})",
            "float{x * y} + float{z}",
        ),
        (
            MATH,
            "rint(bfloat16)",
            "BFLOAT16_MATH_FP32_WRAPPERS(rint)",
            "template <typename T> std::enable_if_t<std::is_same_v<T, bfloat16>, T> rint(T x) {"
            " return bfloat16{sycl::round(float{x})}; }",
        ),
        (MATH, "rsqrt(T1)", "res[i] = rsqrt(x[i]);", "res[i] = rsqrt(x[i & ~1]);"),
        (MATH, "log2(bfloat16)", "{sycl::op(float{x})}", "{sycl::op(float{x}) * 1.01f}"),
    ],
    "prefetch": [
        (PREFETCH, "prefetch(void*,T1)", "prefetch_impl(ptr, 1,", "prefetch_impl(ptr, 0,"),
        (
            PREFETCH,
            "prefetch(void*,size_t,T1)",
            "detail::prefetch_impl(ptr, bytes, properties)",
            "detail::prefetch_impl(ptr, bytes, empty_properties_t{})",
        ),
        (PREFETCH, "prefetch(T1*,T2)", "(ptr, sizeof(T),", "(ptr, sizeof(ptr),"),
        (PREFETCH, "prefetch(T1*,size_t,T2)", "(ptr, count * sizeof(T),", "(ptr, count,"),
        (
            PREFETCH,
            "prefetch(multi_ptr<T1,T2,T3>,T4)",
            "(ptr.get(), sizeof",
            "(ptr.get() + 1, sizeof",
        ),
        (PREFETCH, f"prefetch({BY_ACCESSOR},T5)", "(&acc[offset], sizeof", "(&acc[0], sizeof"),
        (PREFETCH, "joint_prefetch(T1,void*,T2)", "(cache_level::L1))", "(cache_level::L4))"),
        (
            PREFETCH,
            "joint_prefetch(T1,multi_ptr<void,T2,T3>,size_t,T4)",
            "detail::joint_prefetch_impl(g, ptr.get(), bytes, properties);",
            "",
        ),
        (
            PREFETCH,
            "joint_prefetch(T1,T2*,size_t,T3)",
            "(g, ptr, count * sizeof(T),",
            "(g, ptr, (count - 1) * sizeof(T),",
        ),
        (
            PREFETCH,
            "prefetch(multi_ptr<void,T1,T2>,size_t,T3)",
            "(ptr.get(), bytes,",
            "(ptr.get(), 1,",
        ),
        (
            PREFETCH,
            "prefetch(void*,T1)",
            "static_cast<int>(Level);",
            "3 - static_cast<int>(Level);",
        ),
        (PREFETCH, "nontemporal", '"sycl-prefetch-hint-nt"', '"sycl-prefetch-hint"'),
    ],
    "root_group": [
        (
            ROOT,
            "get_group_id()const",
            "return id<Dimensions>{};",
            "return it.get_group().get_id();",
        ),
        (ROOT, "get_local_id()const", "it.get_global_id()", "it.get_local_id()"),
        (ROOT, "get_group_range()const", "range<3>{1, 1, 1}", "range<3>{1, 1, 0}"),
        (ROOT, "get_local_range()const", "it.get_global_range()", "it.get_local_range()"),
        (
            ROOT,
            "get_max_local_range()const",
            "{ return get_local_range(); }",
            "{ return it.get_local_range(); }",
        ),
        (
            ROOT,
            "get_group_linear_id()const",
            "{ return 0; }",
            "{ return it.get_group_linear_id(); }",
        ),
        (ROOT, "get_local_linear_id()const", "it.get_global_linear_id()", "it.get_global_id(0)"),
        (ROOT, "get_local_linear_range()const", "get_local_range().size()", "get_local_range()[0]"),
        (ROOT, "use_root_sync", "group_barrier(ChildGroup);", ""),
    ],
    "work_group_static": [
        (
            STATIC,
            "operator=(const C1&)const",
            "data = value;",
            "__builtin_memcpy(&data, &value, 4);",
        ),
        (STATIC, "operator&()const", "return &data;", "return &data + 1;"),
        (
            STATIC,
            "work_group_static",
            "[[__sycl_detail__::wg_scope]]",
            "[[__sycl_detail__::global_variable_allowed]]",
        ),
    ],
    "static_addrspace_cast": [
        (STATIC_CAST, "static_addrspace_cast(T2*)", "<Space>(ptr);", "<Space>(ptr + 1);"),
        (
            STATIC_CAST,
            f"static_addrspace_cast{BY_MULTI_PTR}",
            "        ptr) {\n",
            "        ptr) {\n  if (Space == access::address_space::private_space) return {};\n",
        ),
    ],
    "dynamic_addrspace_cast": [
        (DYNAMIC_CAST, "dynamic_addrspace_cast(T2*)", "::dynamic_address_", "::static_address_"),
        (
            DYNAMIC_CAST,
            f"dynamic_addrspace_cast{BY_MULTI_PTR}",
            "        ptr) {\n",
            "        ptr) {\n  if (Space == access::address_space::generic_space) return {};\n",
        ),
    ],
    "native_math": [
        (NATIVE, "exp2(T1)", "return sycl::exp2(x);", "return sycl::exp(x);"),
        (NATIVE, "tanh(T1)", "= sycl::tanh(x[N - 1]);", "= sycl::tanh(x[0]);"),
    ],
}
