"""Whatever an example holds, the compiler gets balanced brackets and no directive."""

from hypothesis import example, given
from hypothesis import strategies as st

from syclspec.lint.compile.arranging import balanced, split_by_scope, with_objects_extended
from syclspec.lint.compile.lexing import lex

PIECES = (
    *"(){}[]<>;,.:#\\\"'%?\n\r\t\0é",
    *("...", "::", "->", "%:", "??=", "/*", "*/", "//", 'R"(', ')"', " ", "_Pragma", "member", "q"),
    *("#if A\n", "#else\n", "#endif\n", "#define A ", "#include ", "template", "struct", "if"),
)
CODE = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(CODE)
@example('#define A(x) x ## 1 \\\n #include "a"')
def test_nothing_can_begin_a_directive(code):
    lines = [token.text for token in lex(code).tokens]
    assert not any(mark in line for line in lines for mark in ("#", "%:", "\\", "\n", "_Pragma"))


@given(CODE)
def test_arranging_keeps_brackets_balanced(code):
    tokens, _ = balanced(lex(code).tokens)
    for part in split_by_scope(with_objects_extended(tokens, {"member"})):
        assert balanced(part) == (part, [])
