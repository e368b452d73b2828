"""Each fault, in several spellings, gives exactly its finding; sound text gives none."""

import re

import pytest

import syclspec
from support import source_block, spec_text

NAME = "sycl_ext_acme_lanes"
FUNCTION = "std::size_t lane_count(const device& dev);"
RETURNS = "\n_Returns:_ The number of lanes of `dev`.\n"
KHRONOS = """[[sec:khr-lanes]]
= sycl_khr_lanes

Counts the lanes of a <<device>>; see <<sec:khr-lanes-api>> and <<sec:khr-other, another>>.

== Dependencies

None.

== Feature test macro

An implementation must predefine the macro [code]#SYCL_KHR_LANES#.

|===
|Value |Description
|1 |First.
|===

[[sec:khr-lanes-api]]
== Extensions to the queue class

.[apidef]#queue::khr_lanes#
[source,role=synopsis,id=api:queue-khr-lanes]
----
int khr_lanes(size_t groupSize) const
----

_Returns:_ The lanes for [code]#groupSize#.

== New functions

[source,role=synopsis]
----
namespace sycl::khr {
int lane_count(const device& dev);
}
----

_Returns:_ The lanes of [code]#dev#.
"""


def acme(code, namespace="sycl::ext::acme"):
    return source_block(f"namespace {namespace} {{\n{code}\n}}")


def oneapi(interface):
    return spec_text(acme(FUNCTION) + RETURNS + "\n" + interface)


def core(code, name):
    return oneapi(acme(code, "sycl") + f"\n_Remarks:_ `{name}` is about lanes.\n")


def meter(table):
    synopsis = "class meter {\npublic:\n int read(int lane = 0) const noexcept;\n int low();\n"
    rows = "|`int low()`\n|The lowest.\n|`int high()`\n|The highest.\n"
    return oneapi(
        acme(synopsis + " int high();\n};")
        + "\nThe `meter` class has these members.\n\n"
        + f"|===\n|Member function |Description\n\n{rows}|`{table}`\n|Reads a lane.\n|===\n"
    )


SOUND = oneapi("")
READ = "int read(int lane = 0) const noexcept"

# The rule, the text, and what stands on the line that must be reported.
FAULTS = [
    ("block-unclosed", SOUND.replace("}\n----", "}"), "----"),
    ("block-unclosed", KHRONOS.replace("const\n----", "const"), "----"),
    ("block-unclosed", oneapi("[NOTE]\n====\nOpen.\n"), "===="),
    ("table-unclosed", SOUND.replace("1.\n|===", "1."), "|==="),
    ("table-shape", oneapi("|===\n|a |b\n\n|c |d |e\n|===\n"), "|c |d |e"),
    ("include-broken", oneapi("include::gone.adoc[]"), "gone"),
    ("include-skipped", oneapi("include::{code}/a.h[]"), "{code}"),
    ("conditional-unbalanced", oneapi("ifndef::a[]"), "ifndef"),
    ("section-missing", SOUND.replace("== Contact", ""), NAME),
    ("section-missing", KHRONOS.replace("== Dependencies", ""), "= sycl_khr"),
    ("title-mismatch", SOUND.replace(f"= {NAME}", "= Lanes"), "= Lanes"),
    ("status-mismatch", SOUND.replace("implemented and fully supported", "experimental"), "is exp"),
    ("status-mismatch", SOUND.replace("implemented and fully supported", "deprecated"), "is dep"),
    ("status-mismatch", SOUND.replace("implemented and fully supported", "a draft"), "a draft"),
    ("extension-name", spec_text(acme(FUNCTION) + RETURNS, "sycl_acme_lanes"), "= sycl"),
    ("macro-missing", SOUND.replace(f"`{NAME.upper()}`", "in question"), "Feature test"),
    ("macro-missing", KHRONOS.replace("[code]#SYCL_KHR_LANES#", "below"), "Feature test"),
    ("macro-name", SOUND.replace("ACME_LANES", "ACME_LANE"), "ACME_LANE"),
    ("macro-name", SOUND.replace("EXT_ACME", "ACME"), "SYCL_ACME"),
    ("macro-name", SOUND.replace("ACME_LANES", "ACME_lanes"), "ACME_lanes"),
    ("macro-name", KHRONOS.replace("SYCL_KHR", "SYCL_EXT_KHR"), "SYCL_EXT_KHR"),
    ("macro-name", oneapi("Test `SYCL_EXT_ACME_LAENS` first."), "LAENS"),
    ("macro-values", SOUND.replace("|1\n", "|one\n"), "|one"),
    ("macro-values", SOUND.replace("|1\n", "|0\n"), "|0"),
    ("macro-values", SOUND.replace("1.\n|===", "1.\n|1 |Again.\n|==="), "Again"),
    (
        "macro-values",
        spec_text(acme(f"#if {NAME.upper()} >= 2\n{FUNCTION}\n#endif") + RETURNS),
        "lane_c",
    ),
    ("macro-table", SOUND.replace("1.\n|===", "1.\n|3 |Third.\n|==="), "Third"),
    ("macro-table", SOUND.replace("|Version 1.", "|"), "|1"),
    ("vendor-namespace", core("class lane_set {};", "lane_set"), "class lane_set"),
    ("vendor-namespace", core("enum class lane_kind { a };", "lane_kind"), "enum"),
    ("vendor-namespace", core("using lane_id = int;", "lane_id"), "using"),
    ("vendor-namespace", core("inline constexpr int max_lanes = 4;", "max_lanes"), "inline"),
    ("vendor-namespace", SOUND.replace("ext::acme", "ext::other"), "lane_count"),
    ("vendor-namespace", SOUND.replace("ext::acme", "ext"), "lane_count"),
    ("vendor-namespace", SOUND.replace("sycl::ext::acme", "acme"), "lane_count"),
    ("vendor-namespace", SOUND.replace("ext::acme", "ext::acme2"), "lane_count"),
    ("vendor-namespace", KHRONOS.replace("sycl::khr {", "sycl {"), "int lane_count"),
    (
        "vendor-prefix",
        core("namespace info::device {\nstruct lanes { using return_type = int; };\n}", "lanes"),
        "struct lanes",
    ),
    ("vendor-prefix", core("class queue {\npublic:\n void drain();\n};", "drain"), "void drain"),
    (
        "vendor-prefix",
        core("class queue {\npublic:\n void ext_other_f();\n};", "ext_other_f"),
        "void",
    ),
    ("vendor-prefix", core("enum class aspect {\n ...\n lanes\n};", "lanes"), " lanes"),
    ("vendor-prefix", core("enum class errc {\n // ...\n acme_no_lane\n};", "x"), "acme_no_lane"),
    (
        "vendor-prefix",
        oneapi(source_block("bool device::has_lanes() const;") + "\n_Returns:_ Yes."),
        "has_",
    ),
    ("vendor-prefix", KHRONOS.replace("khr_lanes(", "lanes(").replace("::khr_", "::"), "int lanes"),
    (
        "vendor-prefix",
        oneapi(
            "This extension adds a member function to the `device` class.\n\n"
            "|===\n|Member function |Description\n\n|`bool has_lanes() const`\n|Tells.\n|===\n"
        ),
        "has_lanes",
    ),
    (
        "vendor-prefix",
        oneapi("|===\n|Aspect |Description\n\n|`aspect::lanes`\n|It has lanes.\n|===\n"),
        "aspect::lanes",
    ),
    (
        "vendor-prefix",
        oneapi("This extension adds a new aspect, `aspect::lanes`."),
        "aspect::lanes",
    ),
    ("core-constructor", core("class queue {\npublic:\n queue(int n);\n};", "queue"), "queue(int"),
    ("cpp-invalid", SOUND.replace("device& dev", "device& &dev"), "lane_count"),
    ("cpp-invalid", SOUND.replace("dev);", "dev;").replace(RETURNS, ""), "lane_count"),
    ("cpp-invalid", SOUND.replace("}\n", ""), "namespace"),
    ("cpp-invalid", SOUND.replace("}\n", "}\n} // extra\n"), "extra"),
    ("cpp-invalid", SOUND.replace("dev);", "dev, int dev);"), "lane_count"),
    ("cpp-invalid", SOUND.replace("(const", "(int n = 1, const"), "lane_count"),
    ("cpp-invalid", SOUND.replace("dev);", "dev) const;"), "lane_count"),
    (
        "cpp-invalid",
        SOUND.replace(FUNCTION, "enum e { a,\n b, a };"),
        "b, a",
    ),
    ("cpp-unread", SOUND.replace(FUNCTION, FUNCTION + "\nlane_total(int dev);"), "lane_total"),
    ("namespace-comment", SOUND.replace("}\n", "} // namespace sycl::ext::other\n"), "other"),
    ("synopsis-mismatch", meter(READ.replace(" noexcept", "")), "|`int read"),
    ("synopsis-mismatch", meter(READ.replace(" const", "")), "|`int read"),
    ("synopsis-mismatch", meter(READ.replace("int read", "long read")), "long read"),
    ("synopsis-mismatch", meter(READ.replace("int lane", "size_t lane")), "size_t lane ="),
    ("synopsis-mismatch", meter(READ.replace("= 0", "= 1")), "= 1"),
    ("synopsis-incomplete", meter(f"{READ}`\n|Reads.\n|`void reset()"), "reset"),
    ("description-missing", SOUND.replace(RETURNS, ""), "lane_count"),
    ("clause-unplaced", oneapi("=== More\n\n_Effects:_ Nothing."), "Effects"),
    ("scope-assumed", spec_text(source_block(FUNCTION) + RETURNS), "lane_count"),
    ("parameter-unknown", SOUND.replace("`dev`", "`d`"), "`d`"),
    ("parameter-unknown", SOUND.replace("of `dev`", "of\n`syclDevice`"), "syclDevice"),
    ("parameter-unknown", KHRONOS.replace("#groupSize#", "#group_size#"), "group_size"),
    ("parameter-unknown", SOUND.replace("`dev`", "`x`"), "`x`"),
    (
        "parameter-unknown",
        SOUND.replace("& dev", "& Device").replace("`dev`", "`Devcie`"),
        "Devcie",
    ),
    ("name-unknown", oneapi("Call `lanes_count` first."), "lanes_count"),
    ("name-unknown", oneapi("Call `sycl::lane_count` first."), "sycl::lane_count"),
    ("name-unknown", oneapi("It may throw `errc::invalid_argument`."), "errc"),
    ("name-unknown", KHRONOS + "\n== Notes\n\nCall [code]#queue::lanes#.\n", "queue::lanes"),
    ("single-colon", oneapi("Call `queue:wait` first."), "queue:wait"),
    ("link-broken", oneapi("See link:sycl_ext_acme_gone.asciidoc[it]."), "gone"),
    ("link-broken", oneapi("image::lanes.png[]"), "lanes.png"),
    ("link-broken", oneapi("See link:a%00b[it]."), "%00"),
    ("link-unchecked", oneapi("See link:../../design/lanes.md[it]."), "design"),
    ("link-label", oneapi(f"See link:{NAME}.adoc[sycl_ext_acme_base]."), "base"),
    ("xref-broken", oneapi("See <<nowhere>>."), "nowhere"),
    ("xref-broken", oneapi("See xref:nowhere[there]."), "nowhere"),
    ("xref-broken", oneapi("|===\n|See <<Interfaces, them>>.\n|==="), "Interfaces"),
    ("xref-broken", oneapi("See link:#nowhere[there]."), "nowhere"),
    ("xref-broken", oneapi(f"See link:{NAME}.adoc#nowhere[there]."), "nowhere"),
    ("xref-broken", KHRONOS.replace("<<sec:khr-lanes-api", "<<sec:khr-lanes-old"), "-old"),
    ("xref-broken", KHRONOS.replace("<<sec:khr-lanes-api", "<<sec:khr-lane-api"), "lane-api"),
    ("anchor-duplicate", oneapi("[[a]]\nOne.\n\n[#a]\nTwo."), "[#a]"),
    ("semicolon-missing", meter(READ).replace("int low();", "int low()"), " int low()"),
    ("comment-unclosed", oneapi("////"), "////"),
    ("attribute-undefined", oneapi("At most {lanes}."), "{lanes}"),
    ("attribute-undefined", oneapi("|===\n|`{max-lanes}`\n|==="), "{max-lanes}"),
    ("attribute-undefined", oneapi("Up to {limit}.\n\n:limit: 4"), "{limit}"),
    ("suppression-invalid", oneapi("// syclspec: ignore macro-nam"), "macro-nam"),
    ("suppression-invalid", oneapi("// syclspec: disable macro-name"), "disable"),
]

SOUND_TEXTS = [
    SOUND,
    KHRONOS,
    meter(READ),
    meter(READ.replace("int read", "genint read")),
    meter(READ.replace("int read", "count read")).replace(
        "public:", "public:\n using count = int;"
    ),
    meter("int read(int index) const noexcept"),
    SOUND.replace("ext::acme", "ext::acme::experimental"),
    SOUND.replace("}\n", "} // namespace acme\n"),
    SOUND.replace(f"= {NAME}", f"= `{NAME.upper()}`"),
    SOUND.replace(FUNCTION, FUNCTION + " // 1) see (a\n/* { */"),
    SOUND.replace("|1\n", "|202401L\n"),
    SOUND.replace("`dev`.", "`dev`, or for each `i`, `true` or `nullptr` of a `queue`."),
    core(
        "class queue {\npublic:\n void ext_acme_drain();\n void wait(int n);\n};", "ext_acme_drain"
    ),
    core("enum class aspect {\n cpu,\n gpu,\n ext_acme_lanes\n};", "ext_acme_lanes"),
    core("class queue {\npublic:\n queue(ext::acme::lane l);\n};", "queue"),
    core("template <> struct is_group<ext::acme::lane> : std::true_type {};", "is_group"),
    oneapi("[[here]]\nSee <<here>>, <<Overview>>, <<_feature_test_macro>>, link:#overview[it]."),
    oneapi(f"See link:{NAME}.adoc#feature-test-macro[it], https://example.org/a and `a<<b>>c`."),
    oneapi("Unlike `queue::ext_other_drain`, `info::device::lanes` or `SYCL_EXT_OTHER_LANES`."),
    oneapi(":limit: 4\n\nUp to {limit} on {docdate},{nbsp}\\{escaped} or `range{size}`."),
    oneapi("== Issues\n\nShould it be `lanes_count`, or `queue::lanes`?"),
]


def lint(folder, text):
    title = re.search(r"^= (sycl_\w+)$", text, re.MULTILINE)
    name = title[1] if title else NAME
    path = folder / ("extensions" if "khr" in name else "supported") / f"{name}.adoc"
    path.parent.mkdir()
    path.write_text(text)
    report = syclspec.lint_specs(path)
    assert not report.unreadable
    return report.findings


@pytest.mark.parametrize(
    ("rule", "text", "marker"), FAULTS, ids=[f"{rule}-{marker}" for rule, _, marker in FAULTS]
)
def test_fault(tmp_path, rule, text, marker):
    findings = lint(tmp_path, text)
    assert [finding.rule for finding in findings] == [rule], [f.message for f in findings]
    (finding,) = findings
    assert finding.excerpt == text.split("\n")[finding.line - 1] and marker in finding.excerpt
    assert 1 <= finding.column <= len(finding.excerpt) and finding.remedy
    assert finding.severity == syclspec.explain_rule(rule).severity


@pytest.mark.parametrize("text", SOUND_TEXTS, ids=range(len(SOUND_TEXTS)))
def test_sound_text(tmp_path, text):
    assert [(finding.rule, finding.message) for finding in lint(tmp_path, text)] == []
