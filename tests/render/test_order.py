from hypothesis import given
from hypothesis import strategies as st

from syclspec.model import Declaration, Kind
from syclspec.render.order import as_tree, in_order


def declare(name, kind, **fields):
    place = {"scope": "sycl", "signature": "", "file": "", "line": 1}
    return Declaration(
        id=name, qualified_name=f"sycl::{name}", name=name, kind=kind, **place, **fields
    )


def ordered(*declarations):
    return [(node.declaration.name, node.forward) for node in in_order(as_tree(declarations))]


def test_classes_that_name_each_other_get_an_announcement():
    assert ordered(
        declare("derived", Kind.CLASS, bases=("base",)),
        declare("base", Kind.CLASS),
        declare("clone", Kind.METHOD, type="derived", parent="base"),
    ) == [("derived", True), ("base", False), ("derived", False)]


def test_a_long_chain_in_reverse_is_put_right():
    chain = [declare(f"t{n}", Kind.ALIAS, type=f"t{n + 1}") for n in range(3000)]
    assert ordered(*chain) == [(f"t{n}", False) for n in reversed(range(3000))]


@given(st.permutations(range(8)), st.data())
def test_each_base_is_defined_once_and_before_its_use(order, data):
    bases = {n: data.draw(st.sets(st.integers(0, n - 1))) if n else set() for n in order}
    classes = [declare(f"c{n}", Kind.CLASS, bases=tuple(f"c{b}" for b in bases[n])) for n in order]
    result = [int(name[1:]) for name, _ in ordered(*classes)]
    assert sorted(result) == sorted(order)
    assert all(result.index(base) < result.index(n) for n in order for base in bases[n])
