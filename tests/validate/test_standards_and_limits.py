"""Later C++ standards, libclang's limits and progress."""

import syclspec
from made_up import outcomes, run, write_implementation
from support import source_block, write_spec
from syclspec.progress import Step
from syclspec.toolchain import clang

MACRO = "SYCL_EXT_ACME_LANES"


def files(folder, spec, code):
    path = write_spec(folder, source_block(f"namespace sycl::ext::acme {{\n{spec}\n}}"))
    return [path], write_implementation(folder / "impl", f"namespace ext::acme {{\n{code}\n}}")


def from_standard(value, code):
    return f"#if __cplusplus >= {value}L\n{code}\n#endif\n"


def test_a_declaration_is_checked_in_its_own_standard(tmp_path):
    spec = "void f();\n" + from_standard(202002, "int right(); int wrong(); int lost();")
    code = "void f();\n" + from_standard(202002, "int right(); long wrong();")
    results = run(*files(tmp_path, spec, code)).results
    expected = {MACRO: "pass", "f": "pass", "right": "pass", "wrong": "fail", "lost": "fail"}
    assert outcomes(results) == expected
    assert "Checked as C++20" in results[2].message


def test_what_the_library_lacks_is_unsupported(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/version").write_text("// A library with no later features.\n")
    specs, root = files(tmp_path, "void f(); void g(std::span<int> values);", "void f();")
    last = run(specs, root, include_dirs=(tmp_path / "old",)).results[-1]
    assert (last.outcome, last.reason) == ("unsupported", "later-standard")
    assert "std::span" in last.message


def test_what_is_absent_along_with_it_is_unsupported_too(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/version").write_text("// A library with no later features.\n")
    later = from_standard(202002, "void g(std::span<int> values); int absent(); int wrong();")
    specs, root = files(tmp_path, f"void f();\n{later}", "void f(); long wrong();")
    found = outcomes(run(specs, root, include_dirs=(tmp_path / "old",)).results)
    assert (found["absent"], found["wrong"]) == ("unsupported", "fail")


def test_a_runaway_template_costs_one_check(tmp_path, monkeypatch):
    monkeypatch.setattr(clang, "SOURCE_SECONDS", 1.0)
    code = """
template <int N, class T> constexpr long tree = tree<N - 1, T*> + tree<N - 1, T (*)()>;
template <class T> constexpr long tree<0, T> = 1;
void before();
template <typename Thing> long f(Thing) { return tree<30, Thing>; }
long after();"""
    spec = "void before();\ntemplate <typename Thing> long f(Thing x);\nint after();"
    results = run(*files(tmp_path, spec, code)).results
    assert outcomes(results) == {
        MACRO: "pass",
        "before": "pass",
        "f": "inconclusive",
        "after": "fail",
    }
    assert results[2].reason == "compiler-limit"
    assert f"{results[2].spec.file}:{results[2].spec.line}" in results[2].message


def test_progress_counts_the_declarations_of_several_batches(tmp_path):
    count = 450
    code = "\n".join(f"void f{number}();" for number in range(count))
    specs, root = files(tmp_path, code, code.replace("void f300()", "int f300()"))
    said = []
    found = syclspec.validate_specs(specs, syclspec.Config(sycl_root=root), progress=said.append)
    assert [each.subject for each in found.results if each.outcome != "pass"] == [
        "sycl::ext::acme::f300"
    ]
    done = [each.done for each in said if isinstance(each, Step)]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, count)
    assert len(done) > 10
