"""The sentences from which run-time checks follow."""

import pytest

import syclspec
from support import source_block, spec_text
from syclspec.model.fact_text import describe_fact

FILL = "namespace sycl::ext::acme { void fill(queue q, int* data, int value, size_t count); }"
INVALID = "An `exception` with the `errc::invalid` error code"


def facts(synopsis, clause):
    name = "sycl_ext_acme_lanes.asciidoc"
    text = spec_text(f"{source_block(synopsis)}\n{clause}\n")
    return syclspec.load(name, buffers={name: text}).facts


@pytest.mark.parametrize(
    ("clause", "predicates"),
    [
        ("`data` points to an array of at least `count` elements in USM.", ["accessible"]),
        ("`data` must be a host pointer or point within a USM allocation.", ["accessible"]),
        ("`data` points to device USM.", ["unknown"]),
        ("`data` does not point to host memory.", ["unknown"]),
        ("`data` points to memory from `reserve`.", ["unknown"]),
        ("`data` points to the same allocation as `value`.", ["unknown"]),
    ],
)
def test_only_ordinary_memory_is_what_a_sample_has(clause, predicates):
    (fact,) = facts(FILL, f"_Preconditions:_ {clause}")
    assert [leaf.predicate for leaf in fact.condition.leaves()] == predicates


@pytest.mark.parametrize(
    ("clause", "predicates"),
    [
        (
            f"_Throws:_ {INVALID} if `data` is null, if `count` is zero, or if the lanes are busy.",
            ["null", "comparison", "unknown"],
        ),
        (f"_Throws:_ {INVALID} if the device does not have `aspect::fp16`.", ["has-aspect"]),
        (
            f"_Throws:_ {INVALID} if `q` has the `property::queue::in_order` property.",
            ["has-property"],
        ),
        ("It may throw `errc::invalid` if `count` is zero.", ["unknown"]),
    ],
)
def test_when_it_throws(clause, predicates):
    (fact,) = facts(FILL, clause)
    assert (fact.kind, fact.value) == ("throws", "invalid")
    assert [leaf.predicate for leaf in fact.condition.leaves()] == predicates


def test_a_command_of_core_sycl_is_equivalent_to_the_queues():
    (fact,) = facts(FILL, "_Effects:_ Submits a `fill` command to the `queue`.")
    assert describe_fact(fact) == "equivalent q.fill(data, value, count);"
    (fact,) = facts(FILL.replace("fill", "pour"), "_Effects:_ Submits a `pour` to the `queue`.")
    assert fact.kind == "not-understood"


def test_a_bound_on_what_may_be_an_argument_is_none_on_the_result():
    synopsis = "namespace sycl::ext::acme { int spare(queue q, int used); }"
    assert facts(synopsis, "The value is at least 1.")[0].kind == "not-understood"
    assert facts(synopsis, "The returned value is at least 1.")[0].kind == "bound"


def test_a_linearized_id_goes_by_its_range():
    synopsis = "namespace sycl::ext::acme { struct lane { size_t linear() const; }; }"
    (fact,) = facts(synopsis, "_Returns:_ The linearized form of the `id` returned by `lane_id()`.")
    assert "linear * lane_range()[d] + lane_id()[d]" in fact.code


def test_in_a_returns_clause_the_value_is_the_result():
    (fact,) = facts("int lanes(int width);", "_Returns:_ The value is at least 1.")
    assert fact.kind == "bound"


def test_what_is_linearized_goes_by_the_function_that_is_named():
    synopsis = "struct tile { size_t linear_id() const; };"
    words = "_Returns:_ A linearized version of the `id` returned by `{}()`."
    assert facts(synopsis, words.format("lane_range"))[0].code == "return lane_range().size();"
    assert facts(synopsis, words.format("linear_id"))[0].kind == "not-understood"


def test_an_operator_returns_the_object_of_its_own_class():
    synopsis = "struct tile { tile& operator=(int value); };"
    assert facts(synopsis, "_Returns:_ A reference to the `tile` object.")[0].code == "*this"
    assert facts(synopsis, "_Returns:_ A reference to the `lane` object.")[0].code == ""


@pytest.mark.parametrize(
    "clause",
    [
        "_Returns:_ `x + 1`. The result is clamped to zero.",
        "_Returns:_ `x^2`.",
        "_Returns:_ `x * x`. The valid range of `x` is [0, 1].",
        "_Returns:_ `x * x`. The precision is implementation-defined.",
        "_Returns:_ `x / 2`.\n\n_Remarks:_ Returns 0 if `x` is negative.",
        "_Effects:_ Equivalent to `return x / 2;`. If `x` is negative, it returns 0 instead.",
        f"_Throws:_ {INVALID} if `x` is 0. The exception goes to the asynchronous handler.",
        "_Returns:_ The value is at least 1. If there are no lanes, it returns 0.",
        "_Effects:_ Equivalent to `return x - 1;`. The only difference is that it saturates.",
        "_Constraints:_ `T` is `float`. Alternatively, `T` is `double`.",
        "_Mandates:_ `T` is `float`. `T` may also be `double`.",
    ],
)
def test_what_a_later_sentence_may_take_back_is_not_certain(clause):
    found = facts("template <class T> T step(T x);", clause)
    assert all(each.unknown_words for each in found if each.kind != "limit")


def test_a_leader_is_the_work_item_with_id_zero():
    words = "_Returns:_ The leader of a team is the work-item whose `lane_id()` is 0."
    (fact,) = facts("struct team { bool leader() const; };", words)
    assert fact.code == "return lane_id() == decltype(lane_id())();"
    (fact,) = facts("struct team { bool is_last() const; };", words)
    assert fact.kind == "not-understood"


def test_a_proviso_narrows_the_case_in_which_it_throws():
    (fact,) = facts(FILL, f"_Throws:_ {INVALID} if `data` is null, unless `count` is 0.")
    assert describe_fact(fact) == "throws invalid if data is null and count != 0"


@pytest.mark.parametrize(
    "words",
    [
        "_Requires:_ `value` is positive.",
        "`value` should be positive.",
        "This function assumes that `value` is positive.",
        "The valid range of `value` is [0, 1].",
    ],
)
def test_a_precondition_without_its_label(words):
    assert [each.kind for each in facts(FILL, words)] == ["precondition"]
