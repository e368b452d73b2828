import pytest

from syclspec.asciidoc import limits, read_document
from syclspec.errors import SyclspecError


def paragraphs(document):
    return [block.text.plain for block in document.blocks]


@pytest.mark.parametrize(
    ("text", "expected", "problems"),
    [
        (":a:\n\nifdef::a[]\nyes\nifdef::b[]\nno\nendif::[]\nendif::a[]\n", ["yes"], []),
        ("ifdef::b[]\nifndef::b[]\nno\nendif::[]\ninclude::x[]\nendif::[]\n", [], []),
        ('ifeval::["{backend}" == "html5"]\nyes\nendif::[]\n', ["yes"], []),
        ("////\nifdef::a[]\n////\nyes\n", ["yes"], []),
        ("ifndef::a[]\nyes\n", ["yes"], [("conditional-unbalanced", 1)]),
        ("yes\nendif::[]\n", ["yes"], [("conditional-unbalanced", 2)]),
        ("ifndef::a[]\nendif::b[]\nyes\n", ["yes"], [("conditional-unbalanced", 2)]),
        ("include::gone.adoc[]\nyes\n", ["yes"], [("include-broken", 1)]),
        ("include::gone.adoc[opts=optional]\nyes\n", ["yes"], []),
        ("include::spec.adoc[]\nyes\n", ["yes"], [("include-broken", 1)]),
        ("include::{folder}/a.h[]\nyes\n", ["yes"], [("include-skipped", 1)]),
        ("include::https://example.org/a[]\nyes\n", ["yes"], [("include-skipped", 1)]),
    ],
)
def test_directives(read, text, expected, problems):
    document = read(text)
    assert paragraphs(document) == expected
    assert [(problem.kind, problem.line.number) for problem in document.problems] == problems


@pytest.mark.parametrize("target", ["../outside.adoc", "link.adoc", "{absolute}"])
def test_includes_stay_within_the_project(tmp_path, target):
    outside, project = tmp_path / "outside.adoc", tmp_path / "project"
    outside.write_text("Outside.\n")
    project.mkdir()
    (project / "link.adoc").symlink_to(outside)
    spec = project / "spec.adoc"
    spec.write_text(f"include::{target}[]\n")
    attributes = {"absolute": str(outside)}
    confined = read_document(spec, root=project, attributes=attributes)
    assert not confined.blocks and "outside the project" in confined.problems[0].message
    assert paragraphs(read_document(spec, root=tmp_path, attributes=attributes)) == ["Outside."]


@pytest.mark.parametrize(("files", "times"), [(limits.MAX_INCLUDE_DEPTH + 1, 1), (8, 8)])
def test_runaway_includes_are_refused(read, tmp_path, files, times):
    for number in range(files):
        (tmp_path / f"{number}.adoc").write_text(f"include::{number + 1}.adoc[]\n" * times)
    with pytest.raises(SyclspecError, match="limit"):
        read("include::0.adoc[]\n")


def nested(depth):
    delimiters = ["=" * (4 + level) for level in range(depth)]
    return "\n\n".join([*delimiters, "text", *reversed(delimiters)])


@pytest.mark.parametrize(
    "text",
    [
        ":a: ab\n" + ":a: {a}{a}\n" * 40,
        f":a: {'x' * 8000}\n\n" + "{a}" * 3000,
        nested(limits.MAX_NESTING + 1),
        "".join(f"{'*' * depth} item\n" for depth in range(1, 100)),
        "> " * 100 + "text",
        "|===\n999999*|a\n|===\n",
        '[cols="99999999*"]\n|===\n|a\n|===\n',
        "\n" * (limits.MAX_LINES + 1),
    ],
    ids=lambda text: text[:12],
)
def test_limits(read, text):
    with pytest.raises(SyclspecError, match="limit"):
        read(text)


def test_nesting_up_to_the_limit_is_read(read):
    assert len(list(read(nested(limits.MAX_NESTING)).walk())) == limits.MAX_NESTING + 2
