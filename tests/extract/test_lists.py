"""Names that only a list, or a placeholder for several classes, gives."""

import pytest

from support import source_block

ACME = "sycl::ext::acme"
LISTED = [
    (
        "These aspects are new:\n\n* `ext_acme_wide`: Is wide.\n* `aspect::ext_acme_thin` - No.",
        {"sycl::aspect::ext_acme_wide": "aspect", "sycl::aspect::ext_acme_thin": "aspect"},
    ),
    (
        "`sycl::aspect` gains a value:\n\n. `ext_acme_wide` if the device is wide.",
        {"sycl::aspect::ext_acme_wide": "aspect"},
    ),
    (
        "A descriptor is added:\n\n* `ext::acme::info::device::lanes`: Returns an `int`.",
        {f"{ACME}::info::device::lanes": "info-descriptor"},
    ),
    (
        "This extension adds an enumerator to `sycl::backend`:\n\n- `ext_acme_fast` is fast.",
        {"sycl::backend::ext_acme_fast": "enumerator"},
    ),
    (
        f"These properties are added in the `{ACME}::property::queue` namespace:\n\n"
        "`high_lane`:: Takes the high lane.",
        {f"{ACME}::property::queue::high_lane": "property"},
    ),
    (
        "This extension adds to the member functions of `queue`:\n\n"
        "* `int ext_acme_depth() const` returns the depth.",
        {"sycl::queue::ext_acme_depth": "method"},
    ),
    (
        "The implementation predefines these macros:\n\n* `SYCL_EXT_ACME_WIDTH`: The width.",
        {"SYCL_EXT_ACME_WIDTH": "macro"},
    ),
]


@pytest.mark.parametrize(("text", "expected"), LISTED)
def test_a_list_declares_and_describes(read, text, expected):
    extension = read(text)
    assert {each.qualified_name: each.kind for each in extension.declarations} == expected
    assert {each.subject for each in extension.requirements} == set(expected)


@pytest.mark.parametrize(
    "opening",
    [
        f"The enumeration `{ACME}::mode` has these values:",
        source_block(f"namespace {ACME} {{ enum class mode; }}") + "\nThe enum has these values:",
    ],
)
def test_a_list_gives_the_enumerators(read, opening):
    extension = read(f"{opening}\n\n* `packed`: Close.\n* `mode::spread`: Apart.")
    names = [each.qualified_name.removeprefix(ACME) for each in extension.declarations]
    assert names == ["::mode", "::mode::packed", "::mode::spread"]


@pytest.mark.parametrize(
    "text",
    [
        "The device must have these aspects:\n\n* `aspect::fp16`\n* `aspect::ext_other_wide`",
        "These functions also take a lane:\n\n* `group_barrier`\n* `group_broadcast`",
        "Take care:\n\n* `int lanes(int n)` fails on old devices.",
        "The new function needs one of these aspects:\n\n* `aspect::ext_other_wide`",
        "This extension defines a meaning for these aspects:\n\n* `aspect::ext_other_wide`",
        "The new property has these values:\n\n* `lane_mode`",
        "This extension adds a query about these properties:\n\n* `ext::b::property::queue::c`",
        "A new rule holds for these aspects:\n\n* `aspect::fp16`",
    ],
)
def test_other_lists_declare_nothing(read, text):
    assert read(text).declarations == ()


def test_a_comment_may_list_the_classes_that_a_name_stands_for(read):
    code = "namespace sycl {\n// T stands for queue or device.\nclass T { int ext_acme_tag(); };\n}"
    names = [each.qualified_name for each in read(source_block(code)).declarations]
    assert names == ["sycl::queue::ext_acme_tag", "sycl::device::ext_acme_tag"]
