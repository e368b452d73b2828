import pytest
from hypothesis import given
from hypothesis import strategies as st

from syclspec.cpp import Form, canonical_type, namespaces_agree, parse_type, short_type

TYPES = st.recursive(
    st.sampled_from(["int", "unsigned long", "const a::b", "T", "decltype(x)"]),
    lambda inner: st.tuples(
        st.sampled_from(
            ["box<{}, 4>", "box<{}>::type", "box<{}>* const", "fn<void(box<{}>&)>", "p<{}(*)[2]>"]
        ),
        inner,
    ).map(lambda each: each[0].format(each[1])),
    max_leaves=4,
)


def test_a_type_is_taken_apart():
    type_ = parse_type("typename std::array<long unsigned int const*, N + 1> const&")
    array = type_.referred
    assert (type_.form, array.name, array.const) == (Form.LVALUE, "std::array", True)
    assert [(each.form, str(each)) for each in array.arguments] == [
        (Form.POINTER, "const unsigned long*"),
        (Form.VALUE, "N + 1"),
    ]


@given(TYPES)
def test_a_tree_is_spelt_as_its_text(text):
    assert canonical_type(str(parse_type(text))) == canonical_type(text)
    assert parse_type(str(parse_type(text))) == parse_type(text)


@pytest.mark.parametrize("text", ["", "4", "int x", "a<b", "int" + "*" * 999, "a" + "::b<>" * 999])
def test_what_is_no_type_or_too_deep_gives_none(text):
    assert parse_type(text) is None


def test_namespaces_tell_types_apart_though_ids_leave_them_out():
    core, khr = "const sycl::sub_group&", "const sycl::khr::sub_group&"
    assert short_type(core) == short_type(khr) == "const sub_group&"
    assert canonical_type(core) != canonical_type(khr)
    assert canonical_type("::cl::sycl::sub_group const&") == canonical_type(core)
    assert not namespaces_agree(core, khr)
    assert namespaces_agree("khr::sub_group const&", khr)
