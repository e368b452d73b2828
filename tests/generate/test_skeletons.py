"""Generated test modules: running them, filling them in, and generating again."""

import ast
import json
import subprocess
import sys

import pytest

import syclspec
from planted_clauses import IN_KERNELS, ON_THE_HOST, write
from support import run_syclspec, source_block, write_spec

NAME = "sycl_ext_oneapi_queue_empty"
EMPTY = "namespace sycl { class queue { bool ext_oneapi_empty() const; }; }"
VOTE = "namespace sycl::ext::oneapi { int vote(sub_group g, bool yes); }"
WAIT = "namespace sycl::ext::oneapi { void wait(handler& cgh, const std::vector<event>& all); }"
USED = {"fills": ON_THE_HOST["fills"], "lane": IN_KERNELS["lane"]}


def section(synopsis, *clauses):
    return "==== A function\n\n" + source_block(synopsis) + "".join(f"\n{c}\n" for c in clauses)


def functions(text):
    nodes = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    return {node.name: ast.get_source_segment(text, node) for node in nodes}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.module = folder / f"tests/test_{NAME}.py"

    def specify(self, *sections):
        self.spec = write_spec(self.folder, "\n".join(sections), NAME)

    def generate(self, **options):
        return syclspec.generate_files(self.spec, output=self.folder, targets=["tests"], **options)

    def edit(self, old, new):
        assert old in self.module.read_text()
        self.module.write_text(self.module.read_text().replace(old, new, 1))

    def fill_in_first(self):
        self.edit("    untested()\n", "")
        self.edit("result = call(device)", "assert call(device)  # a new queue")

    @property
    def tests(self):
        return functions(self.module.read_text())


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.specify(section(EMPTY, "_Returns:_ Whether it is idle.", "_Throws:_ Nothing."))
    project.generate()
    return project


def test_a_skeleton_is_named_for_its_requirement_and_has_the_call(project):
    project.specify(section(VOTE, "_Returns:_ A count."), section(WAIT, "_Effects:_ Waits."))
    project.generate()
    vote, wait = project.tests["test_vote_returns"], project.tests["test_wait_effects"]
    assert "Returns: A count." in vote and "suite.kernel(" in vote
    assert "sycl::sub_group g = item.get_sub_group();" in vote
    assert "out[i] = sycl::ext::oneapi::vote(g, yes);" in vote
    assert "q.submit([&](sycl::handler& cgh) {" in wait
    assert "sycl::ext::oneapi::wait(cgh, all);" in wait


def test_a_skeleton_keeps_to_the_clauses(project):
    lacks = "_Throws:_ `errc::invalid` if the device does not have `aspect::fp16`."
    project.specify(
        section(
            "namespace sycl::ext::oneapi { template <typename T> T spread(queue q, T x, int n); }",
            "_Constraints:_ `T` is `sycl::half` or `double`.",
            "_Preconditions:_ `n` is a multiple of 32.",
            "_Returns:_ The spread.",
            lacks,
        )
    )
    project.generate()
    # Constraints and Throws have derived checks, and Preconditions bind only the caller.
    assert list(project.tests) == ["test_feature_test_macro", "test_spread_returns"]
    spread = project.tests["test_spread_returns"]
    assert "using T = sycl::half;" in spread and "n = 32;" in spread
    assert '@needs(aspect=["fp16"])' in project.module.read_text()


def test_a_class_that_only_a_kernel_can_get_is_used_in_one(project):
    lane = """namespace sycl::ext::oneapi {
    template <int D> class lane { public: size_t width() const; };
    template <int D> lane<D> this_lane(nd_item<D> item);
    }"""
    width = "namespace sycl::ext::oneapi { template <int D> size_t lane<D>::width() const; }"
    project.specify(section(lane), section(width, "_Returns:_ The width."))
    project.generate()
    test = project.tests["test_lane_width_returns"]
    assert "suite.kernel(" in test and "object = sycl::ext::oneapi::this_lane(" in test


def test_with_untested_deleted_skeletons_compile_and_run(tmp_path):
    functions = {name: each._replace(clauses="_Effects:_ Some.") for name, each in USED.items()}
    spec, header = write(tmp_path, functions)
    syclspec.generate_files(spec, output=tmp_path, targets=["tests"])
    (module,) = tmp_path.glob("tests/*.py")
    module.write_text(module.read_text().replace("untested()\n", "assert device\n"))
    config = syclspec.Config(device="opencl:cpu:0", includes=(str(header),), tests=(module.parent,))
    run = syclspec.conform_specs(spec, config, bundled_suites=False)
    ran = [each.outcome for each in run.results if each.id.endswith("_effects")]
    assert ran == ["pass"] * len(USED)


def test_skeletons_run_under_pytest(project):
    command = [sys.executable, "-m", "pytest", "tests", "--sycl-device", "opencl:cpu:0"]
    command += ["--sycl-specs", project.spec]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert (done.returncode, "2 passed, 2 untested" in done.stdout) == (0, True), done.stdout


def test_under_conform_only_a_filled_in_test_speaks_for_its_requirement(project):
    noexcept = EMPTY.replace("const;", "const noexcept;")
    project.specify(section(noexcept, "_Returns:_ Whether it is idle.", "_Throws:_ Nothing."))
    project.generate()
    project.fill_in_first()
    options = ["--tests", "tests", "--device", "opencl:cpu:0", "--format", "json"]
    done = run_syclspec("conform", project.spec, *options, cwd=project.folder)
    results = json.loads(done.stdout)["results"]

    def verdict(test):
        (result,) = (each for each in results if f"/{test}" in each["id"].replace("/test_", "/"))
        return result["outcome"], [id.rpartition("/")[2] for id in result["requirements"]]

    assert verdict("queue_ext_oneapi_empty_returns") == ("pass", ["returns"])
    assert verdict("queue_ext_oneapi_empty_throws") == ("untested", ["throws"])
    assert verdict("declaration") == ("fail", [])  # DPC++'s is not noexcept
    assert verdict("feature_test_macro") == ("pass", [])


def test_generating_again_keeps_a_persons_work_and_renews_the_rest(project):
    project.fill_in_first()
    project.edit("def test_queue_ext_oneapi_empty_returns", "def test_vote_returns")
    project.edit("\n\n\n@covers", "\n\nLIMIT = 3  # mine\n\n\n@covers")
    mine = project.tests["test_vote_returns"]
    assert not project.generate(check=True).stale
    project.specify(
        section(EMPTY, "_Returns:_ Whether it is idle.", "_Remarks:_ It does not block."),
        section(VOTE, "_Returns:_ A count."),
    )
    report = project.generate(force=True)
    assert report.outdated_tests == ()
    assert project.tests["test_vote_returns"] == mine
    assert list(project.tests)[2:] == [
        "test_vote_returns",
        "test_queue_ext_oneapi_empty_remarks",
        "test_vote_returns_",
    ]
    text = project.module.read_text()
    assert "LIMIT = 3  # mine" in text and "import numpy as np" in text
    assert 'id="vote"' in text and "\n\n\n\n" not in text
    assert not project.generate(check=True).stale


def test_a_changed_requirement_is_reported_until_the_test_quotes_it(project):
    project.fill_in_first()
    before = project.module.read_text()
    project.specify(section(EMPTY, "_Returns:_ Whether all is done.", "_Throws:_ Nothing."))
    assert project.generate(check=True).stale
    for _ in range(2):
        (test,) = project.generate().outdated_tests
        assert (test.kind, test.name) == ("changed", "test_queue_ext_oneapi_empty_returns")
        assert "Whether all is done." in test.message
    assert before.split("\n")[test.line - 1].startswith("@covers")
    assert project.module.read_text() == before
    project.edit("Whether it is idle.", "Whether all\n    is done.")
    assert project.generate().outdated_tests == ()


def test_a_docstring_of_ones_own_is_no_change_of_requirement(project):
    project.edit("Returns: Whether it is idle.", "My own words.")
    assert project.generate().outdated_tests == ()


def test_a_filled_in_test_outlives_its_requirement(project):
    project.fill_in_first()
    mine = project.tests["test_queue_ext_oneapi_empty_returns"]
    project.specify(section(VOTE))
    report = project.generate()
    assert [test.kind for test in report.outdated_tests] == ["gone"]
    assert "is gone from the spec" in syclspec.format_report(report)
    assert list(project.tests.values())[2:] == [mine]


def test_without_the_record_nothing_filled_in_is_lost(project):
    project.fill_in_first()
    before = project.module.read_text()
    (project.folder / f".syclspec/{NAME}.json").unlink()
    assert project.generate().outdated_tests == ()
    assert project.module.read_text() == before


def test_a_module_that_is_not_python_is_left_alone(project):
    project.edit("untested()\n", "untested(\n")
    before = project.module.read_text()
    report = project.generate(force=True)
    assert (syclspec.exit_status(report), project.module.read_text()) == (2, before)
    assert "not valid Python at line" in report.files[0].message
