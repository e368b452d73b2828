"""Samples stay within what the spec allows. No compiler runs here."""

import pytest

import syclspec
from support import source_block, write_spec
from syclspec.checks import Prober


@pytest.fixture
def samples(tmp_path):
    def of(name, code, prose="", **own):
        text = source_block(f"namespace sycl::ext::acme {{\n{code}\n}}") + f"\n{prose}\n"
        prober = Prober(syclspec.load(write_spec(tmp_path, text)), samples=own)
        declaration = next(each for each in prober.extension.declarations if each.name == name)
        return [str(each) for each in prober.samples(declaration)]

    return of


def test_a_plain_parameter_gets_every_plain_sample(samples):
    found = samples("f", "template <typename T, int Dimensions> void f(T x, range<Dimensions> r);")
    assert found == [
        "T = int, Dimensions = 1",
        "T = float, Dimensions = 2",
        "T = int, Dimensions = 3",
    ]


def test_constraints_rule_samples_out(samples):
    found = samples("f", "template <typename T> void f(T x);", "_Constraints:_ `T` is integral.")
    assert "T = int" in found
    assert "T = float" not in found


def test_a_parameter_is_known_by_where_it_is_used(samples):
    assert samples("f", "template <int N> void f(range<N> r);") == ["N = 1", "N = 2", "N = 3"]
    assert samples("f", "template <typename T> void f(T&& callback);")[0] == "T = callable"


def test_members_keep_clear_of_a_specialisation_that_is_the_default(samples):
    code = """enum class mode { old, current };
template <mode M = mode::old> struct c { void f(); };
template <> struct c<mode::old> { void g(); };"""
    assert samples("c", code)[0] == "M = mode::old"
    assert samples("f", code) == ["M = mode::current"]


def test_the_users_samples_come_first(samples):
    found = samples("f", "template <typename T> void f(T x);", T=["sycl::half"])
    assert found[0] == "T = sycl::half"
