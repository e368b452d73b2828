"""Conformance tests of sycl_ext_acme_lanes, begun by syclspec from sycl_ext_acme_lanes.asciidoc.

To fill in a test, delete its `untested()`, choose the inputs and check the result with
`expect` or `assert`. Generating again keeps every test that you have changed.
"""

import pytest

from syclspec.testing import Suite, covers, unsupported

suite = Suite("sycl_ext_acme_lanes")


@covers("SYCL_EXT_ACME_LANES")
def test_feature_test_macro(device):
    """The macro has one of the values in the spec's table."""
    value = device.macro("SYCL_EXT_ACME_LANES")
    if not value:
        unsupported("The implementation does not claim the extension.")
    assert value in [1]


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        pytest.param(
            "returns `std::size_t`",
            suite.host(
                """
                return std::is_same_v<decltype(sycl::ext::acme::experimental::count_lanes(std::declval<const sycl::device&>())),
                                      std::size_t>;
                """
            ),
            id="count_lanes",
            marks=[
                covers("sycl::ext::acme::experimental::count_lanes(const device&)", kind="declaration"),
            ],
        ),
    ],
)
def test_declaration(device, claim, holds):
    """The types and values that the spec declares."""
    if not device.macro("SYCL_EXT_ACME_LANES"):
        unsupported("The implementation does not claim the extension.")
    assert holds(device), f"In the spec it {claim}."


@covers("sycl::ext::acme::experimental::count_lanes(const device&)/returns")
def test_count_lanes_returns(device):
    """`std::size_t count_lanes(const device& dev)`

    Returns: The number of units that `dev` has.
    """
    call = suite.host(
        """
        return sycl::ext::acme::experimental::count_lanes(q.get_device());
        """
    )
    result = call(device)
    assert result == 8
