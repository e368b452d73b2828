"""Stubs and modules, as mypy and stubtest see them."""

import ast
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import syclspec
from support import source_block, write_spec
from syclspec.generate.python_text import Names, block_string, docstring, string

AWKWARD = """
namespace sycl::ext::acme {
enum class mode { None, name, lambda = 0x10, same = lambda, _hidden };
enum class flags { low = 1 << 0, high = 1 << 1 };
class list {
public:
  list(int from, int self = 0);
  list(const list& other);
  static list make();
  int property() const;
  int str;
  bool operator==(const list& other) const;
  bool operator==(int other) const;
  list operator+(int more) const;
  list& operator+=(const list& more);
  int operator[](size_t at) const;
  int operator()(int x) const;
  explicit operator bool() const;
  list& operator++();
  list* operator->();
  friend list operator*(float by, const list& all);
};
int from(int in, bool is = true, mode with = mode::None);
int overload(int x);
std::string overload(bool x);
float overload(float x);
double overload(double x);
int dpctl(const device& dpctl, const property_list& properties = {});
int feature_version();
std::vector<event> tuple(const std::vector<event>& events, range<2> size);
namespace inner { int from(); }
template <typename T> T generic(T value);
void out(std::string& result);
vec<half, 2> halves(const float* in, marray<int, 3> steps, memory_scope scope, int& used);
template <typename Group> int in_kernel(Group g);
void touch(handler& cgh);
}
namespace sycl {
template <int Dimensions> class group { public: static constexpr int ext_acme_rank = Dimensions; };
}
"""
PROSE = '_Returns:_ Quotes """ and C:\\new and \\N{x} and a last "\n'
USER = """
import dpctl, numpy as np
import sycl_ext_acme_lanes as lanes

device = dpctl.SyclDevice()
count: int = lanes.dpctl_(device) + device.max_compute_units
text: str = lanes.overload_(True)
lanes.dpctl_(dpctl.SyclQueue())
lanes.from_(1, True, 0)
wrong: str = lanes.List(1)[0]
lanes.halves(np.ones(2), [1, 2, 3], lanes.MemoryScope.device, np.ones(1)).sum()
lanes.halves("text", [1, 2, 3], lanes.MemoryScope.device, np.ones(1))
"""


def python(*arguments, cwd):
    return subprocess.run(
        [sys.executable, "-m", *arguments], cwd=cwd, capture_output=True, text=True
    )


def assert_stubs_hold(folder):
    modules = [path.stem for path in folder.glob("*.py")]
    for command in (["mypy", "--strict", "."], ["mypy.stubtest", *modules]):
        done = python(*command, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    last = source_block("namespace sycl::ext::acme { int quoted(); }")
    spec = write_spec(folder, f"{source_block(AWKWARD)}\n=== Quoted\n\n{last}\n{PROSE}")
    syclspec.generate_files(spec, output=folder, targets=["python"])
    return folder / "python"


@pytest.fixture(scope="module")
def stub(awkward):
    return (awkward / "sycl_ext_acme_lanes.pyi").read_text()


def test_names_that_python_reserves_give_a_sound_stub(awkward, stub):
    assert_stubs_hold(awkward)
    assert "def from_(in_: int, is_: bool = True, with_: Mode = Mode.None_) -> int:" in stub
    assert "def inner_from() -> int:" in stub
    assert "    lambda_ = 16\n    same = 16\n    hidden = 17\n" in stub


def test_a_wrong_type_is_an_error(awkward, tmp_path):
    (tmp_path / "user.py").write_text(USER)
    done = python("mypy", "--strict", ".", tmp_path / "user.py", cwd=awkward)
    errors = [
        line.split(":")[1] + line[line.rindex(" [") :] for line in done.stdout.splitlines()[:-1]
    ]
    assert errors == ["8 [arg-type]", "9 [arg-type]", "10 [assignment]", "12 [arg-type]"]


def test_what_is_left_out_is_listed_with_its_reason(stub):
    listed = ast.get_docstring(ast.parse(stub)).partition("Left out")[2]
    assert " ".join(listed.split()).split(" - ")[1:] == [
        "`sycl::ext::acme::list::operator->()`: Python has no such operator.",
        "`sycl::ext::acme::out(std::string&)`: it writes through `std::string&`.",
        "`sycl::ext::acme::in_kernel(Group)`: it is for kernels only.",
        "`sycl::ext::acme::touch(handler&)`: `handler&` has no Python type.",
        "`sycl::group::ext_acme_rank`: it is for kernels only.",
    ]


def test_a_constructor_of_a_core_class_that_dpctl_lacks_is_left_out(tmp_path):
    code = "namespace sycl { class stream { stream(int n); }; class queue { queue(int n); }; }"
    path = write_spec(tmp_path, source_block(code))
    syclspec.generate_files(path, output=tmp_path / "out", targets=["python"])
    stub = (tmp_path / "out/python/sycl_ext_acme_lanes.pyi").read_text()
    assert "dpctl has no `sycl::stream`" in " ".join(stub.split())


def test_prose_stays_prose(stub):
    functions = (node for node in ast.parse(stub).body if isinstance(node, ast.FunctionDef))
    (quoted,) = (node for node in functions if node.name == "quoted")
    assert ast.get_docstring(quoted).endswith('Quotes """ and C:\\new and \\N{x} and a last "')


def test_the_corpus_passes_mypy_and_stubtest(shared, tmp_path):
    report = syclspec.generate_files(shared / "corpus/specs", output=tmp_path, targets=["python"])
    assert not report.unreadable
    assert len(list(tmp_path.glob("python/sycl_*.pyi"))) == 52
    assert_stubs_hold(tmp_path / "python")


HOSTILE = st.text(st.sampled_from("\"'\\\n\r\0#{} Na\u2028\u202e") | st.characters())


@given(HOSTILE)
def test_literals_give_back_their_text(text):
    assert ast.literal_eval(string(text)) == ast.literal_eval(block_string(text)) == text
    assert ast.literal_eval(docstring([text])).split() == text.split()
    assert "\n#" not in block_string(text)


@given(st.lists(st.sampled_from(["class", "class_", "a", "", "_", "9"]) | HOSTILE))
def test_claimed_names_are_distinct_identifiers(wanted):
    names = Names()
    claimed = [names.claim(name) for name in wanted]
    assert len(set(claimed)) == len(wanted)
    assert all(isinstance(ast.parse(name).body[0].value, ast.Name) for name in claimed)
