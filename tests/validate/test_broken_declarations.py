"""Whatever text one declaration has, its neighbours are judged as usual."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import syclspec
from made_up import write_implementation
from support import source_block, write_spec
from syclspec.checks.text import Unwritable, checked
from syclspec.config import Config
from syclspec.implementations.implementation import find_implementation
from syclspec.model import Parameter, TemplateParameter
from syclspec.validate import validate

TEXTS = [
    "int; }",
    "int; } int x = (",
    "int {",
    "int /*",
    "int // x",
    'int "',
    "int \\",
    'int\n#include "SECRET"\n',
    'int\n%:include "SECRET"\n',
    'decltype(__has_include("SECRET"))',
    '_Pragma("clang diagnostic ignored \\"-Weverything\\"") int',
    'decltype(R"(',
    "int <%",
    "std::vector<int",
    "int>",
    "template",
    "decltype(" + "(" * 300 + "1" + ")" * 300 + ")",
    "std::void_t<" * 400 + "int" + ">" * 400,
    "std::make_index_sequence<4000000000>",
    "struct sycl::ext::acme::c {}",
    "",
]


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    (folder / "secret.hpp").write_text("#error the secret was read\n")
    spec = "namespace sycl::ext::acme { void before(); void f(int); void after(); void lost(); }"
    code = "namespace ext::acme { void before(); void f(int); void after(); }"
    config = Config(sycl_root=write_implementation(folder / "impl", code))
    return syclspec.load(write_spec(folder, source_block(spec))), config, folder / "secret.hpp"


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: repr(text[:20]))
def test_neighbours_are_undisturbed(setting, text):
    extension, config, secret = setting
    text = text.replace("SECRET", str(secret))
    before, f, after, lost = extension.declarations
    changes = [
        {"parameters": (Parameter(type=text),)},
        {"parameters": (Parameter(type="int", default=text),)},
        {"type": text or "?"},
        {"name": text},
        {"scope": text or "?"},
        {"template_parameters": (TemplateParameter(name="N", type=text, default=text),)},
        {"template_parameters": (TemplateParameter(name=text or "?"),)},
    ]
    broken = [replace(f, id=f"{f.id}{n}", **change) for n, change in enumerate(changes)]
    extension = replace(extension, declarations=(before, *broken, after, lost))
    results = validate([extension], find_implementation(config), config).results
    assert [r.outcome for r in (*results[:2], *results[-2:])] == ["pass", "pass", "pass", "fail"]
    assert results[2].outcome == "inconclusive"
    assert not any("secret was read" in result.message for result in results)


@given(st.text(alphabet="ab_ \n#%:;<>(){}[]/*\\\"'R", max_size=12))
def test_accepted_text_stays_in_its_statement(text):
    try:
        checked(text)
    except Unwritable:
        return
    assert not set(text) & set("\n#;\\")
    assert "//" not in text
    assert "/*" not in text
    assert all(text.count(a) == text.count(b) for a, b in ("()", "[]", "{}"))
