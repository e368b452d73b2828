"""Whatever costs the model a declaration says so, and nothing else does."""

import pytest

from syclspec.config import Erratum

COUNT = "int lane_count(int width);"
FIRST = "int first_lane();"


def block(code, opening="namespace sycl::ext::acme {"):
    return f"[source,c++]\n----\n{opening}\n{code}\n}}\n----\n\n"


def losses(extension):
    assert all(f.severity == "error" for f in extension.findings if f.loses_api)
    return {finding.rule for finding in extension.findings if finding.loses_api}


CONFLICT = f"<<<<<<< HEAD\n{COUNT}\n=======\nshort lane_count(int width);\n>>>>>>> topic"
TABLE = (
    "|===\n|Function |Description\n\n|`int first_lane()` |A | B.\n|`int lane_count()` |C.\n|===\n"
)
LOST = [
    (block(f"/* The count.\n{COUNT}\n/* The first. */\n{FIRST}"), "cpp-invalid"),
    (block(COUNT, "/* Lanes.\nnamespace sycl::ext::acme {"), "cpp-invalid"),
    (block(f"struct lanes\n  {COUNT}\n}};"), "cpp-invalid"),
    (block("struct lanes { friend int lane_count int width); };"), "cpp-invalid"),
    (block(f"= /* open;\n{COUNT}\nint b = /* open */;", "namespace sycl {\nint a"), "cpp-invalid"),
    (block(COUNT, "#if 0\nnamespace sycl::ext::acme {"), "cpp-invalid"),
    (
        block(f"{FIRST}\n}}\n{COUNT}", "namespace sycl { namespace ext { namespace acme {"),
        "cpp-invalid",
    ),
    ("|==\n|Function |Description\n|`int lane_count()` |Counts.\n", "table-unclosed"),
    ("include::gone.adoc[]\n", "include-broken"),
    (
        block(FIRST, "namespace sycl::ext::acme::inner {")
        + f"[source,c++]\n----\n{COUNT}\n}} // namespace sycl::ext::acme\n----\n",
        "cpp-invalid",
    ),
    ("inlcude::api.adoc[]\n", "include-broken"),
    ("includes::api.adoc[tag=a]\n", "include-broken"),
    (block(f"{COUNT}\n}} // namespace acme", "namespace sycl::ext {"), "cpp-invalid"),
    (f"[source,c++]\nnamespace sycl::ext::acme {{\n\n{COUNT}\n\n}}\n", "cpp-unread"),
    ("|Aspect |Meaning\n|`aspect::ext_acme_wide` |It is wide.\n|===\n", "cpp-unread"),
    ("include:api.adoc[]\n", "include-broken"),
    ("include::api.adoc\n", "include-broken"),
    (block("include::gone.hpp[]"), "include-broken"),
    ("include::{folder}/api.adoc[]\n", "include-skipped"),
    ("include::https://example.org/api.adoc[]\n", "include-skipped"),
    ("== Examples\n\ninclude::gone.adoc[]\n", "include-broken"),
    ("////\n\n" + block(COUNT), "comment-unclosed"),
    ("////\n\n" + block(COUNT) + "////\nA remark.\n////\n", "comment-unclosed"),
    ("ifdef::draft[]\n\n" + block(COUNT), "conditional-unbalanced"),
    ("ifdef::draft[]\ninclude::api.adoc[]\n", "conditional-unbalanced"),
    ("ifndef::a[]\nifdef::b[]\n" + block(COUNT) + "endif::a[]\n", "conditional-unbalanced"),
    (block(CONFLICT), "conflict-marker"),
    ("<<<<<<< HEAD\nOne text.\n=======\nAnother.\n>>>>>>> topic\n", "conflict-marker"),
    ("[NOTE]\n====\nA remark.\n\n" + block(COUNT), "block-unclosed"),
    (f"{COUNT}\n----\n\nText.\n", "block-unclosed"),
    ("|===\n|a |b\n\n" + block(COUNT) + "More text.\n", "table-unclosed"),
    (TABLE, "table-shape"),
    (f"namespace sycl::ext::acme {{\n{COUNT}\n}}\n", "cpp-unread"),
    (block("int lane_count(int width) @@ -> ;"), "cpp-unread"),
    *(
        (block(COUNT, f"{word} sycl::ext::acme {{"), "cpp-invalid")
        for word in ("namspace", "Namespace", "namesapce", "name space", "namespaces")
    ),
]
LOST_IN_CPP = [
    block(f"/* How many.\n{COUNT}"),
    block(f"#if 0\n{FIRST}\n{COUNT}"),
    block(f"int first_lane(int a;\n{COUNT}"),
    block(f"struct lanes {{\n  int size() const {{\n}};\n{COUNT}"),
    block(COUNT, "namespace sycl:ext:acme {"),
    block(COUNT, "namespace sycl::ext::acme"),
    block(COUNT, "namespacesycl::ext::acme {"),
    block(COUNT, "namspace sycl { namespace ext::acme {") + "}",
    block(COUNT, "sycl::ext::acme {"),
    block(f"clas lanes {{\n{COUNT}\n}};"),
    block(f"templat <typename T>\n{COUNT}"),
    "----\nint lane_count(int width) @@;\n----\n\n_Returns:_ The number.\n",
]
RECOVERED = [
    block(COUNT) + "////\nTo do: ask about this.\n",
    block(COUNT) + "ifdef::draft[]\nA remark.\n",
    "ifndef::draft[]\n\n" + block(COUNT),
    "endif::[]\n\n" + block(COUNT),
    block(COUNT).replace("}\n----", "}\n---") + "_Returns:_ The number.\n",
    block(COUNT).replace("}\n----", "}") + "_Returns:_ The number.\n",
    block(COUNT) + "== Examples\n\n----\ninclude::gone.cpp[]\n----\n",
    block(COUNT) + "== Issues\n\n|===\n|a |b\n|c\n|===\n",
    block("template <typename Ts...> int lane_count(Ts... widths);"),
]


@pytest.mark.parametrize(("text", "rule"), LOST)
def test_a_loss_is_an_error(read, text, rule):
    assert rule in losses(read(text))


@pytest.mark.parametrize("text", LOST_IN_CPP)
def test_broken_code_is_read_rightly_or_reported(read, text):
    extension = read(text)
    names = [each.qualified_name for each in extension.declarations]
    assert losses(extension) or "sycl::ext::acme::lane_count" in names


@pytest.mark.parametrize("text", RECOVERED)
def test_a_slip_that_loses_nothing_stops_nothing(read, text):
    extension = read(text)
    assert [each.name for each in extension.declarations] == ["lane_count"]
    assert extension.findings and not losses(extension)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("include::gone.adoc[]\n\n" + block(COUNT), "include::gone.adoc[]", ""),
        ("////\nA remark.\n////\n\n////\n\n" + block(COUNT), "////", ""),
        ("ifdef::draft[]\n\n" + block(COUNT), "ifdef::draft[]", ""),
        (block(CONFLICT), CONFLICT, COUNT),
        (block(COUNT, "namspace sycl::ext::acme {"), "namspace", "namespace"),
        (block("int lane_count(int width) @@;"), "@@", ""),
    ],
)
def test_an_erratum_mends_a_loss(read, text, wrong, right):
    extension = read(
        text, Erratum(extension="sycl_ext_acme_lanes", replace=wrong, declaration=right)
    )
    assert [each.name for each in extension.declarations] == ["lane_count"]
    assert not extension.findings


def test_a_spare_brace_that_moves_nothing_is_no_loss(read):
    for comment in ("namespace sycl::ext::acme", "namespace", "end"):
        assert not losses(read(block(f"{COUNT}\n}} // {comment}")))


def test_ids_survive_moved_lines_and_tell_repeats_apart(read):
    text = "include::gone.adoc[]\n\ninclude::gone.adoc[]\n"
    first = "sycl_ext_acme_lanes/include-broken/include::gone.adoc[]"
    for padding in ("", "Some text.\n\n"):
        assert [finding.id for finding in read(padding + text).findings] == [first, f"{first}#2"]


def test_a_finding_marks_the_whole_statement(read):
    (finding,) = read(block("  int lane_count(int width)\n      @@ -> 1;")).findings
    assert finding.excerpt[finding.column - 1 :].startswith(("int lane_count", "@@"))
    assert finding.end_column == len("      @@ -> 1") + 1
