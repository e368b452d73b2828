"""Device code is checked as well as host code, and a failure says which it is in."""
# ruff: noqa: E501

import pytest

from made_up import Case, check_case, outcomes, run, run_cases, write_implementation
from support import source_block, write_spec

T = "template <typename T>"
ANY = "template <class... A>"


def branches(device, host=""):
    return f"\n#ifdef __SYCL_DEVICE_ONLY__\n{device}\n#else\n{host}\n#endif\n"


def fault(name, spec, implementation, subject="f"):
    return Case(name, spec, implementation, {subject: "fail"})


# fmt: off
DEVICE_ONLY = [
    Case("function", "void f(int);", branches("void f(int);")),
    Case("overload", "void f(int); void f(int, int);", "void f(int);" + branches("void f(int, int);")),
    Case("conversion", "void f(int); void f(long);", "void f(int);" + branches("void f(long);")),
    Case("whole_class", "struct c { void f(); }; void g(c x);", branches("struct c { void f(); }; void g(c);")),
    Case("member", "struct c { void f(); };", f"struct c {{ {branches('void f();')} }};"),
    Case("deleted", "struct c { c(const c&) = delete; };", f"struct c {{ {branches('c(const c&) = delete;')} }};"),
    Case("body", f"{T} void f(T);", f"{T} void f(T) {{ {branches('', 'static_assert(!sizeof(T));')} }}"),
    Case("stand_in", "void f(int);", branches("void f(int);", f"{ANY} void f(A...);")),
]
IN_DEVICE_CODE = [
    fault("device_result", "int f();", branches("long f();", "int f();")),
    fault("device_lacks", "int f(); void g();", "void g();" + branches("", "int f();")),
    fault("device_only_and_wrong", "int f();", branches("long f();")),
    fault("device_body", f"{T} void f(T x);", f"{T} void f(T x) {{ {branches('x.no();')} }}"),
    fault("device_one_type", f"{T} void f(T x);", f"{T} void f(T x) {{ {branches('(void)~x;')} }}"),
    fault("device_value", "constexpr int f = 4;", branches("constexpr int f = 8;", "constexpr int f = 4;")),
    fault("device_member_for_most_types", "template <typename SyclObject> struct c { void f() noexcept; };",
          f"{T} struct c {{ {branches('void f();', 'void f() noexcept;')} }}; template <> struct c<context> {{ void f() noexcept; }};", "c::f"),
    fault("behind_a_stand_in", "int f(int);", branches("long f(int);", f"{ANY} int f(A...);")),
    fault("stand_in_hides_a_parameter", "int f(int);", branches("int f(int, int);", f"{ANY} int f(A...);")),
]
IN_HOST_CODE = [
    fault("host_twin", "void f(const int*);", branches("void f(const int*);", "void f(int*);")),
    fault("host_result", "int f();", branches("int f();", "long f();")),
    fault("takes_a_context", "void f(context c);", branches("void f(context);")),
    fault("in_both", "int f();", "long f();"),
]
# fmt: on


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = [*DEVICE_ONLY, *IN_DEVICE_CODE, *IN_HOST_CODE]
    return run_cases(tmp_path_factory.mktemp("device"), cases)


@pytest.mark.parametrize("case", DEVICE_ONLY, ids=lambda case: case.name)
def test_what_only_devices_have_passes(case, results):
    check_case(case, results[case.name])
    assert "device-only" in {each.reason for each in results[case.name]}


@pytest.mark.parametrize(
    ("case", "code"),
    [*((c, "device") for c in IN_DEVICE_CODE), *((c, "host") for c in IN_HOST_CODE)],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_failure_says_where_it_is(case, code, results):
    check_case(case, results[case.name])
    assert [each.code for each in results[case.name] if each.outcome == "fail"] == [code]


def check(folder, code, macros=("SYCL_EXT_ACME_LANES 1",)):
    spec = write_spec(folder, source_block("namespace sycl::ext::acme { void f(); }"))
    return run(
        [spec], write_implementation(folder / "impl", f"namespace ext::acme {{ {code} }}", macros)
    )


def test_the_macro_must_be_there_in_both(tmp_path):
    macro = check(
        tmp_path, "void f();" + branches("", "#define SYCL_EXT_ACME_LANES 1"), ()
    ).results[0]
    assert (macro.outcome, macro.reason, macro.code) == ("fail", "macro-missing", "device")


def test_device_code_that_does_not_compile_leaves_the_job_unfinished(tmp_path):
    found = check(tmp_path, "void f();" + branches("void g(unknown);"))
    assert outcomes(found.results)["f"] == "pass"
    assert [each.rule for each in found.incomplete] == ["device-code-not-read"]


def test_device_code_that_needs_its_compiler_is_not_judged(tmp_path):
    found = check(tmp_path, branches("void f(); void g(__acme_image);"))
    assert (found.results[1].outcome, found.results[1].reason) == ("inconclusive", "unread-branch")
    assert not found.incomplete
    assert "Device code was not checked" in found.notes[0]


def test_a_mandate_that_the_device_compiler_may_diagnose_is_not_failed(tmp_path):
    mandate = "_Mandates:_ `T` is trivially copyable."
    defined = f"{T} void f(const T&) {{}}"
    cases = [
        Case("built_in", f"{T} void f(const T& x);", branches(f"{T} void f(const T&);", defined), prose=mandate),
        Case("defined", f"{T} void f(const T& x);", branches(defined, defined), prose=mandate),
    ]  # fmt: skip
    results = run_cases(tmp_path, cases)
    assert results["built_in"][-1].reason == "built-in"
    assert results["defined"][-1].reason == "mandate-not-diagnosed"


def test_a_further_header_that_devices_cannot_compile_leaves_the_job_unfinished(tmp_path):
    spec = write_spec(tmp_path, source_block("namespace sycl::ext::acme { void f(); }"))
    further = "namespace ext::acme { void f();" + branches("void g(unknown);") + "}"
    root = write_implementation(
        tmp_path / "impl", branches("void h();"), ("SYCL_EXT_ACME_LANES 1",), lanes=further
    )
    found = run([spec], root)
    assert outcomes(found.results)["f"] == "pass"
    assert [each.rule for each in found.incomplete] == ["device-code-not-read"]
