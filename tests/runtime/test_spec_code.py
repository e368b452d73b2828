"""Which of a spec's code may run. Nothing is compiled here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import syclspec
from support import source_block, spec_text
from syclspec.checks import Prober
from syclspec.checks.runtime import Deriver
from syclspec.checks.runtime.spec_code import Forbidden, SpecCode
from syclspec.cpp import ALL_KEYWORDS, is_word, tokenize

SYNOPSIS = """
namespace posix { int unlink(const char* path); }
namespace std { int remove(const char* path); }
namespace sycl::detail { int inner(int n); }
namespace sycl::ext::acme {
int twice(int n);
template <typename T> class lane {
 public:
  using size_type = size_t;
  static int rank();
  int system(int n) const;
  int width(queue q, int n) const;
};
}
"""


def load(interface):
    name = "sycl_ext_acme_lanes.asciidoc"
    return syclspec.load(name, buffers={name: spec_text(interface)})


@pytest.fixture(scope="module")
def rewritten():
    extension = load(source_block(SYNOPSIS))
    (width,) = (each for each in extension.declarations if each.name == "width")
    setting, guard = Prober(extension).setting(width), SpecCode([extension])
    variables = {"*this": "spec_object", "q": "spec_q", "n": "spec_n"}
    return lambda code: guard.rewritten(code, setting, variables)


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("twice(n) - -1", "::sycl::ext::acme::twice(spec_n) - -1"),
        ("system(n)", "spec_object.system(spec_n)"),
        ("rank() + size_t(1)", "::sycl::ext::acme::lane<T>::rank() + ::std::size_t(1)"),
        ("std::numeric_limits<T>::max()", "::std::numeric_limits< T>::max()"),
        ("q.get_device().has(aspect::fp64)", "spec_q.get_device().has(::sycl::aspect::fp64)"),
        ("auto m = n; // kill(0, 9)\nreturn m;", "auto spec_m = spec_n; return spec_m;"),
        # A variable cannot hide a C function from this check, since it is renamed.
        ("{ int fork; } fork();", "{ int spec_fork; } spec_fork();"),
        ("int fork(); fork();", "int spec_fork(); spec_fork();"),
    ],
)
def test_every_name_is_written_in_full(rewritten, code, written):
    assert rewritten(code) == written


@pytest.mark.parametrize(
    "code",
    [
        *("fork()", "::fork()", "::system(n)", "return ::system(n);", "n > ::system(n)"),
        *("(n) ::system(n)", "sycl::vec<1>::system(n)", "q.template fork<1>()", "q.::fork()"),
        *("std::system(n)", "std::filesystem::remove(n)", "std::ofstream file;", "std::thread t;"),
        *("posix::unlink(n)", "std::remove(n)", "sycl::detail::inner(n)", "sycl::unheard_of(n)"),
        *("__builtin_trap()", "asm volatile(n);", "_Exit(1)", "errno", "new int", "goto end;"),
        *('twice("x")', "twice('x')", "1_km", "using namespace std;", 'extern "C" int fork();'),
        *("} fork(); {", "%> n; <%", "n ??/", "#include </dev/zero>", "n \\\n", "fork\u00e9()"),
        *("((int (*)())n)()", "[[gnu::cleanup(twice)]] int m;", "n.operator int()", "T::fork()"),
        *("template ::system(n)", "n > template ::system(n)", "std::", "std::max::template"),
    ],
)
def test_anything_else_is_refused(rewritten, code):
    with pytest.raises(Forbidden):
        rewritten(code)


PIECES = (
    "system fork n q T twice std sycl template typename int auto return this "
    ":: . -> < > ( ) { } ; = , * & ... /**/"
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=7), st.sampled_from(["", " "]))
def test_no_name_is_left_for_the_compiler_to_look_up(rewritten, pieces, gap):
    try:
        tokens = ["", "", *tokenize(rewritten(gap.join(pieces)))]
    except Forbidden:
        return
    for earlier, before, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if is_word(token) and token not in {*ALL_KEYWORDS, "T", "sycl", "std"}:
            is_member = before in {".", "->"} or (before == "template" and earlier in {".", "->"})
            is_qualified = before == "::" and is_word(earlier) and earlier not in ALL_KEYWORDS
            assert token.startswith("spec_") or is_member or is_qualified


@pytest.mark.parametrize(
    "synopsis",
    [
        "namespace posix { int kill(int n); }",
        "namespace std { int raise(int n); }",
        "namespace sycl::ext::acme { struct lane { friend int raise(int n); }; }",
        "namespace sycl::ext::acme { int write(int n, std::ofstream file = {}); }",
        "namespace sycl::ext::acme { template <typename Sink = std::ofstream> int f(int n); }",
        "namespace sycl::ext::acme { template <auto F = &::fork> int f(int n); }",
    ],
)
def test_the_function_and_its_types_are_held_to_the_same_rule(synopsis):
    extension = load(source_block(synopsis) + "\n_Returns:_ `n + 1`.\n")
    (derivation,) = Deriver(Prober(extension)).derivations()
    assert (derivation.obstacle, derivation.checks) == ("code-not-allowed", ())
