"""The faults that `behaviour_mutations` plants.

Each is a header, the end of the id of the declaration that it breaks, a text, and what the text's
first occurrence becomes.
"""

from benchmarks import behaviour_faults_host, behaviour_faults_kernels

MASK = "ext/oneapi/sub_group_mask.hpp"
MOVE = "ext/oneapi/experimental/group_load_store.hpp"
WEAK, BASE = "ext/oneapi/weak_object.hpp", "ext/oneapi/weak_object_base.hpp"

OTHER = "const sub_group_mask&"
LOAD, STORE = "group_load(T1,T2,{})", "group_store(T1,{})"
LOAD_ONE, LOAD_VEC, LOAD_SPAN = map(LOAD.format, ("T3&,T4", "vec<T3,T4>&,T5", "span<T3,T4>,T5"))
STORE_ONE, STORE_VEC, STORE_SPAN = map(
    STORE.format, ("const T2&,T3,T4", "const vec<T2,T3>&,T4,T5", "span<T3,T4>,T2,T5")
)

FAULTS = {
    "sub_group_mask": [
        (MASK, "reference::operator=(bool)", "Ref &= ~RefBit", "Ref ^= RefBit"),
        (MASK, "reference::operator=(const reference&)", "=((bool)x)", "=(x || *this)"),
        (MASK, "reference::operator~()const", "!(Ref & RefBit)", "~(Ref & RefBit)"),
        (MASK, "operator bool()const", "return Ref & RefBit", "return int(Ref & RefBit)"),
        (MASK, "sub_group_mask()", "mask(0, GetMaxLocalRangeSize()) {}", "mask(0, 32) {}"),
        (MASK, "sub_group_mask(unsigned long long)", "Bits = val", "Bits = unsigned(val)"),
        (MASK, "sub_group_mask(const marray<T1,T2>&)", "I < K &&", "I + 1 < K &&"),
        (MASK, "operator[](id<1>)const", "(id.get(0) < bits_num)", "(id.get(0) + 1 < bits_num)"),
        (MASK, "all()const", "count() == bits_num", "count() + 1 >= bits_num"),
        (MASK, "any()const", "count() != 0", "count() > 1"),
        (MASK, "none()const", "count() == 0", "uint32_t(Bits) == 0"),
        (MASK, "count()const", "auto word =", "uint32_t word ="),
        (MASK, "find_low()const", "while (i < size() &&", "while (i + 1 < size() &&"),
        (MASK, "find_high()const", "? i : size()", "? i : 0"),
        (MASK, "insert_bits(const T1&,id<1>)", "Bits &= mask;", ";"),
        (MASK, "insert_bits(const T1&,id<1>)", "cur_pos += sizeof(Type) *", "cur_pos +="),
        (MASK, "extract_bits(T1&,id<1>)const", "elem = 0;", ";"),
        (MASK, "sub_group_mask::set()", "Bits = valuable_bits(bits_num)", "Bits = ~0ull"),
        (MASK, "set(id<1>,bool)", "bool value = true", "bool value = false"),
        (MASK, "reset_high()", "reset(find_high())", "reset(size() - 1)"),
        (MASK, "sub_group_mask::flip()", "(~Bits & valuable_bits(bits_num))", "~Bits"),
        (MASK, f"operator==({OTHER})const", "Bits == rhs.Bits", "(Bits ^ rhs.Bits) << 1 == 0"),
        (MASK, f"operator|=({OTHER})", "Bits |= rhs.Bits", "Bits ^= rhs.Bits"),
        (MASK, "operator<<=(size_t)", "Bits <<= pos", "Bits <<= pos % bits_num"),
        (MASK, "operator>>=(size_t)", "Bits >>= pos", "Bits = int64_t(Bits) >> pos"),
        (MASK, f"operator^({OTHER},{OTHER})", "Res ^= rhs", "Res |= rhs"),
        (MASK, "group_ballot(T1,bool)", "Res[1]) << 32", "Res[0]) << 32"),
        (MASK, "group_ballot(T1,bool)", "predicate = true", "predicate = false"),
    ],
    "group_load_store": [
        (MOVE, LOAD_VEC, "else\n    return true;", "else\n    return false;"),
        (MOVE, LOAD_SPAN, "g.get_local_linear_range() *", "16 *"),
        (MOVE, STORE_SPAN, "* VEC_OR_ARRAY_SIZE +", "* 4 +"),
        (MOVE, LOAD_VEC, "!props.template has_property<full_group_key>()", "false"),
        (MOVE, LOAD_SPAN, "props.template has_property<contiguous_memory_key>()", "true"),
        (MOVE, LOAD_ONE, "out[i] = values[i];", "out[i] = values[i] & 63;"),
        (MOVE, STORE_VEC, "values[i] = in[i];", "values[i] = in[0];"),
        (MOVE, STORE_SPAN, "i < in.size()", "i + 1 < in.size()"),
        (MOVE, LOAD_VEC, "(&out[0], N), properties)", "(&out[0], N))"),
        (MOVE, STORE_ONE, "(&in, 1), out_ptr", "(&in, 1), out_ptr + 1"),
    ],
    "weak_object": [
        (BASE, "reset()", "MObjWeakPtr.reset();", ";"),
        (BASE, "expired()const", "MObjWeakPtr.expired()", "false"),
        (BASE, "swap(weak_object&)", ".swap(Other.MObjWeakPtr)", " = Other.MObjWeakPtr"),
        (WEAK, "lock()const", "errc::invalid", "errc::runtime"),
        (WEAK, "operator=(const C1&)", "this->MRange = SYCLObj.Range;", ";"),
        (WEAK, "try_lock()const", "MOffsetInBytes, MIsSubBuffer}", "MOffsetInBytes, false}"),
        (
            BASE,
            "owner_before(const weak_object&)const",
            "MObjWeakPtr.owner_before(Other.MObjWeakPtr)",
            "!Other.MObjWeakPtr.owner_before(MObjWeakPtr)",
        ),
        (
            "ext/oneapi/owner_less.hpp",
            "operator()(const weak_object<C1>&,const weak_object<C1>&)const",
            "lhs.owner_before(rhs)",
            "rhs.owner_before(lhs)",
        ),
    ],
}
FAULTS |= behaviour_faults_kernels.FAULTS | behaviour_faults_host.FAULTS

# Extensions whose tests use each other's code, so that a fault in one can fail a test of another.
FAMILIES = {
    "bfloat16_math_functions": "bfloat16",
    "cache_config": "enqueue_functions",
    "root_group": "enqueue_functions",
    "queue_immediate_command_list": "queue_priority",
}
USED_BY_ALL = "properties"

# In these extensions, only the faults of the declarations listed can fail the tests of another
# fault's declaration. In an extension that is not listed, any fault is taken to.
SPREADING = {
    "sub_group_mask": {
        "reference::operator=(bool)",
        "operator bool()const",
        "sub_group_mask(unsigned long long)",
        "operator[](id<1>)const",
        "count()const",
        "find_high()const",
        f"operator|=({OTHER})",
    },
    "group_interface": {"member_item::id()const", "member_item::linear_id()const"},
    "bfloat16": {"bfloat16(const float&)", "operator=(const float&)"},
    "bfloat16_math_functions": {"isnan(bfloat16)"},
    "prefetch": {"prefetch(void*,T1)", "joint_prefetch(T1,void*,T2)"},
    "root_group": {"get_local_range()const"},
    "enqueue_functions": {
        "memcpy(handler,void*,const void*,size_t)",
        "nd_launch(queue,launch_config<nd_range<T2>,T3>,const kernel&,T4&&...)",
    },
    "properties": set(),
}
