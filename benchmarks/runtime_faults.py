"""Faults in DPC++'s real headers that only linking or running a derived check reveals.

They were chosen before the checks were tuned. Each has the end of the qualified name that it
breaks, a header, and a replacement for the first match of a pattern.
"""

_2D = "ext/oneapi/memcpy2d.hpp"
_ENQUEUE = "ext/oneapi/experimental/enqueue_functions.hpp"
_MASK = "ext/oneapi/sub_group_mask.hpp"
_ROOT = "ext/oneapi/experimental/root_group.hpp"
_TAG = "ext/oneapi/experimental/profiling_tag.hpp"

FAULTS = [
    # Throws
    ("handler::ext_oneapi_memcpy2d", _2D, r"if \(Width > SrcPitch\)", "if (false)"),
    (
        "handler::ext_oneapi_copy2d",
        _2D,
        r"errc::invalid(\),[^;]*'ext_oneapi_copy2d')",
        r"errc::runtime\1",
    ),
    (
        "handler::ext_oneapi_memset2d",
        _2D,
        r"Width > DestPitch(\)[^;]*'ext_oneapi_memset2d')",
        r"Width >= DestPitch\1",
    ),
    (
        "handler::ext_oneapi_fill2d",
        _2D,
        r"Width > DestPitch(\)[^;]*'ext_oneapi_fill2d')",
        r"Width > DestPitch + 1\1",
    ),
    ("submit_profiling_tag", _TAG, r"errc::invalid", "errc::feature_not_supported"),
    ("weak_object::lock", "ext/oneapi/weak_object.hpp", r"errc::invalid", "errc::runtime"),
    (
        "platform::ext_oneapi_device_at_index",
        "platform.hpp",
        r"device ext_oneapi_device_at_index\(size_t index\) const;",
        "template <typename D = device> D ext_oneapi_device_at_index(size_t index) const {"
        " std::vector<D> all = get_devices(); return all[index % all.size()]; }",
    ),
    # Equivalent to
    (
        "queue::ext_oneapi_memcpy2d",
        _2D,
        r"(depends_on\(DepEvents\);\s*CGH.ext_oneapi_memcpy2d<T>)\(Dest, DestPitch, Src, SrcPitch",
        r"\1(Dest, SrcPitch, Src, DestPitch",
    ),
    (
        "queue::ext_oneapi_copy2d",
        _2D,
        r"CGH.depends_on\(DepEvent\);(\s*CGH.ext_oneapi_copy2d)",
        r"\1",
    ),
    (
        "queue::ext_oneapi_memset2d",
        _2D,
        r"(CGH.ext_oneapi_memset2d<T>\(Dest, DestPitch, Value), Width, Height",
        r"\1, Height, Width",
    ),
    (
        "queue::ext_oneapi_fill2d",
        _2D,
        r"(depends_on\(DepEvent\);\s*CGH.ext_oneapi_fill2d<T>\([^;]*)Height",
        r"\1Height - 1",
    ),
    ("sub_group_mask::reset_low", _MASK, r"\{ reset\(find_low\(\)\); \}", "{ reset(id<1>(0)); }"),
    ("sub_group_mask::reset_high", _MASK, r"reset\(find_high\(\)\)", "reset(find_low())"),
    (
        "experimental::copy",
        _ENQUEUE,
        r"CGH.copy<T>\(Src, Dest, Count",
        "CGH.memcpy(Dest, Src, Count",
    ),
    ("experimental::memset", _ENQUEUE, r"CGH.memset\(Ptr, Value,", "CGH.memset(Ptr, 0,"),
    # Returns
    (
        "root_group::get_local_linear_id",
        _ROOT,
        r"return it.get_global_linear_id\(\)",
        "return it.get_local_linear_id()",
    ),
    (
        "root_group::get_local_linear_range",
        _ROOT,
        r"return get_local_range\(\).size\(\)",
        "return get_local_range()[0]",
    ),
    # A bound
    (
        "num_compute_units",
        "device.hpp",
        r"return (detail::convert_from_abi_neutral\(get_info_impl<Param>\(\)\));",
        r'if (__builtin_strstr(__PRETTY_FUNCTION__, "num_compute_units")) return {}; return \1;',
    ),
    # Linking
    (
        "experimental::fill",
        _ENQUEUE,
        r"(void fill\(sycl::handler &CGH[^{]*)\{[^}]*\}",
        r"\1;",
    ),
    (
        "experimental::unmap",
        "ext/oneapi/virtual_mem/virtual_mem.hpp",
        r"void unmap\(const void \*Ptr, size_t NumBytes",
        "void unmap(const volatile void *Ptr, size_t NumBytes",
    ),
]
