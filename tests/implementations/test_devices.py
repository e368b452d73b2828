import pytest

from syclspec.errors import SyclspecError
from syclspec.implementations.devices import choose_devices
from syclspec.model import DeviceInfo

DEVICES = (
    DeviceInfo(name="Xeon", filter="opencl:cpu:0", driver="2026"),
    DeviceInfo(name="Xeon", filter="opencl:cpu:1", driver="2025"),
    DeviceInfo(name="pthread-Xeon", filter="opencl:cpu:2"),
    DeviceInfo(name="Arc", filter="acme:gpu:0"),
    DeviceInfo(name="Arc", filter="acme:gpu:1", namesakes_before=1),
)


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        (None, [0, 2, 3, 4]),
        ("CPU", [0, 2]),
        ("opencl:cpu:1", [1]),
        ("cuda, acme:1", [4]),
    ],
)
def test_a_processor_is_one_device_and_two_cards_are_two(filter, expected):
    assert choose_devices(DEVICES, filter) == tuple(DEVICES[at] for at in expected)


@pytest.mark.parametrize(
    ("filter", "words"),
    [("cpu,gpuu", "Did you mean gpu"), ("cpu,", "'' is no backend"), ("hip", "The devices are")],
)
def test_a_misspelt_part_is_refused(filter, words):
    with pytest.raises(SyclspecError, match=words):
        choose_devices(DEVICES, filter)
