"""Faults in the headers of extensions that are used on the host. See `behaviour_faults`.

Where a function is in the runtime's library, the fault gives it a body in the header.
"""

ENQUEUE = "ext/oneapi/experimental/enqueue_functions.hpp"
EVENTS = "ext/oneapi/experimental/reusable_events.hpp"
TAG = "ext/oneapi/experimental/profiling_tag.hpp"
LISTS, VALUES = "ext/oneapi/properties.hpp", "ext/oneapi/properties/property_value.hpp"
CACHE = "ext/intel/experimental/kernel_execution_properties.hpp"
QUEUE_PROPERTIES = "properties/queue_properties.def"

INLINE = "[[gnu::always_inline]] inline"  # or the library's definition would be called
# `device` is incomplete in platform.hpp, so a body that uses one must be a template.
LATE, DEVICES = "template <typename P = platform>", "static_cast<const P *>(this)->get_devices()"
BEFORE_ND_LAUNCH = "\n}\n\ntemplate <int Dimensions, typename... ArgsT>\nvoid nd_launch"
CONSTANTS = "(property_value<T1,T2...>,property_value<T1,T3...>)"
WAIT_FOR_ALL = (
    "void enqueue_wait_events(sycl::queue q,\n" + " " * 39 + "const std::vector<event> &evts)"
)
WAIT_FOR_ONE = "void enqueue_wait_event(sycl::queue q, const event &evt)"
SIGNAL = "void enqueue_signal_event(sycl::queue q, event &evt)"


def exported(header, subject, declaration, body):
    return header, subject, f"__SYCL_EXPORT {declaration};", f"{INLINE} {declaration} {{ {body} }}"


def member(header, subject, declaration, body):
    return header, subject, f"{declaration};", f"{INLINE} {declaration} {{ {body} }}"


FAULTS = {
    "enqueue_functions": [
        (
            ENQUEUE,
            "single_task(handler,const kernel&,T1&&...)",
            "CGH.single_task(KernelObj);",
            "CGH.parallel_for(range<1>{2}, KernelObj);",
        ),
        (
            ENQUEUE,
            "parallel_for(queue,range<T2>,const kernel&,T3&&...)",
            "    parallel_for(CGH, Range, KernelObj, std::",
            "    Range[0] -= 1; parallel_for(CGH, Range, KernelObj, std::",
        ),
        (
            ENQUEUE,
            "nd_launch(handler,nd_range<T2>,const kernel&,T3&&...)",
            f"CGH.parallel_for(Range, KernelObj);{BEFORE_ND_LAUNCH}",
            f"CGH.parallel_for(Range.get_global_range(), KernelObj);{BEFORE_ND_LAUNCH}",
        ),
        (
            ENQUEUE,
            "nd_launch(queue,launch_config<nd_range<T2>,T3>,const kernel&,T4&&...)",
            "nd_launch(CGH, Config, KernelObj, std::forward<ArgsT>(Args)...);",
            "",
        ),
        (
            ENQUEUE,
            "memcpy(handler,void*,const void*,size_t)",
            "(Dest, Src, NumBytes)",
            "(Dest, Src, NumBytes & ~size_t{3})",
        ),
        (
            ENQUEUE,
            "copy(queue,const T1*,T1*,size_t)",
            "copy<T>(CGH, Src, Dest, Count)",
            "memcpy(CGH, Dest, Src, Count)",
        ),
        (
            ENQUEUE,
            "memset(handler,void*,int,size_t)",
            "(Ptr, Value, NumBytes)",
            "(Ptr, Value & 0x7F, NumBytes)",
        ),
        (
            ENQUEUE,
            "fill(handler,T1*,const T1&,size_t)",
            "CGH.fill(Ptr, Pattern, Count)",
            "CGH.fill(Ptr, Pattern, Count ? Count : 1)",
        ),
        (
            ENQUEUE,
            "prefetch(handler,void*,size_t)",
            "CGH.prefetch(Ptr, NumBytes, Type)",
            "CGH.prefetch(Ptr, NumBytes / 2, Type)",
        ),
        (
            ENQUEUE,
            "barrier(queue)",
            "{ barrier(CGH); }",
            "{ CGH.ext_oneapi_barrier(std::vector<event>{}); }",
        ),
        (
            ENQUEUE,
            "partial_barrier(handler,const std::vector<event>&)",
            "CGH.ext_oneapi_barrier(Events);",
            "CGH.ext_oneapi_barrier({Events.front(), Events.back()});",
        ),
        (
            ENQUEUE,
            "submit_with_event(queue,T1&&)",
            "return Q.submit_with_event(Props, detail::type_erased_cgfo_ty{CGF}, CodeLoc);",
            "Q.submit_with_event(Props, detail::type_erased_cgfo_ty{CGF}, CodeLoc); return {};",
        ),
    ],
    "cache_config": [
        (CACHE, "cache_config", ": value(v)", ": value(cache_config_enum::large_slm)"),
        (
            CACHE,
            "experimental::large_data",
            "    cache_config_enum::large_data;",
            "cache_config_enum::large_slm;",
        ),
    ],
    "properties": [
        (
            VALUES,
            f"operator=={CONSTANTS}",
            "(std::is_same<A, B>::value && ...)",
            "(std::is_same<A, B>::value || ... || !sizeof...(A))",
        ),
        (
            VALUES,
            f"operator!={CONSTANTS}",
            "(!std::is_same<A, B>::value || ...)",
            "(sizeof...(A) && ... && !std::is_same<A, B>::value)",
        ),
        (VALUES, "is_property_value", "<!is_property_list_v<V> &&", "<"),
        (VALUES, "property_value::value", "value = T::value;", "value = uint8_t(T::value);"),
        (CACHE, "operator!=(T1,T1)", "return !(lhs == rhs);", "return lhs.value < rhs.value;"),
        (
            LISTS,
            "has_property()",
            "return std::is_base_of_v<detail::property_key_tag<",
            "return std::is_empty_v<property_key_t> && std::is_base_of_v<detail::property_key_tag<",
        ),
        (
            "ext/oneapi/properties/property.hpp",
            "is_property_list_v",
            "= is_property_list<propertiesT>::value",
            "= is_property_list<propertiesT>::value || std::is_integral_v<propertiesT>",
        ),
    ],
    "reusable_events": [
        (
            EVENTS,
            "make_event(const context&,T1)",
            "detail::make_event(ctxt,",
            "detail::make_event(ctxt.get_platform().khr_get_default_context(),",
        ),
        (
            EVENTS,
            "make_event(T1)",
            "Dev.get_platform().khr_get_default_context()",
            "sycl::context{Dev}",
        ),
        (EVENTS, "enable_profiling::enable_profiling(bool)", ": value(enable)", ": value(true)"),
        exported(EVENTS, "enqueue_wait_event(queue,const event&)", WAIT_FOR_ONE, ""),
        exported(
            EVENTS,
            "enqueue_wait_events(queue,const std::vector<event>&)",
            WAIT_FOR_ALL,
            "enqueue_wait_event(q, evts.back());",
        ),
        exported(EVENTS, "enqueue_signal_event(queue,event&)", SIGNAL, ""),
    ],
    "raw_kernel_arg": [
        (
            "ext/oneapi/experimental/raw_kernel_arg.hpp",
            "raw_kernel_arg(const void*,size_t)",
            "MArgData(bytes)",
            "MArgData((const void *)((size_t)bytes & ~size_t{1}))",
        ),
        (
            "handler.hpp",
            "set_arg(int,raw_kernel_arg&&)",
            "(RKA.MArgData, RKA.MArgSize)",
            "(&RKA.MArgData, RKA.MArgSize)",
        ),
    ],
    "profiling_tag": [
        (TAG, "submit_profiling_tag(const queue&)", "errc::invalid", "errc::feature_not_supported"),
        (
            TAG,
            "submit_profiling_tag(const queue&)",
            "Queue.ext_oneapi_submit_barrier();",
            "Queue.ext_oneapi_submit_barrier(std::vector<event>{});",
        ),
        (
            TAG,
            "submit_profiling_tag(const queue&)",
            "return Queue.ext_oneapi_submit_barrier();",
            "Queue.ext_oneapi_submit_barrier(); return {};",
        ),
    ],
    "platform_device_index": [
        member(
            "device.hpp",
            "ext_oneapi_index_within_platform()const",
            "size_t ext_oneapi_index_within_platform() const",
            "return 0;",
        ),
        (
            "platform.hpp",
            "ext_oneapi_device_at_index(size_t)const",
            "device ext_oneapi_device_at_index(size_t index) const;",
            f"{LATE} auto ext_oneapi_device_at_index(size_t n) const {{ return {DEVICES}.at(n); }}",
        ),
    ],
    "queue_index": [
        (
            "properties/queue_properties.hpp",
            "compute_index",
            ": idx(idx)",
            ": idx(idx < 0 ? 0 : idx)",
        ),
        (
            "properties/queue_properties.hpp",
            "get_index()",
            "{ return idx; }",
            "{ return short(idx); }",
        ),
    ],
    "queue_priority": [
        (QUEUE_PROPERTIES, "priority_high", "QueuePriorityHigh", "QueuePriorityLow")
    ],
    "queue_immediate_command_list": [
        (
            QUEUE_PROPERTIES,
            "no_immediate_command_list",
            "QueueSubmissionBatched",
            "QueueSubmissionImmediate",
        ),
    ],
    "queue_empty_query": [
        member(
            "queue.hpp",
            "khr_empty()const",
            "bool khr_empty() const",
            "return is_in_order() || ext_oneapi_empty();",
        ),
        member(
            "queue.hpp",
            "khr_empty()const",
            "bool khr_empty() const",
            "queue{*this}.wait(); return true;",
        ),
    ],
    "queue_flush": [
        member("queue.hpp", "khr_flush()const", "void khr_flush() const", "queue{*this}.wait();")
    ],
    "composite_device": [
        (
            "platform.hpp",
            "ext_oneapi_get_composite_devices()",
            "std::vector<device> ext_oneapi_get_composite_devices() const;",
            f"{LATE} auto ext_oneapi_get_composite_devices() const {{ return {DEVICES}; }}",
        ),
    ],
    "virtual_mem": [
        (
            "ext/oneapi/virtual_mem/virtual_mem.hpp",
            "reserve_virtual_mem(size_t,const context&)",
            "return reserve_virtual_mem(0, NumBytes, SyclContext);",
            "return 0;",
        ),
    ],
}
