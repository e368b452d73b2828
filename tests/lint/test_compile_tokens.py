"""Whatever an example holds, the compiler gets balanced brackets and no directive."""

from hypothesis import example, given
from hypothesis import strategies as st

from syclspec.lint.compile.preprocessor import preprocess
from syclspec.lint.compile.rewrites import balanced, split_by_scope, with_objects_extended
from syclspec.source import SourceFile

PIECES = (
    *"(){}[]<>;,.:#\\\"'%?\n\r\t\0é",
    *("...", "::", "->", "%:", "??=", "/*", "*/", "//", 'R"(', ')"', " ", "_Pragma", "member", "q"),
    *("#if A\n", "#else\n", "#endif\n", "#define A ", "#include ", "template", "struct", "if"),
)
CODE = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def tokens_of(code):
    return preprocess(SourceFile("example", code).lines).tokens


@given(CODE)
@example('#define A(x) x ## 1 \\\n #include "a"')
def test_nothing_can_begin_a_directive(code):
    lines = [token.text for token in tokens_of(code)]
    assert not any(mark in line for line in lines for mark in ("#", "%:", "\\", "\n", "_Pragma"))


@given(CODE)
def test_rewriting_keeps_brackets_balanced(code):
    tokens, _ = balanced(tokens_of(code))
    for part in split_by_scope(with_objects_extended(tokens, {"member"})):
        assert balanced(part) == (part, [])
