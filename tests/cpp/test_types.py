import pytest
from hypothesis import given
from hypothesis import strategies as st

from syclspec import cpp


@pytest.mark.parametrize(
    "spellings",
    [
        ["size_t", "std::size_t", "::std::size_t", "const size_t"],
        ["const device&", "sycl::device const &", "const ::sycl::device &"],
        ["const T*", "T const *", "const T* const"],
        ["unsigned", "unsigned int", "int unsigned"],
        ["long long", "signed long long int"],
        ["std::vector<const lane*>", "std::vector< sycl::ext::acme::experimental::lane const* >"],
        ["G::id_type", "typename G::id_type"],
    ],
)
def test_spellings_of_one_parameter_type_are_equal(spellings):
    assert len({cpp.short_parameter(each) for each in spellings}) == 1


def test_different_types_stay_different():
    types = ["T*", "const T*", "T&", "T&&", "const T&", "T* const*", "T**", "char", "signed char"]
    types += ["span<T>", "std::span<T>", "long", "long long", "T[2]", "const T[2]"]
    assert len({cpp.short_parameter(each) for each in types}) == len(types)


def test_only_unqualified_names_are_substituted():
    assert cpp.substitute("pair<T, U::T>&", {"T": "U", "U": "a::b"}) == "pair<U, a::b::T>&"
    assert cpp.identifiers("const std::vector<typename T::U>&") == ["std", "T"]


@pytest.mark.parametrize(
    ("type_", "expected"),
    [
        ("const int*", "const int* x"),
        ("int[4]", "int x[4]"),
        ("int(&)[4]", "int (&x)[4]"),
        ("void(*)(int)", "void (*x)(int)"),
        ("decltype(a)", "decltype(a) x"),
        ("std::function<void(int)>", "std::function<void(int)> x"),
    ],
)
def test_a_name_goes_where_cpp_wants_it(type_, expected):
    assert cpp.declare(type_, "x") == expected


def test_templates_are_split_outside_brackets():
    assert cpp.split_template("a::b<c<1,2>, (x>y), f(1,2)>") == (
        "a::b",
        ["c<1, 2>", "(x > y)", "f(1, 2)"],
    )
    assert cpp.split_template("a<1>::b") == ("a<1>::b", None)
    assert cpp.strip_qualifiers("const T&") == "T"
    assert cpp.strip_qualifiers("const T*") == "const T*"


NAMES = st.sampled_from(["int", "T", "std::size_t", "sycl::queue", "unsigned long"])
TYPES = st.recursive(
    NAMES,
    lambda inner: st.one_of(
        inner.map("{} *".format),
        inner.map("{} const *".format),
        st.lists(inner, min_size=1, max_size=3).map(lambda each: f"box < {' , '.join(each)} >"),
    ),
)


@given(TYPES)
def test_respelling_keeps_the_tokens_and_the_meaning(text):
    spelt = cpp.respell(text)
    assert cpp.tokenize(spelt) == cpp.tokenize(text)
    assert cpp.short_type(spelt) == cpp.short_type(text)
    assert cpp.short_type(cpp.short_type(text)) == cpp.short_type(text)
