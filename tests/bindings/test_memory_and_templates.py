"""Pointers, templates, NumPy's types and properties, through a made-up extension."""

import array
import gc
import time
import weakref

import ml_dtypes
import numpy as np
import pytest

SYNOPSIS = """
namespace sycl::ext::acme {
void negate(float* values, size_t count);
int first_int(const int* values);
void split(int value, int& tens);
half halved(half value);
oneapi::bfloat16 tripled(oneapi::bfloat16 value);
vec<float, 3> reversed(vec<float, 3> v);
template <typename T> T total(const T* values, size_t count);
template <typename T> size_t size_of();
template <typename T, size_t N> marray<T, N> squared(marray<T, N> values);
void set_gate(bool open);
event store_later(queue& q, int* target);
void store_unseen(queue& q, int* target);
struct stride { stride(int value); int value; };
using stride_key = stride;
struct wide_key { using value_t = property_value<wide_key>; };
inline constexpr wide_key::value_t wide;
template <typename Properties = empty_properties_t>
int span_of(int count, Properties properties = {});
}
"""


@pytest.fixture(scope="module")
def lanes(made_up_module):
    return made_up_module(SYNOPSIS)


class UsmArray:
    """A typed view of USM, as dpnp gives."""

    def __init__(self, memory, dtype, offset=0, strides=None, length=2, read_only=False):
        self.__sycl_usm_array_interface__ = memory.__sycl_usm_array_interface__ | {
            "data": (memory.__sycl_usm_array_interface__["data"][0], read_only),
            "typestr": np.dtype(dtype).str,
            "shape": (length,),
            "strides": strides,
            "offset": offset,
        }


@pytest.fixture
def usm(dpctl, queue):
    memory = dpctl.memory.MemoryUSMShared(16, queue=queue)
    np.frombuffer(memory, np.float32)[:] = [1, 2, 3, 4]
    return memory


def test_a_typed_pointer_takes_every_kind_of_memory(lanes, usm):
    for values in (np.array([1, 2], np.float32), array.array("f", [1, 2])):
        lanes.negate(values, 2)
        assert list(values) == [-1, -2]
    lanes.negate(usm, 1)
    lanes.negate(UsmArray(usm, np.float32, offset=2), 2)
    assert list(np.frombuffer(usm, np.float32)) == [-1, 2, -3, -4]
    assert lanes.first_int(np.frombuffer(b"\5\0\0\0", np.int32)) == 5


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda usm: np.zeros(2), TypeError, "expected memory of float32, not of float64"),
        (lambda usm: np.zeros(2, ">f4"), TypeError, "expected memory of float32"),
        (lambda usm: UsmArray(usm, np.int32), TypeError, "not of int32"),
        (lambda usm: np.frombuffer(bytes(8), np.float32), TypeError, "read-only"),
        (lambda usm: UsmArray(usm, np.float32, read_only=True), TypeError, "read-only"),
        (lambda usm: np.zeros(4, np.float32)[::2], TypeError, "not contiguous"),
        (lambda usm: UsmArray(usm, np.float32, strides=(2,)), TypeError, "not contiguous"),
        (lambda usm: np.zeros(1, np.float32), ValueError, "needs 8 bytes, and the memory has 4"),
        (lambda usm: None, ValueError, "needs 8 bytes"),
        (lambda usm: [1.0, 2.0], TypeError, "expected an array"),
    ],
)
def test_unsuitable_memory_never_reaches_cpp(lanes, usm, make, error, message):
    lanes.negate(np.zeros(2, np.float32), 2)  # so that a remembered choice is tested too
    with pytest.raises(error, match=message):
        lanes.negate(make(usm), 2)


def test_a_reference_writes_to_an_array(lanes):
    tens = np.zeros(1, np.int32)
    lanes.split(42, tens)
    assert tens[0] == 4


def test_sycls_number_types_are_numpys(lanes):
    half, bfloat16, vector = lanes.halved(3), lanes.tripled(1.5), lanes.reversed([1, 2, 3])
    assert (half, type(half)) == (1.5, np.float16)
    assert (bfloat16, type(bfloat16)) == (4.5, ml_dtypes.bfloat16)
    assert (list(vector), vector.dtype) == ([3, 2, 1], np.float32)


def test_a_template_is_deduced_from_each_dtype(lanes):
    for dtype in (np.float32, np.int8, np.float32):
        result = lanes.total(np.array([100, 100], dtype), 2)
        assert (result, type(result)) == (200 if dtype is np.float32 else -56, dtype)
    assert list(lanes.squared(np.array([2, 3], np.float32))) == [4, 9]


def test_a_keyword_gives_the_type_that_nothing_tells(lanes, usm):
    assert (lanes.size_of(dtype=np.float32), lanes.size_of(dtype="int8")) == (4, 1)
    assert lanes.total(usm, 4, dtype=np.float32) == 10
    with pytest.raises(TypeError, match="expected memory of int8, not of float32"):
        lanes.total(np.ones(1, np.float32), 1, dtype=np.int8)


def test_properties_are_keywords(lanes):
    assert (lanes.span_of(3), lanes.span_of(3, wide=False)) == (3, 3)
    assert lanes.span_of(3, stride=5, wide=True) == 30
    assert lanes.span_of(3, properties=[lanes.Stride(7)], wide=True) == 42


@pytest.mark.parametrize("name", ["store_later", "store_unseen"])
def test_memory_lives_until_its_command_ends_and_no_longer(lanes, queue, name):
    lanes.set_gate(False)
    target = np.zeros(1, np.int32)
    alive = weakref.ref(target)
    try:
        getattr(lanes, name)(queue, target)
        del target
        gc.collect()
        assert alive() is not None
    finally:
        lanes.set_gate(True)
    queue.wait()
    deadline = time.monotonic() + 60
    while alive() is not None and time.monotonic() < deadline:
        time.sleep(0.01)
    assert alive() is None


def test_memory_of_another_context_is_refused(lanes, dpctl, usm):
    device = usm.sycl_device
    with pytest.raises(ValueError, match="not of the queue's context"):
        lanes.store_later(dpctl.SyclQueue(dpctl.SyclContext([device]), device), usm)
