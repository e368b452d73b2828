"""The names in core SYCL 2020 that an extension may add to."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CORE_CLASSES = _words(
    """accessor atomic atomic_ref buffer context device device_event device_image event exception
    exception_list group h_item half handler host_accessor host_sampled_image_accessor
    host_unsampled_image_accessor id image interop_handle item kernel kernel_bundle kernel_handler
    kernel_id local_accessor marray multi_ptr nd_item nd_range platform private_memory program
    property_list queue range reducer sampled_image sampled_image_accessor sampler
    specialization_id stream sub_group unsampled_image unsampled_image_accessor usm_allocator
    vec"""
)

_ENUMS = """access::address_space access::decorated access::fence_space access::mode
    access::placeholder access::target access_mode addressing_mode aspect backend bundle_state
    coordinate_normalization_mode errc filtering_mode image_channel_order image_channel_type
    image_format image_target info::device_type info::event_command_status
    info::execution_capability info::fp_config info::global_mem_cache_type info::local_mem_type
    info::partition_affinity_domain info::partition_property memory_order memory_scope
    rounding_mode stream_manipulator target usm::alloc"""
# The qualified name of each, by its own.
CORE_ENUMS = {name.rpartition("::")[2]: f"sycl::{name}" for name in _ENUMS.split()}

# Shown beside a new enumerator for context.
CORE_ENUMERATORS = _words(
    """accelerator acq_rel acquire all atomic64 automatic complete constant_buffer constant_space
    cpu custom device emulated executable fp16 fp64 generic_space global_buffer global_space gpu
    host host_buffer host_debuggable host_task image input int64_base_atomics
    int64_extended_atomics L1_cache L2_cache L3_cache L4_cache local local_space
    next_partitionable no_partition not_applicable numa object online_compiler online_linker opencl
    partition_by_affinity_domain partition_by_counts partition_equally private_space
    queue_profiling read read_write relaxed release running seq_cst shared sub_group submitted
    system unknown usm_atomic_host_allocations usm_atomic_shared_allocations
    usm_device_allocations usm_host_allocations usm_shared_allocations usm_system_allocations
    work_group work_item write"""
)

CORE_PROPERTIES = _words(
    """context_bound enable_profiling in_order initialize_to_identity no_init noinit use_host_ptr
    use_mutex"""
)

CORE_MEMBERS = {
    "sycl::handler": _words(
        """copy depends_on fill get_specialization_constant host_task mem_advise memcpy memset
        parallel_for parallel_for_work_group prefetch require set_arg set_args
        set_specialization_constant single_task update_host use_kernel_bundle"""
    ),
    "sycl::queue": _words(
        """copy fill get_backend get_backend_info get_context get_device get_info is_in_order
        mem_advise memcpy memset parallel_for prefetch single_task submit throw_asynchronous
        update_host wait wait_and_throw"""
    ),
    "sycl::device": _words(
        """create_sub_devices get_backend get_backend_info get_devices get_info get_platform has
        is_accelerator is_cpu is_gpu"""
    ),
    "sycl::platform": _words("get_backend get_backend_info get_devices get_info get_platforms has"),
    "sycl::context": _words("get_backend get_backend_info get_devices get_info get_platform"),
    "sycl::event": _words(
        """get_backend get_backend_info get_info get_profiling_info get_wait_list wait
        wait_and_throw"""
    ),
    "sycl::kernel": _words("get_backend get_backend_info get_context get_info get_kernel_bundle"),
}

# Those with common reference semantics that need no template arguments.
REFERENCE_CLASSES = ("context", "device", "event", "kernel", "platform", "queue")

_VENDOR_PREFIX = re.compile(r"(sycl_)?(ext_[a-z0-9]+|khr)_")
_INFO_SCOPE = re.compile(r"::info::(?:(device|platform|context|queue|kernel|event)::\w+|(\w+))\Z")
_QUERIED = {"event_profiling": "event"}


def has_vendor_prefix(name: str) -> bool:
    return _VENDOR_PREFIX.match(name) is not None


def core_type(name: str) -> str | None:
    """`sycl::queue` for `queue`."""
    return f"sycl::{name}" if name in CORE_CLASSES else CORE_ENUMS.get(name)


def is_core_type(qualified_name: str) -> bool:
    return core_type(qualified_name.rpartition("::")[2]) == qualified_name


def queried_class(scope: str) -> str | None:
    """`sycl::device` for the descriptors in any `info::device`, or in a namespace within it."""
    match = _INFO_SCOPE.search(scope)
    if not match:
        return None
    name = match[1] or _QUERIED.get(match[2], match[2])
    if name not in CORE_CLASSES and name.endswith("_specific"):
        name = name.partition("_")[0]
    return f"sycl::{name}" if name in CORE_CLASSES else name
