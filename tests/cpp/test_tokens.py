import pytest
from hypothesis import given
from hypothesis import strategies as st

from syclspec.cpp import (
    nested_past,
    next_brace,
    next_token,
    respell,
    scan,
    tokenize,
    unmatched_brackets,
)

PIECES = ["a", "1'0", "{", "}", "(", ")", "<", ">", "<=>", "::", '"}"', "'{'", 'R"x(}\n")x"']
PIECES += ["/* { */", "// }\n", "#if {\n", "\n", "operator<<", "&&", "-", "*", "=", ","]
CODE = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)


def test_a_raw_string_and_a_three_way_comparison_are_one_token_each():
    assert tokenize('R"x(a)" // )x" <=> b') == ['R"x(a)" // )x"', "<=>", "b"]


def test_a_compiler_joins_shifts_and_splits_operators():
    code = "a<b<c>> operator<<"
    assert [t.text for t in scan(code)][-3:] == [">", ">", "operator<<"]
    assert [t.text for t in scan(code, as_compiler=True)][-3:] == [">>", "operator", "<<"]


@given(CODE)
def test_each_token_lies_where_it_says(code):
    lines = code.split("\n")
    for token in scan(code):
        assert code[token.offset : token.offset + token.length] == token.text
        assert lines[token.line][token.column] == token.text[0]
        assert lines[token.end[0]][token.end[1] - 1] == token.text[-1]


@pytest.mark.parametrize(("step", "firsts"), [(next_token, None), (next_brace, "{}#")])
@given(code=CODE)
def test_stepping_through_a_header_agrees_with_scanning_it(step, firsts, code):
    found, offset = [], 0
    while token := step(code, offset):
        text, offset = token
        found.append(text)
    assert found == [t.text for t in scan(code) if firsts is None or t.text[0] in firsts]


@pytest.mark.parametrize("code", ["(N > 1) && a<b<c>>", "x >>= 1", "a < b", "a<b> > 1", "n >> 2"])
def test_comparisons_are_spelt_apart_from_brackets(code):
    assert respell(code) == code


def test_brackets_without_a_partner_and_past_a_depth():
    assert unmatched_brackets(tokenize("f(a[1]) } g(")) == [7, 9]
    assert nested_past(tokenize("a<b(c[d])>"), 3) is None
    assert nested_past(tokenize("a<b(c[d])>"), 2) == 5
