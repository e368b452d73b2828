"""Each query against the same one put to the kernel's object: the same value, or the same errc."""

import pytest

from syclspec.testing import Suite, covers

suite = Suite(
    "sycl_ext_oneapi_get_kernel_info",
    host="""
    namespace info = sycl::info;
    namespace specific = sycl::info::kernel_device_specific;
    using sycl::ext::oneapi::get_kernel_info;

    inline std::string text(const std::string& value) { return value; }
    inline std::string text(size_t value) { return std::to_string(value); }
    inline std::string text(sycl::range<3> r) { return text(r[0]) + text(r[1]) + text(r[2]); }

    template <typename Query> std::string outcome(Query query) {
      try {
        return text(query());
      } catch (const sycl::exception& error) {
        return "errc " + text(error.code().value());
      }
    }
    """,
)

OF_THE_KERNEL = {"returns": ["info::kernel::attributes"], "remarks": ["info::kernel::num_args"]}
OF_A_DEVICE = {
    "returns": [
        "specific::work_group_size",
        "specific::compile_work_group_size",
        "specific::preferred_work_group_size_multiple",
        "specific::private_mem_size",
        "specific::max_num_sub_groups",
        "specific::compile_sub_group_size",
    ],
    "remarks": ["specific::global_work_size"],  # which is for built-in kernels, and must throw
}
OVERLOADS = {
    "context": ("context", "q.get_context()", "", OF_THE_KERNEL),
    "device": ("context, device", "q.get_context(), q.get_device()", "q.get_device()", OF_A_DEVICE),
    "queue": ("queue", "q", "q.get_device()", OF_A_DEVICE),
}


def case(name, kind):
    types, arguments, device, descriptors = OVERLOADS[name]
    pairs = "".join(
        f"""
        short_way += outcome([&] {{ return get_kernel_info<Name, {each}>({arguments}); }}) + "|";
        long_way += outcome([&] {{ return kernel.get_info<{each}>({device}); }}) + "|";
        """
        for each in descriptors[kind]
    )
    snippet = suite.host(
        f"""
        using Name = class kernel_{name}_{kind};
        q.parallel_for<Name>(sycl::nd_range<2>{{{{2, 4}}, {{2, 4}}}},
                             [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 4)]] {{}}).wait();
        constexpr auto state = sycl::bundle_state::executable;
        auto kernel = sycl::get_kernel_bundle<Name, state>(q.get_context()).get_kernel<Name>();
        std::string short_way, long_way;
        {pairs}
        return std::pair{{short_way, long_way}};
        """,
        kernels=True,
    )
    marks = covers(f"get_kernel_info({types})", kind=kind)
    return pytest.param(snippet, descriptors[kind], id=f"{name}-{kind}", marks=marks)


@pytest.mark.parametrize(
    ("ask", "descriptors"), [case(name, kind) for name in OVERLOADS for kind in OF_A_DEVICE]
)
def test_the_same_as_through_a_bundle(device, ask, descriptors):
    short_way, long_way = (answers.split("|")[:-1] for answers in ask(device))
    for descriptor, actual, expected in zip(descriptors, short_way, long_way, strict=True):
        assert actual == expected, f"{descriptor} gives {actual}, but {expected} through a bundle"
