import pytest

import syclspec
from support import source_block, write_spec
from syclspec.cpp import Resolver


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    code = """
namespace sycl::ext::acme {
class sub_group {};
enum class kind { wide };
namespace info::device { struct lanes { using return_type = int; }; }
template <typename queue> void use(queue q);
}"""
    return syclspec.load(write_spec(tmp_path_factory.mktemp("spec"), source_block(code)))


@pytest.mark.parametrize(
    ("written", "qualified"),
    [
        ("const std::vector<device>&", "const std::vector<sycl::device>&"),
        ("range<1>", "sycl::range<1>"),
        ("size_t", "std::size_t"),
        ("cl::sycl::event", "sycl::event"),
        ("const ::sycl::event&", "const sycl::event&"),
        ("sub_group", "sycl::ext::acme::sub_group"),
        ("sycl::sub_group", "sycl::sub_group"),
        ("kind::wide", "sycl::ext::acme::kind::wide"),
        ("info::device::lanes", "sycl::ext::acme::info::device::lanes"),
        ("info::device::name", "sycl::info::device::name"),
        ("empty_properties_t", "sycl::ext::oneapi::experimental::empty_properties_t"),
        ("typename queue::device", "typename queue::device"),
        ("nobody_knows", "nobody_knows"),
    ],
)
def test_qualify(extension, written, qualified):
    resolver = Resolver(extension, known=["sycl::ext::oneapi::experimental::empty_properties_t"])
    assert resolver.qualify(written, extension.declarations[-1]) == qualified


def test_canonical_spellings_are_equal_just_for_equal_types(extension):
    def canonical(text):
        return Resolver(extension).canonical(text, extension.declarations[-1], parameter=True)

    assert canonical("sub_group const") == canonical("::sycl::ext::acme::sub_group")
    assert canonical("sub_group") != canonical("sycl::sub_group")
    assert canonical("queue*") == "T1*"
