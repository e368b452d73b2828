import pytest

HEADER = ":tool: pass:[DPC++]\n:site: https://example.org/a\n:end: &#8212;{nbsp}end\n\n"


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("_Returns:_ *bold* and **un**constrained", "Returns: bold and unconstrained"),
        ("[code]#a#, [api]#b::c#, [.code]##d##s, [keyword]#e#", "`a`, `b::c`, `d`s, e"),
        ("{tool}, {cpp} {end} {unknown} \\{tool}", "DPC++, C++ \u2014 end {unknown} {tool}"),
        ("C++17 and C++20", "C++17 and C++20"),
        ("`operator++` or `++i` or `+`, `-`, `+`", "`operator++` or `++i` or `+`, `-`, `+`"),
        ("`+*a* {tool}+` pass:[_b_] +++<c>+++ +_d_+", "`*a* {tool}` _b_ <c> _d_"),
        ("`T *a, T* b` and `__name__` and `*this`", "`T *a, T* b` and `__name__` and `*this`"),
        ("`/*unspecified*/ f(_N_)` and `*whole one*`", "`/*unspecified*/ f(N)` and `whole one`"),
        ("snake_case_name and a * b * c", "snake_case_name and a * b * c"),
        ("`p\\->x` &lt;&amp;&gt; `f(&copy)` &bogus;", "`p->x` <&> `f(&copy)` &bogus;"),
        ("<<a,the `label`>>, <<b>>, xref:c[see]", "the `label`, b, see"),
        ("`a<<b` and `c>>d` and `[[nodiscard]]`", "`a<<b` and `c>>d` and `[[nodiscard]]`"),
        ("See link:a.adoc[\n  it] +\nnow [[here]]too", "See it now too"),
        ('"`quoted`" and _Effects_: `x`', '"quoted" and Effects: `x`'),
        ("_{startsb}Note:_ text{endsb}", "[Note: text]"),
    ],
)
def test_plain_text(read, raw, plain):
    text = read(HEADER + raw).blocks[0].text
    assert text.plain == plain
    assert [line.number for line in text.plain_lines] == [line.number for line in text.lines]


def test_references_have_lines_and_columns(read):
    text = "* {tool} link:../a.adoc#b[A] and\n  <<c,C>> {site}[D] [[e]] https://example.org/f.\n"
    references = read(HEADER + text).blocks[0].items[0].text.references
    assert [(r.kind, r.target, r.label, r.line, r.column) for r in references] == [
        ("link", "../a.adoc#b", "A", 5, 15),
        ("xref", "c", "C", 6, 5),
        ("link", "https://example.org/a", "D", 6, 11),
        ("anchor", "e", "", 6, 23),
        ("link", "https://example.org/f", "", 6, 27),
    ]


def test_an_attribute_has_the_value_of_its_place(read):
    document = read(
        ":a: 1\n\n{a} {b}\n\n:a: 2\n:b: no\n\n{a}\n\n:a!:\n\n{a}", attributes={"b": "x"}
    )
    assert [block.text.plain for block in document.blocks] == ["1 x", "2", "{a}"]
