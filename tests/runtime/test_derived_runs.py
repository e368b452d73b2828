"""The checks that need no test, linked and run against a made-up header with planted faults."""

import pytest

import syclspec
from planted_clauses import IN_KERNELS, NAME, ON_THE_HOST, Planted, refuse, throws, write
from support import source_block

LACKS = throws("the device does not have `aspect::{}`")
# Each descriptor's clauses, what its query does, and the verdict. The CPU is no GPU.
DESCRIPTORS = {
    "plain": ("", "return 1;", "pass"),
    "throws_unasked": ("", refuse("true", "runtime"), "fail throws"),
    "crashes": ("", "abort();", "fail crash"),
    "refuses_rightly": (LACKS.format("gpu"), refuse("true"), "pass"),
    "does_not_refuse": (LACKS.format("gpu"), "return 1;", "fail does-not-throw"),
    "refuses_wrongly": (LACKS.format("gpu"), refuse("true", "platform"), "fail wrong-errc"),
    "refuses_needlessly": (LACKS.format("cpu"), refuse("true"), "fail throws"),
    "needs_a_gpu": ("_Remarks:_ Only with `aspect::gpu`.", "abort();", "unsupported need-not-met"),
    "may_refuse": (
        "It may throw `errc::runtime` on some backends.",
        refuse("true", "runtime"),
        "unsupported condition-not-met",
    ),
}
UNDEFINED = {
    "undefined": Planted("void NAME(queue q)", "", None, ""),
    "undefined_template": Planted("template <typename T> void NAME(queue q, T x)", "", None, ""),
    "undefined_with_a_body_in_the_spec": Planted(
        "template <typename T> void NAME(queue q, T* x)",
        "_Effects:_ Equivalent to `q.fill(x, T{}, 1).wait()`.",
        None,
        "",
    ),
    "calls_undefined": Planted("void NAME(queue q, int n)", "", "undefined(q);", ""),
}


def descriptor(name, outer="sycl::"):
    members = "using return_type = int;"
    return f"namespace {outer}ext::acme::info::device {{ struct {name} {{ {members} }}; }}\n"


def conform(spec, header):
    config = syclspec.Config(device="opencl:cpu:0", includes=(str(header),))
    return syclspec.conform_specs(spec, config, bundled_suites=False).results


def verdict(result):
    return "pass" if result.outcome == "pass" else f"{result.outcome} {result.reason}"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """By the declaration's name and the check's."""
    blocks = [source_block(descriptor(name)) + f"\n{row[0]}\n" for name, row in DESCRIPTORS.items()]
    blocks.append(source_block("namespace sycl { enum class aspect { ext_oneapi_srgb }; }"))
    queries = "".join(
        descriptor(name, "")
        + f"template <> struct detail::is_device_info_desc<ext::acme::info::device::{name}>"
        " : std::true_type { using return_type = int; };\n"
        f"template <> inline int device::get_info<ext::acme::info::device::{name}>() const"
        f" {{ {body} return 0; }}\n"
        for name, (_, body, _) in DESCRIPTORS.items()
    )
    asks = Planted("template <typename Param> int NAME(queue q)", "", None, "")
    functions = ON_THE_HOST | IN_KERNELS | UNDEFINED | {"asks": asks}
    found = conform(*write(tmp_path_factory.mktemp("lanes"), functions, blocks, queries))
    return {(r.subject.rpartition("::")[2], r.id.rpartition("/")[2]): r for r in found}


def test_each_clause_gets_its_verdict(results):
    found = {name: verdict(r) for (name, check), r in results.items() if check.endswith("-check")}
    planted = ON_THE_HOST | IN_KERNELS
    assert found.pop("undefined_with_a_body_in_the_spec") == "inconclusive does-not-link"
    assert found == {name: each.verdict for name, each in planted.items() if each.verdict}


def test_each_query_gets_its_verdict(results):
    found = {name: verdict(results[name, "query"]) for name in DESCRIPTORS}
    assert found == {name: row[2] for name, row in DESCRIPTORS.items()}
    assert verdict(results["ext_oneapi_srgb", "query"]) == "pass"


def test_a_query_that_merely_returned_covers_and_compares_nothing(results):
    plain, refusing = results["plain", "query"], results["refuses_rightly", "query"]
    assert (plain.requirements, plain.values_compared) == ((), 0)
    assert refusing.requirements[0].endswith("refuses_rightly/throws")


def test_a_failure_shows_its_inputs_and_an_untested_clause_its_words(results):
    failure = results["always_first", "returns-check"]
    inputs = dict(each.split(" = ") for each in failure.inputs.split(", "))
    assert failure.message == f"It gives {inputs['a']}, where `b` gives {inputs['b']}."
    assert "the lanes are busy" in results["when_busy", "throws-check"].message
    assert "`n` is a prime" in results["of_primes", "returns-check"].message
    assert "`getpid` is not SYCL's" in results["escapes", "returns-check"].message


def test_only_the_calls_that_need_a_missing_definition_fail_to_link(results):
    failed = {name for (name, check), r in results.items() if check == "links" and r.faults}
    assert failed == set(UNDEFINED)
    assert "acme::undefined(" in results["calls_undefined", "links"].message
    # A template may be defined for only some descriptors, and the sample is a guess.
    assert verdict(results["asks", "links"]) == "inconclusive sample-refused"
    assert verdict(results["bounded", "links"]) == "pass"
    assert verdict(results[NAME.upper(), "links-twice"]) == "pass"


def test_two_source_files_must_link_together(tmp_path):
    spec, header = write(tmp_path, {"twice": Planted("void NAME(queue q)", "", "", "")})
    header.write_text(header.read_text() + "namespace sycl::detail { int counter; }\n")
    (result,) = (each for each in conform(spec, header) if each.id.endswith("/links-twice"))
    assert (verdict(result), "counter" in result.message) == ("fail defined-twice", True)


def test_a_wrong_code_from_an_object_that_a_constructor_made_is_a_failure(tmp_path):
    declared = "namespace sycl::ext::acme { struct lane { lane(); void resize(int n); }; }"
    described = source_block(declared) + "\n" + source_block("void lane::resize(int n);")
    body = refuse("n < 0", "runtime")
    defined = f"namespace ext::acme {{ struct lane {{ void resize(int n) {{ {body} }} }}; }}\n"
    blocks = [f"{described}\n{throws('`n` is negative')}\n"]
    found = conform(*write(tmp_path, {}, blocks, defined))
    assert [verdict(each) for each in found if each.id.endswith("-check")] == ["fail wrong-errc"]
