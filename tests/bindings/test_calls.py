"""Every kind of value and failure, through a made-up extension on the real runtime."""

import copy
import gc

import pytest

from support import REPOSITORY
from syclspec import SyclspecError, bindings

SYNOPSIS = """
namespace sycl::ext::acme {
enum class mode { None, fast, newer };
using width_t = int;
class counter {
public:
  explicit counter(int start);
  int add(int step = 1);
  static int alive();
  counter& operator+=(int step);
  friend bool operator==(const counter& a, const counter& b);
  friend counter operator+(const counter& a, const counter& b);
  int count;
};
mode flip(mode m = mode::None);
mode unlisted();
std::string kind(double value);
std::string kind(int value);
std::string kind(bool value);
std::string kind(const device& value);
int64_t scale(int8_t value, int64_t lambda = -3);
uint64_t same(uint64_t value);
float half_of(float value);
std::string shout(const std::string& text);
std::optional<int> first(const std::vector<int>& values = {});
std::array<unsigned char, 2> swapped(std::array<unsigned char, 2> pair);
range<2> doubled(range<2> size);
template <int Dimensions> range<Dimensions> grown(range<Dimensions> size);
width_t padded(width_t width = 6 * 7);
int read_byte(const void* address);
queue queue_on(const context& c, const device& d);
platform platform_of(const queue& q);
std::vector<device> devices_of(const platform& p);
context context_of(const queue& q);
event after(queue& q, const std::vector<event>& events);
void refuse(bool bySycl);
}
"""
# What release 0.1.0 generated from that synopsis.
STORED = REPOSITORY / "tests/stored/1/modules/sycl_ext_acme_lanes.py"
LACKING = """
namespace sycl::ext::acme {
int absent();
int unlinked();
uint64_t same(uint64_t value);
}
"""


@pytest.fixture(scope="module", params=[SYNOPSIS, STORED], ids=["generated", "stored"])
def lanes(made_up_module, request):
    return made_up_module(request.param)


def test_values_cross_unchanged(lanes):
    assert lanes.scale(-128) == 384
    assert lanes.scale(value=2, lambda_=2**61) == 2**62
    assert lanes.same(2**64 - 1) == 2**64 - 1
    assert lanes.half_of(3) == 1.5
    assert lanes.shout("na\u00efve\0end") == "na\u00efve\0end!"
    assert (lanes.first(), lanes.first([0]), lanes.first((-4, 5))) == (None, 0, -4)
    assert lanes.swapped([1, 255]) == [255, 1]
    assert lanes.doubled((3, 4)) == (6, 8)


def test_a_template_argument_is_compiled_for_its_value(lanes):
    assert lanes.grown((1, 2, 3), 3) == (2, 3, 4)
    assert lanes.grown((1,), 1) == (2,)


def test_a_default_that_only_cpp_can_compute(lanes):
    assert (lanes.padded(), lanes.padded(1)) == (42, 1)


def test_the_closest_overload_is_called(lanes, dpctl):
    values = (True, 1, 1.0, 2**40, dpctl.SyclDevice("cpu"))
    assert [lanes.kind(value) for value in values] == ["bool", "int", "double", "double", "device"]


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("scale", (128,), OverflowError, "argument 'value': 128 does not fit in int8_t"),
        ("same", (-1,), OverflowError, "-1 does not fit"),
        ("same", (1.0,), TypeError, "expected int, not float"),
        ("flip", (1,), TypeError, "expected Mode, not int"),
        ("doubled", ((1, 2, 3),), TypeError, "expected 2 values, not 3"),
        ("context_of", (None,), TypeError, "expected dpctl.SyclQueue, not NoneType"),
        ("kind", ("text",), TypeError, "No overload of kind"),
    ],
)
def test_a_wrong_argument_never_reaches_cpp(lanes, name, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(lanes, name)(*arguments)


def test_enumerators_cross_by_name(lanes):
    assert (lanes.flip(), lanes.flip(lanes.Mode.fast)) == (lanes.Mode.fast, lanes.Mode.None_)
    with pytest.raises(bindings.NotAvailableError, match="no enumerator newer"):
        lanes.flip(lanes.Mode.newer)
    with pytest.raises(bindings.NotAvailableError, match="enumerator 20, which the spec does not"):
        lanes.unlisted()


def test_dpctl_objects_cross_both_ways(lanes, dpctl):
    device = dpctl.SyclDevice("cpu")
    context = dpctl.SyclContext(device)
    queue = lanes.queue_on(context, device)
    assert (queue.sycl_device, lanes.context_of(queue)) == (device, context)
    assert lanes.platform_of(queue) == device.sycl_platform
    assert lanes.devices_of(device.sycl_platform) == device.sycl_platform.get_devices()
    event = lanes.after(queue, [queue.submit_barrier(), dpctl.SyclEvent()])
    event.wait()
    assert event.execution_status == dpctl.event_status_type.complete


def test_usm_memory_is_a_pointer(lanes, dpctl):
    memory = dpctl.memory.MemoryUSMShared(8, queue=dpctl.SyclQueue("cpu"))
    memory.memset(77)
    assert lanes.read_byte(memory) == 77


def test_an_object_lives_as_long_as_python_refers_to_it(lanes):
    alias = counter = lanes.Counter(5)
    counter += 2
    assert (counter is alias, counter.add(), counter.count) == (True, 8, 8)
    assert counter + counter == lanes.Counter(16)
    assert counter != lanes.Counter(7) and counter != "eight"
    assert lanes.Counter.alive() == 1
    with pytest.raises(TypeError, match="cannot be pickled or copied"):
        copy.copy(counter)
    del alias, counter
    gc.collect()
    assert lanes.Counter.alive() == 0


def test_exceptions_keep_their_code(lanes):
    with pytest.raises(bindings.SyclError) as raised:
        lanes.refuse(by_sycl=True)
    assert (raised.value.code, raised.value.message) == ("invalid", "no lanes")
    with pytest.raises(RuntimeError, match=r"^no logic$"):
        lanes.refuse(False)


def test_a_missing_function_does_not_break_its_neighbours(made_up_module):
    lacking = made_up_module(LACKING)
    with pytest.raises(bindings.NotAvailableError, match=r"provide absent .* is not a member"):
        lacking.absent()
    with pytest.raises(bindings.NotAvailableError, match=r"provide unlinked .*undefined reference"):
        lacking.unlinked()
    assert lacking.same(7) == 7


def test_a_missing_header_is_refused_at_once(tmp_path):
    with pytest.raises(SyclspecError, match="no such header"):
        bindings.configure(headers=[tmp_path / "absent.hpp"])
