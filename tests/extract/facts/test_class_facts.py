"""Guarantees and short notices, and which declaration a fact belongs to."""

import pytest

from support import source_block
from syclspec.model.facts import FactKind

NO_COPY = "lane is not copy-constructible; lane is not copy-assignable"
NO_MOVE = "lane is not move-constructible; lane is not move-assignable"
GUARANTEES = f"""
The `lane` class provides the common reference semantics. => reference-semantics
`lane` has common reference semantics, as core SYCL defines them. => reference-semantics
This class follows the common by-value semantics. => value-semantics
The `lane` class must provide the common by-value semantics. => value-semantics
`lane` is a device copyable type. => lane is device-copyable
Objects of type `lane` are trivially copyable. => lane is trivially-copyable
It is copyable and standard-layout. => lane is copy-constructible; lane is standard-layout
The `lane` class is not device copyable. => lane is not device-copyable
The `lane` class satisfies the DeviceCopyable requirements. => lane is device-copyable
`std::is_trivially_copyable_v<lane>` is `true`. => lane is trivially-copyable
The `lane` class is not copyable. => {NO_COPY}
The `lane` class is non-copyable. => {NO_COPY}
A `lane` object cannot be copied or moved. => {NO_COPY}; {NO_MOVE}
The `lane` class is neither copyable nor movable. => {NO_COPY}; {NO_MOVE}
The `lane` class is not copyable and not movable. => {NO_COPY}; {NO_MOVE}
`lane` is a move-only type. => {NO_COPY}; lane is move-constructible
The `lane` class is movable but not copyable. => lane is move-constructible; {NO_COPY}
A `lane` can be moved but not copied. => lane is move-constructible; {NO_COPY}
The `lane` class is not default constructible. => lane is not default-constructible
Instances of `lane` are not user-constructible. => not-constructible
A `lane` cannot be constructed by the application. => not-constructible
Applications cannot construct a `lane`. => not-constructible
The `lane` class has no public constructors. => not-constructible
The size of `lane` is 16 bytes. => sizeof(lane) == 16
The size of the `lane` class is exactly 32 bits. => sizeof(lane) == 4
`sizeof(lane)` is 8. => sizeof(lane) == 8
`sizeof(lane) == 8` is `true`. => sizeof(lane) == 8
A `lane` has a size of 8 bytes and an alignment of 4 bytes. => sizeof(lane) == 8; alignof(lane) == 4
A `lane` is 8 bytes in size and is aligned to 8 bytes. => sizeof(lane) == 8; alignof(lane) >= 8
The `lane` class is device copyable if its element is. =>
The `lane` class may be trivially copyable. =>
The `other` class is not copyable. =>
Whether a `lane` is copyable is unspecified. =>
A `lane` can be moved but cannot be copied. => lane is move-constructible; {NO_COPY}
`lane` is movable, not copyable. => lane is move-constructible; {NO_COPY}
`lane` is not copy constructible and copy assignable. => lane is not copy-constructible
A `lane` holds a payload. It is trivially copyable. => lane is trivially-copyable
A `lane` holds a payload. It must be trivially copyable. =>
A `lane` is a block of device memory. It is 64 bytes long. =>
A `lane` has a payload. The payload is sent. It is trivially copyable. =>
`lane<bool>` is not copyable. =>
`lane<T>` is not copyable. => {NO_COPY}
`lane` provides the common reference semantics but does not provide `std::hash`. =>
`lane` is not user-constructible from a raw pointer. =>
A `lane` cannot be constructed by the application in device code. =>
"""


@pytest.mark.parametrize("row", GUARANTEES.strip().splitlines())
def test_a_sentence_makes_its_guarantees(facts_of, row):
    sentence, _, expected = row.partition(" =>")
    facts = facts_of("class lane { public: int get() const; };", sentence)
    found = [each.removeprefix("guarantee ") for each in facts if each.startswith("guarantee")]
    assert "; ".join(found) == expected.strip()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("This function is deprecated.", "deprecated"),
        ("Deprecated in version 2.", "deprecated"),
        ("`count` has been deprecated.", "deprecated"),
        ("This function can only be called from device code.", "kernel-only"),
        ("Counts the lanes of the calling work-item.", "kernel-only"),
        ("This function may only be called from host code.", "host-only"),
        ("It can only be used on a device that has `aspect::fp64`.", "needs-aspect fp64"),
        ("`total` is deprecated.", None),
        ("This function is not deprecated.", None),
        ("This function is deprecated when the lanes are busy.", None),
        ("It is deprecated to call it twice.", None),
    ],
)
def test_a_notice(facts_of, sentence, expected):
    facts = facts_of("int count();", f"_Remarks:_ {sentence}")
    assert facts == [expected or f'not-understood "{sentence}"']


def test_a_property_belongs_to_the_class_of_its_words_or_its_namespace(facts_of):
    code = "namespace property::context { class wide {}; }"
    facts = facts_of(code, "The `wide` property can be passed to the constructors of `queue`.")
    assert sorted(facts) == ["property-of sycl::context", "property-of sycl::queue"]


def test_a_header(facts_of):
    facts = facts_of(
        "int count();", "=== Header\n\nInclude the header `<sycl/ext/acme/lanes.hpp>`."
    )
    assert facts == ["header sycl/ext/acme/lanes.hpp"]


def test_the_constraints_of_a_class_pass_by_an_enum_in_its_block(read):
    declared = "enum class side { left };\ntemplate <typename T> class lane;"
    code = f"namespace sycl::ext::acme {{\n{declared}\n}}"
    extension = read(f"{source_block(code)}\n_Constraints:_ `T` is an integral type.\n")
    (fact,) = (each for each in extension.facts if each.kind is FactKind.CONSTRAINT)
    assert fact.declaration.endswith("::lane")
    assert fact.parameters == ("T",)


def test_one_sentence_limits_each_class_that_it_names(facts_of):
    code = "".join(
        f"template <typename T> class {each} {{}};\n" for each in ("row", "tile", "cube")
    )
    words = "=== Elements\n\nFor the flat shapes (`row` and `tile`), `T` must be `int` or `float`."
    limits = [each for each in facts_of(code, words) if each.startswith("limit")]
    assert limits == ["limit T is one of int, float"] * 2


def test_a_fact_has_the_place_of_its_sentence(read):
    block = source_block("namespace sycl::ext::acme { template <int N> void f(); }")
    extension = read(f"{block}\n_Constraints:_ `N` is odd.\nAlso `N` is blessed.\n")
    first, second = extension.facts
    assert second.span.line == first.span.line + 1
    assert (first.span.column, second.span.column) == (17, 1)
    assert (first.unknown_words, second.unknown_words) == ((), ("Also `N` is blessed",))


def test_equivalent_code_keeps_its_lines(facts_of):
    body = "// twice\nint sum = x + x;\nreturn sum;"
    facts = facts_of("int twice(int x);", f"_Effects:_ Equivalent to:\n\n{source_block(body)}")
    assert facts == [f"equivalent {body}"]


def test_a_demand_on_an_argument_is_kept_though_not_understood(facts_of):
    said = "`x` must be blessed"
    assert facts_of("int f(int x);", f"_Remarks:_ {said}.") == [
        f'precondition [not understood: "{said}"]'
    ]
    assert facts_of("int f(int x);", f"_Returns:_ {said}.") == [f'not-understood "{said}."']


def test_a_class_may_be_named_with_its_template_parameters(facts_of):
    code, said = "template <int Width> class lane {};", "`lane<{}>` is not user-constructible."
    assert "not-constructible" in facts_of(code, said.format("int Width"))[0]
    assert "not-constructible" not in "".join(facts_of(code, said.format("4")))


def test_only_what_may_also_be_given_widens_a_constraint(facts_of):
    code, said = "template <typename T> void f(T x);", "_Constraints:_ `T` is an integral type. {}"
    plain = facts_of(code, said.format("A backend may also specify its cost."))[0]
    widened = facts_of(code, said.format("Wide lanes may also be used."))[0]
    assert (plain, "Wide lanes" in widened) == ("constraint T is integral", True)
