"""Nothing is dropped in silence, and errata mend what is reported."""

from pathlib import Path

import pytest

from syclspec.config import Erratum

NAME = "sycl_ext_acme_lanes"


def code(text):
    return f"\n```c++\n{text}\n```\n\n"


def acme(text):
    return code(f"namespace sycl::ext::acme {{\n{text}\n}}")


@pytest.mark.parametrize(
    ("text", "rule", "marked"),
    [
        (acme("void f(int a b);"), "cpp-invalid", "void f(int a b);"),
        (acme("void f(int RESTRICT b);"), "cpp-unread", "void f(int RESTRICT b);"),
        (code("void operator()(int n);"), "cpp-unread", "operator()"),
        (acme("f(int n);"), "cpp-unread", "f(int n);"),
        (acme("void f();\nlanes = 4;"), "cpp-unread", "lanes = 4;"),
        (acme("struct s { s operatorOP(s b); };"), "cpp-unread", "operatorOP"),
        (acme("enum e { a, b c };"), "cpp-invalid", "b c"),
        ("This adds:\n" + code("void f(int a b);"), "cpp-unread", "void f"),
        ("|===\n|Function |Description\n|`void f(int a b)` |Acts.\n|===", "cpp-unread", "void f"),
        (acme("template <class Ts...> void f();"), "cpp-invalid", "Ts..."),
        (code("void lane_wait();") + "_Effects:_ Waits.", "scope-assumed", "lane_wait"),
        ("_Effects:_ Waits.", "clause-unplaced", "Effects"),
        (acme("void f(); (1)") + "_Effects (2):_ Waits.", "clause-unplaced", "Effects"),
    ],
)
def test_what_cannot_be_read_or_placed_is_reported_where_it_is(read, text, rule, marked):
    (finding,) = [each for each in read(text).findings if each.rule == rule]
    line = Path(finding.file).read_text().split("\n")[finding.line - 1]
    assert line[finding.column - 1 :].startswith(marked)
    assert finding.excerpt == line
    assert finding.remedy


def test_an_erratum_supplies_a_scope(read):
    text = code("void lane_wait();") + "_Effects:_ Waits."
    assert read(text).declarations[0].scope_source == "assumed"
    extension = read(text, Erratum(extension=NAME, name="lane_wait", scope="sycl::queue"))
    (declaration,) = extension.declarations
    assert (declaration.scope, declaration.kind) == ("sycl::queue", "method")
    assert (declaration.scope_source, declaration.extends_core) == ("erratum", True)
    assert extension.findings == ()
    assert extension.requirements[0].subject == "sycl::queue::lane_wait"


def test_an_erratum_corrects_a_declaration_and_moves_no_line(read):
    text = acme("void f(int a\n       b);\nvoid g();")
    erratum = Erratum(
        extension=NAME, replace="void f(int a b)", declaration="void f(int a,\nint b)"
    )
    extension = read(text, erratum)
    assert [each.signature for each in extension.declarations] == [
        "void f(int a, int b)",
        "void g()",
    ]
    assert extension.declarations[1].line == read(text).declarations[1].line
    assert extension.findings == ()


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "gone", "scope": "sycl::ext::acme"},
        {"name": "f", "scope": "sycl::ext::acme"},
        {"replace": "void f(int)", "declaration": "void f(long)"},
    ],
)
def test_an_erratum_that_corrects_nothing_is_reported(read, fields):
    findings = read(acme("void f();"), Erratum(extension=NAME, **fields)).findings
    assert [finding.rule for finding in findings] == ["erratum-stale"]


def test_another_extensions_erratum_is_not_applied(read):
    erratum = Erratum(extension="sycl_ext_acme_base", name="f", scope="sycl::queue")
    extension = read(acme("void f();"), erratum)
    assert (extension.declarations[0].scope, extension.findings) == ("sycl::ext::acme", ())
